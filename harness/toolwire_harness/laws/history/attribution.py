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
from toolwire_harness.spec.history import KEYED, PAIR, Item, Outline, strings

# What a strict repair may rewrite in a call or a result. The words in them are followed apart.
_MENDABLE = {
    "id",
    "call_id",
    "tool_call_id",
    "tool_use_id",
    "type",
    "function",
    "input",
    "arguments",
    "content",
    "output",
    "toolUseId",
    "args",
    "response",
    *KEYED,
}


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
        if not strict and any(before.is_behind(r, c) for c, r in readings):
            continue
        objections = [next(_objections(facts, c, r), None) for c, r in readings]
        if objections and all(objections):
            yield f"a result went to a call that did not produce it, though {objections[0]}"


def _objections(facts: HistoryFacts, call: Item, result: Item) -> Iterator[str]:
    """What in the input speaks against this pair."""
    before = facts.before
    is_tied = call.id == result.id != ""
    is_guess = not is_tied or len(_siblings(before, call)) > 1
    stands = is_tied and is_in_place(before, facts.rules, result, call)
    if call.name and result.name and call.name != result.name and not stands:
        yield "it names another tool"
    if "" not in (call.own_id, result.own_id) and not is_tied:
        yield "their ids differ"
    if not is_tied and result.type.endswith("_output") and not _is_kin(call, result):
        yield "no id ties them, and it is of another kind"
    if not is_tied and before.turn(call) != before.turn(result):
        yield "no id ties them, and they are of different turns"
    if (
        is_tied
        and before.precedes(result, call)
        and _may_recur(before, call)
        and _is_apart(before, result, call)
    ):
        yield "it is older, under an id that recurs"
    for own in before.results:
        is_answer = (
            own.id == call.id and _is_pair(call, own) and before.is_behind(own, call) and _is_real(own)
        )
        if is_answer and not is_guess and not own.is_running and (is_tied or call.id != ""):
            is_rerun = before.turn(own) == before.turn(result) and len(_namesakes(before, call)) == 1
            is_rerun = is_rerun and not _is_in_siblings_place(before, call, own, result)
            is_first = before.precedes(result, own) and stands
            if not (is_rerun or is_first or _has_rival(before, call)):
                yield "that call had its own"
    for maker in before.calls:
        is_home = _is_pair(maker, result) and maker.id == result.id and before.is_behind(result, maker)
        if is_home and before.turn(maker) != before.turn(call) and _is_only_one_behind(before, result, maker):
            yield "it stood behind its own"
    is_sole = (
        stands and sum(before.exchange(it) == before.exchange(call) for it in _siblings(before, call)) == 1
    )
    if is_guess and not (result.name or is_sole) and _lacks_results(before, call):
        yield "there are fewer results than calls, so that its position tells nothing"


def _is_in_siblings_place(history: Outline, call: Item, own: Item, result: Item) -> bool:
    """Whether each call of the exchange has a result in its place, and the one in another's has this call's id."""
    calls = [it for it in history.calls if history.exchange(it) == history.exchange(call)]
    results = [it for it in history.results if history.is_behind(it, call)]
    if len(calls) != len(results) or result not in results[results.index(own) + 1 :]:
        return False
    sibling = calls[results.index(result)]
    is_unanswered = sibling.id != "" and not any(it.id in (sibling.id, "") for it in history.results)
    is_plain = not any(it.is_servers or it.is_gemini for it in (*calls, *results))
    return is_plain and is_unanswered and calls.index(call) == results.index(own) and not result.name


def _is_pair(call: Item, result: Item) -> bool:
    return bool(call.value.get(PAIR) == result.value.get(PAIR) and call.is_servers == result.is_servers)


def _is_kin(call: Item, result: Item) -> bool:
    return result.type in ("", "tool_result", f"{call.type}_output", call.type.replace("_call", "_output"))


def _is_real(result: Item) -> bool:
    return not any(word in STAND_INS for word in result.words)


