"""The keyword table of 2020-12. Every walk over a schema learns here where subschemas live."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from toolwire.schema.model import patterns
from toolwire.schema.model.values import LARGEST_NUMBER, is_texts

TYPE_ORDER = ("string", "number", "integer", "boolean", "object", "array", "null")
TYPE_NAMES = frozenset(TYPE_ORDER)

_SCHEMA = (dict, bool)
_URI = re.compile(r"(?>[A-Za-z0-9_.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*+#?")
_BAD_SCHEME_OR_PORT = re.compile(r"(?![A-Za-z][A-Za-z0-9+.-]*+:)[^/?:]*+:|[^/]*+//[^/:]*+:\d*+[^/\d?#]")
_ANCHOR = re.compile(r"[A-Za-z_][-A-Za-z0-9._]*")
PLAIN_NAME = re.compile(r"[A-Za-z0-9_.!$&'()*+,;=:@-]+")
TAGGED_NAME = re.compile(r"(?:[A-Za-z0-9]+_)+tw[0-9a-f]{6}(?:_[0-9a-f]{6})*")


def _is_schema(value: Any) -> bool:
    return isinstance(value, _SCHEMA)


def _is_schemas(value: Any) -> bool:
    return type(value) is list and bool(value)


def _is_map(value: Any) -> bool:
    return type(value) is dict


def _is_text(value: Any) -> bool:
    return type(value) is str


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _is_list(value: Any) -> bool:
    return type(value) is list


def is_number(value: Any) -> bool:
    return (type(value) is int or type(value) is float) and -LARGEST_NUMBER <= value <= LARGEST_NUMBER


def _is_positive(value: Any) -> bool:
    return is_number(value) and value > 0


def is_count(value: Any) -> bool:
    return is_number(value) and value >= 0 and value == int(value)


def is_names(value: Any) -> bool:
    return type(value) is list and is_texts(value) and len(set(value)) == len(value)


def _is_names_map(value: Any) -> bool:
    return type(value) is dict and all(map(is_names, value.values()))


def _is_flag_map(value: Any) -> bool:
    return type(value) is dict and all(map(_is_flag, value.values()))


def _is_types(value: Any) -> bool:
    if type(value) is str:
        return value in TYPE_NAMES
    return type(value) is list and is_texts(value) and 0 < len(value) == len(TYPE_NAMES.intersection(value))


def _is_pattern(value: Any) -> bool:
    return type(value) is str and not patterns.is_broken(value)


def is_identifier(value: Any) -> bool:
    return type(value) is str and bool(_URI.fullmatch(value)) and not _BAD_SCHEME_OR_PORT.match(value)


def _is_anchor(value: Any) -> bool:
    return type(value) is str and bool(_ANCHOR.fullmatch(value))


class Keyword(NamedTuple):
    """`fits` tests the value's own shape, not its subschemas. `applies_to` is "" for every type."""

    fits: Callable[[Any], bool]
    takes: str
    applies_to: str = ""
    asserts: bool = True


def _annotation(fits: Callable[[Any], bool], takes: str) -> Keyword:
    return Keyword(fits, takes, asserts=False)


def _each(names: str, keyword: Keyword) -> dict[str, Keyword]:
    return dict.fromkeys(names.split(), keyword)


_COUNT = "a whole number that is not negative"
KEYWORDS: dict[str, Keyword] = {
    "type": Keyword(_is_types, "a type name or a list of distinct ones"),
    "enum": Keyword(_is_list, "a list"),
    "const": Keyword(lambda _: True, "any value"),
    **_each("$ref $dynamicRef", Keyword(_is_text, "a string")),
    **_each("allOf anyOf oneOf", Keyword(_is_schemas, "a non-empty list of schemas")),
    **_each("not if then else", Keyword(_is_schema, "a schema")),
    **_each(
        "minimum maximum exclusiveMinimum exclusiveMaximum",
        Keyword(is_number, "a number that a double can hold", "number"),
    ),
    "multipleOf": Keyword(_is_positive, "a positive number", "number"),
    **_each("minLength maxLength", Keyword(is_count, _COUNT, "string")),
    "pattern": Keyword(_is_pattern, "a regular expression", "string"),
    "prefixItems": Keyword(_is_schemas, "a non-empty list of schemas", "array"),
    **_each("items contains unevaluatedItems", Keyword(_is_schema, "a schema", "array")),
    **_each("minItems maxItems minContains maxContains", Keyword(is_count, _COUNT, "array")),
    "uniqueItems": Keyword(_is_flag, "true or false", "array"),
    # 2020-12 has no `dependencies`, but some validators enforce it there, so it counts as an assertion.
    **_each(
        "properties patternProperties dependentSchemas dependencies", Keyword(_is_map, "an object", "object")
    ),
    **_each(
        "additionalProperties propertyNames unevaluatedProperties", Keyword(_is_schema, "a schema", "object")
    ),
    "required": Keyword(is_names, "a list of distinct names", "object"),
    "dependentRequired": Keyword(_is_names_map, "an object of lists of distinct names", "object"),
    **_each("minProperties maxProperties", Keyword(is_count, _COUNT, "object")),
    **_each("$defs definitions", _annotation(_is_map, "an object")),
    **_each("contentSchema additionalItems", _annotation(_is_schema, "a schema")),
    **_each(
        "description title format $comment contentEncoding contentMediaType $schema $recursiveRef",
        _annotation(_is_text, "a string"),
    ),
    **_each("deprecated readOnly writeOnly", _annotation(_is_flag, "true or false")),
    **_each("$anchor $dynamicAnchor $recursiveAnchor", _annotation(_is_anchor, "a plain name")),
    "$id": _annotation(is_identifier, "a URI without a fragment"),
    "$vocabulary": _annotation(_is_flag_map, "an object of booleans"),
    "examples": _annotation(_is_list, "a list"),
}

