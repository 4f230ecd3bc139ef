"""`toolwire-harness capture`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from toolwire import TARGETS, InputError, Target, ToolwireError
from toolwire.cli.options import TargetChoice
from toolwire.cli.rendering import echo_lines, tell
from toolwire.cli.servers import server_options
from toolwire.targets import resolve_target
from toolwire_harness.capture.drift import LEVELS, compare
from toolwire_harness.capture.sources import Server, configured_server, fresh_capture
from toolwire_harness.capture.update import malformed, prepared, stored_capture
from toolwire_harness.cli.config import SERVERS_PLACE, Configured, configured_servers
from toolwire_harness.cli.corpus import corpus_option
from toolwire_harness.corpus.captures import Capture, capture_path, write_capture


def targets_named(names: Sequence[str]) -> list[Target]:
    return [resolve_target(it) for name in names or ["all"] for it in (TARGETS if name == "all" else [name])]


@click.command(cls=Configured, own_keys=("corpus", "timeout"))
@click.argument("name", required=False)
@click.argument("command", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Capture each server that pyproject.toml names.")
@server_options
@click.option("--file", type=click.Path(path_type=Path, allow_dash=True), help="Read a saved tool list.")
@corpus_option
@click.option("--package", help="The server's package, for the record.")
@click.option("--version", help="Its version.")
@click.option("--licence", "--license", "licence", help="Its licence.")
@click.option("--keep-prose", is_flag=True, help="Store descriptions as they are, not as filler.")
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=TargetChoice("all"),
    help="Look for refusals on this target. May be repeated.  [default: all]",
)
@click.option(
    "--fail-on",
    type=click.Choice(LEVELS),
    help="Exit 1 if a target newly refuses a tool; also if a change may break callers; or on any change.",
)
@click.option("--dry-run", is_flag=True, help="Say what changed, and store nothing.")
def capture(
    name: str | None,
    everything: bool,
    directory: Path,
    targets: tuple[str, ...],
    timeout: float,
    fail_on: str | None,
    dry_run: bool,
    **flags: Any,
) -> None:
    """Store an MCP server's tools in a corpus, without calling any.

    \b
        toolwire-harness capture notion -- npx -y @notionhq/notion-mcp-server

    Capturing a server again says what changed, and exits 1 if a tool newly breaks a target.
    """
    given = Server(**flags)
    if everything == bool(name) or (everything and given != Server(keep_prose=given.keep_prose)):
        raise click.UsageError("give either NAME with its options, or --all")
    if given.headers and not given.url:
        raise click.UsageError("--header goes with --url")
    entries = {} if given.sources else configured_servers()
    if name and given.sources != 1 and name not in entries:
        raise click.UsageError(
            f"give exactly one of: `-- COMMAND...`, --url, --file, or an entry in {SERVERS_PLACE}"
        )
    if everything and not entries:
        raise InputError(f"{SERVERS_PLACE} names no server")
    chosen, status = targets_named(targets), 0
    for each in [name] if name else entries:
        try:
            server = configured_server(entries[each], SERVERS_PLACE) if entries else given
            server = replace(server, **{flag: value for flag, value in flags.items() if value})
            path = capture_path(directory, each)
            stored = stored_capture(path)
            fresh = prepared(fresh_capture(server, timeout, tell), stored, server)
        except ToolwireError as error:  # One server that is down must not cost the others.
            tell(f"error: {each}: {error}")
            status = 2
            continue
        # A first capture has nothing to drift from, unless it is to be judged.
        drift = compare(stored or Capture([]), fresh, chosen) if stored or fail_on else None
        if not dry_run:
            write_capture(path, fresh)
        if names := malformed(fresh):
            tell(f"malformed, and kept: {', '.join(names)}")
        tell(f"{each}: {len(fresh.tools):,} tools, {'not stored' if dry_run else f'stored in {path}'}")
        if drift:
            echo_lines(f"{each}: {line}" if everything else line for line in drift.lines())
            status = max(status, int(drift.reaches(fail_on or "refused")))
    raise SystemExit(status)
