"""`differential` and `nightly`."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from toolwire_harness.cli import gating, options
from toolwire_harness.cli.config import Configured
from toolwire_harness.engine import campaign
from toolwire_harness.engine.plan import NIGHTLY_MUTANTS, Plan
from toolwire_harness.engine.replay import mended_findings
from toolwire_harness.findings.report import Report
from toolwire_harness.reports.saving import ReportFiles
from toolwire_harness.reports.terminal import print_report, showing_progress
from toolwire_harness.subjects.subject import Ability
from toolwire_harness.trials.effort import SEARCHING, Effort

_campaign_options = options.together(
    gating.targets,
    click.option(
        "--seconds",
        type=click.FloatRange(0, min_open=True),
        help="Stop after this long. The corpus gets half of it at most.",
    ),
    click.option("--schemas", type=click.IntRange(0), help="Stop after this many generated schemas."),
    click.option("--seed", type=int, help="The same seed gives the same schemas.  [default: a fresh one]"),
    click.option("--fail-fast", is_flag=True, help="Stop at the first finding, once it is shrunk."),
    click.option(
        "--pool",
        type=click.Path(file_okay=False, writable=True, path_type=Path),
        help="A folder of what fuzzing has learnt, which is read and extended.",
    ),
    options.jobs,
    click.option(
        "--corpus",
        multiple=True,
        type=options.FOLDER,
        help="Replay this corpus in place of the bundled one and ./corpus. Repeatable.",
    ),
    click.option("--no-corpus", is_flag=True, help="Replay no corpus."),
    gating.subject,
    gating.baseline,
    options.instances(Effort.instances),
    click.option(
        "--proof",
        type=click.FloatRange(0, 1),
        default=Effort.proof,
        show_default=True,
        help="The share of changed schemas that go to the prover.",
    ),
    click.option(
        "--extras",
        type=click.FloatRange(0),
        default=1.0,
        show_default=True,
        help="A factor on the sampled extras: cross-checks, Hypothesis, the second process and the like.",
    ),
    options.reports,
    click.option("--verbose", is_flag=True, help="Print every counter, and every finding in full."),
)


@click.command(cls=Configured)
@_campaign_options
def differential(**given: Any) -> None:
    """Test a normalizer on the corpus and on random schemas, for about a minute."""
    _run(given, default_seconds=55, mutants=0.0)


@click.command(cls=Configured)
@_campaign_options
def nightly(**given: Any) -> None:
    """Fuzz for half an hour, with mutated corpus schemas too. Ctrl-C keeps what was found."""
    _run(given, default_seconds=1800, mutants=NIGHTLY_MUTANTS)


def _run(given: dict[str, Any], default_seconds: float, mutants: float) -> None:
    if given["seconds"] is not None and given["schemas"] is not None:
        raise click.UsageError("give --seconds or --schemas, not both")
    if given["corpus"] and given["no_corpus"]:
        raise click.UsageError("give --corpus or --no-corpus, not both")
    subject = gating.subject_of(given)
    plan = Plan(
        targets=gating.targets_of(given, subject),
        subject=subject,
        seed=secrets.randbelow(10**9) if given["seed"] is None else given["seed"],
        schemas=given["schemas"],
        seconds=given["seconds"] or (default_seconds if given["schemas"] is None else None),
        jobs=given["jobs"],
        corpus=() if given["no_corpus"] else given["corpus"] or gating.default_corpora(),
        mutants=mutants,
        # Only toolwire is known to be quick, and only a baseline needs every case.
        whole_corpus=given["seconds"] is None and bool(Ability.LIMITS in subject.can or given["baseline"]),
        pool=given["pool"],
        fail_fast=given["fail_fast"],
        effort=replace(SEARCHING, instances=given["instances"], proof=given["proof"]).with_extras(
            given["extras"]
        ),
    )
    click.echo(f"seed {plan.seed}", err=True)
    files = ReportFiles(given["report"], given["junit"], given["html"])
    with showing_progress() as show:

        def progress(so_far: Report) -> None:
            files.update(so_far)
            show(so_far)

        report = campaign.run(plan, progress)
        report.gating.mended_findings = mended_findings(report, subject)
        files.finish(report)
    print_report(report, verbose=given["verbose"])
    gating.record(report, subject, given["baseline"])
    files.raise_errors()
    gating.exit_with(report)
