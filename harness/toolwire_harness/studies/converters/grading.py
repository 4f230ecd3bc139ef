"""Put each converter to the same inputs and judges, and lay the scores out as tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from toolwire import InputError
from toolwire_harness.corpus import Case
from toolwire_harness.engine.batches import Part, run_inputs, run_stored
from toolwire_harness.engine.gate_settings import GateSettings, subject_for
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.sources.corpus import SCHEMA_CASES
from toolwire_harness.engine.sources.random_histories import random_history
from toolwire_harness.findings.finding import HARNESS
from toolwire_harness.laws.bench import Bench
from toolwire_harness.reports.wording import percent
from toolwire_harness.studies.converters.installing import Converter, subject_command
from toolwire_harness.subjects.subject import Subject
from toolwire_harness.trials.history import HistoryTrial

# Slowness is not what is graded, and no column needs another law.
_SCHEMAS = GateSettings(law=("conformance", "widening", "totality"), timeout=60)
_HISTORIES = GateSettings(law=("validity", "preservation", "stability"), timeout=60)
SCHEMAS_HEAD = "| Target | Converter | Changed | Refused | Narrowed | Crashed | Names lost | Tightness |\n"
SCHEMAS_HEAD += "|---|---|---:|---:|---:|---:|---:|---:|"
HISTORIES_HEAD = "| Repair | Still invalid | Lost something | Unstable |\n|---|---:|---:|---:|"


class Entrant(NamedTuple):
    target: str
    name: str
    subject: Subject


def entrants(converters: Sequence[Converter], work: Path) -> Iterator[Entrant]:
    """For each target: no conversion at all, the converters that support it, and toolwire."""
    for target in dict.fromkeys(target for converter in converters for target in converter.targets):
        yield Entrant(target, "(sent as it is)", subject_for(replace(_SCHEMAS, subject="copy:copy")))
        for it in (converter for converter in converters if target in converter.targets):
            settings = replace(_SCHEMAS, subject_cmd=subject_command(it, target, work), allow=it.allowed)
            yield Entrant(target, f"{it.package} {it.version}", subject_for(settings))
        yield Entrant(target, "toolwire", subject_for(_SCHEMAS))


def schemas_row(entrant: Entrant, cases: Sequence[Case]) -> str:
    target, name, subject = entrant
    plan = Plan(subject.targets([target]), subject)
    with Bench(subject) as bench:
        # A broken adapter must not pass for a converter that crashes.
        probe = Case("probe", {"type": "object", "properties": {"a": {"type": "string"}}})
        for failure in run_stored(bench, plan, SCHEMA_CASES, [probe]).failures:
            if failure.law == "totality":
                raise InputError(f"{name} does not run: {failure.message}")
        score = _sound(run_stored(bench, plan, SCHEMA_CASES, cases)).report.score(target)
    counts = score.changed, score.refused, score.narrowed, score.crashed, score.names_lost
    return f"| {target} | {name} | {' | '.join(f'{it:,}' for it in counts)} | {percent(score.tightness)} |"


def damaged_histories(size: int = 300) -> list[HistoryTrial]:
    """The first in the format of Chat Completions, held to that format's own rules alone."""
    chats = (trial for seed in count() if (trial := random_history(seed)[1]).format == "openai-chat")
    return [replace(trial, target=None, continued=False) for trial in islice(chats, size)]


def repairs(converters: Sequence[Converter], work: Path) -> Iterator[tuple[str, Subject]]:
    yield "(sent as it is)", subject_for(replace(_HISTORIES, history_subject=f"{__name__}:unchanged"))
    for it in converters:
        settings = replace(_HISTORIES, history_subject_cmd=subject_command(it, "", work))
        yield f"{it.package} {it.version}", subject_for(settings)
    yield "toolwire", subject_for(_HISTORIES)


def unchanged(messages: list[object], format: str, target: object) -> list[object]:
    return messages


def histories_row(name: str, subject: Subject, trials: Sequence[HistoryTrial]) -> str:
    with Bench(subject) as bench:
        parts = (_sound(run_inputs(bench, Plan((), subject), [[trial]])) for trial in trials)
        broken = Counter(law for part in parts for law in {failure.law for failure in part.failures})
    return f"| {name} | {' | '.join(f'{broken[law]:,}' for law in _HISTORIES.law)} |"


def _sound(part: Part) -> Part:
    if crash := next((failure for failure in part.failures if failure.law == HARNESS), None):
        raise RuntimeError(crash.message)
    return part
