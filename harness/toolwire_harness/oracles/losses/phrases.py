"""The words in which a constraint is restated, as docs/schemas.md lists them."""

import json
from collections.abc import Iterable
from typing import Any

from toolwire_harness.oracles.losses.company import has_no_member
from toolwire_harness.oracles.losses.outline import UNIONS, Outline, asserted
from toolwire_harness.spec.drafts import ASSERTIONS, LATEST, Node, fits_type, types_of

GAP = "\0"  # In a phrase, it stands for any words.
NUMBERS = {
    "minimum": "at least ",
    "maximum": "at most ",
    "exclusiveMinimum": "above ",
    "exclusiveMaximum": "below ",
    "multipleOf": "a multiple of ",
    "minLength": "length at least ",
    "maxLength": "length at most ",
    "minItems": "item count at least ",
    "maxItems": "item count at most ",
    "minContains": "matching items at least ",
    "maxContains": "matching items at most ",
    "minProperties": "field count at least ",
    "maxProperties": "field count at most ",
}
_TEXTS = {"format": "format ", "contentEncoding": "encoded as ", "contentMediaType": "media type "}
_VALUES = {"const": "exactly ", "default": "default ", "enum": "one of ", "examples": "for example "}
_FLAGS = {"uniqueItems": "no repeated items", "deprecated": "deprecated"}
_SCHEMAS = {
    "not": "not ",
    "if": "if ",
    "items": "items ",
    "contains": "containing ",
    "unevaluatedItems": "other items ",
    "additionalProperties": "other fields ",
    "unevaluatedProperties": "other fields ",
    "propertyNames": "field names ",
    "allOf": "all of ",
    "anyOf": "any of ",
    "oneOf": "exactly one of ",
    "prefixItems": "first items, in order, ",
}
_OTHERS = {
    "pattern": "matching /",
    "required": "requires ",
    "properties": "fields {",
    "patternProperties": "fields matching /",
    "dependentRequired": "with ",
    "dependentSchemas": "with ",
}
# How each keyword's phrase begins.
OPENINGS = (
    NUMBERS | _TEXTS | _VALUES | _FLAGS | _OTHERS | {key: f"{words}(" for key, words in _SCHEMAS.items()}
)
CLOSED = {
    **dict.fromkeys(("additionalProperties", "unevaluatedProperties"), "no other fields"),
    **dict.fromkeys(("items", "unevaluatedItems"), "no other items"),
}
# Longer words may be cut short, so they are not held to the letter.
_SURELY_FITS = 330
_LONGEST_VALUE = 190


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def shown(name: str) -> str:
    """A name as the words spell it: quoted, where it would be misread in a list."""
    return name if name and name.isprintable() and name == name.strip() else as_json(name)


def contains(text: str, phrase: str) -> bool:
    """Whether the text, which is on one line, has the phrase, perhaps at the start of a sentence."""
    first, *others = " ".join(phrase.split()).split(GAP)
    starts = [
        at + len(first) for start in (first, first[:1].upper() + first[1:]) if (at := text.find(start)) >= 0
    ]
    position = min(starts, default=-1)
    for piece in others:
        if position >= 0 and (position := text.find(piece, position)) >= 0:
            position += len(piece)
    return position >= 0


class _UnsureError(Exception):
    """The words may be cut short, or be about a mended schema."""


def restated(outline: Outline, node: Node, keywords: Iterable[str]) -> str | None:
    """The words for these keywords of a node, or None if they are not certain."""
    try:
        return _Speaker(outline).keywords(node, keywords)
    except _UnsureError:
        return None


def described(outline: Outline, schema: Any) -> str | None:
    """The words for a whole schema, or None if they are not certain."""
    try:
        return _Speaker(outline).schema(schema)
    except _UnsureError:
        return None


