"""Decide which result answers which call.

Ids alone do not settle it: hosts restart them each turn, clients lose them, and an aborted call is often
answered twice. A call gets a result only where nothing speaks against it: a placeholder is better than a wrong one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from toolwire.history.checker import is_misplaced, may_be_update
from toolwire.history.ids import is_counted
from toolwire.history.matching import distinct, match, names_agree, shuffled_turns, tool_name
from toolwire.history.reader import History
from toolwire.jsonio.objects import json_text
from toolwire.wire.model import Key, Part
from toolwire.wire.placeholders import Worth, worth


@dataclass
class Pairing:
    history: History
    strict: bool
    # Every result that belongs directly behind a call, with that call.
    call_of: dict[Part, Part] = field(default_factory=dict)
    # The one of them that each answered call keeps.
    answer: dict[Part, Part] = field(default_factory=dict)
    # The results that follow a call's interim answer. They stay where they are.
    updates: dict[Part, list[Part]] = field(default_factory=dict)
    # The results of calls that the provider holds.
    held: set[Part] = field(default_factory=set)

    @cached_property
    def shuffled(self) -> set[int]:
        """The turns in which position decides nothing."""
        if self.strict:
            return shuffled_turns(self.history.tool_parts)
        # A move hides that results were out of order. Within one exchange, moving them tells nobody whose they are.
        exchanges = {(part.turn, part.exchange) for part in self.history.tool_parts if part.kind == "call"}
        return {turn for turn, count in Counter(turn for turn, _ in exchanges).items() if count > 1}

    def assign(self, call: Part, result: Part) -> None:
        self.call_of[result] = call
        self.answer[call] = result

    def is_running(self, call: Part) -> bool:
        return call in self.answer and self.updates.get(call, [self.answer[call]])[-1].is_interim


def pair(history: History, *, strict: bool) -> Pairing:
    """Only a strict repair guesses at lost ids. A normal one mends none, so its guess could differ next time."""
    pairing = Pairing(history, strict)
    by_key: defaultdict[Key, list[Part]] = defaultdict(list)
    for part in history.tool_parts:
        if not part.has_lost_id:
            by_key[part.key].append(part)
    for parts in by_key.values():
        # Nearly all are a call and one result in its place, which leave nothing to weigh.
        if [part.kind for part in parts] == ["call", "result"] and not is_misplaced(
            parts[1], parts[0], history
        ):
            pairing.assign(*parts)
            continue
        is_reused = len({part.exchange for part in parts if part.kind == "call"}) > 1 or parts[0].id == ""
        is_shared = len(parts) > 2 and len({tool_name(part) for part in parts if part.kind == "call"}) > 1
        may_recur = is_reused or is_shared or any(map(_is_counted, parts))
        for namesakes in _by_tool(parts):
            _pair_namesakes(namesakes, is_reused, may_recur, pairing)
        if strict and not history.continued:
            _prefer_early_result(parts, pairing)
        _pair_as_they_stand(parts, pairing)
        if history.continued:
            _hold(parts, pairing)
    if strict:
        _pair_without_ids(pairing)
        _prefer_own_place(pairing)
    return pairing


def _by_tool(parts: list[Part]) -> list[list[Part]]:
    """Where all name their tool, an id that recurs is followed for each tool apart."""
    if len(parts) <= 2 or not all(part.name for part in parts):
        return [parts]
    tools: defaultdict[str, list[Part]] = defaultdict(list)
    for part in parts:
        tools[tool_name(part)].append(part)
    return list(tools.values())


def _is_counted(part: Part) -> bool:
    return is_counted(part.id, part.name)


def _is_just_before(result: Part, call: Part) -> bool:
    """Whether nobody speaks between the two."""
    return result.user_turn == call.user_turn and call.turn - result.turn <= 1


def _runs(parts: list[Part]) -> Iterator[list[Part]]:
    """The calls of each exchange and the results of each turn."""
    runs = groupby(parts, lambda part: (part.kind, part.exchange if part.kind == "call" else part.turn))
    return (list(run) for _, run in runs)


def _pair_namesakes(parts: list[Part], is_reused: bool, may_recur: bool, pairing: Pairing) -> None:
    """Pair calls and results that share one id: first each open call, and then the results left over."""
    runs = list(_runs(parts))
    _answer_open_calls(runs, pairing)
    _withdraw_guesses(parts, pairing)
    calls_in = Counter(part.turn for part in parts if part.kind == "call")
    last: Part | None = None
    spare: list[Part] = []
    is_behind_calls = False
    for run in [*runs, []]:
        if run and run[0].kind == "result":
            spare += [result for result in run if result not in pairing.call_of]
            continue
        spare = [result for result in spare if not (last and _add_update(last, result, pairing))]
        # Results behind calls that could not be told apart are theirs. Under an id that may recur, an early
        # result looks just like that of an older call which was cut away.
        is_contested = (last is None and is_behind_calls) or may_recur
        if spare and run and not is_contested and calls_in[run[0].turn] == 1 and run[0] not in pairing.answer:
            _answer_early(run[0], spare, pairing)
        for result in spare:
            if last and result not in pairing.call_of and names_agree(last, result):
                _add_duplicate(last, result, is_reused, may_recur, pairing)
        # Of several calls that share an id, none can be told to be a spare result's.
        is_one = run and run[0] in pairing.answer and all(call.data == run[0].data for call in run)
        last, spare, is_behind_calls = run[0] if is_one else None, [], True


def _answer_open_calls(runs: list[list[Part]], pairing: Pairing) -> None:
    """Results answer the latest open calls, and reach further back only if there are more of them."""
    unanswered: list[list[Part]] = []
    latest: Part | None = None
    for run in runs:
        if run[0].kind == "call":
            unanswered.append(run)
            latest = run[-1]
            continue
        if not (unanswered and latest):
            continue
        real = distinct(run) if len(run) > 1 or latest in pairing.answer else run
        if answer := pairing.answer.get(latest):
            # The latest call may have produced these too.
            if worth(answer) is Worth.STAND_IN and len(real) > 1:
                unanswered.append([latest])
            elif worth(answer) <= Worth.INTERIM or not real or real[0].data == answer.data:
                continue
        calls = _take_latest(unanswered, len(real))
        if len(calls) > 1:
            for call, result in match(calls, _in_their_places(len(calls), run, pairing), pairing.shuffled):
                pairing.assign(call, result)
        elif fitting := [result for result in run if names_agree(calls[0], result)]:
            in_place = [result for result in fitting if result.exchange == calls[0].exchange]
            pairing.assign(calls[0], (in_place or fitting)[0])
        else:
            unanswered.append(calls)


def _in_their_places(count: int, results: list[Part], pairing: Pairing) -> list[Part]:
    """Where one message answers all the calls, later results can only take the places of its stand-ins."""
    first = [it for it in results if it.index == results[0].index]
    if len(first) != count:
        return results
    stand_ins, late = [it for it in first if worth(it) <= Worth.INTERIM], distinct(results[count:])
    # In a continued history, a later result may answer a call that the provider holds.
    if pairing.history.continued or len(stand_ins) != len(late):
        return first
    replacing = dict(zip(stand_ins, late, strict=True))
    return [replacing.get(it, it) for it in first]


def _withdraw_guesses(parts: list[Part], pairing: Pairing) -> None:
    """A nameless result that is not behind its call may as well be that of an unanswered call of the same turn."""
    calls = [part for part in parts if part.kind == "call"]
    unanswered: defaultdict[int, set[str]] = defaultdict(set)
    for call in calls if len(calls) > 1 else ():
        if call not in pairing.answer:
            unanswered[call.turn].add(json_text(call.data))
    for call in calls if unanswered else ():
        result = pairing.answer.get(call)
        if not result or result.name:
            continue
        is_apart = not result.server and result.exchange != call.exchange
        if is_apart or is_misplaced(result, call, pairing.history):
            text = json_text(call.data)
            if any(rival != text for rival in unanswered[call.turn]):
                del pairing.answer[call], pairing.call_of[result]


def _take_latest(unanswered: list[list[Part]], wanted: int) -> list[Part]:
    """The calls that so many results may answer. Where order is to decide, a turn's calls all count."""
    taken = unanswered.pop()[::-1]
    while unanswered and (
        len(taken) < wanted or (len(taken) > 1 and unanswered[-1][0].turn == taken[0].turn)
    ):
        taken += reversed(unanswered.pop())
    return taken[::-1]


