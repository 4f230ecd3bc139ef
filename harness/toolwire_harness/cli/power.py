"""`power`: would the harness have turned red?"""

import click

from toolwire_harness.cli import options
from toolwire_harness.reports.terminal import brief, print_table
from toolwire_harness.studies.planted import BUGS
from toolwire_harness.studies.planted.hunting import hunt, trials
from toolwire_harness.trials.effort import Effort


@click.command()
@click.argument("names", metavar="[BUG]...", nargs=-1, type=click.Choice(list(BUGS)))
@options.seed
@click.option(
    "--schemas", type=click.IntRange(1), default=10_000, show_default=True, help="Give up after these."
)
@click.option("--cases", is_flag=True, help="Print each shrunk schema and its witness.")
def power(names: tuple[str, ...], seed: int, schemas: int, cases: bool) -> None:
    """Plant each known bug in toolwire, and time how long it takes to catch and shrink."""
    rows = []
    for name in names or BUGS:
        catch = hunt(BUGS[name], trials(seed, schemas, Effort()), Effort())
        rows.append((name, BUGS[name].law, catch.schemas, f"{catch.seconds:.2f}", catch.size or "MISSED"))
        click.echo(f"{name}: {'caught' if catch.failure else 'missed'}", err=True)
        if cases and catch.failure:
            click.echo(f"{name}\n  {brief(catch.failure.trial.schema)}\n  {brief(catch.failure.instance)}")
    print_table(("bug", "law", "schemas", "seconds", "nodes"), rows)
    missed = sum(row[-1] == "MISSED" for row in rows)
    click.echo(f"\n{len(rows) - missed} of {len(rows)} caught")
    raise SystemExit(1 if missed else 0)
