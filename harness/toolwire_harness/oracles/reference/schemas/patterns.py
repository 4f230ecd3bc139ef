"""The rules that one regular expression decides: token by token, or by trying a part of it on some text."""

import json
import re
import warnings
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from toolwire_harness.oracles.reference.schemas.walk import DOUBT, Breaks, doubt_if
from toolwire_harness.spec.patterns import LOOKAROUND, counts, escapes, matcher, tokens

_KNOWN_LETTERS = "bBdDsSwWfnrtv"
_MOST_REPEATS = 100
_MOST_BESIDE_LENGTH, _LONGEST_MINIMUM = 8, 16
_REPEAT = re.compile(r"[*+?]|\{\d+(,\d*)?\}")
_ENDLESS = re.compile(r"[*+]|\{\d+,\}")
_CODED = r"\\x[0-7][0-9a-f]|\\u[0-9a-cef][0-9a-f]{3}|\\[tnr]"
_CHARACTER = rf"{_CODED}|\\[fv.()/\\+*?$^|{{}}\[\]-]|[^\\\[\]-]"
_EVERYDAY = re.compile(
    rf"-|{_CHARACTER}|\(\?(?::|<[a-z]+>)|\\[dDwWsS]|\\[pP]\{{L[ul]?\}}"
    rf"|\[\^?-?(?:(?:{_CHARACTER})(?:-(?:{_CHARACTER}))?|\\[dwsS])++-?\]",
    re.ASCII,
)
# Engines read these in different ways, or not at all.
_DISPUTED = re.compile(
    r"\(\?<?[=!]|\(\?[a-z]|\\[0-9AbBhkz]|\\c.|\[(?:\\.|[^\\])*(?:\[|\\b).*|\[.*\\[dws]-[^\]].*"
    r"|\[.*(?:&&|~~).*|[]{}]|\[\^?\]"
)
_TWINS = re.compile(r"([^$]{0,99}\$.{0,99})\|\1")
_ESCAPED_IN_JSON = '"\\' + "".join(map(chr, range(32)))
_OPERATORS = "$()*+.?[]^{|}"


def _outline(words: list[str]) -> str:
    """A mark for each token: `a` for a character, `*` for a repeat without an end and `?` for any other."""
    repeats = ("*" if _ENDLESS.fullmatch(it) else "?" if _REPEAT.fullmatch(it) else it[0] for it in words)
    return "".join(mark if mark in "*?()|^$" else "a" for mark in repeats)


def _groups(marks: str) -> Iterator[tuple[int, int]]:
    """Where each starts, and the place after its end."""
    starts = []
    for at, mark in enumerate(marks):
        if mark == "(":
            starts.append(at)
        elif mark == ")" and starts:
            yield starts.pop(), at + 1


def _matches_whole(words: list[str], text: str) -> bool:
    matches = matcher(f"^(?:{''.join(words)})$")
    return bool(matches and matches(text))


def is_malformed(pattern: str) -> bool:
    """To every engine. One that is lenient, as ECMA-262 allows, may take what ours does not."""
    if matcher(pattern) or _leans_on_leniency(pattern) or "\\" in pattern[:-1]:
        return False
    return needs_python_patterns(pattern)


def refused_escapes(pattern: str, refused: Collection[str]) -> bool:
    return any(escape[:2] in refused for escape in escapes(pattern))


def refuses_lookaround(pattern: str, _: bool) -> bool:
    """Unicode properties too."""
    return _looks_around(pattern) or any(it.startswith((r"\p{", r"\P{")) for it in escapes(pattern))


def _looks_around(pattern: str) -> bool:
    return any(token in LOOKAROUND for token in tokens(pattern))


def needs_simple_patterns(pattern: str, _: bool) -> bool:
    """No backreference, word boundary or long repeat."""
    is_long = any(count > _MOST_REPEATS for count in counts(pattern))
    return is_long or any(re.fullmatch(r"\\[1-9kbB]", escape) for escape in escapes(pattern))


def needs_strict_patterns(pattern: str, _: bool) -> Breaks:
    return _leans_on_leniency(pattern) or doubt_if(re.search(r"[*+?}]\+|\[[^\]]*\\b|\(\?[^:=!<]", pattern))


def _leans_on_leniency(pattern: str) -> bool:
    names = re.findall(r"\(\?P?<(\w+)>", pattern)
    return (
        len(set(names)) < len(names)
        or any(len(it) == 2 and it[1].isalnum() and it[1] not in _KNOWN_LETTERS for it in escapes(pattern))
        or (refused_escapes(pattern, [r"\c"]) and _looks_around(pattern))
        or any(token in ("{", "}", "[]", "[^]") for token in tokens(pattern))
    )


@lru_cache(maxsize=512)
def needs_python_patterns(pattern: str, _: bool = True) -> bool:
    """A warning counts as a refusal: it says that a later Python will read the pattern otherwise."""
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(pattern, re.UNICODE)  # With the default flags it may come from a cache, unwarned.
    except (re.error, Warning, OverflowError, RecursionError):
        return True
    return False


