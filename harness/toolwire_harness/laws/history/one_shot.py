"""A rejected history is sent again at most once, and only when a strict repair or a cure can help."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from toolwire_harness.generators.dice import Dice
from toolwire_harness.laws.history import gateway
from toolwire_harness.laws.history.curing import chosen_demands, harms, known_needs
from toolwire_harness.laws.history.facts import HistoryFacts, SubjectError
from toolwire_harness.laws.history.law import history_law
from toolwire_harness.laws.law import Abstention
from toolwire_harness.oracles.history.demands import Demand
from toolwire_harness.spec.history import copied
from toolwire_harness.subjects.subject import Ability

_RECOVERABLE = (400, "tool_call_id  is not found")
_UNRECOVERABLE = (
    (400, "resource not found"),
    (400, "This model's maximum context length is 8192 tokens."),
    (500, _RECOVERABLE[1]),
)
_ALWAYS = 9


class _RejectionError(Exception):
    """As an SDK raises it."""

    def __init__(self, status: int, text: str) -> None:
        self.status_code, self.body = status, {"error": {"message": text}}


class _Staged(NamedTuple):
    sent: list[Any]
    removed: list[Any]  # what the caller was told is gone


def _check(facts: HistoryFacts) -> Iterator[str | Abstention]:
    if gateway.is_staged(facts):
        yield from gateway.resends_once(facts)
    if needs := known_needs(facts):
        yield from _first_sends(facts, needs)
    elif facts.is_own and not Dice.seeded(facts.trial.origin).chance(facts.effort.resends):
        yield Abstention("this run stages rejections for only a share of histories")
    else:
        yield from _sends(facts)
        yield from _cures(facts)


def _sends(facts: HistoryFacts) -> Iterator[str]:
    normal, strict = (repair.messages for repair in facts.repairs)
    expected = [normal] if strict == normal else [normal, strict]
    if (sent := _stage(facts, _RECOVERABLE, _ALWAYS).sent) != expected:
        yield f"a recoverable error led to {len(sent)} send(s), which are not the {len(expected)} expected"
    for error in _UNRECOVERABLE if facts.is_short else ():
        if _stage(facts, error, _ALWAYS).sent != [normal]:
            yield f"an error that no repair can mend led to a resend: {error}"


def _first_sends(facts: HistoryFacts, needs: list[Demand]) -> Iterator[str]:
    sent = _stage(facts, _RECOVERABLE, _ALWAYS).sent
    if len(sent) != 1 + (facts.output != facts.repairs[0].messages):
        yield f"a history that its target cures was sent {len(sent)} time(s)"
    for plain, cured in zip((facts.moved, facts.after), map(facts.outline, sent), strict=False):
        replaced = [message for message in plain.messages if not message.get("reasoning_content")]
        for demand in needs:
            yield from (f"{it}, for the target" for it in harms(facts, plain, cured, demand, replaced))


def _cures(facts: HistoryFacts) -> Iterator[str]:
    for demand in chosen_demands(facts):
        sent, removed = _stage(facts, (400, demand.error), 1)
        if sent[1:] == sent[:1]:
            yield "the same history was sent twice"
        if sent[-1] != facts.output or not demand.is_met(facts.after):
            objections = harms(facts, facts.after, facts.outline(sent[-1]), demand, removed)
            yield from (f"{objection} after {demand.error!r}" for objection in objections)


def _stage(facts: HistoryFacts, error: tuple[int, str], refusals: int) -> _Staged:
    """Send the history to a provider that rejects so many requests with this status and text."""
    sent, repairs, given = list[Any](), list[Any](), copied(facts.trial.messages)

    def send(messages: list[Any]) -> None:
        sent.append(messages)
        if len(sent) <= refusals:
            raise _RejectionError(*error)

    try:
        facts.call("the resend", facts.repairer.send, send, given, on_repair=repairs.append)
    except SubjectError as raised:
        if not isinstance(raised.__cause__, _RejectionError):
            raise
    if given != facts.trial.messages:
        raise SubjectError("the resend changed its input")
    return _Staged(sent, facts.removed(change for repair in repairs for change in repair.changes))


LAW = history_law("one-shot", _check, needs=Ability.RESEND)
