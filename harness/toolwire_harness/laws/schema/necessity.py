"""Nothing is given up needlessly: what conforms comes back equal, and only what a rule forces out is lost."""

import re
from collections.abc import Iterator
from functools import partial

from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.law import Law, Problem
from toolwire_harness.laws.schema.closing import opened_needlessly
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.fitting import check_fitting, check_recursion
from toolwire_harness.laws.schema.losses import Losses, losses_of
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.oracles.reading import read_wire
from toolwire_harness.oracles.reference.schemas import first_fault

_LONGEST_PUT_BACK, _MOST_PUT_BACK = 3_000, 3
_GIVES_WAY = re.compile(r'"(?:not|if|additionalProperties|unevaluated\w+)":\{')


def _check(facts: SchemaFacts) -> Iterator[Problem]:
    if not facts.changed:
        return
    if facts.original_fault is None:
        if facts.wire_schema != facts.trial.schema:
            yield Problem(
                "rewritten", "The reference checker accepts the schema, but it did not come back equal."
            )
        return
    yield from opened_needlessly(facts)
    if (losses := losses_of(facts)) is None:
        return
    for node, keyword in losses.missing_annotations:
        if keyword == "description" or losses.forced.takes_annotation(keyword, node[keyword]):
            yield Problem(
                keyword, f"No rule forces out this `{keyword}`, but it is gone: {dumps(node[keyword])[:100]}"
            )
    yield from check_fitting(facts, losses)
    yield from check_recursion(facts)
    if found := losses.needless:
        argument, keyword, words = found
        yield Problem(keyword, f"No rule forces out this constraint, but it is lost: {words[:300]}", argument)
    elif losses.loosened and losses.pruned:
        yield from _cut_needlessly(facts, losses)


def _cut_needlessly(facts: SchemaFacts, losses: Losses) -> Iterator[Problem]:
    """Where only the limit on depth or on properties presses, put cut parameters back and see if they fit."""
    target, wire = facts.trial.target, facts.wire_schema
    if len(facts.text) > _LONGEST_PUT_BACK:
        return
    roomy = dumps(losses.roomy)
    fault = first_fault(roomy, target)
    if fault is None or fault.setting not in ("max_depth", "max_properties"):
        return
    if first_fault(roomy, target.replace(**{fault.setting: None})):
        return
    # What gives way to a cut frees room, and the best use of that room is a search of its own.
    if fault.setting == "max_properties" and _GIVES_WAY.search(roomy):
        return
    kept = wire.get("properties", {})
    fields = losses.roomy.get("properties", {}).items()
    cut = [
        (name, field) for name, field in fields if kept.get(name) != field and '"$ref"' not in dumps(field)
    ]
    for name, field in cut[:_MOST_PUT_BACK]:
        restored = dumps(wire | {"properties": kept | {name: field}})
        if first_fault(restored, target) is None and (judge := read_wire(restored).judge):
            for argument in losses.loosened:
                if judge.accepts(argument) is False and judge.confirms(argument) is False:
                    yield Problem("cut", f"The parameter {name!r} was cut to fit, but fits whole.", argument)
                    return


LAW = Law(
    "necessity",
    _check,
    shrink_schema,
    partial(store_schema, witness_as="near_misses"),
    witness="The original rejects this argument, and the wire schema needlessly accepts it",
    opt_in=True,
)
