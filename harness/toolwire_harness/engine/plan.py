"""What a run is to do."""

from dataclasses import dataclass, field
from pathlib import Path

from toolwire import Target
from toolwire_harness.engine.pool import Entry
from toolwire_harness.findings.earning import Asked
from toolwire_harness.subjects.subject import TOOLWIRE, Ability, Subject
from toolwire_harness.trials.effort import Effort

BATCH_SIZE = 100  # generated schemas
NIGHTLY_MUTANTS = 0.2


@dataclass(frozen=True)
class Plan:
    """`schemas` and `seconds` bound the run; with neither it goes on until interrupted."""

    targets: tuple[Target, ...]
    subject: Subject = TOOLWIRE
    seed: int = 0
    schemas: int | None = None
    seconds: float | None = None
    jobs: int = 1
    corpus: tuple[Path, ...] | None = None  # None is the bundled corpus, () is none
    mutants: float = 0.0  # the share of generated schemas that are corpus schemas, mutated
    effort: Effort = field(default_factory=Effort)
    shard: tuple[int, int] = (0, 1)  # (which, of how many): shards of one seed share no batch
    whole_corpus: bool = False  # replay all of it, even if that takes more than its share of `seconds`
    fail_fast: bool = False
    pool: Path | None = None  # the folder of what fuzzing has learnt
    pooled: tuple[Entry, ...] = ()  # what it held when the run began

    @property
    def widening_targets(self) -> tuple[Target, ...]:
        return tuple(target for target in self.targets if not target.needs_codec)


def asked_of(subject: Subject) -> Asked:
    """Nobody names toolwire, so it has only to be tested on something."""
    named = []
    if Ability.SCHEMAS in subject.can and Ability.OPT_IN_LAWS not in subject.can:
        named.append(("the subject", "schemas"))
    if Ability.HISTORIES in subject.can and Ability.OWN_HISTORIES not in subject.can:
        named.append(("the history subject", "histories"))
    terms = subject.terms
    return Asked(tuple(named), terms.laws, subject.against is not None, terms.validator is not None)
