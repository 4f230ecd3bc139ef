"""`engines`: a subject's output, judged by grammar engines and by a live llama-server."""

from typing import Any

import click

from toolwire import InputError
from toolwire_harness.cli import gating, options
from toolwire_harness.engine import campaign
from toolwire_harness.oracles.engines.engine import ENGINES, LLAMA_CPP
from toolwire_harness.reports.terminal import print_report, print_table, showing_progress
from toolwire_harness.reports.wording import percent
from toolwire_harness.studies.engines import live, study
from toolwire_harness.studies.engines.table import Row, shortfalls
from toolwire_harness.subjects.subject import subject_named

_PARTS = ("table", "live", "generated")
_HEADINGS = ("engine", "set", "", "schemas", "fail", "narrowed", "at a limit", "tightness", "unenforced")


@click.command()
@click.option(
    "--engine",
    "names",
    multiple=True,
    type=click.Choice([engine.name for engine in ENGINES]),
    help="Repeatable.  [default: all]",
)
@click.option("--only", "parts", multiple=True, type=click.Choice(_PARTS), help="Repeatable.  [default: all]")
@click.option(
    "--corpus",
    multiple=True,
    type=options.FOLDER,
    help="A folder of your own tools, in place of the bundled ones. Repeatable.",
)
@click.option("--outside", type=options.FOLDER, help="A folder with maskbench.jsonl.gz, to add to the table.")
@click.option(
    "--samples", type=click.IntRange(0), default=4, show_default=True, help="From each tool's grammar."
)
@click.option(
    "--schemas", type=click.IntRange(1), default=2000, show_default=True, help="To generate, an engine."
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@options.subject
@options.jobs
def engines(names: tuple[str, ...], parts: tuple[str, ...], seed: int, **given: Any) -> None:
    """Put real and generated schemas to llguidance, xgrammar and llama.cpp, before and after a subject."""
    subject = subject_named(given["subject"], given["subject_cmd"], given["timeout"], given["declines_with"])
    chosen, parts = [engine for engine in ENGINES if engine.name in names or not names], parts or _PARTS
    # Only toolwire has a proxy.
    is_live = "live" in parts and LLAMA_CPP in chosen and not subject.arguments
    if parts == ("live",) and not is_live:
        raise click.UsageError("the live part is for toolwire itself on llama.cpp")
    if lacking := study.missing([LLAMA_CPP] if parts == ("live",) else chosen, is_live):
        raise InputError(f"missing: {'; '.join(lacking)}. In a clone, `nox -s engines` installs them")
    sets, short, table = study.real_sets(given["corpus"], given["outside"]), [], []
    for engine in chosen if "table" in parts else ():
        click.echo(f"{engine.name}: {sum(map(len, sets.values())):,} schemas, before and after", err=True)
        for name, before, after in study.rows(subject, engine, sets, given["samples"], seed):
            table += [(engine.name, name, "before", *_cells(before)), ("", "", "after", *_cells(after))]
            short += [f"{name} on {engine.name}: {line}" for line in shortfalls(name, after)]
    if table:
        print_table(_HEADINGS, table)
    if is_live:
        faults = live.call_each(study.tools_by_server(sets["corpus"]), seed)
        for route, by_server in faults.items():
            valid = list(by_server.values()).count("")
            click.echo(f"llama-server, {route}: {valid} of {len(by_server)} lists gave a valid call")
        short += [f"llama-server on {server}: {why}" for server, why in faults["after"].items() if why]
    for engine in chosen if "generated" in parts else ():
        with showing_progress() as progress:
            report = campaign.run(
                study.generated_plan(subject, engine, given["schemas"], seed, given["jobs"]), progress
            )
        print_report(report)
        short += [f"generated schemas on {engine.name} did not pass"] * (not report.passed)
    gating.exit_with_shortfalls(short, "part")


def _cells(row: Row) -> tuple[object, ...]:
    unenforced = percent(row.unenforced / row.samples if row.samples else None)
    return (
        row.schemas,
        len(row.failed),
        len(row.narrowed),
        row.limits.total(),
        percent(row.tightness),
        unenforced,
    )
