"""The rules that tell the root from other nodes, or that look far inside a node. They get the whole schema."""

import re
from collections.abc import Collection

from toolwire_harness.oracles.reference.schemas.nodes import COUNTS
from toolwire_harness.oracles.reference.schemas.walk import Breaks, Schema, doubt_if
from toolwire_harness.spec.drafts import ASSERTIONS, KEYWORDS_OF_KIND, KINDS, Node, types_of
from toolwire_harness.spec.patterns import counts

# Beside one of these, another schema may name an object's keys.
_NAME_KEYS = {"allOf", "if", "dependentSchemas", "dependencies", "patternProperties", "contains"}
_NAME_KEYS |= {"unevaluatedProperties", "unevaluatedItems"}
_BARE = {"type", "description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly"}


def root_refuses(schema: Schema, keywords: Collection[str]) -> bool:
    return not schema.root.keys().isdisjoint(keywords)


def root_needs_properties(schema: Schema, _: bool) -> bool:
    return "properties" not in schema.root


def top_level_name_pattern(schema: Schema, pattern: str) -> bool:
    return not all(re.fullmatch(pattern, name) for name in schema.root.get("properties", ()))


def refuses_empty_properties(schema: Schema, _: bool) -> bool:
    return any(it.get("properties") == {} and not it.get("required") for it in schema.nodes[1:])


def needs_nested_properties(schema: Schema, _: bool) -> bool:
    return any("object" in types_of(node) and not node.get("properties") for node in schema.nodes[1:])


def allowed_keywords(schema: Schema, allowed: Collection[str]) -> bool:
    """Each also has to stand on a type that it is about, and `$id` and `$defs` only at the root."""
    for node in schema.nodes:
        kinds = {"number" if name == "integer" else name for name in types_of(node)}
        foreign = (word for kind, words in KEYWORDS_OF_KIND.items() if kind not in kinds for word in words)
        if not node.keys() <= set(allowed) or not node.keys().isdisjoint(foreign):
            return True
    return any("$id" in node or "$defs" in node for node in schema.nodes[1:])


def refuses_braces_in_names(schema: Schema, _: bool) -> bool:
    fields = (entry for node in schema.having("properties") for entry in node["properties"].items())
    inside = (it for name, field in fields if "{" in name and "}" in name for it in schema.below(field))
    return any(node.keys() & {"enum", "required", "anyOf", "$ref"} for node in inside)


def items_cover_prefix(schema: Schema, _: bool) -> Breaks:
    """`items` would constrain the slots too. It is in doubt where it takes anything in a roundabout way."""
    rests = [node.get("items", True) for node in schema.having("prefixItems")]
    return not all(_takes_anything(schema, rest) for rest in rests) or doubt_if(
        any(isinstance(rest, dict) and ASSERTIONS & rest.keys() for rest in rests)
    )


def _takes_anything(schema: Schema, node: object, within: tuple[int, ...] = ()) -> bool:
    """Whether it lists every type and asks nothing else, but perhaps that an array's items do the same."""
    if not isinstance(node, dict) or id(node) in within:
        return node is not False
    within += (id(node),)
    asked = ASSERTIONS & node.keys()
    if asked == {"$ref"}:
        return _takes_anything(schema, schema.target(node), within)
    listed: set[str] = set()
    for branch in node["anyOf"] if asked == {"anyOf"} else [node]:
        plain = isinstance(branch, dict) and ASSERTIONS & branch.keys() <= {"type", "items"}
        if plain and _takes_anything(schema, branch.get("items", True), within):
            listed.update(types_of(branch) or KINDS)
    return listed | {"integer"} == set(KINDS)


def closes_by_default(schema: Schema, _: bool) -> Breaks:
    """Whether an object that shares its values with another is closed wrongly is for `widening` to show."""
    is_any_closed = False
    for node in schema.nodes:
        bare, types = node.keys() <= _BARE, types_of(node)
        if bare and len({"integer", *types}) == len(KINDS):
            continue
        if "additionalProperties" not in node and ("object" in types or "properties" in node):
            if not node.get("properties") or node.keys() & {"minProperties", "dependentRequired"}:
                return True
            is_any_closed = True
        if "array" in types and "items" not in node and (not bare or node["type"] == "array"):
            return True
    may_share = any(map(schema.having, _NAME_KEYS)) or any(map(_has_rivals, schema.having("anyOf")))
    return doubt_if(is_any_closed and may_share)


def _has_rivals(union: Node) -> bool:
    types = [types_of(branch) for branch in union["anyOf"] if isinstance(branch, dict)]
    return sum(not it or "object" in it or "array" in it for it in types) > 1


def max_count(schema: Schema, most: int) -> Breaks:
    """It bounds both the keywords that count and the repeats in patterns."""
    sizes = [node[keyword] for keyword in COUNTS for node in schema.having(keyword)]
    sizes += [count for pattern in schema.patterns for count in counts(pattern)]
    # The repeats inside a repeated group add up.
    guesses = (sum(counts(it)) + 2 * len(it) for it in schema.patterns if re.search(r"\)[*+?{]", it))
    return max(sizes, default=0) > most or doubt_if(max(guesses, default=0) > most)
