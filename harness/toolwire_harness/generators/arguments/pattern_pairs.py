"""Arguments that tell a pattern from its rewrite. A slip in one character of a class is too rare for sampling."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from toolwire_harness.generators.arguments.strings import matching
from toolwire_harness.spec.patterns import matcher

_CHARACTERS = [*map(chr, range(129)), *"\x85\xa0é\u1680\u2000\u200a\u200b\u2028\u2029\u202f\u3000\ufeff😀"]
_MOST_PARAMETERS, _LONGEST, _TEXTS = 8, 12, 2


def across_rewritten_patterns(original: Any, wire: Any) -> Iterator[dict[str, Any]]:
    """For each parameter of the root whose pattern was changed."""
    before, after = _patterns(original), _patterns(wire)
    for name in [name for name in before if after.get(name, before[name]) != before[name]][:_MOST_PARAMETERS]:
        for one, other in ((before[name], after[name]), (after[name], before[name])):
            yield from ({name: text} for text in _matched_only_by(one, other))


def _patterns(root: Any) -> dict[str, str]:
    fields = root.get("properties") if isinstance(root, dict) else None
    return {
        name: field["pattern"]
        for name, field in (fields.items() if isinstance(fields, dict) else ())
        if isinstance(field, dict) and isinstance(field.get("pattern"), str)
    }


@lru_cache(maxsize=512)
def _matched_only_by(pattern: str, other: str) -> tuple[str, ...]:
    """The first of its matches, as they are or with one character changed or added, that the other refuses."""
    matches, also = matcher(pattern), matcher(other)
    if matches is None or also is None:
        return ()
    texts = list(matching(pattern))
    for text in sorted((text for text in texts if 0 < len(text) <= _LONGEST), key=len)[:_TEXTS]:
        places = {0, len(text) // 2, len(text) - 1, len(text)}
        texts += [text[:at] + new + text[at + 1 :] for at in sorted(places) for new in _CHARACTERS]
    return next(((text,) for text in texts if matches(text) and not also(text)), ())
