"""The framing of server-sent events. An event is its bytes as they came, up to and with its blank line."""

import re

_LINE_END = re.compile(rb"\r\n|\r|\n")
_BLANK_LINE = re.compile(rb"(?:\r\n|\r(?!\n)|\n)(?:\r\n|\r|\n)")
_DATA = re.compile(rb"data(?:: ?|(?![^\r\n]))([^\r\n]*)")
_FRAMING = re.compile(r"^(?:data:|(?:event:|id:|retry:|:).*)", re.MULTILINE)


class EventSplitter:
    """Cuts a stream into events, each as soon as it is whole. A stray line end is an event without data."""

    def __init__(self) -> None:
        self.pending = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        events = []
        searched = max(len(self.pending) - 2, 0)
        self.pending += chunk
        while end := _LINE_END.match(self.pending) or _BLANK_LINE.search(self.pending, searched):
            events.append(bytes(self.pending[: end.end()]))
            del self.pending[: end.end()]
            searched = 0
        return events

    def finish(self) -> bytes:
        """The last event, which lacks its blank line and may be empty."""
        event, self.pending = bytes(self.pending), bytearray()
        return event

    @staticmethod
    def data(event: bytes) -> bytes:
        return b"\n".join(field[1] for field in map(_DATA.match, event.splitlines()) if field)

    @staticmethod
    def with_data(event: bytes, data: bytes) -> bytes:
        """The event with one line of `data` in place of its own, and its other lines as they were."""
        lines, written = [], False
        for line in event.splitlines(keepends=True):
            if not (field := _DATA.match(line)):
                lines.append(line)
            elif not written:
                lines.append(b"data: " + data + line[field.end() :])
                written = True
            else:
                # This line's ending cannot merge with the line after it, as the one before might.
                lines[-1] = lines[-1].rstrip(b"\r\n") + line[field.end() :]
        return b"".join(lines)

    @staticmethod
    def new_event(like: bytes, type: str, data: bytes) -> bytes:
        """A further event for the stream that `like` is from."""
        return (f"event: {type}\n".encode() if type else b"") + b"data: " + data + b"\n\n"


def without_event_framing(text: str) -> str:
    """Only the data of a saved stream, each part in its line and column. Any other text comes back as it is."""
    if not _FRAMING.match(text.lstrip()):
        return text
    return _FRAMING.sub(lambda match: " " * len(match[0]), text)
