"""What one schema adds to a report's counts, scorecard and coverage."""

from collections.abc import Sequence
from itertools import combinations

from toolwire_harness.findings.finding import Failure
from toolwire_harness.findings.report import Report, Score
from toolwire_harness.laws.schema import conformance, widening
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.words import Words
from toolwire_harness.spec.drafts import KEYWORDS, UNIONS
from toolwire_harness.spec.index import reachable

_DESCRIBING = {"properties", "items", "prefixItems", "additionalProperties", "then", "else", "allOf", *UNIONS}


def score_schema(report: Report, results: Sequence[tuple[SchemaFacts, list[Failure]]], stored: bool) -> None:
    """The schema counts once, however many targets it met."""
    if not (results := [(facts, failures) for facts, failures in results if not facts.declined]):
        return
    for facts, failures in results:
        _score_pair(report, facts, {failure.law for failure in failures})
    count_schema(report, [facts for facts, _ in results], stored)
    counts = report.counts
    for evidence in {id(f.evidence): f.evidence for f, _ in results if f.output is not None}.values():
        counts["accepted_instances"] += len(evidence.accepted)
        counts["rejected_instances"] += len(evidence.rejected)
        counts["hypothesis_arguments"] += evidence.from_hypothesis
        counts["cross_checks"] += evidence.cross_checks
        counts["disagreements"] += len(evidence.disagreements)
        report.disagreements += [d | {"origin": results[0][0].trial.origin} for d in evidence.disagreements]
        counts["abstentions"] += evidence.abstentions


def count_schema(report: Report, trials: Sequence[SchemaFacts], stored: bool) -> None:
    coverage = report.coverage
    report.counts["schemas"] += 1
    report.counts["corpus_schemas"] += stored
    groups = [sorted(KEYWORDS.intersection(node)) for node in trials[-1].original.written.index.nodes]
    coverage.keywords.update({keyword for group in groups for keyword in group})
    coverage.keyword_pairs.update({f"{a} {b}" for group in groups for a, b in combinations(group, 2)})
    codes = {code for facts in trials for code, *_ in facts.outcome.changes or ()}
    coverage.change_codes.update(codes)
    coverage.corpus_change_codes.update(codes if stored else ())


def score_result(report: Report, facts: SchemaFacts, broken: set[str]) -> Score:
    """What counts alike for a wire schema and for a codec. `broken` names the laws that failed."""
    score, refused = report.score(facts.trial.target.name), conformance.LAW.name in broken
    score.schemas += 1
    score.crashed += facts.outcome.fault is not None
    score.changed += facts.output is not None and facts.changed
    score.refused += refused
    for _, complaint in () if refused or facts.output is None else facts.complaints:
        report.counts["abstentions" if complaint is None else "outside_opinions"] += 1
    return score


def _score_pair(report: Report, facts: SchemaFacts, broken: set[str]) -> None:
    counts, score = report.counts, score_result(report, facts, broken)
    counts["pairs"] += 1
    if facts.engine_arguments:
        counts.update(engine_arguments=facts.engine_arguments, engine_limits=bool(facts.engine_limits))
    if facts.output is None:
        counts["failed"] += 1
        return
    refused, narrowed = conformance.LAW.name in broken, widening.LAW.name in broken
    score.narrowed += narrowed
    score.names_lost += facts.changed and _loses_names(facts)
    score.rejected_by_original += facts.evidence.near_misses
    score.rejected_by_both += facts.evidence.near_misses_caught
    if narrowed or (
        facts.wire.judge is None and facts.wire.flaw and (refused or facts.wire.flaw[0] != "pattern")
    ):
        counts["failed"] += 1
    else:
        counts["unchanged" if facts.same else facts.evidence.standing] += 1


def _loses_names(facts: SchemaFacts) -> bool:
    """Whether the model no longer reads the name of some parameter, at any depth."""
    index, words = facts.original.written.index, Words(facts.wire.index, facts.outcome.guidance)
    own = index.draft.in_force
    nodes = reachable([index.root], lambda it: index.targets(it) + index.draft.children(own(it), _DESCRIBING))
    slots = (slot for node in nodes for slot in index.draft.slots(own(node)))
    return any(
        word == "properties" and at[key] is not False and not words.names(key) for word, at, key in slots
    )
