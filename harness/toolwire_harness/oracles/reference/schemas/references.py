"""The rules on unions and references that look beyond one node."""

import re
from collections.abc import Iterator
from typing import Any

from toolwire_harness.oracles.reference.schemas.walk import Doubt, Schema
from toolwire_harness.spec.drafts import IN_PLACE, LATEST, PROSE, Node, types_of
from toolwire_harness.spec.index import follow

_PLAIN_NAME = r"[A-Za-z0-9_.$&'()*+,;=:@!-]+"  # what neither a pointer nor a URI has to escape
_REF_PLACES = (
    "properties",
    "items",
    "additionalProperties",
    "anyOf",
    "oneOf",
    "allOf",
    "prefixItems",
    "$defs",
)


def _branches(node: Node, unions: tuple[str, ...] = ("anyOf", "oneOf")) -> list[Node]:
    return [branch for union in unions for branch in node.get(union, ()) if isinstance(branch, dict)]


def _chain(schema: Schema, node: Node, *, whole: bool = False) -> list[Node]:
    """What a reference leads to, through definitions that only refer to another, or if `whole` through any."""
    chain: list[Node] = []
    while isinstance(node := schema.target(node), dict) and not any(node is it for it in chain):
        chain.append(node)
        if "$ref" not in node or (not whole and node.keys() - PROSE != {"$ref"}):
            break
    return chain


def refuses_shared_keywords(schema: Schema, _: bool) -> Iterator[str]:
    yield from unfollowable(schema)
    for node in schema.having("anyOf") + schema.having("oneOf"):
        for branch in _branches(node):
            for keyword in sorted(node.keys() & branch.keys() - PROSE - {"anyOf", "oneOf"}):
                yield f"`{keyword}` stands on a parent and in its branch"
    for node in schema.having("$ref"):
        for target in _chain(schema, node):
            for keyword in sorted(node.keys() & target.keys() - {"$ref", "title"}):
                yield f"`{keyword}` stands on a `$ref` and on its target"
            for branch in _branches(target, ("anyOf",)):
                for keyword in sorted(node.keys() & branch.keys() - {"$ref", "title"}):
                    yield f"`{keyword}` stands on a `$ref` and in its target's branch"
    for node in schema.having("$ref"):
        own = node.keys() - {"$ref", "title"}
        for target in _chain(schema, node, whole=True) if own else ():
            if not own.isdisjoint(set(target).union(*_branches(target, ("anyOf",)))):
                yield Doubt("a keyword stands on a `$ref`, and on what its target refers to")


def needs_bare_unions(schema: Schema, _: bool) -> Iterator[str]:
    yield from unfollowable(schema)
    for node in schema.having("anyOf"):
        yield from (
            f"`{keyword}` stands beside `anyOf`" for keyword in sorted(node.keys() - PROSE - {"anyOf"})
        )
        for branch in _branches(node):
            yield from (
                f"`{word}` stands on a parent and in its branch"
                for word in sorted(PROSE & node.keys() & branch.keys())
            )
    for node in schema.having("$ref"):
        yield from (f"`{keyword}` stands beside `$ref`" for keyword in sorted(node.keys() - PROSE - {"$ref"}))
        for target in _chain(schema, node):
            for other in (target, *_branches(target)):
                yield from (
                    f"`{word}` stands on both sides of a `$ref`"
                    for word in sorted(PROSE & node.keys() & other.keys())
                )


def unfollowable(schema: Schema) -> Iterator[str]:
    """A rule that looks through references needs them in the one form that providers follow."""
    for node in schema.having("$ref"):
        if not re.fullmatch(rf"#|#/\$defs/{_PLAIN_NAME}", node["$ref"]):
            message = f"the reference {node['$ref']!r} is not `#` or `#/$defs/NAME`"
            # Only `needs_plain_refs` says which names are plain.
            yield Doubt(message) if re.fullmatch(r"#/\$defs/[^/~%]*", node["$ref"]) else message
        elif schema.target(node) is not follow(schema.root, node["$ref"][1:]):
            yield f"the reference {node['$ref']!r} is not counted from the root"


