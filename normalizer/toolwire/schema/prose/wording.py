"""Puts constraints into brief words, for the model to read where the schema can no longer say them."""

from collections.abc import Callable, Iterable, Mapping
from sys import maxsize
from typing import Any

from toolwire.schema.model.keywords import ASSERTIONS, HOLDS_SCHEMAS, UNIONS
from toolwire.schema.model.values import compact

Definitions = Mapping[str, Any]

STEPS = {"items": "[]", "prefixItems": "[]", "additionalProperties": ".*"}
POINTER_LENGTH = 50  # A shorter text is repeated, since saying where it stands would take as much.
_PATH_LENGTH = 200
_NOTE_LENGTH = 800
_MAP_LENGTH = 4_000  # The values of a map are parameters, whose descriptions matter.
_LIST_LENGTH = 350
_PROSE_LENGTH = 200
_MOST_LEVELS = 16
# What one sentence may quote from definitions, in lengths of a sentence. Many may quote the same one.
_REFERRED_LENGTHS = 8
_NAMES, _LIMITS, _PROSE = range(3)
_PHRASES = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "above {}",
    "exclusiveMaximum": "below {}",
    "multipleOf": "a multiple of {}",
    "minLength": "length at least {}",
    "maxLength": "length at most {}",
    "pattern": "matching /{}/",
    "format": "format {}",
    "minItems": "item count at least {}",
    "maxItems": "item count at most {}",
    "minContains": "matching items at least {}",
    "maxContains": "matching items at most {}",
    "minProperties": "field count at least {}",
    "maxProperties": "field count at most {}",
    "contentEncoding": "encoded as {}",
    "contentMediaType": "media type {}",
}
_VALUE_PHRASES = {"const": "exactly {}", "default": "default {}"}
_LIST_PHRASES = {"enum": "one of {}", "examples": "for example {}"}
_FLAG_PHRASES = {"uniqueItems": "no repeated items", "deprecated": "deprecated"}
_SCHEMA_PHRASES = {
    "not": "not ({})",
    "items": "items ({})",
    "contains": "containing ({})",
    "unevaluatedItems": "other items ({})",
    "additionalProperties": "other fields ({})",
    "unevaluatedProperties": "other fields ({})",
    "propertyNames": "field names ({})",
}
_SCHEMAS_PHRASES = {
    "allOf": "all of {}",
    "anyOf": "any of {}",
    "oneOf": "exactly one of {}",
    "prefixItems": "first items, in order, {}",
}
_CLOSED_PHRASES = {
    "additionalProperties": "no other fields",
    "unevaluatedProperties": "no other fields",
    "items": "no other items",
    "unevaluatedItems": "no other items",
}
_SAID_OF_A_SCHEMA = ASSERTIONS | {"format", "default"}
_STRUCTURE = (ASSERTIONS & HOLDS_SCHEMAS) | {"type", "$ref"}


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def one_line(text: str) -> str:
    return " ".join(text.split())


def shown_name(name: str) -> str:
    """The name as it is, or quoted where it would be misread in a list."""
    return clip(name if name and name.isprintable() and name == name.strip() else compact(name), 200)


def listing(parts: Iterable[str], count: int, length: int, separator: str = ", ") -> str:
    """As many of the `count` parts as fit, and how many do not."""
    shown: list[str] = []
    for part in parts:
        length -= len(part) + len(separator)
        if length < 0 and shown:
            break
        shown.append(part)
    return separator.join(shown + [f"and {count - len(shown)} more"] * (count > len(shown)))


def note(node: Mapping[str, Any], keywords: Iterable[str], definitions: Definitions) -> str:
    """One sentence that restates these keywords of a node; "" if they say nothing worth a sentence."""
    present = [keyword for keyword in keywords if keyword in node]
    values = node["additionalProperties"] if "additionalProperties" in present else None
    length = _MAP_LENGTH if isinstance(values, dict) else _NOTE_LENGTH
    text = _within(length, definitions, lambda speaker: speaker.phrases(node, present))
    sentences = (text and f"{text[0].upper()}{text[1:]}.", each_value(values, definitions))
    return " ".join(filter(None, sentences))


def each_value(values: Any, definitions: Definitions) -> str:
    """The description of a map's values."""
    text = described_as(values, definitions)
    return text and f"Each value: {text}"


