"""The part of `guidance` that reads a flattened root's list of variants and of left-out fields."""

import re
from collections.abc import Iterator
from typing import Any

from toolwire_harness.laws.law import Problem
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import Losses
from toolwire_harness.oracles.losses.meaning import MENDED
from toolwire_harness.oracles.losses.outline import UNIONS, Outline, asserted
from toolwire_harness.oracles.losses.phrases import (
    GAP,
    OPENINGS,
    as_json,
    contains,
    described,
    restated,
    shown,
)
from toolwire_harness.oracles.losses.statements import lists_field
from toolwire_harness.oracles.losses.variants import Variant
from toolwire_harness.spec.drafts import Node, types_of

_HEADING = re.compile(
    r"Valid argument variants \((exactly|at least) one must match\): (.*?)(?:\n\n|\Z)", re.DOTALL
)
_VALUE = r'"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|true|false|null'
_NAME = r"[\w$-]{1,150}"
_ENTRY = rf"({_NAME})(?: = ((?:{_VALUE})(?: or (?:{_VALUE}))*))?"
_ENTRIES = rf"{_ENTRY}(?:, {_ENTRY})*(?=; | — |\.$)"
_NAMES = re.compile(rf"(?:required: (?P<required>{_ENTRIES})(?:; )?)?(?:optional: (?P<optional>{_ENTRIES}))?")
_SAID_BY_NAMES = {"type", "properties", "required", "$ref", "allOf", *UNIONS}
_ABOUT_FIELDS = {"properties", "patternProperties", "additionalProperties", "unevaluatedProperties"}
_RULES_OUT_OBJECTS = {"enum", "const", "not"}
_SOME_TYPES = 5
_MOST_TELLING = 8  # members of a field, that are shown beside its name
# Past these lengths, the words may be cut short.
_ROOM_FOR_VARIANTS, _ROOM_FOR_PROSE, _ROOM_FOR_VALUE = 3_000, 400, 70


def check_flattened(facts: SchemaFacts, losses: Losses) -> Iterator[Problem]:
    root = losses.original.index.root
    if not isinstance(root, dict) or root.keys().isdisjoint(("allOf", "$ref", *UNIONS)):
        return
    variants = losses.forced.merging.variants if facts.wire_schema.keys().isdisjoint(UNIONS) else None
    if not variants or len(variants) == 1:
        return
    guidance = facts.outcome.guidance or facts.wire_schema.get("description", "")
    # A part with members or a `not` may turn out to accept no object.
    all_live = all(_RULES_OUT_OBJECTS.isdisjoint(part) for variant in variants for part in variant.parts)
    if (heading := _HEADING.search(guidance)) is None:
        # Under `allOf` or `$ref`, a target may take the union as it is.
        if (
            facts.wire_schema.keys().isdisjoint(("allOf", "$ref"))
            and all_live
            and not any(map(_is_bare, variants))
        ):
            yield Problem("variants", "The root's union is flattened, but its variants are not listed.")
        return
    unions = frozenset[str]().union(*(variant.unions for variant in variants))
    if heading[1] == "exactly" and all("anyOf" in variant.unions for variant in variants):
        yield Problem("exactly one", "The words say that exactly one variant must match, but several may.")
    if heading[1] != "exactly" and unions == {"oneOf"} and _only_one_of(losses.outline):
        yield Problem("exactly one", "The words say that at least one variant must match, but only one may.")
    lines = re.split(r"(?:^|(?<=\.) )\(\d+\) ", heading[2])[1:]
    if re.search(r"\(\d+\)", facts.text):
        return
    if len(lines) != len(variants) or any(f"({n}) {line}" not in guidance for n, line in enumerate(lines, 1)):
        if all_live:
            yield Problem(
                "variants", f"The union has {len(variants)} variants, but {len(lines)} are numbered."
            )
        return
    for number, (variant, line) in enumerate(zip(variants, lines, strict=True), 1):
        for cause, words in (
            *_names(losses.outline, variant, variants, line),
            *_conditions(losses, variant, line),
        ):
            yield Problem(cause, f"Variant {number} {words}: {line[:300]!r}")
    yield from _descriptions(variants, lines)
    yield from _fields(losses, variants, facts.wire_schema.get("properties", {}))


def _descriptions(variants: list[Variant], lines: list[str]) -> Iterator[Problem]:
    """They are given only if there is room for all."""
    written = sum(len(part.get("description", "")) + 5 for variant in variants for part in variant.parts)
    if written + sum(map(len, lines)) > _ROOM_FOR_VARIANTS:
        return
    for variant, line in zip(variants, lines, strict=True):
        prose = " ".join(variant.parts[0].get("description", "").split()).rstrip(".")[:_ROOM_FOR_PROSE]
        if variant.single and prose not in " ".join(line.split()):
            yield Problem("description", f"A variant has a description, but says only: {line[:300]!r}")


def _is_bare(variant: Variant) -> bool:
    """A bare branch cancels the others, and nothing is said of them."""
    return all(part.keys() <= {"type", "$ref", "allOf", MENDED, *UNIONS} for part in variant.parts)


def _only_one_of(outline: Outline) -> bool:
    """Whether no `anyOf` applies to the argument itself, even in a branch that takes no object."""
    pending = outline.members(outline.root)
    for part in pending:
        for branch in part.get("oneOf", ()) if isinstance(part, dict) else ():
            pending += outline.members(branch)
    return not any("anyOf" in asserted(part) for part in pending)