def _namesakes(history: Outline, call: Item) -> list[Item]:
    return [other for other in history.calls if other.id == call.id and other.is_servers == call.is_servers]


def _siblings(history: Outline, call: Item) -> list[Item]:
    return [other for other in _namesakes(history, call) if history.turn(other) == history.turn(call)]


def _has_rival(history: Outline, call: Item) -> bool:
    """Whether a call without an id was made at once with this one."""
    return any(other.id == "" and history.turn(other) == history.turn(call) for other in history.calls)


def _is_only_one_behind(history: Outline, result: Item, call: Item) -> bool:
    return [it for it in history.results if it.id == result.id and history.is_behind(it, call)] == [result]


def _may_recur(history: Outline, call: Item) -> bool:
    is_counted = re.search(r"(:[0-9]+|(^|[^A-Za-z0-9])0)$", str(call.id))
    return bool(is_counted) or len(_namesakes(history, call)) > 1


def _is_apart(history: Outline, result: Item, call: Item) -> bool:
    return history.turn(call) > history.turn(result) + 1 or any(
        map(history.is_user_turn, range(result.at, call.at))
    )


def _lacks_results(history: Outline, call: Item) -> bool:
    """Whether more of the calls that cannot be told from this one were made than there are results left for them."""
    siblings = _siblings(history, call)
    calls = {it.value.get(PAIR) for it in siblings}
    later = [it for it in history.results if history.precedes(siblings[0], it)]
    results = [it for it in later if "" in (it.own_id, call.own_id) or it.id == call.id]
    return len(results) < len(calls)


def lost_answers(facts: HistoryFacts) -> Iterator[str]:
    """A result that the input clearly ties to a call has to answer it after a strict repair."""
    before, after = facts.before, facts.after
    kept = answers(after)
    for call, result in (*_tied_by_id(facts), *_tied_by_turn(before), *_tied_to_copies(before)):
        if not any(is_same(call, c) and is_same(result, r) for c, r in kept):
            yield f"the real result in message {result.at} no longer answers its call"
    for result in before.results:
        others = [it for it in (*before.calls, *before.results) if it.id == result.id and it is not result]
        is_held = result.own_id != "" and not others and is_continued(before, facts.trial)
        if (result.is_notice or is_held) and not any(is_same(result, it) for it in after.results):
            yield f"the result in message {result.at}, which needs no call, was lost"


def _tied_by_id(facts: HistoryFacts) -> Iterator[tuple[Item, Item]]:
    before = facts.before
    for call in before.calls:
        results = [it for it in before.results if it.id == call.id != ""]
        copies = [it for it in before.calls if it.id == call.id]
        is_one = all(it.value == call.value and before.exchange(it) == before.exchange(call) for it in copies)
        if (
            not results
            or not is_one
            or not all(_is_pair(call, it) and it.name in ("", call.name) for it in results)
        ):
            continue
        first, is_counted = results[0], _may_recur(before, call)
        real = [it for it in results if _is_real(it)]
        if before.precedes(first, call):
            is_clear = len(copies) == 1 and not (is_counted and _is_apart(before, first, call))
            # It takes the place of a stand-in too, unless it may be another call's.
            is_doubtful = is_counted or _is_apart(before, first, call) or is_continued(before, facts.trial)
            if results != real and (is_doubtful or first.is_running):
                continue
            if is_clear and real == [first] and not (is_counted and first.is_running):
                yield call, first
        elif len(copies) > 1:
            yield from ((call, first) for _ in results if len(results) == 1)
        elif first.is_running:
            for earlier, result in zip([first, *results], results, strict=False):
                if not earlier.is_running or result.role != "user":
                    break
                yield call, result
        elif real and not any(it.is_running for it in results):
            yield from ((call, result) for result in _last_word(before, call, results, real))


