"""The text that restates a flattened union's variants, and the fields that have no schema entry."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from sys import maxsize

from toolwire.schema.model.document import Node, Schema
from toolwire.schema.model.keywords import ASSERTIONS
from toolwire.schema.model.typesets import members_of
from toolwire.schema.model.values import compact
from toolwire.schema.prose.wording import (
    Definitions,
    clip,
    describe,
    described_as,
    listing,
    one_line,
    shown_name,
)

_VARIANTS_LENGTH = 3_500
_FIELDS_LENGTH = 4_500
# Many fields may refer to one large definition, and the work may only grow as the schema does.
_MOST_DETAIL, _LENGTH_PER_FIELD = 200_000, 200
_DESCRIPTIONS_LENGTH = 7_000
_PART_LENGTH = 500
_FIELD_LENGTH = 2_000
_MOST_CONSTANTS = 8
_SAID_BY_NAMES = {"type", "properties", "required"}
_OTHER_FIELDS = ("additionalProperties", "unevaluatedProperties")


def variants(root: Node, branches: Sequence[Node], exactly_one: bool, definitions: Definitions) -> str:
    """Each variant's fields and what tells it apart; if there is room, its description and its own schemas."""
    constants = _telling_constants(branches, definitions)
    own = root.get("properties", {})
    shared = own.keys() & {name for branch in branches for name in branch.get("properties", ())}
    said_by_root = {name: describe(own[name], definitions, _PART_LENGTH) for name in shared}
    undescribed = {name for name in shared if not described_as(own[name], definitions)}
    varying = _varying_fields(branches, definitions) - own.keys()

    def lines(with_fields: bool, with_prose: bool) -> Iterator[str]:
        for number, (branch, telling) in enumerate(zip(branches, constants, strict=True), 1):
            parts = [*_names(branch, telling)]
            parts += _own_schemas(branch, varying - telling.keys(), definitions) if with_fields else ()
            parts += _conditions(said_by_root, branch, telling, definitions)
            parts += _own_descriptions(branch, undescribed, definitions) if with_prose else ()
            prose = clip(described_as(branch, {}), _PART_LENGTH).rstrip(".") if with_prose else ""
            yield f"({number}) {'; '.join(parts) or 'no fields'}{' — ' * bool(prose)}{prose}."

    def fits(text: Iterator[str]) -> bool:
        return all(length <= _VARIANTS_LENGTH for length in accumulate(len(line) + 1 for line in text))

    with_prose = fits(lines(False, True))
    text = " ".join(lines(fits(lines(True, with_prose)), with_prose))
    return f"Valid argument variants ({'exactly' if exactly_one else 'at least'} one must match): {text}"


def _varying_fields(branches: Sequence[Node], definitions: Definitions) -> set[str]:
    """The names whose schemas read differently from one branch to another."""
    declared: dict[str, list[Schema]] = {}
    for branch in branches:
        for name, field in branch.get("properties", {}).items():
            declared.setdefault(name, []).extend([] if field is False else [field])

    def varies(fields: list[Schema]) -> bool:
        others = (describe(it, definitions, _PART_LENGTH) for it in fields[1:] if it != fields[0])
        return any(said != describe(fields[0], definitions, _PART_LENGTH) for said in others)

    return {name for name, fields in declared.items() if varies(fields)}


def _own_schemas(branch: Node, names: set[str], definitions: Definitions) -> Iterator[str]:
    for name, field in branch.get("properties", {}).items():
        if name in names and field is not False:
            yield f"{shown_name(name)} is {describe(field, definitions, _PART_LENGTH)}"


def _own_descriptions(branch: Node, names: set[str], definitions: Definitions) -> Iterator[str]:
    for name, field in branch.get("properties", {}).items():
        if name in names and (prose := described_as(field, definitions)):
            yield f"about {shown_name(name)} ({clip(prose, _PART_LENGTH)})"


def _telling_constants(branches: Sequence[Node], definitions: Definitions) -> list[dict[str, str]]:
    """For each branch, the values of the fields that tell it from the others."""
    found = [_members(branch, definitions) for branch in branches]
    seen = Counter(item for members in found for item in members.items())
    kinds = Counter(name for name, _ in seen)
    return [
        {
            name: " or ".join(values)
            for name, values in members.items()
            if seen[name, values] < len(branches) and (len(values) == 1 or kinds[name] > 1)
        }
        for members in found
    ]


