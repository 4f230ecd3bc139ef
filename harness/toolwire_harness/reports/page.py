"""One HTML page that needs no script and no other file."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from importlib.resources import files
from pathlib import Path
from typing import Any

import toolwire
from toolwire_harness.corpus.storage import write_atomically
from toolwire_harness.reports import wording
from toolwire_harness.reports.markup import Markup, tag
from toolwire_harness.reports.pictures import bars, heat_map
from toolwire_harness.reports.wording import evidence, headline, is_passed_on, json_lines, plural, reach

_HEAD = """<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_TILES = {key: key.replace("_", " ") for key in ("schemas", "accepted_instances", *wording.STANDINGS)}
_OPEN_FINDINGS = 10
_MOST_LINES_COMPARED = 2_000  # Matching lines takes quadratic time.


def write_html(report: dict[str, Any], path: str | Path) -> None:
    report = report | {"subject": (subject := str(report.get("subject", "toolwire")))}
    style = Markup((files(__package__) / "page.css").read_text(encoding="utf-8"))
    head = tag(
        "head", Markup(_HEAD), tag("title", f"{wording.verdict(report)}: {subject}"), tag("style", style)
    )
    sections = (
        section(report)
        for section in (_summary, _scorecard, _findings, _abstentions, _disagreements, _coverage)
    )
    page = tag("html", head, tag("body", tag("main", *sections)), lang="en")
    write_atomically(Path(path), f"<!doctype html>\n{page}\n")


def _summary(report: dict[str, Any]) -> Iterator[Markup]:
    counts = report["counts"]
    facts = [f"seed {report['seed']}"] if report.get("seed") is not None else []
    facts += [f"{report['seconds']:,.1f} s"] if report.get("seconds") else []
    facts += report.get("cut_short", ["interrupted"] if report.get("interrupted") else [])
    clean = not (report["findings"] or wording.inconclusive(report))
    yield tag(
        "header",
        tag("p", "toolwire-harness", class_="quiet"),
        tag("h1", wording.verdict(report), class_="good" if clean else "bad"),
        tag("p", tag("code", report["subject"]), (f" · {fact}" for fact in facts)),
    )
    tiles = (
        tag("div", tag("b", f"{counts[key]:,}"), words) for key, words in _TILES.items() if counts.get(key)
    )
    yield tag("div", tiles, class_="tiles")
    others = (f"{key.replace('_', ' ')} {n:,}" for key, n in counts.items() if n and key not in _TILES)
    yield tag("p", " · ".join(others), class_="quiet")


def _scorecard(report: dict[str, Any]) -> Iterator[Markup]:
    if not report.get("scorecard"):
        return
    captions, *scores = wording.score_table(report["scorecard"])
    head = tag("tr", (tag("th", caption.capitalize()) for caption in captions))
    rows = []
    for target, schemas, changed, *faults, tightness in scores:
        marked = (tag("td", it, class_="bad" if it[0] in "123456789" else "quiet") for it in faults)
        rows.append(
            tag("tr", tag("th", target), tag("td", schemas), tag("td", changed), marked, tag("td", tightness))
        )
    yield tag("h2", "Scorecard")
    yield tag("div", tag("table", tag("thead", head), tag("tbody", rows)), class_="card")
    yield tag(
        "p",
        "Refused: the wire schema breaks a rule of the target. Narrowed: it rejects an argument that the "
        "original accepts. Tightness: of the arguments that the original rejects, the share still rejected.",
        class_="quiet",
    )


def _findings(report: dict[str, Any]) -> Iterator[Markup]:
    """An index, and then a card for each."""
    numbered = list(enumerate(report["findings"], 1))
    for heading, passed_on in (("Findings", False), (wording.PASSED_ON_HEADING, True)):
        entries = [
            tag("li", tag("a", headline(it), href=f"#finding-{number}"), " ", _seen(it), value=str(number))
            for number, it in numbered
            if is_passed_on(it) == passed_on
        ]
        if entries:
            yield tag("h2", heading)
            yield tag("nav", tag("ol", entries), class_="card")
    for number, finding in numbered:
        origin = tag("span", f" · {finding['origin']}" if finding.get("origin") else "", class_="quiet")
        title, message = tag("b", f"{number}. {headline(finding)}"), tag("p", str(finding.get("message", "")))
        also = (tag("p", f"Also: {headline(other)}", class_="quiet") for other in finding.get("also", ()))
        summary = tag("summary", title, _seen(finding), origin, message, also)
        state = {"open": ""} if number <= _OPEN_FINDINGS and not is_passed_on(finding) else {}
        yield tag("details", summary, _finding_body(finding), id=f"finding-{number}", class_="card", **state)


def _seen(finding: dict[str, Any]) -> Markup:
    return tag("span", reach(finding), class_="quiet")


def _finding_body(finding: dict[str, Any]) -> Iterator[Markup]:
    panes = evidence(finding)
    if "Original" in panes:
        yield _side_by_side(panes.pop("Original"), panes.pop("Wire", ["(none)"]))
    yield from (_pane(caption, lines) for caption, lines in panes.items())


def _abstentions(report: dict[str, Any]) -> Iterator[Markup]:
    if counted := wording.abstentions(report):
        items = (tag("li", f"{words} ({count:,})") for words, count in counted.items())
        yield tag("h2", "Abstentions")
        yield tag("div", tag("ul", items), class_="card")


def _disagreements(report: dict[str, Any]) -> Iterator[Markup]:
    if report.get("disagreements"):
        yield tag("h2", "Disagreements between validators")
    for disagreement in report.get("disagreements", ()):
        panes = (_pane(key.capitalize(), json_lines(value)) for key, value in disagreement.items())
        yield tag("details", tag("summary", *json_lines(disagreement["verdicts"])), panes, class_="card")


def _side_by_side(original: list[str], wire: list[str]) -> Markup:
    removed: dict[int, str] = {}
    added: dict[int, str] = {}
    if len(original) + len(wire) <= _MOST_LINES_COMPARED:
        left, right = ([line.strip(" ,") for line in lines] for lines in (original, wire))
        for kind, start, end, wire_start, wire_end in SequenceMatcher(None, left, right).get_opcodes():
            if kind != "equal":
                removed |= dict.fromkeys(range(start, end), "del")
                added |= dict.fromkeys(range(wire_start, wire_end), "ins")
    return tag("div", _pane("Original", original, removed), _pane("Wire", wire, added), class_="pair")


def _pane(caption: str, lines: list[str], marks: dict[int, str] | None = None) -> Markup:
    rows = (tag((marks or {}).get(index, "span"), line) for index, line in enumerate(lines))
    return tag("figure", tag("figcaption", caption), tag("pre", rows))


def _coverage(report: dict[str, Any]) -> Iterator[Markup]:
    coverage = report.get("coverage", {})
    keywords, pairs, codes = (coverage.get(key, {}) for key in ("keywords", "keyword_pairs", "change_codes"))
    if keywords:
        yield tag("h2", "Keyword coverage")
        yield tag(
            "p",
            f"{plural(len(keywords), 'keyword')}, {plural(len(pairs), 'pair')} side by side in one node. "
            "The stronger the colour, the more schemas (log scale); an empty cell was never reached.",
            class_="quiet",
        )
        yield tag("div", heat_map(keywords, pairs), class_="card")
    if codes:
        expected = toolwire.CHANGE_CODES if report["subject"] == "toolwire" else ()
        yield tag("h2", "Changes reached")
        yield tag("div", bars(codes, coverage.get("corpus_change_codes", {}), expected), class_="card")
