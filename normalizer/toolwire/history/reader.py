"""Read a list of messages into the model, with the rules that apply to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from toolwire.errors import InputError, LimitError
from toolwire.history.size import check_size
from toolwire.limits import MAX_MESSAGES
from toolwire.targets import Target, get_target
from toolwire.targets.history_rules import HistoryRules, strictest
from toolwire.wire import FORMATS, get_history_format
from toolwire.wire.format import Format, HistoryFormat
from toolwire.wire.model import BEHIND_REASONING, NOWHERE, Message, Part, type_name, unreadable

_NO_RULES = HistoryRules()


@dataclass(slots=True)
class History:
    """The messages, and in `tool_parts` their calls and results as they were read, in order."""

    messages: list[Message]
    tool_parts: list[Part]
    format: HistoryFormat
    rules: HistoryRules
    continued: bool


def read_history(
    messages: Iterable[Any],
    format: str,
    target: str | Target | None,
    continued: bool,
    checks_size: bool = True,
) -> History:
    wire = get_history_format(format)
    rules = rules_for(wire, target)
    sources = list(islice(each_message(messages), MAX_MESSAGES + 1))
    if len(sources) > MAX_MESSAGES:
        raise LimitError(f"the history is past the limit of {MAX_MESSAGES:,} messages")
    read = _read(sources, wire)
    if checks_size:
        check_size(read)
    _refuse_other_format(read, wire)
    continued = continued or any(map(wire.is_held_call, read))
    return _related(read, wire, rules, continued)


def read_again(history: History) -> History:
    """The history as the next repair would find it."""
    read = _read([message.write() for message in history.messages], history.format)
    return _related(read, history.format, history.rules, history.continued)


def _read(sources: list[Any], wire: HistoryFormat) -> list[Message]:
    return [wire.read(source, wire.as_message(source, index), index) for index, source in enumerate(sources)]


def _related(read: list[Message], wire: HistoryFormat, rules: HistoryRules, continued: bool) -> History:
    wire.relate(read, continued)
    return History(read, _locate(read, wire.results_are_blocks), wire, rules, continued)


def each_message(messages: Iterable[Any]) -> Iterable[Any]:
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InputError(f"a history is a list of messages, and this is {type_name(messages)}")
    return messages


def _refuse_other_format(messages: list[Message], wire: HistoryFormat) -> None:
    """Hosts lend each other blocks, so in a history that shows its own format only whole messages count."""
    is_own = any(_shows(wire, message) for message in messages)
    for message in messages:
        if (not is_own or (not message.parts and message.content is None)) and (
            other := next((it for it in FORMATS if it is not wire and _shows(it, message)), None)
        ):
            raise unreadable(message.index, f"it is in the {other.name} format, not in {wire.name}")


def _shows(format: Format, message: Message) -> bool:
    blocks = [part.data for part in message.parts if part.list_key == message.content_key]
    return any(format.shows(message.data, block) for block in blocks or [{}])


def rules_for(wire: HistoryFormat, target: str | Target | None) -> HistoryRules:
    return _rules(wire, _NO_RULES if target is None else get_target(target).history)


@lru_cache(maxsize=64)
def _rules(wire: HistoryFormat, target: HistoryRules) -> HistoryRules:
    return strictest(wire.rules, wire.rules_under(target))


def _locate(messages: list[Message], results_are_blocks: bool) -> list[Part]:
    """Tell each call its exchange and each result the exchange that it stands directly behind."""
    found = []
    behind, turn, after_call_item = NOWHERE, 0, False
    user_turn, is_speaking = 0, False
    for message in messages:
        role = message.role
        if role in ("assistant", "user", "tool"):
            turn += role == "assistant" and not is_speaking
            is_speaking = role == "assistant"
        slot = behind if role == "tool" or (role == "user" and results_are_blocks) else NOWHERE
        # Calls that are items of their own form one exchange for as long as they run on.
        run = behind if after_call_item else message.index
        after_call_item = False
        if role != "tool":
            behind = BEHIND_REASONING if role == "reasoning" else NOWHERE
        for part in message.parts:
            if part.kind == "call":
                part.exchange = behind = run
                after_call_item = not part.list_key
            elif part.kind == "result":
                part.exchange = slot = NOWHERE if part.server else slot
            else:
                slot = NOWHERE
                continue
            part.turn, part.user_turn = turn, user_turn
            found.append(part)
        user_turn += message.is_user_turn
    return found