def _members(outline: Outline, field: Any) -> list[Any] | None:
    if isinstance(field, dict) and "$ref" in field:
        field = outline.definitions[field["$ref"]]
    if not isinstance(field, dict):
        return None
    return [field["const"]] if "const" in field else field.get("enum")


def _names(
    outline: Outline, variant: Variant, variants: list[Variant], line: str
) -> Iterator[tuple[str, str]]:
    """Only where names and values are plain can the line be read without doubt."""
    fields = variant.fields
    names = [*variant.required, *fields]
    members = {name: _members(outline, ways[0]) or [] for name, ways in fields.items()}
    values = [value for listed in members.values() for value in listed]
    if not all(re.fullmatch(_NAME, name) for name in names):
        return
    if any(isinstance(value, dict | list) or len(as_json(value)) > _ROOM_FOR_VALUE for value in values):
        return
    match = _NAMES.match(line)
    assert match is not None
    required, optional = (dict(re.findall(_ENTRY, match[label] or "")) for label in ("required", "optional"))
    if variant.single is None and re.search(r"= [\[{]|…", line):
        return
    if required.keys() != variant.required:
        yield "required", f"requires {sorted(variant.required)}, but says"
    allowed = {name for name, ways in fields.items() if ways != [False]} - variant.required
    if optional.keys() - allowed or (variant.single and allowed - optional.keys()):
        yield "optional", f"has the optional fields {sorted(allowed)}, but says"
    for name, said in (required | optional).items() if variant.single else ():
        own = members.get(name, [])
        if said and said != " or ".join(map(as_json, own)):
            yield "values", f"allows {as_json(own)} for {name!r}, but says"
        others = (
            _members(outline, other.fields[name][0])
            for other in variants
            if other.single and name in other.fields
        )
        if not said and len(own) == 1 and any(name not in other.fields for other in variants):
            yield "values", f"alone allows only {as_json(own[0])} for {name!r}, but says"
        elif (
            not said
            and 0 < len(own) <= _MOST_TELLING
            and any(
                other and len(other) <= _MOST_TELLING and as_json(other) != as_json(own) for other in others
            )
        ):
            yield "values", f"is told from the others by {name!r}, but says"


def _conditions(losses: Losses, variant: Variant, line: str) -> Iterator[tuple[str, str]]:
    """What the variant asks beyond its names, and of the fields that the root declares too."""
    part, outline, line = variant.single, losses.outline, " ".join(line.split())
    if part is None:
        return
    rest = {word: part[word] for word in part if word in asserted(part) - _SAID_BY_NAMES}
    # That there are no other fields goes without saying in a list of them.
    said = [word for word in rest if not (word.endswith("Properties") and rest[word] is False)]
    if "unevaluatedProperties" not in rest and restated(outline, rest, said):
        for keyword in said:
            phrase = restated(outline, rest, [keyword]) or ""
            # A definition that another keyword has spelled out is only named in this one.
            if not contains(line, phrase[: len(OPENINGS.get(keyword, ""))] if "as above" in line else phrase):
                yield keyword, f"has `{keyword}`, but says only"
    # Where several parts of the root speak of its fields, merging them changes what is already said.
    speaking = [member for member in outline.members(outline.root) if asserted(member) & _ABOUT_FIELDS]
    own = [member.get("properties", {}) for member in speaking]
    for name, field in part.get("properties", {}).items() if len(own) == 1 else ():
        if name not in own[0] or len(name) > _ROOM_FOR_VALUE or f"{shown(name)} = " in line:
            continue
        words, already = described(outline, field), described(outline, own[0][name])
        if words is None or already is None or GAP in words + already or words == "anything":
            continue
        expected = f"without {shown(name)}" if field is False else f"{shown(name)} is {words}"
        if not f"{already}, ".startswith(f"{words}, ") and not contains(line, expected):
            yield "shared field", f"asks {words!r} of {name!r}, but says only"


def _fields(losses: Losses, variants: list[Variant], kept: Node) -> Iterator[Problem]:
    """A variant's field keeps its description and its limits, in the schema or else in words."""
    members = [member for member in losses.outline.members(losses.outline.root) if member is not True]
    own = {name for member in members for name in member.get("properties", ())}
    # Some targets take nothing beside the root's own members.
    if not all(_RULES_OUT_OBJECTS.isdisjoint(member) for member in members):
        return
    for variant in variants:
        for name, field in (variant.single or {}).get("properties", {}).items():
            if name in own or not isinstance(field, dict):
                continue
            # A refused name is restated with the variants' schemas for it in one, and a long entry only once.
            is_whole = not losses.forced.refuses_at_root(name) and not re.search(
                rf"- {re.escape(name)} \(as (?!{re.escape(name)}\))", losses.words
            )
            if name not in kept:
                if not lists_field(losses.words, name, (losses.outline, field) if is_whole else None):
                    yield Problem(
                        "field", f"The field {name!r} is left out, and not restated with its limits."
                    )
            elif not _is_plain(field):
                continue
            elif field["type"] not in as_json(kept[name]) or len(types_of(kept[name])) > _SOME_TYPES:
                yield Problem("field", f"The field {name!r} is declared without its type.")
            if is_whole and " ".join(field.get("description", "").split())[:200] not in losses.words:
                yield Problem("field", f"The description of the field {name!r} is gone.")


def _is_plain(field: Node) -> bool:
    return asserted(field) == {"type"} and field["type"] in ("string", "boolean")
