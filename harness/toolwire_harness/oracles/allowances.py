"""Narrowings that a subject makes on purpose, and the wire schema with those taken back.

A keyword is not taken back for a value whose declaration the subject lost: closing an object is one thing,
and dropping one of its properties another. A declaration that the target's rules cost anyway is not held against it.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, partial
from itertools import combinations, product
from typing import Any, NamedTuple

from toolwire_harness.findings.reducer import parts_of
from toolwire_harness.jsontext import clone
from toolwire_harness.oracles.declared import Declared
from toolwire_harness.oracles.places import CLOSERS, Path, Places, keyword_listing
from toolwire_harness.oracles.validators import Judge
from toolwire_harness.spec.drafts import REVERSING, Node, kind_of
from toolwire_harness.spec.index import Index, reachable

_MOST_COMBINED = 5


class _Excuse(NamedTuple):
    """A keyword of a wire node that is waived: for these names, or for None altogether."""

    node: int  # its id
    keyword: str
    names: frozenset[str] | None = None


_Declares = Callable[[list[Node]], bool]


class _Place(NamedTuple):
    """One value of an argument, with the nodes of both schemas that may have a say about it."""

    value: Any
    before: list[Node]
    after: list[Node]
    is_owed: Callable[[_Declares], bool]  # whether the original declares it, and the target lets that stay


def _closed_objects(place: _Place) -> Iterator[_Excuse]:
    value = place.value
    closers = [(node, keyword) for node in place.after for keyword in CLOSERS if node.get(keyword) is False]
    if closers and isinstance(value, dict):
        unlisted = (key for key in value if not _declares_key(place.after, key))
        lost = {key for key in unlisted if place.is_owed(partial(_declares_key, key=key))}
        for node, keyword in closers:
            yield _Excuse(id(node), keyword, frozenset(value.keys() - lost) if lost else None)


def _guessed_types(place: _Place) -> Iterator[_Excuse]:
    """A type is no guess where the author named one for this value."""
    if not place.is_owed(partial(_declares_type, value=place.value)):
        yield from (_Excuse(id(node), "type") for node in place.after if "type" in node)


def _required_optionals(place: _Place) -> Iterator[_Excuse]:
    value, before, after, _ = place
    if isinstance(value, dict):
        absent = {name for node in before + after for name in node.get("properties", ())} - value.keys()
        for node in after:
            for name in absent.intersection(node.get("required", ())):
                yield _Excuse(id(node), "required", frozenset([name]))


class Allowance(NamedTuple):
    keywords: tuple[str, ...]
    excuses: Callable[[_Place], Iterator[_Excuse]]


_NARROWINGS = {
    "closed-objects": Allowance(CLOSERS, _closed_objects),
    "guessed-types": Allowance(("type",), _guessed_types),
    "required-optionals": Allowance(("required",), _required_optionals),
}
# The losses that `retention` does not hold against a subject on request.
LOST_CONSTRAINTS, LOST_DESCRIPTIONS = "lost-constraints", "lost-descriptions"
ALLOWANCES = (*_NARROWINGS, LOST_CONSTRAINTS, LOST_DESCRIPTIONS)


def _narrowings(kinds: Collection[str]) -> list[Allowance]:
    return [allowance for kind, allowance in _NARROWINGS.items() if kind in kinds]


def _declares_key(nodes: list[Node], key: str) -> bool:
    is_map = any(node.get(keyword, False) is not False for node in nodes for keyword in CLOSERS)
    return is_map or bool(keyword_listing(nodes, key))


def _declares_type(nodes: list[Node], value: Any) -> bool:
    kinds = {"integer", "number"} if kind_of(value) == "integer" else {kind_of(value)}
    types = (node["type"] for node in nodes if "type" in node)
    return any(not kinds.isdisjoint([named] if isinstance(named, str) else named) for named in types)


class Allowed:
    """The narrowings of these kinds between one original and its wire schema.

    `conforming` gives a sound rewrite of the original, which shows what can be kept on this target.
    """

    def __init__(
        self, kinds: Collection[str], original: Judge, wire: Places, conforming: Callable[[], Places]
    ) -> None:
        self._allowances = _narrowings(kinds)
        self._original, self._declared = Places(original.index), Declared(original)
        self._conforming = cache(conforming)
        self._wire = wire
        self._judges: dict[frozenset[_Excuse], Judge | None] = {}

    def still_refusing(self, argument: Any, judge: Judge) -> Judge | None:
        """Given the wire schema's judge, one that refuses the argument for other reasons alone, if any."""
        excuses = frozenset(self._excuses(argument) if self._allowances else ())
        if not excuses:
            return judge
        # Under `not`, `if` or `oneOf` a waiver can narrow too, so there it is enough if some of them help.
        doubtful = [excuse for excuse in excuses if excuse.node in self._reversed]
        if len(doubtful) > _MOST_COMBINED:
            return None
        for kept in (it for count in range(len(doubtful) + 1) for it in combinations(doubtful, count)):
            if (self._without(excuses.difference(kept)) or judge).accepts(argument) is not False:
                return None
        return self._without(excuses)

    @cached_property
    def _reversed(self) -> set[int]:
        """The wire's nodes where to accept more may make the whole accept less."""
        index, children = self._wire.index, self._wire.index.draft.children
        held = (child for node in index.nodes for child in children(node, REVERSING))
        return set(map(id, reachable(held, lambda node: children(node) + index.targets(node))))

    def _excuses(self, argument: Any) -> Iterator[_Excuse]:
        for (path, value), allowance in product(parts_of(argument), self._allowances):
            is_owed = partial(self._is_owed, argument, path)
            yield from allowance.excuses(_Place(value, self._original.at(path), self._wire.at(path), is_owed))

    def _is_owed(self, argument: Any, path: Path, declares: _Declares) -> bool:
        # To tell the branches that the argument takes is slow, and seldom needed.
        is_declared = declares(self._original.at(path)) and declares(self._declared.nodes_at(argument, path))
        return is_declared and declares(self._conforming().at(path))

    def _without(self, excuses: frozenset[_Excuse]) -> Judge | None:
        if excuses not in self._judges:
            wire = self._wire.index
            copy = Index(clone(wire.root), wire.draft)
            # The wire schema's own index also lists what was taken out as inert.
            nodes = dict(zip(map(id, Index(wire.root, wire.draft).nodes), copy.nodes, strict=True))
            for node, keyword, names in excuses:
                _waive(nodes[node], keyword, names)
            self._judges[excuses] = Judge(copy) if excuses else None
        return self._judges[excuses]


def _waive(node: Node, keyword: str, names: frozenset[str] | None) -> None:
    if names is None:
        node.pop(keyword, None)
    elif keyword == "required":
        node[keyword] = [name for name in node[keyword] if name not in names]
    else:
        node["properties"] = dict.fromkeys(names, True) | node.get("properties", {})


def changes_only(kinds: Collection[str], original: Index, wire: Index) -> bool:
    """Whether the two schemas are equal but for the keywords that these kinds add or extend."""
    copies = [Index(clone(index.root), index.draft) for index in (original, wire)]
    for node, allowance in product(copies[0].nodes + copies[1].nodes, _narrowings(kinds)):
        for keyword in allowance.keywords:
            node.pop(keyword, None)
    return bool(copies[0].root == copies[1].root)
