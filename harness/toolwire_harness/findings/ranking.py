"""Which findings come first, and which are one bug."""

import math
from dataclasses import replace

from toolwire_harness.findings.finding import HARNESS, PARAMETER_LOST, Finding
from toolwire_harness.jsontext import dumps

# A crash loses a whole request, and is a bug whatever the provider does. A narrowing or a lost parameter loses calls,
# and nobody is told. A refusal is loud. Other faults only mislead the model, and an unstable result not even that.
_HARM = {"totality": 16, "widening": 8, "round-trip": 8, "preservation": 8, "conformance": 4, "validity": 4}
_MISLEADS, _UNTIDY = 3, 1


def _weight(finding: Finding) -> float:
    """The root keeps a common trifle from outranking a grave fault that is rarer."""
    law = "widening" if finding.cause.startswith(PARAMETER_LOST) else finding.law
    return _HARM.get(law, _UNTIDY if law == "stability" else _MISLEADS) * math.sqrt(finding.reach)


def _ranked(findings: list[Finding]) -> list[Finding]:
    """A bug weighs as much as the worst of its symptoms."""
    return sorted(
        findings, key=lambda it: (it.law != HARNESS, it.unusual, -max(map(_weight, [it, *it.also])), it.id)
    )


def merge(findings: list[Finding]) -> list[Finding]:
    """One finding for each law and cause, with the plainest case."""
    kept: dict[str, Finding] = {}
    for finding in sorted(findings, key=_plainness):
        if (same := kept.setdefault(finding.id, finding)) is not finding:
            same.occurrences += finding.occurrences
            same.reach += finding.reach
            same.real_tools = max(same.real_tools, finding.real_tools)  # They may be the same tools.
    return _ranked(list(kept.values()))


def _plainness(it: Finding) -> tuple[int, ...]:
    return not it.shrunk, it.unusual, len(it.shows), len(dumps([it.schema, it.messages, it.tools]))


def folded(findings: list[Finding]) -> list[Finding]:
    """Put each finding that is another symptom of a bug into the `also` of that bug's finding.

    That is so if its smallest case shows all that the bug's own smallest case needs. A subject that drops every
    `$ref` loses types, parameters and descriptions: each case has a `$ref` that was dropped, and one needs no more.
    """
    firsts: list[Finding] = []
    for finding in sorted(findings, key=lambda it: (it.unusual, len(it.needs), -_weight(it), len(it.shows))):
        if first := next((it for it in firsts if it.needs and it.needs <= finding.shows), None):
            first.also.append(finding)
        else:
            firsts.append(replace(finding, also=[]))
    return _ranked(firsts)
