"""Reads statements out of the words that a rewrite added."""

import re
from collections.abc import Iterator
from typing import Any

from toolwire_harness.oracles.losses.outline import Outline
from toolwire_harness.oracles.losses.phrases import GAP, NUMBERS, as_json, contains, described, shown
from toolwire_harness.spec.index import Index

_KEYWORD_OF = {words: keyword for keyword, words in NUMBERS.items()}
_BOUND = re.compile(rf"\b({'|'.join(_KEYWORD_OF)})(-?\d++(?>\.\d+)?+(?>e[+-]?\d+)?+)(?![.e]?[+-]?…)")
FIELDS_HEADING = "Fields without their own schema entry: - "
_MOST_SHOWN, _LONGEST_MEMBER = 200, 150
_FLAG_OF = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
# For each phrase, the text of which the original must have one piece.
_CLAIMS = {
    "no repeated items": ('"uniqueItems":true',),
    "exactly one": ('"oneOf"',),
    "the same as the arguments": ('"#"', '"$ref":""', 'id"', 'Anchor"'),
    "no other fields": ("false", '"allOf"', '"$ref"', '"anyOf"', '"oneOf"'),
    "send no fields but": ("false", '"allOf"', '"$ref"', '"anyOf"', '"oneOf"'),
    "no other items": ("false", '"allOf"', '"$ref"', '"anyOf"', '"oneOf"'),
}


def false_statements(words: str, text: str, original: Index) -> Iterator[tuple[str, str]]:
    """Each (cause, phrase) that nothing in the original, whose JSON is `text`, bears out."""
    words = words.lower()
    for phrase, signs in _CLAIMS.items():
        if phrase in words and not any(sign in text for sign in signs) and not _is_quoted(phrase, original):
            yield phrase, phrase
    for opening, number in set(_BOUND.findall(words)):
        keyword = _KEYWORD_OF[opening]
        borne_out = any(_bears_out(node, keyword, float(number)) for node in original.nodes)
        if not borne_out and not _is_quoted(opening + number, original):
            yield keyword, opening + number


def _is_quoted(phrase: str, original: Index) -> bool:
    """Whether the author wrote it. Line breaks in JSON text are escapes."""
    return phrase in " ".join(re.sub(r"\\[nrt]", " ", as_json(original.root)).lower().split())


def _bears_out(node: dict[str, Any], keyword: str, number: float) -> bool:
    """A bound may have become inclusive, or whole, or come from the end of a tuple."""
    value = node.get(_FLAG_OF[keyword] if node.get(keyword) is True and keyword in _FLAG_OF else keyword)
    if isinstance(value, int | float) and float(value) == number:
        return True
    if keyword in _FLAG_OF.values():
        exclusive = node.get(f"exclusiveM{keyword[1:]}")
        movable = [exclusive, value] if exclusive is not None or isinstance(value, float) else []
        return any(isinstance(bound, int | float) and abs(bound - number) <= 1 for bound in movable)
    return keyword == "maxItems" and not node.keys().isdisjoint(("items", "prefixItems", "unevaluatedItems"))


def lists_members(words: str, members: list[Any]) -> bool:
    """Whether the words have a long list's first members, and the true count of the rest."""
    texts = [as_json(member) for member in members]
    if max(map(len, texts[:_MOST_SHOWN])) > _LONGEST_MEMBER:
        return contains(words, "one of ")
    for count in range(1, min(len(texts), _MOST_SHOWN) + 1):
        rest = f", and {len(texts) - count} more" if count < len(texts) else "."
        if contains(words, f"one of {', '.join(texts[:count])}{rest}"):
            return True
    return False


def lists_field(words: str, name: str, field: tuple[Outline, Any] | None, *, required: bool = False) -> bool:
    """Whether the words have the line of a left-out field, with its limits if they are given and certain."""
    if FIELDS_HEADING not in words:
        return False
    line = f"- {shown(name)[:150]}"
    if required:
        return contains(words, f"{line}{GAP}(required")
    limits = described(*field) if field else None
    if limits is None or limits == "string":
        return contains(words, line)
    starts, ends = ("(", "(required, ", "; or "), (")", "; or ")
    return any(contains(words, f"{line} {GAP}{start}{limits}{end}") for start in starts for end in ends)
