"""A schema's codec as a kind of trial."""

from collections.abc import Sequence
from typing import Any

from toolwire_harness.findings.finding import Failure
from toolwire_harness.findings.report import Report
from toolwire_harness.findings.storage import store_schema
from toolwire_harness.laws.codec import decodability, round_trip
from toolwire_harness.laws.codec.facts import CodecFacts
from toolwire_harness.laws.codec.shrinking import codec_finding
from toolwire_harness.laws.law import Kind
from toolwire_harness.laws.schema import conformance, stability, totality
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.scoring import count_schema, score_result, score_schema
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.trials.codec import CodecTrial


def _score(report: Report, results: Sequence[tuple[SchemaFacts, list[Failure]]], stored: bool) -> None:
    """The schema may have met widening targets too, and still counts once."""
    if widened := [result for result in results if not isinstance(result[0], CodecFacts)]:
        score_schema(report, widened, stored)
    else:
        count_schema(report, [facts for facts, _ in results], stored)
    for facts, failures in results:
        if isinstance(facts, CodecFacts):
            _score_codec(report, facts, {failure.law for failure in failures})


def _score_codec(report: Report, facts: CodecFacts, broken: set[str]) -> None:
    score = score_result(report, facts, broken)
    score.narrowed += round_trip.LAW.name in broken
    report.counts.update(
        codecs=1,
        codec_arguments=len(facts.evidence.accepted),
        round_trips=facts.round_trips,
        wire_arguments=facts.wire_arguments,
        grammar_arguments=facts.grammar_arguments,
    )


CODECS: Kind[Any] = Kind(
    "codecs",
    CodecTrial,
    "keep_extras",
    Ability.SCHEMAS | Ability.CODECS,
    CodecFacts,
    (totality.LAW, round_trip.LAW, decodability.LAW, conformance.LAW, stability.LAW),
    _score,
    codec_finding,
    store_schema,
)