def needs_plain_refs(schema: Schema, _: bool) -> Iterator[str]:
    yield from unfollowable(schema)
    if any("anyOf" in node for node in schema.having("$ref")):
        yield "`$ref` stands beside `anyOf`"
    for node in schema.having("$defs"):
        yield from (
            f"{name!r} is no plain name" for name in node["$defs"] if not re.fullmatch(_PLAIN_NAME, name)
        )
    if '"$ref"' not in schema.text:
        return
    for parent, keyword, child in schema.slots:
        if keyword not in _REF_PLACES:
            objects = (held for held in (child, parent[keyword]) if isinstance(held, dict))
            yield from (f"`$ref` stands directly under `{keyword}`" for held in objects if "$ref" in held)
    for node in schema.nodes:
        for keyword in sorted(node.keys() - LATEST.applicators):
            if any("$ref" in held for held in _objects_in(node[keyword], lists=("anyOf",))):
                message = f"`$ref` stands inside `{keyword}`"
                # It is data to 2020-12, and a schema to every older draft.
                yield Doubt(message) if keyword == "additionalItems" else message


def refuses_slash_in_definitions(schema: Schema, _: bool) -> Iterator[str]:
    for node in schema.having("$defs"):
        for held in _objects_in(node["$defs"], lists=None):
            yield from (f"the key {key!r} stands inside `$defs`" for key in held if "/" in key)


def _objects_in(value: Any, lists: tuple[str, ...] | None) -> Iterator[Node]:
    """Each JSON object in another, schema or not. It enters only the lists under these keys; None is all."""
    if isinstance(value, dict):
        yield value
        for key, held in value.items():
            entered = isinstance(held, list) and (lists is None or key in lists)
            for member in held if entered else [held]:
                yield from _objects_in(member, lists)


def needs_terminating_refs(schema: Schema, _: bool) -> Iterator[str]:
    yield from unfollowable(schema)
    if schema.links and not _terminates(schema, schema.root):
        for node in schema.having("$ref"):
            if not _terminates(schema, schema.target(node)):
                yield f"neither the root nor {node['$ref']!r} passes the termination test"


def _terminates(schema: Schema, start: Any) -> bool:
    """Moonshot's test: some way down through what is required ends in a scalar, or in nothing required."""
    ways, seen = [start], set()
    for node in ways:
        if id(node) in seen:
            continue
        seen.add(id(node))
        if not isinstance(node, dict) or not node or set(types := types_of(node)) - {"object", "array"}:
            return True
        ways += [*node.get("anyOf", ()), *schema.targets(node)]
        if types[-1:] == ["array"]:
            ways.append(node.get("items", True))
        if types[-1:] == ["object"]:
            if not node.get("required") or not node.get("properties"):
                return True
            ways += [field for name, field in node["properties"].items() if name in node["required"]]
    return False


def needs_optional_cycles(schema: Schema, _: bool) -> Iterator[str]:
    for start in schema.having("$ref"):
        reached, seen = list(_mandatory(schema, start)), set()
        for node in reached:
            if node is start:
                yield f"nothing optional lies on the way from {start['$ref']!r} back to itself"
                return
            if isinstance(node, dict) and id(node) not in seen:
                seen.add(id(node))
                reached += _mandatory(schema, node)


def _mandatory(schema: Schema, node: Node) -> Iterator[Any]:
    """The next steps that cross neither an optional property nor a possibly empty array."""
    yield from schema.targets(node)
    yield from (
        field for name, field in node.get("properties", {}).items() if name in node.get("required", ())
    )
    yield from node.get("prefixItems", [])[: int(node.get("minItems", 0))]
    for keyword, child in schema.children(node):
        if (
            keyword in IN_PLACE
            or keyword == "contains"
            or (keyword in ("items", "unevaluatedItems") and node.get("minItems"))
        ):
            yield child
