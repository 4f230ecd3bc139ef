"""Match calls with results where ids cannot: they are lost, or several calls share one.

Names decide first. Position decides only where the numbers agree and nothing shows another order.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import groupby

from toolwire.jsonio.objects import json_text
from toolwire.wire.model import Part
from toolwire.wire.placeholders import Worth, worth

# Clients spell one tool as `functions.files.read`, `files.read` and `files_read`.
_SPELLING = re.compile(r"^functions\.|[\W_]")


def tool_name(part: Part) -> str:
    return _SPELLING.sub("", part.name).lower()


def names_agree(call: Part, result: Part) -> bool:
    return not (call.name and result.name) or call.name == result.name or tool_name(call) == tool_name(result)


def match(calls: list[Part], results: list[Part], shuffled: Container[int]) -> Iterator[tuple[Part, Part]]:
    """The pairs that leave no doubt. `shuffled` holds the turns whose results are known to be out of order."""
    by_name: defaultdict[str, tuple[list[Part], list[Part]]] = defaultdict(lambda: ([], []))
    for part in (*calls, *results):
        by_name[tool_name(part)][part.kind == "result"].append(part)
    settled: set[Part] = set()
    for name, (named_calls, named_results) in by_name.items():
        if name and (pairs := _in_order(named_calls, named_results, shuffled)):
            yield from pairs
            settled.update(named_calls, named_results)
        elif name and not named_calls and not by_name.get("", ([], []))[0]:
            settled.update(named_results)  # Their calls are gone.
    calls, results = ([part for part in parts if part not in settled] for parts in (calls, results))
    yield from _in_order(calls, results, shuffled)


def _in_order(calls: list[Part], results: list[Part], shuffled: Container[int]) -> list[tuple[Part, Part]]:
    if len(results) > len(calls):
        results = distinct(results)
    elif results and len(calls) > len(results):
        calls = list({json_text(call.data): call for call in reversed(calls)}.values())
        calls.sort(key=lambda call: (call.index, call.position))
    if len(calls) != len(results):
        return []
    # A result that is turns late may come before or after a newer call's.
    if calls and calls[0].turn != calls[-1].turn:
        return []
    # Among copies of one call, no order is wrong.
    if any(call.data != calls[0].data for call in calls) and calls[0].needs_id and calls[0].turn in shuffled:
        return []
    asked, given = ([part.family for part in parts] for parts in (calls, results))
    if asked != given and sorted(asked) == sorted(given):
        return []  # Their kinds show another order.
    pairs = list(zip(calls, results, strict=True))
    fit = (
        names_agree(call, it) and (call.family == it.family or call.id == it.id != "") for call, it in pairs
    )
    return pairs if all(fit) else []


def distinct(results: list[Part]) -> list[Part]:
    """The results that may each be another call's last word: no stand-in, progress report or immediate copy."""
    real = [result for result in results if worth(result) > Worth.INTERIM]
    return [result for at, result in enumerate(real) if not at or result.data != real[at - 1].data]


def shuffled_turns(parts: list[Part]) -> set[int]:
    """The turns in which a result, known by its id or its name, does not stand where its call does."""
    shuffled = set()
    for turn, members in groupby((part for part in parts if not part.server), lambda part: part.turn):
        calls: list[Part] = []
        results: list[Part] = []
        for part in members:
            (calls if part.kind == "call" else results).append(part)
        places: defaultdict[object, list[int]] = defaultdict(list)
        for place, call in enumerate(calls if len(calls) > 1 else ()):
            for sign in _signs(call):
                places[sign].append(place)
        known = {
            place: places[sign][0]
            for place, result in enumerate(results if places else ())
            for sign in _signs(result)
            if len(places.get(sign, ())) == 1
        }
        expected = list(known) if len(calls) == len(results) else sorted(known.values())
        if list(known.values()) != expected:
            shuffled.add(turn)
    return shuffled


def _signs(part: Part) -> list[object]:
    """What may tell a call from its siblings, the weaker first."""
    return [sign for sign in enumerate((tool_name(part), part.id)) if sign[1] != ""]
