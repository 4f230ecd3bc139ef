"""The wire schema accepts the encoding of each declared argument, and that decodes to the argument."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.codec.facts import CodecFacts
from toolwire_harness.laws.codec.shrinking import one_for_each_cause, shrink_with_witness
from toolwire_harness.laws.law import NO_ARGUMENT, NOTHING_DECLARED, Law, Problem, Remark
from toolwire_harness.workers.outcome import gist


def _check(facts: CodecFacts) -> Sequence[Remark]:
    if facts.original.written.flaw and not facts.trial.keep_extras:
        return [NOTHING_DECLARED]
    facts.round_trips = len(facts.owed)
    if not facts.owed:
        return [NO_ARGUMENT]
    return one_for_each_cause(_problem_with(facts, argument) for argument in facts.owed)


def _problem_with(facts: CodecFacts, argument: Any) -> Problem | None:
    flaw, floor = _flaw(facts, argument), facts.original.floor
    if flaw and floor and facts.is_owed(argument) and floor.confirms(argument):
        return Problem(*flaw, argument)
    return None


def _flaw(facts: CodecFacts, argument: Any) -> tuple[str, str] | None:
    """A cause and a message."""
    wire, refusal, fault = facts.encoded(argument)
    if fault:
        return f"encode: {fault[0]}", f"`encode` failed: {fault[1]}"
    if refusal is not None:
        return f"encode refuses: {gist(refusal)}", f"`encode` refuses a valid argument: {refusal[:300]}"
    judge = facts.wire.judge
    if judge and judge.accepts(wire) is False and judge.confirms(wire) is False:
        keyword, words = judge.objection(wire)
        return f"wire schema rejects: {keyword}", f"The wire schema rejects the encoding: {words[:300]}"
    back, refusal, fault = facts.decoded(wire)
    if fault:
        return f"decode: {fault[0]}", f"`decode` failed: {fault[1]}"
    if refusal is not None:
        return f"decode refuses: {gist(refusal)}", f"`decode` refuses {dumps(wire)[:200]}: {refusal[:300]}"
    if not _are_equal(back, argument):
        return (
            "comes back changed",
            f"It travels as {dumps(wire)[:200]} and comes back as {dumps(back)[:200]}",
        )
    return None


def _are_equal(one: Any, other: Any) -> bool:
    """As JSON values: 1.0 is 1, but `true` is not."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_are_equal(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_are_equal, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


LAW = Law(
    "round-trip",
    _check,
    partial(shrink_with_witness, _problem_with),
    partial(store_schema, witness_as="must_accept"),
    witness="The original accepts this argument, and it does not make the round trip",
)
