"""The normal repair. It first tries out the moves that an id alone does not decide."""

from collections import Counter

from toolwire.history import exchanges
from toolwire.history.changes import ChangeLog
from toolwire.history.checker import tool_findings
from toolwire.history.pairing import Pairing, pair
from toolwire.history.placement import place
from toolwire.history.reader import History, read_again
from toolwire.wire.model import Part


def move_results(history: History, log: ChangeLog) -> None:
    _move(history, *_wary_plan(history), log)


def _move(history: History, pairing: Pairing, exempt: set[Part], log: ChangeLog) -> None:
    moved = exchanges.moves(history, pairing, exempt, log)
    place(history, moved, set(), log)
    exchanges.order_results(history, pairing.call_of, moved)


def _plan(history: History) -> tuple[Pairing, set[Part]]:
    """Whose each result is, and the results that stay where they are all the same."""
    pairing = pair(history, strict=False)
    return pairing, exchanges.behind_split_turns(history, pairing)


def _wary_plan(history: History) -> tuple[Pairing, set[Part]]:
    pairing, exempt = _plan(history)
    uses = Counter(part.key for part in history.tool_parts)
    shared = {part for part in history.tool_parts if uses[part.key] > 2}
    # Where calls need no id, what stands in a turn decides which ids count, so a move can tie another pair.
    if not shared and all(part.needs_id for part in history.tool_parts):
        return pairing, exempt
    doubtful = exchanges.moves(history, pairing, exempt, ChangeLog()).keys() & shared
    if doubtful and _is_sound(history, _tried(history, pairing, exempt)[0]):
        return pairing, exempt
    exempt |= doubtful
    if sure := exchanges.moves(history, pairing, exempt, ChangeLog()):
        # These may clear up the doubt, and the next repair must find nothing left to move.
        once, origin = _tried(history, pairing, exempt)
        later, staying = _wary_plan(once)
        tied = {origin[result]: origin[call] for result, call in later.call_of.items()}
        if any(result.needs_id and result not in pairing.call_of for result in tied):
            # They would only hide that another call is as likely to have produced it.
            return pairing, exempt | sure.keys()
        pairing.call_of = tied | sure
        exempt = {origin[result] for result in staying} - sure.keys()
    return pairing, exempt


def _tried(history: History, pairing: Pairing, exempt: set[Part]) -> tuple[History, dict[Part, Part]]:
    """The history as the next repair would find it after these moves, and the origin of each call and result."""
    copy = read_again(history)
    twin = dict(zip(history.tool_parts, copy.tool_parts, strict=True))
    call_of = {twin[result]: twin[call] for result, call in pairing.call_of.items()}
    _move(copy, Pairing(copy, False, call_of), {twin[result] for result in exempt}, ChangeLog())
    source = {copied: part for part, copied in twin.items()}
    origins = [source[part] for message in copy.messages for part in message.parts if part in source]
    once = read_again(copy)
    return once, dict(zip(once.tool_parts, origins, strict=True))


def _is_sound(history: History, moved: History) -> bool:
    """Moves were guesses if they bring a new kind of fault, or make the next repair pair the results otherwise."""
    faults = _faults(moved)
    return not faults or (
        faults <= _faults(history) and not exchanges.moves(moved, *_plan(moved), ChangeLog())
    )


def _faults(history: History) -> set[str]:
    return {code for code, *_ in tool_findings(history)}