def ruled_out(members: list[Any]) -> str:
    """The members of an `enum` that its `type` rejects. A client may have added the type."""
    shown = (clip(compact(member), _PROSE_LENGTH) for member in members)
    return f"Also listed, though not of this type: {listing(shown, len(members), _LIST_LENGTH)}."


def as_at(ref: str, path: str) -> str:
    """For a further use of a definition that is spelled out at this path."""
    return "The same as the arguments." if ref == "#" else f"Another {_name(ref)}, as at {place(path)}."


def label(ref: str) -> str:
    """For the use that `as_at` points to. A union may have other schemas at the same path."""
    return f"This is called {_name(ref)}."


def _name(ref: str) -> str:
    return ref.rpartition("/")[2]


def path_to(path: str, keyword: str, key: str | int | None) -> str:
    """The path of the value that a subschema is about, such as `.rows[].id`."""
    path += f".{key}" if keyword == "properties" else STEPS.get(keyword, "")
    return path if len(path) <= _PATH_LENGTH else f"…{path[1 - _PATH_LENGTH :]}"


def place(path: str) -> str:
    return f"`{one_line(path).removeprefix('.')}`" if path else "the top"


def describe(
    schema: Any, definitions: Definitions, length: int, told: dict[str, str] | None = None, path: str = ""
) -> str:
    """A schema's type and limits, such as `integer, at least 1`, and those of the fields inside it.

    `told` has the paths at which other words have spelled out definitions. It gains those that these words do.
    """
    return _within(length, definitions, lambda speaker: speaker.schema(schema), told, path)


def described_as(schema: Any, definitions: Definitions) -> str:
    """The author's description of a schema, or of what it refers to, with the words for what it has lost."""
    notes = getattr(schema, "notes", ())
    for _ in range(_MOST_LEVELS):
        if not isinstance(schema, dict) or "description" in schema:
            break
        schema = definitions.get(schema.get("$ref", ""))
    return one_line(" ".join([schema.get("description", "") if isinstance(schema, dict) else "", *notes]))


def _within(
    length: int,
    definitions: Definitions,
    speak: Callable[["_Speaker"], str],
    told: dict[str, str] | None = None,
    path: str = "",
) -> str:
    """As much detail as fits. A model cannot do without names, so those stay even where they do not fit."""
    for detail, room in ((_PROSE, length), (_LIMITS, length), (_NAMES, maxsize)):
        speaker = _Speaker(definitions, room, detail, length * _REFERRED_LENGTHS, told or {})
        text = speak(speaker)
        if len(text) <= length or not speaker.nested:
            break
    if told is not None:
        told |= {ref: path for ref, words in speaker.referred_to.items() if "{" in words and "…" not in words}
    return text if speaker.has_names else clip(text, length)


