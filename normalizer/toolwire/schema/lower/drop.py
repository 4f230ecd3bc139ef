"""Removes the keywords that the target refuses, and restates them.

    {"type": "number", "multipleOf": 5}  ->  {"type": "number", "description": "A multiple of 5."}

Fewer assertions accept more. The exception is a keyword that shields values from a sibling, so that sibling
goes too: see `objects` and `arrays`.
"""

import math

from toolwire.limits import MAX_NESTING
from toolwire.schema.lower import objects, opening
from toolwire.schema.lower.context import Context
from toolwire.schema.model import grammar_refusals, patterns, refusals
from toolwire.schema.model.document import MAX_LEVELS, Node
from toolwire.schema.model.keywords import (
    APPLIES_TO,
    ASSERTIONS,
    HOLDS_SCHEMAS,
    PROSE,
    RANGES,
    TYPE_NAMES,
    UNIONS,
    family_of,
)
from toolwire.schema.model.typesets import applies, as_keyword, declared_types, names_of
from toolwire.schema.model.values import measure
from toolwire.targets import Target

_EXACT_IN_A_DOUBLE = 2**53
# Other passes turn these into something that the target takes.
_TRANSLATED = {"oneOf", "prefixItems", "description", "anyOf", "$ref"}
# Only `refused_keywords` can object to these.
_BASIC = {"type", "description", "properties", "required", "items", "anyOf", "$ref"}
_NESTING_PER_LEVEL = (MAX_NESTING - 32) // MAX_LEVELS


def drop_refused(node: Node, context: Context) -> None:
    target = context.target
    if _BASIC.issuperset(node) and not target.allowed_keywords and target.refused_keywords.isdisjoint(node):
        return  # Most nodes are this.
    if target.allowed_keywords:
        _drop_inapplicable(node, context)
    if target.allowed_keywords or target.refused_keywords:
        _make_bounds_inclusive(node, context)
        if "properties" in node and target.refuses("properties"):
            objects.leave_out_all(node, context)
        needs_properties = target.needs_declared_required or target.required_needs_properties
        if "required" in node and target.refuses("properties") and needs_properties:
            drop(node, "required", "the target takes it only beside `properties`", context)
    if target.needs_plain_bounds:
        _make_bounds_plain(node, context)
    if target.needs_ordered_bounds:
        _order_bounds(node, context)
    if target.needs_plain_bounds:
        _shorten_tuple(node, context)
    for keyword in [
        keyword
        for keyword in node
        if keyword not in _BASIC or keyword in target.refused_keywords - _TRANSLATED
    ]:
        if keyword in node and (reason := _refusal(node, keyword, context)):
            drop(node, keyword, reason, context)
    if target.refuses_contradictions:
        _drop_contradicting(node, context)


def _drop_contradicting(node: Node, context: Context) -> None:
    """Nothing may stand beside members. So they go themselves where another rule needs a keyword there."""
    target, reason = context.target, "the target refuses a schema that may accept nothing"
    needs_keyword = (
        (target.root_needs_properties and context.level == 0)
        or (
            grammar_refusals.names_type(node, "array")
            and (target.needs_array_items or target.closes_by_default)
        )
        or (grammar_refusals.names_type(node, "object") and target.closes_by_default)
    )
    for keyword in [key for key in ("enum", "const") if needs_keyword and key in node]:
        drop(node, keyword, reason, context)
    for keyword in grammar_refusals.contradicting(node):
        if keyword in node:
            drop(node, keyword, reason, context)


def drop(node: Node, keyword: str, reason: str, context: Context) -> None:
    if keyword in ("properties", "patternProperties"):
        objects.open_up(node, context)
    elif keyword == "prefixItems" and "items" in node:
        drop(node, "items", "it would have covered the tuple's slots", context)
    family = family_of(keyword)
    # `minContains: 0` is what lets `contains` match nothing.
    takes_family = keyword in ("if", "contains") or (keyword == "minContains" and node[keyword] == 0)
    lost = node.take(family if takes_family else [keyword])
    opening.note_loss(node, lost, context)
    opening.declare_prefixes(node, lost, context)
    message = f"removed `{keyword}`: {reason}"
    if _asserts_nothing(node, keyword, lost[keyword]):
        context.log.exact("keyword-dropped", node, message)
    elif keyword in ("then", "else") and "if" in node:
        # It can be put into words only with its condition.
        context.log.lossy(
            "keyword-dropped", node, message, context.note(node.holding(lost | {"if": node["if"]}), ["if"])
        )
    elif keyword in ASSERTIONS:
        context.log.lossy("keyword-dropped", node, message, context.note(lost, lost))
    else:
        context.log.record("keyword-dropped", node, "exact", message, context.note(lost, lost))


def hollow(node: Node, reason: str, context: Context) -> None:
    """Cut a node back to its types and its prose."""
    types = context.types_of(node)
    node.take(node.keys() - PROSE)
    if types and types != TYPE_NAMES:
        node.become({"type": as_keyword(names_of(types)), **node})
    context.log.lossy("pruned", node, f"cut back to its type: {reason}")


def _asserts_nothing(node: Node, keyword: str, value: object) -> bool:
    if keyword == "multipleOf":
        return value == 1 and declared_types(node) == {"integer"}
    if keyword == "propertyNames":
        return value in (True, {}, {"type": "string"}) and getattr(value, "exact", True)
    return (keyword == "uniqueItems" and value is False) or (
        keyword in ("minProperties", "minLength") and value == 0
    )


