"""Each rule of a history, checked in the plainest way. The codes are those of `check_history`."""

from collections.abc import Iterator
from string import ascii_letters, digits
from typing import Any, NamedTuple

from toolwire_harness.oracles.history.formats import FORMATS, Format, rules_of
from toolwire_harness.spec.history import Item, Outline, is_blank_block
from toolwire_harness.trials.history import HistoryTrial

_CALL_ITEM_IDS = ("fc_", "ctc_", "lsh_", "sh_", "apc_", "cu_", "tsc_", "call_")


class Fault(NamedTuple):
    code: str
    item: Item


def faults(history: Outline, trial: HistoryTrial) -> list[Fault]:
    """The rules of the trial's format and target that this history breaks."""
    format, rules = FORMATS[trial.format], rules_of(trial.format, trial.target)
    continued = is_continued(history, trial)
    call_of: dict[Item, Item | None] = {}
    return [
        *_pairs(history, rules, continued, call_of),
        *_ids(history, rules, continued, call_of),
        *_flaws(history, rules, format, call_of),
        *_contents(history, rules, format),
        *(_item_ids(history) if format.has_item_ids else ()),
        *_order(history, rules, continued),
        *(_unprompted(history, continued) if format.calls_follow_user else ()),
    ]


def is_continued(history: Outline, trial: HistoryTrial) -> bool:
    """A reference to a call says that the provider holds part of the conversation."""
    references = (
        it for it in history.of("other") if it.role == "other" and it.type in ("", "item_reference")
    )
    return trial.continued or any(it.value.get("id", "").startswith(_CALL_ITEM_IDS) for it in references)


def _are_tied(one: Item, other: Item) -> bool:
    return bool(one.id == other.id and one.is_servers == other.is_servers)


def _pairs(
    history: Outline, rules: Any, continued: bool, call_of: dict[Item, Item | None]
) -> Iterator[Fault]:
    """Fills `call_of` with each legitimate result's call, or None where it is held or the result is an update."""
    unanswered: list[Item] = []
    strays: list[Item] = []
    for item in history.of("call", "result"):
        if item.kind == "call":
            unanswered.append(item)
        elif item.is_notice:
            is_legal = item.type == "function_call_output" and item.name and item.value.get("call_id") is None
            if rules.needs_result_ids or not is_legal:
                yield Fault("orphaned-result", item)
        elif calls := [call for call in unanswered if _are_tied(call, item)]:
            unanswered.remove(calls[-1])
            call_of[item] = calls[-1]
            if not is_in_place(history, rules, item, calls[-1]):
                yield Fault("displaced-result", item)
        elif earlier := [result for result in call_of if _are_tied(result, item)]:
            if earlier[-1].is_running and item.role == "user":
                call_of[item] = None
            else:
                yield Fault("duplicate-result", item)
        elif continued and item.own_id != "":
            call_of[item] = None
        else:
            strays.append(item)
    for call in unanswered:
        later = range(call.at + 1, len(history.messages))
        if early := [result for result in strays if _are_tied(call, result)]:
            strays.remove(early[-1])
            yield Fault("early-result", early[-1])
        elif not call.is_async and (not call.is_servers or any(map(history.is_user_turn, later))):
            yield Fault("missing-result", call)
    yield from (Fault("orphaned-result", result) for result in strays)


def is_in_place(history: Outline, rules: Any, result: Item, call: Item) -> bool:
    if not history.precedes(call, result):
        return False
    if result.is_servers:
        return result.role == "assistant"
    if rules.needs_adjacent_results:
        return history.is_behind(result, call)
    return [role for role in history.roles[: result.at] if role != "tool"][-1] != "reasoning"


def _is_legal_id(call: Item, rules: Any) -> bool:
    if not isinstance(call.id, str) or not call.id.strip():
        return False
    others = set(call.id) - set(ascii_letters + digits)
    if call.is_servers:
        return others <= {"_", "-"}
    if rules.id_length:
        return not others and len(call.id) == rules.id_length
    if rules.limits_id_punctuation and not others <= set("_.:-"):
        return False
    is_short = not rules.max_id or len(call.id) <= rules.max_id
    return is_short and (others <= {"_", "-"} or not rules.needs_plain_ids)


