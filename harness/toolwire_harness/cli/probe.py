"""`probe`: ask a live endpoint what it refuses."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from toolwire import InputError, get_target
from toolwire.cli.options import TargetChoice
from toolwire.cli.rendering import echo_lines, tell
from toolwire.jsonio.files import read_json_file
from toolwire.limits import MAX_HISTORY_BYTES
from toolwire.targets.writing import target_lines
from toolwire_harness.cli import options
from toolwire_harness.probe.cases import NO_RULES, Case
from toolwire_harness.probe.endpoint import Endpoint, most_usage
from toolwire_harness.probe.formats import FORMATS
from toolwire_harness.probe.run import Run
from toolwire_harness.probe.tasks import request_case
from toolwire_harness.reports.saving import ReportFiles
from toolwire_harness.reports.terminal import print_finding
from toolwire_harness.reports.wording import plural


@click.command()
@click.option("--url", required=True, metavar="BASE_URL", help="As the format's SDK takes it.")
@click.option("--model", required=True)
@click.option("--format", type=click.Choice(list(FORMATS)), default="openai-chat", show_default=True)
@click.option("--key-env", metavar="NAME", help="The variable that holds the key.  [default: send no key]")
@options.output("--out", "Learn a target, and write it to this .toml file.")
@click.option("--check", is_flag=True, help="Say where --target is laxer or stricter than the endpoint.")
@click.option("--request", metavar="FILE", help="Shrink this refused request to its cause.")
@click.option("--target", "-t", type=TargetChoice(), help="The rules to check, or to start from.")
@click.option("--max-requests", type=click.IntRange(1), default=400, show_default=True)
@click.option("--dry-run", is_flag=True, help="Send nothing, and say the most that it could cost.")
@options.reports
def probe(out: Path | None, check: bool, target: str | None, **given: Any) -> None:
    """Learn a target from a live endpoint, check one against it, or find why it refuses a request."""
    if (check and given["request"]) or not (out or check or given["request"]):
        raise click.UsageError("Give --out FILE.toml to learn, or one of --check and --request FILE.")
    if check and not target:
        raise click.UsageError("--check needs --target.")
    if out and out.suffix.lower() != ".toml":
        raise click.UsageError("The name of a target file ends in .toml.")
    base = get_target(target) if target else NO_RULES
    if base.needs_codec:
        raise InputError(
            f"{base.name} is a strict mode, and the probe asks only about tools that are not strict"
        )
    request = _read_request(given["request"], given["format"]) if given["request"] else None
    most = most_usage(given["max_requests"], request)
    key = "" if given["dry_run"] else _key(given["key_env"])
    endpoint = Endpoint(given["url"], given["model"], FORMATS[given["format"]], most, key, tell)
    if given["dry_run"]:
        click.echo(
            f"At most {plural(most.requests, 'request')}, {most.bytes:,} bytes of input "
            f"(about {most.input_tokens:,} tokens) and {most.output_tokens:,} tokens of output. Nothing was sent."
        )
        return
    run = Run(endpoint, base, request, check, out)
    report = run.go()
    files = ReportFiles(given["report"], given["junit"], given["html"])
    files.finish(report)
    for finding in [*report.findings, *run.stricter()]:
        print_finding(finding)
    echo_lines(_summary(run, target, bool(report.findings)))
    files.raise_errors()
    has_failed = bool(report.findings) and (check or request is not None)
    if run.stopped_by and not has_failed:
        raise run.stopped_by
    raise SystemExit(int(has_failed))


def _key(variable: str | None) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    # The name is not repeated, since people paste the key itself here.
    if variable is not None and not key:
        raise InputError(
            "the variable that --key-env names is not set; give the variable's name, not the key"
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError("the key holds a character that no header can")
    return key


def _read_request(path: str, format: str) -> Case:
    file = read_json_file(path, MAX_HISTORY_BYTES, verbatim=True)
    try:
        request, left_out = request_case(file.value, FORMATS[format])
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    if left_out:
        tell(f"leaving out {plural(left_out, 'tool')} that the provider itself would run")
    return request


def _summary(run: Run, target: str | None, has_findings: bool) -> Iterator[str]:
    fit, used = run.fit, run.endpoint.used
    if run.out:
        yield f"Wrote {run.out}, with {plural(len(fit.target.rules() + fit.target.history.rules()), 'rule')}."
    elif fit.rules:
        yield from ("Save these lines as a .toml file, and give that as the target:", "")
        yield from (*target_lines(fit.target, target), "")
    yield from run.inquiry.notes
    if run.stopped_by:
        yield "The probe did not finish." + f" {run.stopped_by}".rstrip() * has_findings
    elif run.request and not has_findings:
        yield "The endpoint takes this request, with streaming off and the output cut short."
    elif run.request:
        yield f"The endpoint {'takes' if run.is_mended else 'still refuses'} the request once it is rewritten."
    elif run.check:
        yield f"The endpoint refuses {'something' if has_findings else 'nothing'} that {run.base.name} allows."
    yield (
        f"{plural(used.requests, 'request')} of {used.bytes:,} bytes in all; the endpoint counted "
        f"{used.input_tokens:,} tokens of input and {used.output_tokens:,} of output."
    )
