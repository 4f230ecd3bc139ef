"""List a file's violations by tool, each with what `normalize` would do about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from toolwire.inputs.shapes import Section
from toolwire.jsonio.pointers import and_ancestors
from toolwire.records import Change, Violation
from toolwire.schema.check import check
from toolwire.targets import Target
from toolwire.tools.checking import count_names, list_violations, name_violations, tool_violations
from toolwire.tools.drafts import rewrite_schema
from toolwire.tools.normalizing import normalize_listing

_MOST_FIXES = 3


@dataclass(frozen=True, slots=True)
class Finding:
    """A violation at a pointer into the file. `fixes` is empty where `normalize` may not mend it."""

    target: str
    tool: str | None
    pointer: str
    code: str
    message: str
    fixes: tuple[Change, ...] = ()


def check_sections(sections: Sequence[Section], target: Target) -> list[Finding]:
    return [finding for section in sections for finding in _check_section(section, target)]


def strict_tools(sections: Sequence[Section]) -> list[str]:
    """The names of the tools that ask for a provider's strict mode, which has rules of its own."""
    return [tool.name for it in sections if it.kind != "schema" for tool in it.listing.tools if tool.strict]


def _check_section(section: Section, target: Target) -> Iterator[Finding]:
    if section.kind == "schema":
        changes = rewrite_schema(section.value, target).changes
        yield from _findings(check(section.value, target=target), changes, target, None, section.pointer)
        return
    tools = section.listing.tools
    name_counts = count_names(tools)
    normalized = normalize_listing(section.listing, target)
    for space, result in zip(section.listing.namespaces, normalized.namespaces, strict=True):
        violations = name_violations(space, target)
        yield from _findings(
            violations, result.changes, target, space.name, section.pointer_to(space.pointer)
        )
    for tool, result in zip(tools, normalized.results, strict=True):
        violations = tool_violations(tool, name_counts, target)
        if result.wire_name == tool.name and not tool.strict:
            # Its namesakes are the ones that give way.
            violations = [it for it in violations if it.code != "duplicate-name"]
        yield from _findings(violations, result.changes, target, tool.name, section.pointer_to(tool.pointer))
    yield from _findings(list_violations(tools, target), (), target, None, section.pointer)


def _findings(
    violations: Sequence[Violation], changes: Sequence[Change], target: Target, tool: str | None, base: str
) -> Iterator[Finding]:
    at: defaultdict[str, list[Change]] = defaultdict(list)
    below: defaultdict[str, list[Change]] = defaultdict(list)
    for change in changes:
        moved = Change(change.code, base + change.pointer, change.effect, change.message)
        at[change.pointer].append(moved)
        for pointer in and_ancestors(change.pointer):
            below[pointer].append(moved)
    # A codec writes every part anew, so most violations have no change of their own.
    encoding = [it for some in at.values() for it in some if it.code == "encoded"]
    for it in violations:
        # A violation may point to a keyword where its change points to the node, or the other way round.
        parent = it.pointer.rpartition("/")[0]
        nearest = at[it.pointer] or at[parent][:_MOST_FIXES] + below[it.pointer][:_MOST_FIXES]
        nearest = nearest or encoding
        nearest = nearest or next((at[p] or below[p] for p in and_ancestors(parent) if below[p]), [])
        yield Finding(target.name, tool, base + it.pointer, it.code, it.message, tuple(nearest[:_MOST_FIXES]))
