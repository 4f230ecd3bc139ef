"""A strict repair breaks none of the target's rules, a normal one moves what is plainly displaced, and
`check_history` agrees with the reference checker.
"""

from collections import Counter
from collections.abc import Iterator

from toolwire_harness.laws.history.facts import HistoryFacts
from toolwire_harness.laws.history.law import history_law
from toolwire_harness.laws.law import Abstention
from toolwire_harness.spec.history import Outline


def _check(facts: HistoryFacts) -> Iterator[str | Abstention]:
    for code, item in (faults := facts.faults(facts.after)):
        yield f"a strict repair leaves {code} (/{item.at})"
    if facts.trial.messages and not facts.after.messages:
        yield "a strict repair left no message"
    # A provider's validator would only repeat a known fault, and may not be able to read the history at all.
    for oracle, complaint in () if faults else facts.complaints:
        if complaint is None:
            yield Abstention(f"{oracle.name} gave no answer")
        elif complaint:
            yield f"{oracle.name} refuses the strict repair: {complaint}"
    if facts.is_own:
        if _is_unmistakable(facts.before, facts.trial.format):
            left = (item for code, item in facts.faults(facts.moved) if code == "displaced-result")
            yield from (f"a normal repair leaves displaced-result (/{item.at})" for item in left)
        for history in dict.fromkeys((facts.before, facts.after)):
            yield from _disagreements(facts, history)


def _is_unmistakable(history: Outline, format: str) -> bool:
    """Whether ids alone tie the results to their calls, and no reply may be one that was stored in pieces."""
    names = {call.id: call.name for call in history.calls}
    is_tied = all(it.name in ("", names.get(it.id)) for it in history.results)
    are_unique = all(
        len({it.id for it in kind} - {""}) == len(kind) for kind in (history.calls, history.results)
    )
    goes_on = any(history.roles[call.at + 1 : call.at + 2] == ["assistant"] for call in history.calls)
    return is_tied and are_unique and format != "gemini" and not (format == "anthropic" and goes_on)


def _disagreements(facts: HistoryFacts, history: Outline) -> Iterator[str]:
    violations = facts.violations(history.messages)
    theirs = Counter((it.code, int(it.pointer.split("/")[1])) for it in violations)
    ours = Counter((code, item.at) for code, item in facts.faults(history))
    yield from (f"check_history misses {code} at /{at}" for code, at in ours - theirs)
    yield from (f"check_history wrongly finds {code} at /{at}" for code, at in theirs - ours)


LAW = history_law("validity", _check, needs_output=False)
