"""Patterns, as ECMA-262 reads them: what one matches, and the tokens that it is made of."""

import re
from collections.abc import Callable
from functools import lru_cache

LOOKAROUND = ("(?=", "(?!", "(?<=", "(?<!")
_ESCAPE = r"\\[pP]\{[^}]*\}|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\c[A-Za-z]|\\."
_OPENING = r"\(\?<?[=!]|\(\?P?<\w+>|\(\?."
_TOKEN = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*\]|{_OPENING}|\{{\d+(?:,\d*)?\}}|.", re.DOTALL)


def tokens(pattern: str) -> list[str]:
    """A class, an escape, a count and the opening of a special group are one token each."""
    return _TOKEN.findall(pattern)


def escapes(pattern: str) -> list[str]:
    """Also those inside a class."""
    return re.findall(_ESCAPE, pattern, re.DOTALL)


def counts(pattern: str) -> list[int]:
    """The numbers of its counted repeats."""
    return [int(it) for token in tokens(pattern) if token[0] == "{" for it in re.findall(r"\d{1,9}", token)]


@lru_cache(maxsize=512)
def matcher(pattern: str) -> Callable[[str], bool] | None:
    """A test for the pattern, or None when it does not compile."""
    from jsonschema_rs import Draft202012Validator

    try:
        validator = Draft202012Validator({"pattern": pattern}, offline=True, validate_formats=False)
    except ValueError:
        return None

    def matches(text: str) -> bool:
        try:
            return validator.is_valid(text)
        except ValueError:
            return False

    return matches
