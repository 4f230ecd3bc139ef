"""What a run found, and the JSON form in which it is stored and rendered."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from toolwire_harness.findings.earning import Asked, shortfalls
from toolwire_harness.findings.finding import HARNESS, Finding
from toolwire_harness.findings.gating import Gating
from toolwire_harness.findings.verdicts import Verdicts

FORMAT_VERSION = 1

# Every report holds these, even at zero.
COUNTS = (
    "schemas",  # schemas tried, each against one target or more
    "corpus_schemas",  # how many of those were stored and not generated
    "pairs",  # (schema, target) pairs, each in one of the next five counts
    "unchanged",  # the wire schema is the original, and means the same
    "proved",  # inclusion was proved
    "sampled_only",  # no proof, but accepted instances were tried
    "vacuous",  # no proof, and no accepted instance was found
    "failed",  # narrowed, or the subject gave no usable schema
    "accepted_instances",
    "rejected_instances",
    "cross_checks",  # verdicts put to a second validator
    "disagreements",  # verdicts on which the validators differ: neither a pass nor a finding
    "abstentions",  # questions that a validator or an oracle could not answer
    "outside_opinions",  # wire schemas put to a provider's own validator
    "codecs",  # schemas encoded for a strict target, with or without `keep_extras`
    "codec_arguments",  # arguments drawn for them
    "round_trips",  # arguments that were encoded and decoded
    "wire_arguments",  # values that a wire schema accepts, which were put to `decode`
    "grammar_arguments",  # how many of those llguidance's grammar wrote
    "histories",
    "tool_lists",
    "stalled",  # inputs that took too long to judge
    "corpus_skipped",  # stored schemas and histories that the run did not get to
)


_MOST_NAMED = 5
# A column of the scorecard, and the laws that fill it.
_COLUMNS = {"refused": ("conformance",), "narrowed": ("widening", "round-trip")}


@dataclass
class Score:
    """How the subject did on one target. All but the last two fields count schemas."""

    schemas: int = 0
    changed: int = 0
    refused: int = 0
    narrowed: int = 0
    crashed: int = 0
    names_lost: int = 0
    rejected_by_original: int = 0
    rejected_by_both: int = 0

    @property
    def tightness(self) -> float | None:
        """Of the arguments that the original rejects, the share that the wire schema still rejects."""
        return self.rejected_by_both / self.rejected_by_original if self.rejected_by_original else None


@dataclass
class Coverage:
    """How many schemas reached each keyword, pair of sibling keywords ("a b", sorted) and change code."""

    keywords: Counter[str] = field(default_factory=Counter)
    keyword_pairs: Counter[str] = field(default_factory=Counter)
    change_codes: Counter[str] = field(default_factory=Counter)
    corpus_change_codes: Counter[str] = field(default_factory=Counter)


@dataclass
class Report:
    """The result of a run, or of a part of one."""

    subject: str = "toolwire"
    seed: int | None = None
    seconds: float = 0.0
    interrupted: bool = False
    counts: Counter[str] = field(default_factory=Counter)
    scorecard: dict[str, Score] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    findings: list[Finding] = field(default_factory=list)
    failed_fast: bool = False
    pool_error: str = ""
    gating: Gating = field(default_factory=Gating)
    verdicts: Verdicts = field(default_factory=Verdicts)
    disagreements: list[dict[str, Any]] = field(default_factory=list)
    asked: Asked = field(default_factory=Asked)
    stalled: list[str] = field(default_factory=list)  # where the first of those inputs came from

    @property
    def unshrunk(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.shrunk]

    @property
    def cut_short(self) -> list[str]:
        """What the run left undone, in words."""
        skipped, unshrunk = self.counts["corpus_skipped"], len(self.unshrunk)
        stalled = self.counts["stalled"]
        undone = {
            "the run was interrupted": self.interrupted,
            "the run stopped at its first finding": self.failed_fast,
            f"{skipped:,} of the corpus's cases were not replayed": skipped,
            f"{stalled:,} of the inputs took too long to judge ({'; '.join(self.stalled)})": stalled,
            f"{unshrunk:,} of the findings were not fully shrunk": unshrunk,
            f"the pool was not saved: {self.pool_error}": self.pool_error,
        }
        return [words for words, happened in undone.items() if happened]

    @property
    def inconclusive(self) -> str | None:
        """Why a run without findings has not passed, if it has not."""
        idle = [target for target, score in self.scorecard.items() if not score.schemas]
        reasons = shortfalls(self.asked, self.counts, self.verdicts, idle, finished=not self.interrupted)
        return None if self.findings else next(reasons, None)

    @property
    def passed(self) -> bool:
        return not self.findings and not self.inconclusive

    @property
    def crashed(self) -> bool:
        return any(finding.law == HARNESS for finding in self.findings)

    def score(self, target: str) -> Score:
        return self.scorecard.setdefault(target, Score())

    def score_rows(self) -> dict[str, dict[str, Any]]:
        """The scorecard by target and column. What no law has checked is None."""
        judged = {law for (_, law), tally in self.verdicts.tallies.items() if tally.judged}
        return {
            target: asdict(score)
            | {name: None for name, laws in _COLUMNS.items() if judged.isdisjoint(laws) or not score.schemas}
            | {"tightness": score.tightness}
            for target, score in self.scorecard.items()
        }

    def add_tallies(self, part: "Report") -> None:
        """Take in a part's numbers. Its findings are left to the caller, who deduplicates them."""
        for name in ("counts", "disagreements", "coverage", "gating", "verdicts", "scorecard"):
            setattr(self, name, _added(getattr(self, name), getattr(part, name)))
        self.stalled += part.stalled[: _MOST_NAMED - len(self.stalled)]

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "subject": self.subject,
            "seed": self.seed,
            "seconds": round(self.seconds, 2),
            "interrupted": self.interrupted,
            "cut_short": self.cut_short,
            "inconclusive": self.inconclusive,
            "counts": {name: self.counts[name] for name in COUNTS},
            "scorecard": self.score_rows(),
            "coverage": {name: dict(sorted(table.items())) for name, table in vars(self.coverage).items()},
            "gating": self.gating.to_json(),
            "verdicts": self.verdicts.to_json(),
            "findings": [finding.to_json() for finding in self.findings],
            "disagreements": self.disagreements,
        }


def _added(total: Any, part: Any) -> Any:
    """Numbers, counters, lists and sets are added. So is each entry of a dict, and each field of a dataclass."""
    if isinstance(total, int | list):
        return total + part
    if isinstance(total, Counter | set):
        total.update(part)
        return total
    ours, theirs = (total, part) if isinstance(total, dict) else (vars(total), vars(part))
    for key, value in theirs.items():
        ours[key] = _added(ours[key] if key in ours else type(value)(), value)
    return total
