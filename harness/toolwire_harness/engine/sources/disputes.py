"""Parameters on which `toolwire.check` and the reference checker differ, and schemas whose rewrite is refused.

Asking the checkers costs a tenth of a whole trial, so this tries many schemas and hands on only those.
"""

from collections.abc import Iterator
from typing import Any

import toolwire
from toolwire import Target
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.sources.source import Generated, Input
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.limits import LIMITS, limited
from toolwire_harness.generators.schemas.table import aimed_schema
from toolwire_harness.jsontext import dumps
from toolwire_harness.oracles.reference.schemas import first_fault
from toolwire_harness.spec.drafts import DEFINITIONS
from toolwire_harness.subjects.runners import cpu_limit
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.trials.schema import SchemaTrial


def _inputs(plan: Plan, number: int, count: int) -> Iterator[Input]:
    dice, targets = Dice.seeded(plan.seed, "disputes", number), plan.widening_targets
    for offset in range(round(count * plan.effort.checker_samples) if targets else 0):
        schema, aim, setting = aimed_schema(dice, targets)
        target, is_whole = aim or dice.pick(targets), setting in LIMITS
        if is_whole:
            target = limited(target, schema, dice, setting)
        parts = [schema] if is_whole else _each_parameter_alone(schema)
        suspects = [it for it in parts if _is_disputed(it, target)]
        if not suspects and _stays_refused(schema, target):
            suspects = [schema]
        for part in suspects:
            yield [SchemaTrial(part, target, origin=f"seed {plan.seed}, parameter {number}.{offset}")]


def _each_parameter_alone(root: Any) -> Iterator[Any]:
    """A checker gives one verdict, so a fault in one parameter would hide a wrong verdict on another."""
    fields = root.get("properties") if isinstance(root, dict) else None
    if not isinstance(fields, dict) or len(fields) < 2 or "required" in root:
        yield root
        return
    for name, field in fields.items():
        unused = () if '"$' in dumps(field) else DEFINITIONS
        yield {key: value for key, value in root.items() if key not in unused} | {"properties": {name: field}}


def _is_disputed(schema: Any, target: Target) -> bool:
    fault = first_fault(dumps(schema), target)
    try:
        is_refused = bool(toolwire.check(schema, target=target))
    except Exception:  # noqa: BLE001 - the laws report it
        return True
    return is_refused if fault is None else fault.sure and not is_refused


def _stays_refused(schema: Any, target: Target) -> bool:
    try:
        with cpu_limit():
            result = toolwire.normalize(schema, target=target)
    except Exception:  # noqa: BLE001 - as above
        return True
    fault = first_fault(dumps(result.schema), target) if result.changes else None
    return bool(fault and fault.sure)


SOURCE = Generated(Ability.LIMITS, _inputs)
