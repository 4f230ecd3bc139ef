"""`toolwire normalize`."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from toolwire.cli.options import (
    assume_types_option,
    chosen_target,
    encode_marked_option,
    json_option,
    keep_fields_option,
    set_option,
    target_option,
)
from toolwire.cli.rendering import echo_lines
from toolwire.inputs.rewriting import Rewrite, normalize_file
from toolwire.jsonio.diff import diff_lines
from toolwire.jsonio.files import read_json_file, to_json
from toolwire.wire import ENVELOPES


@click.command()
@click.argument("file")
@target_option
@set_option
@click.option("--format", type=click.Choice(list(ENVELOPES)), help="Give the tools this envelope.")
@assume_types_option
@keep_fields_option(default=False)
@encode_marked_option
@click.option("--diff", is_flag=True, help="Show what changes instead of the result.")
@json_option
def normalize(
    file: str,
    target: str,
    settings: tuple[str, ...],
    format: str | None,
    diff: bool,
    as_json: bool,
    **options: bool,
) -> None:
    """Rewrite FILE so that a provider takes it, and keep its shape.

    FILE holds a schema, tools, or a request or reply with tools. `-` is standard input.
    The changes, and a bare schema's guidance, go to standard error.
    """
    if diff and as_json:
        raise click.UsageError("Choose one of --diff and --json.")
    chosen = chosen_target(target, settings)
    given = read_json_file(file, verbatim=True)
    rewrite = normalize_file(given, chosen, format, **options)
    if as_json:
        report = {
            "output": rewrite.output,
            "results": [asdict(result) for result in rewrite.results],
            "violations": [asdict(violation) for violation in rewrite.violations],
        }
        click.echo(to_json(report, indent=2))
    else:
        if diff:
            echo_lines(diff_lines(given.value, rewrite.output))
        else:
            click.echo(given.dumps(rewrite.output))
        echo_lines(_note_lines(rewrite), err=True)
    if rewrite.violations:
        raise SystemExit(1)


def _note_lines(rewrite: Rewrite) -> Iterator[str]:
    for result in rewrite.results:
        label = f"{result.name}: " if result.name else ""
        for change in result.changes:
            pointer = result.pointer + change.pointer or "(root)"
            yield f"{label}{pointer}: {change.code} ({change.effect}): {change.message}"
        if result.guidance:
            yield f"Append this to the description of the tool that takes {result.pointer or 'this schema'}:"
            yield from result.guidance.split("\n")
    for violation in rewrite.violations:
        yield f"not mended: {violation.pointer or '(root)'}: {violation.code}: {violation.message}"