def _refusal(node: Node, keyword: str, context: Context) -> str | None:
    target, value = context.target, node[keyword]
    if target.refuses(keyword) and keyword not in _TRANSLATED:
        return "the target does not take it"
    if _is_refused_beside_union(node, keyword, target):
        return "the target does not take it beside a union or `$ref`"
    if keyword in HOLDS_SCHEMAS:
        return None
    if keyword in grammar_refusals.VALUED and (unfit := grammar_refusals.of_value(node, keyword, target)):
        return unfit[1]
    if keyword == "enum":
        if target.max_enum_members and len(value) > target.max_enum_members:
            return f"it has more than {target.max_enum_members:,} members"
        if target.needs_scalar_enums and any(isinstance(member, dict | list) for member in value):
            return "it holds objects or arrays"
    refused = patterns.refusal(value, target) if keyword == "pattern" else None
    if refused := refused or refusals.of_data(keyword, value, target, context.in_definition):
        return refused[1]
    if (
        isinstance(value, dict | list)
        and measure(value)[1] + _NESTING_PER_LEVEL * (context.level + 4) > MAX_NESTING
    ):
        return "it nests too deep"
    return None


def _is_refused_beside_union(node: Node, keyword: str, target: Target) -> bool:
    if keyword in UNIONS or node.keys().isdisjoint((*UNIONS, "$ref")):
        return False
    allowed = target.keywords_with_ref if "$ref" in node else target.keywords_with_union
    if (allowed and keyword not in allowed) or (target.needs_lone_unions and keyword in ASSERTIONS):
        return True
    if keyword in PROSE:
        return False
    # A union's `default` may yet find a place in one of its branches.
    return target.needs_bare_unions and ("$ref" in node or keyword != "default")


def _drop_inapplicable(node: Node, context: Context) -> None:
    if "type" in node:
        types = declared_types(node)
        for keyword in node.take(
            [key for key in node if key in APPLIES_TO and not applies(APPLIES_TO[key], types)]
        ):
            context.log.exact(
                "keyword-dropped", node, f"removed `{keyword}`, which does not apply to this type"
            )


def _make_bounds_inclusive(node: Node, context: Context) -> None:
    for exclusive, inclusive, step in (
        ("exclusiveMinimum", "minimum", 1),
        ("exclusiveMaximum", "maximum", -1),
    ):
        if (
            exclusive not in node
            or not context.target.refuses(exclusive)
            or context.target.refuses(inclusive)
        ):
            continue
        note, bound = context.note(node, [exclusive]), node[exclusive]
        if inclusive in node:
            del node[exclusive]
        else:
            node.rename({exclusive: inclusive})
        exact = declared_types(node) == {"integer"} and abs(bound) < _EXACT_IN_A_DOUBLE
        if exact:
            bound = step * (math.floor(step * bound) + 1)
        node[inclusive] = (max if step > 0 else min)(bound, node[inclusive])
        if exact or node[inclusive] != bound:
            context.log.exact("keyword-translated", node, f"`{exclusive}` became `{inclusive}`")
        else:
            context.log.lossy("keyword-translated", node, f"`{exclusive}` became `{inclusive}`", note)


def _make_bounds_plain(node: Node, context: Context) -> None:
    only_whole = declared_types(node) & {"integer", "number"} == {"integer"}
    for keyword in (*grammar_refusals.COUNTS, *grammar_refusals.BOUNDS):
        value = node.get(keyword)
        if type(value) is not float or abs(value) > _EXACT_IN_A_DOUBLE:
            continue
        if (only_whole or value.is_integer()) and grammar_refusals.of_value(node, keyword, context.target):
            _make_whole(node, keyword)
            context.log.exact("keyword-translated", node, f"wrote `{keyword}` as a whole number")
    if grammar_refusals.has_no_room(node):
        lost = node.take(grammar_refusals.BOUNDS)
        message = "removed the bounds, between which no number lies"
        context.log.lossy("keyword-dropped", node, message, context.note(lost, lost))


def _shorten_tuple(node: Node, context: Context) -> None:
    if (most := node.get("maxItems", math.inf)) < len(node.get("prefixItems", ())):
        node["prefixItems"] = node["prefixItems"][:most]
        node.take(["prefixItems"] * (most == 0))
        context.log.exact("keyword-dropped", node, "removed the slots of the tuple that lie past `maxItems`")


def _make_whole(node: Node, keyword: str) -> None:
    """An integer's bound with a fraction moves inwards, and then includes its end."""
    value = node[keyword]
    if value.is_integer():
        node[keyword] = int(value)
        return
    is_lower = keyword in grammar_refusals.LOWER_BOUNDS
    inclusive, rounded, tighter = ("minimum", math.ceil, max) if is_lower else ("maximum", math.floor, min)
    bound = rounded(tighter(value, node.get(inclusive, value)))
    if keyword != inclusive and inclusive in node:
        del node[keyword]
    node.rename({keyword: inclusive})
    node[inclusive] = bound


def _order_bounds(node: Node, context: Context) -> None:
    for bound, rounded in (("minimum", math.ceil), ("maximum", math.floor)):
        if bound in node and node[bound] != int(node[bound]) and grammar_refusals.names_type(node, "integer"):
            if "number" in declared_types(node):
                drop(node, bound, "an integer's bounds must be whole numbers", context)
                continue
            node[bound] = rounded(node[bound])
            context.log.exact("keyword-translated", node, f"rounded `{bound}` to a whole number")
    for low, high in RANGES:
        if low in node and high in node and node[low] > node[high]:
            lost = node.take((low, high))
            context.log.lossy(
                "keyword-dropped",
                node,
                f"removed `{low}` and `{high}`, which cross",
                context.note(lost, lost),
            )
