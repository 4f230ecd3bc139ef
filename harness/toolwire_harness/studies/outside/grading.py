"""Run each outside set, and hold its scores to the bar."""

from collections.abc import Iterator, Mapping, Sequence

from toolwire_harness.corpus import Case
from toolwire_harness.engine import campaign
from toolwire_harness.engine.plan import Plan
from toolwire_harness.findings.report import Report

_LEAST_TIGHTNESS = {"mcp": 0.99, "maskbench": 0.93}
# These targets have no keyword for much that real schemas say. `plain` cannot even close an object or bound a number.
_SPARSE = {
    "moonshot-ultra": {"mcp": 0.97, "maskbench": 0.80},
    "vllm": {"mcp": 0.97, "maskbench": 0.80},
    "plain": {"mcp": 0.85, "maskbench": 0.65},
}


def grade(sets: Mapping[str, Sequence[Case]], plan: Plan, progress: campaign.Progress) -> dict[str, Report]:
    reports = {}
    for name, cases in sets.items():
        reports[name] = campaign.run(plan, progress, cases)
        if reports[name].interrupted:
            break
    return reports


def shortfalls(reports: Mapping[str, Report]) -> Iterator[str]:
    for name, report in reports.items():
        if report.findings:
            yield f"{name}: {len(report.findings)} distinct findings"
        elif why := report.inconclusive:
            yield f"{name}: {why}"
        for target, score in report.scorecard.items():
            least = _SPARSE.get(target, _LEAST_TIGHTNESS).get(name, 0)
            if score.tightness is not None and score.tightness < least:
                yield f"{name} on {target}: tightness {score.tightness:.2%} is under {least:.0%}"
            if name == "mcp" and score.names_lost:
                yield f"{name} on {target}: {score.names_lost} tools lost a parameter's name"
