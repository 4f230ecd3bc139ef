"""Whether a grammar takes an argument in any of the ways in which a model might write it.

A grammar fixes the order of keys and the form of a number. So each argument is first written in the likeliest
way, and where that is refused, in all the others.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product
from typing import Any, NamedTuple

from toolwire_harness.findings.reducer import parts_of
from toolwire_harness.oracles.engines.engine import Engine, Grammars
from toolwire_harness.oracles.places import Path, Places
from toolwire_harness.spec.drafts import Node, kind_of, members_of

_MOST_TEXTS = 200
_DIGITS, _DECIMALS = 15, 6
_text = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
_STRING = r'"(?:\\.|[^"\\])*"'
# A number that may not end yet is refused at the character after it.
_TOKEN = re.compile(
    rf"(?P<key>{_STRING}(?=:))|(?P<string>{_STRING})|(?P<number>[-0-9][-+.e0-9]*.)"
    r"|(?P<boolean>true|false)|(?P<null>null)|(?P<array>[][])"
)


class Refusal(NamedTuple):
    """`limit` names the engine's own limit that explains it, if there is one. No schema could avoid that."""

    argument: Any
    text: str  # the spelling that got farthest
    at: int
    limit: str

    @property
    def kind(self) -> str:
        """Of what stands at that place."""
        tokens = (it for it in _TOKEN.finditer(self.text) if it.start() <= self.at < it.end())
        return next((str(token.lastgroup) for token in tokens), "object")


def refusals(grammars: Grammars, schema: str, wire: Places, arguments: Sequence[Any]) -> list[Refusal]:
    """For each argument that the grammar takes in no spelling."""
    engine, found = grammars.engine, []
    likeliest = grammars.refused_at(schema, [_texts(engine, wire, it, 1)[0] for it in arguments])
    for argument in (argument for argument, at in zip(arguments, likeliest, strict=True) if at is not None):
        texts = _texts(engine, wire, argument, _MOST_TEXTS)
        if None not in (places := grammars.refused_at(schema, texts)):
            at, text = max(zip((at or 0 for at in places), texts, strict=True))
            untried = "too many spellings to try" if len(texts) == _MOST_TEXTS else ""
            found.append(Refusal(argument, text, at, next(_limits(engine, wire, argument), untried)))
    return found


def _texts(engine: Engine, wire: Places, value: Any, most: int, path: Path = ()) -> list[str]:
    """Up to `most` spellings of the value at this place, the likeliest first."""
    nodes = wire.at(path)
    # A grammar writes a member as the schema does. To Python, true equals 1.
    members = (
        it for node in nodes for it in members_of(node) if it == value and kind_of(it) == kind_of(value)
    )
    texts = list(map(_text, members))
    if isinstance(value, dict):
        fields = {key: _texts(engine, wire, value[key], most, (*path, key)) for key in value}
        for keys in _orders(value, nodes, required_first=engine.required_first):
            ways = product(*([f"{_text(key)}:{text}" for text in fields[key]] for key in keys))
            texts += ("{" + ",".join(way) + "}" for way in islice(ways, most))
    elif isinstance(value, list):
        ways = product(*(_texts(engine, wire, item, most, (*path, at)) for at, item in enumerate(value)))
        texts += ("[" + ",".join(way) + "]" for way in islice(ways, most))
    else:
        texts += _spellings(value)
    return list(dict.fromkeys(texts))[:most]


def _limits(engine: Engine, wire: Places, argument: Any) -> Iterator[str]:
    for path, value in parts_of(argument):
        if kind_of(value) in ("integer", "number") and _is_long(value):
            yield "long numbers"
        for key in value if isinstance(value, dict) else ():
            if "\x7f" in key:
                yield "the DEL character in a key"
            elif engine.confuses_keys and _is_like_a_listed_key(key, wire.at(path)):
                yield "other keys that start like a listed one"


def _spellings(value: Any) -> list[str]:
    if isinstance(value, float):
        if value.is_integer():
            return [str(int(value)), repr(value)]
        plain = f"{Decimal(repr(value)):f}"
        return [plain, repr(value), plain + "0" * _DIGITS]
    return [_text(value).replace("\x7f", "\\u007f"), _text(value)]


def _is_long(number: float) -> bool:
    digits = Decimal(repr(number))
    _, significant, exponent = digits.normalize().as_tuple()
    return len(significant) > _DIGITS or digits.adjusted() >= _DIGITS or -int(exponent) > _DECIMALS


def _orders(value: dict[str, Any], nodes: list[Node], *, required_first: bool) -> list[tuple[str, ...]]:
    """Each node's keys in its order, followed by the other nodes' keys and then the rest."""
    lists = []
    for node in nodes:
        required = node.get("required", ())
        listed = [key for key in (*node.get("properties", ()), *required) if key in value]
        lists.append(sorted(listed, key=lambda key: key not in required) if required_first else listed)
    lists.sort(key=lambda listed: -len(set(listed)))
    every = [key for listed in lists for key in listed]
    return [tuple(dict.fromkeys([*listed, *every, *value])) for listed in lists or [[]]]


def _is_like_a_listed_key(key: str, nodes: list[Node]) -> bool:
    """llama.cpp tells other keys from the listed ones letter by letter, and goes wrong at three kinds of fork."""
    for node in nodes:
        names = node.get("properties", ())
        if names and key not in names and node.get("additionalProperties", False) is not False:
            shared = max(len(os.path.commonprefix([key, name])) for name in names)  # noqa: RUF071 - no paths
            forks = {name[shared : shared + 1] for name in names if name.startswith(key[:shared])}
            fork = key[shared : shared + 1]
            if (key and not fork) or _text(fork) != f'"{fork}"' or ("-" in forks and len(forks - {""}) > 1):
                return True
    return False
