"""A law, and a kind of trial with its laws, as values."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from toolwire_harness.findings.finding import Failure, Finding
from toolwire_harness.findings.report import Report
from toolwire_harness.findings.storage import Store
from toolwire_harness.findings.verdicts import UNREADABLE
from toolwire_harness.laws.facts import Facts
from toolwire_harness.laws.search import Search
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.trials.trial import Trial

F = TypeVar("F", bound=Facts[Any])


class Problem(NamedTuple):
    """One way in which a law is broken. With the law and the trial, it makes a `Failure`."""

    cause: str
    message: str
    instance: dict[str, Any] | None = None
    reason: str = ""


class Abstention(NamedTuple):
    """Why a law, or a part of it, cannot judge a trial. Reports count by the reason, so it quotes no input."""

    reason: str


UNREADABLE_WIRE = Abstention(UNREADABLE)
NOTHING_DECLARED = Abstention("which keys a malformed original declares depends on its repair")
NO_ARGUMENT = Abstention("no valid argument was found")

# A law is broken if its check gives a problem. Otherwise it abstains if that gives an abstention, or else holds.
Remark = Problem | Abstention


@dataclass(frozen=True)
class Law(Generic[F]):
    name: str
    check: Callable[[F], Iterable[Remark]]
    shrink: Callable[[Search], None]
    store: Store
    witness: str = ""  # what a report says of a problem's `instance`
    needs: Ability = Ability.NONE  # beyond what its kind of trial needs
    opt_in: bool = False  # other subjects than toolwire are held to it only on request
    needs_output: bool = True  # if not, it reports the subject's crash, whichever laws were asked for
    compares: bool = False  # it leaves out by itself what `Facts.against` breaks too
    gates_changes: bool = False  # against an old version it is checked whichever laws were asked for


@dataclass(frozen=True)
class Kind(Generic[F]):
    name: str  # for its trials, in the plural
    trial: type[Trial]
    member: str  # the member that only this kind's trials and findings have
    needs: Ability
    facts: type[F]
    laws: tuple[Law[F], ...]
    # Adds one input to a report: each of its trials with its failures, and whether it came from a corpus.
    score: Callable[[Report, Sequence[tuple[F, list[Failure]]], bool], None]
    finding: Callable[[Failure, Sequence[str]], Finding]  # given the arguments that name the subject
    store: Store  # for a finding under none of these laws, such as a crash of the harness

    def law(self, name: str) -> Law[F] | None:
        return next((law for law in self.laws if law.name == name), None)
