"""A valid schema of any draft, copied into plain 2020-12 with one table of definitions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toolwire_harness.oracles.losses.meaning import MENDED
from toolwire_harness.oracles.validators import metaschema_complaint
from toolwire_harness.spec.drafts import (
    ANNOTATIONS,
    ASSERTIONS,
    KEYWORDS,
    LATEST,
    LISTS,
    MAPS,
    Draft,
    Node,
    unknown_to,
)
from toolwire_harness.spec.index import Index

UNIONS = ("anyOf", "oneOf")
UNEVALUATED = ("unevaluatedProperties", "unevaluatedItems")
_UNSAYABLE = ('"nullable":true',)
# What the validators of these drafts do not agree on.
_DISPUTED = {2019: ('"dependencies":', '"unevaluatedItems":'), 2020: ('"dependencies":',)}
_BOUND_OF = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
# Identifiers and definitions go, and so does a schema that only annotates.
_DROPPED = (KEYWORDS - ASSERTIONS - ANNOTATIONS) | {"contentSchema", "$vocabulary"}


def is_sayable(text: str, draft: Draft) -> bool:
    """Whether this JSON has no keyword that plain 2020-12 cannot say, or that validators do not agree on."""
    return not any(mark in text for mark in _UNSAYABLE + _DISPUTED.get(draft.number, ()))


def can_be_outlined(index: Index, text: str) -> bool:
    """Whether a schema whose reading found no flaw has one reading in plain 2020-12."""
    draft = index.draft
    if not is_sayable(text, draft) or text.count('"$schema"') > 1:
        return False
    if any(len(linked) > 1 for linked in index.links.values()):
        return False
    # A reading has checked each object that a reference leads to. Draft 4 takes no boolean there either.
    others = (it for linked in index.links.values() for it in linked if not isinstance(it, dict))
    if any(metaschema_complaint(target, draft) for target in others):
        return False
    annotations = [
        {word: node[word] for word in ANNOTATIONS & node.keys()}
        for node in index.nodes
        if draft.number < 2019
    ]
    return not annotations or metaschema_complaint({"allOf": annotations}, LATEST) is None


def map_held(keyword: str, value: Any, change: Callable[[Any], Any]) -> Any:
    """The keyword's value with each of its subschemas changed."""
    if keyword not in LATEST.applicators:
        return value
    if keyword in MAPS:
        return {name: change(child) for name, child in value.items()}
    return (
        [change(child) for child in value] if keyword in LISTS and isinstance(value, list) else change(value)
    )


def asserted(schema: Any) -> set[str]:
    return schema.keys() & ASSERTIONS if isinstance(schema, dict) else set()


class Outline:
    """A `$ref` is a key of `definitions`. What is referred to is copied there, so it may stand twice."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._ignored = unknown_to(index.draft)
        self._pending: list[Any] = []
        self._numbers: dict[int, str] = {}
        self.root = self._copy(index.root)
        self.definitions: dict[str, Any] = {}
        for target in self._pending:
            self.definitions[self._numbers[id(target)]] = self._copy(target)
        self.keywords = {keyword for node in index.nodes for keyword in node}
        self.root_ref = self._numbers.get(id(index.root), "")

    def _copy(self, node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        copy = {}
        for keyword, value in self._upgraded(node):
            copy[keyword] = map_held(keyword, value, self._copy)
        references = [self._reference_to(target) for target in self._index.meanings(node)]
        if len(references) > 1:
            return copy | {"allOf": [*copy.get("allOf", ()), {"anyOf": references}], MENDED: True}
        return copy | references[0] if references else copy

    def _reference_to(self, target: Any) -> Node:
        if id(target) not in self._numbers:
            self._numbers[id(target)] = f"#/$defs/{len(self._numbers)}"
            self._pending.append(target)
        return {"$ref": self._numbers[id(target)]}

    def _upgraded(self, node: Node) -> Iterator[tuple[str, Any]]:
        draft = self._index.draft
        dropped = _DROPPED | (ASSERTIONS - {"$ref"}) if draft.ignores_siblings(node) else _DROPPED
        flagged = {bound: flag for flag, bound in _BOUND_OF.items() if node.get(flag) is True}
        is_tuple = isinstance(node.get("items"), list)
        for keyword, value in node.items():
            if keyword in dropped or keyword == "dependencies":
                continue
            if keyword in flagged:
                yield flagged[keyword], value
            elif is_tuple and keyword in ("items", "additionalItems"):
                yield "prefixItems" if keyword == "items" else "items", value
            elif keyword not in self._ignored and keyword != "additionalItems":
                yield keyword, value
        if draft.number <= 7 and "dependencies" not in dropped:
            for keyword, is_list in (("dependentRequired", True), ("dependentSchemas", False)):
                needs = node.get("dependencies", {}).items()
                if chosen := {name: need for name, need in needs if isinstance(need, list) == is_list}:
                    yield keyword, chosen

    def steps(self, node: Node) -> list[Any]:
        """The node's subschemas, and what it refers to."""
        found = [container[key] for _, container, key in LATEST.slots(node)]
        return [*found, self.definitions[node["$ref"]]] if "$ref" in node else found

    def reach(self, starts: Iterable[Any]) -> dict[int, Node]:
        """These nodes and all that they lead to, by identity."""
        pending, found = list(starts), {}
        for node in pending:
            if isinstance(node, dict) and id(node) not in found:
                found[id(node)] = node
                pending += self.steps(node)
        return found

    def members(self, schema: Any) -> list[Any]:
        """The schema and all that it includes by `allOf` and `$ref`: a value must meet every one."""
        pending, found = [schema], {}
        while pending:
            if id(member := pending.pop()) not in found:
                found[id(member)] = member
                if isinstance(member, dict):
                    pending += reversed(member.get("allOf", ()))
                    pending += [self.definitions[member["$ref"]]] if "$ref" in member else []
        return list(found.values())
