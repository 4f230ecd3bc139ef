"""Other ways to write a pattern. If a target takes one of them, the pattern need not have been lost."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolwire_harness.oracles.reference.schemas.patterns import needs_regular_patterns
from toolwire_harness.spec.patterns import matcher, tokens

_ASCII = [chr(point) for point in range(128)]
_OF_ASCII = re.compile(r"\\[dw\W]|\[(?!\^)(?:\\[dw\W]|[ -Z^-~])+\]", re.ASCII)
_ANY_TEXT = "([^a]|a)*"


def plainer_spellings(pattern: str) -> Iterator[str]:
    """Without shorthands, names and lazy repeats, and then also with both anchors."""
    matches = matcher(pattern)
    # Engines may differ over what it means, or it may say nothing.
    if not matches or needs_regular_patterns(pattern, True) is not False or (matches("") and matches("§")):
        return
    words = [_plain(*pair) for pair in pairwise(["", *tokens(pattern)])]
    yield (plain := "".join(words))
    if "|" not in words:
        yield f"^{_ANY_TEXT}" * (words[0] != "^") + plain + f"{_ANY_TEXT}$" * (words[-1] != "$")


def _plain(before: str, token: str) -> str:
    if token == "?" and before.startswith(("*", "+", "?", "{")):
        return ""
    if token.isascii() and _OF_ASCII.fullmatch(token) and (matches := matcher(token)):
        return "[" + "".join(rf"\x{ord(it):02x}" for it in filter(matches, _ASCII)) + "]"
    return "(" if re.fullmatch(r"\(\?<\w+>", token) else token
