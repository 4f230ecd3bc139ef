"""Rewrite one tool, apart from its name: widened, or encoded for a strict mode."""

import copy
import hashlib
import marshal
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from toolwire.errors import ArgumentError, ToolwireError
from toolwire.records import Change, Violation
from toolwire.schema import Result, normalize
from toolwire.schema.check import conforming
from toolwire.strict import Codec, codec_for
from toolwire.targets import Target
from toolwire.targets.modes import for_programs, mode_of, modes_behind, without_mode
from toolwire.tools.budget import left_over
from toolwire.tools.listing import Tool
from toolwire.tools.reading import Fault, Reading, read_tool
from toolwire.wire.envelopes import Envelope

_BESIDE_THE_SCHEMA = ("tool-type", "empty-description", "description-type")
_NO_ARGUMENTS = {"type": "object", "properties": {}, "additionalProperties": False}


@dataclass(slots=True)
class Draft:
    """A tool's new parts, before it has a name."""

    description: str | None = None
    schema: Any = None
    schema_changed: bool = False
    changes: list[Change] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)
    original: Any = None
    codec: Codec | None = None
    strict: bool | None = None  # The mark to write, if that is not the one it has.
    goes_in_dialect: bool = False
    guidance: str = ""  # The end of the description.
    examples: list[Any] | None = None  # If they are not the ones it has.


def target_of(tool: Tool, destination: Envelope | None, target: Target, encode_marked: bool) -> Target:
    """With `encode_marked`, the strict mode for a tool that asks for it and the provider's other rules for the rest."""
    if _stays_programmatic(tool, destination):
        return for_programs(target)
    if encode_marked and (mode := mode_of(target)):
        return mode if is_marked(tool, destination) else without_mode(target)
    return target


def is_fixed(tool: Tool, destination: Envelope | None, target: Target) -> bool:
    """A built-in tool stays as it is. So does one that enters the provider's strict mode, unless it is encoded."""
    enters_mode = is_marked(tool, destination) and not target.needs_codec and mode_of(target) is not None
    return tool.envelope is None or enters_mode


def is_marked(tool: Tool, destination: Envelope | None) -> bool:
    """Whether it says `strict: true`, and leaves in a format that has a strict mode."""
    if tool.envelope and destination and _moves(tool.envelope, destination):
        return tool.strict and "strict" in destination.carries
    return tool.strict and not tool.is_programmatic


def _stays_programmatic(tool: Tool, destination: Envelope | None) -> bool:
    return tool.is_programmatic and not (tool.envelope and _moves(tool.envelope, destination))


def _moves(envelope: Envelope, destination: Envelope | None) -> bool:
    return destination is not None and envelope.is_convertible and destination.format != envelope.format


def draft_tool(tool: Tool, destination: Envelope | None, target: Target, rewriter: "Rewriter") -> Draft:
    if tool.envelope is None:
        return Draft()
    reading = read_tool(tool, tool.envelope, (tool.is_function and destination) or tool.envelope, target)
    is_in_mode = target.needs_codec and tool.is_function
    if reading.schema is None and is_in_mode and not (target.spells_null_as_nullable or tool.strict):
        reading.schema = copy.deepcopy(_NO_ARGUMENTS)
        problem, remedy = "The tool has no schema", "it gets one without arguments"
        reading.faults.append(Fault("missing-schema", reading.schema_pointer, problem, remedy, "exact"))
    elif reading.schema is None and _moves(tool.envelope, destination):
        reading.schema = (
            copy.deepcopy(_NO_ARGUMENTS)
            if is_in_mode and tool.strict
            else {"type": "object", "properties": {}}
        )
    if is_fixed(tool, destination, target):
        return Draft(reading.description, reading.schema, original=reading.schema)
    draft = _rewritten(reading, target if is_in_mode else without_mode(target), rewriter)
    if is_in_mode:
        _enter_mode(draft, tool, destination or tool.envelope, target)
        _encode_examples(draft, tool, destination)
    elif tool.strict and _stays_programmatic(tool, destination):
        draft.strict = False
        message = "The tool now says `strict: false`, since code may call it."
        draft.changes.append(Change("strict-mark", "", "exact", message))
    elif is_marked(tool, destination) and draft.schema_changed and _has_left_a_mode(draft, target):
        draft.strict = False
        message = "The tool now says `strict: false`, since a strict mode would refuse its new schema."
        draft.changes.append(Change("strict-mark", "", "exact", message))
    return draft


def _has_left_a_mode(draft: Draft, target: Target) -> bool:
    """Otherwise a widened tool keeps its mark, without which an engine such as vLLM enforces no schema."""
    return any(
        conforming(draft.original, mode) and not conforming(draft.schema, mode)
        for mode in modes_behind(target)
    )


def _enter_mode(draft: Draft, tool: Tool, envelope: Envelope, target: Target) -> None:
    """A mode is asked for by the mark `strict`, or else by the field that holds the schema."""
    if target.spells_null_as_nullable:
        draft.goes_in_dialect = bool(envelope.dialect_key) and draft.schema is not None
        if draft.goes_in_dialect and not (tool.envelope and tool.envelope.dialect):
            message = f"The schema moves to `{envelope.dialect_key}`."
            draft.changes.append(Change("schema-field", "", "exact", message))
        draft.strict = False if tool.strict and envelope.takes_strict else None
    elif envelope.takes_strict and "strict" not in target.refused_tool_fields:
        draft.strict = True
    if draft.strict is not None and draft.strict != tool.strict:
        message = f"The tool now says `strict: {str(draft.strict).lower()}`."
        draft.changes.append(Change("strict-mark", "", "exact", message))


