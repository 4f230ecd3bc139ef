"""Bugs that other projects fixed, each between two published releases.

`TUNING` may be used to improve the harness. `HELD_OUT` comes from other packages, and is only for measuring it.
"""

import json
from typing import Any, NamedTuple

from benchmarks.real_bugs import projects as p
from benchmarks.real_bugs.signs import (
    Sign,
    both,
    branches,
    dangles,
    given,
    has_type,
    is_open,
    loses,
    loses_beside_reference,
    mutates,
    nodes,
    raises,
    sends,
)

CRASH, REFUSED, CHANGED_INPUT = ("totality",), ("conformance",), ("stability",)
NARROWED, LOST = ("widening",), ("retention", "widening", "minimality")


class Bug(NamedTuple):
    project: p.Project
    before: str
    after: str
    words: str
    laws: tuple[str, ...]  # a finding under another law shows only a side effect
    shows: Sign
    example: Any  # on which `shows` must hold before the fix, and not after it


def tool(parameter: Any, **more: Any) -> Any:
    return {"type": "object", "properties": {"p": parameter}, **{f"${key}": it for key, it in more.items()}}


TEXT, NUMBER, NULL, OBJECT = ({"type": name} for name in ("string", "integer", "null", "object"))
A, MODEL = {"$ref": "#/$defs/A"}, tool(TEXT)
CHAIN = {"$ref": "#/$defs/A", "$defs": {"A": tool(A)}}
TAGGED = {"oneOf": [A], "discriminator": {"propertyName": "p", "mapping": {"a": "#/$defs/A"}}}


def _is_bare_object(node: Any) -> bool:
    return has_type(node, "object") and not node.get("properties")


def _has_title_parameter(node: Any) -> bool:
    return "title" in node.get("properties", ())


def _names_an_annotation(node: Any) -> bool:
    return not {"title", "default", "examples", "deprecated"}.isdisjoint(node.get("properties", ()))


def _names(node: Any) -> Any:
    return node.get("properties")


def _overrides(seen: Any) -> bool:
    beside = [node for node in nodes(seen.schema) if "$ref" in node]
    bodies = [body for body in seen.schema.get("$defs", {}).values() if isinstance(body, dict)]
    shared = [(key, node, body) for node in beside for body in bodies for key in node.keys() & body.keys()]
    differs = any(node[key] != body[key] for key, node, body in shared if key not in ("description", "title"))
    return differs and seen.wire is not None


