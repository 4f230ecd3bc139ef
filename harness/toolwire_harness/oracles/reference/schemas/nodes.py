"""The rules that one node decides. Each tells whether the node breaks it."""

import math
import re
from collections.abc import Collection
from itertools import accumulate, product
from typing import Any

from toolwire_harness.oracles.reference.schemas.patterns import may_miss_lengths
from toolwire_harness.oracles.reference.schemas.walk import Breaks, doubt_if
from toolwire_harness.spec.drafts import (
    ASSERTIONS,
    LATEST,
    PROSE,
    UNIONS,
    Node,
    fits_type,
    kind_of,
    members_of,
    types_of,
)

COUNTS = [f"{end}{what}" for end in ("min", "max") for what in ("Length", "Items", "Properties")]
_ASSERTIONS = ASSERTIONS - {"additionalItems"}  # It means nothing in 2020-12.
_TYPED_PLACES = {"properties", "items", "prefixItems", "$defs", *UNIONS}
_SAYS_TYPE = {"type", "$ref", *UNIONS}
_RANGES = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
_LOWER, _UPPER = ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")


def _values(node: Node, *keywords: str) -> list[Any]:
    return [node[keyword] for keyword in keywords if keyword in node]


def refused_keywords(node: Node, refused: Collection[str]) -> bool:
    return not node.keys().isdisjoint(refused)


def refused_data_keys(node: Node, refused: Collection[str]) -> bool:
    data = [value for keyword, value in node.items() if keyword not in LATEST.applicators]
    for value in data:
        data += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(value, dict) and refused_keywords(value, refused) for value in data)


def refused_formats(node: Node, refused: Collection[str]) -> bool:
    return node.get("format") in refused


def allowed_formats(node: Node, allowed: Collection[str]) -> bool:
    return "format" in node and node["format"] not in allowed


# Types


def needs_types(node: Node, _: bool) -> bool:
    return any(
        isinstance(child, bool) or _SAYS_TYPE.isdisjoint(child)
        for child in LATEST.children(node, _TYPED_PLACES)
    )


def needs_types_but_in_empty_items(node: Node, value: bool) -> bool:
    return needs_types({word: it for word, it in node.items() if (word, it) != ("items", {})}, value)


def refuses_boolean_schemas(node: Node, _: bool) -> bool:
    return any(isinstance(child, bool) for child in LATEST.children(node, _TYPED_PLACES))


def needs_typed_map_values(node: Node, _: bool) -> bool:
    return isinstance(values := node.get("additionalProperties"), dict) and _SAYS_TYPE.isdisjoint(values)


def refuses_type_lists(node: Node, _: bool) -> bool:
    return isinstance(node.get("type"), list)


def needs_bare_type_lists(node: Node, _: bool) -> bool:
    return len(types_of(node)) > 1 and node.keys() - PROSE != {"type"}


def needs_scalar_type_lists(node: Node, _: bool) -> bool:
    return isinstance(types := node.get("type"), list) and ("object" in types or "array" in types)


def needs_array_items(node: Node, _: bool) -> bool:
    return "array" in types_of(node) and "items" not in node


# Unions and references


def refuses_type_beside_union(node: Node, _: bool) -> bool:
    return len(_SAYS_TYPE & node.keys()) > 1


def needs_lone_unions(node: Node, _: bool) -> bool:
    return bool(node.keys() & {"$ref", *UNIONS}) and len(_ASSERTIONS & node.keys()) > 1


def keywords_with_union(node: Node, allowed: Collection[str]) -> bool:
    return "anyOf" in node and not node.keys() <= set(allowed)


def keywords_with_ref(node: Node, allowed: Collection[str]) -> bool:
    return "$ref" in node and not node.keys() <= set(allowed)


def needs_typed_branches(node: Node, _: bool) -> bool:
    return not all(isinstance(it, dict) and isinstance(it.get("type"), str) for it in node.get("anyOf", ()))


def max_union_members(node: Node, limit: int) -> bool:
    return any(len(branches) > limit for branches in _values(node, *UNIONS))


# Objects


def needs_declared_required(node: Node, _: bool) -> bool:
    return not set(node.get("required", ())) <= set(node.get("properties", ()))


def needs_all_required(node: Node, _: bool) -> bool:
    return max_optional_properties(node, 0)


def max_optional_properties(node: Node, limit: int) -> bool:
    return len(set(node.get("properties", ())) - set(node.get("required", ()))) > limit


def max_open_prefixes(node: Node, limit: int) -> bool:
    names = () if node.get("additionalProperties", False) is False else node.get("properties", ())
    return len({prefix for name in names for prefix in accumulate(name[: limit + 1])}) > limit


def required_needs_properties(node: Node, _: bool) -> bool:
    return "required" in node and "properties" not in node


def needs_closed_objects(node: Node, _: bool) -> bool:
    return "object" in types_of(node) and node.get("additionalProperties") is not False


