"""What is known of one schema on one target."""

import json
from collections.abc import Collection
from functools import cached_property
from typing import Any

import toolwire
from toolwire_harness.generators.dice import Dice
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.facts import Facts
from toolwire_harness.oracles.comparison import Comparer, Evidence
from toolwire_harness.oracles.openapi import from_openapi, with_small_types
from toolwire_harness.oracles.reading import Original, Reading, read_original, read_wire
from toolwire_harness.oracles.reference.schemas import Fault, first_fault
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.subjects.terms import OPENAPI, OWN_DRAFT
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.schema import SchemaTrial
from toolwire_harness.workers.outcome import Outcome, describe_crash

_DELAY_OF_FAULT = {"hang": 100, "noise": 30, "died": 12}


class SchemaFacts(Facts[SchemaTrial]):
    # Once a grammar engine was asked: how many arguments it saw, and which of its own limits refused some.
    engine_arguments = 0
    engine_limits: Collection[str] = ()

    def __init__(
        self, bench: Bench, trial: SchemaTrial, effort: Effort, seed: object, memo: dict[Any, Any]
    ) -> None:
        super().__init__(bench, trial, effort, seed, memo)
        self.text = dumps(trial.schema)
        self.dice = Dice.seeded(seed, trial.target.name, trial.origin)
        self.in_other_process = self.dice.chance(effort.other_process)
        self.asks_slow_oracles = self.dice.chance(effort.libraries)
        self.outcome = self._run()
        self.wire_text = self.outcome.wire or ""
        usual = OPENAPI if trial.target.spells_null_as_nullable else None
        self.dialect = self.outcome.dialect or bench.subject.terms.dialect or usual
        self.changed = self.wire_text != self.text
        repaired = any(effect == "repaired" for _, _, effect, _ in self.outcome.changes or ())
        self._honours_nullable = repaired and '"nullable"' in self.text

    def _run(self) -> Outcome:
        return self.bench.started(self.bench.subject.normalizer).run(self.text, self.trial.target)

    @property
    def output(self) -> str | None:
        return self.outcome.wire

    @property
    def is_readable(self) -> bool:
        return self.output is not None and self.wire.judge is not None

    @property
    def needs_work(self) -> bool:
        return self.original_fault is not None

    @property
    def declined(self) -> bool:
        return self.outcome.declined

    @property
    def delay(self) -> int:
        return _DELAY_OF_FAULT.get(self.outcome.fault[0], 0) if self.outcome.fault else 0

    @cached_property
    def allowed(self) -> tuple[str, ...]:
        """The subject's deliberate narrowings, and those that a strict target leaves it no way around."""
        target = self.trial.target
        forced = {
            "closed-objects": target.needs_closed_objects,
            "required-optionals": target.needs_all_required,
            "guessed-types": target.needs_codec and target.needs_types,
        }
        return tuple(dict.fromkeys([*self.bench.subject.terms.allowed, *filter(forced.get, forced)]))

    @cached_property
    def sent_text(self) -> str:
        """The wire schema as the provider reads it."""
        takes_capitals = self.dialect == OPENAPI and self.trial.target.spells_null_as_nullable
        is_other = Ability.ANY_TARGET not in self.bench.subject.can
        return with_small_types(self.wire_text) if takes_capitals and is_other else self.wire_text

    @cached_property
    def original(self) -> Original:
        return read_original(self.text, self._honours_nullable)

    @cached_property
    def wire(self) -> Reading:
        if self.dialect == OWN_DRAFT:
            return read_original(self.wire_text).written
        if self.dialect == OPENAPI:
            return read_wire(from_openapi(self.wire_text))
        # Under an `$id`, the original may name another draft, which the wire schema may not.
        shared = self.same and '"$id"' not in self.text
        return self.original.written if shared else read_wire(self.wire_text)

    @cached_property
    def wire_schema(self) -> Any:
        return json.loads(self.wire_text)

    @cached_property
    def same(self) -> bool:
        """Whether both are the same text in the same draft, so that there is nothing to prove."""
        written = self.original.written
        return not self.changed and written.index.draft.number == 2020 and not written.flaw

    @cached_property
    def evidence(self) -> Evidence:
        """Targets that give the same wire schema share it."""
        key = (self.wire_text, self.outcome.lossless, self._honours_nullable, self.dialect)
        if key not in self.memo:
            self.memo[key] = self._compare()
        evidence: Evidence = self.memo[key]
        return evidence

    def _compare(self) -> Evidence:
        if self.wire.judge is None:
            return Evidence(abstentions=int(not self.wire.flaw))
        return self.bench.started(Comparer).compare(
            self.original,
            self.wire.judge,
            self.dice,
            self.effort,
            hints=self.trial.hints + self.trial.must_accept,
            lossless=self.outcome.lossless,
            same=self.same,
        )

    @cached_property
    def violations(self) -> list[toolwire.Violation]:
        """The rules that the original breaks."""
        return self.check(self.trial.schema)

    @cached_property
    def original_fault(self) -> Fault | None:
        """What the reference checker says of the original."""
        return first_fault(self.text, self.trial.target)

    def check(self, schema: Any, target: toolwire.Target | None = None) -> list[toolwire.Violation]:
        try:
            return toolwire.check(schema, target=target or self.trial.target)
        except Exception as error:  # noqa: BLE001 - it becomes a finding, and the run goes on
            cause, words = describe_crash(error)
            return [toolwire.Violation(f"check crashed: {cause}", "", words)]
