"""A request's body as its members and its messages. What needs nothing keeps its bytes."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from toolwire.gateway.effort import Effort
from toolwire.jsonio.pieces import MalformedError, Piece, Pieces, Reader, written

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_WORK_PER_VALUE = 200


class Member(NamedTuple):
    key: str
    raw: bytes
    value: Any


class Body:
    """A member that has the bytes of a `known` one is not parsed again."""

    def __init__(self, data: bytes, history_key: str, known: Collection[Member], effort: Effort) -> None:
        self.data = data
        self.values: dict[str, Any] = {}
        self._history_key, self._known = history_key, known
        self._reader = Reader(data, lambda size: effort.spend(size + _WORK_PER_VALUE))
        # Where each key starts, and its value starts and ends.
        self._spans: dict[str, tuple[int, int, int]] = {}
        self._recognized: dict[str, bytes] = {}
        # By identity: the bytes of each message, and of the parts of the large ones.
        self._messages: dict[int, memoryview] = {}
        self._parts: dict[int, tuple[Any, memoryview]] = {}
        start = len(_BYTE_ORDER_MARK) * data.startswith(_BYTE_ORDER_MARK)
        self._reader.token(self._reader.members(start, b"{}", self._read_member), b"")

    def holds(self, text: str) -> bool:
        return text.encode() in self.data

    def member(self, key: str) -> Member:
        _, start, end = self._spans[key]
        return Member(key, self._recognized.get(key) or self._reader.data[start:end], self.values[key])

    def _read_member(self, key_start: int) -> int:
        reader = self._reader
        key, start = reader.key(key_start)
        if key in self.values:
            raise MalformedError(f"the key at byte {key_start:,} is there twice")
        known = (it for it in self._known if it.key == key and reader.data.startswith(it.raw, start))
        if seen := next(known, None):
            self._recognized[key], self.values[key], end = seen.raw, seen.value, start + len(seen.raw)
        elif key == self._history_key and reader.data.startswith(b"[", start):
            self.values[key], reader.parts = [], self._parts
            end = reader.members(start, b"[]", self._read_message)
            reader.parts = {}
        else:
            self.values[key], end = reader.value(start)
        self._spans[key] = key_start, start, end
        return end

    def _read_message(self, start: int) -> int:
        message, end = self._reader.value(start)
        self.values[self._history_key].append(message)
        self._messages[id(message)] = self._reader.view[start:end]
        return end

    def rewritten(self, values: Mapping[str, Any], ready: Mapping[str, bytes]) -> Pieces | None:
        """The body with these members, or `None` if they are its own. `ready` has the bytes of some of them."""
        if values.keys() == self.values.keys() and all(values[key] is it for key, it in self.values.items()):
            return None
        view, spans = self._reader.view, list(self._spans.values())
        parts: list[Piece] = [view[: spans[0][0]]]
        done = 0
        for key, value in values.items():
            if key not in self._spans:
                parts += b"," * bool(done), *written(key, {}), b":", *written(value, {})
                done = len(view)
                continue
            key_start, start, end = self._spans[key]
            gap = view[done:key_start]
            parts += [gap if bytes(gap[:64]).strip() == b"," and len(gap) <= 64 else b","] if done else []
            parts.append(view[key_start:start])
            if value is self.values[key]:
                parts.append(view[start:end])
            elif key in ready:
                parts.append(ready[key])
            else:
                parts += self._written(value) if key == self._history_key else written(value, {})
            done = end
        return Pieces((*parts, view[spans[-1][2] :]))

    def _written(self, messages: Any) -> Iterable[Piece]:
        if not (self._messages and messages):
            return written(messages, {})
        parts: list[Piece] = []
        for message in messages:
            parts.append(b",")
            parts += [raw] if (raw := self._messages.get(id(message))) else written(message, self._parts)
        return b"[", *parts[1:], b"]"
