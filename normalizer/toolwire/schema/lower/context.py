"""What the passes share while one document is lowered: the target, the log, the budget and facts about references."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property

from toolwire.schema.model.document import ROOT, Document, Log, Node, Schema, refs_in
from toolwire.schema.model.graph import components
from toolwire.schema.model.keywords import HOLDS_SCHEMAS, IN_PLACE, UNEVALUATED, descendants
from toolwire.schema.model.typesets import Types, anything_definition, possible_types
from toolwire.schema.prose import wording
from toolwire.targets import Target

# Copying is what could make output grow faster than input, so copies are paid for, roughly by the byte.
_FREE_COPYING = 60_000
_BYTES_PER_KEYWORD = 16


def weight(schema: Schema, without: Container[str] = ()) -> int:
    """Roughly the bytes of a schema."""
    return sum(
        _BYTES_PER_KEYWORD
        + (0 if keyword in HOLDS_SCHEMAS else len(value if type(value) is str else repr(value)))
        for node in descendants(schema)
        for keyword, value in (("", ""), *node.items())
        if keyword not in without
    )


class Context:
    def __init__(self, document: Document, target: Target, assume_types: bool, inexact: set[str]) -> None:
        self.document = document
        self.definitions = dict(document.definitions)
        self.target = target
        self.assume_types = assume_types
        self.inexact_refs = inexact
        self.log = Log()
        self.in_definition = False
        self.level = 0
        self.properties_seen = 0
        # The definitions whose text is being lowered above the current node. Inlining one again would not end.
        self.open_refs: frozenset[str] = frozenset()
        # The `unevaluated*` keywords that may stand above the current node and judge the same value.
        self.watchers = frozenset(UNEVALUATED)
        self.inlined = Counter[str]()
        # For a target that refuses `description`: each text with the pointer of its node.
        self.descriptions: dict[tuple[str, str], None] = {}
        self._spent = 0
        self._weights: dict[str, int] = {}
        self._referenced_types: dict[bool, dict[str, Types]] = {}

    def afford(self, cost: int) -> bool:
        """Pay for a copy, if the budget allows it."""
        if self._spent + cost > _FREE_COPYING and self._spent + cost > self._budget:
            return False
        self._spent += cost
        return True

    def weight_of(self, ref: str) -> int:
        if ref not in self._weights:
            self._weights[ref] = weight(self.definitions[ref])
        return self._weights[ref]

    def types_of(self, schema: Schema, *, by_members: bool = True) -> Types:
        """Without `by_members`, an `enum` or `const` implies no type."""
        if by_members not in self._referenced_types:
            types = self._referenced_types[by_members] = {}
            for ref in components({ref: refs_in(it, IN_PLACE) for ref, it in self.definitions.items()}):
                types[ref] = possible_types(self.definitions[ref], types, by_members)
        return possible_types(schema, self._referenced_types[by_members], by_members)

    def note(self, node: Node, keywords: Iterable[str]) -> str:
        return wording.note(node, keywords, self.definitions)

    def is_watched(self, node: Node, keyword: str) -> bool:
        """Whether this `unevaluated*` may count what the current node declares."""
        return keyword in node or (keyword in self.watchers and keyword in self.keywords_used)

    def is_anything(self, ref: str) -> bool:
        return bool(self.definitions.get(ref) == anything_definition(ref))

    @cached_property
    def keywords_used(self) -> set[str]:
        return set().union(
            *(node for schema in self.document.everything().values() for node in descendants(schema))
        )

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(ref for refs in self.edges.values() for ref in refs)

    @cached_property
    def edges(self) -> dict[str, list[str]]:
        return {ref: refs_in(schema) for ref, schema in self.document.everything().items()}

    @cached_property
    def recursive(self) -> set[str]:
        component = components(self.edges)
        return {ROOT} | {
            end for ref, ends in self.edges.items() for end in ends if component[end] == component[ref]
        }

    @cached_property
    def with_slashed_names(self) -> set[str]:
        """The definitions in which some property's name holds `/`."""
        return {
            ref
            for ref, schema in self.definitions.items()
            if any("/" in "".join(node.get("properties", ())) for node in descendants(schema))
        }

    @cached_property
    def _budget(self) -> int:
        return _FREE_COPYING + 2 * sum(map(weight, self.document.everything().values()))

    @cached_property
    def anything_ref(self) -> str:
        """The reference to a definition that accepts any value and types the items of its arrays."""
        if existing := next(filter(self.is_anything, self.definitions), None):
            return existing
        ref = self.document.new_ref("anything", self.definitions)
        scalars, array = anything_definition(ref)["anyOf"]
        branches = [Node("", scalars), Node("", array | {"items": Node("", array["items"])})]
        self.definitions[ref] = Node("", {"anyOf": branches})
        return ref
