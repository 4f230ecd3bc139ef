"""What `retention`, `necessity`, `guidance` and `intent` need to know of a schema that was rewritten."""

import json
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from toolwire_harness.generators.arguments.sampler import Sampler
from toolwire_harness.generators.dice import Dice
from toolwire_harness.jsontext import dumps, nesting
from toolwire_harness.laws.law import NO_ARGUMENT, UNREADABLE_WIRE, Abstention
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.words import Words
from toolwire_harness.oracles.comparison import without_whole_floats
from toolwire_harness.oracles.losses.leaks import Leak, leaks, tells_apart
from toolwire_harness.oracles.losses.meaning import (
    contradicts_its_members,
    give_plain_meanings,
    is_closed_around_its_parts,
)
from toolwire_harness.oracles.losses.outline import is_sayable, outlined
from toolwire_harness.oracles.losses.pressure import Pressure
from toolwire_harness.oracles.losses.visits import Visit, visits
from toolwire_harness.oracles.places import Places
from toolwire_harness.oracles.reading import read_original
from toolwire_harness.oracles.validators import Judge
from toolwire_harness.spec.drafts import LATEST, Node
from toolwire_harness.spec.index import Index

_ARGUMENTS_DRAWN = 12
_TOO_DEEP = 120  # levels of JSON; the validators have their limits
_MOST_VISITS = 300

NO_ONE_MEANING = Abstention("the original has no one meaning")
CUT = Abstention("a limit or a rule on recursion may cost nested parts")
SHORT_OF_ROOM = Abstention("a limit on size may cost anything")


class Meant(NamedTuple):
    """An original in plain 2020-12. Where it is mended, its malformed parts have their plain meanings."""

    judge: Judge
    written: list[Node]  # in its own draft, with the definitions that nothing refers to
    pressure: Pressure
    is_mended: bool


@lru_cache(maxsize=2)
def _meant(text: str) -> Meant | None:
    reading, is_mended = read_original(text).written, False
    if text.count("{") >= _TOO_DEEP and nesting(reading.index.root) >= _TOO_DEEP:
        return None
    if reading.flaw or not is_sayable(text, reading.index.draft):
        give_plain_meanings(index := Index(json.loads(text), reading.index.draft))
        reading, is_mended = read_original(text := dumps(index.root)).written, True
    if reading.flaw or not is_sayable(text, reading.index.draft):
        return None
    if any(map(contradicts_its_members, reading.index.nodes)):
        return None
    if is_closed_around_its_parts(reading.index):
        schema = json.loads(text)
        del schema["additionalProperties"]
        reading, is_mended = read_original(dumps(schema)).written, True
    judge = None if reading.flaw else outlined(reading.index)
    return Meant(judge, reading.index.nodes, Pressure(judge.index), is_mended) if judge else None


def losses_of(facts: SchemaFacts) -> "Losses | Abstention":
    """Targets that give the same wire schema and guidance share them."""
    if not facts.against and any(map(facts.trial.target.refuses, ("anyOf", "properties", "description"))):
        return Abstention("the target refuses a keyword that others are rewritten with")
    meant = _meant(facts.text)
    if meant is None:
        return NO_ONE_MEANING
    key = (meant.judge, facts.dialect, facts.wire_text, facts.outcome.guidance)
    if key not in facts.memo:
        facts.memo[key] = _losses_of(facts, meant)
    losses: Losses | Abstention = facts.memo[key]
    return losses


def _losses_of(facts: SchemaFacts, meant: Meant) -> "Losses | Abstention":
    wire = None if facts.wire.flaw else facts.wire.judge
    if wire and wire.index.draft is not LATEST:
        wire = outlined(wire.index)
    if wire is None:
        return UNREADABLE_WIRE
    if not facts.outcome.lossless:
        facts.evidence.complete()
    arguments = facts.evidence.accepted
    if meant.is_mended:  # The comparison saw only the floor of the malformed original.
        sampler = Sampler(meant.judge.index, Dice.seeded(facts.text), wire.index)
        drawn = (sampler.argument(focused=turn % 2 == 0) for turn in range(_ARGUMENTS_DRAWN))
        arguments = [without_whole_floats(it) for it in (*facts.trial.hints, *drawn) if isinstance(it, dict)]
    if accepted := list(filter(meant.judge.accepts, arguments)):
        return Losses(meant, wire, Words(wire.index, facts.outcome.guidance), accepted)
    return NO_ARGUMENT


class Losses:
    def __init__(self, meant: Meant, wire: Judge, words: Words, accepted: list[Any]) -> None:
        self.original, self.written, self.pressure, self.is_mended = meant
        self.wire, self.words, self.accepted = wire, words, accepted
        self.places = Places(self.original.index)

    @cached_property
    def visits(self) -> list[Visit]:
        """Along the fullest arguments first."""
        walked = sorted(self.accepted, key=lambda it: (not self.wire.accepts(it), -len(repr(it))))
        return list(islice(visits(self.original, self.wire, walked), _MOST_VISITS))

    @cached_property
    def leaks(self) -> list[Leak]:
        return [leak for visit in self.visits for leak in leaks(self.original, self.wire, visit)]

    def is_still_said(self, leak: Leak) -> bool:
        """Whether the wire schema has the constraint, and lets the witness in by another branch."""
        return any(tells_apart(self.wire, node, leak) for node in self.words.places.at(leak.visit.path))

    def confirms(self, leak: Leak) -> bool:
        """Whether a second validator agrees."""
        original, wire = self.original, self.wire
        is_shown = original.confirms(leak.witness) is False and wire.confirms(leak.witness)
        return bool(is_shown and original.confirms(leak.visit.argument))

    def undeclared(self) -> Iterator[tuple[Visit, str]]:
        """Each parameter that the wire schema does not declare where the original does."""
        for visit in self.visits:
            if visit.slot == "properties" and not visit.homes and not self.words.declares(visit.path):
                yield visit, str(visit.path[-1])
