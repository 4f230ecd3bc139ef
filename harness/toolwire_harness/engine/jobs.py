"""What a run hands to its workers. Each job has a half that runs there, and a half that takes in what that sends."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from toolwire_harness.engine.batches import Batch, Part, run_inputs
from toolwire_harness.engine.budget import Budget, Work
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.pool import Pool
from toolwire_harness.engine.shrinking import shrink
from toolwire_harness.engine.sources.source import Input
from toolwire_harness.findings.finding import Failure
from toolwire_harness.laws.bench import Bench
from toolwire_harness.workers import stalls
from toolwire_harness.workers.tasks import send

Call = tuple[Callable[..., Any], *tuple[Any, ...]]


class _InWorker:
    plan: ClassVar[Plan]
    bench: ClassVar[Bench]
    pool: ClassVar[Pool]
    inputs: ClassVar[dict[int, list[Input]]] = {}  # of the last generated batch, for its next turn


def enter(plan: Plan) -> None:
    """A worker's first task."""
    _InWorker.plan, _InWorker.bench, _InWorker.pool = plan, Bench(plan.subject), Pool(plan.pooled)


@dataclass(eq=False)
class Searching:
    """One batch. It goes on after a pause, and after an input on which it stalled."""

    batch: Batch
    parts: deque[Part] = field(default_factory=deque)  # not yet taken
    finished: bool = False
    _origins: list[str] = field(default_factory=list)  # of the inputs that are left in this turn
    _done: int = 0

    @property
    def work(self) -> Work:
        return Work.REPLAYING if self.batch.source else Work.GENERATING

    def call(self, budget: Budget) -> Call:
        self._origins = []
        return _search, self.batch, self._done, budget.end_of_turn(self.work)

    def take(self, message: Part | list[str]) -> None:
        if isinstance(message, Part):
            self.parts.append(message)
            self._done += 1
            del self._origins[:1]
        else:
            self._origins = message

    def returned(self, _: None) -> None:
        self.finished = not self._origins

    def stalled(self) -> None:
        """If its inputs were not even named, the whole batch is lost."""
        part = Part()
        part.report.counts["stalled"] = 1
        part.report.stalled = self._origins[:1] or [f"batch {self.batch.number}"]
        self.take(part)
        self.returned(None)


def _search(batch: Batch, done: int, until: float) -> None:
    plan, stored, inputs = _InWorker.plan, batch.source is not None, []
    with (crashed := Part()).keeping_crashes(None), stalls.paused():
        if stored:
            inputs = batch.inputs(plan)
        else:
            inputs = _InWorker.inputs.get(batch.number) or batch.inputs(plan)
            _InWorker.inputs = {batch.number: inputs}
    send([trials[0].origin if trials else "" for trials in inputs[done:]])
    if crashed.failures:
        send(crashed)
    for trials in inputs[done:]:
        part = run_inputs(_InWorker.bench, plan, [trials], stored)
        # Most reach nothing new, and need not travel to the parent.
        part.learnt = list(filter(None, map(_InWorker.pool.add, part.learnt)))
        send(part)
        if time.monotonic() > until or (plan.fail_fast and part.failures):
            break


@dataclass(eq=False)
class Shrinking:
    """One failure. If a turn is too short for it, it gets one that is twice as long."""

    failure: Failure  # the smallest so far
    oddness: tuple[int, int]  # of its input
    crashes: list[Failure] = field(default_factory=list)  # of the harness, if one ended the search
    shrunk: bool = False
    finished: bool = False
    turns: int = 0
    work = Work.SHRINKING

    def call(self, budget: Budget) -> Call:
        self.turns += 1
        return _shrink, self.failure, budget.end_of_turn(self.work, 2**self.turns)

    def take(self, smaller: Failure) -> None:
        self.failure = smaller

    def returned(self, result: tuple[list[Failure], bool]) -> None:
        (self.failure, *self.crashes), self.shrunk = result
        self.finished = self.shrunk or bool(self.crashes)

    def stalled(self) -> None:
        self.finished = True


def _shrink(failure: Failure, until: float) -> tuple[list[Failure], bool]:
    """Also gives whether it had the time that it needed."""
    was_stopped = False

    def stopped(best: Failure) -> bool:
        nonlocal failure, was_stopped
        if best is not failure:
            send(failure := best)
        was_stopped = time.monotonic() > until
        return was_stopped

    return shrink(_InWorker.bench, failure, _InWorker.plan.effort, stopped), not was_stopped


Job = Searching | Shrinking
