"""What a repair hands back."""

import re
from dataclasses import dataclass, field
from typing import Any

from toolwire.jsonio.objects import json_text
from toolwire.records import Change
from toolwire.wire.model import Json, Message, Part

# So long a run without a space is an encoded file, which nobody reads in a message.
_ENCODED_FILE = re.compile(r"\S{4096}")


@dataclass(frozen=True, slots=True)
class HistoryChange(Change):
    """A change to a history. `removed` is what it took out, whole, or None."""

    removed: Any = field(default=None, hash=False)


@dataclass(frozen=True, slots=True)
class RepairResult:
    """A new list of messages, which shares the unchanged ones with the input, and how it differs."""

    messages: list[Any]
    changes: tuple[HistoryChange, ...]


class ChangeLog:
    """Gathers one repair's changes, and gives them in the order of the messages."""

    def __init__(self) -> None:
        self._entries: list[tuple[int, HistoryChange]] = []
        # Once a repaired history has been read again: the message of the input that each now stands for.
        self.origins: list[Message] = []

    def note(self, code: str, at: Message | Part, text: str, removed: Json | None = None) -> None:
        at = self.origins[at.index] if self.origins else at
        if removed is not None:
            text = f"{text}: {json_text(_without_files(removed))}"
        self._entries.append((at.index, HistoryChange(code, at.pointer, "repaired", text, removed)))

    def changes(self) -> tuple[HistoryChange, ...]:
        return tuple(change for _, change in sorted(self._entries, key=lambda entry: entry[0]))


def _without_files(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_files(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_without_files, value))
    if isinstance(value, str) and _ENCODED_FILE.match(value):
        return f"{value[:40]}... ({len(value):,} characters)"
    return value
