"""Take a list apart into its tools, and put it together again.

An entry is a function, a built-in tool, or a group of tools, such as a namespace.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from toolwire.errors import InputError
from toolwire.jsonio.objects import is_sdk_object, sdk_dict
from toolwire.wire import BUILT_IN_KEYS
from toolwire.wire.envelopes import Envelope, Group
from toolwire.wire.mcp import MCP
from toolwire.wire.recognition import detect_envelope, detect_group


@dataclass(frozen=True)
class Tool:
    """One tool as it was given. Without an envelope it is built in, or no tool at all."""

    pointer: str
    entry: Any
    envelope: Envelope | None
    namespace: str = ""

    @cached_property
    def definition(self) -> Mapping[str, Any]:
        """The object that holds the name."""
        if not isinstance(self.entry, dict):
            return {}
        keys = (self.envelope.definition_key,) if self.envelope else BUILT_IN_KEYS
        held = (self.entry.get(key) for key in keys if key)
        return next((value for value in held if isinstance(value, Mapping)), self.entry)

    @property
    def name(self) -> str:
        name = self.definition.get("name")
        return name if isinstance(name, str) else ""

    @property
    def is_named(self) -> bool:
        """Whether the rules for names hold for it."""
        return self.envelope is not None and self.envelope.has_name

    @property
    def is_function(self) -> bool:
        return self.envelope is not None and self.envelope.is_convertible

    @property
    def strict(self) -> bool:
        return self.is_function and (
            self.definition.get("strict") is True or self.entry.get("strict") is True
        )

    @property
    def is_programmatic(self) -> bool:
        """Whether code that the model writes may call it."""
        return self.envelope is not None and self.envelope.lets_code_call(self.definition)

    @property
    def declines_strict(self) -> bool:
        return self.definition.get("strict") is False

    def unmarked(self) -> "Tool":
        return (
            replace(self, entry=self.envelope.with_strict(self.entry, False))
            if self.envelope and self.strict
            else self
        )


class Listing:
    """The entries of a list, and the tools in them.

    A name without a schema is a function in the format of its neighbours, or else in the `usual` one.
    """

    def __init__(self, tools: Iterable[Any], usual: Envelope = MCP) -> None:
        is_one_value = isinstance(tools, str | bytes | Mapping) or is_sdk_object(tools)
        if is_one_value or not isinstance(tools, Iterable):
            holds_them = "tools" in tools if isinstance(tools, Mapping) else hasattr(tools, "tools")
            advice = "; pass its `tools`" if holds_them else ""
            raise InputError(f"tools must be a list of tools, not {type(tools).__name__}{advice}")
        self._entries = [plain(entry) for entry in tools]
        self._groups = [detect_group(entry) for entry in self._entries]
        entries = list(enumerate(zip(self._entries, self._groups, strict=True)))
        found = [tool for index, (entry, group) in entries for tool in _tools_in(entry, group, f"/{index}")]
        flat = (tool.envelope for tool in found if tool.envelope and not tool.envelope.definition_key)
        usual = next((it for it in flat if it.is_convertible), usual)
        self.tools = [replace(tool, envelope=usual) if _is_bare_name(tool) else tool for tool in found]
        self.namespaces = [
            Tool(f"/{index}", entry, group.own_envelope)
            for index, (entry, group) in entries
            if group and group.own_envelope
        ]

    def regroup(self, rewritten: Iterable[Any], namespaces: Iterable[Any]) -> list[Any]:
        """The list with each tool and namespace replaced, in the groups that it had."""
        remaining, renamed = iter(rewritten), iter(namespaces)
        return [
            (next(renamed) if group.own_envelope else entry)
            | {group.key: [next(remaining) for _ in entry[group.key]]}
            if group
            else next(remaining)
            for entry, group in zip(self._entries, self._groups, strict=True)
        ]

    def flatten(self, rewritten: Iterable[Any], envelope: Envelope) -> list[Any]:
        """The list without its groups. An envelope's own group stands where its first tool stood."""
        entries: list[Any] = []
        members: list[Any] = []
        for tool, entry in zip(self.tools, rewritten, strict=True):
            is_member = tool.is_function and envelope.group_key
            if is_member and not members:
                entries.append({envelope.group_key: members})
            (members if is_member else entries).append(entry)
        # Built-in tools may share an entry with a group, unless that is a namespace.
        shared = (entry for entry in self._entries if (group := detect_group(entry)) and group.envelope_of)
        rest = ({key: it} for entry in shared for key, it in entry.items() if isinstance(it, dict | list))
        return entries + [it for it in rest if not (detect_group(it) or detect_envelope(it) or "name" in it)]


def reservation(name: Any) -> dict[str, Any]:
    """An entry that keeps a list's tools from taking this name, since built-in tools keep theirs."""
    return {"type": "reserved", "name": name}


def plain(value: Any) -> Any:
    """An SDK's object as the dict that the SDK would send."""
    if isinstance(value, dict):
        return value
    if is_sdk_object(value):
        with suppress(ValueError):
            return sdk_dict(value, defaults=True)
        # It holds something that is not JSON, which the schema's reader will name.
        return sdk_dict(value, defaults=True, mode="python")
    return dict(value) if isinstance(value, Mapping) else value


def _tools_in(entry: Any, group: Group | None, pointer: str) -> list[Tool]:
    members = {pointer: entry}
    if group:
        members = {f"{pointer}/{group.key}/{index}": plain(it) for index, it in enumerate(entry[group.key])}
    detect, space = (group and group.envelope_of) or detect_envelope, group.namespace if group else ""
    return [Tool(at, it, detect(it) if isinstance(it, dict) else None, space) for at, it in members.items()]


def _is_bare_name(tool: Tool) -> bool:
    is_flat = not tool.envelope and tool.definition is tool.entry
    return is_flat and "name" in tool.entry and "type" not in tool.entry
