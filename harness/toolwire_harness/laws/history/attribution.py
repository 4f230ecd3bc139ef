"""The part of `preservation` that follows each result to the call that it answers after a repair.

A generated history tells the true pairs. Damage can forge a history that reads like an honest one, so a wrong pair
counts where the input speaks against it, and a lost one where the input leaves no doubt.
"""

import json
import re
from collections.abc import Iterator
from itertools import groupby

from toolwire_harness.generators.histories.damage import STAND_INS
from toolwire_harness.laws.history.facts import HistoryFacts
from toolwire_harness.oracles.history.rules import is_continued, is_in_place
from toolwire_harness.spec.history import KEYED, PAIR, PAYLOADS, Item, Outline, strings

# What a strict repair may rewrite in a call or a result. The words in them are followed apart.
_MENDABLE = {"id", "call_id", "tool_call_id", "tool_use_id", "toolUseId", "type", *PAYLOADS, *KEYED}
# Ids that plainly come from a counter, and ids that plainly do not. Of any other, the law asks nothing.
_COUNTED = re.compile(r"[a-z_. :-]*[0-9]{1,3}(?:_[a-z]+)?")
_RANDOM = re.compile(r"(?=[A-Za-z0-9]*[0-9][A-Za-z])[A-Za-z0-9]{9}")


def is_same(old: Item, new: Item) -> bool:
    """Whether `new` is `old`, but for a mended id or a mended wrapping of the same words."""
    if old.kind != new.kind or any(new.value.get(k) != v for k, v in old.value.items() if k not in _MENDABLE):
        return False
    if old.value == new.value:
        return True
    if any(new.fields.get(k) != v for k, v in old.fields.items() if k not in _MENDABLE and v != ""):
        return False
    text = "\n".join(
        [*strings(new.value), json.dumps(new.fields.get("input", new.fields.get("args")))]
    ).replace("\\", "")
    is_named_alike = old.name == new.name or (old.is_gemini and not old.name)
    return is_named_alike and all(word.replace("\\", "") in text for word in old.words)


def is_random(item: Item) -> bool:
    return bool(_RANDOM.search(str(item.own_id)))


def answers(history: Outline) -> list[tuple[Item, Item]]:
    """Each result with the call that a model takes it to answer: the last before it that has its id.

    Where several of one message's calls share that, Gemini goes by the response's name, and then by their order.
    """
    pairs: list[tuple[Item, Item]] = []
    for result in history.results:
        calls = [it for it in history.calls if it.id == result.id != "" and history.precedes(it, result)]
        if calls := [call for call in calls if call.is_servers == result.is_servers]:
            taken = [call for call, _ in pairs] if result.is_gemini else calls
            waiting = [it for it in calls if it.at == calls[-1].at and it not in taken]
            named = [it for it in waiting if it.name == result.name]
            pairs.append(((named or waiting or calls[-1:])[0], result))
    return pairs


def wrong_answers(facts: HistoryFacts, after: Outline, *, strict: bool) -> Iterator[str]:
    before = facts.before
    for call, result in answers(after):
        made, claimed = result.value.get(PAIR), call.value.get(PAIR)
        if None in (made, claimed) or made == claimed:
            continue
        # A normal repair mends no id, and leaves a result that it cannot place where it is.
        if not strict and (len(_siblings(after, call)) > 1 or not after.is_behind(result, call)):
            continue
        readings = [
            (c, r) for c in before.calls if is_same(c, call) for r in before.results if is_same(r, result)
        ]
        if not strict and any(_follows_in_turn(before, r, c) for c, r in readings):
            continue
        objections = [next(_objections(facts, c, r), None) for c, r in readings]
        if objections and all(objections):
            yield f"a result went to a call that did not produce it, though {objections[0]}"


def _follows_in_turn(history: Outline, result: Item, call: Item) -> bool:
    is_tied = call.id == result.id and history.turn(call) == history.turn(result)
    return history.is_behind(result, call) or (is_tied and history.precedes(call, result))


def _objections(facts: HistoryFacts, call: Item, result: Item) -> Iterator[str]:
    """What in the input speaks against this pair."""
    before = facts.before
    is_tied = call.id == result.id != ""
    siblings = _siblings(before, call)
    stands = is_tied and is_in_place(before, facts.rules, result, call)
    if call.name and result.name and call.name != result.name and not stands:
        yield "it names another tool"
    if "" not in (call.own_id, result.own_id) and not is_tied:
        yield "their ids differ"
    if not is_tied and before.turn(call) != before.turn(result):
        yield "no id ties them, and they are of different turns"
    if before.precedes(result, call) and (
        _COUNTED.fullmatch(str(call.id)) or len(_namesakes(before, call)) > 1
    ):
        yield "it is older, under an id that recurs"
    if before.turn(call) != before.turn(result):
        if len(siblings) == 1 and any(_is_answered_in_place(before, call, it) for it in before.results):
            yield "that call had its own"
        if any(_is_answered_in_place(before, it, result) for it in before.calls):
            yield "it stood behind its own"
    if len(siblings) > 1 and not (result.name or stands) and _lacks_results(before, siblings):
        yield "there are fewer results than calls, so that its position tells nothing"


