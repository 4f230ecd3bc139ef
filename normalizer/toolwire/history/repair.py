"""The repair: read, pair, mend, write."""

from collections.abc import Iterable
from typing import Any

from toolwire.history import exchanges, structure
from toolwire.history.caching import keep_marks, marked_parts
from toolwire.history.changes import ChangeLog, RepairResult
from toolwire.history.checker import exchange_findings, findings, tool_findings
from toolwire.history.cures import cure_content, cure_last
from toolwire.history.moving import move_results
from toolwire.history.order import cure_order
from toolwire.history.pairing import Pairing, pair
from toolwire.history.placement import place
from toolwire.history.reader import History, read_again, read_history
from toolwire.history.remedy import Remedy
from toolwire.rejections import Cure
from toolwire.targets import Target
from toolwire.targets.history_rules import HistoryRules, strictest
from toolwire.wire import DEFAULT_FORMAT


def repair_history(
    messages: Iterable[Any],
    *,
    format: str = DEFAULT_FORMAT,
    target: str | Target | None = None,
    continued: bool = False,
    strict: bool = False,
    cures: Iterable[Cure | str] = (),
) -> RepairResult:
    """Repair a history without changing the input.

    A normal repair only moves results behind their calls, and is safe before every send. A strict one also
    drops orphaned results, answers unanswered calls, and mends ids, empty content and role order.
    `continued` says that the provider holds the start of the conversation. `cures` are changes that only
    some providers need, as `send_with_recovery` makes when a rejection asks for them.
    """
    return repaired(read_history(messages, format, target, continued), Remedy.of(strict, cures))


def repaired(history: History, remedy: Remedy) -> RepairResult:
    if remedy.settings:
        learnt = history.format.rules_under(HistoryRules().replace(**dict.fromkeys(remedy.settings, True)))
        history.rules = strictest(history.rules, learnt)
    is_valid = not any(findings(history) if remedy.strict else exchange_findings(history, {}))
    if not history.messages or (is_valid and not (remedy.cures or history.rules.refused_fields)):
        return RepairResult([message.source for message in history.messages], ())
    log = ChangeLog()
    if remedy.strict:
        _repair_strictly(history, pair(history, strict=not is_valid), remedy, log)
        history = _settled(history, remedy, log)
    else:
        move_results(history, log)
        cure_content(history, remedy, log)
        cure_order(history, remedy.cures, log)
    cure_last(history, remedy, log)
    return RepairResult([message.write() for message in history.messages], log.changes())


def _settled(history: History, remedy: Remedy, log: ChangeLog) -> History:
    """Which ids count where calls need none, and which results are a server's, depends on what stands around them.

    So a repair can change the pairs.
    """
    is_fixed = all(part.needs_id and not part.server for part in history.tool_parts)
    if is_fixed or not any(tool_findings(again := read_again(history))):
        return history
    log.origins = history.messages
    _repair_strictly(again, pair(again, strict=True), remedy, log)
    return again


def _repair_strictly(history: History, pairing: Pairing, remedy: Remedy, log: ChangeLog) -> None:
    """The tools come first, since taking results away can empty a message or bring two roles together."""
    original, marked = history.messages, marked_parts(history)
    dropped = exchanges.surplus_results(history, pairing, log) | exchanges.copied_calls(history, pairing, log)
    exchanges.mend_flaws(history, pairing, dropped, log)
    exchanges.mend_ids(history, pairing, dropped, log)
    arrivals = exchanges.moves(history, pairing, dropped, log)
    arrivals |= exchanges.placeholders(history, pairing, dropped, log)
    place(history, arrivals, dropped, log)
    exchanges.order_results(history, pairing.call_of | arrivals, arrivals)
    orphans = [part for part in dropped if part.kind == "result" and part not in pairing.call_of]
    structure.report_orphans(history, orphans)
    placed = set(history.messages)
    cure_content(history, remedy, log)
    structure.mend_content(history, original, log)
    structure.mend_item_ids(history, log)
    structure.mend_reasoning(history, log)
    exchanges.call_for_notices(history, log)
    structure.restore_user_turns(history, original, log)
    structure.mend_opening(history, original, log)
    cure_order(history, remedy.cures, log)
    structure.mend_role_order(history, log)
    structure.prompt_calls(history, log)
    exchanges.close_server_calls(history, pairing, log)
    keep_marks(history, placed, marked, log)
