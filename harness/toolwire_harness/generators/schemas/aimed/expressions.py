"""Patterns at the edge of what engines take: in their syntax, their anchors, their counts and their lengths."""

from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed.parts import perhaps, tool
from toolwire_harness.generators.schemas.patterns import random_pattern
from toolwire_harness.spec.drafts import LATEST, Node

_PLAIN = (
    "a",
    "b",
    "x",
    "-",
    "_",
    " ",
    "/",
    r"\d",
    r"\d",
    r"\w",
    r"\.",
    "[a-c]",
    "[0-9A-F]",
    r"[\w.-]",
    r"[\d_]",
    r"[\w\s-]",
    r"[\+\w-]",
    "[^a-z]",
)
_SPELLED = (
    *(
        ".",
        r"\s",
        r"\S",
        r"\D",
        r"\W",
        "[^a]",
        "[^/]",
        r"[^\s]",
        r"[\s\S]",
        r'[^"\\]',
        '"',
        "é",
        "😀",
        "}",
        "]",
    ),
    *(r"\-", r"\/", r"\\", r"\+", r"\$", r"\[", r"\^", r"\t", r"\n", r"\r", r"\f", r"\v", r"\cJ"),
    *(
        r"\x41",
        r"\x2e",
        r"\u0062",
        r"\u00e9",
        r"\u{1F600}",
        r"\p{Lu}",
        r"\P{L}",
        r"[\p{N}a]",
        r"\p{Script=Han}",
    ),
    *("[[a]", r"[a\]]", r"[\[-\]]", r"[+\-=]", "[-a]", "[a^]", r"[\b]", r"[\t\n ]", r"[\x00-\x1f]", "[ -~]"),
    *("[ab]", "[a-cb-e]", "[a-c-e]", r"[\d,-]", r"[^\d\s]", "[à-ü]", "[a||b]"),
)
_DISPUTED = (
    r"\b",
    r"\B",
    "(?=a)",
    "(?!b)",
    "(?<!a)",
    r"(a)\1",
    "(?i:a)",
    r"[\w-.]",
    r"\_",
    r"\h",
    "{",
    "[^]",
    "a++",
    "(?<n>a)(?<n>b)",
    "(?P<n>a)",
    r"(?=a)\cJ",
    r"\Aa",
    "[a&&b]",
    "[]",
    "(a|)+",
)
_REPEATS = ("+", "+", "*", "*", "?", "{2}", "{1,3}", "{2,}", "{0,2}", "{3,12}", "+?", "*?", "??", "{1,2}?")
_LONG_REPEATS = ("{1,101}", "{0,1990}", "{0,1991}", "{1,10001}")
_GROUPS = ("({})", "(?:{})", "({}|b)", "(?:c|{})", "(?<n>{})", "({}|)")
_ANCHORINGS = (
    *["^{0}{1}$"] * 9,
    *("^{0}{1}", "{0}{1}$", "{0}{1}", "{0}", "^{0}|{1}$", "^{0}$|^{1}$", "{0}|{1}", "(^{0}|{1}$)"),
    *("(^|{0}){1}", "^{0}({1}|$)", "^({0}|{1})$", "(^{0})+{1}", "^{0}({1}$)?", "^({0}($|{1}))*$", "^^{0}$"),
)
_LENGTHS: tuple[Node, ...] = (
    *({"minLength": 1}, {"minLength": 3}, {"minLength": 20}, {"maxLength": 1}, {"maxLength": 4}),
    *({"minLength": 2, "maxLength": 2}, {"minLength": 3, "maxLength": 5}, {"format": "email"}),
)


def patterned(dice: Dice) -> Node:
    fields = [{"type": "string", "pattern": _pattern(dice)} for _ in range(dice.between(3, 6))]
    keyed = {"type": "object", "patternProperties": {_pattern(dice): {"type": "integer"}}}
    return tool([*fields, keyed] if dice.chance(0.08) else fields)


def measured(dice: Dice) -> Node:
    """Patterns beside lengths that they may miss, and with counts at an engine's limit."""

    def field() -> Node:
        body = (
            _piece(dice, _PLAIN)
            + dice.pick(_PLAIN)
            + dice.pick(_LONG_REPEATS if dice.chance(0.25) else _REPEATS)
        )
        if dice.chance(0.5):
            body = dice.pick(("a", r"\d", "[a-c]")) + dice.pick(
                ("{2}", "{3}", "{3,8}", "{0,4}", "{2,}", "?", "+")
            )
        pattern = dice.pick(("^{}$", "^{}$", "^{}$", "^{}", "{}", "^{}$|^b$", "^({}|a)$")).format(body)
        return {"type": "string", "pattern": pattern} | perhaps(dice, 0.75, *_LENGTHS)

    return tool(field() for _ in range(5))


def disputed(dice: Dice) -> Node:
    def pattern() -> str:
        if dice.chance(0.3):
            return random_pattern(dice, LATEST)
        return "".join(dice.some([_piece(dice, _SPELLED), dice.pick(_DISPUTED + _SPELLED)], 2))

    return tool({"type": "string", "pattern": pattern()} for _ in range(4))


def _pattern(dice: Dice) -> str:
    if dice.chance(0.12):
        return random_pattern(dice, LATEST)
    pieces = [_piece(dice, _PLAIN), _piece(dice, _SPELLED if dice.chance(0.6) else _PLAIN)]
    if dice.chance(0.08):
        pieces[0] += dice.pick(_DISPUTED)
    return dice.pick(_ANCHORINGS).format(*dice.some(pieces, 2))


def _piece(dice: Dice, atoms: tuple[str, ...]) -> str:
    piece = dice.pick(atoms)
    if dice.chance(0.25):
        piece = dice.pick(_GROUPS).format(piece + dice.pick(("", "", "a", "{2}")))
    return piece + dice.pick(_REPEATS) if dice.chance(0.55) else piece