def _ids(history: Outline, rules: Any, continued: bool, call_of: dict[Item, Item | None]) -> Iterator[Fault]:
    legal = [call for call in history.calls if _is_legal_id(call, rules)]
    held = [result for result in history.results if continued and not call_of.get(result)]
    for call in (it for it in history.calls if not it.is_gemini):
        namesakes = [it for it in (*legal, *held) if it.id == call.id and history.precedes(it, call)]
        if not rules.needs_unique_ids:
            namesakes = [
                it for it in namesakes if it in legal and history.exchange(it) == history.exchange(call)
            ]
        if call not in legal:
            yield Fault("illegal-id", call)
        elif namesakes:
            yield Fault("repeated-id", call)


def _flaws(history: Outline, rules: Any, format: Format, call_of: dict[Item, Item | None]) -> Iterator[Fault]:
    for item in history.of("call", "result"):
        key = format.content_key(item) if item.kind == "result" else None
        content = item.fields.get(key) if key else ""
        if code := format.flaw(item, call_of.get(item)):
            yield Fault(code, item)
        elif rules.needs_result_content and content in (None, []):
            yield Fault("result-content", item)
        elif rules.refuses_blank_text and isinstance(content, list) and any(map(is_blank_block, content)):
            yield Fault("blank-text", item)


def _contents(history: Outline, rules: Any, format: Format) -> Iterator[Fault]:
    for message in history.of("message"):
        value, inside = message.value, history.inside[message.at][1:]
        content = message.content
        if value.get("tool_calls") == []:
            yield Fault("empty-calls", message)
        if rules.refuses_developer_role and value.get("role") == "developer":
            yield Fault("developer-role", message)
        is_blank = not content.strip() if isinstance(content, str) else content == []
        if rules.refuses_blank_beside_calls and is_blank and value.get("tool_calls"):
            yield Fault("blank-content", message)
        if _is_refused_as_empty(history, rules, format, message):
            yield Fault("empty-message", message)
            continue
        for block in inside:
            if block.kind == "unsigned":
                yield Fault("unsigned-thinking", block)
            elif rules.refuses_blank_text and block.is_blank and block.container is content:
                yield Fault("blank-text", block)


def _is_refused_as_empty(history: Outline, rules: Any, format: Format, message: Item) -> bool:
    value, role = message.value, message.role
    content = message.content
    if role not in ("system", "user", "assistant") or not all(
        it.is_blank for it in history.inside[message.at][1:]
    ):
        return False
    if any(map(value.get, ("refusal", "audio", "function_call", "tools"))):
        return False
    settings = [
        it for key, it in value.items() if key not in ("role", "type", "content", "parts", "tool_calls")
    ]
    has_settings = format.has_setting_messages and any(it not in (None, "", [], {}) for it in settings)
    if role == "system" and not content and has_settings and value.get("content", "") is not None:
        return False
    if content is None or (role == "assistant" and rules.refuses_empty_assistant):
        return True
    is_prefill = role == "assistant" and not content and message.at == len(history.messages) - 1
    return bool(rules.refuses_blank_text) and not is_prefill


def _item_ids(history: Outline) -> Iterator[Fault]:
    named = [item for item in history.of("message", "call") if isinstance(item.value.get("id"), str)]
    for count, item in enumerate(named):
        if any(item.value["id"] == earlier.value["id"] for earlier in named[:count]):
            yield Fault("repeated-item-id", item)


def _unprompted(history: Outline, continued: bool) -> Iterator[Fault]:
    for at in {call.at for call in history.calls}:
        speakers = [role for role in history.roles[:at] if role != "system"]
        if speakers[-1] != "user" if speakers else not continued:
            yield Fault("unprompted-call", history.inside[at][0])


def _order(history: Outline, rules: Any, continued: bool) -> Iterator[Fault]:
    heads = [inside[0] for inside in history.inside]
    speakers = [head for head in heads if head.role in ("user", "assistant", "tool", "reasoning")]
    if rules.needs_user_first and not continued and speakers and speakers[0].role != "user":
        yield Fault("role-order", speakers[0])
    for head, after in zip(heads, [*history.roles[1:], "end"], strict=False):
        if head.role == "reasoning" and after in ("system", "user", "tool", "end"):
            yield Fault("stranded-reasoning", head)
        if rules.needs_role_order and f"{head.role} {after}" in (
            "tool user",
            "tool system",
            "assistant system",
        ):
            yield Fault("role-order", heads[head.at + 1])
