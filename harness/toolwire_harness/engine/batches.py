"""A run is cut into batches. What a batch does depends on the plan alone, never on who runs it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from toolwire import InputError
from toolwire_harness.engine import reach
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.pool import LONGEST_ENTRY, Entry
from toolwire_harness.engine.sources.pooled import FROM_POOL, text_of
from toolwire_harness.engine.sources.random_schemas import AS_A_LIBRARY, FROM_HYPOTHESIS
from toolwire_harness.engine.sources.source import Input, Stored
from toolwire_harness.engine.sources.table import GENERATED
from toolwire_harness.findings.finding import (
    HARNESS,
    ORDINARY,
    REAL_TOOL,
    REGRESSION,
    UNUSUAL,
    Failure,
    is_real_tool,
)
from toolwire_harness.findings.report import Report
from toolwire_harness.generators.realistic.oddities import constructs
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.facts import Facts
from toolwire_harness.laws.kinds import Judgement, facts_of, kind_of
from toolwire_harness.subjects.terms import ALL
from toolwire_harness.trials.schema import SchemaTrial
from toolwire_harness.trials.trial import Trial
from toolwire_harness.workers import stalls
from toolwire_harness.workers.outcome import describe_crash

SHRINKS_PER_CAUSE = 3


@dataclass(frozen=True)
class Batch:
    """Some `cases` of a stored `source`, or else the generated batch of this `number`."""

    count: int
    source: Stored | None = None
    cases: Sequence[Any] = ()
    number: int = 0

    def inputs(self, plan: Plan) -> list[Input]:
        if self.source:
            return [self.source.trials(plan, case) for case in self.cases]
        sources = (source for source in GENERATED if source.needs in plan.subject.can)
        inputs = (trials for source in sources for trials in source.inputs(plan, self.number, self.count))
        return sorted(inputs, key=lambda trials: size_class(getattr(trials[0], "schema", None)))


def size_class(value: Any) -> int:
    """Small cases come first. All ordinary ones are of one class, and each further class is twice as large."""
    return (len(repr(value)) // 2000).bit_length()


@dataclass
class Part:
    """What some inputs showed. It keeps a few failures of each cause, and counts the rest."""

    report: Report = field(default_factory=Report)
    failures: list[Failure] = field(default_factory=list)
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)
    learnt: list[Entry] = field(default_factory=list)
    reach: int = ORDINARY  # of the last input

    def keep(self, found: Iterable[Failure]) -> None:
        for cause, failure in {(f.law, f.cause): f for f in found}.items():
            self.causes[cause] += 1
            if self.causes[cause] <= SHRINKS_PER_CAUSE:
                self.failures.append(failure)

    @contextmanager
    def keeping_crashes(self, trial: Trial | None) -> Iterator[None]:
        """A subject's crash never rises this far, so what does is the harness's own. The run goes on."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # noqa: BLE001
            cause, words = describe_crash(error)
            message = (
                f"The harness crashed, which is a bug in toolwire and says nothing of the subject: {words}"
            )
            self.keep([Failure(HARNESS, trial, cause, message)])


def run_stored(bench: Bench, plan: Plan, source: Stored, cases: Sequence[Any]) -> Part:
    return run_inputs(bench, plan, (source.trials(plan, case) for case in cases), stored=True)


def run_inputs(bench: Bench, plan: Plan, inputs: Iterable[Input], stored: bool = False) -> Part:
    """Put each trial to the subject and to the laws, and keep the score."""
    part = Part()
    with part.keeping_crashes(None):
        for trials in inputs:
            part.report.counts["inputs"] += 1
            part.report.counts["hypothesis_schemas"] += any(FROM_HYPOTHESIS in it.origin for it in trials)
            part.reach = _reach(plan, trials[0], stored) if trials else UNUSUAL
            _put_to_laws(part, _put_to_subject(part, bench, plan, trials), stored)
    return part


def _reach(plan: Plan, trial: Trial, stored: bool) -> int:
    """How likely a user is to meet such an input. To a subject that asks for all inputs, none is unusual."""
    if not isinstance(trial, SchemaTrial):
        return ORDINARY
    if stored and trial.origin != FROM_POOL:
        return REAL_TOOL if is_real_tool(trial.origin) else REGRESSION
    return ORDINARY if plan.subject.terms.inputs == ALL or AS_A_LIBRARY in trial.origin else UNUSUAL


def _put_to_subject(part: Part, bench: Bench, plan: Plan, trials: Input) -> list[Facts[Any]]:
    known: list[Facts[Any]] = []
    memo: dict[Any, Any] = {}
    for trial in trials:
        stalls.restart()
        with part.keeping_crashes(trial):
            # Tracing is slow, so it is only for what a pool could take and does not hold yet.
            is_new = plan.pool and trial.origin != FROM_POOL
            text = text_of(trial) if is_new and isinstance(trial, SchemaTrial) else ""
            with reach.tracing() if 0 < len(text) <= LONGEST_ENTRY else nullcontext() as steps:
                known.append(facts := facts_of(bench, trial, plan.effort, plan.seed, memo))
            if steps is not None:
                part.learnt.append(Entry(text, tuple(reach.features(steps, facts))))
    return known


def _put_to_laws(part: Part, known: list[Facts[Any]], stored: bool) -> None:
    results = []
    for facts in known:
        stalls.restart()
        with part.keeping_crashes(facts.trial):
            results.append((facts, found := _judge(part, facts)))
            part.keep(found)
    if results:
        with part.keeping_crashes(results[0][0].trial):
            kind_of(*(facts.trial for facts, _ in results)).score(part.report, results, stored)


def _judge(part: Part, facts: Facts[Any]) -> list[Failure]:
    """Also counts the verdicts, and who else had a part in this trial."""
    judgement, counts, gating = Judgement(facts), part.report.counts, part.report.gating
    verdicts, kind = judgement.verdicts(), kind_of(facts.trial).name
    for law, failures, abstention in verdicts:
        part.report.verdicts.of(kind, law).count(bool(failures), abstention)
    gating.declined += facts.declined
    if facts.needs_work:
        counts[f"{kind}_to_mend_{'declined' if facts.declined else 'taken'}"] += 1
    gating.allowed += facts.has_allowed_narrowing
    if facts.against:
        about = constructs(facts.trial.schema) if isinstance(facts.trial, SchemaTrial) else frozenset()
        gating.note_old_version(judgement.old_faults(), judgement.mended, about, part.reach)
    if facts.against and facts.is_readable:
        where = "old_version_answers" if facts.against.is_readable else "old_version_silent"
        counts.update({where: 1, f"narrowed_where_{where}": int(judgement.narrows())})
    if facts.bench.subject.terms.validator:
        validator = facts.bench.all_oracles[-1]
        for oracle, complaint in vars(facts).get("complaints", ()):  # only if a law has asked for them
            if oracle is validator:
                counts["validator_silent" if complaint is None else "validator_answers"] += 1
    return [failure for verdict in verdicts for failure in verdict.failures]
