"""Every kind of trial, and putting a trial to the laws of its kind."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from toolwire_harness.findings.finding import DESCRIPTION_LOST, PARAMETER_LOST, PASSED_ON, Failure
from toolwire_harness.findings.verdicts import (
    CANNOT_BE_HELD,
    DECLINED,
    OLD_VERSION_FAILED,
    SUBJECT_FAILED,
    TRADED,
)
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.codec.kind import CODECS
from toolwire_harness.laws.facts import Facts
from toolwire_harness.laws.history.kind import HISTORIES
from toolwire_harness.laws.law import Abstention, Kind, Law, Problem
from toolwire_harness.laws.schema import widening
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.kind import SCHEMAS
from toolwire_harness.laws.tools.kind import TOOL_LISTS
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.subjects.terms import DOUBLE
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.trial import Trial
from toolwire_harness.workers.outcome import without_place

# A codec's trial is a schema's with one more member, so it comes first.
KINDS: tuple[Kind[Any], ...] = (CODECS, SCHEMAS, HISTORIES, TOOL_LISTS)
_TAKE_AWAY = ("widening", "preservation")
_WORTH_A_TRADE = (*_TAKE_AWAY, "totality", "retention", "conformance", "validity", "round-trip")


def kind_of(*trials: Trial) -> Kind[Any]:
    """The kind of a trial, or the one that keeps the score for the trials of one input."""
    return next(kind for kind in KINDS if kind.trial in map(type, trials))


def kind_of_json(value: Mapping[str, Any]) -> Kind[Any]:
    """The kind of a stored trial or finding. A schema may be null."""
    return next((kind for kind in KINDS if value.get(kind.member) is not None), SCHEMAS)


def facts_of(
    bench: Bench, trial: Trial, effort: Effort, seed: object = 0, memo: dict[Any, Any] | None = None
) -> Any:
    kind, memo, old = kind_of(trial), {} if memo is None else memo, bench.subject.against
    trial = trial.with_doubles() if bench.subject.terms.numbers == DOUBLE else trial
    facts = kind.facts(bench, trial, effort, seed, memo)
    if old and kind.needs in old.can:
        facts.against = kind.facts(replace(bench, subject=old), trial, effort, seed, memo)
        facts.against.against = facts
    return facts


class Verdict(NamedTuple):
    """With failures the law is broken, with a reason it abstained, and with neither it held."""

    law: str
    failures: Sequence[Failure] = ()
    abstention: str = ""


def laws_for(facts: Facts[Any], names: Collection[str] | None = None) -> list[Law[Any]]:
    """The laws of these names, or else those that the subject is held to."""
    subject, laws = facts.bench.subject, kind_of(facts.trial).laws
    if names:
        return [law for law in laws if law.name in names]
    if asked := subject.terms.laws:
        return [
            law
            for law in laws
            if law.name in asked
            or (facts.output is None and not law.needs_output)
            or (facts.against and law.gates_changes)
        ]
    can = subject.can
    return [law for law in laws if law.needs in can and (not law.opt_in or Ability.OPT_IN_LAWS in can)]


class Judgement:
    """Puts a trial to the laws, and each version of the subject to each law once at most."""

    def __init__(self, facts: Facts[Any]) -> None:
        self._facts = facts
        self._checked: dict[tuple[Facts[Any], str], Verdict] = {}

    def verdicts(self, names: Collection[str] | None = None) -> list[Verdict]:
        return [self._less_trades(self._news(law, self._facts)) for law in laws_for(self._facts, names)]

    @cached_property
    def mended(self) -> list[Failure]:
        """What the old version breaks and the new one does not is the same question, the other way round."""
        old = self._facts.against
        if not old or self._facts.declined:
            return []
        return [it for law in laws_for(old) for it in self._news(law, old).failures]

    def old_faults(self) -> list[Failure]:
        """What the old version breaks, whatever the new one does. A law that compares cannot say."""
        old = self._facts.against
        return [it for law in laws_for(old) if not law.compares for it in self._check(law, old).failures]

    def _declines_needlessly(self) -> bool:
        """Whether the old version, judged on its own, converts this input without a fault."""
        facts, old = self._facts, self._facts.against
        if not (old and facts.declined) or old.output is None:
            return False
        return not failures(old.alone())

    def narrows(self) -> bool:
        """Whether the new version does. Where the old one answers, an allowed narrowing counts too."""
        facts = self._facts
        if widening.LAW not in laws_for(facts) or not isinstance(facts, SchemaFacts):
            return False
        is_seen = facts.evidence.narrowed is not None
        return is_seen and bool(facts.against.is_readable or failures(facts.alone(), [widening.LAW.name]))

    def _less_trades(self, verdict: Verdict) -> Verdict:
        if not verdict.failures:
            return Verdict(verdict.law, abstention=verdict.abstention)
        left = [new for new in verdict.failures if not any(_is_traded(new, old) for old in self.mended)]
        return Verdict(verdict.law, left, "" if left else TRADED)

    def _news(self, law: Law[Any], facts: Facts[Any]) -> Verdict:
        """The ways in which the other version breaks the law too do not count."""
        other = facts.against
        # A trial that it fails on outright cannot have been made worse.
        if other and other.output is None and not other.declined:
            return Verdict(law.name, abstention=_obstacle(law, facts) or OLD_VERSION_FAILED)
        if facts is self._facts and not law.needs_output and self._declines_needlessly():
            message = "It declines an input that the old version converts without a fault."
            return Verdict(law.name, [Failure(law.name, facts.trial, "declined", message, None, None)])
        verdict = self._check(law, facts)
        if not verdict.failures or not other or law.compares:
            return verdict
        shared = {without_place(it.cause) for it in self._check(law, other).failures}
        return Verdict(law.name, [it for it in verdict.failures if without_place(it.cause) not in shared])

    def _check(self, law: Law[Any], facts: Facts[Any]) -> Verdict:
        if (key := (facts, law.name)) not in self._checked:
            remarks = [Abstention(reason)] if (reason := _obstacle(law, facts)) else list(law.check(facts))
            found = [
                Failure(law.name, facts.trial, it.cause, it.message, it.instance, facts.output, it.reason)
                for it in remarks
                if isinstance(it, Problem)
            ]
            reasons = (it.reason for it in remarks if isinstance(it, Abstention))
            self._checked[key] = Verdict(law.name, found, "" if found else next(reasons, ""))
        return self._checked[key]


def verdicts(facts: Facts[Any], names: Collection[str] | None = None) -> list[Verdict]:
    return Judgement(facts).verdicts(names)


def failures(facts: Facts[Any], names: Collection[str] | None = None) -> list[Failure]:
    return [failure for verdict in verdicts(facts, names) for failure in verdict.failures]


def _is_traded(new: Failure, mended: Failure) -> bool:
    """Whether, on one input, a change that mends one failure and brings the other has made nothing worse.

    A fix lets a part through that was lost or refused before, and then the subject's other faults show in it.
    But to lose what the old version kept is no way to satisfy a provider.
    """
    if mended.law not in _WORTH_A_TRADE or new.output is None:
        return False
    kept_it = mended.cause.startswith(PASSED_ON) or mended.law in (*_TAKE_AWAY, "validity")
    takes_away = new.law in _TAKE_AWAY or new.cause.startswith((PARAMETER_LOST, DESCRIPTION_LOST))
    return not (takes_away and kept_it)


def _obstacle(law: Law[Any], facts: Facts[Any]) -> str:
    if facts.declined:
        return DECLINED
    if law.needs not in facts.bench.subject.can:
        return CANNOT_BE_HELD
    if law.opt_in and isinstance(facts, SchemaFacts) and facts.trial.target.needs_codec:
        return "the law is about rewrites that only widen, and the target is strict"
    return SUBJECT_FAILED if facts.output is None and law.needs_output else ""
