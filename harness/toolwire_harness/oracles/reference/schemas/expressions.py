"""The rules of grammar engines on patterns."""

import json
import math
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from toolwire_harness.oracles.reference.schemas.patterns import escapes, patterns_of, tokens
from toolwire_harness.oracles.reference.schemas.walk import Doubt, Schema
from toolwire_harness.spec.drafts import Node
from toolwire_harness.spec.patterns import matcher

_REPEAT = re.compile(r"[*+?]|\{\d+(,\d*)?\}")
_ENDLESS = re.compile(r"[*+]|\{\d+,\}")
_GROUP_NAME = re.compile(r"\(\?<\w+>")
_CODED = r"\\x[0-7][0-9a-f]|\\u00[0-9a-f]{2}|\\[tnr]"
_EVERYDAY = re.compile(
    rf"[\w /:@,.^$é😀\"-]|\((?:\?:|\?<[a-z]+>)?|{_CODED}|\\[dDwWsSfv.()/\\+*?$^\[\]-]|\\[pP]\{{L[ul]?\}}"
    rf"|\[\^?(?:\w-\w|{_CODED}|\\[dwsS\\\[\]]|[\w./@, \"])+-?\]",
    re.ASCII,
)
# Engines read these in different ways, or not at all.
_DISPUTED = re.compile(
    r"\(\?<?[=!]|\(\?[a-z]|\\[0-9AbBhkz]|\\c.|\[(?:\\.|[^\\])*(?:\[|\\b).*|\[.*\\[dws]-[^\]].*"
    r"|\[.*(?:&&|~~).*|[]{}]|\[\^?\]"
)
_ESCAPED_IN_JSON = '"\\' + "".join(map(chr, range(32)))
_OPERATORS = "$()*+.?[]^{|}"
_MOST_COUNTED, _MOST_SOUGHT = 8, 16


class _Piece(NamedTuple):
    """A token, with its repeat if it has one. A group has `choices`, and its token is its opening."""

    token: str
    choices: "list[list[_Piece]]"
    repeat: str = ""


def _read(pattern: str) -> _Piece:
    """The whole pattern as one group. Whether its parentheses match is for the rule of validity."""
    groups = [_Piece("(", [[]])]
    for token in tokens(pattern):
        row = groups[-1].choices[-1]
        last = row[-1] if row else None
        if groups[-1].token in ("(?<", "(?P") or re.fullmatch(r"\(\?P?<\w*", groups[-1].token):
            groups[-1] = groups[-1]._replace(token=groups[-1].token + token)
        elif token == "|":
            groups[-1].choices.append([])
        elif token[0] == "(":
            groups.append(_Piece(token, [[]]))
        elif token == ")" and len(groups) > 1:
            groups[-2].choices[-1].append(groups.pop())
        elif last and last.token not in ("^", "$") and _continues(last.repeat, token):
            row[-1] = last._replace(repeat=last.repeat + token)
        else:
            row.append(_Piece(token, []))
    return groups[0]


def _continues(repeat: str, token: str) -> bool:
    """Whether the token repeats what has no repeat yet, or makes a repeat lazy."""
    return token == "?" and bool(_REPEAT.fullmatch(repeat)) if repeat else bool(_REPEAT.fullmatch(token))


def _inside(group: _Piece) -> Iterator[_Piece]:
    for piece in (piece for row in group.choices for piece in row):
        yield piece
        yield from _inside(piece)


def _counts(piece: _Piece) -> list[int]:
    return [int(count) for count in re.findall(r"\d{1,9}", piece.repeat)]


def _shortest(piece: _Piece) -> int:
    once = (
        min(sum(map(_shortest, row)) for row in piece.choices) if piece.choices else piece.token not in "^$"
    )
    return 0 if piece.repeat[:1] in ("*", "?") else once * [*_counts(piece), 1][0]


def needs_regular_patterns(schema: Schema, _: bool) -> Iterator[str]:
    for pattern in patterns_of(schema):
        whole = _read(pattern)
        words = [piece.token for piece in _inside(whole)]
        for word in words:
            if _DISPUTED.fullmatch(word) or _REPEAT.fullmatch(word):
                yield f"{pattern!r} is not regular, or engines differ over it"
            elif not _EVERYDAY.fullmatch(word):
                yield Doubt(f"engines may differ over {word!r}")
        if len(names := list(filter(_GROUP_NAME.fullmatch, words))) > len(set(names)):
            yield f"{pattern!r} gives two groups one name"
        if words.count("^") > _at_edge(whole, "^", 0) or words.count("$") > _at_edge(whole, "$", -1):
            yield f"{pattern!r} has an anchor between characters, or inside a repeat"


