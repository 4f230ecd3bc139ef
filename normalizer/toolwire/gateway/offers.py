"""The tools that a request offers, as they go on the wire."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from toolwire.gateway.body import Member
from toolwire.gateway.effort import ANY, Effort
from toolwire.gateway.log import describe_tools
from toolwire.gateway.recent import Recent
from toolwire.jsonio.transit import dumps, loads
from toolwire.targets import Target
from toolwire.targets.modes import without_mode
from toolwire.tools.budget import has_budget
from toolwire.tools.calls import Encoded, is_encoded
from toolwire.tools.exclusion import Exclusion
from toolwire.tools.listing import Listing, reservation
from toolwire.tools.names import name_rules
from toolwire.tools.normalizing import normalize_listing
from toolwire.tools.results import ToolResult, outgoing_names, without_first
from toolwire.tools.undecodable import written_name
from toolwire.wire import REQUEST, TOOL, TOOL_LISTS
from toolwire.wire.marks import Mark, edited, renamed

_CACHED_LISTS = 32
_CACHED_BYTES = 16 * 1024 * 1024
# Under this key of a `Member` stands a list from inside the history.
_IN_HISTORY = ""


class Declared(NamedTuple):
    """A list of tools as the client sent it, and all else that its wire form depends on.

    The `spared` names are kept even if a pattern excludes them. The `taken` ones are other lists' tools'.
    """

    key: str
    raw: bytes
    target: Target
    spared: frozenset[str] = frozenset()
    taken: frozenset[str] = frozenset()


@dataclass(slots=True, eq=False)
class Offer:
    """`value` is the given member with its tools normalized, and `raw` its bytes if that is another object."""

    given: Member
    value: Any = None
    raw: bytes = b""
    wire_names: dict[str, str] = field(default_factory=dict)
    original_names: dict[str, str] = field(default_factory=dict)
    results: dict[tuple[str, str], ToolResult] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    is_emptied: bool = False  # Every tool is excluded.


class Offers:
    """Normalizes tool lists, and keeps those seen last. `options` go to `normalize_listing`."""

    def __init__(
        self, excluded: Iterable[str], encode_marked: bool, validates: bool, **options: bool
    ) -> None:
        self.exclusion, self.validates = Exclusion(excluded), validates
        self._encode_marked, self._options = encode_marked, options
        self._cache: Recent[Declared, Offer] = Recent(_CACHED_LISTS, _CACHED_BYTES)

    def known(self) -> list[Member]:
        return [offer.given for _, offer in self._cache.items()]

    def offer(self, declared: Declared, value: Any, effort: Effort) -> Offer:
        """`value` is what the bytes spell, or `None` if they have not been parsed."""
        if offer := self._cache.get(declared):
            return offer
        effort.spend(ANY)  # Even a small schema can take long.
        key, value = declared.key, loads(declared.raw) if value is None else value
        offer = Offer(Member(key, declared.raw, value))
        where = Mark.TOOLS if key in (*TOOL_LISTS, _IN_HISTORY) else REQUEST.get(key)
        offer.value = edited(value, where, {Mark.TOOLS: partial(self._normalize, offer, declared)})
        if offer.value is not value:
            offer.raw = dumps(offer.value)
        self._cache.put(declared, offer, len(declared.raw) + len(offer.raw))
        return offer

    def _normalize(self, offer: Offer, declared: Declared, tools: Any) -> Any:
        if not isinstance(tools, list):
            return tools
        kept, left_out = self.exclusion.applied(tools, declared.spared)
        target = declared.target
        # A marked tool that breaks its mode's rules would be refused, so encoding it can only help.
        encode_marked = self._encode_marked or not target.needs_codec
        if declared.key == _IN_HISTORY and has_budget(target):
            # A budget goes to the request's own list, so that no later message changes which tools are strict.
            target, encode_marked = without_mode(target), False
        reserved = [reservation(name) for name in declared.taken]
        listing = Listing(reserved + kept, TOOL_LISTS.get(declared.key, TOOL_LISTS["tools"]))
        result = normalize_listing(
            listing, target, None, (), encode_marked, unmark_mixed=True, **self._options
        )
        result = without_first(result, len(reserved))

        named = (*result.namespaces, *result.results)
        offer.wire_names |= outgoing_names(result)
        offer.original_names |= {
            it.wire_name: it.original_name for it in named if it.wire_name != it.original_name
        }
        offer.results |= {(it.namespace, it.wire_name): it for it in result.results}
        offer.notes += filter(None, [describe_tools(result, left_out)])
        offer.codes += dict.fromkeys(change.code for it in named for change in it.changes)
        offer.is_emptied = bool(left_out) and not kept
        rules = name_rules(target)
        tools = result.tools if left_out or any(it.changes for it in named) else tools
        return renamed(tools, [TOOL], lambda name: offer.wire_names.get(name) or rules.legal(name))


class Toolbox:
    """All the tools of one request: their names on the wire and back, and the lists that declared them."""

    def __init__(self, offers: Offers, target: Target, effort: Effort) -> None:
        self._offers, self._target, self._effort = offers, target, effort
        self._wire_names: dict[str, str] = {}
        self._results: dict[tuple[str, str], ToolResult] = {}
        self.original_names: dict[str, str] = {}
        self.declared: list[Declared] = []
        self.notes: list[str] = []
        self.codes: list[str] = []

    def add(self, member: Member, spared: frozenset[str], taken: frozenset[str] = frozenset()) -> Offer:
        offer = self.inherit(Declared(member.key, member.raw, self._target, spared, taken), member.value)
        self.notes += offer.notes
        self.codes += offer.codes
        return offer

    def inherit(self, declared: Declared, value: Any = None) -> Offer:
        """A name keeps its first wire name, and a call is read by the latest declaration."""
        offer = self._offers.offer(declared, value, self._effort)
        self._wire_names = offer.wire_names | self._wire_names
        self.original_names = offer.original_names | self.original_names
        self._results |= offer.results
        self.declared = [*(it for it in self.declared if it != declared), declared]
        return offer

    def encoded(self) -> Encoded:
        return {key: tool for key, tool in self._results.items() if is_encoded(tool)}

    def watched(self) -> Encoded:
        """The tools whose calls the reply is searched for."""
        if not self._offers.validates:
            return self.encoded()
        return {key: tool for key, tool in self._results.items() if tool.schema is not None}

    def wire_name(self, name: str) -> str:
        """A history may call a tool that is no longer offered, and providers check that name too."""
        if (name := written_name(name)) in self._wire_names:
            return self._wire_names[name]
        # A name that is missing is the history repair's to find, and a made-up one would part a result from its call.
        if (wire_name := name and name_rules(self._target).legal(name)) != name:
            self._wire_names[name] = wire_name
            self.original_names.setdefault(wire_name, name)
        return wire_name

    def edits(self, needs_new_names: bool) -> dict[Mark, Callable[[Any], Any]]:
        """The edits for the tools that a history declares."""

        def edit_list(tools: Any, spared: Iterable[str] = ()) -> Any:
            if not isinstance(tools, list):
                return tools
            taken = frozenset(name for _, name in self._results if needs_new_names)
            offer = self.add(Member(_IN_HISTORY, dumps(tools), tools), frozenset(spared), taken)
            return offer.value if offer.raw else tools

        def edit_one(tool: Any) -> Any:
            # Without it, what holds it would be malformed.
            listing = Listing([tool])
            return edit_list([tool], [it.name for it in (*listing.tools, *listing.namespaces)])[0]

        return {Mark.TOOLS: edit_list, Mark.TOOL: edit_one}
