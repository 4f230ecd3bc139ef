"""The rules on unions and references, which get the whole schema."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from toolwire_harness.oracles.reference.schemas.walk import Breaks, Schema, doubt_if
from toolwire_harness.spec.drafts import IN_PLACE, LATEST, PROSE, UNIONS, Node, types_of
from toolwire_harness.spec.index import follow, reachable

_PLAIN_NAME = r"[A-Za-z0-9_.$&'()*+,;=:@!-]+"  # what neither a pointer nor a URI has to escape
_REF_PLACES = {"properties", "items", "additionalProperties", "allOf", "prefixItems", "$defs", *UNIONS}
# These settings need references in the one form that providers follow.
LOOK_THROUGH_REFERENCES = {"refuses_shared_keywords", "needs_bare_unions", "needs_plain_refs"}
LOOK_THROUGH_REFERENCES |= {
    "needs_terminating_refs",
    "max_depth",
    "max_paths",
    "max_nesting",
    "needs_tagged_definitions",
}


def unfollowable(schema: Schema, _: object) -> Breaks:
    """The form is `#` or `#/$defs/NAME`, counted from the root. Only `needs_plain_refs` says which names are plain."""
    is_odd = False
    for node in schema.having("$ref"):
        if not re.fullmatch(r"#|#/\$defs/[^/~%]*", ref := node["$ref"]):
            return True
        if ref != "#" and not re.fullmatch(_PLAIN_NAME, ref.removeprefix("#/$defs/")):
            is_odd = True
        elif schema.target(node) is not follow(schema.root, ref[1:]):
            return True
    return doubt_if(is_odd)


def _branches(node: Node, unions: tuple[str, ...] = UNIONS) -> list[Node]:
    return [branch for union in unions for branch in node.get(union, ()) if isinstance(branch, dict)]


def _chain(schema: Schema, node: Node, *, whole: bool = False) -> list[Node]:
    """What a reference leads to, through definitions that only refer to another, or if `whole` through any."""
    chain: list[Node] = []
    while isinstance(node := schema.target(node), dict) and not any(node is it for it in chain):
        chain.append(node)
        if "$ref" not in node or (not whole and node.keys() - PROSE != {"$ref"}):
            break
    return chain


def refuses_shared_keywords(schema: Schema, _: bool) -> Breaks:
    """A keyword on a parent and in its branch, or on both sides of a reference."""
    for node in schema.having("anyOf") + schema.having("oneOf"):
        if any(node.keys() & branch.keys() - PROSE - {*UNIONS} for branch in _branches(node)):
            return True

    def is_shared(node: Node, *, whole: bool) -> bool:
        behind = (it for to in _chain(schema, node, whole=whole) for it in (to, *_branches(to, ("anyOf",))))
        return any(node.keys() & it.keys() - {"$ref", "title"} for it in behind)

    references = schema.having("$ref")
    return any(is_shared(it, whole=False) for it in references) or doubt_if(
        any(is_shared(it, whole=True) for it in references)
    )


def needs_bare_unions(schema: Schema, _: bool) -> bool:
    """Only prose may stand beside `anyOf` or `$ref`, and not the same keyword behind it too."""

    def is_crowded(node: Node, keyword: str, behind: list[Node]) -> bool:
        beside = node.keys() - {keyword}
        return not beside <= PROSE or not all(map(beside.isdisjoint, behind))

    return any(is_crowded(node, "anyOf", _branches(node)) for node in schema.having("anyOf")) or any(
        is_crowded(node, "$ref", [it for to in _chain(schema, node) for it in (to, *_branches(to))])
        for node in schema.having("$ref")
    )


def needs_plain_refs(schema: Schema, _: bool) -> Breaks:
    if not all(re.fullmatch(_PLAIN_NAME, name) for node in schema.having("$defs") for name in node["$defs"]):
        return True
    if '"$ref"' not in schema.text:
        return False
    if any("anyOf" in node for node in schema.having("$ref")):
        return True
    misplaced = (
        it for node, word, child in schema.slots if word not in _REF_PLACES for it in (child, node[word])
    )
    if any(isinstance(held, dict) and "$ref" in held for held in misplaced):
        return True
    data = ((word, node[word]) for node in schema.nodes for word in node.keys() - LATEST.applicators)
    holders = {word for word, value in data if any("$ref" in it for it in _objects_in(value, ("anyOf",)))}
    # That one is data to 2020-12, and a schema to every older draft.
    return bool(holders - {"additionalItems"}) or doubt_if(holders)


def needs_tagged_definitions(schema: Schema, _: bool) -> bool:
    def is_tagged(name: str) -> bool:
        stem, _, tag = name.rpartition("_tw")
        is_tag = all(len(group) == 6 and set(group) <= set("0123456789abcdef") for group in tag.split("_"))
        return is_tag and all(word.isascii() and word.isalnum() for word in stem.split("_"))

    names = (name for node in schema.having("$defs") for name in node["$defs"])
    return not all(map(is_tagged, names)) or any(node["$ref"] == "#" for node in schema.having("$ref"))


def refuses_slash_in_definitions(schema: Schema, _: bool) -> bool:
    objects = (held for node in schema.having("$defs") for held in _objects_in(node["$defs"], lists=None))
    return any("/" in key for held in objects for key in held)


def _objects_in(value: Any, lists: tuple[str, ...] | None) -> Iterator[Node]:
    """Each JSON object in another, schema or not. It enters only the lists under these keys; None is all."""
    if isinstance(value, dict):
        yield value
        for key, held in value.items():
            entered = isinstance(held, list) and (lists is None or key in lists)
            for member in held if entered else [held]:
                yield from _objects_in(member, lists)


def refuses_recursion(schema: Schema, _: bool) -> bool:
    return schema.is_recursive()


def needs_terminating_refs(schema: Schema, _: bool) -> bool:
    targets = map(schema.target, schema.having("$ref"))
    return (
        bool(schema.links)
        and not _terminates(schema, schema.root)
        and not all(_terminates(schema, it) for it in targets)
    )


def _terminates(schema: Schema, start: Any) -> bool:
    """Moonshot's test: some way down through what is required ends in a scalar, or in nothing required."""
    onward = partial(_ways_down, schema)
    ways = [start, *(way for node in reachable([start], onward) for way in onward(node))]
    return any(map(_is_end, ways))


def _ways_down(schema: Schema, node: Node) -> list[Any]:
    fields = [it for name, it in node.get("properties", {}).items() if name in node.get("required", ())]
    last = types_of(node)[-1:]
    inside = fields if last == ["object"] else [node.get("items", True)] if last == ["array"] else []
    return [*node.get("anyOf", ()), *schema.targets(node), *inside]


def _is_end(node: Any) -> bool:
    if not isinstance(node, dict) or not node or set(types_of(node)) - {"object", "array"}:
        return True
    return types_of(node)[-1:] == ["object"] and not (node.get("required") and node.get("properties"))


def needs_optional_cycles(schema: Schema, _: bool) -> bool:
    onward = partial(_mandatory, schema)
    return any(node is start for start in schema.having("$ref") for node in reachable(onward(start), onward))


def _mandatory(schema: Schema, node: Node) -> Iterator[Any]:
    """The next steps that cross neither an optional property nor a possibly empty array."""
    yield from schema.targets(node)
    required, has_items = node.get("required", ()), node.get("minItems")
    yield from (field for name, field in node.get("properties", {}).items() if name in required)
    yield from node.get("prefixItems", [])[: int(has_items or 0)]
    entered = IN_PLACE | {"contains", *(("items", "unevaluatedItems") if has_items else ())}
    yield from LATEST.children(node, entered)
