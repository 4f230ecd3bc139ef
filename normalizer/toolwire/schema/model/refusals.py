"""Which names and data a target refuses. The checker reports these, and the passes remove them."""

import re
from typing import Any

from toolwire.schema.model import patterns
from toolwire.schema.model.keywords import PLAIN_NAME, TAGGED_NAME
from toolwire.schema.model.values import objects_in
from toolwire.targets import Target

Refusal = tuple[str, str] | None

BROKEN_BY_BRACES = frozenset({"enum", "required", "anyOf", "$ref"})


def has_refused_braces(name: str, target: Target) -> bool:
    return target.refuses_braces_in_names and "{" in name and "}" in name


def may_refuse_names(properties: dict[str, Any], joined: str, target: Target, at_root: bool = True) -> bool:
    """A quick test of all the names at once: when it says no, `of_name` would refuse none of them."""
    return (
        "/" in joined
        or "{" in joined
        or bool(target.property_name_pattern or (at_root and target.top_level_name_pattern))
        or not target.reserved_property_names.isdisjoint(properties)
    )


def of_name(keyword: str, name: str, target: Target, in_definitions: bool, at_root: bool = True) -> Refusal:
    """The code and the reason, if the target refuses this key of `properties` or of another map."""
    if keyword == "properties":
        if name in target.reserved_property_names:
            return "property-name", f"a property may not be named {name!r}"
        for pattern in (target.property_name_pattern, target.top_level_name_pattern if at_root else ""):
            if pattern and not re.fullmatch(pattern, name):
                return "property-name", f"the name {name!r} does not match `{pattern}`"
    elif keyword == "$defs":
        if target.needs_plain_refs and not PLAIN_NAME.fullmatch(name):
            return "ref-form", f"{name!r} is not a plain name for a definition"
        if target.needs_tagged_definitions and not TAGGED_NAME.fullmatch(name):
            return "ref-form", f"another tool may have a definition named {name!r} too"
    elif name == "$ref" and target.needs_plain_refs:
        return "ref-form", f"a `$ref` key in `{keyword}` would be taken for a reference"
    elif keyword == "patternProperties":
        if patterns.is_broken(name):
            return "malformed", f"{name!r} is not a regular expression"
        if refused := patterns.refusal(name, target):
            return refused
    if (in_definitions or keyword == "$defs") and target.refuses_slash_in_definitions and "/" in name:
        return "slash-in-definition", f"the key {name!r} holds `/` inside `$defs`"
    return None


def of_data(keyword: str, value: Any, target: Target, in_definitions: bool) -> Refusal:
    """The code and the reason, if the target refuses a keyword that holds no schema."""
    if target.needs_plain_refs and isinstance(value, dict) and _looks_like_reference(value):
        return "ref-form", f"a `$ref` key inside `{keyword}` would be taken for a reference"
    if target.refused_data_keys and isinstance(value, dict | list):
        for key in (key for member in objects_in(value) for key in member if key in target.refused_data_keys):
            return "keyword", f"the key `{key}` inside `{keyword}` would be taken for a keyword"
    if in_definitions and target.refuses_slash_in_definitions:
        inner_keys = (key for member in objects_in(value) for key in member)
        if "/" in keyword or (isinstance(value, dict | list) and any("/" in key for key in inner_keys)):
            return "slash-in-definition", f"a key in {keyword!r} holds `/` inside `$defs`"
    return None


def _looks_like_reference(data: dict[str, Any]) -> bool:
    """The provider's scan enters every object, but a list only under the key `anyOf`."""
    pending = [data]
    while pending:
        member = pending.pop()
        if "$ref" in member:
            return True
        branches = member.get("anyOf")
        inner = [*member.values(), *(branches if isinstance(branches, list) else ())]
        pending += [value for value in inner if isinstance(value, dict)]
    return False
