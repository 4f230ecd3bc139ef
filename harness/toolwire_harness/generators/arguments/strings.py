"""Strings that match a pattern. Hypothesis can make them too, but far more slowly, and only for Python's patterns."""

from functools import lru_cache
from itertools import pairwise

from toolwire_harness.generators.dice import Dice
from toolwire_harness.spec.patterns import LOOKAROUND, counts, matcher, tokens

_PLAIN = ("a", "b", "ab", "", "A", "0", "é", "a b", "x_1")
_ALPHABET = "abcxyzABZ0159_-. /:é"
_RARE = "".join(map(chr, range(256))) + "Ωж名😀"
_DISPUTED = '-^[]\\"\t\n Z9é'
_LONGEST_EDITED = 40
_LONGEST_REPEAT = 3000  # characters
_REPEATS = {"*": (0, _LONGEST_REPEAT), "+": (1, _LONGEST_REPEAT), "?": (0, 1)}


@lru_cache(maxsize=512)
def matching(pattern: str) -> tuple[str, ...]:
    """Some matches of various lengths, perhaps none. Each is checked, so a bad guess costs nothing."""
    matches = matcher(pattern)
    if matches is None:
        return ()
    pairs = pairwise(["", *tokens(pattern)])
    greedy = [token for before, token in pairs if not (token == "?" and _repeat(before))]
    dice = Dice.seeded(pattern)
    guesses = [_guess(greedy, dice, extra) for extra in (0, 0, 1, 1, 2, 2, 3, 4, 7, 12, 20)]
    return tuple(guess for guess in dict.fromkeys((*_PLAIN, *guesses)) if matches(guess))


@lru_cache(maxsize=512)
def nearly_matching(pattern: str) -> tuple[str, ...]:
    """Matches with one character gone, doubled, or changed for its neighbour or for one that engines dispute."""
    dice, edited = Dice.seeded(pattern), []
    for text in [text for text in matching(pattern) if 0 < len(text) < _LONGEST_EDITED][-6:]:
        at = dice.between(0, len(text) - 1)
        neighbour = chr(max(0, ord(text[at]) + dice.pick((-1, 1))))
        edited += [
            text[:at] + new + text[at + 1 :] for new in ("", text[at] * 2, neighbour, dice.pick(_DISPUTED))
        ]
    return tuple(dict.fromkeys(edited))


def _guess(pattern: list[str], dice: Dice, extra: int) -> str:
    """Each repeat goes up to `extra` past its least count. A backreference is taken for the latest group."""
    # For each open group: its opening, and its branches. A branch is a row of pieces, each with its possible texts.
    groups: list[tuple[str, list[list[list[str]]]]] = [("", [[]])]
    latest = ""

    def close() -> str:
        opening, branches = groups.pop()
        return "" if opening in LOOKAROUND else "".join(map(dice.pick, dice.pick(branches)))

    for token in pattern:
        branches = groups[-1][1]
        if token[0] == "(":
            groups.append((token, [[]]))
        elif token == ")" and len(groups) > 1:
            latest = close()
            groups[-1][1][-1].append([latest])
        elif token == "|":
            branches.append([])
        elif (repeat := _repeat(token)) and branches[-1]:
            (least, most), texts = repeat, branches[-1].pop()
            count = min(
                most, least + dice.between(extra // 2, extra), _LONGEST_REPEAT // (len(texts[0]) or 1)
            )
            branches[-1].append(["".join(dice.pick(texts) for _ in range(count))])
        else:
            branches[-1].append([latest] if token[0] == "\\" and token[1:].isdigit() else _characters(token))
    return close()


def _repeat(token: str) -> tuple[int, int] | None:
    """Its least and most count, if it is a repeat."""
    if numbers := counts(token):
        return numbers[0], _LONGEST_REPEAT if token.endswith(",}") else numbers[-1]
    return _REPEATS.get(token)


@lru_cache(maxsize=1024)
def _characters(token: str) -> list[str]:
    """Some that it matches. Those that a class names count twice, since mistakes gather at a range's ends."""
    if len(token) == 1 and token not in ".^$":
        return [token]
    matches = matcher(f"^{token}$")
    if matches is None:
        return [""]
    return list(filter(matches, _ALPHABET + token * 2)) or list(filter(matches, _RARE)) or [""]
