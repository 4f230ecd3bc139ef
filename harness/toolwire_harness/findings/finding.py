"""A broken law: as a trial shows it, and as a report keeps it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from toolwire_harness.corpus.storage import digest
from toolwire_harness.trials.targets import settings_of

HARNESS = "harness"  # in place of a law's name, for a crash in the harness's own code
PASSED_ON = "passed on: "  # starts the cause where the target refuses the original for the same reason
PARAMETER_LOST, DESCRIPTION_LOST = "parameter lost", "description lost"
# What one input adds to a finding's reach: a real tool, a schema as a library writes it, a stored case, any other.
REAL_TOOL, ORDINARY, REGRESSION, UNUSUAL = 40, 10, 2, 1
_ONLY_IN_A_RUN = ("needs", "shows", "reach")


def finding_id(law: str, cause: str) -> str:
    """The same in every run, since a cause holds nothing of the case that showed it."""
    return digest([law, cause])[:6]


def is_real_tool(origin: str) -> bool:
    """Whether a stored case of this name is a server's own, and was not kept because something failed on it."""
    return not origin.startswith("regressions/")


class Failure(NamedTuple):
    """`cause` is what two failures of one law share when they are likely the same mistake."""

    law: str
    trial: Any  # of the law's kind
    cause: str
    message: str
    instance: dict[str, Any] | None = None  # an argument that shows it: the witness
    output: Any = None
    reason: str = ""  # what shrinking keeps, where that is not the cause
    shrunk: bool = False
    needs: frozenset[str] = frozenset()  # once it is shrunk; see `laws/signature.py`
    shows: frozenset[str] = frozenset()

    @property
    def symptom(self) -> tuple[str, str]:
        return self.law, self.reason or self.cause


@dataclass
class Finding:
    """One broken law. The JSON form leaves out what is None, but for `target` and `schema`.

    A finding about a chat history has `format` and `messages` in place of `schema` and `wire`, and one
    about a tool list has `tools`.
    """

    law: str
    target: str | None
    message: str
    cause: str = ""  # with `law`, what makes two findings the same
    schema: Any = None
    wire: Any = None
    instance: dict[str, Any] | None = None
    settings: dict[str, Any] | None = None  # how the target differs from the built-in one
    origin: str = ""  # the generated case or the corpus case that it was shrunk from
    reproduce: str = ""
    occurrences: int = 1
    format: str | None = None
    messages: list[Any] | None = None
    continued: bool | None = None
    tools: list[Any] | None = None
    keep_fields: bool | None = None
    keep_extras: bool | None = None  # only a codec's finding has it
    shrunk: bool = True  # if not, `cause` is a first guess
    real_tools: int = 0  # how many of the corpus's showed it
    also: list["Finding"] = field(default_factory=list)  # other symptoms of the same bug
    unusual: bool = False  # no ordinary input showed it
    reach: int = 1
    needs: frozenset[str] = frozenset()
    shows: frozenset[str] = frozenset()

    @property
    def id(self) -> str:
        return finding_id(self.law, self.cause)

    @property
    def passed_on(self) -> bool:
        return self.cause.startswith(PASSED_ON)

    def is_named_by(self, names: Sequence[str]) -> bool:
        """By its id, its law or its cause. "passed on" names all of those. A crash of the harness has no name."""
        own = {self.id, self.law, self.cause, self.cause.partition(":")[0] if self.passed_on else self.id}
        return self.law != HARNESS and not own.isdisjoint(names)

    def to_json(self) -> dict[str, Any]:
        always = ("target", "schema") if self.messages is None and self.tools is None else ("target",)
        kept = {name: value for name, value in vars(self).items() if value is not None or name in always}
        kept |= {"also": [other.to_json() for other in self.also]}
        return {"id": self.id} | {name: value for name, value in kept.items() if name not in _ONLY_IN_A_RUN}


def finding_of(failure: Failure, subject_arguments: Sequence[str], **shown: Any) -> Finding:
    trial, target = failure.trial, failure.trial.target
    return Finding(
        failure.law,
        target and target.name,
        failure.message,
        failure.cause,
        instance=failure.instance,
        settings=target and settings_of(target),
        origin=trial.origin,
        reproduce=shlex.join(["toolwire-harness", "replay", *subject_arguments, trial.to_argument()]),
        shrunk=failure.shrunk or failure.law == HARNESS,
        needs=failure.needs,
        shows=failure.shows,
        **shown,
    )
