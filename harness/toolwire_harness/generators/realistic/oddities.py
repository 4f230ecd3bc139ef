"""What a schema is made of, and what sets it apart from those that libraries write."""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from toolwire_harness.spec.drafts import (
    ANNOTATIONS,
    ASSERTIONS,
    DEFINITIONS,
    KEYWORDS,
    KEYWORDS_OF_KIND,
    Node,
    draft_of,
)
from toolwire_harness.spec.index import Index

_BOUNDS = frozenset(
    {"minItems", "maxItems", "uniqueItems"} | KEYWORDS_OF_KIND["string"] | KEYWORDS_OF_KIND["number"]
)
_STRUCTURE = frozenset(
    {"type", "enum", "const", "nullable", "$schema", "$ref", "anyOf", "oneOf", "allOf", *DEFINITIONS}
    | {"properties", "required", "additionalProperties", "patternProperties", "propertyNames"}
    | {"items", "prefixItems", "additionalItems"}
)
_USUAL = _STRUCTURE | ANNOTATIONS | _BOUNDS
_IN_ANY_TOOL = frozenset({"type", "properties", "required", "description", "title"})
_SAYS_A_TYPE = frozenset({"type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf"})
_LISTS = ("anyOf", "oneOf", "allOf")
_DESCRIBE_KEYS = ("properties", "patternProperties", "additionalProperties", *_LISTS)
COMPOSED_ROOT = "composed root"
# Libraries write these too, but only for some types.
_RARE = frozenset(
    {"any value", "any items", "any keys", "single branch", "untyped choice", "untyped part", COMPOSED_ROOT}
    | {"recursion", "boolean schema", "beside a reference", "beside a union", "keyword as a name"}
    | {"pointer", "unused definition", "odd member"}
)


def family(keyword: str) -> str:
    """Keywords that a converter treats alike have one name."""
    if keyword in _STRUCTURE or keyword in ("description", "default", "format"):
        return "$ref" if keyword in DEFINITIONS else keyword
    return "a bound" if keyword in _BOUNDS else "a rare keyword"


def constructs(schema: Any) -> frozenset[str]:
    """All that it has beyond a tool with a plain parameter."""
    nodes = Index(schema, draft_of(schema)).nodes
    found = {family(key) for node in nodes for key in node.keys() - _IN_ANY_TOOL}
    found.update("type list" for node in nodes if isinstance(node.get("type"), list))
    return frozenset(found | oddities(schema).keys() - KEYWORDS)


def oddities(schema: Any) -> Counter[str]:
    if not isinstance(schema, dict):
        return Counter(["no object"])
    index = Index(schema, draft_of(schema))
    lists = (node[key] for node in index.nodes for key in _LISTS if isinstance(node.get(key), list))
    parts = {id(part) for listed in lists for part in listed}
    found = Counter(name for node in index.nodes for name in _of_node(node, id(node) in parts))
    is_composed = not schema.keys().isdisjoint(("$ref", *_LISTS))
    found[COMPOSED_ROOT] += is_composed
    used = {id(target) for targets in index.links.values() for target in targets}
    tables = (table for key in DEFINITIONS if isinstance(table := schema.get(key), dict))
    bodies = {id(body) for table in tables for body in table.values()}
    found["unused definition"], found["pointer"] = len(bodies - used), len(used - bodies)
    found["recursion"] += _is_recursive(index)
    found["no object"] += schema.get("type") != "object" and ("type" in schema or not is_composed)
    variants = (part for key in _LISTS if isinstance(schema.get(key), list) for part in schema[key])
    found.update("no object" for part in variants if not _may_be_variant(part))
    return +found


def _is_recursive(index: Index) -> bool:
    graph = {
        id(node): map(id, [*index.targets(node), *(at[key] for _, at, key in index.draft.slots(node))])
        for node in (index.nodes if index.links else ())
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False


def _may_be_variant(part: Any) -> bool:
    return isinstance(part, dict) and bool(part) and part.get("type", "object") == "object"


def is_realistic(schema: Any) -> bool:
    """It says nothing of whether the schema is valid."""
    return oddities(schema).keys() <= _RARE


def _of_node(node: Node, is_part: bool) -> Iterator[str]:
    yield from KEYWORDS.intersection(node) - _USUAL
    yield from (f"empty {key}" for key in ("enum", "type", *_LISTS) if node.get(key) == [])
    yield from (
        "single branch"
        for key in ("anyOf", "oneOf")
        if isinstance(node.get(key), list) and len(node[key]) == 1
    )
    declared = node.get("type")
    if isinstance(declared, list) and len(declared) == 1:
        yield "list of one type"
    kinds = {
        str(kind).replace("integer", "number")
        for kind in (declared if isinstance(declared, list) else [declared])
    }
    spoken_of = {kind for kind, keywords in KEYWORDS_OF_KIND.items() if not keywords.isdisjoint(node)}
    if _SAYS_A_TYPE.isdisjoint(node):
        yield "any value" if not spoken_of else "untyped part" if is_part else "untyped"
    elif spoken_of - kinds - ({"string", "number"} if "$ref" in node else set()):
        yield "keyword of another type"
    elif declared is None and node.keys() & {"enum", "const"}:
        yield "untyped choice"
    if "array" in kinds and node.keys().isdisjoint(("items", "prefixItems")):
        yield "any items"
    if "object" in kinds and not any(node.get(key, True) not in (True, False, {}) for key in _DESCRIBE_KEYS):
        yield "any keys"
    members = node["enum"] if isinstance(node.get("enum"), list) else []
    yield from (
        "odd member" for it in members if isinstance(it, dict | list) or not str(it).isprintable() or it == ""
    )
    fields, required = node.get("properties"), node.get("required")
    named = fields if isinstance(fields, dict) else {}
    yield from ("keyword as a name" for name in named if name in KEYWORDS)
    yield from ("boolean schema" for field in named.values() if isinstance(field, bool))
    if "$ref" in node and len(node.keys() & (ASSERTIONS | ANNOTATIONS)) > 1:
        yield "beside a reference"
    if node.keys() & _LISTS and len(node.keys() & ASSERTIONS) > 1:
        yield "beside a union"
    if declared and isinstance(required, list):
        yield from ("undeclared" for name in required if str(name) not in named)
    if not isinstance(node.get("$ref", "#"), str) or not node.get("$ref", "#").startswith("#"):
        yield "far reference"
    elif node.get("$ref", "").removeprefix("#/") in DEFINITIONS:
        yield "reference to a table"