def _add_update(call: Part, result: Part, pairing: Pairing) -> bool:
    is_later = pairing.is_running(call) and _place(result) > _place(pairing.answer[call])
    if is_update := is_later and may_be_update(result, pairing.history):
        pairing.updates.setdefault(call, []).append(result)
    return is_update


def _place(part: Part) -> tuple[int, int]:
    return part.index, part.position


def _answer_early(call: Part, results: list[Part], pairing: Pairing) -> None:
    """Give an unanswered call a result that was stored before it."""
    if results := [result for result in results if names_agree(call, result)]:
        pairing.assign(call, max(reversed(results), key=worth))


def _add_duplicate(call: Part, result: Part, is_reused: bool, may_recur: bool, pairing: Pairing) -> None:
    """A further result replaces a call's answer only if no other call is likely to have produced it."""
    if call in pairing.updates:
        return  # Its last update has closed it.
    answer, history = pairing.answer[call], pairing.history
    is_prompt = result.turn == answer.turn
    is_in_place = result.exchange == call.exchange
    if worth(answer) is Worth.STAND_IN:
        may_replace = is_prompt or not may_recur
    else:
        may_replace = is_prompt and not is_reused and (is_in_place or not may_recur)
    rank, to_beat = ((worth(it), _place(it)) for it in (result, answer))
    if may_replace and rank > to_beat:
        pairing.assign(call, result)
    elif is_prompt and (may_replace or not is_misplaced(result, call, history)):
        pairing.call_of[result] = call


