"""One request, rewritten under given terms: its tools, each mention of them, and its history."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

from toolwire.errors import ToolwireError
from toolwire.gateway.body import Body
from toolwire.gateway.calls import Calls
from toolwire.gateway.effort import Effort
from toolwire.gateway.log import tally
from toolwire.gateway.memory import Conversation, Held
from toolwire.gateway.offers import Offer, Offers, Toolbox
from toolwire.history.resend import Turn
from toolwire.history.terms import Terms
from toolwire.jsonio.pieces import Pieces
from toolwire.tools.undecodable import ERROR_MARK
from toolwire.wire import NEEDS_TOOLS, REQUEST, SETTINGS, TOOL_LISTS
from toolwire.wire.format import HistoryFormat
from toolwire.wire.marks import Mark, edited, marked, renaming
from toolwire.wire.recognition import find_history, with_model


class Given(NamedTuple):
    """A request as it came. `outer` has each body that encloses it, with the key that does.

    `held` goes with its conversation, if the provider holds that.
    """

    format: HistoryFormat
    body: Body
    outer: Sequence[tuple[Body, str]]
    model: str
    conversation: Conversation
    held: Held


class Attempt:
    """`body` is what to send, or `None` where the request needs nothing. `codes` are those of its changes."""

    def __init__(self, given: Given, terms: Terms, offers: Offers, effort: Effort) -> None:
        self.terms, self._given = terms, given
        self.notes: list[str] = []
        self.codes: list[str] = []
        self.level = logging.INFO
        self.request = dict(given.body.values)
        self.tools = Toolbox(offers, terms.target, effort)

        for declared in given.held.tools:
            if declared.key not in self.request:
                self.tools.inherit(declared)
        self._offers = self._normalize_tools(offers)
        self._edit_mentions()
        self.notes[:0], self.codes[:0] = self.tools.notes, self.tools.codes
        if given.format.request_field in self.request:
            self._repair_history()
        self.body = self._written()

    def _normalize_tools(self, offers: Offers) -> dict[str, Offer]:
        request, made = self.request, {}
        spared = self._names_outside_history() if offers.exclusion.patterns else frozenset()
        for key, value in self._given.body.values.items():
            if isinstance(value, list) if key in TOOL_LISTS else key in SETTINGS and isinstance(value, dict):
                offer = made[key] = self.tools.add(self._given.body.member(key), spared)
                request[key] = offer.value if offer.raw else value
            elif key in TOOL_LISTS and value is not None:
                self._warn(f"left `{key}` unrepaired, since it is not a list")
        # Providers refuse an empty list, and a choice among no tools.
        emptied = {key for key, offer in made.items() if offer.is_emptied}
        if self.terms.is_guess and not any(offer.value for offer in made.values()):
            emptied |= {*made, *NEEDS_TOOLS} & request.keys()
            self.codes += ["removed-empty-tools"] if emptied else []
        for key in emptied and emptied | NEEDS_TOOLS:
            request.pop(key, None)
        return made

    def _names_outside_history(self) -> frozenset[str]:
        """A provider would refuse a request that asks for a tool and lacks it."""
        members = {key: it for key, it in self.request.items() if key != self._given.format.request_field}
        return frozenset(it for _, _, it in marked(members, REQUEST, (Mark.NAME,)) if isinstance(it, str))

    def _edit_mentions(self) -> None:
        """Rename each mention of a tool, encode past calls, and normalize the tools that the history declares."""
        request, given = self.request, self._given
        renames = {Mark.NAME: renaming(self.tools.wire_name)}
        if self.tools.watched():
            renames[Mark.SPLIT_ARGUMENTS] = lambda _: False
        edits = renames | self.tools.edits(given.format.refuses_redeclared_tools)
        for key, value in request.items():
            request[key] = edited(value, REQUEST.get(key), renames if key in self._offers else edits)
        key, encoded = given.format.request_field, self.tools.encoded()
        if isinstance(request.get(key), list) and (encoded or given.body.holds(ERROR_MARK)):
            request[key] = Calls(encoded, given.conversation).in_history(request[key], REQUEST[key])

    def _repair_history(self) -> None:
        format, terms = self._given.format, self.terms
        try:
            stored = find_history(self.request, format.name)
            request = with_model(self.request, self._given.model)
            # The body's size is within its limit already, and a walk through all of it would slow every request.
            options: dict[str, Any] = stored.options | {"target": terms.target, "checks_size": False}
            turn = Turn(stored.messages, remedy=terms.remedy, request=request, **options)
        except (ToolwireError, RecursionError) as error:
            self._warn(f"left the history unrepaired: {error}")
            return
        if turn.first.changes:
            self.request[format.request_field] = turn.first.messages
        for fields in turn.fields.values():
            self.request |= fields
        if codes := [*(change.code for change in turn.first.changes), *turn.fields]:
            self.notes.append(f"repaired the history: {tally(codes)}")
            self.codes += codes

    def _written(self) -> Pieces | None:
        request = self.request
        ready = {key: it.raw for key, it in self._offers.items() if it.raw and request.get(key) is it.value}
        written = self._given.body.rewritten(request, ready)
        for body, key in reversed(self._given.outer):
            written = written and body.rewritten(body.values | {key: request}, {key: bytes(written)})
        return written

    def _warn(self, note: str) -> None:
        self.notes.append(note)
        self.level = logging.WARNING
