r"""Writes a pattern that the target refuses in a form that it takes, and that matches the same strings.

    ^\d{3}$  ->  ^[0-9]{3}$            ^ab  ->  ^ab([^a]|a)*$

Each step is exact: a class lists what a shorthand stands for, and a search for P is a match of anything, P and
anything. A pattern that no such step mends is left for `drop`.
"""

from contextlib import suppress
from dataclasses import replace

from toolwire.schema.lower.context import Context
from toolwire.schema.model import grammar_patterns, patterns
from toolwire.schema.model.document import Node
from toolwire.schema.model.regex import (
    LAST,
    Characters,
    Choices,
    Group,
    IrregularError,
    Item,
    Ranges,
    complement,
    items_in,
    meaning,
    parse,
    written,
)
from toolwire.targets import Target

_ANYTHING = parse(r"[\s\S]*")[0][0]
_NAMED = {0x09: r"\t", 0x0A: r"\n", 0x0D: r"\r", 0x5B: r"\[", 0x5C: r"\\", 0x5D: r"\]"}
_OPERATORS = "$()*+.?[\\]^{|}"


def respell(node: Node, context: Context) -> None:
    target, pattern = context.target, node["pattern"]
    if target.refuses("pattern") or not patterns.refusal(pattern, target):
        return
    if target.refuses_bracket_in_class:
        pattern = patterns.with_brackets_escaped(pattern)
    if patterns.refusal(pattern, target):
        with suppress(IrregularError):
            choices = parse(pattern)
            if any(map(_matches_everything, choices)):
                del node["pattern"]
                context.log.exact("keyword-dropped", node, "removed `pattern`, which every string matches")
                return
            pattern = written(
                _spelled(_anchored(choices) if target.needs_anchored_patterns else choices, target)
            )
    if not patterns.refusal(pattern, target):
        node["pattern"] = pattern
        context.log.exact("keyword-translated", node, "wrote `pattern` in the syntax that the target takes")


def _matches_everything(items: list[Item]) -> bool:
    """Whether it can match no characters at all, at the start or at the end of any string."""
    needed = [item.atom for item in items if item.least]
    return needed in ([], ["^"], ["$"])


def _anchored(choices: Choices) -> Choices:
    choices = [_from_edge(_from_edge(items, "^", pad=True), "$", pad=True) for items in choices]
    body = choices[0] if len(choices) == 1 else [Item(Group("(", choices))]
    return [[Item("^"), *body, Item("$")]]


def _from_edge(items: list[Item], anchor: str, *, pad: bool) -> list[Item]:
    """What matches from that edge of the string, without the anchor. `pad` is false once one was seen."""
    step = 1 if anchor == "^" else -1
    first, rest = items[::step][:1], items[::step][1:]
    if first and first[0].atom == anchor:
        return _from_edge(rest[::step], anchor, pad=False)
    group = first[0].atom if first and not first[0].repeat else None
    if isinstance(group, Group) and any(item.atom == anchor for item in items_in(group.choices)):
        inner = [_from_edge(choice, anchor, pad=pad) for choice in group.choices]
        return [Item(group._replace(choices=inner)), *rest][::step]
    return [*[_ANYTHING] * pad, *first, *rest][::step]


def _spelled(choices: Choices, target: Target) -> Choices:
    different = {meaning(items): items for items in choices}.values()
    return [[_spelled_item(item, target) for item in items] for items in different]


def _spelled_item(item: Item, target: Target) -> Item:
    atom = item.atom
    if isinstance(atom, Group):
        atom = Group("(?:" if atom.opening == "(?:" else "(", _spelled(atom.choices, target))
    elif (
        isinstance(atom, Characters)
        and atom.ranges
        and not grammar_patterns.takes_spelling(atom.text, item.repeat, target)
    ):
        atom = _class(atom.ranges, is_repeated=bool(item.repeat))
    return replace(item, atom=atom, repeat=item.repeat[:1] + item.repeat[1:].removesuffix("?"))


def _class(ranges: Ranges, *, is_repeated: bool) -> Characters | Group:
    if ranges == ((0, LAST),):
        return Group("(", parse("[^a]|a"))
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1] and 0x20 <= ranges[0][0] < 0x7F:
        character = chr(ranges[0][0])
        if character not in (_OPERATORS if is_repeated else "\\"):
            return Characters("\\" * (character in _OPERATORS) + character, ranges)
    negated = ranges[-1][1] == LAST
    spans = complement(ranges) if negated else ranges
    hyphen = "-" * ((0x2D, 0x2D) in spans)
    body = "".join(
        _member(low) + "-" * (high > low + 1) + _member(high) * (high > low)
        for low, high in spans
        if (low, high) != (0x2D, 0x2D)
    )
    return Characters(f"[{'^' * negated}{body}{hyphen}]", ranges)


def _member(point: int) -> str:
    if point in _NAMED:
        return _NAMED[point]
    if point > 0xFFFF or (chr(point).isprintable() and chr(point) not in "-^"):
        return chr(point)
    return f"\\x{point:02x}" if point < 0x80 else f"\\u{point:04x}"
