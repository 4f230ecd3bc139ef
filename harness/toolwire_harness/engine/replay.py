"""Run one case again, thoroughly."""

import zlib
from collections import Counter
from collections.abc import Collection
from contextlib import closing, suppress

from toolwire import InputError
from toolwire_harness.engine.batches import run_inputs
from toolwire_harness.engine.budget import MOST_CASE_SECONDS
from toolwire_harness.engine.gate_settings import GateSettings, subject_for
from toolwire_harness.engine.plan import Plan, asked_of
from toolwire_harness.engine.shrinking import shrink, to_finding
from toolwire_harness.engine.sources.source import Input, trial_for
from toolwire_harness.findings.ranking import merge
from toolwire_harness.findings.report import Report
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.kinds import kind_of, kind_of_json
from toolwire_harness.subjects.subject import Subject
from toolwire_harness.subjects.terms import KnownFinding
from toolwire_harness.trials.effort import THOROUGH
from toolwire_harness.trials.schema import SchemaTrial
from toolwire_harness.trials.trial import Trial, unpack
from toolwire_harness.workers.tasks import StalledError, Worker


def read_trial(argument: str) -> Trial:
    """The trial in a finding's `reproduce` line."""
    try:
        parts = unpack(argument)
        return kind_of_json(parts).trial.from_json(parts)
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError, zlib.error) as error:
        raise InputError(f"this is not a case as a report prints it: {error}") from None


def subject_for_case(trial: Trial, settings: GateSettings, insisted: Collection[str]) -> Subject:
    """Settings without a bearing on this case are left out, and an error if they are `insisted` on."""
    kind = kind_of(trial)
    used = settings.for_job(kind.needs)
    for name in insisted:
        if getattr(used, name) != getattr(settings, name):
            flag = f"--{name.replace('_', '-')}"
            raise InputError(
                f"{flag} has no effect here: it takes no case with `{kind.member}` for this subject"
            )
    return subject_for(used)


def mended_findings(report: Report, subject: Subject) -> dict[str, KnownFinding]:
    """A run may miss a known finding by chance, so the case that the baseline keeps for it decides."""
    baseline = subject.terms.baseline
    if subject.against or report.interrupted or report.failed_fast:
        return {}
    seen, mended = {finding.id for finding in report.gating.known_findings}, {}
    for id, known in baseline.items():
        if (
            id in seen
            or not known.case
            or (kind := kind_of(trial := read_trial(known.case))).needs not in subject.can
        ):
            continue
        again = replay_in_worker([trial], subject)
        # The case may still break the law for another known cause.
        left = {finding.id for finding in again.findings if finding.law == known.law}
        if again.verdicts.of(kind.name, known.law).judged and left <= baseline.keys() - {id}:
            mended[id] = known
    return mended


def replay_in_worker(trials: Input, subject: Subject) -> Report:
    # A thorough trial takes several times as long as one of a run.
    with closing(Worker(4 * MOST_CASE_SECONDS)) as worker:
        for shrinks in (True, False):  # A smaller case that stalls must not cost the finding.
            with suppress(StalledError):
                return worker.call(replay, trials, subject, shrinks)
    return Report(subject.name, counts=Counter(stalled=1), stalled=["this case"])


def replay(trials: Input, subject: Subject, shrinks: bool = True) -> Report:
    trials = [trial_for(subject, t, keep_extras=False) if type(t) is SchemaTrial else t for t in trials]
    with Bench(subject) as bench:
        part = run_inputs(bench, Plan((), subject, effort=THOROUGH), [trials])
        smallest = part.failures
        if shrinks:
            smallest = [small for failure in smallest for small in shrink(bench, failure, THOROUGH)]
    part.report.subject, part.report.asked = subject.name, asked_of(subject)
    findings = merge([to_finding(failure, subject) for failure in smallest])
    part.report.findings = [it for it in findings if not it.is_named_by(subject.terms.ignored)]
    part.report.gating.ignored = len(findings) - len(part.report.findings)
    return part.report