def _prefer_early_result(parts: list[Part], pairing: Pairing) -> None:
    """A real result just before the only call of its id is that call's own, if it has only a stand-in."""
    calls = [part for part in parts if part.kind == "call"]
    answer = pairing.answer.get(call := calls[0]) if len(calls) == 1 else None
    if answer and worth(answer) is Worth.STAND_IN and not _is_counted(call):
        for result in distinct(parts[: parts.index(call)]):
            if _is_just_before(result, call) and names_agree(call, result):
                pairing.assign(call, result)


def _pair_as_they_stand(parts: list[Part], pairing: Pairing) -> None:
    """A result that has its call's id and is in its place stays, whatever tool it names."""
    for calls, results in pairwise(_runs(parts)):
        if calls[0].kind != "call" or results[0].kind != "result":
            continue
        if len(calls) == 1:
            spare = [it for it in results[:1] if it not in pairing.call_of and not names_agree(calls[0], it)]
        elif len(calls) == len(results) and not calls[0].needs_id:  # They may share their id.
            spare = [it for it in results if pairing.answer.get(pairing.call_of.get(it, it)) is not it]
        else:
            continue
        unanswered = [call for call in calls if call not in pairing.answer]
        for call, result in zip(unanswered, spare, strict=False):
            if not is_misplaced(result, call, pairing.history):
                pairing.assign(call, result)


def _pair_without_ids(pairing: Pairing) -> None:
    """Where either has lost its id, a result may answer an open call that the model has just made."""
    updates = {result for results in pairing.updates.values() for result in results}
    parts = (part for part in pairing.history.tool_parts if not part.server and part not in updates)
    for _, turn in groupby(parts, lambda part: part.turn):
        spare = [part for part in turn if part not in pairing.answer and part not in pairing.call_of]
        calls = [part for part in spare if part.kind == "call"]
        if not calls:
            continue
        results = [part for part in spare if part.kind == "result" and part.index > calls[-1].index]
        # Two ids that differ speak against a pair.
        if all(call.id != "" for call in calls):
            results = [result for result in results if result.id == ""]
        elif all(result.id != "" for result in results):
            calls = [call for call in calls if call.id == ""]
        for call, result in match(calls, results, pairing.shuffled):
            if "" in (call.id, result.id):
                pairing.assign(call, result)
                pairing.held.discard(result)


def _prefer_own_place(pairing: Pairing) -> None:
    """A later result does not replace a call's own if it stands in the position of an unanswered sibling's."""
    exchanges: defaultdict[int, tuple[list[Part], list[Part]]] = defaultdict(lambda: ([], []))
    for part in pairing.history.tool_parts:
        if not part.server:
            exchanges[part.exchange][part.kind == "result"].append(part)
    for calls, results in exchanges.values():
        own: dict[Part, Part] = {}
        for call, result in zip(calls, results, strict=True) if len(calls) == len(results) else ():
            owner = pairing.call_of.get(result)
            if owner is call and worth(result) > Worth.INTERIM:
                own[call] = result
            elif owner and owner in own and call not in pairing.answer and names_agree(call, result):
                pairing.assign(owner, own[owner])


def _hold(parts: list[Part], pairing: Pairing) -> None:
    """Of the results that stand before any call of their id, keep the answer to the provider's call."""
    kept: list[Part] = []
    for result in parts:
        if result.kind == "call" or result.id == "":
            break
        if result in pairing.call_of:
            continue
        if not kept or (kept[-1].is_interim and may_be_update(result, pairing.history)):
            kept.append(result)
        elif worth(result) >= worth(kept[-1]) and result.turn == kept[-1].turn and len(kept) == 1:
            kept[-1] = result
    pairing.held.update(kept)
