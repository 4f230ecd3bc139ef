"""`toolwire-harness corpus`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import click

from toolwire.cli.options import set_option
from toolwire.cli.rendering import echo_lines
from toolwire_harness.cli import options
from toolwire_harness.cli.config import Configured
from toolwire_harness.corpus.pins import Pinner, outdated_pins, pins_agree, renew_pins
from toolwire_harness.reports.stored import add_findings
from toolwire_harness.subjects.subject import Ability, subject_named

corpus_option = click.option(
    "--corpus",
    "directory",
    type=click.Path(path_type=Path, file_okay=False),
    default="corpus",
    show_default=True,
    help="The corpus to work on.",
)


@click.group()
def corpus() -> None:
    """Keep findings as regressions, and pin what a subject makes of a corpus."""


_pin_options = options.together(corpus_option, options.subject, options.targets, set_option)


@contextmanager
def _pinner(given: dict[str, Any], checks: bool) -> Iterator[Pinner]:
    subject = subject_named(given["subject"], given["subject_cmd"], given["timeout"], given["declines_with"])
    targets = subject.without(Ability.CODECS).targets(given["targets"], given["settings"])
    with closing(subject.normalizer()) as runner:
        yield Pinner(targets, runner if subject.arguments else None, not given["targets"], checks)


@corpus.command(cls=Configured, own_keys=("corpus", "baseline"))
@click.argument(
    "sources",
    nargs=-1,
    required=True,
    metavar="REPORT|DIR...",
    type=click.Path(path_type=Path, allow_dash=True),
)
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add the reports' findings to this baseline too, and drop the mended ones.",
)
@_pin_options
def add(sources: tuple[Path, ...], baseline: Path | None, directory: Path, **given: Any) -> None:
    """Keep reports' findings as regressions, merge other corpora, renew their pins, and list the files written."""
    with ExitStack() as stack:
        pinner = stack.enter_context(_pinner(given, True)) if (directory / "pins").is_dir() else None
        if pinner and not pins_agree(directory, pinner):
            click.echo("No pin is of this subject and these targets, so none is renewed.", err=True)
            pinner = None
        saved, changes = add_findings(sources, directory, baseline)
        written = list(dict.fromkeys(path for path, outcome in saved if outcome != "known"))
        echo_lines(map(str, written + (renew_pins(directory, written, pinner) if pinner else [])))
    counts = Counter(outcome for _, outcome in saved)
    replaced = f", {counts['replaced']} replaced" if counts["replaced"] else ""
    total = f"{counts['added']} added, {counts['extended']} extended, {counts['known']} known{replaced}"
    echo_lines([*changes, total], err=True)


@corpus.command(cls=Configured, own_keys=("corpus",))
@_pin_options
@click.option(
    "--check", is_flag=True, help="Write nothing: print the difference, and exit 1 if there is one."
)
def pin(directory: Path, check: bool, **given: Any) -> None:
    """Pin the wire output of each case that a target changes, and list the files that changed."""
    with _pinner(given, check) as pinner:
        outdated = outdated_pins(directory, pinner)
    for pins in outdated:
        if not check:
            pins.update()
        echo_lines(pins.diff() if check else [str(pins.path)])
    click.echo(f"pin files {'out of date' if check else 'updated'}: {len(outdated)}", err=True)
    raise SystemExit(1 if check and outdated else 0)
