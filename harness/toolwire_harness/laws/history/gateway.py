"""The parts of `one-shot` and `preservation` that judge the gateway's resend after an error that names nothing."""

import json
from collections.abc import Iterator
from typing import Any

from toolwire import Target
from toolwire.gateway.exchange import Gateway
from toolwire_harness.laws.history.curing import losses
from toolwire_harness.laws.history.facts import HistoryFacts, running

_VAGUE = [
    (400, "Bad Request"),
    (422, "Request contains an invalid argument."),
    (500, "Failed to parse tool call"),
]
_OTHER = [
    (400, "resource not found"),
    (400, "temperature must be below 2"),
    (500, "Internal error"),
    (401, "No."),
]
_FIELDS = {"openai-responses": "input", "gemini": "contents"}
_HELD: dict[str, dict[str, Any]] = {
    "openai-responses": {"previous_response_id": "r"},
    "gemini": {"cachedContent": "c"},
    "anthropic": {"thread": {"type": "continue", "previous_message_id": "m"}},
}


def is_staged(facts: HistoryFacts) -> bool:
    """Whether a request can say all that the trial does. One history in four is worth the time."""
    can_say = not facts.trial.continued or facts.trial.format in _HELD
    return facts.is_own and can_say and (facts.lot % 4 == 0 or facts.is_short)


def resends_once(facts: HistoryFacts) -> Iterator[str]:
    first, after_other, second, third = _sends(facts)
    if after_other is not None:
        yield "the gateway resent after an error about something else"
    if third is not None:
        yield "the gateway resent twice"
    if second == first:
        yield "the gateway sent the same request again"
    if facts.faults(facts.outline(second or first)):
        yield "the gateway's last try after a vague error still breaks a rule"


def resend_losses(facts: HistoryFacts) -> Iterator[str]:
    """Beyond the strict repair, a resend that only guesses may lose nothing."""
    if (second := _sends(facts)[2]) is not None:
        yield from (
            f"in the gateway's resend, {it}" for it in losses(facts, facts.after, facts.outline(second), [])
        )


def _sends(facts: HistoryFacts) -> list[Any]:
    """The history that is sent first, and any after an error about something else and after two vague ones."""
    if (key := (_sends, facts)) not in facts.memo:
        with running("the gateway"):
            facts.memo[key] = _staged(facts)
    sent: list[Any] = facts.memo[key]
    return sent


def _staged(facts: HistoryFacts) -> list[Any]:
    trial, field = facts.trial, _FIELDS.get(facts.trial.format, "messages")
    request = {field: trial.messages, "temperature": 1, **(_HELD[trial.format] if trial.continued else {})}
    exchange = Gateway(trial.target or Target("none")).open(trial.format, json.dumps(request).encode())
    assert exchange
    errors = [_OTHER[facts.lot // 4 % len(_OTHER)], *[_VAGUE[facts.lot % len(_VAGUE)]] * 2]
    bodies = [exchange.body, *(exchange.resend(status, text.encode()) for status, text in errors)]
    first, *later = (body and json.loads(bytes(body))[field] for body in bodies)
    return [first or trial.messages, *later]
