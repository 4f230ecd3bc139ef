"""The drafts of JSON Schema as values: what each is called, and where its subschemas live."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

Node = dict[str, Any]

KINDS: tuple[str, ...] = ("string", "integer", "number", "boolean", "null", "object", "array")
# Under these, a wider subschema may make a narrower whole.
REVERSING = ("not", "if", "oneOf", "contains")
UNIONS = ("anyOf", "oneOf")
DEFINITIONS = ("$defs", "definitions")
IN_PLACE = frozenset(
    {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}
)
ANNOTATIONS = frozenset(
    {"title", "description", "default", "examples", "format", "deprecated", "readOnly", "writeOnly"}
    | {"$comment", "contentEncoding", "contentMediaType", "contentSchema"}
)
KEYWORDS_OF_KIND = {
    "string": frozenset({"minLength", "maxLength", "pattern"}),
    "number": frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}),
    "array": frozenset(
        {"items", "prefixItems", "additionalItems", "unevaluatedItems", "minItems", "maxItems"}
        | {"uniqueItems", "contains", "minContains", "maxContains"}
    ),
    "object": frozenset(
        {"properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "required"}
        | {"propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas"}
        | {"dependencies"}
    ),
}
KEYWORDS = frozenset(
    {"type", "enum", "const", "nullable", "$schema", "$id", "id", "$ref", "$anchor", *DEFINITIONS}
    | {"$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor"}
).union(IN_PLACE, ANNOTATIONS, *KEYWORDS_OF_KIND.values())
ASSERTIONS = frozenset({"type", "enum", "const", "$ref"}).union(IN_PLACE, *KEYWORDS_OF_KIND.values())
PROSE = frozenset({"description", "title"})

MAPS = frozenset({"properties", "patternProperties", "dependencies", "dependentSchemas", *DEFINITIONS})
LISTS = frozenset({"allOf", "anyOf", "oneOf", "prefixItems", "items"})


@dataclass(frozen=True)
class Draft:
    number: int
    uri: str
    applicators: frozenset[str]
    references: tuple[str, ...] = ("$ref",)

    @property
    def id_keyword(self) -> str:
        return "id" if self.number == 4 else "$id"

    def ignores_siblings(self, node: Node) -> bool:
        return self.number <= 7 and "$ref" in node

    def in_force(self, node: Node) -> Node:
        """The node, or nothing of it if its reference hides the rest."""
        return {} if self.ignores_siblings(node) else node

    def slots(self, node: Node) -> Iterator[tuple[str, Any, Any]]:
        """Each place where a subschema belongs, as (keyword, container, key). It may hold anything."""
        for keyword, value in node.items():
            if keyword not in self.applicators:
                continue
            if keyword in MAPS:
                if isinstance(value, dict):
                    for name, child in value.items():
                        if keyword != "dependencies" or not isinstance(child, list):
                            yield keyword, value, name
            elif keyword in LISTS and isinstance(value, list):
                for index in range(len(value)):
                    yield keyword, value, index
            elif keyword == "items" or keyword not in LISTS:
                yield keyword, node, keyword

    def children(self, node: Node, keywords: Container[str] | None = None) -> list[Any]:
        """What stands in its slots, or in those of these keywords."""
        return [
            place[key] for keyword, place, key in self.slots(node) if keywords is None or keyword in keywords
        ]


_4 = frozenset(
    {"properties", "patternProperties", "additionalProperties", "dependencies", "items", "additionalItems"}
    | {"allOf", "anyOf", "oneOf", "not", *DEFINITIONS}
)
_6 = _4 | {"contains", "propertyNames"}
_7 = _6 | {"if", "then", "else"}
_2019 = _7 | {"dependentSchemas", "unevaluatedProperties", "unevaluatedItems", "contentSchema"}
_2020 = _2019 - {"additionalItems"} | {"prefixItems"}

LATEST = Draft(2020, "https://json-schema.org/draft/2020-12/schema", _2020, ("$ref", "$dynamicRef"))
DRAFTS = {
    4: Draft(4, "http://json-schema.org/draft-04/schema#", _4),
    6: Draft(6, "http://json-schema.org/draft-06/schema#", _6),
    7: Draft(7, "http://json-schema.org/draft-07/schema#", _7),
    2019: Draft(2019, "https://json-schema.org/draft/2019-09/schema", _2019, ("$ref", "$recursiveRef")),
    2020: LATEST,
}


_ARRIVED_IN = {
    6: {"const", "contains", "propertyNames", "exclusiveMinimum", "exclusiveMaximum"},
    7: {"if", "then", "else"},
    2019: {"dependentRequired", "dependentSchemas", "minContains", "maxContains"}
    | {"unevaluatedProperties", "unevaluatedItems"},
    2020: {"prefixItems"},
}


def unknown_to(draft: Draft) -> set[str]:
    """The assertions of 2020-12 that this draft does not have in that form."""
    return {keyword for number, new in _ARRIVED_IN.items() if number > draft.number for keyword in new}


def _bare(uri: str) -> str:
    return uri.partition("://")[2].rstrip("#")


_BY_URI = {_bare(draft.uri): draft for draft in DRAFTS.values()}


def named_draft(uri: str) -> Draft | None:
    return _BY_URI.get(_bare(uri))


def draft_of(schema: Any) -> Draft:
    """The draft that `$schema` names, and 2020-12 when it names none."""
    uri = schema.get("$schema") if isinstance(schema, dict) else None
    return (named_draft(uri) if isinstance(uri, str) else None) or LATEST


def asserted(node: Node) -> set[str]:
    return node.keys() & ASSERTIONS


def types_of(node: Node) -> list[str]:
    """The types that a valid node declares, if any."""
    declared = node.get("type", [])
    return [declared] if isinstance(declared, str) else list(declared)


def members_of(node: Node) -> list[Any]:
    """The values that a valid node lists, by `enum` or `const`."""
    return [*node.get("enum", ()), *([node["const"]] if "const" in node else ())]


def fits_type(value: Any, node: Node) -> bool:
    """Whether a valid node's `type`, if it has one, lets the value through."""
    kind, types = kind_of(value), types_of(node)
    return not types or kind in types or (kind == "integer" and "number" in types)


def kind_of(value: Any) -> str:
    """The narrowest JSON Schema type of a JSON value."""
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    return _KIND_OF_CLASS[type(value)]


_KIND_OF_CLASS = {
    str: "string",
    int: "integer",
    bool: "boolean",
    type(None): "null",
    dict: "object",
    list: "array",
}
