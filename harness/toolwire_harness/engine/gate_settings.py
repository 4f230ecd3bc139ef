"""From a user's settings to the subject of a run, with the terms that it is held to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from toolwire import InputError
from toolwire_harness.findings.baseline import read_baseline
from toolwire_harness.generators.schemas.selection import draft_numbers, keywords_of
from toolwire_harness.laws.kinds import KINDS
from toolwire_harness.subjects.subject import (
    Ability,
    Subject,
    checked_command,
    history_subject_named,
    is_script,
    subject_named,
)
from toolwire_harness.subjects.terms import ALL, DOUBLE, EXACT, VALID, Terms

LAW_NAMES = tuple(dict.fromkeys(law.name for kind in KINDS for law in kind.laws))

# The settings that bear on one job alone.
ONLY_FOR = {
    Ability.SCHEMAS: (
        "subject",
        "subject_cmd",
        "allow",
        "dialect",
        "validator_cmd",
        "inputs",
        "drafts",
        "features",
    ),
    Ability.HISTORIES: ("history_subject", "history_subject_cmd"),
}


@dataclass(frozen=True)
class GateSettings:
    """Each is named as its flag is."""

    subject: str | None = None
    subject_cmd: str | None = None
    history_subject: str | None = None
    history_subject_cmd: str | None = None
    against: str | None = None
    against_cmd: str | None = None
    timeout: float | None = None
    declines_with: tuple[str, ...] = ()
    dialect: str | None = None
    allow: tuple[str, ...] = ()
    law: tuple[str, ...] = ()
    validator_cmd: str | None = None
    numbers: str | None = None
    ignore: tuple[str, ...] = ()
    inputs: str | None = None
    drafts: tuple[str, ...] = ()
    features: tuple[str, ...] = ()

    @property
    def names_normalizer(self) -> bool:
        return (self.subject, self.subject_cmd) != (None, None)

    @property
    def names_repair(self) -> bool:
        return (self.history_subject, self.history_subject_cmd) != (None, None)

    def for_job(self, job: Ability) -> "GateSettings":
        """Without the settings that have no bearing on that job."""
        unused = [name for other, names in ONLY_FOR.items() if other not in job for name in names]
        # The old version is a history repair only where that is all that is tested.
        if (job is Ability.HISTORIES) != (self.names_repair and not self.names_normalizer):
            unused += ["against", "against_cmd"]
        if job is Ability.HISTORIES and not self.names_repair:
            unused += ["timeout", "declines_with"]
        elif Ability.SCHEMAS in job and not (self.subject or self.against):
            unused += ["declines_with"]
        laws = {law.name for kind in KINDS if kind.needs & job for law in kind.laws}
        kept = replace(self, **{name: getattr(GateSettings, name) for name in unused})
        return replace(kept, law=tuple(name for name in self.law if name in laws))

    def arguments(self) -> Iterator[str]:
        """Those that bear on one case, for `replay`."""
        for name, value in vars(replace(self, ignore=(), drafts=(), features=())).items():
            for each in value if isinstance(value, tuple) else () if value is None else [value]:
                yield from (f"--{name.replace('_', '-')}", str(each))


def subject_for(settings: GateSettings, baseline: Path | None = None, update: bool = False) -> Subject:
    subject, old = _versions(settings)
    if update and (baseline is None or old):
        raise InputError("--update-baseline needs --baseline FILE, and takes no --against")
    validator = settings.validator_cmd
    functions = settings.subject, settings.history_subject, settings.against
    terms = Terms(
        settings.law,
        settings.allow,
        settings.dialect,
        None if validator is None else checked_command("--validator-cmd", validator),
        read_baseline(baseline) if baseline else {},
        update,
        inputs=settings.inputs or (VALID if settings.names_normalizer else ALL),
        drafts=frozenset(draft_numbers(settings.drafts) if settings.drafts else ()),
        keywords=frozenset(keywords_of(settings.features)),
        numbers=settings.numbers or (DOUBLE if any(map(is_script, functions)) else EXACT),
        ignored=settings.ignore,
    )
    subject = replace(subject, can=_jobs_for(settings.law, subject))
    for job, names in ONLY_FOR.items():
        if job not in subject.can and (unused := [name for name in names if getattr(settings, name)]):
            raise InputError(
                f"--{unused[0].replace('_', '-')} has no effect: this run tests no {job.name}".lower()
            )
    return replace(
        subject,
        terms=terms,
        against=old and replace(old, terms=terms),
        arguments=tuple(settings.for_job(Ability.SCHEMAS).arguments()),
        history_arguments=tuple(settings.for_job(Ability.HISTORIES).arguments()),
    )


def _versions(settings: GateSettings) -> tuple[Subject, Subject | None]:
    shared = settings.timeout, settings.declines_with
    subject = subject_named(settings.subject, settings.subject_cmd, *shared)
    old_named: Callable[..., Subject] = subject_named
    if settings.names_repair:
        repair = history_subject_named(settings.history_subject, settings.history_subject_cmd, *shared)
        if settings.names_normalizer:
            name = f"{subject.name} and {repair.name}"
            subject = replace(subject, name=name, can=subject.can | repair.can, repairer=repair.repairer)
        else:
            subject, old_named = repair, history_subject_named
    if (settings.against, settings.against_cmd) == (None, None):
        return subject, None
    return subject, old_named(settings.against, settings.against_cmd, *shared, "--against")


def _jobs_for(names: tuple[str, ...], subject: Subject) -> Ability:
    """What the subject can do, less each job about which none of the chosen laws speaks."""
    idle, busy, unmet = Ability.NONE, Ability.NONE, set(names)
    for kind in KINDS if names else ():
        met = {law.name for law in kind.laws if law.name in names and kind.needs | law.needs in subject.can}
        idle, busy = (idle, busy | kind.needs) if met else (idle | kind.needs, busy)
        unmet -= met
    if unmet:
        raise InputError(f"the subject {subject.name} cannot be held to the law {min(unmet)}")
    return subject.can & ~idle | busy
