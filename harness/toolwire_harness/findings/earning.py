"""What a run must have exercised to pass. Every command, the pytest shards and `testing` ask here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from toolwire_harness.findings import verdicts as reasons
from toolwire_harness.findings.verdicts import Tally, Verdicts

# Something that was asked for has to take part in this share of the trials that it was given.
_LEAST_SHARE = 0.1
# Judges may be stuck or silent on this many trials, or else on this share of them.
_FEW, _FEW_SHARE = 10, 0.1
_OBSTACLES = (reasons.DECLINED, reasons.SUBJECT_FAILED, reasons.OLD_VERSION_FAILED, reasons.CANNOT_BE_HELD)


@dataclass(frozen=True)
class Asked:
    """What the user named."""

    subjects: tuple[tuple[str, str], ...] = ()  # what to call each, and the kind of trial that it takes
    laws: tuple[str, ...] = ()
    old_version: bool = False
    validator: bool = False


def shortfalls(
    asked: Asked, counts: Counter[str], verdicts: Verdicts, idle_targets: list[str], *, finished: bool
) -> Iterator[str]:
    """Why a run has not passed even if it found nothing, the plainest reason first."""
    if not finished:
        yield "the run did not finish"
    tallies = verdicts.tallies
    if counts["stalled"] > min(counts["inputs"], max(_FEW, _FEW_SHARE * counts["inputs"])):
        yield f"{counts['stalled']:,} of the inputs took too long to judge"
    if asked.old_version:
        yield from _too_silent("the old version", counts["old_version_answers"], counts["old_version_silent"])
    unseen = counts["narrowed_where_old_version_silent"]
    if unseen and not counts["narrowed_where_old_version_answers"]:
        yield (
            f"the subject narrows only where the old version has no readable answer ({unseen:,} times): "
            "run it without --against to see how"
        )
    for name, kind in asked.subjects:
        yield from _unjudged(name, [tally for (of, _), tally in tallies.items() if of == kind])
        declined, taken = counts[f"{kind}_to_mend_declined"], counts[f"{kind}_to_mend_taken"]
        if taken < _LEAST_SHARE * (taken + declined):
            yield f"{name} was not exercised: of the {kind} that needed work, it declined {declined:,}"
    for law in asked.laws:
        yield from _unjudged(f"the law {law}", [tally for (_, of), tally in tallies.items() if of == law])
    if asked.validator:
        yield from _too_silent("the validator", counts["validator_answers"], counts["validator_silent"])
    yield from untested(counts)
    if any(kind == "schemas" for _, kind in asked.subjects):
        yield from (
            f"the target {it} was not exercised: the subject converted no schema for it"
            for it in idle_targets
        )


def untested(counts: Counter[str]) -> Iterator[str]:
    """The part that needs only the counts, which is all that a single pair of schemas has."""
    arguments = counts["accepted_instances"] + counts["codec_arguments"]
    if not (arguments if counts["schemas"] else counts["histories"] + counts["tool_lists"]):
        yield "nothing was tested"
    if counts["abstentions"] > max(_FEW, _FEW_SHARE * (counts["pairs"] + counts["codecs"])):
        yield f"too many abstentions: validators left {counts['abstentions']:,} questions unanswered"


def _too_silent(name: str, answers: int, silences: int) -> Iterator[str]:
    if not answers + silences:
        yield f"{name} was not exercised: nothing reached it"
    elif answers < _LEAST_SHARE * (answers + silences):
        yield f"{name} was not exercised: it answered {answers:,} of {answers + silences:,} times"


def _unjudged(name: str, tallies: list[Tally]) -> Iterator[str]:
    """A law's own reasons to abstain count only if it judged nothing, since some laws are about rare inputs."""
    judged = sum(tally.judged for tally in tallies)
    abstained = sum((tally.abstained for tally in tallies), Counter[str]())
    obstacles = Counter({reason: count for reason, count in abstained.items() if reason in _OBSTACLES})
    if not judged or judged < _LEAST_SHARE * (judged + obstacles.total()):
        why = next((reason for reason, _ in (obstacles or abstained).most_common()), "it got no input")
        yield f"{name} was not exercised: {why}"
    elif (unread := abstained[reasons.UNREADABLE]) > judged:
        yield f"{name} was not exercised: {reasons.UNREADABLE} in {unread:,} trials, and {judged:,} were judged"
