"""Every pair of keywords, in each way of combining them, in each draft, at the root and below it.

The schemas are numbered, so that a run can take any slice of them without building the rest.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, combinations_with_replacement, product
from typing import NamedTuple

from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.boundaries import boundaries, definitions_keyword, shared_definition
from toolwire_harness.generators.schemas.parts import perhaps, tool
from toolwire_harness.jsontext import clone
from toolwire_harness.spec.drafts import DRAFTS, KEYWORDS_OF_KIND, LATEST, Draft, Node

_Pair = tuple[Node, Node]
_KIND_OF = {keyword: kind for kind, keywords in KEYWORDS_OF_KIND.items() for keyword in keywords}
_MEETS_EVERY_KIND = frozenset({"type", "enum", "const"})
_SECOND = "Second"


class _Way(NamedTuple):
    """A way to apply two schemas to one value. `beside` are the keywords that it adds to the first of them."""

    combine: Callable[[Node, Node, Draft], Node]
    ordered: bool = False
    beside: tuple[str, ...] = ()
    since: int = 4


def _by_reference(first: Node, _: Node, draft: Draft) -> Node:
    return first | {"$ref": f"#/{definitions_keyword(draft)}/{_SECOND}"}


def _by_dependency(first: Node, second: Node, draft: Draft) -> Node:
    return first | {"dependentSchemas" if draft.number > 7 else "dependencies": {"a": second}}


WAYS = {
    "side by side": _Way(lambda a, b, _: a | b),
    "allOf": _Way(lambda a, b, _: {"allOf": [a, b]}),
    "anyOf": _Way(lambda a, b, _: {"anyOf": [a, b]}),
    "oneOf": _Way(lambda a, b, _: {"oneOf": [a, b]}),
    "parent and branch": _Way(lambda a, b, _: a | {"anyOf": [b, {"type": "null"}]}, True, ("anyOf",)),
    "not": _Way(lambda a, b, _: a | {"not": b}, True, ("not",)),
    "if": _Way(lambda a, b, _: {"if": a, "then": b, "else": {"not": b}}, True, since=7),
    "$ref": _Way(_by_reference, True, ("$ref",)),
    "dependency": _Way(_by_dependency, True, ("dependentSchemas", "dependencies")),
}


class _Block(NamedTuple):
    draft: Draft
    at_root: bool
    way: str
    pairs: list[_Pair]


def small_schema_count() -> int:
    return _starts()[-1]


def small_schema(index: int) -> Node:
    """The schema with this number, from 0 up to `small_schema_count()`."""
    position = bisect_right(_starts(), index) - 1
    draft, at_root, way, pairs = _blocks()[position]
    first, second = pairs[index - _starts()[position]]
    body = WAYS[way].combine(first, second, draft)
    root: Node = {} if draft is LATEST else {"$schema": draft.uri}
    root |= {"type": "object"} | (body if at_root else {"properties": {"p": body}, "required": ["p"]})
    definitions = {_SECOND: second} if way == "$ref" else {}
    if "$ref" in first or "$ref" in second:
        definitions["Shared"] = shared_definition()
    return dict(clone(root | ({definitions_keyword(draft): definitions} if definitions else {})))


def crowded(dice: Dice) -> Node:
    """Parameters with up to four keywords about one kind of value, which pairs alone do not bring together."""
    draft = DRAFTS[dice.pick((2020, 2020, 2020, 2020, 2019, 7, 7, 4))]
    nodes, home = boundaries(draft), definitions_keyword(draft)
    general = [keyword for keyword in nodes if keyword not in _KIND_OF]
    ways = [way for name, way in WAYS.items() if draft.number >= way.since and name != "$ref"]

    def node(kind: str, count: int) -> Node:
        keywords = dice.some([it for it in nodes if _KIND_OF.get(it) == kind], count)
        parts = (dice.pick(nodes[it]) for it in (*keywords, *dice.some(general, dice.chance(0.4))))
        return perhaps(dice, 0.6, {"type": kind}) | {key: it for part in parts for key, it in part.items()}

    def field(kind: str) -> Node:
        if dice.chance(0.3):
            return dice.pick(ways).combine(node(kind, dice.between(1, 2)), node(kind, 1), draft)
        return node(kind, dice.between(2, 4))

    root = tool(
        map(field, dice.some(("object", "object", "object", "array", "array", "number", "string"), 4))
    )
    header = {} if draft is LATEST else {"$schema": draft.uri}
    return header | root | ({home: {"Shared": shared_definition()}} if "$ref" in repr(root) else {})


@cache
def _starts() -> list[int]:
    return [0, *accumulate(len(block.pairs) for block in _blocks())]


@cache
def _blocks() -> list[_Block]:
    blocks = []
    for draft, at_root in product(DRAFTS.values(), (True, False)):
        pairs = {ordered: list(_pairs(draft, at_root, ordered)) for ordered in (False, True)}
        for name, way in WAYS.items():
            if draft.number >= way.since:
                fitting = [pair for pair in pairs[way.ordered] if _fits(name, *pair)]
                blocks.append(_Block(draft, at_root, name, fitting))
    return blocks


def _fits(way: str, first: Node, second: Node) -> bool:
    """A node cannot hold one keyword twice."""
    return first.keys().isdisjoint(second if way == "side by side" else WAYS[way].beside)


def _pairs(draft: Draft, at_root: bool, ordered: bool) -> Iterator[_Pair]:
    """Keywords that can judge the same value meet with all their values, and if `ordered` in both orders.

    Others meet once, with their first values, and take turns to come first.
    """
    nodes = boundaries(draft)
    for turn, (one, other) in enumerate(combinations_with_replacement(nodes, 2)):
        if not _interact(one, other, at_root):
            yield (nodes[one][0], nodes[other][0]) if turn % 2 else (nodes[other][0], nodes[one][0])
            continue
        same = one == other
        for first, second in (
            combinations_with_replacement(nodes[one], 2) if same else product(nodes[one], nodes[other])
        ):
            yield first, second
            if ordered and first is not second:
                yield second, first


def _interact(one: str, other: str, at_root: bool) -> bool:
    kinds = {_KIND_OF.get(keyword) for keyword in (one, other) if keyword not in _MEETS_EVERY_KIND}
    # The root is an object, whatever else it says.
    return kinds <= {"object"} if at_root else len(kinds) <= 1
