"""Options that several commands share."""

import os
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from toolwire.cli.options import TargetChoice
from toolwire_harness.subjects.runners import OWN_SECONDS
from toolwire_harness.subjects.subject import TIMEOUT

Decorator = Callable[[Any], Any]
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _with_folder(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Fail now, and not after a night's fuzzing."""
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


def output(name: str, text: str) -> Decorator:
    kind = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option(name, type=kind, callback=_with_folder, help=text)


def instances(default: int) -> Decorator:
    text = "Arguments to generate for each schema."
    return click.option("--instances", type=click.IntRange(3), default=default, show_default=True, help=text)


targets = click.option(
    "--target",
    "targets",
    multiple=True,
    type=TargetChoice("all"),
    help="A name or a .toml file. Repeatable.  [default: all; moonshot for another subject]",
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), default=_cores, help="Processes.  [default: one a core]"
)
seed = click.option("--seed", type=int, default=0, show_default=True)
subject = together(
    click.option("--subject", metavar="MODULE:FUNCTION|FILE.ts:EXPORT", help="Test this function."),
    click.option("--subject-cmd", metavar="COMMAND", help="Test this command, one schema a line."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        help=f"Seconds that a subject may take for one input.  [default: {TIMEOUT:g}; toolwire gets {OWN_SECONDS:g}]",
    ),
    click.option(
        "--declines-with",
        multiple=True,
        metavar="EXCEPTION",
        help="A function that raises a class of this name declines, and has not crashed. Repeatable.",
    ),
)
reports = together(
    output("--report", "Write the report as JSON."),
    output("--junit", "Write the report as JUnit XML."),
    output("--html", "Write the report as one HTML page."),
)
