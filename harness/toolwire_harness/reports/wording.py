"""What every form of a report says, as plain text. Nothing here is markup yet."""

import json
from collections import Counter
from typing import Any

from toolwire.cli.program import printable
from toolwire_harness.corpus.storage import readable
from toolwire_harness.findings.earning import untested
from toolwire_harness.findings.finding import PASSED_ON, finding_id
from toolwire_harness.laws.kinds import kind_of_json

_PANE_WIDTH = 64
STANDINGS = ("unchanged", "proved", "sampled_only", "vacuous")  # of a wire schema that nothing refuted
PASSED_ON_HEADING = "Passed on as it was, though the target refuses it"


def json_lines(value: Any) -> list[str]:
    """JSON with whatever is invisible spelled as an escape, so that it can be read and pasted."""
    return [_visible(line) for line in readable(value, width=_PANE_WIDTH).split("\n")]


def _visible(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in line)


def text(value: Any) -> str:
    return printable(str(value))


def headline(finding: dict[str, Any]) -> str:
    place = " ".join(str(part) for part in (finding.get("target"), finding.get("format")) if part)
    place += " with keep_extras" * (finding.get("keep_extras") is True)
    law = f"{finding['law']} on {place}" if place else finding["law"]
    cause = finding.get("cause") if finding.get("shrunk", True) else "not fully shrunk"
    id = finding_id(finding["law"], finding.get("cause", ""))
    return text(f"{id} {law}: {cause}" if cause else f"{id} {law}")


def is_passed_on(finding: dict[str, Any]) -> bool:
    return str(finding.get("cause")).startswith(PASSED_ON)


def reach(finding: dict[str, Any]) -> str:
    """How often it was seen."""
    real = f", on {plural(finding['real_tools'], 'real tool')}" if finding.get("real_tools") else ""
    return f"seen {plural(finding.get('occurrences', 1), 'time')}{real}"


def evidence(finding: dict[str, Any]) -> dict[str, list[str]]:
    """The lines of each of a finding's values, by caption."""
    law = kind_of_json(finding).law(finding["law"])
    captions = {"schema": "Original", "wire": "Wire", "instance": (law and law.witness) or "Argument"}
    captions |= {key: key.capitalize() for key in ("messages", "tools", "settings")}
    found = {caption: json_lines(finding[key]) for key, caption in captions.items() if key in finding}
    return found | ({"Reproduce": [text(finding["reproduce"])]} if finding.get("reproduce") else {})


def details(finding: dict[str, Any]) -> list[str]:
    """All but its headline, as lines."""
    lines = [text(finding.get("message", "")), *(f"Also: {headline(it)}" for it in finding.get("also", ()))]
    return lines + [
        line for caption, value in evidence(finding).items() for line in ("", f"{caption}:", *value)
    ]


def verdict(report: dict[str, Any]) -> str:
    if report["findings"]:
        return plural(len(report["findings"]), "finding")
    return (inconclusive(report) or "no findings").capitalize()


def score_table(scorecard: dict[str, dict[str, Any]]) -> list[list[str]]:
    """The headings, and then a row for each target."""
    counted = ("schemas", "changed", "refused", "narrowed", "crashed", "names_lost")
    return [["target", *(key.replace("_", " ") for key in counted), "tightness"]] + [
        [
            target,
            *("not checked" if row[key] is None else f"{row[key]:,}" for key in counted),
            percent(row["tightness"]),
        ]
        for target, row in scorecard.items()
    ]


def inconclusive(report: dict[str, Any]) -> str | None:
    """Why a run without findings has not passed, if it has not."""
    by_counts = None if report["findings"] else next(untested(Counter(report["counts"])), None)
    return report.get("inconclusive") or by_counts  # An older report has only its counts.


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None) -> str:
    """Rounded down, so that 100% means all."""
    return "-" if share is None else f"{int(share * 10_000) / 100:.2f}%"


def abstentions(report: dict[str, Any]) -> dict[str, int]:
    """How often each law abstained for each reason."""
    return {
        f"{tally['law']} abstained on {tally['kind']}: {reason}": count
        for tally in report.get("verdicts", ())
        for reason, count in tally["abstained"].items()
    }
