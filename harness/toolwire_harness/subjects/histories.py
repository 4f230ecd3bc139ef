"""How a history repair is run."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import toolwire
from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.spec.history import items
from toolwire_harness.subjects.runners import InChild
from toolwire_harness.workers.outcome import Declined


@dataclass(frozen=True)
class Repairer:
    """Functions that are called as toolwire's are."""

    repair: Callable[..., Any] = toolwire.repair_history
    send: Callable[..., Any] = toolwire.send_with_recovery
    close: Callable[[], None] = lambda: None  # stops whatever it started


class _RepairError(Exception):
    def __repr__(self) -> str:
        return str(self)


def outside_repairer(start: Callable[[], InChild]) -> Repairer:
    """Someone else's repair has one mode, and the laws hold that to what they ask of a strict repair."""
    runner = start()
    runner.run("[]", None, "openai-chat")  # One that cannot start is bad usage, and no finding.

    def repair(messages: list[Any], *, format: str, target: Any, continued: bool, strict: bool) -> Any:
        if continued:  # It has no way to learn that the provider holds the first part.
            raise Declined
        if not strict:
            return SimpleNamespace(messages=clone(messages), changes=[])
        before = clone(messages)
        outcome = runner.run(dumps(messages), target, format)
        if outcome.declined:
            raise Declined
        if outcome.fault or outcome.wire is None:
            raise _RepairError(outcome.fault and outcome.fault[1])
        after = json.loads(outcome.wire)
        if not isinstance(after, list) or not all(isinstance(message, dict) for message in after):
            raise _RepairError("nothing, but its result is not a list of messages")
        if outcome.mutated:
            messages[:] = json.loads(outcome.mutated)
        return SimpleNamespace(messages=after, changes=[] if after == before else _removable(before))

    return Repairer(repair, close=runner.close)


def _removable(messages: list[Any]) -> list[Any]:
    """It keeps no record of what it removes, so all that the laws let go on record counts as recorded."""
    carriers = [message for message in messages if items([message], "result")]
    parts = [item.value for item in items(messages, "result", "unsigned")]
    return [SimpleNamespace(removed=it) for it in (None, *carriers, *parts)]
