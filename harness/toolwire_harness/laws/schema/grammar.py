"""Widening, as a grammar engine sees it: the grammar of the wire schema takes each declared argument."""

from collections.abc import Iterator

from toolwire_harness.jsontext import clone
from toolwire_harness.laws.law import NOTHING_DECLARED, Abstention, Problem, Remark
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.oracles.engines.arguments import owed_arguments
from toolwire_harness.oracles.engines.engine import Engine, NoGrammarError
from toolwire_harness.oracles.engines.spelling import refusals
from toolwire_harness.oracles.places import Places

_INSTANCES_PER_ARGUMENT = 8
_LEAST_ARGUMENTS = 8
_SHOWN = 60


def refused_by_engines(facts: SchemaFacts) -> Iterator[Remark]:
    """What the wire schema itself rejects, or an engine does not compile, is for the other checks to report."""
    engines = [o.start for o in facts.bench.oracles if isinstance(o.start, Engine) and facts.asks(o)]
    floor, wire = facts.original.floor, facts.wire.judge
    if not engines or floor is None or wire is None or facts.wire.flaw:
        return
    if facts.original.written.flaw:
        yield NOTHING_DECLARED
        return
    facts.evidence.complete()
    count = max(_LEAST_ARGUMENTS, facts.effort.instances // _INSTANCES_PER_ARGUMENT) + len(facts.trial.hints)
    arguments = list(filter(wire.accepts, owed_arguments(floor, facts.evidence.accepted, count, facts.dice)))
    for engine in engines if arguments else ():
        try:
            found = refusals(facts.bench.started(engine), facts.wire_text, Places(wire.index), arguments)
        except NoGrammarError:
            yield Abstention(f"{engine.name} made no grammar")
            continue
        facts.engine_arguments = len(arguments)
        facts.engine_limits = {refusal.limit for refusal in found if refusal.limit}
        owed = (it for it in found if not it.limit and floor.confirms(it.argument) is not False)
        for kind, refusal in {it.kind: it for it in sorted(owed, key=lambda it: -len(it.text))}.items():
            cause, place = f"{engine.name} refuses a valid {kind}", refusal.text[: refusal.at + 1][-_SHOWN:]
            message = f"{engine.name}'s grammar refuses a declared argument, at the end of: {place}"
            yield Problem(cause, message, clone(refusal.argument), cause)
