"""The rules of a history. The repair consults them; nothing here knows how to repair."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from toolwire.history.reader import History, read_history
from toolwire.records import Violation
from toolwire.targets import Target
from toolwire.targets.history_rules import HistoryRules
from toolwire.wire import DEFAULT_FORMAT
from toolwire.wire.model import BEHIND_REASONING, CallId, Flaw, Key, Message, Part, Role

_PLAIN_ID = re.compile(r"[A-Za-z0-9_-]+")
_PUNCTUATED_ID = re.compile(r"[A-Za-z0-9_.:-]+")
_SERVER_ID_RULES = HistoryRules(needs_plain_ids=True)
_REFUSED_NEIGHBOURS = {("tool", "user"), ("tool", "system"), ("assistant", "system")}

_Finding = tuple[str, Message | Part, str]


def check_history(
    messages: Iterable[Any],
    *,
    format: str = DEFAULT_FORMAT,
    target: str | Target | None = None,
    continued: bool = False,
) -> list[Violation]:
    """The rules of the format and of the target that the history breaks, in the order of its messages.

    `continued` says that the provider holds the start of the conversation.
    """
    found = sorted(findings(read_history(messages, format, target, continued)), key=lambda f: f[1].index)
    return [Violation(code, at.pointer, text) for code, at, text in found]


def findings(history: History) -> Iterator[_Finding]:
    yield from tool_findings(history)
    yield from _content_findings(history)
    yield from _order_findings(history)


def tool_findings(history: History) -> Iterator[_Finding]:
    answered: dict[Part, Part] = {}
    yield from exchange_findings(history, answered)
    yield from _id_findings(history, answered)
    for part in history.tool_parts:
        if flaw := flaw_in(part, answered.get(part), history):
            yield flaw.code, part, flaw.text


def exchange_findings(history: History, answered: dict[Part, Part]) -> Iterator[_Finding]:
    """Each call has one result, in its place. Fills `answered` with each result's call."""
    waiting: dict[Key, list[Part]] = {}
    strays: dict[Key, list[Part]] = {}
    running: set[Key] = set()
    for part in history.tool_parts:
        key = part.key
        if part.kind == "call":
            waiting.setdefault(key, []).append(part)
            continue
        if part.is_notice:
            if not may_stand_alone(part, history):
                yield "orphaned-result", part, "the result has no id"
            continue
        if calls := waiting.get(key):
            call = answered[part] = calls.pop()
            if is_misplaced(part, call, history):
                text = f"the result is not directly behind its call at {call.pointer}"
                yield "displaced-result", part, text
        elif calls is None and history.continued and part.id != "":
            waiting[key] = []
        elif calls is None:
            strays.setdefault(key, []).append(part)
            continue
        elif key not in running or not may_be_update(part, history):
            yield "duplicate-result", part, f"the call {_label(part)} already has a result"
            continue
        (running.add if part.is_interim else running.discard)(key)
    yield from _unpaired_findings(history, list(chain.from_iterable(waiting.values())), strays)


def _unpaired_findings(
    history: History, unanswered: list[Part], strays: dict[Key, list[Part]]
) -> Iterator[_Finding]:
    last_turn = last_user_turn(history.messages) if unanswered else 0
    for call in unanswered:
        if early := strays.get(call.key):
            yield "early-result", early.pop(), f"the result stands before its call at {call.pointer}"
        elif not call.is_async and (not call.server or call.index < last_turn):
            yield "missing-result", call, f"the call {_label(call)} has no result"
    for results in strays.values():
        for result in results:
            text = f"no call has the id {result.id!r}" if result.needs_id else f"no call is {_label(result)}"
            yield "orphaned-result", result, text


def _label(part: Part) -> str:
    return f"to {part.name!r}" if part.id == "" and not part.needs_id else repr(part.id)


def may_be_update(result: Part, history: History) -> bool:
    """Whether a result stands where the later ones of a running call may."""
    return history.messages[result.index].role in ("user", "tool")


def may_stand_alone(notice: Part, history: History) -> bool:
    """An id that is absent may be legal, where one that is empty never is."""
    return not notice.needs_id and not history.rules.needs_result_ids


def flaw_in(part: Part, partner: Part | None, history: History) -> Flaw | None:
    flaw = history.format.flaw(part, partner)
    if flaw or part.kind == "call" or part.server:
        return flaw
    return history.format.blank_flaw(part, history.rules)


def is_misplaced(result: Part, call: Part, history: History) -> bool:
    if result.index < call.index or (result.index == call.index and result.position < call.position):
        return True
    if result.server:
        return history.messages[result.index].role != "assistant"
    if history.rules.needs_adjacent_results:
        return result.exchange != call.exchange
    return result.exchange == BEHIND_REASONING


def last_user_turn(messages: list[Message]) -> int:
    """The position of the user's last words. A server tool called after them may still be running."""
    return next((at for at in reversed(range(len(messages))) if messages[at].is_user_turn), -1)


def id_rules(call: Part, history: History) -> HistoryRules:
    """A server tool's id is the provider's own, so a target's rules for length do not reach it."""
    return _SERVER_ID_RULES if call.server else history.rules


