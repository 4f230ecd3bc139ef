"""The reference checker for schemas: one small function for each setting of a target.

A rule has the setting's name, and runs only where the setting is on. It gets the setting's value and one node, one
pattern or the whole schema, as its module says. It tells whether that breaks the rule, or is in `DOUBT`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from typing import Any, NamedTuple

from toolwire import Target
from toolwire_harness.jsontext import dumps
from toolwire_harness.oracles.reference.schemas import limits, nodes, patterns, references, validity, wholes
from toolwire_harness.oracles.reference.schemas.walk import DOUBT, Breaks, Schema


class Rule(NamedTuple):
    breaks: Callable[[Any, Any], Breaks]
    parts: Callable[[Schema], Iterable[Any]] = lambda schema: [schema]


class Fault(NamedTuple):
    """`sure` is false where the rule's statement does not decide the case."""

    setting: str
    message: str
    sure: bool


_SETTINGS = {field.name for field in fields(Target)}
_PARTS = {nodes: [lambda schema: schema.nodes], patterns: [lambda schema: schema.patterns]}
RULES = {
    name: Rule(breaks, *_PARTS.get(module, ()))
    for module in (nodes, patterns, wholes, references, limits)
    for name, breaks in vars(module).items()
    if name in _SETTINGS
}


def first_fault(text: str, target: Target) -> Fault | None:
    """A sure fault of the schema in this JSON text; failing that, a doubtful one; and None if it conforms."""
    found = faults(text, target)
    return found[-1] if found else None


def faults(text: str, target: Target) -> list[Fault]:
    """The doubtful faults, up to the first sure one. Validity comes first, since the rules take it for granted."""
    schema = _read(text)
    if flaw := _flaw(schema, target.spells_null_as_nullable):
        return [Fault("validity", flaw, sure=True)]
    found = [Fault("validity", doubt, sure=False) for doubt in validity.doubts(schema)]
    for setting, rule, value in _in_force(target):
        for part in rule.parts(schema):
            if (verdict := rule.breaks(part, value)) is DOUBT:
                found.append(Fault(setting, f"it may break `{setting}`", sure=False))
            elif verdict:
                shown = schema.text if part is schema else dumps(part)
                return [*found, Fault(setting, f"`{setting}` is broken by {shown[:300]}", sure=True)]
    return found


_read = lru_cache(maxsize=4)(Schema)


@lru_cache(maxsize=4)
def _flaw(schema: Schema, knows_nullable: bool) -> str | None:
    return next(validity.flaws(schema, knows_nullable), None)


@lru_cache(maxsize=256)
def _in_force(target: Target) -> list[tuple[str, Rule, Any]]:
    return [
        (name, rule, value)
        for name in RULES
        if (value := getattr(target, name))
        for rule in _rules(name, target)
    ]


def _rules(setting: str, target: Target) -> Iterator[Rule]:
    if setting in references.LOOK_THROUGH_REFERENCES:
        yield Rule(references.unfollowable)
    if setting == "needs_types" and _needs_untyped_items(target):
        yield RULES[setting]._replace(breaks=nodes.needs_types_but_in_empty_items)
    else:
        yield RULES[setting]


def _needs_untyped_items(target: Target) -> bool:
    """Whether its arrays need `items`, and it has no other way to say "any value" there."""
    recurs = not (target.refuses_recursion or target.refused_keywords & {"$ref", "$defs"})
    can_say_any = (recurs or not target.needs_array_items) and not target.refuses_type_lists
    return (target.needs_array_items or target.closes_by_default) and not (can_say_any or target.needs_codec)
