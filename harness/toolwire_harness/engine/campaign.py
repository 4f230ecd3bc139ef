"""Run a plan on several cores."""

import itertools
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing.connection import wait
from typing import Any

from toolwire_harness.corpus import Case
from toolwire_harness.engine.batches import Batch, size_class
from toolwire_harness.engine.budget import Budget, Work
from toolwire_harness.engine.collector import Collector
from toolwire_harness.engine.jobs import Job, Searching
from toolwire_harness.engine.member import Member
from toolwire_harness.engine.plan import BATCH_SIZE, Plan
from toolwire_harness.engine.pool import Pool
from toolwire_harness.engine.sources.corpus import SCHEMA_CASES
from toolwire_harness.engine.sources.source import Stored
from toolwire_harness.engine.sources.table import STORED
from toolwire_harness.findings.report import Report
from toolwire_harness.generators.dice import Dice
from toolwire_harness.workers.tasks import WorkerError

Progress = Callable[[Report], None]  # gets the report so far, now and then

_CASES_PER_BATCH = 20
_TICK_SECONDS = 0.2


def run(plan: Plan, progress: Progress | None = None, cases: Sequence[Case] | None = None) -> Report:
    """Replay the corpus, or else `cases`, and generate. Ctrl-C ends the run and keeps what it found."""
    pool = Pool.read(plan.pool) if plan.pool else Pool()
    return _Campaign(replace(plan, pooled=tuple(pool.entries())), pool, cases).run(progress)


class _Campaign:
    def __init__(self, plan: Plan, pool: Pool, cases: Sequence[Case] | None) -> None:
        self._budget = Budget(plan)
        stored = _stored_batches(plan, cases)
        self._members = [Member(plan, self._budget) for _ in range(plan.jobs)]
        self._collector = Collector(plan, self._budget, pool, sum(batch.count for batch in stored))
        self._batches = {Work.REPLAYING: iter(stored), Work.GENERATING: _generated_batches(plan)}
        self._begun: list[Searching] = []
        self._must_replay = plan.whole_corpus

    def run(self, progress: Progress | None) -> Report:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
                for number in (signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])):
                    previous = signal.signal(number, lambda *_: self._budget.interrupt())
                    stack.callback(signal.signal, number, previous)
            for member in self._members:
                stack.callback(member.worker.close)
            try:
                self._drive(progress)
            except WorkerError as error:
                if not self._budget.interrupted:  # The signal that stops a run may reach its workers too.
                    self._collector.note_lost_worker(str(error))
            return self._collector.finish()

    def _drive(self, progress: Progress | None) -> None:
        shown_at = 0.0
        while not self._budget.interrupted:
            for member in self._members:
                if not member.job and (job := self._next_job()):
                    member.start(job)
            if not (busy := [member for member in self._members if member.job]) or self._is_over():
                break
            ready = wait([member.worker.messages for member in busy], _TICK_SECONDS)
            for member in busy:
                if member.worker.messages in ready:
                    member.listen()
                elif member.is_overdue:
                    member.give_up()
            self._take_parts()
            if progress and self._budget.spent - shown_at > _TICK_SECONDS:
                progress(self._collector.so_far())
                shown_at = self._budget.spent

    @property
    def _running(self) -> list[Job]:
        return [member.job for member in self._members if member.job]

    def _is_over(self) -> bool:
        """However short the budget, a run waits for its first input."""
        if self._collector.failed_fast:
            return self._budget.is_over or not self._collector.next_to_shrink(())
        is_replaying = any(job.work is Work.REPLAYING for job in self._running)
        is_owed = not self._collector.has_begun or (self._must_replay and is_replaying)
        return self._budget.is_over and not is_owed

    def _next_job(self) -> Job | None:
        running = self._running
        for work in self._budget.by_turn():
            if work is Work.SHRINKING:
                if shrinking := self._collector.next_to_shrink(running):
                    return shrinking
            elif not self._collector.failed_fast:
                for job in self._begun:
                    if job.work is work and not job.finished and job not in running:
                        return job
                if batch := next(self._batches[work], None):
                    self._begun.append(Searching(batch))
                    return self._begun[-1]
        return None

    def _take_parts(self) -> None:
        """Without a time limit they are taken in order, so that the number of workers changes no finding."""
        for job in list(self._begun):
            while job.parts:
                self._collector.take(job.parts.popleft(), stored=job.work is Work.REPLAYING)
            if job.finished:
                self._begun.remove(job)
            elif not self._budget.is_timed:
                break


def _stored_batches(plan: Plan, cases: Sequence[Case] | None) -> list[Batch]:
    stored: list[tuple[Stored, Sequence[Any]]]
    if cases is None:
        stored = [(source, source.cases(plan)) for source in STORED if source.needs in plan.subject.can]
    else:
        stored = [(SCHEMA_CASES, cases)]
    which, shards = plan.shard
    batches: list[Batch] = []
    for source, kept in stored:
        kept = sorted(kept, key=_size_class)
        for start in range(0, len(kept), _CASES_PER_BATCH)[which::shards]:
            batches.append(Batch(len(chosen := kept[start : start + _CASES_PER_BATCH]), source, chosen))
    # Runs that cannot finish the corpus should not all miss the same part of it.
    if plan.seconds is not None and not plan.whole_corpus:
        batches = Dice.seeded(plan.seed, "corpus").some(batches, len(batches))
    return sorted(batches, key=lambda batch: _size_class(batch.cases[-1]))


def _size_class(case: Any) -> int:
    return size_class(case.schema) if isinstance(case, Case) else 0


def _generated_batches(plan: Plan) -> Iterator[Batch]:
    which, shards = plan.shard
    for position in itertools.count():
        count = BATCH_SIZE if plan.schemas is None else min(BATCH_SIZE, plan.schemas - position * BATCH_SIZE)
        if count <= 0:
            return
        yield Batch(count, number=position * shards + which)
