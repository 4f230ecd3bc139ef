"""Sets of JSON types. A set that holds "number" holds "integer" too, so `&` and `<=` are right as they stand."""

from collections.abc import Iterable, Mapping
from typing import Any

from toolwire.schema.model.keywords import ASSERTIONS, TYPE_NAMES, TYPE_ORDER, UNIONS
from toolwire.schema.model.values import type_of

Types = frozenset[str]


def as_types(names: str | Iterable[str]) -> Types:
    types = frozenset((names,) if isinstance(names, str) else names)
    return types | {"integer"} if "number" in types else types


def names_of(types: Types, like: str | Iterable[str] = ()) -> list[str]:
    """The types' names, in the order of `like` as far as it goes."""
    order = dict.fromkeys([like, *TYPE_ORDER] if isinstance(like, str) else [*like, *TYPE_ORDER])
    return [name for name in order if name in types and not (name == "integer" and "number" in types)]


def as_keyword(names: list[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else names


def declared_types(schema: Mapping[str, Any]) -> Types:
    return as_types(schema["type"]) if "type" in schema else TYPE_NAMES


def members_of(schema: Mapping[str, Any]) -> list[Any] | None:
    """The values that a schema's `const` or `enum` confines it to."""
    return [schema["const"]] if "const" in schema else schema.get("enum")


def applies(kind: str, types: Types) -> bool:
    """Whether keywords for that kind of value can matter to a value of these types."""
    return kind in types or (kind == "number" and "integer" in types)


def is_unconstrained(schema: Any) -> bool:
    return schema if isinstance(schema, bool) else ASSERTIONS.isdisjoint(schema)


def possible_types(schema: Any, referenced: Mapping[str, Types], by_members: bool = True) -> Types:
    """The types that a well-formed schema may accept. It accepts no other."""
    if isinstance(schema, bool):
        return TYPE_NAMES if schema else frozenset()
    # zod writes "undefined" as `not: {}`. A `{}` that stands in for something lost does not count.
    if "not" in schema and is_unconstrained(schema["not"]) and getattr(schema["not"], "exact", True):
        return frozenset()
    types = declared_types(schema)
    if by_members and (members := members_of(schema)) is not None:
        types = as_types(kind for kind in map(type_of, members) if kind in types)
    if "$ref" in schema:
        types &= referenced.get(schema["$ref"], TYPE_NAMES)
    for member in schema.get("allOf", ()):
        types &= possible_types(member, referenced, by_members)
    for union in UNIONS:
        if union in schema:
            types &= frozenset().union(*[possible_types(it, referenced, by_members) for it in schema[union]])
    return types


def anything_definition(ref: str) -> dict[str, Any]:
    """Any value, for a target that wants every array to have typed items. `ref` leads back to it."""
    return {
        "anyOf": [
            {"type": ["string", "number", "boolean", "object", "null"]},
            {"type": "array", "items": {"$ref": ref}},
        ]
    }
