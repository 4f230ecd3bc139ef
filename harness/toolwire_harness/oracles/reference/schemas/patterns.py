"""The rules that one regular expression decides, token by token. What depends on a group is left in doubt."""

import re
import warnings
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from toolwire_harness.oracles.reference.schemas.walk import DOUBT, Breaks, doubt_if
from toolwire_harness.spec.patterns import LOOKAROUND, counts, escapes, matcher, tokens

_KNOWN_LETTERS = "bBdDsSwWfnrtv"
_MOST_REPEATS = 100
_REPEAT = re.compile(r"[*+?]|\{\d+(,\d*)?\}")
_ENDLESS = re.compile(r"[*+]|\{\d+,\}")
_CODED = r"\\x[0-7][0-9a-f]|\\u00[0-9a-f]{2}|\\[tnr]"
_EVERYDAY = re.compile(
    rf"[\w /:@,.^$é😀\"|)-]|\((?:\?:|\?<[a-z]+>)?|{_CODED}|\\[dDwWsSfv.()/\\+*?$^\[\]-]|\\[pP]\{{L[ul]?\}}"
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
    """In doubt are unusual tokens, a repeat of an anchor or of a repeat, and an anchor that is not at an end."""
    words = tokens(pattern)
    names = [word for word in words if word.startswith("(?<")]
    if len(set(names)) < len(names) or any(map(_DISPUTED.fullmatch, words)):
        return True
    unusual = (
        before[0] in "(|^$?" or (_REPEAT.fullmatch(before) and word != "?")
        if _REPEAT.fullmatch(word)
        else not _EVERYDAY.fullmatch(word)
        for before, word in pairwise(["(", *words])
    )
    return doubt_if(any(unusual) or "^" in words[1:] or "$" in words[:-1])


def needs_anchored_patterns(pattern: str, _: bool) -> bool:
    depth, marks = 0, ""
    for token in tokens(pattern):
        depth += (token[0] == "(") - (token == ")")
        marks += token if token in ("^", "$") or (token == "|" and not depth) else "a"
    return not re.fullmatch(r"\^a*\$", marks)


def needs_gbnf_patterns(pattern: str, _: bool) -> Breaks:
    """In doubt are an endless repeat of a group, which may be empty, and an unusual escape in a class."""
    pairs = list(pairwise([*tokens(pattern), ""]))
    if any(escape[1] in "dDsSwWpP" for escape in escapes(pattern)) or any(_is_no_gbnf(*it) for it in pairs):
        return True
    classes = (re.sub(rf"{_CODED}|\\[\[\]\\]", "", token) for token, _ in pairs if token[0] == "[")
    is_endless = any(token == ")" and _ENDLESS.fullmatch(after) for token, after in pairs)
    return doubt_if(is_endless or any(re.search(r"[\0-\x1f\\]", it) for it in classes))


def _is_no_gbnf(token: str, after: str) -> bool:
    """A named group, a lazy repeat, an escape that is repeated or of no operator, or what needs a class."""
    if (token[0] == "(" and token.endswith(">")) or (_REPEAT.fullmatch(token) and after == "?"):
        return True
    if token[0] == "\\":
        return bool(_REPEAT.fullmatch(after)) or token[1:] not in _OPERATORS
    return token[0] != "[" and not (token.isascii() and token.isprintable())


def matches_json_text(pattern: str, value: bool) -> Breaks:
    """Only an endless repeat can match the several characters of an escape in place of one."""
    is_endless = any(map(_ENDLESS.fullmatch, tokens(pattern)))
    return refuses_escaped_characters(pattern, value) and (not is_endless or DOUBT)


def refuses_escaped_characters(pattern: str, _: bool) -> bool:
    for atom in {token for token in tokens(pattern) if token[0] not in "(){^$|*+?"}:
        matches = matcher(f"^{atom}$")
        if re.search(r"\\[pP]", atom) or matches is None or any(map(matches, _ESCAPED_IN_JSON)):
            return True
    return False
