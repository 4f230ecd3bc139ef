"""The one reader of patterns.

`tokens` takes any text apart. `parse` builds a tree from them, for the part of ECMA-262 that a grammar can express:
characters, groups, choices and repeats.
"""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

Ranges = tuple[tuple[int, int], ...]

LAST = 0x10FFFF
_LONGEST = 20_000
_DEEPEST = 40
_SHORTHANDS: dict[str, Ranges] = {
    "d": ((0x30, 0x39),),
    "w": ((0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)),
    "s": (
        *((0x09, 0x0D), (0x20, 0x20), (0xA0, 0xA0), (0x1680, 0x1680), (0x2000, 0x200A), (0x2028, 0x2029)),
        *((0x202F, 0x202F), (0x205F, 0x205F), (0x3000, 0x3000), (0xFEFF, 0xFEFF)),
    ),
}
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
CATEGORY = "L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cf]?|Letter"
_REGULAR_BRACES = re.compile(
    rf"\\[pP]\{{(?:{CATEGORY}|Script=(?:Latin|Greek|Cyrillic|Han))\}}|\\u\{{[0-9a-fA-F]{{1,5}}\}}"
)
_ESCAPE = r"\\(?:[pPu]\{[\w=]*+\}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|c[A-Za-z]|.)"
_MEMBER = re.compile(f"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL)
# An unclosed class is a token too, so that scanning stays linear.
_TOKEN = re.compile(
    r"(?P<letters>[^\\\[(){}|^$*+?]++)"
    rf"|(?P<escape>{_ESCAPE})"
    r"|(?P<class>\[(?>\\.|[^\]\\])*+\])|(?P<unclosed>\[.*|\\)"
    r"|(?P<group>\((?:\?(?:[:=!>]|<[=!]|P?<[^\W\d]\w*+>|P=\w++(?=\))|[a-zA-Z-]++(?::|(?=\)))))?)"
    r"|(?P<count>\{[0-9]{1,9}(?:,[0-9]{0,9})?\})|(?P<repeat>[*+?])|(?P<sign>.)",
    re.DOTALL,
)
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


class Token(NamedTuple):
    """`kind` is a group's name in `_TOKEN`. A `group` token is only the opening, such as `(?:`."""

    kind: str
    text: str


class IrregularError(Exception):
    """The pattern looks around, refers back, sets a flag, or means different things to different engines."""


class Characters(NamedTuple):
    """One character out of `ranges`. They are None where a Unicode property decides."""

    text: str
    ranges: Ranges | None


class Group(NamedTuple):
    opening: str
    choices: "Choices"


@dataclass(frozen=True, slots=True)
class Item:
    """An atom and how often it stands. An atom that is a string is the anchor `^` or `$`."""

    atom: Characters | Group | str
    least: int = 1
    most: int | None = 1
    repeat: str = ""


Choices = list[list[Item]]


def tokens(pattern: str) -> list[Token]:
    return [Token(found.lastgroup or "", found[0]) for found in _TOKEN.finditer(pattern)]


def members(character_class: str) -> list[tuple[str, str]]:
    """The two ends of each range in a class. A single member has no second."""
    return _MEMBER.findall(character_class[1:-1].removeprefix("^"))


def times(repeat: str) -> tuple[int, int | None]:
    """How often a `repeat` or a `count` lets its atom stand, at least and at most."""
    if repeat in _REPEATS:
        return _REPEATS[repeat]
    least, comma, most = repeat.strip("{}").partition(",")
    return int(least), int(most) if most else None if comma else int(least)


def parse(pattern: str) -> Choices:
    if len(pattern) > _LONGEST:
        raise IrregularError
    choices: Choices = [[]]
    outer: list[tuple[str, Choices]] = []
    for kind, text in tokens(pattern):
        if kind in ("repeat", "count") and choices[-1]:
            choices[-1][-1] = _repeated(choices[-1][-1], text)
        elif kind == "group" and _only_groups(text) and len(outer) < _DEEPEST:
            outer.append((text, choices))
            choices = [[]]
        elif text == ")" and outer:
            group, choices = Group(outer[-1][0], choices), outer.pop()[1]
            choices[-1].append(Item(group))
        elif text == "|":
            choices.append([])
        elif text in ("^", "$"):
            choices[-1].append(Item(text))
        elif kind in ("letters", "escape", "class") or text == "}":
            choices[-1] += (
                Item(Characters(it, _ranges(it))) for it in (text if kind == "letters" else [text])
            )
        else:
            raise IrregularError
    if outer:
        raise IrregularError
    return choices


def group_name(opening: str) -> str:
    return opening.partition("<")[2][:-1] if opening.endswith(">") else ""


def _only_groups(opening: str) -> bool:
    return opening in ("(", "(?:") or bool(group_name(opening))


def written(choices: Choices) -> str:
    return "|".join("".join(_written(item.atom) + item.repeat for item in items) for items in choices)


def meaning(items: list[Item]) -> tuple[object, ...]:
    """The same for two choices that differ only in how they spell characters, groups and repeats."""
    said: list[object] = []
    for item in items:
        atom, counts = item.atom, (item.least, item.most)
        if not isinstance(atom, Group):
            said.append((atom if isinstance(atom, str) else atom.ranges or atom.text, counts))
        elif len(atom.choices) == 1 and counts == (1, 1):
            said += meaning(atom.choices[0])
        else:
            said.append((tuple(map(meaning, atom.choices)), counts))
    return tuple(said)


def items_in(choices: Choices) -> Iterator[Item]:
    for items in choices:
        for item in items:
            yield item
            if isinstance(item.atom, Group):
                yield from items_in(item.atom.choices)


def lengths(choices: Choices) -> tuple[float, float]:
    """How short and how long a string that holds a match can be. Inside a group, an anchor is not counted on."""
    ends = [(items[:1], items[-1:]) for items in choices]
    shortest, longest = _match_lengths(choices)
    return shortest, longest if all(pair == ([Item("^")], [Item("$")]) for pair in ends) else math.inf


def _match_lengths(choices: Choices) -> tuple[float, float]:
    spans = []
    for items in choices:
        least = most = 0.0
        for item in items:
            atom = item.atom
            own = (
                _match_lengths(atom.choices)
                if isinstance(atom, Group)
                else (isinstance(atom, Characters),) * 2
            )
            least += own[0] * item.least
            most += own[1] and item.most != 0 and own[1] * (item.most or math.inf)
        spans.append((least, most))
    return min(least for least, _ in spans), max(most for _, most in spans)


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    found: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if found and low <= found[-1][1] + 1:
            found[-1] = (found[-1][0], max(high, found[-1][1]))
        else:
            found.append((low, high))
    return tuple(found)


def complement(ranges: Ranges) -> Ranges:
    lows, highs = [0, *(high + 1 for _, high in ranges)], [*(low - 1 for low, _ in ranges), LAST]
    return tuple((low, high) for low, high in zip(lows, highs, strict=True) if low <= high)


def holds(ranges: Ranges, character: str) -> bool:
    point = ord(character)
    return any(low <= point <= high for low, high in ranges)


def _written(atom: Characters | Group | str) -> str:
    if isinstance(atom, Group):
        return f"{atom.opening}{written(atom.choices)})"
    return atom if isinstance(atom, str) else atom.text


def _repeated(item: Item, repeat: str) -> Item:
    if item.repeat and repeat == "?" and not item.repeat[1:].endswith("?"):
        return replace(item, repeat=f"{item.repeat}?")  # Lazy, which matches the same strings.
    if item.repeat or isinstance(item.atom, str):
        raise IrregularError
    return Item(item.atom, *times(repeat), repeat)


def _ranges(text: str) -> Ranges | None:
    if text == ".":
        # ECMA-262 also leaves out three more line ends, which most validators take.
        return complement(((10, 10),))
    if text[0] != "[":
        if text == r"\b":
            raise IrregularError
        return _single(text)
    body = text[1:-1].removeprefix("^")
    if not body or re.search(r"&&|~~|\[:\^?[a-z]+:$", body):
        raise IrregularError
    parts = [_span(low, high) if high else _single(low) for low, high in members(text)]
    if None in parts:
        return None
    ranges = merged(span for part in parts for span in part or ())
    ranges = complement(ranges) if text[1] == "^" else ranges
    if not ranges:
        raise IrregularError
    return ranges


def _span(first: str, last: str) -> Ranges | None:
    """Beside a shorthand, as in `[\\w-.]`, the hyphen stands for itself."""
    low, high = _single(first), _single(last)
    if low is None or high is None:
        raise IrregularError
    if any(end[:1] == "\\" and end[1:].lower() in _SHORTHANDS for end in (first, last)):
        return (*low, (0x2D, 0x2D), *high)
    if low > high:
        raise IrregularError
    return ((low[0][0], high[0][0]),)


def _single(text: str) -> Ranges | None:
    letter, rest = text[1:2], text[2:]
    if letter.lower() in _SHORTHANDS:
        return _SHORTHANDS[letter] if letter.islower() else complement(_SHORTHANDS[letter.lower()])
    if rest.startswith("{") and not _REGULAR_BRACES.fullmatch(text):
        raise IrregularError
    if rest and letter in "pP":
        return None
    if rest:
        point = ord(rest) % 32 if letter == "c" else int(rest.strip("{}"), 16)
    elif letter.isalnum():
        point = (_CONTROLS | {"b": 8}).get(letter, -1)
    else:
        point = ord(text[-1])
    if point < 0 or 0xD800 <= point <= 0xDFFF:
        raise IrregularError
    return ((point, point),)
