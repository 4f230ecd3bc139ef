"""`outside`: toolwire on schemas that others wrote."""

from pathlib import Path

import click

from toolwire_harness.cli import gating, options
from toolwire_harness.engine.plan import Plan
from toolwire_harness.findings.report import FORMAT_VERSION
from toolwire_harness.reports.saving import write_json
from toolwire_harness.reports.terminal import print_sets, showing_progress
from toolwire_harness.studies.outside.grading import grade, shortfalls
from toolwire_harness.studies.outside.sets import read_sets
from toolwire_harness.subjects.subject import TOOLWIRE
from toolwire_harness.trials.effort import Effort


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@options.targets
@options.jobs
@options.instances(60)
@options.seed
@options.output("--report", "Write each set's report as JSON.")
def outside(
    folder: Path, targets: tuple[str, ...], jobs: int, instances: int, seed: int, report: Path | None
) -> None:
    """Grade toolwire on the sets in DIR: mcp/, maskbench.jsonl.gz, test-suite/, schema-reports.jsonl."""
    effort = Effort(instances=instances, second_source=0)
    plan = Plan(TOOLWIRE.targets(targets), seed=seed, schemas=0, jobs=jobs, corpus=(), effort=effort)
    with showing_progress() as progress:
        reports = grade(read_sets(folder), plan, progress)
    if report:
        sets = {name: part.to_json() for name, part in reports.items()}
        write_json({"format_version": FORMAT_VERSION, "sets": sets}, report)
    print_sets(reports)
    gating.exit_with_shortfalls(list(shortfalls(reports)), "set")
