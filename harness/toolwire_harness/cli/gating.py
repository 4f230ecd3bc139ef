"""The options that name a subject and what it is held to, and the end of a run."""

from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

import click

from toolwire import Target
from toolwire.cli.options import set_option
from toolwire.cli.program import printable
from toolwire.cli.rendering import echo_lines
from toolwire_harness.cli import options
from toolwire_harness.cli.options import together
from toolwire_harness.corpus.cases import own_corpus
from toolwire_harness.engine.gate_settings import LAW_NAMES, GateSettings, subject_for
from toolwire_harness.findings.baseline import known_finding, update_baseline
from toolwire_harness.findings.report import Report
from toolwire_harness.oracles.allowances import ALLOWANCES
from toolwire_harness.reports.github import write_for_actions
from toolwire_harness.subjects.subject import Subject
from toolwire_harness.subjects.terms import DIALECTS, INPUTS, NUMBERS

_FUNCTION = "MODULE:FUNCTION|FILE.ts:EXPORT"

targets = together(options.targets, set_option)
subject = together(
    options.subject,
    click.option("--history-subject", metavar=_FUNCTION, help="Test this history repair."),
    click.option(
        "--history-subject-cmd", metavar="COMMAND", help="The same as a command, one history a line."
    ),
    click.option(
        "--against", metavar=_FUNCTION, help="Report only what this old version does not break too."
    ),
    click.option("--against-cmd", metavar="COMMAND", help="The same, for a command."),
    click.option(
        "--allow",
        multiple=True,
        type=click.Choice(list(ALLOWANCES)),
        help="A deliberate narrowing. Repeatable.",
    ),
    click.option("--law", multiple=True, type=click.Choice(LAW_NAMES), help="Only this law. Repeatable."),
    click.option("--dialect", type=click.Choice(DIALECTS), help="How to read the subject's wire schemas."),
    click.option(
        "--validator-cmd", metavar="COMMAND", help="A provider's validator, one wire schema a line."
    ),
    click.option(
        "--numbers",
        type=click.Choice(NUMBERS),
        help="How the subject reads numbers.  [default: double under Node]",
    ),
    click.option(
        "--ignore", multiple=True, metavar="ID", help="A finding's id, or a whole law or cause. Repeatable."
    ),
    click.option(
        "--inputs",
        type=click.Choice(INPUTS),
        help="The kind of schemas to try.  [default: valid; all for toolwire]",
    ),
    click.option("--drafts", multiple=True, metavar="N", help="Only schemas of this draft. Repeatable."),
    click.option(
        "--features",
        multiple=True,
        metavar="NAME",
        help="Only this keyword or group of keywords. Repeatable.",
    ),
)
baseline = together(
    click.option(
        "--baseline",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Known findings, which are not raised.",
    ),
    click.option("--update-baseline", is_flag=True, help="Add the findings to it, and drop mended ones."),
)


def settings_of(given: dict[str, Any]) -> GateSettings:
    return GateSettings(**{field.name: given[field.name] for field in fields(GateSettings)})


def subject_of(given: dict[str, Any]) -> Subject:
    return subject_for(settings_of(given), given["baseline"], given["update_baseline"])


def targets_of(given: dict[str, Any], subject: Subject) -> tuple[Target, ...]:
    return subject.targets(given["targets"], given["settings"])


def default_corpora() -> tuple[Path, ...] | None:
    corpora, note = own_corpus(Path("corpus"))
    if note:
        click.echo(printable(note), err=True)
    return corpora


def record(report: Report, subject: Subject, baseline: Path | None = None) -> None:
    if baseline and subject.terms.updates_baseline:
        gating = report.gating
        found = [known_finding(finding.to_json(), finding.id) for finding in gating.known_findings]
        changes = update_baseline(baseline, found, gating.mended_findings)
        echo_lines(changes or [f"{baseline} has the same findings as before"], err=True)
    write_for_actions(report)


def exit_with(report: Report) -> NoReturn:
    raise SystemExit(3 if report.crashed else 0 if report.passed else 1)


def exit_with_shortfalls(short: list[str], what: str) -> NoReturn:
    lines = [f"SHORT: {line}" for line in short] or [f"PASSED: every {what} meets the bar"]
    echo_lines(["", *lines])
    raise SystemExit(1 if short else 0)
