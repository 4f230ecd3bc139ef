"""`toolwire repair`."""

from collections.abc import Iterator, Sequence

import click

from toolwire.cli.options import TargetChoice, chosen_target, set_option
from toolwire.cli.rendering import counted, echo_lines
from toolwire.inputs.histories import StoredHistory, holds_many, stored_histories
from toolwire.jsonio.files import read_json_file
from toolwire.limits import MAX_HISTORY_BYTES
from toolwire.records import Change, Violation
from toolwire.wire import HISTORY_FORMATS


@click.command()
@click.argument("file")
@click.option("--target", "-t", type=TargetChoice(), help="Add this provider's own rules.")
@set_option
@click.option(
    "--format", type=click.Choice(list(HISTORY_FORMATS)), help="The wire format. Detected by default."
)
@click.option("--continued", is_flag=True, help="The provider holds the start of the conversation.")
@click.option(
    "--strict/--moves-only", default=True, help="Mend everything (the default), or only move results."
)
@click.option(
    "--check", "only_check", is_flag=True, help="Only list the broken rules; exit 1 if there are any."
)
def repair(
    file: str,
    target: str | None,
    settings: Sequence[str],
    format: str | None,
    continued: bool,
    strict: bool,
    only_check: bool,
) -> None:
    """Repair a chat history and explain each change.

    FILE holds a list of messages, a whole request body, or JSON Lines of messages, lists or requests; - is
    standard input. The result has the same shape and goes to stdout, and the changes go to stderr.
    """
    if settings and not target:
        raise click.UsageError("--set changes a target's rule, so it needs --target")
    rules = chosen_target(target, settings) if target else None
    given = read_json_file(file, MAX_HISTORY_BYTES, verbatim=True)
    histories = stored_histories(given, format, continued)
    if only_check:
        violations = [history.check(rules) for history in histories]
        for history, found in zip(histories, violations, strict=True):
            echo_lines(_report(history, found, "violation"))
        raise SystemExit(1 if any(violations) else 0)
    values, changes = zip(*(history.repair(rules, strict) for history in histories), strict=True)
    click.echo(given.dumps(list(values) if holds_many(given) else values[0]))
    for history, made in zip(histories, changes, strict=True):
        echo_lines(_report(history, made, "change"), err=True)


def _report(history: StoredHistory, records: Sequence[Change | Violation], noun: str) -> Iterator[str]:
    size = counted(len(history.found.messages), "message")
    yield f"{history.place} ({history.found.format}, {size}): {counted(len(records), noun)}"
    for record in records:
        yield f"  {record.pointer}: {record.code}: {record.message}"
