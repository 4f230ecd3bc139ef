"""The part of `one-shot` that judges what is sent: the cures that a target needs, and those that an error asks for."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from toolwire_harness.laws.history.attribution import answers
from toolwire_harness.laws.history.facts import HistoryFacts
from toolwire_harness.oracles.history import demands
from toolwire_harness.oracles.history.demands import Demand, words_of
from toolwire_harness.spec.history import PAIR, Item, Outline, strings

_SPOKEN_FIELDS = ("role", "content", "parts", "tool_calls", "type", "id")


def known_needs(facts: HistoryFacts) -> list[Demand]:
    """The demands that the target is known to make of this history, and that it does not meet."""
    before, rules = facts.before, facts.rules
    if facts.trial.format not in ("openai-chat", "gemini"):
        return []
    is_thinking = any(message.get("reasoning_content") for message in before.messages)
    is_signing = any(map(demands.signature, {call.at: call for call in reversed(before.calls)}.values()))
    is_signing |= any(map(demands.signature, before.items)) and facts.trial.format == "gemini"
    known: dict[object, bool] = {
        demands.has_reasoning: rules.needs_reasoning_content and is_thinking,
        demands.has_signatures: rules.needs_thought_signatures and is_signing,
    }
    return [it for it in demands.DEMANDS if known.get(it.is_met) and not it.is_met(before)]


def chosen_demands(facts: HistoryFacts) -> list[Demand]:
    """One demand that the strict repair does not meet, and one that it may. Each history gets others."""
    fitting = [it for it in demands.DEMANDS if facts.trial.format in (it.formats or (facts.trial.format,))]
    turn = facts.lot % len(fitting)
    fitting = fitting[turn:] + fitting[:turn]
    return [fitting[0], *islice((it for it in fitting[1:] if not it.is_met(facts.after)), 1)]


def harms(
    facts: HistoryFacts, plain: Outline, cured: Outline, demand: Demand, removed: list[Any]
) -> Iterator[str]:
    """What is wrong with a cured history, given the same history without the cure."""
    if not demand.is_met(cured):
        yield "the demand is not met"
    codes = {code for code, _ in facts.faults(cured)} - {code for code, _ in facts.faults(plain)}
    yield from (f"the cure led to {code}" for code in codes)
    yield from losses(facts, plain, cured, removed, demand.gives_up)


def losses(
    facts: HistoryFacts,
    plain: Outline,
    sent: Outline,
    removed: list[Any],
    gives_up: Callable[[Item], bool] = lambda item: False,
) -> Iterator[str]:
    """What a cure or a resend has lost beyond the repair that it starts from, and not recorded as `removed`."""
    said = iter(words_of(sent))
    if not all(word in said for word in words_of(facts.before)):
        yield "a text was lost or reordered"
    if _pairs(plain) - _pairs(sent):
        yield "a call or a result was lost, or paired otherwise"
    for item in plain.of("signed", "other"):
        # An item of its own may get another id, and the fields that it lacked.
        fields = {key: value for key, value in item.value.items() if key != "id"}
        is_kept = any(fields.items() <= it.value.items() for it in sent.of(item.kind))
        if not is_kept and not (gives_up(item) and item.value in removed):
            yield f"a {item.kind} block is gone"
    others = [
        it for head in plain.of("message") for key, it in head.value.items() if key not in _SPOKEN_FIELDS
    ]
    if not {*strings(sent.messages), *strings(removed)}.issuperset(strings(others)):
        yield "a field is gone and not recorded"


def _pairs(history: Outline) -> set[tuple[Any, ...]]:
    """Each word of a call and its true result. A server's call is left out: once the user speaks, it needs a result."""
    return {
        (call.value.get(PAIR), word)
        for call, result in answers(history)
        if call.value.get(PAIR) == result.value.get(PAIR) and not call.is_servers
        for word in ("", *call.words, *result.words)
        if word not in (call.name, call.id)
    }