def id_fault(call_id: CallId, rules: HistoryRules) -> str | None:
    if not isinstance(call_id, str):
        return "is not a string"
    if not call_id.strip():
        return "is empty"
    if rules.id_length:
        fits = len(call_id) == rules.id_length and call_id.isascii() and call_id.isalnum()
        return None if fits else f"is not {rules.id_length} letters or digits"
    if rules.max_id and len(call_id) > rules.max_id:
        return f"is longer than {rules.max_id} characters"
    if rules.needs_plain_ids and not _PLAIN_ID.fullmatch(call_id):
        return "holds more than letters, digits, `_` and `-`"
    if rules.limits_id_punctuation and not _PUNCTUATED_ID.fullmatch(call_id):
        return "holds more than letters, digits, `_`, `.`, `:` and `-`"
    return None


def id_scope(part: Part, history: History) -> int:
    """Ids have to differ within one scope: the whole history, or one exchange."""
    return 0 if history.rules.needs_unique_ids else part.exchange


def _id_findings(history: History, answered: dict[Part, Part]) -> Iterator[_Finding]:
    first_use: dict[tuple[int, CallId], Part] = {}
    for part in history.tool_parts:
        if part.kind == "result":
            # The provider holds this result's call, so the id is taken.
            if history.continued and history.rules.needs_unique_ids and part not in answered:
                first_use.setdefault((0, part.id), part)
        elif not part.needs_id:
            continue
        elif fault := id_fault(part.id, id_rules(part, history)):
            yield "illegal-id", part, f"the id {part.id!r} {fault}"
        elif (first := first_use.setdefault((id_scope(part, history), part.id), part)) is not part:
            yield "repeated-id", part, f"the id {part.id!r} is already used at {first.pointer}"


def is_refused_as_empty(message: Message, history: History, is_last: bool) -> bool:
    if message.role not in ("system", "user", "assistant") or not message.is_empty:
        return False
    content, rules = message.content, history.rules
    if message.role == "system" and not content and message.extras and history.format.has_setting_messages:
        return message.data.get(message.content_key, "") is None
    if content is None or (message.role == "assistant" and rules.refuses_empty_assistant):
        return True
    return rules.refuses_blank_text and not (is_last and message.role == "assistant" and not content)


def is_refused_block(part: Part, rules: HistoryRules) -> bool:
    return bool(part.list_key) and (
        part.kind == "unsigned" or (part.kind == "blank" and rules.refuses_blank_text)
    )


def repeated_items(history: History) -> Iterator[Message]:
    """The messages and calls whose own `id`, as opposed to a `call_id`, an earlier one has."""
    seen = set()
    for message in history.messages if history.format.has_item_ids else ():
        item_id = message.item_id
        if message.role in ("reasoning", "other", "tool") or not isinstance(item_id, str):
            continue
        if item_id in seen:
            yield message
        seen.add(item_id)


def _content_findings(history: History) -> Iterator[_Finding]:
    for message in repeated_items(history):
        yield "repeated-item-id", message, f"the item id {message.item_id!r} is already used"
    for message in history.messages:
        if message.has_empty_calls:
            yield "empty-calls", message, f"`{message.calls_key}` is an empty list"
        if history.rules.refuses_developer_role and message.is_developer:
            yield "developer-role", message, "the target has no developer role"
        if history.rules.refuses_blank_beside_calls and message.is_blank_beside_calls:
            yield "blank-content", message, f"`{message.content_key}` is blank beside calls"
        if is_refused_as_empty(message, history, message is history.messages[-1]):
            yield "empty-message", message, f"the {message.role} message is empty"
            continue
        for part in message.parts:
            if is_refused_block(part, history.rules):
                if part.kind == "blank":
                    yield "blank-text", part, "the text block is blank"
                else:
                    yield "unsigned-thinking", part, "the thinking block has no signature"


def strands_reasoning(following: Message | None) -> bool:
    """Whether this, coming next, leaves a reasoning item without the item that it produced."""
    return following is None or following.role in ("system", "user", "tool")


def may_follow(before: Role, after: Role, rules: HistoryRules) -> bool:
    return not (rules.needs_role_order and (before, after) in _REFUSED_NEIGHBOURS)


def first_speaker(messages: list[Message]) -> Message | None:
    return next((message for message in messages if message.role not in ("system", "other")), None)


def unprompted_calls(history: History) -> Iterator[Message]:
    """The messages with calls that have to follow one of the user's, and do not."""
    before = "user" if history.continued else ""
    for message in history.messages if history.format.calls_follow_user else ():
        if before != "user" and any(part.kind == "call" for part in message.parts):
            yield message
        before = before if message.role == "system" else message.role


def _order_findings(history: History) -> Iterator[_Finding]:
    messages = history.messages
    first = first_speaker(messages)
    if history.rules.needs_user_first and not history.continued and first and first.role != "user":
        yield "role-order", first, "the user has to speak first"
    for message in unprompted_calls(history):
        yield "unprompted-call", message, "a turn with calls has to follow the user's words or results"
    for message, following in zip(messages, [*messages[1:], None], strict=False):
        if message.role == "reasoning" and strands_reasoning(following):
            yield "stranded-reasoning", message, "the item that this reasoning produced does not follow it"
        if following and not may_follow(message.role, following.role, history.rules):
            yield "role-order", following, f"role {following.role!r} may not follow role {message.role!r}"