def _members(branch: Node, definitions: Definitions) -> dict[str, tuple[str, ...]]:
    found = {}
    for name, field in branch.get("properties", {}).items():
        schema = definitions.get(field.get("$ref", ""), field) if isinstance(field, dict) else field
        if isinstance(schema, dict) and 0 < len(members := members_of(schema) or []) <= _MOST_CONSTANTS:
            found[name] = tuple(clip(compact(member), 80) for member in members)
    return found


def _names(branch: Node, constants: Mapping[str, str]) -> Iterator[str]:
    required = dict.fromkeys(branch.get("required", ()))
    fields = branch.get("properties", {})
    optional = [name for name in fields if name not in required and fields[name] is not False]
    for label, names in (("required", required), ("optional", optional)):
        shown = (shown_name(name) + (f" = {constants[name]}" if name in constants else "") for name in names)
        if names:
            yield f"{label}: {', '.join(shown)}"


def _conditions(
    said_by_root: Mapping[str, str], branch: Node, constants: Mapping[str, str], definitions: Definitions
) -> Iterator[str]:
    """What the branch says that neither the flattened schema nor the list of fields does."""
    rest = {key: value for key, value in branch.items() if key in ASSERTIONS and key not in _SAID_BY_NAMES}
    # That there are no other fields goes without saying in a list of them.
    rest = {key: value for key, value in rest.items() if not (key in _OTHER_FIELDS and value is False)}
    shared = {name: field for name, field in branch.get("properties", {}).items() if name in said_by_root}
    for name, field in shared.items():
        said, already = describe(field, definitions, _PART_LENGTH), said_by_root[name]
        if name not in constants and said != "anything" and not f"{already}, ".startswith(f"{said}, "):
            yield f"without {shown_name(name)}" if field is False else f"{shown_name(name)} is {said}"
    if rest and (said := describe(rest, definitions, _FIELD_LENGTH // 2)) != "anything":
        yield said


def unlisted_fields(
    fields: Mapping[str, Sequence[Schema]],
    definitions: Definitions,
    required: Sequence[str] = (),
    names_length: int | None = None,
) -> str:
    """Each field with its description, type and limits while there is room, then by name alone.

    Every name is there, unless a target's limit calls for `names_length`.
    """
    lines, names, mandatory = ["Fields without their own schema entry:"], list(fields), set(required)
    room = _FIELDS_LENGTH if names_length else _MOST_DETAIL + _LENGTH_PER_FIELD * len(names)
    spent, first_with = 0, dict[str, str]()
    for position, name in enumerate(names):
        if spent > room:
            rest = names[position:]
            lines.append(f"- {listing(map(shown_name, rest), len(rest), names_length or maxsize)}")
            break
        words = _field(fields[name], definitions, name in mandatory)
        first = first_with.setdefault(words, name)
        repeats = first != name and len(words) > _LENGTH_PER_FIELD and spent > _FIELDS_LENGTH
        lines.append(f"- {shown_name(name)}{f' (as {shown_name(first)})' if repeats else words}")
        spent += len(name) + len(words)
    return "\n".join(lines)


def descriptions(described: Sequence[tuple[str, str]]) -> str:
    """What nodes would have said in `description`, given with their pointers, nearest the root first."""
    paths = ((pointer.replace("/properties/", ".").lstrip("./"), text) for pointer, text in described)
    lines = (
        f"- {shown_name(path or 'the arguments')} — {clip(one_line(text), _FIELD_LENGTH)}"
        for path, text in sorted(paths, key=lambda pair: pair[0].count(".") + pair[0].count("/"))
    )
    return "About the fields:\n" + listing(lines, len(described), _DESCRIPTIONS_LENGTH, "\n")


def _field(schemas: Sequence[Schema], definitions: Definitions, required: bool) -> str:
    """Where variants describe a field differently, each description stays with its own type."""
    kinds: dict[str, dict[str, None]] = {}
    room = _MOST_DETAIL
    for schema in schemas:
        prose = clip(described_as(schema, definitions), _FIELD_LENGTH // 2)
        said = one_line(describe(schema, definitions, _FIELD_LENGTH))
        kinds.setdefault(prose, {})[said] = None
        if (room := room - len(prose) - len(said)) < 0:
            break
    readings = []
    for prose, limits in kinds.items():
        plain = list(limits) == ["string"] and (bool(prose) or len(kinds) == 1)
        remarks = ", ".join(["required"] * required + ["; or ".join(limits)] * (not plain))
        readings.append(f"{prose} ({remarks})".lstrip() if remarks else prose)
    return f"{' —' * any(kinds)} {' Or: '.join(readings)}".rstrip()
