"""`toolwire-harness grade`."""

from pathlib import Path

import click

from toolwire.cli.program import printable
from toolwire_harness.cli import options
from toolwire_harness.corpus import bundled_corpus, load_cases
from toolwire_harness.studies.converters import grading
from toolwire_harness.studies.converters.installing import CONVERTERS, install, require_offline


@click.command()
@click.option(
    "--converter",
    "packages",
    multiple=True,
    type=click.Choice([converter.package for converter in CONVERTERS]),
    help="Grade this one only. May be repeated.",
)
@click.option(
    "--corpus",
    "directories",
    multiple=True,
    type=options.FOLDER,
    help="A corpus, which gets a table of its own. May be repeated.",
)
@click.option(
    "--work",
    type=click.Path(path_type=Path, file_okay=False),
    default="build/converters",
    show_default=True,
    help="Where the converters are installed.",
)
@click.option("--python", help="A Python of 3.12 or newer, for the converters from PyPI.")
def grade(packages: tuple[str, ...], directories: tuple[Path, ...], work: Path, python: str | None) -> None:
    """Install other projects' schema converters, grade them with the network off, and print Markdown."""
    converters = [converter for converter in CONVERTERS if not packages or converter.package in packages]
    directories = directories or (bundled_corpus() / "captured", bundled_corpus() / "regressions")
    corpora = [(directory.resolve().name, load_cases([directory])) for directory in directories]
    if not all(cases for _, cases in corpora):
        raise click.BadParameter("a corpus holds no schema", param_hint="--corpus")
    require_offline()
    for converter in converters:
        click.echo(f"installing {converter.package} {converter.version}", err=True)
        install(converter, work, python)
    for name, cases in corpora:
        click.echo(f"### {printable(name)}: {len(cases):,} schemas\n\n{grading.SCHEMAS_HEAD}")
        for entrant in grading.entrants(converters, work):
            click.echo(grading.schemas_row(entrant, cases))
        click.echo()
    if repairing := [converter for converter in converters if converter.repairs_histories]:
        trials = grading.damaged_histories()
        click.echo(f"### {len(trials):,} damaged histories\n\n{grading.HISTORIES_HEAD}")
        for name, subject in grading.repairs(repairing, work):
            click.echo(grading.histories_row(name, subject, trials))