def refuses_bracket_in_class(pattern: str, _: bool) -> bool:
    return any(token[0] == "[" and "[" in re.sub(r"(?s)\\.", "", token[1:]) for token in tokens(pattern))


def needs_regular_patterns(pattern: str, _: bool) -> Breaks:
    """In doubt are unusual tokens, a repeat of an anchor or of a repeat, and choices of one shape that hold `$`."""
    words = tokens(pattern)
    names, marks = [word for word in words if word.startswith("(?<")], _outline(words)
    if len(set(names)) < len(names) or any(map(_DISPUTED.fullmatch, words)) or _has_inner_anchor(marks):
        return True
    unusual = (
        before[0] in "(|^$" or (_REPEAT.fullmatch(before) and word != "?")
        if _REPEAT.fullmatch(word)
        else not _EVERYDAY.fullmatch(word)
        for before, word in pairwise(["(", *words])
    )
    return doubt_if(any(unusual) or re.search(r"[*?]{3}", marks) or _TWINS.search(re.sub("[()?]", "", marks)))


def _has_inner_anchor(marks: str) -> bool:
    repeated = (marks[start:end] for start, end in _groups(marks) if marks[end:].startswith(("*", "?")))
    mirrored = marks[::-1].translate(str.maketrans("()^$", ")($^"))
    return any("^" in it for it in repeated) or _starts_late(marks) or _starts_late(mirrored)


def _starts_late(marks: str) -> bool:
    """Whether something comes before a `^`, in its own choice or in one that holds it."""
    is_first, groups_are_first = True, [True]
    for mark in marks:
        if mark == "^" and not is_first:
            return True
        if mark == "(":
            groups_are_first.append(is_first)
        elif mark == ")" and len(groups_are_first) > 1:
            groups_are_first.pop()
        is_first = mark in "(|" and groups_are_first[-1]
    return False


def may_miss_lengths(pattern: str, least: float, most: float) -> Breaks:
    """The part of `refuses_contradictions` about a pattern. With one letter for each character, it is tried."""
    words = tokens(pattern)
    marks = _outline(words)
    if "(" in marks or max(counts(pattern), default=0) > _MOST_BESIDE_LENGTH or least > _LONGEST_MINIMUM:
        return True
    matches = matcher("".join("a" if mark == "a" else word for word, mark in zip(words, marks, strict=True)))
    if matches is None or needs_regular_patterns(pattern, True) is not False:
        return DOUBT
    lengths = [
        it for it in range(_MOST_BESIDE_LENGTH * len(words) + _LONGEST_MINIMUM + 1) if matches("a" * it)
    ]
    return lengths[0] > most or lengths[-1] < least or lengths[0] < least > most / 2


def needs_anchored_patterns(pattern: str, _: bool) -> bool:
    marks = _outline(tokens(pattern))
    for start, end in _groups(marks):
        marks = marks[:start] + marks[start:end].replace("|", "a") + marks[end:]
    return not re.fullmatch(r"\^[^|^$]*\$", marks)


def needs_gbnf_patterns(pattern: str, _: bool) -> bool:
    words = tokens(pattern)
    pairs, marks = list(pairwise([*words, ""])), _outline(words)
    if any(escape[1] in "dDsSwWpP" for escape in escapes(pattern)) or any(_is_no_gbnf(*it) for it in pairs):
        return True
    classes = (re.sub(r"\\[\[\]\\tnrxu]", "", token) for token, _ in pairs if token[0] == "[")
    endless = (words[start:end] for start, end in _groups(marks) if marks[end:].startswith("*"))
    return any(_matches_whole(it, "") for it in endless) or any(
        re.search(r"[\0-\x1f\\]", it) for it in classes
    )


def _is_no_gbnf(token: str, after: str) -> bool:
    """A named group, a lazy repeat, an escape that is repeated or of no operator, or what needs a class."""
    if (token[0] == "(" and token.endswith(">")) or (_REPEAT.fullmatch(token) and after == "?"):
        return True
    if token[0] == "\\":
        return bool(_REPEAT.fullmatch(after)) or token[1:] not in _OPERATORS
    return token[0] != "[" and not (token.isascii() and token.isprintable())


def matches_json_text(pattern: str, value: bool) -> bool:
    """Only an endless repeat of single characters can match the several of an escape in place of one."""
    words = tokens(pattern)
    for found in reversed(list(re.finditer(r"(a|\(a(\|a)*\))\*", _outline(words)))):
        repeat = [*words[found.start() : found.end() - 1], "*"]
        matched = "".join(it for it in _ESCAPED_IN_JSON if _matches_whole(repeat, it))
        if _matches_whole(repeat, json.dumps(matched)[1:-1]) and not refuses_lookaround(
            "".join(repeat), True
        ):
            del words[found.start() : found.end()]
    return refuses_escaped_characters("".join(words), value)


def refuses_escaped_characters(pattern: str, _: bool) -> bool:
    for atom in {token for token in tokens(pattern) if token[0] not in "(){^$|*+?"}:
        matches = matcher(f"^{atom}$")
        if re.search(r"\\[pP]", atom) or matches is None or any(map(matches, _ESCAPED_IN_JSON)):
            return True
    return False
