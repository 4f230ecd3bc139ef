"""Give calls their tools' original names and arguments in a reply, whole or streamed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from toolwire.gateway.calls import Calls
from toolwire.gateway.held import HeldArguments
from toolwire.jsonio.arrays import ArraySplitter
from toolwire.jsonio.events import EventSplitter
from toolwire.jsonio.frames import FrameSplitter
from toolwire.jsonio.transit import dumps_or, loads
from toolwire.limits import MAX_BYTES
from toolwire.tools.undecodable import unrunnable_name
from toolwire.wire import EVENT, HISTORY_FORMATS, REPLY
from toolwire.wire.calls import DONE, ArgumentPiece, with_calls
from toolwire.wire.marks import Mark, edited, renamed, renaming

_MOST_HELD = 256
_SPLITTING_NAMES = [it for it in HISTORY_FORMATS.values() if it.splits_names]
_Splitter = EventSplitter | ArraySplitter | FrameSplitter
# By a stream's first byte. A binary frame opens with its length, which is far below 16 MiB.
_SPLITTERS: dict[bytes, type[_Splitter]] = {b"[": ArraySplitter, b"\0": FrameSplitter}


class ReplyRewriter:
    """Tells JSON from a stream by the first byte, since hosts mislabel both. `on_id` is told the reply's id."""

    def __init__(
        self,
        original_names: Mapping[str, str],
        calls: Calls | None = None,
        on_id: Callable[[str], None] | None = None,
    ) -> None:
        self._names, self._calls = original_names, calls if calls and calls.tools else None
        self._edits = {Mark.NAME: renaming(lambda name: original_names.get(name, name))}
        if on_id:
            self._edits[Mark.REPLY_ID] = renaming(lambda id: on_id(id) or id)
        self._whole = bytearray()  # A JSON body, which is given back at its end.
        self._stream: _EventStream | None = None

    def feed(self, chunk: bytes) -> bytes:
        if self._stream:
            return self._stream.feed(chunk)
        # Hosts send blank lines to keep a slow reply's connection alive.
        start = chunk if self._whole else chunk.lstrip(b" \t\r\n\xef\xbb\xbf")
        blank = chunk[: len(chunk) - len(start)]
        if self._whole or start[:1] in (b"", b"{"):
            self._whole += start
            return blank
        splitter = _SPLITTERS.get(start[:1], EventSplitter)()
        self._stream = _EventStream(self._names, self._edits, splitter, self._calls)
        return blank + self._stream.feed(start)

    def finish(self) -> bytes:
        if self._stream:
            return self._stream.finish()
        reply = loads(body := bytes(self._whole))
        decoded = with_calls(reply, REPLY, self._calls.for_client) if self._calls else reply
        restored = edited(decoded, REPLY, self._edits)
        return body if restored is reply else dumps_or(restored, body)


@dataclass(slots=True)
class _Event:
    raw: bytes
    data: Any
    changed: bool = False


class _EventStream:
    """Relays a stream's events, each as soon as it is whole, and byte for byte unless it holds a wire name.

    A format may send a name in pieces. While a piece could still grow into a wire name, events wait.
    """

    def __init__(
        self,
        original_names: Mapping[str, str],
        edits: Mapping[Mark, Callable[[Any], Any]],
        splitter: _Splitter,
        calls: Calls | None,
    ) -> None:
        self._arguments = calls and HeldArguments(calls)
        self._names, self._edits = original_names, edits
        self._splitter = splitter
        self._held: list[_Event] = []
        self._growing: dict[tuple[str, ...], tuple[_Event, dict[str, Any]]] = {}

    def feed(self, chunk: bytes) -> bytes:
        relayed = b"".join(map(self._take, self._splitter.feed(chunk)))
        return relayed + self.finish() if len(self._splitter.pending) > MAX_BYTES else relayed

    def finish(self) -> bytes:
        """Whatever still waits. A last event that lacks its blank line is treated like any other."""
        relayed = self._take(self._splitter.finish(), is_last=True)
        self._settle()
        return relayed + self._release()

    def _take(self, raw: bytes, is_last: bool = False) -> bytes:
        """Take one event, and give those that need not wait."""
        if raw == b"\n" and self._held and self._held[-1].raw.endswith(b"\r"):
            self._held[-1].raw += raw  # A chunk ended between the two bytes of a line end.
            return b""
        payload = self._splitter.data(raw)
        data, is_decoded = loads(payload), False
        if self._arguments:
            extras, data, is_decoded = self._arguments.take(data, raw, is_last or payload.strip() == DONE)
            for like, type, extra in extras:
                self._held.append(_Event(self._splitter.new_event(like, type, dumps_or(extra, b"{}")), extra))
        restored = edited(data, EVENT, self._edits)
        event = _Event(raw, restored, is_decoded or restored is not data)
        self._held.append(event)
        ends_calls = False
        for format in _SPLITTING_NAMES if isinstance(restored, dict) else ():
            for piece in format.argument_pieces(restored):
                if isinstance(piece, ArgumentPiece):
                    self._follow(piece, event)
                else:
                    ends_calls = True
        if ends_calls or (payload and data is None) or len(self._held) > _MOST_HELD:
            self._settle()
        if self._arguments:
            self._take_names_away(self._arguments.unrunnable)
            if self._arguments.may_rename:
                # A comment keeps the client from taking the wait for a dead connection.
                return b":\n\n" if isinstance(self._splitter, EventSplitter) else b""
        return b"" if self._growing else self._release()

    def _take_names_away(self, openings: list[bytes]) -> None:
        while openings:
            raw = openings.pop()
            for event in (it for it in self._held if it.raw is raw):
                event.data, event.changed = renamed(event.data, EVENT, unrunnable_name), True

    def _follow(self, piece: ArgumentPiece, event: _Event) -> None:
        call, function = piece.slot, piece.fields
        if (letters := function.get("name")) and isinstance(letters, str):
            first = self._growing.get(call)
            if first and any(name.startswith(first[1]["name"] + letters) for name in self._names):
                first[1]["name"] += function.pop("name")
                first[0].changed = event.changed = True
            else:
                self._settle(call)
                self._growing[call] = event, function
        if call in self._growing:
            so_far = self._growing[call][1]["name"]
            may_grow = any(name != so_far and name.startswith(so_far) for name in self._names)
            if function.get(piece.key) or not may_grow:
                self._settle(call)

    def _settle(self, slot: tuple[str, ...] = ()) -> None:
        """Take the name as whole, for each call whose slot starts like this."""
        for call in [it for it in self._growing if it[: len(slot)] == slot]:
            event, function = self._growing.pop(call)
            if function["name"] in self._names:
                function["name"] = self._names[function["name"]]
                event.changed = True

    def _release(self) -> bytes:
        held, self._held = self._held, []
        return b"".join(map(self._written, held))

    def _written(self, event: _Event) -> bytes:
        payload = event.changed and dumps_or(event.data, b"")
        return self._splitter.with_data(event.raw, payload) if payload else event.raw
