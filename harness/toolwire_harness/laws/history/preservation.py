"""What a repair may not lose, reorder, alter or hand to the wrong call."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from toolwire_harness.laws.history.attribution import is_same, lost_answers, wrong_answers
from toolwire_harness.laws.history.facts import HistoryFacts
from toolwire_harness.laws.history.law import history_law
from toolwire_harness.spec.history import SEALS, Kind, Outline, items, strings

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
        yield from _tool_losses(facts, [change.removed for change in strict.changes if change.removed])
        yield from wrong_answers(facts, after, strict=True)
        yield from lost_answers(facts)
        outputs = {word for result in before.results for word in result.words if word[-2:-1].isdigit()}
        if any(word in text for _, text in set(_spoken(after)) - set(_spoken(before)) for word in outputs):
            yield "a result's content became a message's text"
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
    # A message that held nothing but results goes when those do.
    removed = [change.removed for change in changes if change.removed and "role" in change.removed]
    shells = [it for it in removed if items([it], "result")]
    if lost := _fields(before) - _fields(after) - _fields(Outline(shells)):
        yield f"a message's field was lost: {min(lost)}"
    # Another subject does not say which messages it removed.
    for shell in (it for it in shells if it["role"] == "user" and facts.is_own):
        first = items([shell], "result")[0]
        homes = [after.messages[it.at] for it in after.results if is_same(first, it)]
        is_unique = sum(it.id == first.id or is_same(first, it) for it in before.results) == len(homes) == 1
        if is_unique and homes[0].get("role") == "user" and (names := shell.keys() - homes[0].keys()):
            yield f"a message's field did not go along with its results: {min(names)}"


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