def _tied_to_copies(history: Outline) -> Iterator[tuple[Item, Item]]:
    """Copies of a call in one turn have room for as many real results, if those come after them and together."""
    for call in history.calls:
        copies = [it for it in history.calls if it.id == call.id != ""]
        if len(copies) < 2 or call is not copies[0] or call.is_servers or call.is_gemini:
            continue
        results = [it for it in history.results if it.id == call.id]
        real = [it for it in results if _is_real(it)]
        if (
            all(it.value == call.value and history.turn(it) == history.turn(call) for it in copies)
            and all(_is_pair(call, it) and it.name in ("", call.name) and not it.is_running for it in results)
            and all(history.precedes(copies[-1], it) for it in results)
            and len(real) == len({str(it.words) for it in real}) in (1, len(copies))
            and (len(real) > 1 or results == real)
            and len({history.turn(it) for it in results}) == 1
        ):
            yield from ((call, result) for result in real)


def _last_word(history: Outline, call: Item, results: list[Item], real: list[Item]) -> list[Item]:
    """Which of several results stays: the last that says something before the model goes on."""
    prompt = [it for it in real if history.turn(it) == history.turn(real[0])]
    if call.goes_by_name and len(real) > 1:
        return []  # Each may be that of another call to the tool, which is gone.
    if len(real) > 1 and _may_be_mislabelled(history, call):
        return []
    if _may_recur(history, call):
        if history.turn(real[0]) != history.turn(results[0]):
            return []
        if not (prompt := [it for it in prompt if history.is_behind(it, call)]):
            return real[:1]
    full = [it for it in prompt if any(word.startswith("output") for word in it.words)]
    return (
        prompt
        if len(prompt) == 1
        else full[-1:]
        if full and set(prompt[prompt.index(full[-1]) + 1 :]) <= _slight(prompt)
        else []
    )


def _may_be_mislabelled(history: Outline, call: Item) -> bool:
    """Whether as many results as calls stand in its exchange, and yet another of those calls has none."""
    made = [
        it for it in history.calls if history.exchange(it) == history.exchange(call) and not it.is_servers
    ]
    ids = [it.id for it in history.results if history.is_behind(it, call) and not it.is_servers]
    return len(ids) == len(made) and any(it.id not in ids for it in made)


def _slight(results: list[Item]) -> set[Item]:
    return {
        it
        for it in results
        if it.words == ["cancelled"] or it.value.get("content", it.value.get("output")) == ""
    }


def _tied_by_turn(history: Outline) -> Iterator[tuple[Item, Item]]:
    """Whatever the ids, calls that are followed by one result each, in order or by name, keep those."""
    parts = [it for it in history.of("call", "result") if not it.is_servers]
    for _, members in groupby(parts, history.turn):
        turn = list(members)
        calls, results = ([it for it in turn if it.kind == kind] for kind in ("call", "result"))
        if len(calls) != len(results) or not all(history.is_behind(r, c) for c in calls for r in results):
            continue
        if len({it.name for it in calls}) == len(calls) and {it.name for it in calls} == {
            it.name for it in results
        }:
            results.sort(key=lambda result: [call.name for call in calls].index(result.name))
        pairs = list(zip(calls, results, strict=True))
        ids = [call.id or result.id for call, result in pairs]
        are_ids_shared = len({it.id for it in turn}) == 1
        are_ids_own = len(set(filter(None, ids))) == len([*filter(None, ids)])
        is_whole = all(
            _is_pair(c, r)
            and c.name in (r.name or c.name,)
            and _is_real(r)
            and (c.id == r.id != "" or _may_guess(history, c, r))
            for c, r in pairs
        )
        if is_whole and (are_ids_shared or are_ids_own):
            yield from pairs


def _may_guess(history: Outline, call: Item, result: Item) -> bool:
    """Whether one of them has lost its id, and the other's ties it to nothing else."""
    is_alone = sum(it.id == (call.id or result.id) != "" for it in history.of("call", "result")) <= 1
    return "" in (call.id, result.id) and is_alone and _is_kin(call, result)