class _Speaker:
    """Stops once it has said more than there is room for, so its time does not grow with the schema."""

    def __init__(
        self, definitions: Definitions, room: int, detail: int, referred_room: int, told: Mapping[str, str]
    ) -> None:
        self._definitions, self._room, self._detail = definitions, room, detail
        self._levels, self._told = 0, told
        self.referred_to: dict[str, str] = {}  # with the words for each, once they are known
        self._referred_room = referred_room
        self.nested = self.has_names = False

    def schema(self, schema: Any) -> str:
        if isinstance(schema, list):
            return self.phrases({"required": schema}, ["required"]) or "nothing more"
        if isinstance(schema, bool):
            return "anything" if schema else "nothing"
        if self._room < 0 or self._levels >= _MOST_LEVELS:
            return "…"
        self._levels += 1
        said = _SAID_OF_A_SCHEMA if self._detail > _NAMES else _STRUCTURE
        text = self.phrases(schema, sorted(filter(said.__contains__, schema), key=lambda key: key != "type"))
        self._levels -= 1
        return text or "anything"

    def phrases(self, node: Mapping[str, Any], keywords: Iterable[str]) -> str:
        parts = []
        for keyword in keywords:
            if (text := _flat_phrase(node, keyword)) is None:
                text = self._nested_phrase(node, keyword)
            else:
                self._room -= len(text)
                self.has_names |= keyword == "required" and bool(text)
            parts.append(text)
        return ", ".join(filter(None, parts))

    def _part(self, schema: Any) -> str:
        """A part that was lowered or cut before holds some of its constraints only as words."""
        pending = () if getattr(schema, "exact", True) else schema.notes
        sentences = (*getattr(schema, "restated", ()), *pending)
        lost = one_line(" ".join(sentences)) if self._detail > _NAMES else ""
        self._room -= len(lost)
        return self.schema(schema) + f" — {lost}" * bool(lost)

    def _nested_phrase(self, node: Mapping[str, Any], keyword: str) -> str:
        value, say = node[keyword], self._part
        self.nested = True
        if keyword == "$ref":
            return self._reference(value)
        if keyword in _SCHEMA_PHRASES:
            text = say(value)
            says_nothing = text == "anything" and keyword not in ("not", "contains")
            return "" if says_nothing else _SCHEMA_PHRASES[keyword].format(text)
        if keyword in _SCHEMAS_PHRASES:
            members = (f"({say(member)})" for member in value)
            return _SCHEMAS_PHRASES[keyword].format(
                self._joined(members, " or " if keyword in UNIONS else ", ")
            )
        if keyword == "if":
            words = [word for word in ("if", "then", "else") if word in node]
            return " ".join(f"{word} ({say(node[word])})" for word in words) if len(words) > 1 else ""
        if keyword == "properties" and value:
            required = set(node.get("required", ()))
            fields = (
                self._field(shown_name(name) + "?" * (name not in required), field)
                for name, field in value.items()
            )
            return f"fields {{{self._joined(fields)}}}"
        if keyword == "patternProperties":
            return self._joined(
                self._field(f"fields matching /{key}/", field) for key, field in value.items()
            )
        if keyword in ("dependentRequired", "dependentSchemas", "dependencies"):
            return self._joined(f"with {shown_name(name)} ({say(need)})" for name, need in value.items())
        return ""

    def _reference(self, ref: str) -> str:
        if ref in self._told:
            return f"{_name(ref)}, as at {place(self._told[ref])}"
        if self.referred_to.get(ref) == "anything":
            return "anything"
        definition = self._definitions.get(ref, True)
        if (
            ref in self.referred_to
            and isinstance(definition, dict)
            and not _STRUCTURE.isdisjoint(definition.keys() - {"type"})
        ):
            return f"another {_name(ref)}, as above" if ref != "#" else "the same as the arguments"
        self.referred_to[ref] = ""
        outside = max(0, self._room - self._referred_room)
        self._room -= outside
        before, referred_room = self._room, self._referred_room
        text = self.referred_to[ref] = self._part(definition)
        self._referred_room = referred_room - (before - self._room)
        self._room += outside
        return text

    def _field(self, label: str, field: Any) -> str:
        prose = clip(described_as(field, self._definitions), _PROSE_LENGTH) if self._detail == _PROSE else ""
        self._room -= len(label) + len(prose)
        self.has_names = True
        return f"{label}: {self.schema(field)}" + (f" — {prose}" if prose else "")

    def _joined(self, parts: Iterable[str], separator: str = "; ") -> str:
        said = []
        for part in parts:
            said.append(part)
            self._room -= len(separator)
            if self._room < 0:
                said.append("…")
                break
        return separator.join(said)


def _flat_phrase(node: Mapping[str, Any], keyword: str) -> str | None:
    """The words for a keyword, unless they need those of its subschemas."""
    value = node[keyword]
    if keyword == "type":
        return value if isinstance(value, str) else " or ".join(value)
    if keyword in _PHRASES:
        return _PHRASES[keyword].format(value)
    if keyword in _VALUE_PHRASES:
        return _VALUE_PHRASES[keyword].format(clip(compact(value), _LIST_LENGTH))
    if keyword in _LIST_PHRASES:
        members = (clip(compact(member), _PROSE_LENGTH) for member in value)
        return _LIST_PHRASES[keyword].format(listing(members, len(value), _LIST_LENGTH)) if value else ""
    if keyword in _FLAG_PHRASES:
        return _FLAG_PHRASES[keyword] if value else ""
    if keyword == "required":
        undeclared = [shown_name(name) for name in value if name not in node.get("properties", ())]
        return f"requires {', '.join(undeclared)}" if undeclared else ""
    return _CLOSED_PHRASES.get(keyword) if value is False else None
