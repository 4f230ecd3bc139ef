"""Puts a large encoding into words once more, so that nothing is said twice.

Encoding writes a shared part out again wherever it needs another form, and describes JSON text wherever it stands.
Each text stays at its place nearest the root. Only descriptions change.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from toolwire.schema.model.keywords import subschemas
from toolwire.schema.prose import wording
from toolwire.strict.forms import Form, Text
from toolwire.strict.prose import ABSENT, BOXED


class Said(NamedTuple):
    """What one description is made of."""

    authors: str
    notes: tuple[str, ...]
    form: Form


def say_once(wire: dict[str, Any], said: Mapping[str, Said], definitions: wording.Definitions) -> None:
    authored: set[tuple[str, str]] = set()
    noted: dict[str, str] = {}
    told: dict[str, str] = {}

    def words(note: str, form: Form, path: str) -> str:
        if len(note) <= wording.POINTER_LENGTH:
            return "" if note in (ABSENT, BOXED) and noted.setdefault(note, path) != path else note
        text = form if isinstance(form, Text) and note in form.prose.notes else None
        if (first := noted.setdefault(note, path)) != path:
            place = wording.place(first)
            return f"{text.kinds}, as at {place}." if text else f"As at {place}."
        return text.in_words(definitions, told, path) if text else note

    for node, name, path in _nearest_first(wire):
        if "description" in node:
            authors, notes, form = said[node["description"]]
            parts = ["" if (name, authors) in authored else authors, *(words(it, form, path) for it in notes)]
            authored.add((name, authors))
            if text := " ".join(dict.fromkeys(filter(None, parts))):
                node["description"] = text
            else:
                del node["description"]


def _nearest_first(wire: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each node, with the name and the path of the value that it is about."""
    unmet = {f"#/$defs/{name}": schema for name, schema in wire.get("$defs", {}).items()}
    level = [(wire, "", "")]
    while level:
        below = []
        for node, name, path in level:
            yield node, name, path
            if node.get("$ref") in unmet:
                level.append((unmet.pop(node["$ref"]), name, path))
            for keyword, key, child in subschemas(node):
                if keyword == "properties":
                    below.append((child, str(key), wording.path_to(path, keyword, key)))
                elif keyword in ("items", "anyOf"):
                    level.append((child, name, wording.path_to(path, keyword, key)))
        level = below
