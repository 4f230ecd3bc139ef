"""`exhaustive`: every pair of keywords."""

import re
from pathlib import Path

import click

from toolwire_harness.cli import gating, options
from toolwire_harness.engine import campaign
from toolwire_harness.engine.plan import Plan
from toolwire_harness.generators.schemas.exhaustive import small_schema_count
from toolwire_harness.reports.saving import write_json
from toolwire_harness.reports.terminal import print_finding, showing_progress
from toolwire_harness.studies.exhaustive import EFFORT, small_cases
from toolwire_harness.subjects.subject import TOOLWIRE, Ability


def _shard(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= small_schema_count():
        raise click.BadParameter(f"give a shard from 1/N to N/N, such as 3/8, not {text!r}")
    return int(found[1]), int(found[2])


@click.command()
@options.targets
@options.jobs
@click.option("--shard", metavar="I/N", default="1/1", callback=_shard, help="Take the Ith of N equal parts.")
@options.output("--report", "Write the report as JSON.")
def exhaustive(targets: tuple[str, ...], jobs: int, shard: tuple[int, int], report: Path | None) -> None:
    """Test toolwire on every pair of keywords, in each way of combining them, in each draft."""
    plan = Plan(
        TOOLWIRE.without(Ability.CODECS).targets(targets), schemas=0, jobs=jobs, corpus=(), effort=EFFORT
    )
    with showing_progress() as progress:
        result = campaign.run(plan, progress, small_cases(*shard))
    if report:
        write_json(result.to_json(), report)
    for finding in result.findings:
        print_finding(finding)
    count = result.counts
    click.echo(
        f"{count['schemas']:,} of the {small_schema_count():,} small schemas, on {len(plan.targets)} targets, "
        f"in {result.seconds:.0f} s\nOf {count['pairs']:,} results: {count['proved']:,} proved, "
        f"{count['unchanged']:,} unchanged, {count['sampled_only']:,} sampled only, {count['vacuous']:,} vacuous, "
        f"{count['failed']:,} failed"
    )
    click.echo("PASSED" if result.passed else f"FAILED: {result.inconclusive or 'a law was broken'}")
    gating.exit_with(result)
