"""Faults in the forms that CI shows beside the code: GitHub's annotations, and SARIF."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from toolwire.cli.program import printable
from toolwire.inputs.faults import Fault


def workflow_command(name: str, properties: Mapping[str, object], message: str) -> str:
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items() if value)
    return f"::{name} {listed}::{_escaped(message)}"


def _escaped(value: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", value)


def annotation(fault: Fault) -> str:
    # GitHub wants a path from the repository's root, wherever the step runs.
    file = fault.file and printable(os.path.relpath(fault.file, os.environ.get("GITHUB_WORKSPACE")))
    properties = {"file": file, "line": file and fault.line, "title": fault.finding.code}
    return workflow_command("error", properties, printable(_words(fault)))


def sarif(faults: Sequence[Fault]) -> dict[str, Any]:
    from importlib.metadata import version  # Slow to import, and only this format needs it.

    rules = [{"id": code} for code in sorted({fault.finding.code for fault in faults})]
    driver = {"name": "toolwire", "version": version("toolwire"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(map(_result, faults))}],
    }


def _result(fault: Fault) -> dict[str, Any]:
    finding = fault.finding
    place = {"name": finding.tool or "(root)", "fullyQualifiedName": finding.pointer}
    location: dict[str, Any] = {"logicalLocations": [place]}
    if fault.file:
        uri = quote(os.fsencode(Path(os.path.relpath(fault.file)).as_posix()))
        location["physicalLocation"] = {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": fault.line or 1},
        }
    return {
        "ruleId": finding.code,
        "level": "error",
        # In SARIF's text a brace starts a placeholder, and `[words](place)` is a link.
        "message": {"text": re.sub("[{}]", r"\g<0>\g<0>", _words(fault)).replace("](", "] (")},
        "locations": [location],
        "properties": {"targets": list(fault.targets)},
    }


def _words(fault: Fault) -> str:
    finding = fault.finding
    place = " at ".join(filter(None, (finding.tool, finding.pointer))) or "(root)"
    return f"{place}: {finding.message.removesuffix('.')}. Refused by {', '.join(fault.targets)}."
