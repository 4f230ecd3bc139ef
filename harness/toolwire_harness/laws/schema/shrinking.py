"""From a schema's failure to a finding: a small schema, a small witness, and a cause."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from toolwire.targets.loading import BUILT_IN
from toolwire_harness.findings.finding import Failure, Finding, finding_of
from toolwire_harness.findings.reducer import reduce
from toolwire_harness.findings.schema_cuts import schema_cuts
from toolwire_harness.generators.realistic.oddities import oddities
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.search import Search
from toolwire_harness.oracles.edits import edits_between, likeliest
from toolwire_harness.oracles.reading import read_original
from toolwire_harness.oracles.validators import Judge
from toolwire_harness.spec.drafts import draft_of
from toolwire_harness.trials.targets import settings_of, target_with


def shrink_schema(search: Search) -> None:
    """Drop the target's changed settings one by one, and then parts of the schema."""
    first = search.best.trial
    well_formed = not read_original(dumps(first.schema)).written.flaw

    def fails(**smaller: Any) -> bool:
        best = search.best
        # The witness so far does most of the work.
        hints = () if best.instance is None else (best.instance,)
        trial = replace(best.trial, hints=hints, must_accept=(), **smaller)
        text = dumps(trial.schema)
        search.spend(1 + len(text) // 1500)
        # A finding on a valid schema must stay one.
        if well_formed and read_original(text).written.flaw:
            return False
        if search.keeps_kind and not oddities(trial.schema) <= oddities(best.trial.schema):
            return False
        return search.fails(trial)

    name = first.target.name
    if name in BUILT_IN and (settings := settings_of(first.target)):
        reduce(
            list(settings), lambda kept: fails(target=target_with(name, {key: settings[key] for key in kept}))
        )
    cuts = schema_cuts(draft_of(first.schema), to_text=search.keeps_kind)
    reduce(first.schema, lambda schema: fails(schema=schema), cuts)


def shrink_with_loss(search: Search) -> None:
    """For a witness that only the wire schema accepts. One edit lets many keywords' witnesses through."""
    shrink_schema(search)
    best = search.best
    if best.instance is not None:
        facts = search.examine(best.trial)
        if facts.output is not None and (wire := facts.wire.judge) and (exact := facts.original.exact):
            cause = likeliest(edits_between(exact.index, wire.index)) or best.cause
            search.best = best._replace(instance=smallest_witness(best.instance, wire, exact), cause=cause)


def smallest_witness(witness: Any, accepting: Judge, rejecting: Judge) -> Any:
    def separates(argument: Any) -> bool:
        if (accepting.accepts(argument), rejecting.accepts(argument)) != (True, False):
            return False
        return (accepting.confirms(argument), rejecting.confirms(argument)) == (True, False)

    return reduce(witness, separates)


def schema_finding(failure: Failure, subject_arguments: Sequence[str]) -> Finding:
    trial, witness = failure.trial, failure.instance
    if witness is not None:
        must_accept = (witness,) if witness in trial.must_accept else ()
        failure = failure._replace(trial=replace(trial, hints=(witness,), must_accept=must_accept))
    wire = None if failure.output is None else json.loads(failure.output)
    return finding_of(failure, subject_arguments, schema=trial.schema, wire=wire)