# fmt: off
TUNING = (
    Bug(p.AI_GOOGLE, "0.0.54", "0.0.55", "A tool without parameters is sent as an empty object", REFUSED,
        lambda seen: _is_bare_object(seen.wire), OBJECT),
    Bug(p.AI_GOOGLE, "1.0.15", "1.0.16", "`enum` is dropped", LOST,
        loses(lambda n: "enum" in n), tool(TEXT | {"enum": ["a", "b"]})),
    Bug(p.AI_GOOGLE, "1.1.13", "1.1.14", "A `null` branch is sent in place of `nullable`", REFUSED,
        sends(lambda n: any(has_type(b, "null") for b in n.get("anyOf", ()))), tool({"anyOf": [TEXT, NULL]})),
    Bug(p.AI_GOOGLE, "2.0.41", "2.0.42", "A list of types is sent", REFUSED,
        sends(lambda n: isinstance(n.get("type"), list)), tool({"type": ["string", "number"]})),
    Bug(p.AI_GOOGLE, "2.0.49", "2.0.51", "A nested object without properties vanishes", LOST + REFUSED,
        loses(lambda n: has_type(n, "object")), tool(OBJECT)),
    Bug(p.AI_GOOGLE, "4.0.40", "4.0.43", "An `enum` of numbers is sent", REFUSED,
        sends(lambda n: any(not isinstance(m, str) for m in n.get("enum", ()))), tool(NUMBER | {"enum": [1, 2]})),
    Bug(p.AI_GOOGLE, "4.0.47", "4.0.48", "A `$ref` becomes `{}`", LOST + REFUSED,
        both(given(lambda n: "$ref" in n), sends(lambda n: n.keys() <= {"description"})), tool(A, defs={"A": TEXT})),
    Bug(p.AI_UTILS, "4.0.2", "4.0.3", "Objects in a union or a definition stay open", REFUSED,
        sends(lambda n: any(map(is_open, [*branches(n), *n.get("definitions", {}).values()]))),
        tool({"anyOf": [MODEL, TEXT]})),
    Bug(p.AI_UTILS, "5.0.28", "5.0.29", "A record's values are replaced by `false`", LOST,
        loses(lambda n: isinstance(n.get("additionalProperties"), dict)),
        tool(OBJECT | {"additionalProperties": TEXT})),
    Bug(p.ANTHROPIC, "0.86.0", "0.87.0", "`enum` is moved to the description", LOST,
        loses(lambda n: "enum" in n), tool(TEXT | {"enum": ["a", "b"]})),
    Bug(p.ANTHROPIC, "0.105.2", "0.106.0", "A root `$ref` loses its `$defs`", LOST + REFUSED,
        both(lambda seen: "$ref" in seen.schema, dangles), A | {"$defs": {"A": MODEL}}),
    Bug(p.FASTMCP_COMPRESS, "2.12.3", "2.12.4", "A parameter named `title` is removed", LOST,
        loses(_has_title_parameter), OBJECT | {"properties": {"title": TEXT}}),
    Bug(p.FASTMCP_COMPRESS, "3.0.0b1", "3.0.0b2", "`additionalProperties: false` is removed", LOST,
        loses(lambda n: n.get("additionalProperties") is False), MODEL | {"additionalProperties": False}),
    Bug(p.FASTMCP_INLINE, "3.0.0", "3.0.1", "A recursive definition gives no JSON", CRASH,
        both(given(lambda n: "$ref" in json.dumps(n.get("$defs"))), raises()), tool(A, defs={"A": tool(A)})),
    Bug(p.FASTMCP_COMPRESS, "3.1.0", "3.2.0", "A parameter `title` beside one named `type` is removed", LOST,
        loses(_has_title_parameter), OBJECT | {"properties": {"title": TEXT, "type": TEXT}}),
    Bug(p.FASTMCP_INLINE, "3.1.0", "3.2.0", "A `discriminator` points to definitions that are gone", LOST + REFUSED,
        lambda seen: sends(lambda n: "discriminator" in n)(seen) and "$defs" not in seen.wire,
        tool(TAGGED, defs={"A": MODEL})),
    Bug(p.FASTMCP_INLINE, "3.2.4", "fastmcp-slim==3.3.0", "A recursive JSON pointer raises", CRASH,
        raises("RecursionError"), tool(tool({"$ref": "#/properties/p"}))),
    Bug(p.FASTMCP_INLINE, "fastmcp-slim==3.3.1", "fastmcp-slim==3.4.0", "A recursive root loses its description", LOST,
        both(lambda seen: "$ref" in seen.schema, loses_beside_reference), CHAIN | {"description": "A list."}),
    Bug(p.FASTMCP_COMPRESS, "fastmcp-slim==3.4.3", "fastmcp-slim==4.0.0a1", "The caller's schema is changed",
        CHANGED_INPUT, mutates, MODEL | {"title": "Model"}),
    Bug(p.EARLY_GOOGLE_ADK, "1.15.0", "1.17.0", "A `$ref` is not resolved", LOST + REFUSED,
        both(given(lambda n: "$ref" in n), loses(lambda n: "type" in n and not _is_bare_object(n))),
        tool(A, defs={"A": TEXT})),
    Bug(p.GOOGLE_ADK, "1.21.0", "1.23.0", "An array is sent without `items`", REFUSED,
        sends(lambda n: has_type(n, "array") and "items" not in n), tool({"type": "array"})),
    Bug(p.GOOGLE_ADK, "1.25.0", "1.27.0", "A boolean subschema raises", CRASH,
        both(given(lambda n: any(isinstance(s, bool) for s in [n.get("items"), *n.get("properties", {}).values()])),
             raises()), tool(True)),
    Bug(p.LANGCHAIN, "0.3.68", "0.3.72", "A pointer through a list raises", CRASH,
        both(given(lambda n: any(s.isdigit() for s in n.get("$ref", "").split("/"))), raises("KeyError")),
        tool({"anyOf": [TEXT, {"type": "array", "items": {"$ref": "#/properties/p/anyOf/0"}}]})),
    Bug(p.LANGCHAIN, "0.3.76", "1.0.0", "What stands beside a `$ref` is lost", LOST,
        loses_beside_reference, tool(A | {"description": "Which."}, defs={"A": TEXT})),
    Bug(p.LIVEKIT, "1.3.6", "1.3.7", "An optional value without a `type` raises", CRASH,
        raises("KeyError"), tool({"anyOf": [{"enum": ["a", 1]}, NULL]})),
    Bug(p.LIVEKIT, "1.4.5", "1.4.6", "An optional `enum` refuses `null`", NARROWED,
        sends(lambda n: has_type(n, "null") and None not in n.get("enum", [None])),
        tool({"anyOf": [TEXT | {"enum": ["a", "b"]}, NULL]})),
    Bug(p.LIVEKIT, "1.4.6", "1.5.0", "A branch `{}` is sent", REFUSED,
        sends(lambda n: {} in branches(n)), tool({"anyOf": [TEXT, NUMBER, {}]})),
    Bug(p.LIVEKIT, "1.5.1", "1.5.2", "`oneOf` is sent", REFUSED,
        sends(lambda n: "oneOf" in n), tool({"oneOf": [TEXT, NUMBER]})),
    Bug(p.LIVEKIT_GOOGLE, "1.0.17", "1.0.21", "`const` is sent", REFUSED,
        sends(lambda n: "const" in n), tool(TEXT | {"const": "a"})),
    Bug(p.LIVEKIT_GOOGLE, "1.3.6", "1.3.7", "An `enum` is sent without a `type`", REFUSED,
        sends(lambda n: "enum" in n and "type" not in n), tool({"enum": ["a", "b"]})),
    Bug(p.OPENAI_AGENTS, "0.18.3", "0.19.0", "`additionalProperties: {}` is sent", REFUSED,
        sends(lambda n: n.get("additionalProperties") == {}), tool(OBJECT | {"additionalProperties": {}})),
    Bug(p.OPENAI_AGENTS, "0.19.2", "0.19.3", "An object without a `type`, or a nullable one, stays open", REFUSED,
        sends(lambda n: "properties" in n and n.get("type") != "object" and "additionalProperties" not in n),
        tool({"properties": {"q": TEXT}})),
    Bug(p.OPENAI_AGENTS, "0.19.4", "0.20.0", "A keyword beside a `$ref` overrides its target's", LOST,
        _overrides,
        tool(A | {"maximum": 9}, defs={"A": NUMBER | {"maximum": 5}})),
    Bug(p.PYDANTIC_AI, "2.9.0", "2.9.1", "A union beside a `type` is not walked, so a `$ref` dangles", LOST + REFUSED,
        both(given(lambda n: "type" in n and branches(n)), dangles), tool(OBJECT | {"anyOf": [A]}, defs={"A": MODEL})),
    Bug(p.STRANDS, "0.1.6", "0.1.7", "Nested properties and items are lost", LOST,
        loses(lambda n: _names(n) or "items" in n), tool(MODEL)),
    Bug(p.STRANDS, "0.1.9", "0.2.0", "A `$ref` is given the type `string`", NARROWED,
        sends(lambda n: "$ref" in n and n.get("type") == "string"), tool(A, defs={"A": MODEL})),
    Bug(p.STRANDS, "1.19.0", "1.20.0", "A union is given the type `string`", NARROWED,
        sends(lambda n: branches(n) and n.get("type") == "string"), tool({"anyOf": [NUMBER, NULL]})),
    Bug(p.OPENAI_AGENTS, "0.3.3", "0.4.0", "`oneOf` is sent", REFUSED,
        sends(lambda n: "oneOf" in n), tool({"oneOf": [TEXT, NUMBER]})),
    Bug(p.OPENAI_AGENTS, "0.17.0", "0.17.1", "A chain of `$ref`s is dropped", LOST + REFUSED,
        both(given(lambda n: any("$ref" in body for body in nodes(list(n.get("$defs", {}).values())))),
             sends(lambda n: n.keys() <= {"description", "title", "default"})),
        tool(A | {"description": "Which."}, defs={"A": {"$ref": "#/$defs/B"}, "B": TEXT})),
    Bug(p.PYDANTIC_AI, "1.80.0", "1.81.0", "A boolean subschema raises", CRASH, raises("bool"), tool(True)),
    Bug(p.PYDANTIC_AI, "2.7.0", "2.8.0", "`allOf` is not walked, so a `$ref` dangles", LOST + REFUSED,
        both(given(lambda n: "allOf" in n), dangles), tool({"allOf": [A]}, defs={"A": TEXT})),
    Bug(p.PYDANTIC_AI, "2.15.0", "2.16.0", "What stands beside a `$ref` is lost", LOST,
        loses_beside_reference, tool(A | {"description": "Which."}, defs={"A": TEXT})),
    Bug(p.PYDANTIC_AI, "2.21.0", "2.22.0", "A second `$ref` to a union becomes `{}`", LOST,
        both(given(branches), sends(lambda n: n.keys() <= {"description"})),
        OBJECT | {"properties": {"p": A, "q": A}, "$defs": {"A": {"anyOf": [TEXT, NUMBER]}}}),
)
HELD_OUT = (
    Bug(p.ANTHROPIC_JS, "1.13.0", "1.17.0", "A description beside a `$ref` is lost", LOST,
        both(given(lambda n: "$ref" in n and "description" in n), loses(lambda n: "description" in n)),
        tool(A | {"description": "Which."}, defs={"A": TEXT})),
    Bug(p.ANTHROPIC_JS, "1.17.0", "1.21.0", "An object that may be null loses its properties and stays open",
        LOST + REFUSED, sends(lambda n: isinstance(n.get("type"), list) and is_open(n)),
        tool(MODEL | {"type": ["object", "null"]})),
    Bug(p.GENKIT, "1.30.1", "1.31.0", "An object without `properties` raises", CRASH,
        both(given(lambda n: has_type(n, "object") and "properties" not in n), raises()), tool(OBJECT)),
    Bug(p.GOOGLE_ADK_JS, "0.2.3", "0.2.5", "A value without a `type` raises", CRASH,
        raises("toLowerCase"), tool({"description": "Any."})),
    Bug(p.GOOGLE_ADK_JS, "1.0.0", "1.2.0", "`enum` is dropped", LOST,
        loses(lambda n: "enum" in n), tool(TEXT | {"enum": ["a", "b"]})),
    Bug(p.LANGCHAIN_VERTEX, "0.2.2", "0.2.9", "A list of types is sent", REFUSED,
        sends(lambda n: isinstance(n.get("type"), list)), tool({"type": ["string", "null"]})),
    Bug(p.LANGCHAIN_GENAI, "0.1.0", "0.1.5", "A nested `$schema` is sent", REFUSED,
        sends(lambda n: "$schema" in n), tool(MODEL | {"$schema": "http://json-schema.org/draft-07/schema#"})),
    Bug(p.TANSTACK, "0.3.6", "0.8.7", "A `format` that strict mode refuses is sent", REFUSED,
        sends(lambda n: "format" in n), tool(TEXT | {"format": "uri"})),
    Bug(p.AGNO, "1.5.5", "1.5.9", "`enum` is dropped", LOST,
        loses(lambda n: "enum" in n), tool(TEXT | {"enum": ["a", "b"]})),
    Bug(p.AGNO, "1.8.1", "1.8.3", "Bounds of numbers and arrays are dropped", LOST,
        loses(lambda n: n.keys() & {"minimum", "maximum", "minItems", "maxItems"}), tool(NUMBER | {"minimum": 1})),
    Bug(p.AGNO, "2.0.7", "2.0.9", "A recursive definition raises", CRASH,
        raises("RecursionError"), tool(A, defs={"A": tool(A)})),
    Bug(p.CREWAI_INLINE, "1.13.0", "1.14.3", "A recursive definition raises", CRASH,
        raises("RecursionError"), tool(A, defs={"A": tool(A)})),
    Bug(p.CREWAI_STRICT, "1.15.2", "1.15.6", "A parameter named `title` is removed", LOST + REFUSED,
        loses(_names_an_annotation), OBJECT | {"properties": {"title": TEXT}}),
    Bug(p.LITELLM, "1.72.4", "1.73.7", "A `format` that Gemini refuses is sent", REFUSED,
        sends(lambda n: n.get("format", "enum") not in ("enum", "date-time")), tool(TEXT | {"format": "uri"})),
    Bug(p.LITELLM, "1.80.5", "1.80.9", "An `enum` of numbers is sent", REFUSED,
        sends(lambda n: "enum" in n and not has_type(n, "string")), tool(NUMBER | {"enum": [1, 2]})),
    Bug(p.LITELLM, "1.81.9", "1.81.13", "An array or object in a list of types loses its parts", LOST + REFUSED,
        both(given(lambda n: isinstance(n.get("type"), list) and n.keys() & {"items", "properties"}),
             loses(lambda n: n.get("items") or n.get("properties"))),
        tool({"type": ["string", "array"], "items": TEXT})),
    Bug(p.MISTRAL, "1.7.0", "1.7.1", "`default: null` raises", CRASH,
        raises("None"), tool({"anyOf": [TEXT, NULL], "default": None})),
    Bug(p.OPENAI, "1.40.0", "1.40.2", "Objects under `definitions` stay open", REFUSED,
        sends(lambda n: any(map(is_open, nodes(list(n.get("definitions", {}).values()))))),
        tool({"$ref": "#/definitions/A"}) | {"definitions": {"A": MODEL}}),
    Bug(p.OPENAI, "1.40.3", "1.40.4", "An `allOf` of one part is sent", REFUSED,
        sends(lambda n: len(n.get("allOf", ())) == 1), tool({"allOf": [A], "description": "Which."}, defs={"A": TEXT})),
    Bug(p.OPENAI, "1.59.7", "1.59.8", "An object that is inlined for a `$ref` stays open", REFUSED,
        both(given(lambda n: "$ref" in n and len(n) > 1), sends(is_open)),
        tool({"$ref": "#/$defs/B"}, defs={"B": tool(A | {"description": "Which."}), "A": MODEL})),
)
# fmt: on

SETS = {"held-out": HELD_OUT, "tuning": TUNING}
