"""Keep a prompt cache's mark when a repair drops the block that carries it."""

from toolwire.history.changes import ChangeLog
from toolwire.history.reader import History
from toolwire.wire.cache_marks import CACHE_MARK, with_mark_of
from toolwire.wire.model import Message, Part


def marked_parts(history: History) -> list[Part]:
    return [part for message in history.messages for part in message.parts if part.data.get(CACHE_MARK)]


def keep_marks(history: History, placed: set[Message], marked: list[Part], log: ChangeLog) -> None:
    """Give the mark of each of these that is gone to the block before it, or else to the first."""
    kept = {part for message in history.messages for part in message.parts} if marked else set()
    for dropped in marked:
        if dropped not in kept and (heir := _heir(dropped, history.messages, placed)):
            log.note("moved-cache-mark", dropped, "moved the cache mark of a dropped block to the one before")
            heir.replace(with_mark_of(dropped.data, heir.data))


def _heir(dropped: Part, messages: list[Message], placed: set[Message]) -> Part | None:
    # A message that is not yet `placed` was added for the order of roles, and may move when more turns follow.
    earlier = [message for message in messages if message.index <= dropped.index and message in placed]
    for message in [*reversed(earlier), *messages]:
        if isinstance(message.content, str) and not message.is_item and not message.parts:
            if not message.content.strip():
                continue
            message.split_into_blocks()
        # Thinking takes no mark.
        able = [part for part in message.parts if part.kind in ("other", "call", "result")]
        before = [part for part in able if (part.index, part.position) < (dropped.index, dropped.position)]
        if able:
            return before[-1] if before else able[0]
    return None