class _Speaker:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._room = _SURELY_FITS
        self._spelled_out: set[str] = set()

    def schema(self, schema: Any) -> str:
        if isinstance(schema, bool):
            return "anything" if schema else "nothing"
        self._room -= 12
        if self._room < 0 or has_no_member(schema):
            raise _UnsureError
        said = [word for word in schema if word in ASSERTIONS or word in ("format", "default")]
        return self.keywords(schema, sorted(said, key=lambda word: word != "type")) or "anything"

    def keywords(self, node: Node, keywords: Iterable[str]) -> str:
        room = self._room
        text = ", ".join(filter(None, (self._keyword(node, keyword) for keyword in keywords)))
        self._room = min(self._room, room - len(text))
        if self._room < 0:
            raise _UnsureError
        return text

    def _keyword(self, node: Node, keyword: str) -> str:
        value, opening = node[keyword], OPENINGS.get(keyword, "")
        listed = value if keyword in ("enum", "examples", "required", "properties") else ()
        if any(len(as_json(member)) > _LONGEST_VALUE for member in listed):
            raise _UnsureError
        if keyword == "type":
            return " or ".join(types_of(node))
        if keyword == "$ref":
            definition = self._outline.definitions[value]
            # A definition with structure is spelled out once, and named from then on.
            is_named = value in self._spelled_out and asserted(definition) & {*LATEST.applicators, "$ref"}
            self._spelled_out.add(value)
            text = self.schema(definition)
            return GAP if is_named and text != "anything" else text
        if keyword in NUMBERS and str(value).endswith(".0"):
            return f"{opening}{int(value)}{GAP}"  # It may have been written as a whole number first.
        if keyword in NUMBERS or keyword in _TEXTS:
            return f"{opening}{value}"
        if keyword in _FLAGS:
            return opening if value else ""
        if keyword in ("const", "default"):
            return opening + as_json(value)
        if keyword in ("enum", "examples"):
            return opening + ", ".join(map(as_json, value)) if value else ""
        if keyword == "pattern":
            return f"{opening}{value}/"
        if keyword == "required":
            undeclared = [name for name in value if name not in node.get("properties", ())]
            return opening + ", ".join(map(shown, undeclared)) if undeclared else ""
        if keyword in CLOSED and value is False:
            return CLOSED[keyword]
        return self._with_subschemas(node, keyword, opening) if opening else ""

    def _with_subschemas(self, node: Node, keyword: str, opening: str) -> str:
        value = node[keyword]
        if keyword == "properties":
            marks = {name: "" if name in node.get("required", ()) else "?" for name in value}
            fields = "; ".join(
                f"{shown(name)}{marks[name]}: {self._field(field)}" for name, field in value.items()
            )
            return f"{opening}{fields}}}" if fields else ""
        if keyword == "patternProperties":
            return "; ".join(f"{opening}{pattern}/: {self._field(field)}" for pattern, field in value.items())
        if keyword == "dependentSchemas":
            return "; ".join(f"{opening}{shown(name)} ({self.schema(need)})" for name, need in value.items())
        if keyword == "dependentRequired":
            needs = {
                name: f"requires {', '.join(map(shown, need))}" if need else "nothing more"
                for name, need in value.items()
            }
            return "; ".join(f"{opening}{shown(name)} ({need})" for name, need in needs.items())
        if isinstance(value, list):
            return opening + (") or (" if keyword in UNIONS else "), (").join(map(self.schema, value)) + ")"
        text = self.schema(value)
        if keyword == "if":
            outcomes = "".join(
                f" {word} ({self.schema(node[word])})" for word in ("then", "else") if word in node
            )
            return f"{opening}{text}){outcomes}" if outcomes else ""
        return "" if text == "anything" and keyword not in ("not", "contains") else f"{opening}{text})"

    def _field(self, field: Any) -> str:
        """A field's description, or that of what it refers to, follows its limits."""
        text = self.schema(field)
        if isinstance(field, dict) and "description" not in field and "$ref" in field:
            field = self._outline.definitions[field["$ref"]]
        prose = " ".join(field.get("description", "").split()) if isinstance(field, dict) else ""
        if len(prose) > _LONGEST_VALUE:
            raise _UnsureError
        # Members that its type rules out are listed once more.
        more = GAP * (
            isinstance(field, dict) and not all(fits_type(it, field) for it in field.get("enum", ()))
        )
        return (f"{text} — {prose}" if prose else text) + more
