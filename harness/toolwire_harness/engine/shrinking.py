"""From a failure to a finding, in the way that its law and its kind say."""

from collections.abc import Callable
from functools import partial

from toolwire_harness.engine.batches import Part
from toolwire_harness.findings.finding import Failure, Finding
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.kinds import facts_of, failures, kind_of
from toolwire_harness.laws.search import Search
from toolwire_harness.laws.signature import signed
from toolwire_harness.subjects.subject import Ability, Subject
from toolwire_harness.subjects.terms import ALL
from toolwire_harness.trials.effort import Effort
from toolwire_harness.workers import stalls


def shrink(
    bench: Bench, failure: Failure, effort: Effort, stopped: Callable[[Failure], bool] = lambda best: False
) -> list[Failure]:
    """The smallest failure that was reached, and then the harness's crash if one ended the search."""
    # Nothing may be left to chance but sampling.
    steady = Effort(
        instances=24, proof=float(effort.proof > 0), cross_check=0, other_process=1, second_source=0
    )
    examine = partial(facts_of, bench, effort=steady)

    def before_attempt() -> bool:
        stalls.restart()
        return stopped(search.best)

    check = partial(failures, names=[failure.law])
    search: Search = Search(failure, examine, check, before_attempt, bench.subject.terms.inputs != ALL)
    part = Part()
    if failure.trial and (law := kind_of(failure.trial).law(failure.law)):
        with part.keeping_crashes(failure.trial):
            law.shrink(search)
            search.best = best = search.best._replace(shrunk=not search.gave_up)
            if best.shrunk and Ability.ANY_TARGET not in bench.subject.can:
                search.best = signed(best, facts := examine(best.trial), failures(facts))
    return [search.best, *part.failures]


def to_finding(failure: Failure, subject: Subject) -> Finding:
    if failure.trial is None:
        return Finding(failure.law, None, failure.message, failure.cause)
    kind = kind_of(failure.trial)
    return kind.finding(failure, subject.arguments_for(kind.needs))
