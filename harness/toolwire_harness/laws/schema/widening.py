"""Every argument that the original accepts, the wire schema accepts, whatever a change is called."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from toolwire import ToolwireError, normalize
from toolwire_harness.findings.reducer import reduce
from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.laws.law import NO_ARGUMENT, UNREADABLE_WIRE, Abstention, Law, Problem, Remark
from toolwire_harness.laws.schema.closing import refused_when_closed
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.grammar import refused_by_engines
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.laws.search import Search
from toolwire_harness.oracles.allowances import Allowed
from toolwire_harness.oracles.comparison import Comparer
from toolwire_harness.oracles.declared import Declared
from toolwire_harness.oracles.edits import STRUCTURE, edits_between, likeliest
from toolwire_harness.oracles.places import Places
from toolwire_harness.oracles.reading import Original, read_original, read_wire
from toolwire_harness.oracles.refusals import Refusal, Refusals
from toolwire_harness.oracles.validators import Judge

_CONFIRMATIONS = 4
# A key that lost its pattern has a reason of its own.
_BESIDE_DIRECT = tuple(keyword for keyword in STRUCTURE if keyword != "patternProperties")
_OTHER_DRAFT = "keywords of an older draft left as they were"


class _Witnesses:
    """Tells the arguments that count against a wire schema, and for which reasons."""

    def __init__(self, facts: SchemaFacts, floor: Judge, wire: Judge) -> None:
        self._facts, self._floor, self._wire = facts, floor, wire
        self._old: Judge | None = facts.against and facts.against.wire.judge
        places = Places(wire.index)
        self._refusals = Refusals(Places(facts.original.written.index), Declared(floor), places)
        self._allowed = Allowed(
            facts.allowed, floor, places, lambda: _conforming(facts) or Places(floor.index)
        )
        # Only a rewrite owes what the author meant but did not write: what conforms must stay as it is.
        self.owed = facts.trial.must_accept if facts.trial.must_accept and facts.violations else ()

    def refusals(self, argument: Any) -> list[Refusal]:
        if self._wire.accepts(argument) is not False or (self._old and not self._old.accepts(argument)):
            return []
        if argument not in self.owed and not self._floor.accepts(argument):
            return []
        judge = self._allowed.still_refusing(argument, self._wire)
        self._facts.has_allowed_narrowing |= judge is None
        return self._refusals.of(argument, judge) if judge else []

    def confirmed(self, argument: Any) -> bool:
        if argument in self.owed:
            return not self._wire.confirms(argument)
        accepting = filter(None, (self._floor, self._old))
        return self._wire.confirms(argument) is False and all(j.confirms(argument) for j in accepting)


def _conforming(facts: SchemaFacts) -> Places | None:
    try:
        result = normalize(facts.trial.schema, target=facts.trial.target)
    except ToolwireError:  # A strict target has no rewrite that only widens.
        return None
    return Places(read_wire(dumps(result.schema)).index) if result.changes else None


def _check(facts: SchemaFacts) -> Iterator[Remark]:
    wire, old = facts.wire.judge, facts.against
    if old and old.output == facts.output:
        return
    if wire is None:
        yield UNREADABLE_WIRE
        return
    if old and not old.is_readable:
        yield Abstention("the old version gave no schema that the validators can read")
    elif facts.evidence.narrowed is not None or facts.trial.must_accept:
        yield from _rejected(facts, wire)
    elif facts.evidence.standing == "vacuous" and not facts.same:
        yield NO_ARGUMENT
    for refused in (refused_by_engines, refused_when_closed):
        if remarks := list(refused(facts)):
            before = refused(old) if old and old.output else ()
            known = {remark.cause for remark in before if isinstance(remark, Problem)}
            yield from (it for it in remarks if isinstance(it, Abstention) or it.cause not in known)


def _rejected(facts: SchemaFacts, wire: Judge) -> Iterator[Problem]:
    """One problem for each reason, so that no narrowing hides another in the same schema."""
    witnesses = _Witnesses(facts, facts.original.floor or wire, wire)
    by_cause: dict[str, list[tuple[tuple[int, int], Any, Refusal]]] = {}
    for argument in (*witnesses.owed, *sorted(_valid_arguments(facts, wire), key=lambda a: len(repr(a)))):
        refusals = witnesses.refusals(argument)
        for cause, refusal in {_cause(refusal): refusal for refusal in refusals}.items():
            by_cause.setdefault(cause, []).append(((len(refusals), len(repr(argument))), argument, refusal))
    for cause, found in by_cause.items():
        for _, argument, refusal in sorted(found, key=lambda entry: entry[0])[:_CONFIRMATIONS]:
            if witnesses.confirmed(argument):
                yield Problem(cause, _message(facts, refusal), clone(argument), refusal.reason)
                break


def _valid_arguments(facts: SchemaFacts, wire: Judge) -> list[Any]:
    if facts.evidence.narrowed is None:
        return []
    old = facts.against
    if not old or old.evidence.narrowed is None:
        return facts.evidence.accepted
    # An old version that narrows too may refuse nearly all that was drawn from the original.
    comparer, before = facts.bench.started(Comparer), Original(old.wire, old.wire.judge)
    return facts.evidence.accepted + comparer.compare(before, wire, facts.dice, facts.effort).accepted


def _cause(refusal: Refusal) -> str:
    """A first sorting. An edit that makes kept keywords refuse does so to any keyword."""
    direct = "" if refusal.how == "kept" else refusal.reason
    lost = refusal.without and f"{refusal.without} dropped"
    return ", ".join(filter(None, (direct, lost))) or refusal.reason


def _message(facts: SchemaFacts, refusal: Refusal) -> str:
    argument = "a valid argument that the old version accepts" if facts.against else "a valid argument"
    return f"The wire schema rejects {argument}: {refusal.words[:300]}"


def _shrink(search: Search) -> None:
    """Shrink the schema and the witness, and then name the cause by what was done to that schema."""
    shrink_schema(search)
    best = search.best
    facts: SchemaFacts = search.examine(best.trial)
    if not (witnesses := _witnesses(facts)):
        return

    def refusal_of(argument: Any) -> Refusal | None:
        return next((r for r in witnesses.refusals(argument) if r.reason == best.reason), None)

    witness = reduce(best.instance, lambda less: bool(refusal_of(less)) and witnesses.confirmed(less))
    if refusal := refusal_of(witness):
        cause = _final_cause(*_plainest(search, facts, witness, refusal), witness)
        search.best = best._replace(instance=witness, cause=cause, message=_message(facts, refusal))


def _witnesses(facts: SchemaFacts) -> _Witnesses | None:
    floor, wire = facts.original.floor, facts.output and facts.wire.judge
    return _Witnesses(facts, floor, wire) if floor and wire else None


def _plainest(
    search: Search, facts: SchemaFacts, witness: Any, refusal: Refusal
) -> tuple[SchemaFacts, Refusal]:
    """A subject's sound rewrites blur which edit is to blame. A schema that conforms already needs none."""
    edits = edits_between(facts.original.written.index, facts.wire.index)
    if len(edits) > 1 and facts.violations and not facts.trial.target.needs_codec:
        conforming = normalize(facts.trial.schema, target=facts.trial.target).schema
        plain: SchemaFacts = search.examine(replace(facts.trial, schema=conforming, must_accept=()))
        witnesses = _witnesses(plain)
        for same in witnesses.refusals(witness) if witnesses else ():
            fewer = len(edits_between(plain.original.written.index, plain.wire.index)) <= len(edits)
            if fewer and (same.keyword, same.path) == (refusal.keyword, refusal.path):
                return plain, same
    return facts, refusal


def _final_cause(facts: SchemaFacts, refusal: Refusal, witness: Any) -> str:
    original, wire = facts.original.written.index, facts.wire.index
    if refusal.how == "kept" and original.draft != wire.draft and isinstance(facts.wire_schema, dict):
        as_before = read_original(dumps(facts.wire_schema | {"$schema": original.draft.uri})).exact
        if as_before and as_before.accepts(witness):
            return _OTHER_DRAFT
    edits = edits_between(original, wire)
    direct = edits.get(refusal.keyword, "dropped")
    if refusal.how == "kept" or direct.endswith("dropped"):
        return likeliest(edits) or "keywords moved"
    lost = [edits[keyword] for keyword in _BESIDE_DIRECT if edits.get(keyword, "").endswith("dropped")]
    return ", ".join([direct, *lost[:1]])


LAW = Law(
    "widening",
    _check,
    _shrink,
    partial(store_schema, witness_as="must_accept"),
    witness="The original accepts this argument, and the wire schema rejects it",
    compares=True,
)
