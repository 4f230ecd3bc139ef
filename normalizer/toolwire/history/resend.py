"""Decide what to send, and whether a rejection earns one resend. No I/O happens here."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from toolwire.history.changes import RepairResult
from toolwire.history.checker import last_user_turn
from toolwire.history.reader import each_message, read_history, rules_for
from toolwire.history.remedy import ADDED_FIELDS, Remedy
from toolwire.history.repair import repaired
from toolwire.rejections import Cure, Rejection
from toolwire.targets import Target
from toolwire.wire import get_history_format
from toolwire.wire.model import Json, Message


class Turn:
    """One request's history: send `first`, and after a rejection whatever `resend` gives.

    `remedy` is what to do beyond the normal repair from the start. `request` is the whole body, if it is known.
    `fields` then holds the other members to set in it, under the code of each change.
    Without `checks_size` the caller bounds the history, and one that nests too deeply raises `RecursionError`.
    """

    def __init__(
        self,
        messages: Iterable[Any],
        *,
        format: str,
        target: str | Target | None = None,
        continued: bool = False,
        any_error: bool = False,
        remedy: Remedy | None = None,
        request: Json | None = None,
        checks_size: bool = True,
    ) -> None:
        # Each repair starts from the caller's messages, so that its pointers lead into them.
        self._messages = list(each_message(messages))
        self._read = partial(read_history, self._messages, format, target, continued, checks_size)
        self._wire = get_history_format(format)
        self._rules = rules_for(self._wire, target)
        self._request, self._any_error = request, any_error
        self._spent = False
        self.remedy = remedy or Remedy()
        self.first, self.fields = self._apply(self.remedy)

    def resend(self, status: int | None, body: Any) -> RepairResult | None:
        """The strict repair with the cures that the error asks for, at most once, if it differs from `first`."""
        rejection = Rejection(status, body)
        if self._spent or not self._may_help(rejection):
            return None
        self._spent = True
        self.remedy = self.remedy.after(rejection, len(self._messages))
        repair, self.fields = self._apply(self.remedy)
        return None if repair.messages == self.first.messages else repair

    def _may_help(self, rejection: Rejection) -> bool:
        if rejection.cures or rejection.kind.recoverable or rejection.refuses_developer_role:
            return True
        if rejection.refuses_extra_field and self._cures & ADDED_FIELDS:
            return True  # The field may be toolwire's own.
        is_other = rejection.is_about_size or rejection.is_about_tools
        return self._any_error and rejection.refuses_content and not is_other

    def _apply(self, remedy: Remedy) -> tuple[RepairResult, dict[str, Json]]:
        request, cures = self._request or {}, self._wire.cures
        remedy = remedy.under(self._rules, self._wire, self._messages, request)
        self._cures = remedy.cures
        history, fields = self._read(), {}
        if request and Cure.ADD_TOOL_CONFIG in remedy.cures:
            names = dict.fromkeys(it.name for it in history.tool_parts if it.kind == "call" and it.name)
            fields["declared-tools"] = cures.declaring(list(names), request)
        if request and Cure.ADD_REASONING_CONTENT in remedy.cures:
            # A provider may want thinking only since the user last spoke.
            start = 0 if remedy.all_reasoning else last_user_turn(history.messages) + 1
            if any(map(_calls_without_thinking, history.messages[start:])):
                fields["turned-off-thinking"] = cures.without_thinking(request)
        return repaired(history, remedy), {code: it for code, it in fields.items() if it}


def _calls_without_thinking(message: Message) -> bool:
    kinds = {part.kind for part in message.parts}
    return "call" in kinds and "signed" not in kinds
