"""What the smallest case of a failure needs and what it shows, by which two findings are known for one bug."""

import re
from collections.abc import Sequence
from typing import Any

from toolwire_harness.findings.finding import PASSED_ON, Failure
from toolwire_harness.generators.realistic.oddities import COMPOSED_ROOT, constructs, family
from toolwire_harness.laws.facts import Facts
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.oracles.edits import edits_between, likeliest


def signed(failure: Failure, facts: Facts[Any], others: Sequence[Failure]) -> Failure:
    """`others` are all the failures of that case.

    A schema's failure needs its constructs, and one thing more: that the subject dropped a certain keyword, or else
    the failure itself. So two rules that are broken on any schema stay apart.
    """
    if not isinstance(facts, SchemaFacts):
        symptoms = frozenset(map(_symptom, others))
        return failure._replace(needs=symptoms, shows=symptoms)
    found = constructs(failure.trial.schema)
    if facts.output is None:
        return failure._replace(shows=found)
    is_passed_on = failure.cause.startswith(PASSED_ON)
    edits = {} if is_passed_on else edits_between(facts.original.written.index, facts.wire.index)
    drops = {
        edit: f"{family(keyword)} dropped" for keyword, edit in edits.items() if edit.endswith("dropped")
    }
    shows = found.union(drops.values())
    if drop := drops.get(likeliest(edits)):
        needs = found | {drop}
    elif is_passed_on and COMPOSED_ROOT in found:  # It breaks many rules, and has one cure.
        needs, shows = frozenset({PASSED_ON, COMPOSED_ROOT}), shows | {PASSED_ON}
    else:
        needs = found and found | {_symptom(failure)}
        kin = (it for it in others if (it.law, it.cause.startswith(PASSED_ON)) == (failure.law, is_passed_on))
        shows = shows.union(map(_symptom, kin))
    if facts.against and found:  # One change is to blame for all that happens to these constructs.
        needs, shows = found, shows | found
    return failure._replace(needs=needs, shows=shows)


def _symptom(failure: Failure) -> str:
    return re.sub(r"(?<=keyword) `(.*)`", lambda keyword: f" {family(keyword[1])}", " ".join(failure.symptom))
