"""Regular expressions at the edge of what engines take: in their syntax, their anchors, their counts and lengths."""

from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.parts import perhaps, tool
from toolwire_harness.spec.drafts import Draft, Node

_WHOLE = (
    *("^a", "b$", "^[a-c]+$", r"^\d+$", "^.{2}$", "a|op", ".*", "^[A-Z][a-z]*$", "^a/b$", "", "^(?!a)"),
    *("^(?=.*b)[a-c]+$", "(?<=a)b", "(?<!a)b$", r"^\p{L}+$", r"^(?<word>a+)$", r"^(a|b)\1$", r"^\(\?=a"),
    *("^[(?!]a", r"^\\p", r"\ba"),
)
_PLAIN = (
    *("a", "b", "x", "-", "_", " ", "/", r"\d", r"\d", r"\w", r"\.", "[a-c]", "[0-9A-F]", r"[\w.-]"),
    *(r"[\d_]", r"[\w\s-]", r"[\+\w-]", "[^a-z]"),
)
# Every draft's validator reads these.
_ESCAPED = (
    *(".", r"\s", r"\S", r"\D", r"\W", "[^a]", "[^/]", r"[^\s]", r"[\s\S]", r'[^"\\]', '"', "é", "😀", r"\("),
    *(r"\-", r"\/", r"\\", r"\+", r"\$", r"\[", r"\^", r"\t", r"\n", r"\r", r"\f", r"\v", r"\cJ", "[{}]"),
    *(r"\x41", r"\x2e", r"\u0062", r"\u00e9", r"\u{1F600}", r"\p{Lu}", r"\P{L}", r"[\p{N}a]", r"\p{Letter}"),
    *(r"\p{Script=Han}", r"[a\]]", r"[\[-\]]", r"[+\-=]", "[-a]", "[a^]", r"[\t\n ]", r"[\x00-\x1f]"),
    *("[ab]", "[a-cb-e]", "[a-c-e]", r"[\d,-]", r"[^\d\s]", "[à-ü]", r"[\u0061-\u00e9]", "[(?=]"),
    *("[ -~]", "[a-z0-9-_]"),
)
_SPELLED = (*_ESCAPED, "}", "]", "[[a]", r"[\b]", "[a||b]")
_DISPUTED = (
    *(r"\b", r"\B", "(?=a)", "(?!b)", "(?<!a)", "(?<=a)", r"(a)\1", "(?i:a)", r"[\w-.]", r"\_", r"\h", "{"),
    *("[^]", "a++", "(?<n>a)(?<n>b)", "(?<m>a)|(?<m>b)", "(?P<n>a)", r"(?=a)\cJ", r"\Aa", r"a\z", r"\0"),
    *("[a&&b]", "[]", "(a|)+"),
)
_REPEATS = ("+", "+", "*", "*", "?", "{2}", "{1,3}", "{2,}", "{0,2}", "{3,12}", "+?", "*?", "??", "{1,2}?")
_LONG_REPEATS = ("{1,101}", "{0,1990}", "{0,1991}", "{1,10001}")
_GROUPS = ("({})", "(?:{})", "({}|b)", "(?:c|{})", "(?<n>{})", "({}|)")
_ANCHORINGS = (
    *["^{0}{1}$"] * 9,
    "^{0}${1}$",
    *("^{0}{1}", "{0}{1}$", "{0}{1}", "{0}", "^{0}|{1}$", "^{0}$|^{1}$", "{0}|{1}", "(^{0}|{1}$)"),
    *("(^|{0}){1}", "^{0}({1}|$)", "^({0}|{1})$", "(^{0})+{1}", "^{0}({1}$)?", "^({0}($|{1}))*$", "^^{0}$"),
)
_LENGTHS: tuple[Node, ...] = (
    *({"minLength": 1}, {"minLength": 3}, {"minLength": 20}, {"maxLength": 1}, {"maxLength": 4}),
    *({"minLength": 2, "maxLength": 2}, {"minLength": 3, "maxLength": 5}, {"format": "email"}),
)


def random_pattern(dice: Dice, draft: Draft) -> str:
    if not dice.chance(0.6):
        return dice.pick(_WHOLE)
    return _pattern(dice, _SPELLED if draft.number > 7 else _ESCAPED, 0)


def patterned(dice: Dice) -> Node:
    disputed = dice.pick((0.05, 0.05, 0.5))
    patterns = [_pattern(dice, _SPELLED, disputed) for _ in range(dice.between(3, 6))] + [dice.pick(_WHOLE)]
    fields = [{"type": "string", "pattern": pattern} for pattern in patterns]
    keyed = {"type": "object", "patternProperties": {_pattern(dice, _SPELLED, disputed): {"type": "integer"}}}
    return tool([*fields, keyed] if dice.chance(0.08) else fields)


def measured(dice: Dice) -> Node:
    """Patterns beside lengths that they may miss, and with counts at an engine's limit."""

    def field() -> Node:
        repeat = dice.pick(_LONG_REPEATS if dice.chance(0.15) else _REPEATS)
        body = (_piece(dice, _PLAIN) if dice.chance(0.5) else "") + dice.pick(_PLAIN) + repeat
        pattern = dice.pick(("^{}$", "^{}$", "^{}$", "^{}", "{}", "^{}$|^b$", "^({}|a)$")).format(body)
        return {"type": "string", "pattern": pattern} | perhaps(dice, 0.75, *_LENGTHS)

    return tool(field() for _ in range(5))


def _pattern(dice: Dice, spelled: tuple[str, ...], disputed: float) -> str:
    pieces = [_piece(dice, _PLAIN), _piece(dice, spelled if dice.chance(0.6) else _PLAIN)]
    if dice.chance(disputed):
        pieces[0] += dice.pick(_DISPUTED)
    return dice.pick(_ANCHORINGS).format(*dice.some(pieces, 2))


def _piece(dice: Dice, atoms: tuple[str, ...]) -> str:
    piece = dice.pick(atoms)
    if dice.chance(0.25):
        piece = dice.pick(_GROUPS).format(piece + dice.pick(("", "", "a", "{2}")))
    return piece + dice.pick(_REPEATS) if dice.chance(0.55) else piece
