"""Gather the violations of several targets, so that each fault stands once, with its line in the file."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from toolwire.inputs.findings import Finding
from toolwire.jsonio.events import without_event_framing
from toolwire.jsonio.files import JsonFile
from toolwire.jsonio.pointers import and_ancestors, step_to
from toolwire.jsonio.scanner import strict_json

_MOST_FIXES = 3
_TOKEN = re.compile(r'("(?>[^"\\]++|\\.)*+")(\s*:)?|[\[\]{}\n]|[^\s,\[\]{}"]+')


@dataclass(frozen=True, slots=True)
class Fault:
    """One rule that is broken in one place. `finding` speaks for all of `targets`."""

    finding: Finding
    targets: tuple[str, ...]
    file: str | None  # The file that holds the tools, or the server's script.
    line: int | None


def faults_of(findings: Iterable[Finding], file: str | None, lines: dict[str, int]) -> list[Fault]:
    by_tool: dict[str | None, dict[tuple[str, str], list[Finding]]] = {}
    for finding in findings:
        by_tool.setdefault(finding.tool, {}).setdefault((finding.pointer, finding.code), []).append(finding)
    return [
        Fault(_merged(same), tuple(dict.fromkeys(it.target for it in same)), file, _line(pointer, lines))
        for by_place in by_tool.values()
        for (pointer, _), same in by_place.items()
    ]


def _merged(same: list[Finding]) -> Finding:
    """Targets word one rule differently where their limits differ."""
    targets: dict[str, list[str]] = {}
    for finding in same:
        targets.setdefault(finding.message, []).append(finding.target)
    first = same[0]
    differ = len(set(map(tuple, targets.values()))) > 1
    message = "; ".join(f"{text} ({', '.join(names)})" if differ else text for text, names in targets.items())
    fixes = tuple(dict.fromkeys(fix for it in same for fix in it.fixes))[:_MOST_FIXES]
    return Finding(first.target, first.tool, first.pointer, first.code, message, fixes)


def _line(pointer: str, lines: dict[str, int]) -> int | None:
    """What is missing, or lies inside a string of JSON, has the line of the nearest value around it."""
    return next((lines[it] for it in and_ancestors(pointer) if it in lines), None)


def lines_by_pointer(text: str, file: JsonFile) -> dict[str, int]:
    """The line on which each value starts, or its key if it has one. `file` was read from `text`."""
    lines: dict[str, int] = {}
    path: list[Any] = [-1] if file.json_lines else []
    line = 1
    for token in _TOKEN.finditer(strict_json(without_event_framing(text), file.name, True)):
        if token[0] in "]}":
            path.pop()
        elif token[0] != "\n":
            if token[2]:
                path[-1] = json.loads(token[1])
            elif path and isinstance(path[-1], int):
                path[-1] += 1
            lines.setdefault("".join(map(step_to, path)), line)
            if token[0] in "[{":
                path.append(-1 if token[0] == "[" else "")
        line += token[0].count("\n")
    return lines