def _at_edge(piece: _Piece, anchor: str, side: int) -> int:
    """How many such anchors stand at that side of the piece, and in no repeat."""
    below = sum(_at_edge(row[side], anchor, side) for row in piece.choices if row and not piece.repeat)
    return below + (piece.token == anchor)


def needs_anchored_patterns(schema: Schema, _: bool) -> Iterator[str]:
    for pattern in patterns_of(schema):
        depth, marks = 0, ""
        for token in tokens(pattern):
            depth += (token[0] == "(") - (token == ")")
            marks += token if token in ("^", "$") or (token == "|" and not depth) else "a"
        if not re.fullmatch(r"\^a*\$", marks):
            yield f"{pattern!r} is not anchored as a whole"


def refused_escapes(schema: Schema, refused: Collection[str]) -> Iterator[str]:
    return (f"{p!r} uses {e[:2]}" for p in patterns_of(schema) for e in escapes(p) if e[:2] in refused)


def needs_gbnf_patterns(schema: Schema, _: bool) -> Iterator[str]:
    for pattern in patterns_of(schema):
        if any(escape[1] in "dDsSwWpP" for escape in escapes(pattern)):
            yield f"{pattern!r} uses a shorthand"
        for piece in _inside(_read(pattern)):
            token, repeat = piece.token, piece.repeat
            if token.endswith(">") and piece.choices:
                yield f"{pattern!r} has a named group"
            elif len(repeat) > 1 and repeat.endswith("?"):
                yield f"{pattern!r} has a lazy repeat"
            elif _ENDLESS.match(repeat) and not _shortest(piece._replace(repeat="")):
                yield f"{pattern!r} repeats without end what may be empty"
            elif token[0] == "\\" and (repeat or token[1:] not in _OPERATORS):
                yield f"{pattern!r} repeats an escape, or has one for what is no operator"
            elif token[0] != "[" and not (token.isascii() and token.isprintable()):
                yield f"{pattern!r} has a character that needs a class"
            elif token[0] == "[" and re.search(r"[\0-\x1f\\]", re.sub(rf"{_CODED}|\\[\[\]\\]", "", token)):
                yield Doubt(f"{token!r} may not be valid in a grammar")


def matches_json_text(schema: Schema, _: bool) -> Iterator[str]:
    for pattern in patterns_of(schema):
        yield from (
            f"{pattern!r} matches {it!r}, and not its escape" for it in _without_escapes(_read(pattern))
        )


def _without_escapes(piece: _Piece) -> Iterator[str]:
    """The characters and classes that are in no endless repeat of single characters that takes their JSON text."""
    rows = piece.choices or [[piece._replace(repeat="")]]
    is_set = all(
        len(row) == 1 and not (row[0].choices or row[0].repeat or row[0].token in "^$") for row in rows
    )
    if _ENDLESS.match(piece.repeat) and is_set:
        text = "|".join(row[0].token for row in rows)
        if not re.search(r"\\[pP]", text) and (matches := matcher(f"^(?:{text})$")):
            needed = "".join(json.dumps(it)[1:-1] for it in _ESCAPED_IN_JSON if matches(it))
            if all(map(matches, needed + "0123456789abcdef" * ("u" in needed))):
                return
    if piece.choices:
        yield from (token for row in rows for inner in row for token in _without_escapes(inner))
    elif may_match_escaped(piece.token):
        yield piece.token


def refuses_escaped_characters(schema: Schema, _: bool) -> Iterator[str]:
    return (
        f"{p!r} can match a character that JSON escapes" for p in patterns_of(schema) if may_match_escaped(p)
    )


def may_match_escaped(pattern: str) -> bool:
    atoms = {token for token in tokens(pattern) if token[0] not in "(){^$|*+?"}
    for atom in atoms:
        matches = matcher(f"^{atom}$")
        if re.search(r"\\[pP]", atom) or matches is None or any(map(matches, _ESCAPED_IN_JSON)):
            return True
    return False


def may_miss_its_lengths(node: Node) -> bool:
    """Whether an engine may find no match of the node's pattern at the lengths beside it."""
    whole = _read(node["pattern"])
    least, most = node.get("minLength", 0), node.get("maxLength", math.inf)
    if least > _MOST_SOUGHT or any(
        it.choices or max(_counts(it), default=0) > _MOST_COUNTED for it in _inside(whole)
    ):
        return True
    if least > _shortest(whole) and most < 2 * least:
        return True
    return bool(_shortest(whole) > most or all(_longest(row) < least for row in whole.choices))


def _longest(row: list[_Piece]) -> float:
    """Of the strings that hold a match of these pieces, none of which is a group."""
    if (
        len(row) < 2
        or (row[0].token, row[-1].token) != ("^", "$")
        or any(_ENDLESS.match(it.repeat) for it in row)
    ):
        return math.inf
    return sum([1, *_counts(piece)][-1] for piece in row if piece.token not in "^$")
