"""A trial's failures, and a report's account of its verdicts."""

from typing import Any

from toolwire_harness.findings.finding import Failure
from toolwire_harness.findings.report import Report
from toolwire_harness.generators.realistic.oddities import constructs
from toolwire_harness.laws.facts import Facts
from toolwire_harness.laws.kinds import Judgement, kind_of


def reported_failures(facts: Facts[Any], report: Report, reach: int) -> list[Failure]:
    judgement = Judgement(facts)
    verdicts = judgement.verdicts()
    for verdict in verdicts:
        tally = report.verdicts.of(kind_of(facts.trial).name, verdict.law)
        if verdict.failures:
            tally.broken += 1
        elif verdict.abstention:
            tally.abstained[verdict.abstention] += 1
        else:
            tally.held += 1
    gating = report.gating
    gating.declined += facts.declined
    gating.allowed += facts.has_allowed_narrowing
    if facts.against:
        found = (
            constructs(facts.trial.schema)
            if judgement.mended and hasattr(facts.trial, "schema")
            else frozenset()
        )
        gating.note_old_version(judgement.old_faults(), judgement.mended, found, reach)
    return [failure for verdict in verdicts for failure in verdict.failures]
