"""On GitHub Actions: an annotation for each finding, and a job summary."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import click

from toolwire.cli.annotations import workflow_command
from toolwire_harness.findings.report import Report
from toolwire_harness.reports.terminal import outcome, summary_lines
from toolwire_harness.reports.wording import details, headline, text

_LONGEST_VALUE = 12_000
_LONGEST_SUMMARY = 900_000  # GitHub drops a summary of over 1 MiB.


def write_for_actions(report: Report) -> None:
    """It does nothing anywhere else."""
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for line in annotations(report):
            click.echo(line)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as file:
                file.write(summary(report))
        except OSError as error:
            click.echo(f"cannot write the job summary: {error.strerror}", err=True)


def annotations(report: Report) -> Iterator[str]:
    for finding in (finding.to_json() for finding in report.findings):
        properties = _source_file(report.subject) | {"title": headline(finding)}
        yield workflow_command("error", properties, _shortened("\n".join(details(finding))))
    if report.inconclusive:
        yield workflow_command("error", {"title": "toolwire-harness"}, f"failed, {report.inconclusive}")
    if report.gating.mended or report.gating.mended_findings:
        yield workflow_command("notice", {"title": "Mended"}, "\n".join(map(text, report.gating.lines())))


def summary(report: Report) -> str:
    """Whatever comes from a schema or a subject stands in a code block, where Markdown means nothing."""
    facts = [f"Subject: {report.subject}", *summary_lines(report)]
    parts = [f"## toolwire-harness: {outcome(report)}", code_block(list(map(text, facts)))]
    for number, finding in enumerate((finding.to_json() for finding in report.findings), 1):
        if sum(len(part.encode()) for part in parts) > _LONGEST_SUMMARY:
            parts.append("The log holds the other findings.")
            break
        parts += [f"### {number}. {finding['law']}", code_block([headline(finding), *details(finding)])]
    return "\n\n".join(parts) + "\n\n"


def _shortened(value: str, most: int = _LONGEST_VALUE) -> str:
    return value if len(value) <= most else f"{value[:most]}... (the log has all of it)"


def code_block(lines: list[str], most: int = _LONGEST_VALUE) -> str:
    content = _shortened("\n".join(lines), most)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}\n{content}\n{fence}"


def _source_file(subject: str) -> dict[str, str]:
    """Where a function subject is written, if that is in the repository. Nothing is imported."""
    if not re.fullmatch(r"[\w.]+:[\w.]+", subject):
        return {}
    path = subject.partition(":")[0].replace(".", "/")
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    files = (
        Path(f"{folder}{path}{end}").resolve() for folder in ("", "src/") for end in (".py", "/__init__.py")
    )
    found = next((file for file in files if file.is_file() and file.is_relative_to(root)), None)
    return {"file": found.relative_to(root).as_posix()} if found else {}
