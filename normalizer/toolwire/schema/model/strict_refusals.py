"""Which literals and constraints a strict mode refuses. The checker reports these, and the encoder avoids them."""

from typing import Any

from toolwire.schema.model.keywords import is_number
from toolwire.schema.model.refusals import Refusal
from toolwire.targets import Target


def of_literal(text: str, target: Target) -> bool:
    """Whether a property's name or an enum's member holds a character that the target refuses."""
    return any(map(text.__contains__, target.refused_literal_characters))


def of_member(member: Any, target: Target) -> Refusal:
    """The code and the reason, if a strict mode refuses this member of an `enum`."""
    if isinstance(member, dict | list):
        return "enum-structured", "`enum` may not hold objects or arrays"
    if target.needs_string_members and not (member and isinstance(member, str)):
        return "enum-type", "each member of `enum` must be a string that is not empty"
    if isinstance(member, str) and of_literal(member, target):
        return "enum-type", f"the member {member!r} holds a character that the target refuses"
    return None


def of_constraint(keyword: str, value: Any, kind: str, target: Target) -> Refusal:
    """The code and the reason, if a strict mode takes the keyword but not with this value on this type."""
    if keyword == "format" and target.allowed_formats and value not in target.allowed_formats:
        return "format", f"the target does not take the format {value!r}"
    if keyword == "minItems" and value > (target.max_min_items or value):
        return "bounds", f"`minItems` may be at most {target.max_min_items}"
    must_be_whole = target.needs_whole_bounds and kind == "integer" and keyword not in ("format", "minItems")
    if must_be_whole and (type(value) is not int or not -(2**63) <= value < 2**63):
        return "bounds", f"an integer's `{keyword}` must be written as a 64-bit integer"
    is_default = target.needs_whole_bounds and (kind, keyword) == ("number", "default")
    if is_default and not (value is None or is_number(value)):
        return "bounds", "a number's `default` must be a number"
    return None
