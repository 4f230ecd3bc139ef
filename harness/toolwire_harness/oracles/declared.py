"""Declared arguments, which grammar engines and strict modes are held to.

An object that lists `properties` and says nothing of other keys merely tolerates them. An argument is declared
if it has no such key at any depth. A key counts as listed wherever a schema that the object meets names it.
"""

from collections.abc import Iterator
from typing import Any

from toolwire_harness.generators.arguments.constraints import for_index, for_key
from toolwire_harness.oracles.places import Path
from toolwire_harness.oracles.validators import Judge
from toolwire_harness.spec.drafts import UNIONS, Node
from toolwire_harness.spec.index import reachable
from toolwire_harness.spec.patterns import matcher


class Declared:
    """For the arguments that one original accepts."""

    def __init__(self, original: Judge) -> None:
        self._original, self._index = original, original.index

    def holds(self, argument: Any) -> bool:
        return bool(self._trimmed(argument, [self._index.root], is_root=True) == argument)

    def part_of(self, argument: Any) -> Any | None:
        """The argument without the keys that are merely tolerated. None if the original rejects what is left."""
        while (trimmed := self._trimmed(argument, [self._index.root], is_root=True)) != argument:
            if not self._original.accepts(argument := trimmed):
                return None
        return argument

    def nodes_at(self, argument: Any, path: Path) -> list[Node]:
        """The nodes that the value at this place meets, in the branches that the argument takes."""
        value, nodes = argument, self._met(argument, [self._index.root])
        for step in path:
            schemas = for_key(nodes, step) if isinstance(step, str) else for_index(nodes, step)
            nodes = self._met(value := value[step], schemas)
        return nodes

    def _trimmed(self, value: Any, schemas: list[Any], *, is_root: bool = False) -> Any:
        if not value or not isinstance(value, dict | list) or not (nodes := self._met(value, schemas)):
            return value
        if any("$dynamicRef" in node or "$recursiveRef" in node for node in nodes):
            # Which schema that is depends on the way here, so nothing is sure to be declared.
            return type(value)()
        if isinstance(value, list):
            return [self._trimmed(item, for_index(nodes, at)) for at, item in enumerate(value)]
        # A root whose `properties` is empty is a tool without parameters.
        lists_keys = any("properties" in node if is_root else node.get("properties") for node in nodes)
        is_map = not lists_keys or any(
            node.get(keyword, False) is not False
            for node in nodes
            for keyword in {"additionalProperties", "unevaluatedProperties"} & self._index.draft.applicators
        )
        return {
            key: self._trimmed(member, for_key(nodes, key))
            for key, member in value.items()
            if is_map or any(self._names(node, key) for node in nodes)
        }

    def _names(self, node: Node, key: str) -> bool:
        if key in node.get("properties", ()) or key in node.get("required", ()):
            return True
        dependent = node.get("dependentRequired" if self._index.draft.number > 7 else "dependencies", {})
        return any(isinstance(names, list) and key in names for names in dependent.values()) or any(
            (matches := matcher(pattern)) and matches(key) for pattern in node.get("patternProperties", ())
        )

    def _met(self, value: Any, schemas: list[Any]) -> list[Node]:
        """The nodes that apply to the value, and that it meets."""
        nodes = reachable(schemas, lambda node: (*self._index.included(node), *self._taken(node, value)))
        return [node for node in nodes if not self._index.draft.ignores_siblings(node)]

    def _taken(self, node: Node, value: Any) -> Iterator[Any]:
        node = self._index.draft.in_force(node)
        for union in UNIONS:
            branches = [branch for branch in node.get(union, ()) if self._meets(value, branch)]
            # Objects pool their names. An array's items all have to be those of one branch.
            yield from branches[: 1 if isinstance(value, list) else None]
        if "if" in node and "if" in self._index.draft.applicators:
            yield from (
                (node["if"], node.get("then")) if self._meets(value, node["if"]) else (node.get("else"),)
            )
        keyword = "dependentSchemas" if self._index.draft.number > 7 else "dependencies"
        if isinstance(value, dict):
            yield from (schema for key, schema in node.get(keyword, {}).items() if key in value)

    def _meets(self, value: Any, schema: Any) -> bool:
        return schema if isinstance(schema, bool) else bool(self._original.part_accepts(schema, value))