ASSERTIONS = frozenset(name for name, keyword in KEYWORDS.items() if keyword.asserts)
APPLIES_TO = {name: keyword.applies_to for name, keyword in KEYWORDS.items() if keyword.applies_to}
PROSE = frozenset({"description", "title"})
UNIONS = ("anyOf", "oneOf")
SAYS_TYPE = frozenset({"type", *UNIONS, "$ref"})
RANGES = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
CONTAINERS = ("$defs", "definitions")
UNEVALUATED = ("unevaluatedProperties", "unevaluatedItems")

TEXTS = frozenset(name for name, keyword in KEYWORDS.items() if keyword.fits is _is_text)
NUMBERS = frozenset(name for name, keyword in KEYWORDS.items() if keyword.fits in (is_number, is_count))
FLAGS = frozenset(name for name, keyword in KEYWORDS.items() if keyword.fits is _is_flag)
ONE_SCHEMA = frozenset(name for name, keyword in KEYWORDS.items() if keyword.fits is _is_schema)
SCHEMA_LIST = frozenset(name for name, keyword in KEYWORDS.items() if keyword.fits is _is_schemas)
SCHEMA_MAP = frozenset(name for name, keyword in KEYWORDS.items() if keyword.fits is _is_map)
HOLDS_SCHEMAS = ONE_SCHEMA | SCHEMA_LIST | SCHEMA_MAP

# These apply their subschemas to the value itself rather than to a part of it.
IN_PLACE = frozenset(
    {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}
)
# A subschema in one of these places is a property, an item, a branch or a definition of one.
TYPED_PLACES = frozenset({"properties", "items", "prefixItems", "anyOf", "oneOf", "$defs"})
# Where a target that wants plain references takes a `$ref`.
REF_PLACES = frozenset({"", "properties", "items", "additionalProperties", "$defs"}) | SCHEMA_LIST

# The keywords of a family give each other their meaning, so they move and merge together.
FAMILIES = (
    ("properties", "patternProperties", "additionalProperties"),
    ("prefixItems", "items"),
    ("contains", "minContains", "maxContains"),
    ("if", "then", "else"),
)
_FAMILY_OF = {keyword: family for family in FAMILIES for keyword in family}


def family_of(keyword: str) -> tuple[str, ...]:
    return _FAMILY_OF.get(keyword, (keyword,))


def subschemas(
    schema: dict[str, Any], among: frozenset[str] = HOLDS_SCHEMAS
) -> list[tuple[str, str | int | None, Any]]:
    """Each direct subschema with its keyword and its key under it. Never the inside of data."""
    found: list[tuple[str, str | int | None, Any]] = []
    for keyword, value in schema.items():
        if keyword not in among:
            continue
        if isinstance(value, list):
            if keyword in SCHEMA_LIST or keyword == "items":
                found += [
                    (keyword, at, member) for at, member in enumerate(value) if isinstance(member, _SCHEMA)
                ]
        elif keyword in SCHEMA_MAP and isinstance(value, dict):
            found += [(keyword, key, member) for key, member in value.items() if isinstance(member, _SCHEMA)]
        elif keyword in ONE_SCHEMA and isinstance(value, _SCHEMA):
            found.append((keyword, None, value))
    return found


def map_subschemas(keyword: str, value: Any, rewrite: Callable[[Any], Any]) -> Any:
    """A well-formed keyword's value with each of its subschemas rewritten."""
    if keyword in SCHEMA_MAP:
        return {key: member if isinstance(member, list) else rewrite(member) for key, member in value.items()}
    if keyword in SCHEMA_LIST:
        return [rewrite(member) for member in value]
    return rewrite(value) if keyword in ONE_SCHEMA else value


def descendants(schema: Any, among: frozenset[str] = HOLDS_SCHEMAS) -> list[Any]:
    """The schema and every object schema under it, parents first."""
    found = [schema] if isinstance(schema, dict) else []
    for node in found:
        if not among.isdisjoint(node):
            found += [
                member
                for _, _, member in subschemas(node, among)
                if member is not True and member is not False
            ]
    return found
