"""The plain meanings that docs/schemas.md gives to malformed keywords, and to those that miss what was meant."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from toolwire_harness.spec.drafts import (
    ASSERTIONS,
    KEYWORDS_OF_KIND,
    KINDS,
    LATEST,
    UNIONS,
    Draft,
    Node,
    fits_type,
    unknown_to,
)
from toolwire_harness.spec.index import Index, reachable

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,9})?")
_COUNTED = ("Length", "Items", "Properties", "Contains")
_COMBINING = ("allOf", "anyOf", "oneOf")
_TYPE_OF_NAME = {
    **{kind: kind for kind in KINDS},
    "str": "string",
    "text": "string",
    "bool": "boolean",
    "none": "null",
    "int": "integer",
    "long": "integer",
    "int32": "integer",
    "int64": "integer",
    "float": "number",
    "double": "number",
    "decimal": "number",
    "dict": "object",
    "map": "object",
    "list": "array",
    "tuple": "array",
}


def _type(value: Any) -> Any:
    if isinstance(value, list):
        names = [_type("null" if name is None else name) for name in value]
        return [name for at, name in enumerate(names) if name not in names[:at]]
    return _TYPE_OF_NAME.get(value.strip().lower(), value) if isinstance(value, str) else value


def _names(value: Any) -> Any:
    if isinstance(value, list):
        return [name for at, name in enumerate(value) if name not in value[:at]]
    return [value] if isinstance(value, str) else value


def _number(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value) else value


def _count(rounded: Callable[[float], int]) -> Callable[[Any], Any]:
    """A count with a fraction is rounded outwards."""

    def count(value: Any) -> Any:
        number = _number(value)
        is_slip = type(number) is float and 0 < number < 2**53 and (number % 1 or number is not value)
        return rounded(number) if is_slip else number

    return count


def _flag(value: Any) -> Any:
    return {"true": True, "false": False}.get(value.lower(), value) if isinstance(value, str) else value


def _text(value: Any) -> Any:
    return (
        " ".join(value) if isinstance(value, list) and all(isinstance(line, str) for line in value) else value
    )


_MEANINGS: dict[str, Callable[[Any], Any]] = {
    "type": _type,
    "required": _names,
    "description": _text,
    "title": _text,
    "examples": lambda value: [value] if isinstance(value, str) else value,
    **dict.fromkeys(("uniqueItems", "deprecated", "readOnly", "writeOnly"), _flag),
    "dependentRequired": lambda value: (
        {k: _names(v) for k, v in value.items()} if isinstance(value, dict) else value
    ),
    **dict.fromkeys(_COMBINING, lambda value: [value] if isinstance(value, dict) else value),
    **dict.fromkeys(KEYWORDS_OF_KIND["number"], _number),
    **{f"min{what}": _count(math.floor) for what in _COUNTED},
    **{f"max{what}": _count(math.ceil) for what in _COUNTED},
}


def give_plain_meanings(index: Index) -> None:
    """Rewrite the schema in place. What has no plain meaning stays malformed."""
    steps = {step for node in index.nodes for step in str(node.get("$ref", "")).split("/")}
    for node in index.nodes:
        for keyword in _MEANINGS.keys() & node.keys():
            node[keyword] = _MEANINGS[keyword](node[keyword])
        _collect_required_flags(node)
        for keyword, container, key in list(index.draft.slots(node)):
            # To a reference, such a word is no schema.
            if keyword in ("properties", "items") and isinstance(container[key], str) and key not in steps:
                container[key] = {"type": _type(container[key])}
        if index.draft is LATEST:
            read_as_older_draft(node)
        if node.get("nullable") is True:
            _let_null_through(node, index.draft, steps)


def _let_null_through(node: Node, draft: Draft, steps: set[str]) -> None:
    """Left alone where members and type disagree, since either may then be what was meant.

    Also where a keyword would have to move that is among the `steps` of some reference.
    """
    types, members = node.get("type", []), node.get("enum", [])
    if not isinstance(types, str | list) or not isinstance(members, list) or "$dynamicRef" in node:
        return
    listed = [*members, node["const"]] if "const" in node else members
    if "$recursiveRef" in node or node.get("enum") == [] or not all(fits_type(it, node) for it in listed):
        return
    needs_union = (node.keys() - unknown_to(draft)) & {"const", "$ref", "not", "if", *_COMBINING}
    if needs_union and node.keys() & steps & ASSERTIONS:
        return
    del node["nullable"]
    if needs_union:
        branch = {keyword: node.pop(keyword) for keyword in list(node) if keyword in ASSERTIONS}
        node["anyOf"] = [branch, {"type": "null"}]
        return
    if not fits_type(None, node):
        node["type"] = [*([types] if isinstance(types, str) else types), "null"]
    if members and None not in members:
        node["enum"] = [*members, None]


def contradicts_its_members(node: Node) -> bool:
    """Then the type may be the mistake, or the members may be meant for an array's items."""
    members = [it for it in (*node.get("enum", ()), node.get("const")) if it is not None]
    return bool(members) and not any(fits_type(it, node) for it in members)


def is_closed_around_its_parts(index: Index) -> bool:
    """Whether a valid root forbids a name that its own branches take, as when a client has closed it."""
    root = index.root
    if not isinstance(root, dict) or root.get("additionalProperties") is not False:
        return False
    if root.get("patternProperties") or index.draft.ignores_siblings(root):
        return False
    own = index.draft.in_force
    _, *parts = map(
        own, reachable([root], lambda it: index.included(it) + index.draft.children(own(it), UNIONS))
    )
    names = {name for it in parts for name, field in it.get("properties", {}).items() if field is not False}
    names.update(name for it in parts for name in it.get("required", ()))
    return not names <= root.get("properties", {}).keys()


def _collect_required_flags(node: Node) -> None:
    """Draft 3 marked a property as required on the property itself."""
    fields = node.get("properties")
    if isinstance(fields, dict) and isinstance(node.get("required", []), list):
        for name, field in fields.items():
            if isinstance(field, dict) and field.get("required") is True:
                del field["required"]
                node["required"] = _names([*node.get("required", []), name])


def read_as_older_draft(node: Node) -> None:
    """Tuples and exclusive bounds as earlier drafts wrote them, in a schema that does not name its draft."""
    renamed = {}
    if isinstance(node.get("items"), list) and "prefixItems" not in node:
        renamed = {"items": "prefixItems", "additionalItems": "items"}
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(node.get(flag), bool) and node.pop(flag):
            renamed[bound] = flag
    entries = [(renamed.get(keyword, keyword), value) for keyword, value in node.items()]
    node.clear()
    node.update(entries)
