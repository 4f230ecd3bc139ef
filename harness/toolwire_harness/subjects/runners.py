"""How a normalizer is run: in this process, as a Python function in a child, or as a command."""

import json
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from toolwire import InputError, Target
from toolwire_harness import workers
from toolwire_harness.jsontext import dumps
from toolwire_harness.subjects.terms import DIALECTS
from toolwire_harness.trials.targets import settings_of
from toolwire_harness.workers import stalls
from toolwire_harness.workers.child import Child, ChildError
from toolwire_harness.workers.outcome import Normalizer, Outcome, call, gist

OWN_SECONDS = 30.0
_STARTUP_SECONDS = 5.0
_HANGS_BEFORE_AN_ANSWER = 3
_MOST_PROCESSES = 24
_SCRIPT_WORKER = Path(workers.__file__).with_name("script.mjs")


class Runner:
    """One running copy of a subject."""

    def run(self, text: str, target: Target) -> Outcome:
        raise NotImplementedError

    def close(self) -> None:
        """Stop whatever it started."""


class InProcess(Runner):
    """A trusted normalizer, called directly for speed."""

    def __init__(self, normalizer_for: Callable[[Target], Normalizer], seconds: float = OWN_SECONDS) -> None:
        self._seconds = seconds
        self._normalizer_for = normalizer_for

    def run(self, text: str, target: Target) -> Outcome:
        with cpu_limit(self._seconds):
            return call(self._normalizer_for(target), text)


def _out_of_time(*_: object) -> NoReturn:
    raise TimeoutError("it gave no answer in time")


@contextmanager
def cpu_limit(seconds: float = OWN_SECONDS) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    if signal.getsignal(signal.SIGVTALRM) is not _out_of_time:
        signal.signal(signal.SIGVTALRM, _out_of_time)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        with stalls.paused():
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class InChild(Runner):
    """It runs history repairs too: given a `format`, the text is a history's messages.

    With a `name` the child is one of ours, which says when it has loaded the subject of that name.
    """

    def __init__(self, words: Sequence[str], name: str, timeout: float, hash_seed: str) -> None:
        self._words, self._name, self._hash_seed = words, name, hash_seed
        self._children: dict[str, Child] = {}
        self._timeout = timeout
        self._slowest = {"cold": 0.25, "warm": 0.0}
        self._hangs = 0
        self._has_answered = False

    def run(self, text: str, target: Target | None, format: str | None = None) -> Outcome:
        child = self._child(self._environment(None if format else target))
        # A subject that hangs once will hang often: from then on, wait only well past its slowest answer.
        # Until its first answer, it may only be slow to start.
        state = "warm" if child.running else "cold"
        seconds = self._timeout + (_STARTUP_SECONDS if state == "cold" else 0)
        if self._hangs >= (1 if self._has_answered else _HANGS_BEFORE_AN_ANSWER):
            seconds = min(seconds, 0.5 + 2 * self._slowest[state])
        started = time.monotonic()
        try:
            self._load(child)
            outcome = self._exchange(child, text, target, format, seconds)
        except ChildError as error:
            self._hangs += error.kind != "died"
            return Outcome(fault=(error.kind, str(error)))
        self._has_answered = True
        self._slowest[state] = max(self._slowest[state], time.monotonic() - started)
        return outcome

    def _child(self, environment: dict[str, str]) -> Child:
        if (key := dumps(environment)) not in self._children:
            if len(self._children) >= _MOST_PROCESSES:
                self._children.pop(next(iter(self._children))).close()
            self._children[key] = Child(self._words, {"PYTHONHASHSEED": self._hash_seed} | environment)
        return self._children[key]

    def _load(self, child: Child) -> None:
        """A subject that cannot start is bad usage, and no finding."""
        if self._name and not child.running:
            try:
                child.ask("", self._timeout, lambda answer: answer == {"ready": True})
            except ChildError as error:
                raise InputError(f"cannot load the subject {self._name}: {error}") from None

    def _environment(self, target: Target | None) -> dict[str, str]:
        return {}

    def _exchange(
        self, child: Child, text: str, target: Target | None, format: str | None, seconds: float
    ) -> Outcome:
        question = target and target.name, target and settings_of(target), text, format
        return Outcome(**child.ask(dumps(question), seconds))

    def close(self) -> None:
        while self._children:
            self._children.popitem()[1].close()


def python_function(name: str, declines: Sequence[str], timeout: float, hash_seed: str) -> InChild:
    """`module:function`, or toolwire itself for an empty name."""
    words = [sys.executable, "-P", "-m", f"{workers.__name__}.function", name, *declines]
    return InChild(words, name or "toolwire", timeout, hash_seed)


class Command(InChild):
    """A line holds a schema and nothing else, so each target has a process, told by its environment."""

    def _environment(self, target: Target | None) -> dict[str, str]:
        if target is None:
            return {}
        return {"TOOLWIRE_TARGET": target.name, "TOOLWIRE_TARGET_SETTINGS": dumps(settings_of(target) or {})}

    def _exchange(
        self, child: Child, text: str, target: Target | None, format: str | None, seconds: float
    ) -> Outcome:
        line, member = text, "schema"
        if format:
            about = {"target": target and target.name, "settings": (target and settings_of(target)) or {}}
            line, member = dumps({"messages": json.loads(text), "format": format} | about), "messages"
        answer = child.ask(line, seconds, partial(_is_answer, member), startup=0)
        if member not in answer and answer.get("declined", False) not in (None, False):
            return Outcome(declined=True)
        if member not in answer or answer.get("error"):
            words = str(answer.get("error"))
            return Outcome(fault=(f"error: {gist(words)}", words))
        try:
            outcome = Outcome(wire=dumps(answer[member]))
            outcome.mutated = dumps(answer["mutated"]) if "mutated" in answer else None
        except ValueError as error:
            return Outcome(fault=("not-json", f"its result is not JSON: {error}"))
        if answer.get("dialect") in DIALECTS:
            outcome.dialect = answer["dialect"]
        if child.noise is not None:
            outcome.fault = ("noise", f"it printed {child.noise!r}")
        return outcome


def script(name: str, member: str, declines: Sequence[str], timeout: float, hash_seed: str) -> InChild:
    """`file.ts:export`, under Node. Its `member` is what it takes and gives: "schema" or "messages"."""
    file, _, export = name.rpartition(":")
    return Command(
        [_node_for(Path(file)), str(_SCRIPT_WORKER), member, file, export, *declines],
        name,
        timeout,
        hash_seed,
    )


def _node_for(file: Path) -> str:
    """tsx where it is installed, since Node's own TypeScript knows no `tsconfig.json` and needs version 22.18."""
    if not file.is_file():
        raise InputError(f"the subject's file {file} does not exist")
    if not (node := shutil.which("node")):
        raise InputError(f"the subject {file} needs Node, and no `node` is on PATH")
    folders = [*file.resolve().parents, Path.cwd()]
    path = os.pathsep.join(
        [*(str(folder / "node_modules" / ".bin") for folder in folders), *os.get_exec_path()]
    )
    return ("ts" in file.suffix and shutil.which("tsx", path=path)) or node


def _is_answer(member: str, value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint((member, "error", "declined"))
