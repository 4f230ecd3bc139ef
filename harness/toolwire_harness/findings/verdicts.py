"""How often each law held, was broken, or abstained, and why."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

# The reasons to abstain that all laws share.
DECLINED = "the subject declined"
SUBJECT_FAILED = "the subject failed"
OLD_VERSION_FAILED = "the old version failed"
TRADED = "the change mends another failure on the same input"
CANNOT_BE_HELD = "the subject cannot be held to this law"
UNREADABLE = "the validators cannot read the wire schema"


@dataclass
class Tally:
    """One law's verdicts on one kind of trial."""

    held: int = 0
    broken: int = 0
    abstained: Counter[str] = field(default_factory=Counter)  # by reason

    def count(self, is_broken: bool, abstention: str) -> None:
        self.broken += is_broken
        self.held += not (is_broken or abstention)
        self.abstained.update(filter(None, [abstention]))

    @property
    def judged(self) -> int:
        return self.held + self.broken


@dataclass
class Verdicts:
    # By the name of a kind of trial, and that of a law.
    tallies: dict[tuple[str, str], Tally] = field(default_factory=dict)

    def of(self, kind: str, law: str) -> Tally:
        return self.tallies.setdefault((kind, law), Tally())

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"kind": kind, "law": law, **vars(tally), "abstained": dict(sorted(tally.abstained.items()))}
            for (kind, law), tally in sorted(self.tallies.items())
        ]

    def lines(self) -> list[str]:
        """One for each law that abstained, unless only where the subject gave nothing to judge."""
        return [
            f"{law} judged {f'{tally.judged:,}' if tally.judged else 'no'} {kind} "
            f"and abstained on {tally.abstained.total():,}: "
            + "; ".join(f"{reason} ({count:,})" for reason, count in tally.abstained.most_common())
            for (kind, law), tally in sorted(self.tallies.items())
            if tally.abstained.keys() - ({DECLINED, SUBJECT_FAILED} if tally.judged else set())
        ]
