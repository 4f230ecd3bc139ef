"""Whether a pattern that a grammar engine refuses has another spelling that it takes."""

import re

from toolwire import Target
from toolwire_harness.oracles.reference.schemas.expressions import may_match_escaped
from toolwire_harness.oracles.reference.schemas.patterns import tokens

_CODED = r"\\x[0-7][0-9a-fA-F]|\\u00[0-9a-fA-F]{2}"
# One character of a set that every engine can list.
_LISTABLE = re.compile(
    rf"[\w /:@,.é\"-]|{_CODED}|\\[dDwWsStnr.()/\\+*?$^\[\]-]|\[\^?(?:\w-\w|\\[dwstn.\\\]-]|[\w ./@,\"\[+=])+-?\]",
    re.ASCII,
)
_STRUCTURE = re.compile(r"[()|*+?]|\(\?:|\{\d\d?(,\d?\d?)?\}")


def plainly_spelled(pattern: str, target: Target) -> str | None:
    """A pattern that the target takes if it takes some exact spelling of this one. None where that is in doubt.

    Each set of characters is `a` in it, or `.` if JSON escapes one of them.
    """
    parts = tokens(re.sub(r"(?<!\\)\(\?<\w+>", "(", pattern))
    is_whole = parts[:1] == ["^"] and parts[-1:] == ["$"] and "|" not in re.sub(r"\([^()]*\)", "", pattern)
    # What is not anchored needs "any characters" around it, and those include the escaped ones.
    if not target.needs_regular_patterns or (target.refuses_escaped_characters and not is_whole):
        return None
    body, last = "", ""
    for token in parts[parts[:1] == ["^"] : -1 if parts[-1:] == ["$"] else None]:
        if target.matches_json_text and token != "." and may_match_escaped(token):
            return None  # Whether it takes its own escapes depends on the very set.
        if _LISTABLE.fullmatch(token):
            body += "." if may_match_escaped(token) else "a"
        elif not _STRUCTURE.fullmatch(token):
            return None
        elif not (token == "?" and last in ("*", "+", "?", "{")):
            body += token
        last = token[0]
    return f"^({body})$"
