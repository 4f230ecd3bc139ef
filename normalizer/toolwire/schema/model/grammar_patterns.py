"""Which patterns a grammar engine refuses, or reads more narrowly than a validator does."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolwire.schema.model.regex import (
    Characters,
    Choices,
    Group,
    IrregularError,
    Item,
    Ranges,
    group_name,
    holds,
    items_in,
    lengths,
    meaning,
    merged,
    parse,
)
from toolwire.targets import Target

# What follows the backslash, for the characters that JSON escapes with one letter.
_SHORT_ESCAPES = {'"': '"', "\\": "\\", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t"}
_ESCAPE_OF = {chr(point): "u" for point in range(0x20)} | _SHORT_ESCAPES
_HEX_DIGITS = "0123456789abcdef"

_CODED = r"\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
_COMMON = rf"{_CODED}|\\[tnrfv]|\\[!-/:;=?@\[-`{{-~]"
_SHORTHAND = r"\\[dDsSwW]|\\[pP]\{[\w=]++\}"
_CLASS_MEMBER = rf"(?:{_COMMON}|[^\\\[\]-])"
# What engines agree on. In a class they differ over a bare `[`, and a hyphen that is no range and not at an end.
_COMMON_SYNTAX = re.compile(
    rf"{_COMMON}|{_SHORTHAND}|[^\\\]}}]|\[\^?+-?(?>{_SHORTHAND}|{_CLASS_MEMBER}(?:-{_CLASS_MEMBER})?)*+-?\](?<!--\])"
)
_GBNF_SYNTAX = re.compile(rf"[ -\[^-|~]|\\[$(-+.?\[\]^{{-}}]|\[(?>{_CODED}|\\[tnr\[\]\\]|[^\\\x00-\x1f])++")


def has_rules(target: Target) -> bool:
    return bool(
        target.needs_regular_patterns
        or target.needs_anchored_patterns
        or target.needs_gbnf_patterns
        or target.matches_json_text
        or target.refuses_escaped_characters
        or target.refused_escapes
    )


@lru_cache(maxsize=1024)
def refusal(pattern: str, target: Target) -> str | None:
    try:
        choices = parse(pattern)
    except IrregularError:
        return "the pattern is more than characters, groups, choices and repeats"
    if target.needs_anchored_patterns and not is_anchored(choices):
        return "the pattern must have `^` and `$` around the whole, and nowhere else"
    if _has_inner_anchor(choices, "^$"):
        return "the pattern has an anchor inside a repeat, or between characters"
    groups = (item.atom.choices for item in items_in(choices) if isinstance(item.atom, Group))
    if any(map(_repeats_its_end, (choices, *groups))):
        return "the pattern has the same choice twice, each with its own `$`"
    return next(_refusals(choices, target), None) or next(_of_escapes(choices, target), None)


def is_anchored(choices: Choices) -> bool:
    anchors = [item for item in items_in(choices) if isinstance(item.atom, str)]
    return len(choices) == 1 and anchors == choices[0][:1] + choices[0][-1:] == [Item("^"), Item("$")]


def _repeats_its_end(choices: Choices) -> bool:
    """An engine takes out what such choices share, and `$` then no longer stands at the end."""
    is_ended = len(choices) > 1 and any(item.atom == "$" for item in items_in(choices[:1]))
    return is_ended and len(set(map(meaning, choices))) == 1


def _has_inner_anchor(choices: Choices, edges: str) -> bool:
    """`edges` has the anchors of those edges of the pattern that the choices touch."""
    for items in choices:
        for at, item in enumerate(items):
            own = "^" * (at == 0 and "^" in edges) + "$" * (at == len(items) - 1 and "$" in edges)
            if isinstance(item.atom, str) and item.atom not in own:
                return True
            if isinstance(item.atom, Group) and _has_inner_anchor(
                item.atom.choices, "" if item.repeat else own
            ):
                return True
    return False


def takes_spelling(text: str, repeat: str, target: Target) -> bool:
    """Whether the target reads this character, escape or class as a validator does."""
    if not _COMMON_SYNTAX.fullmatch(text) or target.refused_escapes & set(re.findall(r"\\.", text)):
        return False
    if target.needs_python_patterns and "||" in text:
        return False  # Python reserves it inside a class.
    # GBNF joins an escape to the letters before it, so that `v\.?` would repeat the `v` too.
    is_repeated_escape = bool(repeat) and text[0] == "\\"
    return not target.needs_gbnf_patterns or (bool(_GBNF_SYNTAX.fullmatch(text)) and not is_repeated_escape)


def _escape_letters(ranges: Ranges) -> str:
    """What follows a backslash where JSON text writes one of these characters."""
    return "".join({letter for character, letter in _ESCAPE_OF.items() if holds(ranges, character)})


def _takes_its_escapes(item: Item) -> bool:
    """Whether it is `X*` or `(X|Y)*`, where the JSON text of each character is made of such characters."""
    choices = item.atom.choices if isinstance(item.atom, Group) else [[Item(item.atom)]]
    atoms = [items[0].atom if len(items) == 1 and not items[0].repeat else None for items in choices]
    parts = [atom.ranges for atom in atoms if isinstance(atom, Characters) and atom.ranges]
    if item.most is not None or len(parts) < len(atoms):
        return False
    ranges = merged(span for part in parts for span in part)
    letters = _escape_letters(ranges)
    return all(holds(ranges, needed) for needed in "\\" + letters + _HEX_DIGITS * ("u" in letters))


def _refusals(choices: Choices, target: Target) -> Iterator[str]:
    names = []
    for item in items_in(choices):
        atom = item.atom
        if isinstance(atom, Characters) and not takes_spelling(atom.text, item.repeat, target):
            yield f"the target does not read `{atom.text[:40]}` as a validator does"
        if isinstance(atom, Group) and (name := group_name(atom.opening)):
            names.append(name)
        if target.needs_gbnf_patterns and (names or item.repeat[1:].endswith("?")):
            yield "the pattern has a named group or a lazy repeat"
        if target.needs_gbnf_patterns and item.most is None and lengths([[Item(atom)]])[0] == 0:
            yield "the pattern repeats without end what may be empty"
        if target.max_count and _count(item) > target.max_count:
            yield "the pattern repeats too often"
    if len(set(names)) < len(names):
        yield "two groups of the pattern have one name"


def _count(item: Item) -> int:
    """An engine unrolls a repeat into rules, and counts those inside a repeated group against it."""
    inside = items_in(item.atom.choices) if isinstance(item.atom, Group) and item.repeat else ()
    return max(item.most or item.least, sum(1 + (inner.most or inner.least) for inner in inside))


def _of_escapes(choices: Choices, target: Target) -> Iterator[str]:
    """Matched against JSON text, a quote is two characters. Only a repeat without an end can take both."""
    if not (target.matches_json_text or target.refuses_escaped_characters):
        return
    for item in (item for items in choices for item in items):
        if not target.refuses_escaped_characters and _takes_its_escapes(item):
            continue
        if isinstance(item.atom, Group):
            yield from _of_escapes(item.atom.choices, target)
        elif isinstance(item.atom, Characters) and (
            item.atom.ranges is None or _escape_letters(item.atom.ranges)
        ):
            yield f"`{item.atom.text[:40]}` can match a character that JSON escapes, and the target's cannot"
