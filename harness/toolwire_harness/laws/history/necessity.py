"""A repair moves and renames only for a broken rule, and what it adds is needed and owns to being added."""

from collections.abc import Iterator

from toolwire_harness.laws.history.attribution import answers, is_same
from toolwire_harness.laws.history.facts import HistoryFacts
from toolwire_harness.laws.history.law import history_law
from toolwire_harness.oracles.history.rules import is_continued
from toolwire_harness.spec.history import PAIR, Item, Outline, strings

_BAD_IDS = {"illegal-id", "repeated-id"}
_UNPAIRED = _BAD_IDS | {f"{how}-result" for how in ("displaced", "early", "duplicate", "orphaned", "missing")}
_FAILURE_FLAGS = {
    "tool_result": ("is_error", True),
    "apply_patch_call_output": ("status", "failed"),
    "toolResult": ("status", "error"),
}


def _check(facts: HistoryFacts) -> Iterator[str]:
    before, after = facts.before, facts.after
    is_paired = _UNPAIRED.isdisjoint(code for code, _ in facts.faults(before))
    if facts.is_own and facts.moved is not before and is_paired:
        yield "the normal repair moved what was in its place"
    if after is not before:
        yield from _renamed(facts)
        yield from _added_tools(before, after)
        yield from _added_messages(facts)


def _renamed(facts: HistoryFacts) -> Iterator[str]:
    before = facts.before
    excused = [item for code, item in facts.faults(before) if code in _BAD_IDS]
    if is_continued(before, facts.trial):
        # The provider's own call may have taken the id of a result that it holds.
        answered = {result for _, result in answers(before)}
        held = {result.id for result in before.results if result not in answered}
        excused += [call for call in before.calls if call.id in held]
    for call in before.calls:
        ids = [_written_id(it) for it in facts.after.calls if is_same(call, it)]
        if call not in excused and _written_id(call) not in ids:
            yield f"a call of message {call.at} had a legal id and got another"


def _written_id(item: Item) -> object:
    return item.fields.get(item.id_field) or ""


def _added_tools(before: Outline, after: Outline) -> Iterator[str]:
    """Only in a generated history can an added result be told from a mended one: it has no pair's number."""
    for call, result in answers(after):
        was_there = [it for it in before.results if is_same(it, result)]
        is_old = any(it.words or it.value == result.value for it in was_there)
        if not any(is_same(it, call) for it in before.calls):
            if not any(it.is_notice for it in was_there) or result.name not in ("", call.name):
                yield "a call was made up"
        elif PAIR in call.value and PAIR not in result.value and not is_old:
            yield from _placeholder_faults(after, call, result)
    if sum(PAIR in call.value for call in after.calls) > len(before.calls):
        yield "a call was repeated"


def _placeholder_faults(history: Outline, call: Item, result: Item) -> Iterator[str]:
    is_running = call.is_servers and not any(map(history.is_user_turn, range(call.at, len(history.messages))))
    if call.is_async or is_running:
        yield "a call that may still be answered was said to have no result"
    if call.type.endswith("_call") and not call.key and not result.type.startswith(call.type[: -len("call")]):
        yield f"the result that was added for a {call.type} is of another kind"
    has_text = call.type not in ("computer_call", "tool_search_call")
    if has_text and not any("unavailable" in text for text in strings(result.value)):
        yield "an added result does not say that it is none"
    flag, failed = _FAILURE_FLAGS.get(result.type, ("", None))
    if result.fields.get(flag) != failed or "error" not in result.fields.get("response", ["error"]):
        yield "an added result passes for a success"


def _added_messages(facts: HistoryFacts) -> Iterator[str]:
    """Without any one added message, a rule would be broken. A user's may keep a turn, or tell of a loss."""
    before, after = facts.before, facts.after
    minds_roles = facts.trial.format in ("anthropic", "gemini", "bedrock") or facts.rules.needs_role_order
    is_prefill = after.roles[-1:] == ["assistant"] and not after.inside[-1][0].is_async
    if minds_roles and is_prefill and before.roles[-1:] in (["user"], ["tool"]):
        yield "the assistant's message has become a prefill"
    if minds_roles or facts.removed(facts.repairs[1].changes) or len(after.calls) > len(before.calls):
        return
    said = [item.value for item in before.of("text")]
    for at, (message, *inside) in enumerate(after.inside):
        if [it.kind for it in inside] == ["text"] and inside[0].value not in said:
            rest = after.messages[:at] + after.messages[at + 1 :]
            if rest and message.value.keys() <= {"role", "content"} and not facts.faults(facts.outline(rest)):
                yield f"the {message.role} message that was added at /{at} is not needed"


LAW = history_law("necessity", _check, opt_in=True)
