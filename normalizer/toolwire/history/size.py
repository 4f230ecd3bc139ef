"""Hold a history to the limits on bytes and nesting, so that nothing after the reader has to mind them."""

from collections.abc import Iterable, Mapping
from typing import Any

from toolwire.errors import LimitError
from toolwire.jsonio.objects import is_sdk_object
from toolwire.limits import MAX_HISTORY_BYTES, MAX_NESTING
from toolwire.wire.model import Message, as_json


def check_size(messages: list[Message]) -> None:
    """Bytes are those of compact JSON in UTF-8, escapes aside. The list of messages is the first level."""
    size = 0
    for message in messages:
        stack: list[tuple[Iterable[Any], int]] = [((message.data,), 1)]
        while stack:
            members, level = stack.pop()
            if level > MAX_NESTING:
                raise LimitError(
                    f"message {message.index} is past the limit of {MAX_NESTING} levels of nesting"
                )
            for member in members:
                # Each member is counted with the comma, colon or bracket that follows it.
                if isinstance(member, str):
                    size += 3 + len(member if member.isascii() else member.encode(errors="surrogatepass"))
                    continue
                size += 2
                if isinstance(member, dict):
                    stack.append(((*member, *member.values()), level + 1))
                elif isinstance(member, (list, tuple)):
                    stack.append((member, level + 1))
                elif member is not None and (isinstance(member, Mapping) or is_sdk_object(member)):
                    data = as_json(member, message.index, "a value")
                    stack.append(((*data, *data.values()), level + 1))
            if size > MAX_HISTORY_BYTES:
                raise LimitError(f"the history is past the limit of {MAX_HISTORY_BYTES >> 20} MiB")
