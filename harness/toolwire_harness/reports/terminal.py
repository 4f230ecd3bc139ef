"""Progress and results on a terminal. What comes from a schema or a subject is printed as plain text."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import click
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from toolwire.cli.program import printable
from toolwire_harness.findings.finding import PASSED_ON, Finding
from toolwire_harness.findings.report import Report
from toolwire_harness.reports.wording import (
    PASSED_ON_HEADING,
    STANDINGS,
    headline,
    percent,
    plural,
    reach,
    score_table,
)

_LOG_EVERY_SECONDS = 10.0
_LONG_RUN_SECONDS = 70.0
_LONGEST_JSON = 1200
_LONGEST_EXAMPLE = 200
_MOST_LISTED = 10
_TRIED = {
    "schemas": "schemas",
    "corpus_schemas": "of them from the corpus",
    "histories": "histories",
    "tool_lists": "tool lists",
}
_LINES = {
    "Inclusion": {name: name.replace("_", " ") for name in STANDINGS}
    | {"failed": "narrowed or without a usable schema"},
    "From Hypothesis": {
        "hypothesis_schemas": "schemas",
        "hypothesis_arguments": "arguments by hypothesis-jsonschema",
    },
    "Second opinions": {
        "outside_opinions": "from providers' validators",
        "disagreements": "disagreements",
        "abstentions": "questions unanswered",
    },
}


@contextmanager
def showing_progress() -> Iterator[Callable[[Report], None]]:
    """A live line on a terminal, and a line now and then in a log.

    It says at once that a law was broken. Only a long run also prints a finding before the ranking at its end.
    """
    console = Console(stderr=True, soft_wrap=True)
    logged, announced = 0.0, set[str]()  # laws, and the ids of findings
    with Live(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as status:

        def show(report: Report) -> None:
            nonlocal logged
            accepted = report.counts["accepted_instances"] + report.counts["codec_arguments"]
            line = f"{report.seconds:.0f} s: {report.counts['schemas']:,} schemas, "
            line += f"{accepted:,} accepted instances, {len(report.findings)} findings"
            status.update(Text(line))
            with suppress(OSError):  # The terminal may have hung up.
                for finding in (it for it in report.findings if not it.passed_on):
                    if finding.shrunk and report.seconds > _LONG_RUN_SECONDS and finding.id not in announced:
                        announced.add(finding.id)
                        print_finding(finding)
                    elif finding.law not in announced:
                        click.echo(printable(f"found {finding.law}: {finding.message}"), file=sys.stderr)
                    announced.add(finding.law)
                if not console.is_terminal and abs(report.seconds - logged) >= _LOG_EVERY_SECONDS:
                    logged = report.seconds
                    click.echo(line, err=True)

        yield show


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="right" if position else "left")
    for row in rows:
        table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else printable(str(cell))) for cell in row))
    Console(width=160).print(table)


def brief(value: Any, longest: int = _LONGEST_JSON) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return printable(text if len(text) <= longest else f"{text[:longest]}... ({len(text):,} in all)")


def print_finding(finding: Finding, rank: int | None = None) -> None:
    # Naming the stream puts the text above a live progress line, which takes `sys.stdout` over.
    echo, shown = partial(click.secho, file=sys.stdout), finding.to_json()
    number = f"{rank}. " if rank else ""
    echo(f"{number}{headline(shown)} ({reach(shown)})", fg="red", bold=True)
    echo(f"  {printable(finding.message)}")
    for name in ("settings", "schema", "wire", "instance", "messages", "tools"):
        if name in shown and (shown[name] or name != "settings"):
            echo(f"  {name + ':':<11}{brief(shown[name])}")
    for other in shown["also"]:
        echo(f"  {'also:':<11}{headline(other)}")
    for name in ("origin", "reproduce"):
        if shown[name]:
            echo(f"  {name + ':':<11}{printable(shown[name])}")
    echo()


def _print_list(heading: str, findings: list[tuple[int, Finding]]) -> None:
    if findings:
        click.secho(f"{heading}:", fg="red", bold=True)
        for rank, it in findings[:_MOST_LISTED]:
            what = it.cause.removeprefix(PASSED_ON) if it.passed_on else f"{it.law}, {it.cause}"
            example = brief(it.schema, _LONGEST_EXAMPLE) if it.shrunk else "not fully shrunk"
            click.echo(
                printable(f"  {rank}. {it.id} {what} on {it.target} ({reach(it.to_json())}): ") + example
            )
        if rest := findings[_MOST_LISTED:]:
            click.echo(f"  and {len(rest)} more, which --verbose and the reports show")
        click.echo()


def print_sets(reports: Mapping[str, Report]) -> None:
    rows = []
    for name, report in reports.items():
        for finding in report.findings:
            print_finding(finding)
        for target, s in report.scorecard.items():
            accepted = percent((s.schemas - s.refused - s.crashed) / s.schemas if s.schemas else None)
            scores = s.schemas, s.changed, accepted, s.narrowed, s.crashed, percent(s.tightness), s.names_lost
            rows.append((f"{name} on {target}", *scores))
    print_table(
        ("set", "schemas", "changed", "accepted", "narrowed", "crashed", "tightness", "names lost"), rows
    )
    asked = sum(report.counts["outside_opinions"] for report in reports.values())
    click.echo(
        f"\nAccepted means by `toolwire check` and by providers' validators, which gave {asked:,} opinions."
    )


def print_report(report: Report, *, verbose: bool = False) -> None:
    """`verbose` adds the inner counters, and prints in full the findings that are otherwise only listed."""
    passed_on, unusual = [], []
    for rank, finding in enumerate(report.findings, 1):
        if not verbose and finding.unusual and rank > _MOST_LISTED:
            unusual.append((rank, finding))
        elif not verbose and finding.passed_on:
            passed_on.append((rank, finding))
        else:
            print_finding(finding, rank)
    _print_list(PASSED_ON_HEADING, passed_on)
    _print_list("Only on schemas that no library writes", unusual)
    headings, *rows = score_table(report.score_rows())
    print_table(headings, rows)
    click.echo(
        "\n".join(["", *map(printable, [*summary_lines(report), *(_counters(report) if verbose else ())])])
    )
    click.secho(outcome(report), fg="green" if report.passed else "red", bold=True)


def outcome(report: Report) -> str:
    if report.crashed:
        return "FAILED: the harness itself crashed"
    reason = report.inconclusive or plural(len(report.findings), "distinct finding")
    return "PASSED: no law was broken" if report.passed else f"FAILED: {reason}"


def _listed(report: Report, captions: Mapping[str, str]) -> str:
    """The counts that are not zero."""
    return ", ".join(
        f"{report.counts[name]:,} {words}" for name, words in captions.items() if report.counts[name]
    )


def summary_lines(report: Report) -> Iterator[str]:
    seed = "" if report.seed is None else f", seed {report.seed}"
    yield f"{_listed(report, _TRIED) or 'Nothing'} in {report.seconds:.0f} s{seed}"
    for caption, names in _LINES.items():
        if listed := _listed(report, names):
            yield f"{caption}: {listed}"
    yield from (*report.verdicts.lines(), *report.gating.lines())
    if report.cut_short:
        yield f"Cut short: {'; '.join(report.cut_short)}."


def _counters(report: Report) -> Iterator[str]:
    coverage = report.coverage
    yield f"Counts: {_listed(report, {name: name.replace('_', ' ') for name in sorted(report.counts)})}"
    yield (
        f"Reached: {len(coverage.keywords)} keywords, {len(coverage.keyword_pairs):,} keyword pairs, "
        f"{len(coverage.change_codes)} change codes"
    )
    if touched := ", ".join(f"{code} {n:,}" for code, n in coverage.corpus_change_codes.most_common()):
        yield f"Corpus schemas touched: {touched}"
