"""What is known of one history."""

import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import toolwire
from toolwire_harness.laws.facts import Facts
from toolwire_harness.oracles.history.formats import rules_of
from toolwire_harness.oracles.history.rules import Fault, faults
from toolwire_harness.oracles.oracle import Oracle
from toolwire_harness.spec.history import CACHE_MARK, Outline, copied, unmarked
from toolwire_harness.subjects.histories import Repairer
from toolwire_harness.subjects.runners import cpu_limit
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.trials.history import HistoryTrial
from toolwire_harness.workers.outcome import Declined


class SubjectError(Exception):
    """The code under test raised. Any other exception is the harness's own."""


@contextmanager
def running(name: str) -> Iterator[None]:
    """For the code under test. The rejections that it meets are staged, so what it logs is no news."""
    log = logging.getLogger("toolwire")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        with cpu_limit():
            yield
    except Exception as error:
        raise SubjectError(f"{name} raised {error!r}") from error
    finally:
        log.setLevel(level)


class HistoryFacts(Facts[HistoryTrial]):
    @property
    def repairer(self) -> Repairer:
        return self.bench.started(self.bench.subject.repairer)

    def asks(self, oracle: Oracle) -> bool:
        return (self.effort.libraries > 0 or not oracle.slow) and super().asks(oracle)

    @property
    def is_own(self) -> bool:
        """Whether the subject is toolwire's, with two modes, a list of changes and a checker."""
        return Ability.OWN_HISTORIES in self.bench.subject.can

    @property
    def is_short(self) -> bool:
        """What depends little on the messages is tried on short histories only."""
        return len(self.trial.messages) <= 3

    @cached_property
    def lot(self) -> int:
        """A number that shares costly checks out between histories. Shrinking a history seldom changes it."""
        return zlib.crc32(repr((self.trial.target, self.trial.messages[:1])).encode())

    @cached_property
    def rules(self) -> Any:
        return rules_of(self.trial.format, self.trial.target)

    @cached_property
    def before(self) -> Outline:
        return Outline(self.unmarked(self.trial.messages), self.trial.continued)

    @cached_property
    def marks(self) -> int:
        """How many cache marks the history has."""
        return repr(self.trial.messages).count(repr(CACHE_MARK))

    def unmarked(self, value: Any) -> Any:
        """A mark may move to another block, so outlines leave them out and `preservation` follows them apart."""
        return unmarked(value) if self.marks else value

    def removed(self, changes: Any) -> list[Any]:
        """What these changes record as taken out."""
        return [self.unmarked(change.removed) for change in changes if change.removed]

    @cached_property
    def moved(self) -> Outline:
        """The history after the normal repair."""
        return self.outline(self.repairs[0].messages)

    @cached_property
    def after(self) -> Outline:
        """The history after the strict repair."""
        return self.outline(self.repairs[1].messages)

    def outline(self, messages: list[Any]) -> Outline:
        if messages == self.trial.messages:
            return self.before
        try:
            return Outline(self.unmarked(messages), self.trial.continued)
        except (AttributeError, TypeError) as error:
            raise SubjectError(f"the repair is no history: {error}") from error

    def faults(self, history: Outline) -> list[Fault]:
        """What the reference checker finds."""
        if history not in self.memo:
            self.memo[history] = faults(history, self.trial)
        found: list[Fault] = self.memo[history]
        return found

    @cached_property
    def given(self) -> list[Any]:
        """The copy of the messages that the subject gets."""
        return copied(self.trial.messages)

    @cached_property
    def repairs(self) -> tuple[Any, Any]:
        """The normal repair and the strict one."""
        return self.repair(self.given, strict=False), self.repair(self.given, strict=True)

    @property
    def output(self) -> Any:
        try:
            return self.repairs[1].messages
        except SubjectError:
            return None

    @property
    def needs_work(self) -> bool:
        return bool(self.faults(self.before))

    @property
    def declined(self) -> bool:
        try:
            _ = self.repairs
        except SubjectError as error:
            return isinstance(error.__cause__, Declined)
        return False

    def repair(self, messages: list[Any], *, strict: bool) -> Any:
        return self.call("the repair", self.repairer.repair, messages, strict=strict)

    def violations(self, messages: list[Any]) -> Any:
        return self.call("check_history", toolwire.check_history, messages)

    def call(self, name: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        with running(name):
            return function(*arguments, **self.trial.options, **options)
