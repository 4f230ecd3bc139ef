"""The outcomes as Markdown tables, with 95% intervals."""

from collections import defaultdict
from collections.abc import Iterator
from math import sqrt

from benchmarks.model_calls.asking import Outcome
from benchmarks.model_calls.offers import ORIGINAL, OURS, UNGUIDED

_Z = 1.96
_OWN = (ORIGINAL, OURS, UNGUIDED)
_BEST = "best peer"
# One task's outcome from each source.
Row = dict[str, Outcome]


def share(right: int, total: int) -> str:
    """With Wilson's interval."""
    middle = (right + _Z**2 / 2) / (total + _Z**2)
    half = _Z * sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return f"{right} of {total} ({100 * max(middle - half, 0):.0f} to {100 * (middle + half):.0f}%)"


def difference(wins: int, losses: int, total: int) -> str:
    """Of paired shares, in points, with Bonett and Price's interval."""
    won, lost = (wins + 1) / (total + 2), (losses + 1) / (total + 2)
    half = _Z * sqrt((won + lost - (won - lost) ** 2) / (total + 2))
    low, high = max(won - lost - half, -1), min(won - lost + half, 1)
    return f"{100 * (wins - losses) / total:+.0f} ({100 * low:+.0f} to {100 * high:+.0f})"


def tables(outcomes: list[Outcome]) -> Iterator[str]:
    rows = _rows(outcomes)
    yield "| Tasks | Count | Original | toolwire | Without guidance | Best peer | Over original | Over best peer |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    for label, group in _groups(rows).items():
        counts = [_score(group, source, with_interval=label.startswith("All")) for source in (*_OWN, _BEST)]
        yield _line(label, len(group), *counts, _lead(group, ORIGINAL), _lead(group, _BEST))
    if not any(_BEST in row for row in rows):
        return
    yield "\n| Peer | Tasks | Refused or crashed | Right, of the rest | toolwire, on those | Over the peer, on those |"
    yield "|---|--:|--:|--:|--:|--:|"
    for peer in [*sorted({it.offer.source for it in outcomes}.difference(_OWN)), _BEST]:
        tried = [row for row in rows if peer in row]
        sent = [row for row in tried if row[peer].verdict != "refused"]
        scores = _right(sent, peer), _right(sent, OURS), _lead(sent, peer)
        yield _line(peer, len(tried), len(tried) - len(sent), *scores)


def _rows(outcomes: list[Outcome]) -> list[Row]:
    """The best peer is chosen for each tool, by its results on these very tasks."""
    by_tool: dict[str, dict[str, Row]] = defaultdict(lambda: defaultdict(dict))
    for outcome in outcomes:
        by_tool[outcome.offer.tool.name][outcome.task.request][outcome.offer.source] = outcome
    for tasks in by_tool.values():
        rows = list(tasks.values())
        scores = {
            source: (_right(rows, source), outcome.verdict != "refused")
            for source, outcome in rows[0].items()
            if source not in _OWN
        }
        if scores:
            for row in rows:
                row[_BEST] = row[max(scores, key=scores.__getitem__)]
    return [row for tasks in by_tool.values() for row in tasks.values()]


def _groups(rows: list[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list, {"All": rows})
    for row in rows:
        offer = row[OURS].offer
        groups["All encoded" if offer.is_strict else "All widened"].append(row)
        groups[offer.tool.shows].append(row)
    return groups


def _score(rows: list[Row], source: str, with_interval: bool) -> str:
    """Some targets have no peer."""
    if not (tried := [row for row in rows if source in row]):
        return ""
    return share(_right(tried, source), len(tried)) if with_interval else str(_right(tried, source))


def _right(rows: list[Row], source: str) -> int:
    return sum(source in row and row[source].verdict == "right" for row in rows)


def _lead(rows: list[Row], rival: str) -> str:
    pairs = [(row[OURS].verdict == "right", row[rival].verdict == "right") for row in rows if rival in row]
    return difference(pairs.count((True, False)), pairs.count((False, True)), len(pairs)) if pairs else ""


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"
