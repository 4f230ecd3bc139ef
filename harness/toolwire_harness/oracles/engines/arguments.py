"""The arguments that an engine must take: declared ones, with valid formats and with awkward strings."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from toolwire_harness.findings.reducer import parts_of, with_part
from toolwire_harness.generators.dice import Dice
from toolwire_harness.jsontext import dumps, has_half_surrogate
from toolwire_harness.oracles.declared import Declared
from toolwire_harness.oracles.places import Path, Places
from toolwire_harness.oracles.validators import Judge

# Beside an everyday value, each format has those that an engine is apt to forget.
_FORMATTED = {
    "date-time": ("2026-03-01T12:30:00Z", "2024-02-29T23:59:59.123456+05:30", "2026-03-01t12:30:00z"),
    "date": ("2026-03-01", "2024-02-29"),
    "time": ("12:30:00Z", "23:59:59.5-08:00", "12:30:00z"),
    "duration": ("PT90S", "P1Y2M3DT4H5M6S", "P2W"),
    "email": ("ann@example.com", '"a b"@example.com', "ann@[127.0.0.1]"),
    "hostname": ("example.com", "A-1.Example"),
    "ipv4": ("192.0.2.1", "0.0.0.0"),
    "ipv6": ("2001:db8::1", "::", "::ffff:192.0.2.1"),
    "uuid": ("123e4567-e89b-12d3-a456-426614174000", "123E4567-E89B-02D3-F456-426614174000"),
    "uri": ("https://example.com/a%20b?c=1#d", "urn:a:b", "http://[2001:db8::1]:80/"),
    "uri-reference": ("../a?b#c", "https://example.com/"),
    "json-pointer": ("/a/0", '/é~1"'),
    "relative-json-pointer": ("1/a", "0#"),
}
_VERSIONED_UUIDS = {f"uuid{version}" for version in range(1, 6)}  # as pydantic names them
_AWKWARD = ('"', "\\", "\n", "\t", "\x01", "é", " ", "😀")
_STRINGS_VARIED = 3


def owed_arguments(original: Judge, accepted: Sequence[Any], count: int, dice: Dice) -> list[Any]:
    """Up to `count` made from the accepted arguments, the first ones first, and some variants of those."""
    declared, places = Declared(original), Places(original.index)
    owed: dict[str, Any] = {}
    names_formats = any("format" in node for node in original.index.nodes)

    def misformatted(argument: Any) -> list[tuple[Path, str]]:
        strings = _strings(argument) if names_formats else ()
        return [(path, text) for path, text in strings if not _has_formats(text, places, path)]

    def owe(argument: Any) -> bool:
        part = declared.part_of(argument) if original.accepts(argument) else None
        valid = part is not None and not misformatted(part)
        if valid and not has_half_surrogate(text := dumps(part)):
            owed[text] = part
        return valid

    for argument in accepted:
        if len(owed) >= count:
            break
        for path, text in misformatted(argument):
            samples = [sample for name in _formats(places, path) for sample in _FORMATTED.get(name, ())]
            argument = with_part(argument, path, dice.pick(samples or [text]))
        owe(argument)
    strings = {path: (argument, text) for argument in owed.values() for path, text in _strings(argument)}
    for path in dice.some(list(strings), _STRINGS_VARIED + count // 4):
        argument, text = strings[path]
        awkward = dice.pick(_AWKWARD)
        variants = (text[:-1] + awkward, text + awkward, awkward + text)
        any(owe(with_part(argument, path, variant)) for variant in variants)
    return list(owed.values())


def _strings(argument: Any) -> list[tuple[Path, str]]:
    return [(path, value) for path, value in parts_of(argument) if isinstance(value, str)]


def _formats(places: Places, path: Path) -> list[str]:
    names = (node["format"] for node in places.at(path) if isinstance(node.get("format"), str))
    return ["uuid" if name in _VERSIONED_UUIDS else name for name in names]


def _has_formats(text: str, places: Places, path: Path) -> bool:
    names = _formats(places, path)
    return not names or (
        not has_half_surrogate(dumps(text)) and all(_format(n).is_valid(text) for n in names)
    )


@lru_cache(maxsize=256)
def _format(name: str) -> Any:
    from jsonschema_rs import Draft202012Validator

    return Draft202012Validator({"format": name}, offline=True, validate_formats=True)
