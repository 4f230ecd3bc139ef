"""Narrow a file's tools down to those that an error is about."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from toolwire.diagnosis.causes import PLACE_ONLY, UNKNOWN_RULE, Cause, Search
from toolwire.inputs.findings import Finding, check_sections
from toolwire.inputs.shapes import Section, find_sections
from toolwire.jsonio.files import JsonFile
from toolwire.jsonio.pointers import and_ancestors
from toolwire.rejections.places import Places, steps_of
from toolwire.targets import Target
from toolwire.tools.names import name_rules

_BARE_SCHEMA = "the schema"


@dataclass(frozen=True, slots=True)
class _Candidate:
    label: str
    pointer: str
    schema_pointer: str
    name_match: int = 0
    is_at_place: bool = False
    has_path: bool = False


def _candidates(section: Section, places: Places, target: Target) -> Iterator[_Candidate]:
    if section.kind == "schema":
        yield _Candidate(_BARE_SCHEMA, section.pointer, section.pointer)
        return
    for position, tool in enumerate(section.listing.tools):
        pointer = section.pointer_to(tool.pointer)
        inside = tool.envelope.pointer(*tool.envelope.schema_path) if tool.envelope else ""
        place = tuple(map(int, tool.pointer.split("/")[1::2]))
        # A flat list becomes one entry of declarations on its way to Gemini.
        is_at_place = place in places.tool_indexes or (
            len(place) == 1 and (0, position) in places.tool_indexes
        )
        name_match = max(places.name_match(tool.name), places.name_match(name_rules(target).legal(tool.name)))
        has_path = bool(places.schema_path) and _leads_somewhere(
            tool.entry, (*steps_of(inside.replace("/", ".")), *(places.schema_path or ()))
        )
        yield _Candidate(f"tool {tool.name}", pointer, pointer + inside, name_match, is_at_place, has_path)
    if section.kind == "tools":
        yield _Candidate("the list of tools", section.pointer, section.pointer)


def _leads_somewhere(value: Any, steps: tuple[str, ...]) -> bool:
    for step in steps:
        members = {str(index): it for index, it in enumerate(value)} if isinstance(value, list) else value
        if not isinstance(members, dict) or step not in members:
            return False
        value = members[step]
    return True


def find_tools(places: Places, codes: Collection[str], file: JsonFile, target: Target) -> Search:
    """`codes` are those of the rule that the error words, if toolwire knows it."""
    sections = find_sections(file)
    candidates = {it.pointer: it for section in sections for it in _candidates(section, places, target)}
    findings = check_sections(sections, target)
    search = Search(len(findings))
    # Where the error words a rule, a violation of any other is not its cause.
    pairs: Sequence[tuple[_Candidate, Finding]] = [
        (_owner(it.pointer, candidates), it) for it in findings if not codes or it.code in codes
    ]
    # An index counts in the request, which may hold more tools than this file. The rule's words outweigh it.
    best = max((it.name_match for it in candidates.values()), default=0)
    named = [it for it in candidates.values() if best and it.name_match == best]
    singled_out = named or ([] if codes and pairs else _at_place(list(candidates.values())))
    if singled_out:
        pairs = [pair for pair in pairs if pair[0] in singled_out]
    if places.tool_names and not named:
        pairs = search.narrow(pairs, lambda pair: pair[0].label == _BARE_SCHEMA, "tool's name")
    if places.tool_indexes and not singled_out:
        pairs = search.narrow(
            pairs, lambda pair: pair[0].is_at_place or pair[0].label == _BARE_SCHEMA, "index"
        )
    if places.schema_path and not any(pair[0].has_path for pair in pairs):
        pairs = search.narrow(pairs, lambda pair: _is_on_path(*pair, places.schema_path), "path")
    pairs = [pair for pair in pairs if _is_on_path(*pair, places.schema_path)] or pairs

    search.add((it.label, it.pointer, finding) for it, finding in pairs)
    if not pairs:
        search.causes = [Cause(it.label, it.pointer, ()) for it in singled_out]
        search.doubts += [PLACE_ONLY] if singled_out and not named else []
    elif not codes:
        search.doubts.append(UNKNOWN_RULE)
    return search


def _at_place(candidates: list[_Candidate]) -> list[_Candidate]:
    """Those that the error points to by path, or else by index, whether or not they break a rule."""
    with_path = [it for it in candidates if it.has_path]
    return [it for it in with_path or candidates if it.is_at_place] or with_path


def _owner(pointer: str, candidates: dict[str, _Candidate]) -> _Candidate:
    return next(candidates[it] for it in and_ancestors(pointer) if it in candidates)


def _is_on_path(candidate: _Candidate, finding: Finding, path: tuple[str, ...] | None) -> bool:
    """Providers name the node or its keyword, so the two may differ by a last step or two."""
    if path is None or not finding.pointer.startswith(candidate.schema_pointer):
        return False
    keys = finding.pointer.removeprefix(candidate.schema_pointer).split("/")
    steps = steps_of(".".join(keys).replace("~1", "/").replace("~0", "~"))
    shorter, longer = sorted((steps, path), key=len)
    rest = longer[len(shorter) :]
    return (
        longer[: len(shorter)] == shorter and len(rest) <= 2 and rest[:1] not in (("properties",), ("$defs",))
    )
