"""One worker of a run, and the time that it has spent on what."""

import time

from toolwire_harness.engine import jobs
from toolwire_harness.engine.batches import Part
from toolwire_harness.engine.budget import Budget
from toolwire_harness.engine.jobs import Job, Searching
from toolwire_harness.engine.plan import Plan
from toolwire_harness.workers.tasks import Returned, StalledError, Worker


class Member:
    def __init__(self, plan: Plan, budget: Budget) -> None:
        self.worker = Worker(budget.case_seconds)
        self.job: Job | None = None
        self._plan = plan
        self._budget = budget
        self._heard_at = 0.0
        self._has_plan = False
        self._first_wait = 0.0  # which includes starting the subject

    def start(self, job: Job) -> None:
        self.job, self._heard_at = job, time.monotonic()
        if self._has_plan:
            self.worker.start(*job.call(self._budget))
        else:
            self.worker.start(jobs.enter, self._plan)

    def listen(self) -> None:
        assert self.job is not None
        try:
            message = self.worker.receive()
        except StalledError:
            self.give_up()
            return
        waited = self._charge(self.job)
        if not self._has_plan:
            self._has_plan = True
            self.start(self.job)
        elif isinstance(message, Returned):
            self.job.returned(message.value)
            self.job = None
        else:
            self.job.take(message)
            if isinstance(message, Part):
                self._budget.note_wait(waited if self._first_wait else 0)
                self._first_wait = self._first_wait or waited

    @property
    def is_overdue(self) -> bool:
        """A worker that waits for a slow subject uses no CPU time, so the system does not end it."""
        if self._budget.is_patient or not (self._first_wait and isinstance(self.job, Searching)):
            return False
        return time.monotonic() - self._heard_at > max(self._budget.case_seconds, 2 * self._first_wait)

    def give_up(self) -> None:
        assert self.job is not None
        self._charge(self.job)
        self.worker.close()
        self.job.stalled()
        self.job, self._has_plan, self._first_wait = None, False, 0.0

    def _charge(self, job: Job) -> float:
        before, self._heard_at = self._heard_at, time.monotonic()
        self._budget.charge(job.work, self._heard_at - before)
        return self._heard_at - before
