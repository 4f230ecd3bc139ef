"""Reports as lines for a terminal."""

from collections.abc import Iterable, Iterator

import click

from toolwire.cli.program import printable
from toolwire.inputs.findings import Finding


def echo_lines(lines: Iterable[str], err: bool = False) -> None:
    if text := "\n".join(map(printable, lines)):
        click.echo(text, err=err)


def tell(line: str) -> None:
    echo_lines([line], err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def finding_lines(finding: Finding) -> Iterator[str]:
    yield f"  {finding.pointer or '(root)'}: {finding.code}: {finding.message}"
    for fix in finding.fixes:
        yield f"    normalize ({fix.effect}): {fix.message}"