def _is_pair(call: Item, result: Item) -> bool:
    """Whether the result is the call's true and final word, and names no other tool."""
    is_true = call.value.get(PAIR) == result.value.get(PAIR) and call.is_servers == result.is_servers
    is_real = result.words and not any(word in STAND_INS for word in result.words)
    return bool(is_true and is_real and not result.is_running and len({call.name, result.name} - {""}) < 2)


def _is_answered_in_place(history: Outline, call: Item, result: Item) -> bool:
    behind = [it for it in history.results if it.id == call.id != "" and history.is_behind(it, call)]
    return behind == [result] and _is_pair(call, result) and len(_siblings(history, call)) == 1


def _namesakes(history: Outline, call: Item) -> list[Item]:
    return [other for other in history.calls if other.id == call.id and other.is_servers == call.is_servers]


def _siblings(history: Outline, call: Item) -> list[Item]:
    return [other for other in _namesakes(history, call) if history.turn(other) == history.turn(call)]


def _lacks_results(history: Outline, siblings: list[Item]) -> bool:
    first = siblings[0]
    later = [it for it in history.results if history.precedes(first, it)]
    results = [it for it in later if "" in (it.own_id, first.own_id) or it.id == first.id]
    return len(results) < len({it.value.get(PAIR) for it in siblings})


def lost_answers(facts: HistoryFacts) -> Iterator[str]:
    """A call that the input clearly ties to real results keeps one of them after a strict repair."""
    before, after = facts.before, facts.after
    kept, continued = answers(after), is_continued(before, facts.trial)
    for call, results in (*_tied_by_id(before, continued), *_tied_by_order(before)):
        if not any(is_same(call, c) and is_same(result, r) for c, r in kept for result in results):
            yield f"the real result in message {results[0].at} no longer answers its call"
    for result in before.results:
        others = [it for it in (*before.calls, *before.results) if it.id == result.id and it is not result]
        others += [it for it in before.calls if it.goes_by_name and it.name == result.name]
        is_held = result.own_id != "" and not others and continued
        if (result.is_notice or is_held) and not any(is_same(result, it) for it in after.results):
            yield f"the result in message {result.at}, which needs no call, was lost"


def _tied_by_id(history: Outline, continued: bool) -> Iterator[tuple[Item, list[Item]]]:
    """The only call with an id, where each result with that id is its own."""
    for call in history.calls:
        results = [it for it in history.results if it.id == call.id != ""]
        real = [it for it in results if _is_pair(call, it)]
        if not real or sum(it.id == call.id for it in history.calls) > 1:
            continue
        if any(it.value.get(PAIR) != call.value.get(PAIR) or it.is_running for it in results):
            continue
        if history.precedes(results[0], call):
            is_prompt = (
                real == results[:1] and real[0].at == call.at - 1 and not history.is_user_turn(real[0].at)
            )
            is_clear = is_random(call) and (len(results) == 1 or (is_prompt and not continued))
        else:
            is_clear = is_random(call) or len(results) == 1 or history.is_behind(real[0], call)
        if is_clear and all(it in real or set(it.words).intersection(STAND_INS) for it in results):
            yield call, real


def _tied_by_order(history: Outline) -> Iterator[tuple[Item, list[Item]]]:
    """Calls that are followed by their own results, one each and in order, even if all have one id or none."""
    parts = [it for it in history.of("call", "result") if not it.is_servers]
    for _, members in groupby(parts, history.turn):
        turn = list(members)
        calls, results = ([it for it in turn if it.kind == kind] for kind in ("call", "result"))
        if len(calls) != len(results) or not all(history.is_behind(r, c) for c in calls for r in results):
            continue
        pairs = list(zip(calls, results, strict=True))
        is_plain = len({it.id for it in calls}) in (1, len(calls))
        if is_plain and all(
            _is_pair(c, r) and (c.id == r.id != "" or _has_lost_id(history, c, r)) for c, r in pairs
        ):
            yield from ((call, [result]) for call, result in pairs)


def _has_lost_id(history: Outline, call: Item, result: Item) -> bool:
    """Whether one of them has lost its id, and the other's ties it to nothing else. Gemini's may be a name."""
    if call.goes_by_name and result.goes_by_name:
        namesakes = [it for it in history.of("call", "result") if it.name in (call.name, result.name)]
        return "" in (call.name, result.name) and namesakes == [call, result]
    is_alone = sum(it.id == (call.id or result.id) != "" for it in history.of("call", "result")) <= 1
    is_kin = result.type in ("", "tool_result", f"{call.type}_output")
    return "" in (call.id, result.id) and is_alone and is_kin
