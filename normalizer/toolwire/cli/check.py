"""`toolwire check`."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import resources
from itertools import groupby
from typing import Any, NamedTuple

import click

from toolwire.cli.annotations import annotation, sarif
from toolwire.cli.options import TargetChoice, chosen_target, json_option, set_option
from toolwire.cli.rendering import counted, echo_lines, finding_lines, tell
from toolwire.cli.servers import server_options
from toolwire.inputs.faults import Fault, faults_of, lines_by_pointer
from toolwire.inputs.findings import Finding, check_sections, strict_tools
from toolwire.inputs.shapes import Section, find_sections
from toolwire.jsonio.files import parse_json_file, to_json
from toolwire.jsonio.text import read_text, source_name
from toolwire.targets import TARGETS, Target
from toolwire.targets.modes import mode_of
from toolwire.targets.settings import nearest


class _Input(NamedTuple):
    sections: list[Section]
    file: str | None
    lines: dict[str, int]


class _EndsInCommand(click.Command):
    """Click drops `--`, and so would not tell a command from files."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["command"] = args[end + 1 :]
        return rest


@click.command(cls=_EndsInCommand)
@click.argument("files", nargs=-1, metavar="FILE... | --url URL | -- COMMAND...")
@click.option(
    "--target",
    "-t",
    "targets",
    required=True,
    multiple=True,
    type=TargetChoice("all"),
    help="The provider's rules. May be repeated.",
)
@set_option
@click.option("--ignore", multiple=True, metavar="CODE", help="Pass over this code. May be repeated.")
@click.option("--output-format", type=click.Choice(["text", "json", "github", "sarif"]), default="text")
@json_option
@server_options
def check(
    files: tuple[str, ...],
    targets: tuple[str, ...],
    settings: tuple[str, ...],
    ignore: tuple[str, ...],
    output_format: str,
    as_json: bool,
    **server: Any,
) -> None:
    """List what a provider would refuse in an MCP server's tools, or in files.

    \b
        toolwire check --target portable -- python server.py

    A FILE holds a schema, tools, or a request or reply with tools. `-` is standard input.
    """
    if sum(map(bool, (files, server["url"], server["command"]))) != 1:
        raise click.UsageError("give exactly one of: FILE..., --url URL, `-- COMMAND...`")
    if server["headers"] and not server["url"]:
        raise click.UsageError("--header goes with --url")
    names = dict.fromkeys(name for given in targets for name in (TARGETS if given == "all" else [given]))
    chosen = [chosen_target(name, settings) for name in names]
    members = [
        chosen_target(it, settings) for it in _portable_members() if "portable" in names and it not in names
    ]
    inputs = [_file(path, output_format in ("github", "sarif")) for path in dict.fromkeys(files)] or [
        _server(**server)
    ]
    unfiltered = [_check(given, chosen) for given in inputs]
    if ignore:
        _warn_of_idle_codes(ignore, {it.code for some in unfiltered for it in some}, chosen)
    found = [[it for it in some if it.code not in ignore] for some in unfiltered]
    findings = [finding for some in found for finding in some]
    marked = strict_tools([section for given in inputs for section in given.sections])
    unapplied = [] if any(target.needs_codec or mode_of(target) for target in chosen) else marked
    if as_json or output_format == "json":
        rows = [
            asdict(it) | {"file": given.file}
            for given, some in zip(inputs, found, strict=True)
            for it in some
        ]
        report = {"violations": rows} | ({"strict_rules_not_applied": unapplied} if unapplied else {})
        click.echo(to_json(report, indent=2))
    else:
        faults = [
            it for given, some in zip(inputs, found, strict=True) for it in _faults(given, some, members)
        ]
        if output_format == "sarif":
            click.echo(to_json(sarif(faults), indent=2))
        elif output_format == "github":
            click.echo("".join(f"{annotation(fault)}\n" for fault in faults), nl=False)
        else:
            echo_lines(_lines(faults, name_files=len(inputs) > 1))
        notes = _notes(findings, chosen, marked, unapplied)
        echo_lines(notes if any(it.sections for it in inputs) else ["The file holds no tools."], err=True)
    if findings:
        raise SystemExit(1)


def _warn_of_idle_codes(ignored: Sequence[str], found: set[str], chosen: list[Target]) -> None:
    """It is no error, since the rules that every target has are in no table, and may have such a code."""
    known = found | {rule.code for target in (*chosen, *TARGETS.values()) for rule in target.rules()}
    for code in sorted(set(ignored) - known):
        tell(f"warning: --ignore {code!r} matches no violation{nearest(code, known)}")


def _portable_members() -> list[str]:
    text = resources.files("toolwire.targets").joinpath("data/portable.toml").read_text("utf-8")
    return list(tomllib.loads(text)["extends"])


def _file(path: str, with_lines: bool) -> _Input:
    text = read_text(path)
    file = parse_json_file(text, source_name(path), verbatim=True)
    return _Input(
        find_sections(file), None if path == "-" else path, lines_by_pointer(text, file) if with_lines else {}
    )


def _server(command: list[str], url: str | None, headers: dict[str, str], timeout: float) -> _Input:
    from toolwire.servers import server_tools  # Files need no network code.

    tools = server_tools(command, {}, url, headers, timeout, tell).tools
    tell(f"The server lists {counted(len(tools), 'tool')}.")
    script = next((word for word in [*command[1:], *command[:1]] if _is_own_file(word)), None)
    return _Input([Section("tools", ("tools",), tools)], script, {})


def _is_own_file(word: str) -> bool:
    return os.path.isfile(word) and not os.path.relpath(word).startswith(os.pardir)


def _check(given: _Input, targets: Sequence[Target]) -> list[Finding]:
    return [finding for target in targets for finding in check_sections(given.sections, target)]


def _faults(given: _Input, findings: list[Finding], members: Sequence[Target]) -> list[Fault]:
    """A fault on `portable` also names the providers behind it."""
    places = {(it.pointer, it.code) for it in findings}
    shared = [it for it in _check(given, members if findings else ()) if (it.pointer, it.code) in places]
    return faults_of(findings + shared, given.file, given.lines)


def _lines(faults: list[Fault], name_files: bool) -> Iterator[str]:
    for (file, targets, tool), group in groupby(faults, lambda it: (it.file, it.targets, it.finding.tool)):
        name = "" if tool is None else f" {tool or '(no name)'}"
        yield f"[{', '.join(targets)}]{name}" + f" in {file or '<stdin>'}" * name_files
        for fault in group:
            yield from finding_lines(fault.finding)
            if not fault.finding.fixes:
                yield "    normalize leaves this to you."


def _notes(
    findings: list[Finding], targets: list[Target], marked: list[str], unapplied: list[str]
) -> Iterator[str]:
    for target in targets:
        yield f"{target.name}: {counted(sum(it.target == target.name for it in findings), 'violation')}"
    with_mode = {target.name for target in targets if mode_of(target)}
    if any(it.target in with_mode and it.tool in marked and not it.fixes for it in findings):
        yield "`normalize --encode-marked` mends a tool that says `strict: true`."
    if unapplied:
        tools = f"{counted(len(unapplied), 'tool')} marked `strict: true` ({', '.join(unapplied[:5])})"
        yield f"The rules of strict mode were not applied to {tools}; a provider may refuse more."
