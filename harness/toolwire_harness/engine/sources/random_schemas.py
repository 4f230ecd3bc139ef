"""Generated schemas: from the table of shapes, from Hypothesis, as libraries write them, and mutated real ones."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from toolwire import Target
from toolwire_harness.engine.plan import BATCH_SIZE, Plan
from toolwire_harness.engine.sources.corpus import corpus_cases
from toolwire_harness.engine.sources.selection import admits, selected
from toolwire_harness.engine.sources.source import Generated, trial_for
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.realistic.writer import realistic_schema
from toolwire_harness.generators.schemas.grammar import free_schema
from toolwire_harness.generators.schemas.limits import limited
from toolwire_harness.generators.schemas.mutation import mutate
from toolwire_harness.generators.schemas.sizes import large
from toolwire_harness.generators.schemas.table import aimed_schema
from toolwire_harness.jsontext import clone
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.subjects.terms import ALL, REALISTIC, VALID
from toolwire_harness.trials.schema import SchemaTrial

_REALISTIC_SHARE = {REALISTIC: 1.0, VALID: 0.8, ALL: 0.05}
_LARGE_SHARE = 0.3  # of the others. Realistic schemas are small, and hide a mistake that needs real sizes.
_RULES_PER_TURN = 7
FROM_HYPOTHESIS, AS_A_LIBRARY = "drawn by Hypothesis", "as a library writes it"


@lru_cache(maxsize=1)
def _rota(targets: tuple[Target, ...]) -> list[Target]:
    """Each target once, and then further turns for those with many rules, which need most of the rewriting."""
    extra = [t for t in targets for _ in range(max(len(t.rules()) // _RULES_PER_TURN - 1, 2 * t.needs_codec))]
    return [*targets, *extra]


def _from_hypothesis(count: int, seed: int) -> list[Any]:
    from toolwire_harness.generators.drawing import draw_examples, rolled  # Only a worker needs to load it.

    # Its first example is always the plainest.
    return draw_examples(rolled(free_schema), count + 1, seed)[1:]


def _inputs(plan: Plan, number: int, count: int) -> Iterator[list[SchemaTrial]]:
    """Each schema meets one of the targets: in turn, unless it is aimed at one."""
    batch = Dice.seeded(plan.seed, "batch", number)
    rota, widening, terms = _rota(plan.targets), plan.widening_targets, plan.subject.terms
    wanted = math.ceil(count * plan.effort.hypothesis)
    drawn = _from_hypothesis(wanted, batch.between(0, 2**32)) if wanted else []
    for offset in range(count):
        index = number * BATCH_SIZE + offset
        dice = Dice.seeded(plan.seed, index)
        origin = f"seed {plan.seed}, schema {index}"
        target, setting = rota[index % len(rota)], ""
        if offset < len(drawn) and admits(terms, drawn[offset]):
            schema, origin = clone(drawn[offset]), f"{origin}, {FROM_HYPOTHESIS}"
        elif dice.chance(_REALISTIC_SHARE[terms.inputs]):
            schema, origin = realistic_schema(dice), f"{origin}, {AS_A_LIBRARY}"
        elif terms.inputs == VALID and dice.chance(_LARGE_SHARE):
            schema = large(dice)
        elif dice.chance(plan.mutants) and (cases := corpus_cases(plan.corpus)):
            case = dice.pick(cases)
            schema, origin = mutate(case.schema, dice), f"{origin}, a mutant of {case.name}"
        else:
            schema, aim, setting = aimed_schema(dice, widening)
            target = aim or target
        schema = selected(terms, schema, dice)
        if Ability.ANY_TARGET in plan.subject.can:
            target = limited(target, schema, dice, setting)
        yield [
            trial_for(plan.subject, SchemaTrial(schema, target, origin=origin), keep_extras=dice.chance(0.4))
        ]


SOURCE = Generated(Ability.SCHEMAS, _inputs)