def reserved_property_names(node: Node, reserved: Collection[str]) -> bool:
    return any(name in reserved for name in node.get("properties", ()))


def property_name_pattern(node: Node, pattern: str) -> bool:
    return not all(re.fullmatch(pattern, name) for name in node.get("properties", ()))


def open_name_pattern(node: Node, pattern: str) -> bool:
    return node.get("additionalProperties", False) is not False and property_name_pattern(node, pattern)


# Members


def max_enum_members(node: Node, limit: int) -> bool:
    return len(node.get("enum", ())) > limit


def needs_uniform_enums(node: Node, _: bool) -> bool:
    lacks_one_type = "enum" in node and not (node["enum"] and len(types_of(node)) == 1)
    return lacks_one_type or not all(fits_type(member, node) for member in members_of(node))


def needs_scalar_enums(node: Node, _: bool) -> bool:
    return any(isinstance(member, dict | list) for member in node.get("enum", ()))


def needs_codec(node: Node, _: bool) -> bool:
    """What every strict mode wants: members, and only scalar ones of the node's type."""
    is_odd = (isinstance(member, dict | list) or not fits_type(member, node) for member in members_of(node))
    return node.get("enum") == [] or any(is_odd)


def needs_string_members(node: Node, _: bool) -> bool:
    return not all(isinstance(member, str) and member for member in members_of(node))


def refuses_empty_enums(node: Node, _: bool) -> bool:
    """Some member has to be of the node's type. For an array, null alone will not do."""
    if "const" in node and not fits_type(node["const"], node):
        return True
    members = node.get("enum", [])
    others = [member for member in members if member is not None] if fits_type([], node) else []
    return "enum" in node and not any(fits_type(member, node) for member in others or members)


def refused_member_characters(node: Node, refused: Collection[str]) -> bool:
    return _holds_any(node.get("enum", []), refused)


def refused_literal_characters(node: Node, refused: Collection[str]) -> bool:
    return _holds_any([*node.get("properties", ()), *members_of(node)], refused)


def _holds_any(values: list[Any], marks: Collection[str]) -> bool:
    return any(isinstance(text, str) and mark in text for text in values for mark in marks)


def refuses_contradictions(node: Node, _: bool) -> Breaks:
    """What may contradict has to stand alone."""
    if members := _values(node, "const") or node.get("enum"):
        is_alone = len((_ASSERTIONS | {"format"}) & node.keys() - {"type"}) == 1
        return not (is_alone and any(fits_type(member, node) for member in members))
    has_length = bool(_values(node, "minLength", "maxLength"))
    if "format" in node:
        return has_length or "pattern" in node
    lengths = node.get("minLength", 0), node.get("maxLength", math.inf)
    return has_length and "pattern" in node and may_miss_lengths(node["pattern"], *lengths)


# Bounds


def needs_ordered_bounds(node: Node, _: bool) -> bool:
    """An integer's bounds also have to be whole."""
    if "integer" in types_of(node) and any(kind_of(it) != "integer" for it in _values(node, *_RANGES[0])):
        return True
    return any(low in node and high in node and node[low] > node[high] for low, high in _RANGES)


def needs_whole_bounds(node: Node, _: bool) -> bool:
    if types_of(node) == ["number"] and isinstance(node.get("default"), str | bool | list | dict):
        return True
    whole = (*_LOWER, *_UPPER, "multipleOf", "default", "const")
    values = _values(node, *whole) if types_of(node) == ["integer"] else []
    return not all(type(value) is int and -(2**63) <= value < 2**63 for value in values)


def needs_plain_bounds(node: Node, _: bool) -> bool:
    counts, bounds = _values(node, *COUNTS), _values(node, *_LOWER, *_UPPER)
    whole = counts + bounds if "integer" in types_of(node) else counts
    return (
        any(abs(it) > 2**53 or 0 < abs(it) < 2**-53 for it in counts + bounds)
        or any(isinstance(it, float) for it in whole)
        or node.get("maxItems", math.inf) < len(node.get("prefixItems", ()))
        or any(_leave_nothing(node, *ends) for ends in product(node.keys() & _LOWER, node.keys() & _UPPER))
    )


def _leave_nothing(node: Node, low: str, high: str) -> bool:
    if "integer" in types_of(node):
        return bool(node[high] - node[low] < (low != "minimum") + (high != "maximum"))
    return bool(node[low] > node[high] or (node[low] == node[high] and (low, high) != _RANGES[0]))


def max_lone_bound(node: Node, most: int) -> Breaks:
    """Of two bounds, one may be too large to count."""
    lows, highs = _values(node, *_LOWER), _values(node, *_UPPER)
    if "integer" not in types_of(node) or (max(lows, default=0) <= most and min(highs, default=0) >= -most):
        return False
    return not (lows and highs) or doubt_if(max(map(abs, lows + highs)) > 2**53)


def max_min_items(node: Node, limit: int) -> bool:
    return bool(node.get("minItems", 0) > limit)
