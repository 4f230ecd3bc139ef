"""Coverage as pictures: a heat map of keyword pairs, and bars for change codes."""

import math
from collections.abc import Iterable, Mapping

from toolwire_harness.reports.markup import Markup, tag
from toolwire_harness.reports.wording import plural

_CELL = 12
_MARGIN = 130
_MOST_KEYWORDS = 80


def heat_map(keywords: Mapping[str, int], pairs: Mapping[str, int]) -> Markup:
    """A row and a column for each keyword. The diagonal counts the keyword itself."""
    names = sorted(keywords, key=lambda name: (-keywords[name], name))[:_MOST_KEYWORDS]
    most = max(keywords.values())
    side = _MARGIN + _CELL * len(names)
    marks = []
    for row, name in enumerate(names):
        top = _MARGIN + row * _CELL
        marks.append(tag("text", name, x=_MARGIN - 5, y=top + 9, text_anchor="end"))
        marks.append(tag("text", name, transform=f"translate({top + 9} {_MARGIN - 5}) rotate(-90)"))
        for column, other in enumerate(names):
            both = sorted({name, other})
            count = keywords[name] if name == other else pairs.get(" ".join(both), 0)
            shade = f"{0.12 + 0.88 * _share(count, most):.2f}"
            title = tag("title", f"{' with '.join(both)}: {plural(count, 'schema')}")
            place = {"x": _MARGIN + column * _CELL, "y": top, "width": _CELL - 1, "height": _CELL - 1}
            marks.append(tag("rect", title, fill_opacity=shade, class_="" if count else "gap", **place))
    return tag("svg", marks, viewBox=f"0 0 {side} {side}", width=side, role="img", aria_label="Keyword pairs")


def bars(counts: Mapping[str, int], in_corpus: Mapping[str, int], expected: Iterable[str]) -> Markup:
    """A bar for each change code. An expected code that no schema reached stands out."""
    totals = dict.fromkeys([*expected, *in_corpus], 0) | dict(counts)
    most = max(totals.values())
    rows = [
        tag(
            "tr",
            tag("th", code),
            tag("td", tag("span", style=f"width:{100 * _share(count, most):.0f}%"), class_="bar"),
            tag("td", f"{count:,}", class_="" if count else "bad"),
            tag("td", f"{in_corpus.get(code, 0):,}"),
        )
        for code, count in sorted(totals.items(), key=lambda item: (-item[1], item[0]))
    ]
    head = tag("tr", (tag("th", caption) for caption in ("Change", "", "Schemas", "Corpus")))
    return tag("table", tag("thead", head), tag("tbody", rows), class_="bars")


def _share(count: int, most: int) -> float:
    """On a log scale, since counts differ by orders of magnitude."""
    return min(math.log1p(count) / math.log1p(most), 1.0) if most else 0.0
