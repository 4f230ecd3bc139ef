"""What a run saw and does not report as a finding, because it was declared, known or mended."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from toolwire_harness.findings.finding import HARNESS, PASSED_ON, Failure, Finding
from toolwire_harness.subjects.terms import KnownFinding

Cause = tuple[str, str]  # with its law
_FAR_MORE = 3
_NEARLY_ALL = 0.8


def _fault(law: str, cause: str) -> Cause:
    """Two versions of a subject may stand in files of different names."""
    return law, re.sub(r" at \S+\.py\b", "", cause).removeprefix(PASSED_ON)


@dataclass
class Gating:
    declined: int = 0  # trials
    allowed: int = 0  # trials with a deliberate narrowing
    mended: Counter[Cause] = field(default_factory=Counter)  # since the old version
    gained: int = 0  # the reach of the trials on which something was mended
    # The reach of each mend: in all, under "", and on the inputs that have each construct.
    gains: dict[Cause, Counter[str]] = field(default_factory=dict)
    old_faults: set[Cause] = field(default_factory=set)
    # Only a whole run has these four.
    side_effects: list[Finding] = field(default_factory=list)
    ignored: int = 0  # findings
    known_findings: list[Finding] = field(default_factory=list)
    mended_findings: dict[str, KnownFinding] = field(default_factory=dict)  # by id

    def note_old_version(
        self, faults: list[Failure], mended: list[Failure], constructs: frozenset[str], reach: int
    ) -> None:
        self.old_faults.update(_fault(it.law, it.cause) for it in faults)
        self.gained += reach if mended else 0
        for cause in {(it.law, it.cause) for it in mended}:
            self.mended[cause] += 1
            self.gains.setdefault(cause, Counter()).update(dict.fromkeys(["", *constructs], reach))

    def side_effects_among(self, findings: list[Finding]) -> list[Finding]:
        """Those that come with a fix and are far outweighed by it.

        A fix lets parts through that were lost before, and so uncovers faults of the original or of the old
        version. Any other failure on an ordinary input is a regression, and so is one where nothing was mended.
        """
        uncovered = [
            it
            for it in findings
            if it.law != HARNESS
            and (it.passed_on or it.unusual or _fault(it.law, it.cause) in self.old_faults)
        ]
        cost = _FAR_MORE * sum(it.reach for it in uncovered)
        return [it for it in uncovered if min(self.gained, self._gained_beside(it)) >= cost]

    def _gained_beside(self, finding: Finding) -> int:
        """A mend is about the constructs that nearly all of its inputs have, or else about any input."""
        gained = 0
        for gain in self.gains.values():
            about = {construct for construct, reach in gain.items() if reach >= _NEARLY_ALL * gain[""]} - {""}
            gained += gain[""] if not about or about & finding.shows else 0
        return gained

    def to_json(self) -> dict[str, Any]:
        return {
            "declined": self.declined,
            "allowed": self.allowed,
            "ignored": self.ignored,
            "known": len(self.known_findings),
            "known_findings": {finding.id: finding.occurrences for finding in self.known_findings},
            "side_effects": [finding.to_json() for finding in self.side_effects],
            "mended_findings": sorted(self.mended_findings),
            "mended": [
                {"law": it[0], "cause": it[1], "occurrences": n} for it, n in sorted(self.mended.items())
            ],
        }

    def lines(self) -> list[str]:
        counts = {
            "Declined by the subject": self.declined,
            "Narrowed in an allowed way": self.allowed,
            "Findings ignored": self.ignored,
            "Known from the baseline": len(self.known_findings),
        }
        lines = [f"{caption}: {count:,}" for caption, count in counts.items() if count]
        for it in self.side_effects:
            lines.append(f"Side effect of a fix: {it.id} {it.law}, {it.cause}, {it.occurrences:,}x")
        for (law, cause), count in sorted(self.mended.items()):
            lines.append(f"Mended since the old version: {law}, {cause}, {count:,}x")
        for id, (law, cause, _) in sorted(self.mended_findings.items()):
            lines.append(f"Mended since the baseline: {id} {law}, {cause}")
        return [*lines, "--update-baseline takes out what is mended."] if self.mended_findings else lines
