"""Rewrite a whole tool list for a target."""

from collections.abc import Iterable, Sequence
from typing import Any

from toolwire.records import Change, Violation
from toolwire.strict import Codec
from toolwire.targets import Target, get_target
from toolwire.tools.budget import has_budget
from toolwire.tools.checking import (
    budget_violations,
    count_names,
    count_violations,
    in_list,
    mark_violations,
    name_violations,
    tool_violations,
)
from toolwire.tools.definitions import separate_definitions
from toolwire.tools.drafts import (
    Draft,
    Rewriter,
    draft_tool,
    is_fixed,
    is_marked,
    keep_to_budget,
    target_of,
    write_tool,
)
from toolwire.tools.fields import cut_description, without_refused_fields
from toolwire.tools.listing import Listing, Tool
from toolwire.tools.names import Claim, name_rules, wire_names
from toolwire.tools.results import ToolResult, ToolsResult
from toolwire.wire import get_envelope
from toolwire.wire.envelopes import Envelope


def normalize_tools(
    tools: Iterable[Any],
    *,
    target: str | Target,
    format: str | None = None,
    assume_types: bool = False,
    keep_fields: bool = False,
    keep_extras: bool = False,
    encode_marked: bool = False,
) -> ToolsResult:
    """The tools as `target` takes them, in the envelope that they came in or the one that `format` names.

    Under a strict target the schemas are encoded, so each call has to go through the result's `decode`.
    With `encode_marked`, only those that say `strict: true` are, where the target's provider has a strict mode.
    """
    target = get_target(target)
    options = {"assume_types": assume_types, "keep_fields": keep_fields, "keep_extras": keep_extras}
    return normalize_listing(Listing(tools), target, format, (), encode_marked=encode_marked, **options)


def normalize_listing(
    listing: Listing,
    target: Target,
    format: str | None = None,
    earlier: Sequence[Codec] = (),
    /,
    encode_marked: bool = False,
    unmark_mixed: bool = False,
    **options: bool,
) -> ToolsResult:
    """`normalize_tools`, for a caller that has taken the list apart already.

    `earlier` are the codecs that have a share of the request's budget already. With `unmark_mixed`, a list that
    the target would refuse for being strict in part loses its marks. To mark the others would narrow them.
    """
    destination = None if format is None else get_envelope(format)
    trimmed = [without_refused_fields(tool, target) for tool in listing.tools]
    listed, rules = [tool for tool, _ in trimmed], name_rules(target)
    # Only its own format has namespaces; elsewhere their members stand in the list itself.
    is_native = all(tool.envelope.format == format for tool in listed if tool.envelope and tool.is_function)
    new_layout = destination if destination and (destination.group_key or not is_native) else None

    loses_marks = unmark_mixed and not target.needs_codec and bool(mark_violations(listed, target))
    listed = [it.unmarked() for it in listed] if loses_marks else listed
    targeted = [(it, target_of(it, destination, target, encode_marked)) for it in listed]
    rewriter = Rewriter(options)
    drafts = [draft_tool(tool, destination, own, rewriter) for tool, own in targeted]
    for given, draft in zip(listing.tools, drafts, strict=True):
        if loses_marks and given.strict:
            message = (
                "The tool now says `strict: false`, since the target refuses a list that is strict in part."
            )
            draft.changes.append(Change("strict-mark", "", "exact", message))
    if has_budget(target):
        keep_to_budget(listed, drafts, earlier, destination, target, rewriter)
    del rewriter  # What it holds would add to the peak of memory.
    if target.needs_distinct_definitions:
        separate_definitions(listed, drafts)
    if target.max_tool_description:
        for tool, draft in zip(listed, drafts, strict=True):
            cut_description(tool, draft, target.max_tool_description)
    claims = [
        Claim(
            tool.name,
            "" if new_layout else tool.namespace,
            not tool.is_named or (is_marked(tool, destination) and not rules.fault(tool.name)),
            (draft.description, draft.schema),
        )
        for tool, draft in zip(listed, drafts, strict=True)
    ]
    names = wire_names(claims, rules)
    written = [write_tool(*parts, destination, target) for parts in zip(listed, drafts, names, strict=True)]
    for draft, (_, changes) in zip(drafts, trimmed, strict=True):
        draft.changes[:0] = changes
    results = tuple(
        _result(tool, draft, name, target, claim.namespace and rules.legal(claim.namespace))
        for tool, draft, name, claim in zip(listed, drafts, names, claims, strict=True)
    )
    fixed = [tool for tool, own in targeted if is_fixed(tool, destination, own)]
    unmet = (in_list(it, tool) for tool, draft in zip(listed, drafts, strict=True) for it in draft.violations)
    mixed = mark_violations(Listing(written).tools, target) if target.refuses_mixed_marks else []
    violations = (*unmet, *_left_standing(listed, fixed, target), *mixed)
    if new_layout:
        return ToolsResult(listing.flatten(written, new_layout), results, violations)

    spaces = [(space, Draft(), rules.legal(space.name)) for space in listing.namespaces]
    entries = listing.regroup(written, (write_tool(*parts, None, target) for parts in spaces))
    return ToolsResult(entries, results, violations, tuple(_result(*parts, target) for parts in spaces))


def _result(tool: Tool, draft: Draft, name: str, target: Target, namespace: str = "") -> ToolResult:
    renamings = (
        [_renaming(tool.name, name, tool.envelope, target)] if tool.envelope and name != tool.name else []
    )
    return ToolResult(tool.name, name, (*renamings, *draft.changes), draft.original, draft.codec, namespace)


def _renaming(name: str, wire_name: str, envelope: Envelope, target: Target) -> Change:
    fault = name_rules(target).fault(name)
    code, problem = ("tool-name", fault) if fault else ("duplicate-name", "Another tool has this name")
    return Change(code, envelope.pointer("name"), "exact", f"{problem}, so it is sent as {wire_name}.")


def _left_standing(tools: list[Tool], fixed: list[Tool], target: Target) -> tuple[Violation, ...]:
    name_counts = count_names([tool for tool in fixed if not name_violations(tool, target)])
    found = ((it, tool) for tool in fixed for it in tool_violations(tool, name_counts, target))
    violations = [in_list(it, tool) for it, tool in found if it.code not in ("tool-name", "long-description")]
    return (*violations, *count_violations(tools, target), *budget_violations(fixed, target))