def _encode_examples(draft: Draft, tool: Tool, destination: Envelope | None) -> None:
    """The provider holds a tool's examples to its wire schema."""
    assert tool.envelope
    key = tool.envelope.examples_key
    given = tool.definition.get(key) if key and not _moves(tool.envelope, destination) else None
    if not (given and isinstance(given, list) and draft.codec) or draft.codec.is_identity:
        return
    draft.examples = []
    for index, example in enumerate(given):
        try:
            draft.examples.append(draft.codec.encode(example))
            message = "The example is encoded as its schema is."
        except ArgumentError as error:
            message = f"The example cannot be encoded ({error}), so it is left out."
        draft.changes.append(Change("tool-example", tool.envelope.pointer(key, str(index)), "exact", message))


def keep_to_budget(
    tools: list[Tool],
    drafts: list[Draft],
    earlier: Sequence[Codec],
    destination: Envelope | None,
    target: Target,
    rewriter: "Rewriter",
) -> None:
    """Draft anew, widened, the tools that have no room."""
    candidates = {index: draft.codec.schema for index, draft in enumerate(drafts) if draft.codec}
    for index in left_over(candidates, [it.schema for it in earlier], mode_of(target) or target):
        tool, widening = tools[index], without_mode(target)
        assert tool.envelope
        envelope = destination or tool.envelope
        draft = drafts[index] = _rewritten(
            read_tool(tool, tool.envelope, envelope, widening), widening, rewriter
        )
        draft.schema = draft.schema or {"type": "object", "properties": {}}
        draft.strict = False if envelope.takes_strict else None
        message = "The request has no room for another strict tool like this, so it is sent widened."
        draft.changes.append(Change("strict-budget", "", "exact", message))


def rewrite_schema(
    schema: Any, target: Target, *, keep_extras: bool = False, **options: bool
) -> Result | Codec:
    """`codec_for` or `normalize`, whichever serves the target."""
    if target.needs_codec:
        return codec_for(schema, target=target, keep_extras=keep_extras)
    return normalize(schema, target=target, **options)


class Rewriter:
    """Rewrites the schemas of one list, each once: generated servers give many tools the same one."""

    def __init__(self, options: dict[str, bool]) -> None:
        self._options = options
        self._results: dict[tuple[bytes, Target], Result | Codec] = {}

    def result(self, schema: Any, target: Target) -> Result | Codec:
        try:
            # Unlike `==`, this tells 1 from true and sees the order of keys.
            key = hashlib.sha256(marshal.dumps(schema)).digest(), target
        except ValueError:  # It holds objects of other classes.
            return rewrite_schema(schema, target, **self._options)
        if key not in self._results:
            self._results[key] = rewrite_schema(schema, target, **self._options)
        return self._results[key]


def _rewritten(reading: Reading, target: Target, rewriter: Rewriter) -> Draft:
    draft = Draft(reading.description)
    if reading.schema is not None:
        try:
            result = rewriter.result(reading.schema, target)
        except ToolwireError as error:
            reading.give_up(error)
            result = rewrite_schema(reading.schema, target)
        draft.original, draft.codec = reading.schema, result if isinstance(result, Codec) else None
        draft.schema = result.schema
        draft.changes = [
            Change(it.code, reading.schema_pointer + it.pointer, it.effect, it.message)
            for it in result.changes
        ]
        draft.violations = [
            replace(it, pointer=reading.schema_pointer + it.pointer) for it in result.violations
        ]
        if result.guidance:
            draft.guidance = result.guidance
            draft.description = "\n\n".join(filter(None, (reading.description, result.guidance)))
    draft.changes[:0] = (
        Change(fault.code, fault.pointer, fault.effect, f"{fault.problem}, so {fault.remedy}.")
        for fault in reading.faults
    )
    draft.schema_changed = any(change.code not in _BESIDE_THE_SCHEMA for change in draft.changes)
    return draft


def write_tool(tool: Tool, draft: Draft, name: str, destination: Envelope | None, target: Target) -> Any:
    if tool.envelope is None:
        return tool.entry
    if destination and _moves(tool.envelope, destination):
        envelope, fields = destination, {**tool.entry, **tool.definition}
        entry = envelope.converted(fields, name, draft.description, draft.schema)
    elif draft.changes:
        envelope, schema = tool.envelope, draft.schema if draft.schema_changed else None
        entry = envelope.edited(tool.entry, name, draft.description, schema)
    else:
        return tool.entry if name == tool.name else tool.envelope.renamed(tool.entry, name)
    entry = envelope.in_dialect(entry) if draft.goes_in_dialect else entry
    entry = entry if draft.examples is None else entry | {envelope.examples_key: draft.examples}
    entry = entry if draft.strict is None else envelope.with_strict(entry, draft.strict)
    # An envelope may write a field of its own accord.
    return envelope.without(entry, target.refused_tool_fields) if target.refused_tool_fields else entry
