"""Decides which references are spelled out, where the target takes no reference or no recursion.

    {"from": {"$ref": Person}, "to": {"$ref": Person}}
    ->  {"from": {"$ref": Person}, "to": {"type": "object", "description": "Another Person, as at `from`."}}

Spelling out every use can multiply a schema many times over. Where it would, each definition is still spelled out at
its use nearest the root, so no name and no description is lost. A further use is a copy while there is room, then a
copy without descriptions, and then only its type. A reference that closes a cycle is only its type.
"""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from toolwire.schema.lower.context import Context, weight
from toolwire.schema.lower.gather import cut_reference
from toolwire.schema.model.document import ROOT, Document, Log, Node, Schema
from toolwire.schema.model.graph import components
from toolwire.schema.model.keywords import HOLDS_SCHEMAS, PROSE, UNIONS, map_subschemas, subschemas
from toolwire.schema.prose import wording
from toolwire.targets import Target

# Copies may add this share to a schema's weight, or bring a small one up to this weight.
_SHARE_COPIED, _SMALL = 0.5, 7_000
_BARE = "bare"  # Leads the reference to a copy without descriptions. Such a copy is always inlined.
_INSIDE = {"properties", *wording.STEPS}
_JOINING = {"allOf", *UNIONS}


class _Use(NamedTuple):
    """`is_hidden`: it stands under a keyword that may go, such as `not`."""

    is_hidden: bool
    depth: int
    number: int
    path: str
    owner: str
    node: Node

    @property
    def key(self) -> tuple[str, int]:
        """A node may stand in several definitions, where one of them lies inside another."""
        return self.owner, id(self.node)


def ration(document: Document, target: Target, log: Log) -> Document:
    if not (document.definitions and (target.inlines_refs or target.refuses_recursion)):
        return document
    context = Context(document, target, False, set())
    context.log, context.definitions = log, document.everything()
    size = sum(map(context.weight_of, context.definitions))
    room = max(_SHARE_COPIED * size, _SMALL - size)
    return document if _has_room_for_all(context, room) else _Rationing(context, room).document()


def _has_room_for_all(context: Context, room: float) -> bool:
    """For a copy at each use, until a recursion comes back to a definition. That is then put into words."""
    met, pending = {ROOT}, [(ROOT, frozenset[str]())]
    for ref, above in pending:
        for end in context.edges[ref]:
            is_copy = end in met and (context.target.inlines_refs or end in context.recursive)
            if (room := room - is_copy * (context.weight_of(end) or 1)) < 0:
                return False
            if end not in above and (is_copy or end not in met):
                pending.append((end, above | {end}))
            met.add(end)
    return True


class _Rationing:
    def __init__(self, context: Context, room: float) -> None:
        self._context = context
        self._paths, firsts, repeats = {ROOT: ""}, [], []
        uses: list[_Use] = []
        numbers = count()
        self._add_uses(uses, _Use(False, 0, 0, "", ROOT, Node("", {"$ref": ROOT})), numbers)
        while uses:
            if (use := heappop(uses)).node["$ref"] in self._paths:
                repeats.append(use)
            else:
                self._paths[use.node["$ref"]] = use.path
                firsts.append(use)
                self._add_uses(uses, use, numbers)
        self._rank = {ref: rank for rank, ref in enumerate(self._paths)}
        self._component = components(context.edges)
        self._bare: set[tuple[str, int]] = set()
        self._cut: set[tuple[str, int]] = set()
        if context.target.inlines_refs:
            self._share_out([it for it in repeats if not self._closes_cycle(it.owner, it.node["$ref"])], room)
        pointed_to = {
            it.node["$ref"]
            for it in repeats
            if it.key in self._bare or it.key in self._cut or self._closes_cycle(it.owner, it.node["$ref"])
        }
        self._labelled = {it.key for it in firsts if it.depth and it.node["$ref"] in pointed_to}

    def _add_uses(self, uses: list[_Use], first: _Use, numbers: Iterator[int]) -> None:
        owner = first.node["$ref"]
        places = [(self._context.definitions[owner], first.is_hidden, first.depth, first.path)]
        for node, is_hidden, depth, path in places:
            if isinstance(node, bool) or node.verbatim is not None:
                continue
            if "$ref" in node:
                heappush(uses, _Use(is_hidden, depth, next(numbers), path, owner, node))
            for keyword, key, child in subschemas(node):
                may_go = (
                    self._context.target.refuses(keyword) if keyword in _INSIDE else keyword not in _JOINING
                )
                hides = is_hidden or may_go
                places.append(
                    (child, hides, depth + (keyword in _INSIDE), wording.path_to(path, keyword, key))
                )

    def _closes_cycle(self, owner: str, end: str) -> bool:
        return self._component[owner] == self._component[end] and self._rank[end] <= self._rank[owner]

    def _share_out(self, repeats: list[_Use], room: float) -> None:
        """Structure comes before descriptions, and what is small or near the root before the rest."""
        context = self._context
        edges = {
            ref: [it for it in context.edges[ref] if not self._closes_cycle(ref, it)] for ref in self._paths
        }
        whole, bare = dict[str, int](), dict[str, int]()
        for ref in components(edges):
            whole[ref] = context.weight_of(ref) + sum(whole[end] for end in edges[ref])
            bare[ref] = weight(context.definitions[ref], without=PROSE) + sum(bare[end] for end in edges[ref])
        copies = []
        for use in sorted(repeats, key=lambda use: bare[use.node["$ref"]] * use.depth):
            # What stands for the root itself holds the parameters.
            if bare[use.node["$ref"]] <= room or not use.depth:
                room -= bare[use.node["$ref"]]
                copies.append(use)
            else:
                self._cut.add(use.key)
        for use in copies:
            prose = whole[use.node["$ref"]] - bare[use.node["$ref"]]
            if prose <= max(room, wording.POINTER_LENGTH) or not use.depth:
                room -= prose
            else:
                self._bare.add(use.key)

    def document(self) -> Document:
        context = self._context
        used = {ref: schema for ref, schema in context.definitions.items() if ref in self._paths}
        definitions = {ref: self._written(schema, ref, False) for ref, schema in used.items()}
        if self._bare:
            definitions |= {_BARE + ref: self._written(schema, ref, True) for ref, schema in used.items()}
        return replace(context.document, root=definitions.pop(ROOT), definitions=definitions)

    def _written(self, schema: Schema, owner: str, is_bare: bool) -> Schema:
        if isinstance(schema, bool) or (schema.verbatim is not None and not is_bare):
            return schema
        node = schema.holding(schema)
        node.take(PROSE if is_bare else ())
        for keyword in [keyword for keyword in node if keyword in HOLDS_SCHEMAS]:
            node[keyword] = map_subschemas(
                keyword, node[keyword], lambda it: self._written(it, owner, is_bare)
            )
        if (ref := node.get("$ref")) is None:
            return node
        key = owner, id(schema)
        if self._closes_cycle(owner, ref) or (not is_bare and key in self._cut):
            cut_reference(node, wording.as_at(ref, self._paths[ref]), self._context)
        elif is_bare:
            node["$ref"] = _BARE + ref
        elif key in self._labelled:
            node.notes += (wording.label(ref),)
        elif key in self._bare:
            node["$ref"], note = _BARE + ref, wording.as_at(ref, self._paths[ref])
            self._context.log.record("prose-trimmed", node, "exact", "did not repeat its descriptions", note)
        return node
