"""Walks an original and its wire schema side by side, along the values of arguments that the original accepts.

So every node that is visited is alive: some valid argument needs it. A dead branch, a contradiction or a
definition that nobody uses is never reached, and its loss is no loss.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from toolwire_harness.oracles.places import Path
from toolwire_harness.oracles.validators import Judge
from toolwire_harness.spec.drafts import LATEST, UNIONS, Node, asserted, kind_of, types_of
from toolwire_harness.spec.index import Index, reachable
from toolwire_harness.spec.patterns import matcher

_DEEPEST = 12
_ITEMS_VISITED = 4


class Visit(NamedTuple):
    """One value of an argument, with the nodes that it meets."""

    argument: Any
    path: Path
    value: Any
    slot: str  # the keyword by which the parent's nodes lead here
    nodes: list[Node]  # of the original; the first is the one that the parent holds
    # Those of them that bind every valid value that `homes` judge, so that to put them there cannot narrow.
    binding: list[Node]
    homes: list[Node]  # of the wire schema, reached by the same keywords
    parent: "Visit | None"


def visits(original: Judge, wire: Judge, arguments: Iterable[Any]) -> Iterator[Visit]:
    """Each combination of nodes once for each kind of value, and for an object once for each count of fields."""
    before, after, seen = _Side(original), _Side(wire), set()
    root, is_void = [original.index.root], is_cancelled(original.index)
    common = list(_in_common(original.index, before.met(root, {}, by_type=True).nodes))
    for argument in arguments:
        pending = [Visit(argument, (), argument, "", root, root, [wire.index.root], None)]
        for entered in pending:
            value = entered.value
            (nodes, choices), (homes, wire_choices) = (
                before.met(entered.nodes, value),
                after.met(entered.homes, value),
            )
            # What one of several objects asks binds only where the wire schema still tells them apart.
            is_mirrored = choices == wire_choices and len(choices) == 1
            binding = before.met(entered.binding, value, by_type=not is_mirrored).nodes
            if not entered.path and not is_mirrored:
                nodes, binding = [*(binding if is_void else nodes), *common], [*binding, *common]
            if count_unions(nodes) > 1:
                binding = []  # Two unions cannot be said in one, and much may go with either.
            size = min(len(value), 3) if isinstance(value, dict | list) else 0
            key = (type(value), size, entered.path[-1:], *map(id, nodes + homes))
            visit = Visit(*entered[:4], nodes, binding, homes, entered.parent)
            if nodes and key not in seen:
                seen.add(key)
                yield visit
            if size and len(visit.path) < _DEEPEST:
                pending += _children(visit)


def count_unions(nodes: list[Node]) -> int:
    return sum(union in node for node in nodes for union in UNIONS)


class _Met(NamedTuple):
    nodes: list[Node]
    # For each union that the value's type does not decide, how many branches have that type.
    choices: list[int]


class _Side:
    """One of the two schemas."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._decided: dict[tuple[Any, ...], _Met] = {}

    def met(self, schemas: list[Any], value: Any, *, by_type: bool = False) -> _Met:
        """With what the schemas include by `$ref` and `allOf`, and each branch that alone takes the value."""
        key = (type(value), by_type, *map(id, schemas))
        if (met := self._decided.get(key)) is None:
            met = self._met(schemas, value, by_type)
            if by_type or not met.choices:
                self._decided[key] = met
        return met

    def _met(self, schemas: list[Any], value: Any, by_type: bool) -> _Met:
        judge, choices = self._judge, []

        def onward(node: Node) -> Iterator[Any]:
            yield from judge.index.included(node)
            for branches in (node[union] for union in UNIONS if union in node):
                if len(fitting := _fitting(judge.index, branches, value)) > 1:
                    choices.append(len(fitting))
                    fitting = [
                        it
                        for it in fitting
                        if by_type or it is True or judge.part_accepts(it, value) is not False
                    ]
                yield from fitting if len(fitting) == 1 else ()

        return _Met(reachable(schemas, onward), choices)


def _members(index: Index, schema: Any) -> list[Node]:
    return reachable([schema], index.included)


def _fitting(index: Index, branches: list[Any], value: Any) -> list[Any]:
    kinds = kinds_like(value)
    return [
        branch
        for branch in branches
        if branch is not False
        and all(not kinds.isdisjoint(types_of(node) or kinds) for node in _members(index, branch))
    ]


def kinds_like(value: Any) -> set[str]:
    """The types on which the same keywords act as on this value."""
    return {"integer", "number"} if kind_of(value) in ("integer", "number") else {kind_of(value)}


def is_cancelled(index: Index) -> bool:
    """Whether a branch at the root takes every argument, which leaves nothing for the others to say."""

    def branches(schema: Any) -> list[Any]:
        return _fitting(
            index, [it for node in _members(index, schema) for it in LATEST.children(node, UNIONS)], {}
        )

    schemas = [
        it for schema in reachable([index.root], branches) for it in branches(schema) if it is not index.root
    ]
    return any(
        all(asserted(node) <= {"type", "$ref", "allOf"} for node in _members(index, it)) for it in schemas
    )


def _in_common(index: Index, nodes: list[Node]) -> Iterator[Node]:
    """What all the objects of a union ask, as one node."""
    for branches in (node[union] for node in nodes for union in UNIONS if union in node):
        variants = [_members(index, branch) for branch in _fitting(index, branches, {})]
        if len(variants) < 2:
            continue
        required = [{name for node in variant for name in node.get("required", ())} for variant in variants]
        common: Node = {"required": sorted(set.intersection(*required))}
        parts = [node for variant in variants for node in variant]
        is_closed = all(any(node.get("additionalProperties") is False for node in it) for it in variants)
        if is_closed and not any("patternProperties" in node for node in parts):
            names = (name for node in parts for name in node.get("properties", ()))
            common |= {"properties": dict.fromkeys(names, True), "additionalProperties": False}
        yield common


def _children(visit: Visit) -> Iterator[Visit]:
    value = visit.value
    for step, child in value.items() if isinstance(value, dict) else enumerate(value[:_ITEMS_VISITED]):
        groups: dict[tuple[Any, ...], tuple[list[Any], list[Any], list[Any]]] = {}
        for side, nodes in enumerate((visit.nodes, visit.binding, visit.homes)):
            for node in nodes:
                for slot, schema in _slots(node, step):
                    groups.setdefault(slot, ([], [], []))[side].append(schema)
        for slot, (nodes, binding, homes) in groups.items():
            if nodes != homes and any(isinstance(node, dict) for node in nodes):
                binding = binding if visit.homes else []
                yield Visit(visit.argument, (*visit.path, step), child, slot[0], nodes, binding, homes, visit)


def _slots(node: Node, step: str | int) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each subschema for this key or position, after its keyword and whatever decides which values it judges."""
    if isinstance(step, int):
        if step < len(slots := node.get("prefixItems", ())):
            yield ("prefixItems",), slots[step]
        elif "items" in node:
            yield ("items", len(slots)), node["items"]
        return
    named, patterns = node.get("properties", {}), node.get("patternProperties", {})
    matched = [pattern for pattern in patterns if (matches := matcher(pattern)) and matches(step)]
    yield from ((("patternProperties", pattern), patterns[pattern]) for pattern in matched)
    if step in named:
        yield ("properties",), named[step]
    elif not matched and "additionalProperties" in node:
        yield ("additionalProperties", frozenset(named), *patterns), node["additionalProperties"]
