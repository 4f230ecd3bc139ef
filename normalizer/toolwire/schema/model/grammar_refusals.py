"""What a grammar engine refuses in one node, or reads too narrowly. The checker reports it; the passes mend it."""

import math
import re
from itertools import filterfalse
from typing import Any

from toolwire.schema.model.keywords import ASSERTIONS, KEYWORDS, TYPE_NAMES, is_number
from toolwire.schema.model.regex import Group, IrregularError, items_in, lengths, parse
from toolwire.schema.model.typesets import declared_types, members_of
from toolwire.schema.model.values import type_of
from toolwire.targets import Target

Node = dict[str, Any]

COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
LOWER_BOUNDS, UPPER_BOUNDS = ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")
BOUNDS = (*LOWER_BOUNDS, *UPPER_BOUNDS)
VALUED = (*COUNTS, *BOUNDS, "format", "enum", "const")
_EXACT_IN_A_DOUBLE = 2**53
_FEW = 8
_LONG = 16  # characters, beyond which an engine gives up its search for a match
# With only these, engines read `object` and `array` in a list of types as any object and any array.
BARE = frozenset(
    {"type", "description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly"}
)
_STRING_KEYWORDS = ("pattern", "minLength", "maxLength")


def limits_values(target: Target) -> bool:
    """Whether `of_value` can refuse anything. A strict mode has its own test of formats and members."""
    formats = target.refused_formats or (target.allowed_formats and not target.needs_codec)
    strings = target.needs_string_members and not target.needs_codec
    members = target.refuses_empty_enums or target.refused_member_characters or strings
    return bool(formats or members or target.max_count or target.max_lone_bound or target.needs_plain_bounds)


def names_type(node: Node, name: str) -> bool:
    declared = node.get("type")
    return declared == name or (type(declared) is list and name in declared)


def lacks_other_keys(node: Node) -> bool:
    """Whether it is silent on other keys, though it lists none or needs some that it does not list."""
    if "additionalProperties" in node or not (names_type(node, "object") or "properties" in node):
        return False
    if BARE.issuperset(node) and all(names_type(node, name) for name in TYPE_NAMES - {"integer"}):
        return False
    return not node.get("properties") or "minProperties" in node or "dependentRequired" in node


def lacks_items(node: Node) -> bool:
    if "items" in node or not names_type(node, "array"):
        return False
    return not (type(node["type"]) is list and BARE.issuperset(node))


def names_refused_when_open(node: Node, target: Target) -> list[str]:
    if not target.open_name_pattern or node.get("additionalProperties", False) is False:
        return []
    return list(filterfalse(re.compile(target.open_name_pattern).fullmatch, node.get("properties", ())))


def surplus_names(node: Node, target: Target) -> list[str]:
    """The optional properties past the most that an engine can offer at once, or can tell from other keys."""
    fields, required = node.get("properties", ()), node.get("required")
    most = target.max_optional_properties or len(fields)
    room = 0 if node.get("additionalProperties", False) is False else target.max_open_prefixes or 0
    if len(fields) <= most and not (room and sum(map(len, fields)) > room):
        return []
    needed = {name for name in required if isinstance(name, str)} if isinstance(required, list) else set()
    names = sorted(fields, key=lambda name: name not in needed)
    kept, prefixes = len(needed.intersection(fields)) + most, set[str]()
    for at, name in enumerate(names[:kept] if room else ()):
        prefixes.update(name[: end + 1] for end in range(min(len(name), room + 1)))
        if len(prefixes) > room:
            return names[at:]
    return names[kept:]


