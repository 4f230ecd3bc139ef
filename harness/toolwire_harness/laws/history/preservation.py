"""What a repair may not lose, reorder, alter or hand to the wrong call."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from toolwire_harness.laws.history import gateway
from toolwire_harness.laws.history.attribution import is_same, lost_answers, wrong_answers
from toolwire_harness.laws.history.facts import HistoryFacts
from toolwire_harness.laws.history.law import history_law
from toolwire_harness.spec.history import CACHE_MARK, SEALS, Json, Kind, Outline, items, strings

canonical = json.JSONEncoder(sort_keys=True).encode


def _check(facts: HistoryFacts) -> Iterator[str]:
    before, (normal, strict) = facts.before, facts.repairs
    if facts.moved is not before:
        yield from _losses(facts, facts.moved, normal.changes)
        yield from wrong_answers(facts, facts.moved, strict=False)
        kinds: tuple[Kind, ...] = ("call", "result", "text", "unsigned", "other")
        if _tally(before, *kinds) != _tally(facts.moved, *kinds):
            yield "a normal repair did more than move"
    if (after := facts.after) is not before:
        yield from _losses(facts, after, strict.changes)
        yield from _tool_losses(facts, facts.removed(strict.changes))
        yield from wrong_answers(facts, after, strict=True)
        yield from lost_answers(facts)
        outputs = {word for result in before.results for word in result.words if word[-2:-1].isdigit()}
        if any(word in text for _, text in set(_spoken(after)) - set(_spoken(before)) for word in outputs):
            yield "a result's content became a message's text"
        if facts.is_own and _lost_orphan(facts) and not set(_spoken(after)) - set(_spoken(before)):
            yield "a result without a call is gone, and the model is not told"
    if gateway.is_staged(facts):
        yield from gateway.resend_losses(facts)
    for repair in facts.repairs if facts.marks else ():
        # Two marks that come to stand on one block are one.
        least = any(not it.is_blank for it in facts.outline(repair.messages).of("text", "call", "result"))
        if not least <= repr(repair.messages).count(repr(CACHE_MARK)) <= facts.marks:
            yield "a cache mark was lost or added"
    remaining = "\n".join(strings(after.messages)) if facts.trial.must_keep else ""
    yield from (f"{text!r} was lost" for text in facts.trial.must_keep if text not in remaining)


def _losses(facts: HistoryFacts, after: Outline, changes: Any) -> Iterator[str]:
    before = facts.before
    remaining = iter(_spoken(after))
    if not all(text in remaining for text in _spoken(before)):
        yield "a text was lost, altered, reordered or given to another role"
    if _tally(before, "signed") != _tally(after, "signed"):
        yield "signed thinking was lost or altered"
    kept = [item.value for item in after.items]
    if any(item.value not in kept for item in before.items if any(map(item.value.get, SEALS))):
        yield "a signed part was lost or altered"
    shells = [it for it in facts.removed(changes) if "role" in it and _may_go(it, before, after)]
    if lost := _fields(before) - _fields(after) - _fields(Outline(shells)):
        yield f"a message's field was lost: {min(lost)}"


def _may_go(message: Json, before: Outline, after: Outline) -> bool:
    """A message that held nothing but results goes with the first, or gives way to one that has its fields."""
    for first in items([message], "result")[:1]:
        was, now = (
            [it.at for it in history.results if it.value == first.value] for history in (before, after)
        )
        is_kept = len(was) == len(now) == 1 and first.role == after.roles[now[0]] == "user"
        return not is_kept or message.keys() - {"role"} <= after.messages[now[0]].keys()
    return False


def _tool_losses(facts: HistoryFacts, removed: list[Any]) -> Iterator[str]:
    before, after = facts.before, facts.after
    survivors = after.of("call", "result", "unsigned", "other")
    for item in before.of("call", "result", "unsigned", "other"):
        is_tool = item.kind in ("call", "result")
        if any(is_same(item, it) if is_tool else item.value == it.value for it in survivors):
            continue
        if item.kind in ("call", "other"):
            yield f"a {'call' if is_tool else 'block'} of message {item.at} was lost"
        elif item.value not in removed:
            yield f"a {'result' if is_tool else 'block'} of message {item.at} is gone and not recorded"


def _lost_orphan(facts: HistoryFacts) -> bool:
    """Whether a result is gone whose id no call and no other result has, where no id is missing."""
    ids = Counter(item.id for item in facts.before.of("call", "result"))
    orphans = [it for it in facts.before.results if ids[it.id] == 1 and "" not in ids]
    return any(not any(is_same(orphan, it) for it in facts.after.results) for orphan in orphans)


def _spoken(history: Outline) -> list[tuple[str, str]]:
    return [(item.role, canonical(item.value)) for item in history.of("text") if not item.is_blank]


def _fields(history: Outline) -> set[str]:
    return {
        canonical([name, value])
        for item in history.of("message", "call")
        for name, value in item.value.items()
        if value
        and name not in ("role", "content", "parts", "tool_calls", "type")
        # An item's id goes where another item, which may be a call, has the same.
        and (item.kind == "message" or (name == "id" and item.container is history.messages))
    }


def _tally(history: Outline, *kinds: Kind) -> Counter[str]:
    return Counter(
        canonical(it.value) for it in history.of(*kinds) if it.kind != "text" or it.value.get("text")
    )


LAW = history_law("preservation", _check)
