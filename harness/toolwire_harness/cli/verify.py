"""`verify`: one pair of schemas."""

from dataclasses import asdict

import click

from toolwire.cli.program import printable
from toolwire.jsonio.files import to_json
from toolwire_harness.cli import options
from toolwire_harness.corpus.user_files import read_schema
from toolwire_harness.engine import verify as verifying
from toolwire_harness.reports.wording import percent


@click.command()
@click.argument("original")
@click.argument("wire")
@options.instances(3000)
@options.seed
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
def verify(original: str, wire: str, instances: int, seed: int, as_json: bool) -> None:
    """Say whether WIRE accepts every argument that ORIGINAL does.

    Each file holds a schema or one tool, and one may be - for standard input. Exits 1 when refuted, and when
    nothing could be tested.
    """
    verdict = verifying.verify(read_schema(original), read_schema(wire), instances=instances, seed=seed)
    if as_json:
        click.echo(to_json(asdict(verdict)))
    elif verdict.status == "refuted":
        click.echo(f"refuted: {printable(verdict.reason)}\nwitness: {to_json(verdict.witness)}")
    else:
        tried = f"{verdict.accepted_instances:,} accepted arguments tried"
        click.echo(f"{verdict.status}: {tried}, tightness {percent(verdict.tightness)}")
        if verdict.reason:
            click.echo(printable(verdict.reason))
    raise SystemExit(1 if verdict.status in ("refuted", "vacuous", "abstained") else 0)
