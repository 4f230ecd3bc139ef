"""Run the tasks on a model, and print the tables."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path

import click
import httpx2

from benchmarks.model_calls import local
from benchmarks.model_calls.asking import Model, outcomes
from benchmarks.model_calls.offers import own_offers
from benchmarks.model_calls.record import Record
from benchmarks.model_calls.report import tables
from benchmarks.model_calls.tasks import load_tools

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--url", help="An OpenAI-compatible base URL. Its key is read from TOOLWIRE_MODEL_KEY.")
@click.option("--model", "name", help="The model's name at that URL.")
@click.option("--part", type=click.Choice(["tuning", "held-out", "all"]), default="all")
@click.option("--tool", "only", multiple=True, help="Only this tool's tasks.")
@click.option("--peers/--no-peers", default=True, help="Also try what other libraries send.")
@click.option("--parallel", type=click.IntRange(1), default=8, help="Requests at a time.")
@click.option("--threads", type=click.IntRange(1), default=os.cpu_count(), help="For the default model.")
@click.option(
    "--work", type=_FOLDER, default="build/model_calls", help="For the record and the default model."
)
@click.option("--converters", type=_FOLDER, default="build/converters", help="Where the peers are installed.")
def main(
    url: str | None,
    name: str | None,
    part: str,
    only: tuple[str, ...],
    peers: bool,
    parallel: int,
    threads: int,
    work: Path,
    converters: Path,
) -> None:
    """Count the calls that a model gets right. Those that it gets wrong are listed on stderr."""
    if bool(url) != bool(name):
        raise click.UsageError("give --url and --model together")
    tools = load_tools(part)
    if unknown := set(only).difference(tool.name for tool in tools):
        raise click.UsageError(f"no tool is named {', '.join(sorted(unknown))}")
    record = Record(work / "record.sqlite")
    offers = [offer for tool in tools for offer in own_offers(tool)]
    if peers:
        from benchmarks.model_calls.peers import peer_offers  # It imports every peer.

        offers += peer_offers(tools, record, converters)
    offers = [offer for offer in offers if not only or offer.tool.name in only]
    key = url and os.environ.get("TOOLWIRE_MODEL_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    done = []
    with (
        nullcontext(url) if url else local.serving(work, parallel, threads) as base,
        httpx2.Client(base_url=base, headers=headers, timeout=1800, trust_env=bool(url)) as client,
    ):
        try:
            for outcome in outcomes(Model(name or local.NAME, client, record, url), offers, parallel):
                done.append(outcome)
                offer, task, verdict, wrote = outcome
                if verdict != "right" and offer.schema is not None:
                    print(
                        offer.tool.name,
                        offer.source,
                        verdict,
                        task.request,
                        wrote,
                        sep=" | ",
                        file=sys.stderr,
                    )
        except httpx2.HTTPError as error:
            raise click.ClickException(f"{error}\nThe answers so far are kept. Run again to go on.") from None
    if all(outcome.verdict == "refused" for outcome in done):
        raise click.ClickException("the endpoint refused every request")
    for title, held_out in (("Held out", True), ("Tuning", False)):
        if some := [outcome for outcome in done if outcome.task.held_out == held_out]:
            print(f"### {title}\n", *tables(some), "", sep="\n")
    if part == "all":
        print("### Both parts\n", *tables(done), sep="\n")


if __name__ == "__main__":
    main()
