"""The code under test: toolwire, a function in Python or JavaScript, or a command in any language."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import partial
from pathlib import Path

from toolwire import STRICT_TARGETS, TARGETS, Codec, InputError, Target, codec_for
from toolwire.targets import resolve_target
from toolwire_harness.subjects.histories import Repairer, outside_repairer
from toolwire_harness.subjects.runners import (
    OWN_SECONDS,
    Command,
    InChild,
    InProcess,
    Runner,
    python_function,
    script,
)
from toolwire_harness.subjects.terms import Terms
from toolwire_harness.workers.outcome import Normalizer, own_normalizer

TIMEOUT = 5.0
_IN_PYTHON = re.compile(r"[\w.]+:[\w.]+")
_SCRIPT = re.compile(r".+\.(?:[cm]?[jt]s|[jt]sx):[\w$.]+")


class Ability(Flag):
    """What a subject can do. A law or a source of trials is left out for a subject that lacks what it needs."""

    NONE = 0
    SCHEMAS = auto()  # it normalizes schemas
    HISTORIES = auto()  # it repairs histories
    TOOL_LISTS = auto()  # it normalizes whole tool lists
    CODECS = auto()  # it encodes schemas for strict modes, and converts their arguments
    RESEND = auto()  # it resends a history that a provider rejected
    ANY_TARGET = auto()  # it follows whichever target it is given, also one with changed settings
    LIMITS = auto()  # its output keeps the limits on size that keep a provider's validator quick
    OWN_HISTORIES = auto()  # its repair is toolwire's, with two modes and every option
    OPT_IN_LAWS = auto()  # it promises the laws that others are held to only on request


@dataclass(frozen=True)
class Subject:
    """Each worker process gets a copy, and calls the factories to start runners of its own."""

    name: str
    can: Ability
    normalizer: Callable[[], Runner]
    twin: Callable[[], Runner]  # the normalizer in another process, with another hash seed
    repairer: Callable[[], Repairer] = Repairer
    codec_for: Callable[..., Codec] = codec_for
    arguments: tuple[str, ...] = ()  # what `replay` needs to put a schema to it
    history_arguments: tuple[str, ...] = ()
    terms: Terms = field(default_factory=Terms)
    against: "Subject | None" = None  # its old version, whose failures are not reported

    def arguments_for(self, job: Ability) -> tuple[str, ...]:
        return self.history_arguments if job is Ability.HISTORIES else self.arguments

    def encodes_for(self, target: Target) -> bool:
        """Any other subject is held to the schema laws on a strict target too."""
        return target.needs_codec and Ability.CODECS in self.can

    def without(self, ability: Ability) -> "Subject":
        return replace(self, can=self.can & ~ability)

    def targets(self, names: Sequence[str], settings: Sequence[str] = ()) -> tuple[Target, ...]:
        """The targets to run. A normalizer that is written for one provider gets one by default."""
        if not names and (settings or Ability.SCHEMAS in self.can):
            names = ["all" if Ability.ANY_TARGET in self.can else "moonshot"]
        every = [*TARGETS, *(STRICT_TARGETS if Ability.CODECS in self.can else ())]
        spelled = (each for name in names for each in (every if name == "all" else [name]))
        targets: dict[str, Target] = {}
        for target in (resolve_target(name, settings) for name in spelled):
            if targets.setdefault(target.name, target) != target:
                raise InputError(f"two different targets are named {target.name!r}")
        return tuple(targets.values())


def _normalizer_for(target: Target) -> Normalizer:
    return partial(own_normalizer, target=target)


def _twin() -> Runner:
    return python_function("", (), OWN_SECONDS, "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1")


TOOLWIRE = Subject("toolwire", ~Ability.NONE, partial(InProcess, _normalizer_for), _twin)


def subject_named(
    function: str | None = None,
    command: str | None = None,
    timeout: float | None = None,
    declines: Sequence[str] = (),
    flag: str = "--subject",
) -> Subject:
    """With neither a function nor a command, it is toolwire."""
    if function is None and command is None:
        limited = partial(InProcess, _normalizer_for, timeout or OWN_SECONDS)
        return replace(TOOLWIRE, normalizer=limited) if timeout else TOOLWIRE
    arguments, start = _in_children(flag, "schema", function, command, timeout, declines)
    return Subject(
        arguments[1], Ability.SCHEMAS, partial(start, "1"), partial(start, "2"), arguments=arguments
    )


def history_subject_named(
    function: str | None,
    command: str | None,
    timeout: float | None = None,
    declines: Sequence[str] = (),
    flag: str = "--history-subject",
) -> Subject:
    arguments, start = _in_children(flag, "messages", function, command, timeout, declines)
    repairer = partial(outside_repairer, partial(start, "1"))
    return replace(
        TOOLWIRE, name=arguments[1], can=Ability.HISTORIES, repairer=repairer, history_arguments=arguments
    )


def _in_children(
    flag: str,
    member: str,
    function: str | None,
    command: str | None,
    timeout: float | None,
    declines: Sequence[str],
) -> tuple[tuple[str, str], Callable[[str], InChild]]:
    """What names it on the command line, and what starts it with a hash seed."""
    if function is not None and command is not None:
        raise InputError(f"give {flag} or {flag}-cmd, not both")
    timeout = timeout or TIMEOUT
    if function is None:
        command = checked_command(f"{flag}-cmd", command or "")
        return (f"{flag}-cmd", command), partial(Command, shlex.split(command), "", timeout)
    if is_script(function):
        return (flag, function), partial(script, function, member, declines, timeout)
    if not _IN_PYTHON.fullmatch(function):
        raise InputError(f"{flag} takes module:function or file.ts:export, not {function!r}")
    return (flag, function), partial(python_function, function, declines, timeout)


def is_script(function: str | None) -> bool:
    """`tools.js:convert` names a Python module only where that module's file exists."""
    module = Path(*(function or "").rpartition(":")[0].split("."))
    return bool(_SCRIPT.fullmatch(function or "")) and not Path(f"{module}.py").is_file()


def checked_command(flag: str, command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"{flag}: {error}") from None
    if not words:
        raise InputError(f"{flag} is empty")
    return command


def in_process(normalizer: Normalizer) -> Subject:
    """A trusted function that is called directly, such as toolwire with a planted bug."""
    start = partial(InProcess, lambda _: normalizer)
    return Subject("a function", Ability.SCHEMAS, start, start)
