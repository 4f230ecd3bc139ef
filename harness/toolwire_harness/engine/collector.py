"""Adds up what the workers found, and chooses the failures to shrink."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from toolwire import InputError
from toolwire_harness.engine.batches import SHRINKS_PER_CAUSE, Part
from toolwire_harness.engine.budget import Budget
from toolwire_harness.engine.jobs import Job, Shrinking
from toolwire_harness.engine.plan import Plan, asked_of
from toolwire_harness.engine.pool import Pool
from toolwire_harness.engine.shrinking import to_finding
from toolwire_harness.findings.finding import HARNESS, ORDINARY, REAL_TOOL, UNUSUAL, Failure, Finding
from toolwire_harness.findings.ranking import folded, merge
from toolwire_harness.findings.report import Report
from toolwire_harness.generators.realistic.oddities import oddities
from toolwire_harness.subjects.terms import ALL

_MOST_CAUSES_SHRUNK = 120
_POOL_EVERY_SECONDS = 60.0


@dataclass
class _Cause:
    """The failures that have one law and one cause before they are shrunk."""

    inputs: Counter[int] = field(default_factory=Counter)  # failures, by what their input adds to the reach
    attempts: list[Shrinking] = field(default_factory=list)  # the plainest input first

    @property
    def reach(self) -> int:
        return sum(reach * count for reach, count in self.inputs.items())

    def offer(self, failure: Failure, oddness: tuple[int, int], *, may_shrink: bool) -> None:
        """A plainer input is always worth shrinking. Different witnesses may shrink to different causes."""
        most = 1 if failure.instance is None else SHRINKS_PER_CAUSE
        if len(self.attempts) < most or oddness < self.attempts[0].oddness:
            self.attempts.append(Shrinking(failure, oddness, finished=not may_shrink))
            self.attempts.sort(key=lambda attempt: attempt.oddness)


class Collector:
    def __init__(self, plan: Plan, budget: Budget, pool: Pool, stored_cases: int) -> None:
        self._report = Report(plan.subject.name, plan.seed, asked=asked_of(plan.subject))
        self._report.counts["corpus_skipped"] = stored_cases
        self._causes: dict[tuple[str, str], _Cause] = {}
        self._plan = plan
        self._budget = budget
        self._findings: dict[Shrinking, tuple[Failure, Finding]] = {}
        self._pool = pool
        self._pool_saved_at = 0.0
        self.has_begun = False
        for target in plan.targets:
            self._report.score(target.name)

    @property
    def failed_fast(self) -> bool:
        return self._report.failed_fast

    def take(self, part: Part, *, stored: bool) -> None:
        """A part is one input's."""
        if self.failed_fast:
            return  # What other workers found meanwhile depends on their number.
        self.has_begun = True
        self._report.add_tallies(part.report)
        self._report.counts["corpus_skipped"] -= stored
        for entry in part.learnt:
            self._pool.add(entry)
        if self._budget.spent - self._pool_saved_at > _POOL_EVERY_SECONDS:
            self._save_pool()
        self._report.failed_fast = self._plan.fail_fast and self._has_news(part)
        for failure in part.failures:
            is_new = (key := (failure.law, failure.cause)) not in self._causes
            odd = (
                ()
                if self._plan.subject.terms.inputs == ALL
                else oddities(getattr(failure.trial, "schema", None))
            )
            oddness = max(ORDINARY - part.reach, 0), len(odd)
            may_shrink = not is_new or len(self._causes) < _MOST_CAUSES_SHRUNK
            self._causes.setdefault(key, _Cause()).offer(failure, oddness, may_shrink=may_shrink)
        for key, count in part.causes.items():
            self._causes[key].inputs[part.reach] += count

    def next_to_shrink(self, running: Collection[Job]) -> Shrinking | None:
        """Each cause's plainest failure comes before any other, and a common cause before a rare one."""
        waiting = {
            attempt: (position, attempt.turns, -cause.reach)
            for cause in self._causes.values()
            for position, attempt in enumerate(cause.attempts)
            if not attempt.finished and attempt not in running
        }
        return min(waiting, key=waiting.__getitem__, default=None)

    def note_lost_worker(self, words: str) -> None:
        self._report.interrupted = True
        message = f"The run ended after {self._report.counts['schemas']:,} schemas. {words}"
        self._report.findings.append(Finding(HARNESS, None, message, "worker died"))

    def so_far(self) -> Report:
        """What to keep if the run goes no further."""
        return replace(self._summed(), interrupted=True)

    def finish(self) -> Report:
        self._save_pool()
        return replace(self._summed(), interrupted=self._report.interrupted or self._budget.interrupted)

    def _has_news(self, part: Part) -> bool:
        """Whether a failure is a known or ignored finding shows only once it is shrunk."""
        terms = self._plan.subject.terms
        if not (terms.ignored or terms.updates_baseline or terms.baseline):
            return bool(part.failures)
        report = self._summed()
        return len(report.findings) > len(report.unshrunk)

    def _save_pool(self) -> None:
        """A failure to write it must not cost the findings."""
        self._pool_saved_at, self._report.pool_error = self._budget.spent, ""
        if self._plan.pool:
            try:
                self._pool.write(self._plan.pool)
            except (InputError, OSError) as error:
                self._report.pool_error = str(error)

    def _finding(self, attempt: Shrinking) -> Finding:
        if attempt not in self._findings or self._findings[attempt][0] is not attempt.failure:
            self._findings[attempt] = attempt.failure, to_finding(attempt.failure, self._plan.subject)
        return self._findings[attempt][1]

    def _findings_of(self, cause: _Cause) -> Iterator[Finding]:
        """The plainest case stands for all the failures, but for those that were shrunk apart."""
        # A failure that is not yet shrunk has no settled cause, so it stands only where no other does.
        first, *others = [attempt for attempt in cause.attempts if attempt.shrunk] or cause.attempts[:1]
        yield replace(
            self._finding(first),
            occurrences=cause.inputs.total() - len(others),
            reach=cause.reach - len(others),
            real_tools=cause.inputs[REAL_TOOL],
            unusual=max(cause.inputs) == UNUSUAL,
        )
        for other in others:
            yield replace(self._finding(other), unusual=other.oddness[0] == ORDINARY - UNUSUAL)
        for attempt in cause.attempts:
            yield from (to_finding(crash, self._plan.subject) for crash in attempt.crashes)

    def _summed(self) -> Report:
        terms, gating = self._plan.subject.terms, self._report.gating
        found = (finding for cause in self._causes.values() for finding in self._findings_of(cause))
        merged = merge([*self._report.findings, *found])
        named = {finding.id for finding in merged if finding.is_named_by(terms.ignored)}
        # The other symptoms of a bug go with its id.
        symptoms = {other.id for first in folded(merged) if first.id in terms.ignored for other in first.also}
        left = [it for it in merged if it.id not in named | symptoms]
        known = [
            it for it in left if it.law != HARNESS and (terms.updates_baseline or it.id in terms.baseline)
        ]
        left = [it for it in left if it not in known]
        side_effects = [] if self._plan.fail_fast else gating.side_effects_among(left)
        return replace(
            self._report,
            gating=replace(gating, known_findings=known, ignored=len(named), side_effects=side_effects),
            findings=folded([it for it in left if it not in side_effects]),
            seconds=self._budget.spent,
        )
