"""What is known of one trial. Each fact is worked out when a law first asks for it."""

from copy import copy
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from toolwire_harness.laws.bench import Bench
from toolwire_harness.oracles.oracle import Oracle
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.trial import Trial

T = TypeVar("T", bound=Trial)


class Facts(Generic[T]):
    """The trials of one input share a `memo`, so that work which they have in common is done once."""

    asks_slow_oracles = True
    has_allowed_narrowing = False
    against: Any = None  # the facts of the same trial for the other version of the subject

    def __init__(self, bench: Bench, trial: T, effort: Effort, seed: object, memo: dict[Any, Any]) -> None:
        self.bench = bench
        self.trial = trial
        self.effort = effort
        self.memo = memo

    @property
    def output(self) -> Any:
        """What the subject made of the trial, or None if it failed."""
        raise NotImplementedError

    @property
    def is_readable(self) -> bool:
        """Whether there is an output, and the judges can read it."""
        return self.output is not None

    @property
    def needs_work(self) -> bool:
        """Whether the target refuses the input as it is."""
        return False

    @property
    def declined(self) -> bool:
        """Whether the subject said that it does not take this trial."""
        return False

    @property
    def delay(self) -> int:
        """How many ordinary trials could have run in the time that the subject wasted on this one."""
        return 0

    def alone(self) -> Self:
        """The same facts, without the other version."""
        facts = copy(self)
        facts.against = None
        return facts

    def asks(self, oracle: Oracle) -> bool:
        return (self.asks_slow_oracles or not oracle.slow) and oracle.applies(self.trial)

    @cached_property
    def complaints(self) -> list[tuple[Oracle, str | None]]:
        """What each oracle says of the output: "" if it has no complaint, and None if it abstains."""
        oracles = filter(self.asks, self.bench.all_oracles)
        return [(o, self.bench.started(o.start).complaint(self.output, self.trial)) for o in oracles]