def of_value(node: Node, keyword: str, target: Target) -> tuple[str, str] | None:
    """The code and the reason, if the target takes one of the `VALUED` keywords but not with this value."""
    value = node[keyword]
    if not KEYWORDS[keyword].fits(value):
        return None
    if keyword in ("enum", "const"):
        return _of_members(node, keyword, target)
    if keyword == "format":
        is_unlisted = (
            target.allowed_formats and not target.needs_codec and value not in target.allowed_formats
        )
        refused = is_unlisted or value in target.refused_formats
        return ("format", f"the target does not take the format {value!r}") if refused else None
    if keyword in COUNTS and value > (target.max_count or value):
        return "bounds", f"`{keyword}` may be at most {target.max_count:,}"
    if target.max_lone_bound and _is_lone_bound_past(node, keyword, target.max_lone_bound):
        return "bounds", f"`{keyword}` is too far from zero to be an integer's only bound"
    if not target.needs_plain_bounds:
        return None
    if value and not 1 / _EXACT_IN_A_DOUBLE <= abs(value) <= _EXACT_IN_A_DOUBLE:
        return "bounds", f"`{keyword}` has too many digits for the target"
    if keyword == "maxItems" and type(node.get("prefixItems")) is list and value < len(node["prefixItems"]):
        return "bounds", "`maxItems` is less than the tuple has slots"
    if type(value) is not int and (keyword in COUNTS or names_type(node, "integer")):
        return "bounds", f"`{keyword}` must be written as a whole number"
    return (
        ("bounds", "no number lies between the bounds") if keyword in BOUNDS and has_no_room(node) else None
    )


def _of_members(node: Node, keyword: str, target: Target) -> tuple[str, str] | None:
    types = declared_types(node) if KEYWORDS["type"].fits(node.get("type")) else TYPE_NAMES
    members = node["enum"] if keyword == "enum" else [node["const"]]
    kinds = set(map(type_of, members))
    if "array" in types and kinds != {"null"}:
        kinds.discard("null")  # The others are then meant for the items.
    if target.refuses_empty_enums and types.isdisjoint(kinds):
        return "enum-type", f"`{keyword}` has no member of the declared type"
    if target.needs_string_members and not all(type(member) is str and member for member in members):
        return "enum-type", f"each member of `{keyword}` must be a string that is not empty"
    for character in sorted(target.refused_member_characters) if keyword == "enum" else ():
        if any(type(member) is str and character in member for member in members):
            return "enum-type", f"a member of `enum` holds {character!r}"
    return None


def _is_lone_bound_past(node: Node, keyword: str, limit: int) -> bool:
    if keyword not in BOUNDS or not names_type(node, "integer"):
        return False
    sign, others = (1, UPPER_BOUNDS) if keyword in LOWER_BOUNDS else (-1, LOWER_BOUNDS)
    # A bound that is too large to stay is no company.
    return sign * node[keyword] > limit and not any(
        is_number(node.get(other)) and abs(node[other]) <= _EXACT_IN_A_DOUBLE for other in others
    )


def contradicting(node: Node) -> list[str]:
    """The keywords without which a node that is well formed is sure to accept some value of its own."""
    if members := members_of(node):
        fits = not declared_types(node).isdisjoint(map(type_of, members))
        needed = {"const" if "const" in node else "enum", *["type"] * fits}
        return [key for key in node if (key in ASSERTIONS or key == "format") and key not in needed]
    found = ["format"] if "format" in node and not node.keys().isdisjoint(_STRING_KEYWORDS) else []
    if "pattern" in node and (bounds := [key for key in _STRING_KEYWORDS[1:] if key in node]):
        try:
            choices = parse(node["pattern"])
        except IrregularError:
            return found + bounds
        shortest, longest = lengths(choices)
        # Following groups or counts and the length at once can take more states than an engine allows.
        is_intricate = any(
            isinstance(it.atom, Group) or (it.most or it.least) > _FEW for it in items_in(choices)
        )
        least, most = node.get("minLength", 0), node.get("maxLength", math.inf)
        # Above its shortest match a pattern may skip lengths, so the bounds must leave a wide gap.
        may_miss = shortest > most or least > longest or (least > shortest and most < 2 * least)
        if may_miss or is_intricate or least > _LONG:
            found += bounds
    return found


def has_no_room(node: Node) -> bool:
    """Whether no value meets both the lower and the upper bounds."""
    given = {keyword: node[keyword] for keyword in BOUNDS if keyword in node and is_number(node[keyword])}
    whole = names_type(node, "integer")
    for low in given.keys() & LOWER_BOUNDS:
        for high in given.keys() & UPPER_BOUNDS:
            least, most, open_ends = given[low], given[high], (low != "minimum", high != "maximum")
            if whole:
                least = math.floor(least) + 1 if open_ends[0] else math.ceil(least)
                most = math.ceil(most) - 1 if open_ends[1] else math.floor(most)
            if least > most or (least == most and any(open_ends) and not whole):
                return True
    return False
