"""Whether a target's rules on a schema as a whole may cost something. Where that is in doubt, they may.

A rewrite may inline every reference and copy keywords into every branch, so the sizes are estimated for that.
"""

from functools import cached_property
from typing import Any, NamedTuple

from toolwire import Target
from toolwire_harness.jsontext import dumps
from toolwire_harness.spec.drafts import LATEST, UNIONS, Node, asserted
from toolwire_harness.spec.index import Index

_BYTES_FOR_TYPES = 150  # what a node without a type may take once it lists them all
# About half of what a rewrite may be expected to copy, and to follow.
_MOST_COPIED, _MOST_INLINED, _MOST_LEVELS = 30_000, 3_500, 28


class _Size(NamedTuple):
    bytes: int = 0
    nodes: int = 0
    properties: int = 0
    depth: int = 0  # in levels of properties
    levels: int = 0  # in levels of subschemas


class Pressure:
    """For an outlined schema."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._sizes: dict[int, _Size | None] = {}
        self.is_recursive = False
        self._size = self._size_of(index.root)
        self._rounds = 2 * len(index.links) + 1 if self.is_recursive else 1
        self._merges = any(map(_merges, index.nodes))
        widths = sorted(len(node[union]) for node in index.nodes for union in UNIONS if union in node)
        self._copies = widths[-1] * [1, *widths][-2] if widths and self._merges else 1
        self.bytes = self._size.bytes * self._copies

    def on_bytes(self, target: Target) -> bool:
        """Then anything may go, even words."""
        is_vast = self.bytes - self._written > _MOST_COPIED or self._size.levels > _MOST_LEVELS
        return is_vast or _exceeds(2 * self.bytes, target.max_bytes)

    def on_parts(self, target: Target) -> bool:
        """Then a nested part may be cut back to its type, or put in words."""
        inlines = not target.refused_keywords.isdisjoint(("$ref", "$defs"))
        return (
            self.on_counts(target)
            or self.on_recursion(target)
            or (inlines and self._size.bytes > max(self._written, _MOST_INLINED))
        )

    def on_counts(self, target: Target) -> bool:
        """Then a reference or an object may be cut back to its type, and a property may be left out."""
        depth = (self._size.depth + bool(self._required)) * self._rounds
        return _exceeds(depth, target.max_depth) or self.on_totals(target)

    def on_totals(self, target: Target) -> bool:
        """The limits under which one part may go to make room for another."""
        size, rounds = self._size, self._rounds
        properties = (size.properties + self._required) * self._copies * rounds
        return (
            _exceeds(properties, target.max_properties)
            or _exceeds(properties, target.max_optional_properties)
            or _exceeds(self._name_characters, target.max_open_prefixes)
            or _exceeds((size.levels + 1) * rounds, target.max_nesting)
            or _exceeds(size.nodes * self._copies * rounds * 8 * len(self._index.links), target.max_paths)
        )

    def on_recursion(self, target: Target) -> bool:
        """The same. Nobody can inline a recursion, so it also keeps nodes from being merged."""
        rules = target.refuses_recursion, target.needs_terminating_refs, target.needs_optional_cycles
        return self.is_recursive and (any(rules) or target.refuses("$ref") or self._merges)

    @cached_property
    def _required(self) -> int:
        """How many required names a target may want declared."""
        nodes = self._index.nodes
        return sum(name not in it.get("properties", ()) for it in nodes for name in it.get("required", ()))

    @cached_property
    def _name_characters(self) -> int:
        names = {
            name for it in self._index.nodes for name in (*it.get("properties", ()), *it.get("required", ()))
        }
        return sum(map(len, names))

    @cached_property
    def _written(self) -> int:
        return sum(map(_own_bytes, self._index.nodes))

    def _size_of(self, node: Any) -> _Size:
        if not isinstance(node, dict):
            return _Size(_BYTES_FOR_TYPES, 1)
        if id(node) in self._sizes:
            self.is_recursive |= self._sizes[id(node)] is None
            return self._sizes[id(node)] or _Size()
        self._sizes[id(node)] = None
        held = [place[key] for keyword, place, key in LATEST.slots(node) if keyword != "$defs"]
        below = [_Size(), *map(self._size_of, held + self._index.targets(node))]
        self._sizes[id(node)] = size = _Size(
            _own_bytes(node) + sum(it.bytes for it in below),
            1 + sum(it.nodes for it in below),
            len(node.get("properties", ())) + sum(it.properties for it in below),
            ("properties" in node) + max(it.depth for it in below),
            1 + max(it.levels for it in below),
        )
        return size


def _exceeds(amount: int, limit: int | None) -> bool:
    return limit is not None and amount > limit


def _own_bytes(node: Node) -> int:
    own = {key: list(it) if key == "properties" else it for key, it in node.items() if key not in _HOLDERS}
    text = dumps(own)
    escaped = 5 * sum(map(text.count, "<>&"))  # as Go writes them
    return len(text) + escaped + 20 + (0 if isinstance(node.get("type"), str) else _BYTES_FOR_TYPES)


_HOLDERS = LATEST.applicators - {"properties"}


def _merges(node: Node) -> bool:
    said = asserted(node)
    if len(node.get("allOf", ())) > 1 or (len(said) > 1 and not said.isdisjoint(("$ref", "allOf"))):
        return True
    return len(said - {"type"}) > 1 and not said.isdisjoint(UNIONS)
