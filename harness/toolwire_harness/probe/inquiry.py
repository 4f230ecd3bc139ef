"""Asks the endpoint about cases, finds and confirms what it refuses, and keeps the target fitted to that."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from toolwire.jsonio.files import to_json
from toolwire_harness.findings.reducer import GiveUp
from toolwire_harness.probe.cases import Case, objections, rewritten, together
from toolwire_harness.probe.endpoint import Endpoint
from toolwire_harness.probe.evidence import Evidence, Refusal
from toolwire_harness.probe.questions import Family
from toolwire_harness.probe.rules import SETTINGS, at_most, objects, value_of, with_values
from toolwire_harness.probe.shrinking import guard, shrunk, single_nodes

_PACK_TOOLS, _PACK_BYTES, _SMALL_BYTES = 64, 48_000, 4000
_MOST_UNCONFIRMED = 8
_SHRINK_REQUESTS = 14
# Limits are mostly round numbers, so those are tried first.
_ROUND = sorted(
    {*range(1, 11), *(2**n for n in range(32))}
    | {digits * 10**n for digits in (12, 15, 20, 25, 30, 40, 50, 60, 80, 100) for n in range(4)}
)
_FINER_STEPS = 7


class Inquiry:
    def __init__(self, endpoint: Endpoint, evidence: Evidence, save: Callable[[], None]) -> None:
        self.endpoint, self.evidence, self.save = endpoint, evidence, save
        self.fit = evidence.fit()
        self.notes: list[str] = []
        self._refused: dict[Case, str] = {}  # with the endpoint's words; not all are confirmed
        self._pack_bytes, self._too_long = _PACK_BYTES, math.inf
        self._slips = 0  # refusals that did not come again; after one, each is asked twice

    def accepts(self, *cases: Case) -> bool:
        """Whether the endpoint takes these in one request. Nothing is asked twice."""
        whole = together(list(cases))
        if whole in self.evidence.accepted or whole in self._refused:
            return whole in self.evidence.accepted
        if not (self.endpoint.accepts(whole) or (self._slips and self.endpoint.accepts(whole))):
            self._refused[whole] = self.endpoint.words
            return False
        for case in cases:
            self.evidence.accept(case)
        return True

    def culprit(self, cases: Sequence[Case]) -> int | None:
        """Of cases that are refused together, the position of the first that is refused by itself."""
        start, end = 0, len(cases)
        while end - start > 1:
            middle = (start + end) // 2
            start, end = (middle, end) if self.accepts(*cases[start:middle]) else (start, middle)
        return None if self.accepts(cases[start]) else start

    def settle(self, cases: Sequence[Case], is_real: bool = False, reserve: int = 0) -> None:
        """Send the cases, rewritten, and learn until each is taken or is known to be beyond any setting.

        It ends early once only `reserve` requests are left.
        """
        target = None
        while target != self.fit.target and (not reserve or self.endpoint.left > reserve):
            target, pending, size = self.fit.target, deque(cases), _PACK_TOOLS
            while (not reserve or self.endpoint.left > reserve) and (pack := self._pack(pending, size)):
                wires = list(pack)
                if self.accepts(*wires):
                    size = min(_PACK_TOOLS, 2 * size)
                    self.confirm()
                    continue
                at = self.culprit(wires)
                pending.extendleft(reversed([*pack.values()][0 if at is None else at + 1 :]))
                if at is None:  # They are too many or too large together, or the refusal was a passing one.
                    self._pack_bytes = min(
                        self._pack_bytes, max(len(together(wires).text) // 2, _SMALL_BYTES)
                    )
                else:
                    self.learn_from(wires[at], is_real)
                size = max(1, min(size // 2, 2 * (at or 0) + 1))
            self.confirm()

    def _pack(self, pending: deque[Case], size: int) -> dict[Case, Case]:
        """The next cases that are still open, as they go on the wire, each with its original."""
        pack: dict[Case, Case] = {}
        room, names = self._pack_bytes, set[str]()
        while pending and len(pack) < min(size, self.fit.target.max_tools or size):
            wire = rewritten(pending[0], self.fit.target)
            is_open = (
                wire not in self.evidence.accepted
                and len(wire.text) < self._too_long
                and not any(self.evidence.is_like(wire, refusal) for refusal in self.fit.unexplained)
            )
            if is_open and not any(wire in (it.case, it.origin) for it in self.evidence.refusals):
                room -= len(wire.text)
                if pack and (room < 0 or not names.isdisjoint(wire.names) or wire.messages):
                    break
                pack[wire] = pending[0]
                names.update(wire.names)
            pending.popleft()
        return pack

    def learn_from(self, case: Case, is_real: bool) -> Refusal:
        """Record a case that was refused by itself. One of the questions is small enough, if a rule fits it."""
        is_small = case in self.evidence.questions and (case.messages or self.evidence.has_exact_rule(case))
        small = case if is_small else self._smallest(case)
        refusal = Refusal(small, self._refused[small], None if is_small else case, is_real)
        self._record(refusal)
        return refusal

    def _smallest(self, case: Case) -> Case:
        seen = self.evidence.seen
        if len(case.tools) == 1 and not (case.messages or case.fields or case in self.evidence.questions):
            nodes, covered = [], set(seen)
            for node in filter(guard(case, self.fit.target), single_nodes(case)):
                if node.features & case.features - covered:
                    nodes.append(node)
                    covered |= node.features
            nodes = nodes[: self.fit.target.max_tools]
            if nodes and not self.accepts(*nodes) and (at := self.culprit(nodes)) is not None:
                case = nodes[at]
        last = self.endpoint.used.requests + _SHRINK_REQUESTS

        def is_refused(less: Case) -> bool:
            # While something in the case is new to the endpoint, a part with nothing new is not worth a request.
            if is_about_new_features and less.features <= seen:
                return False
            if self.endpoint.used.requests >= last or self.endpoint.left <= 2:
                raise GiveUp
            return not self.accepts(less)

        is_about_new_features = not (case.messages or case.fields or case.features <= seen)
        return shrunk(case, is_refused, self.fit.target)

    def _record(self, refusal: Refusal) -> None:
        self.evidence.refusals.append(refusal)
        self.fit = self.evidence.fit()
        if sum(not it.is_confirmed for it in self.evidence.refusals) >= min(
            _MOST_UNCONFIRMED, self.endpoint.left - 3
        ):
            self.confirm()

    def confirm(self) -> None:
        """A refusal is believed once it has come again, with an accepted request in between."""
        if unconfirmed := [it for it in self.evidence.refusals if not it.is_confirmed]:
            self.endpoint.make_sure_it_is_up()
            for refusal in unconfirmed:
                if self.endpoint.accepts(refusal.case):
                    self.evidence.refusals.remove(refusal)
                    self.evidence.accept(refusal.case)
                    self._refused.clear()  # Others may have been as passing.
                    self._slips += 1
                else:
                    refusal.is_confirmed = True
            self.save()
        if unconfirmed or any(map(self.evidence.contradiction, self.fit.rules)):
            self.fit = self.evidence.fit()

    def measure(self, family: Family) -> None:
        """Find the largest size that is taken. Only sizes that the target lets through are tried."""
        target = self.fit.target
        limits = [name for name, it in SETTINGS.items() if it.default is None and value_of(target, name)]
        unlimited = with_values(target, dict.fromkeys(limits))

        def wire(size: int) -> Case:
            return rewritten(family.case(size), unlimited)

        def is_ruled_out(size: int) -> bool:
            return len((case := wire(size)).text) >= self._too_long or bool(objections(case, target))

        sizes = [family.least, *(size for size in _ROUND if family.least < size < family.most), family.most]
        if is_ruled_out(family.most):
            del sizes[bisect_left(sizes, True, key=is_ruled_out) :]
        # A rewrite may have taken away what the family counts.
        if len(sizes) < 2 or not objects(at_most(family.setting, family.least), largest := wire(sizes[-1])):
            return
        if self.accepts(largest):
            return
        at = bisect_left(sizes, True, hi=len(sizes) - 1, key=lambda size: not self.accepts(wire(size)))
        if not at:  # Its size is not the reason.
            return
        taken, refused = sizes[at - 1], sizes[at]
        for step in range(_FINER_STEPS + 1):
            size = (taken + refused) // 2 if step else taken + 1
            taken, refused = (size, refused) if self.accepts(wire(size)) else (taken, size)
        case = wire(refused)
        if len(case.text) > _SMALL_BYTES and self._is_too_long(case):
            return
        refusal = Refusal(case, self._refused[case], limit=at_most(family.setting, taken))
        self._record(refusal)
        self.confirm()
        if not refusal.is_confirmed:  # The search was led astray.
            self.measure(family)

    def _is_too_long(self, case: Case) -> bool:
        """Whether the same text is refused as a message too, so that the cause is the size of the request."""
        text = to_json(case.tools)
        message = self.endpoint.format.text("user", text + text[: len(text) // 4])
        if self.accepts(replace(self.endpoint.plain(), messages=[message])):
            return False
        self._pack_bytes, self._too_long = min(self._pack_bytes, len(text) // 2), len(text) * 0.75
        self.notes.append(f"A request of about {len(text):,} bytes is refused whatever it holds.")
        return True

    def challenge(self, cases: Iterable[Case]) -> None:
        """Send cases that a rule objects to, as they are. If one is taken, a narrower rule may replace it."""
        for case in cases:
            if self.accepts(case):
                self.fit = self.evidence.fit()
                return
