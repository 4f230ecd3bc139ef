"""The walk over a schema under check: it applies the rules of single nodes and counts what limits need."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from toolwire.limits import MAX_BYTES, MAX_NESTING
from toolwire.records import Violation
from toolwire.schema.check import rules
from toolwire.schema.check.dialect import SENSITIVE, draft_difference
from toolwire.schema.check.rulebook import rulebook_of
from toolwire.schema.check.sites import Definition, Scope, Site, pointer_of
from toolwire.schema.model import refusals
from toolwire.schema.model.drafts import DRAFT_2020, draft_of
from toolwire.schema.model.keywords import KEYWORDS, ONE_SCHEMA, SAYS_TYPE, SCHEMA_LIST, SCHEMA_MAP, TEXTS
from toolwire.schema.model.resolver import base_of
from toolwire.schema.model.values import NotPlainError, is_texts, measure, too_large, too_nested
from toolwire.targets import Target

# `size` is a lower bound on the bytes. It counts this much for a keyword, which covers a number of 18 digits too.
_BYTES_PER_KEYWORD = 5
_LARGE = 512 * 1024  # bytes

Key = str | int | None
# Subschemas with their keys, and the rest of the `Site` that they share.
Siblings = tuple[Iterable[tuple[Key, Any]], Site | None, str, int, int, Scope]


class Survey:
    def __init__(self, root: Any, target: Target) -> None:
        self.root = root
        self.target = target
        self.violations: list[Violation] = []
        self.refs: list[Site] = []
        self.definitions = {"#": Definition(root)}
        self.properties = self.depth = self.size = 0
        self.in_range = True
        self.has_tolerant_object = False
        self._checkpoint = _LARGE
        self._rulebook = rulebook_of(target)
        self._pending: list[Siblings] = []
        if type(root) is dict:
            scope = Scope(root, self.definitions["#"], DRAFT_2020)
            self._pending.append(([(None, root)], None, "", 1, 0, scope))
            self._walk()
        else:
            self._measure(root, 0)

    def report(self, code: str, message: str, site: Site | None = None, *keys: str) -> None:
        self.violations.append(Violation(code, pointer_of(site, *keys), message))

    def _walk(self) -> None:
        """Give each keyword that is not idle to `_keyword`, and then its node to the rules of nodes."""
        book, pending = self._rulebook, self._pending
        types, texts, others = book.idle_types, book.idle_texts, book.idle_others
        while pending:
            members, parent, place, nesting, depth, scope = pending.pop()
            nodes = size = 0
            for key, node in members:
                if type(node) is not dict:
                    self._not_an_object(Site(node, parent, place, key, nesting, depth, scope))
                    continue
                nodes += 1
                site = None  # Most nodes never need one.
                for keyword, value in node.items():
                    if type(value) is str:
                        if keyword == "type" and value in types:
                            continue
                        if keyword in texts or (keyword == "$schema" and value in book.idle_drafts):
                            size += len(value) + _BYTES_PER_KEYWORD
                            continue
                    elif keyword in others and type(value) in others[keyword] and 0 <= (value or 0) < 10**18:
                        size += _BYTES_PER_KEYWORD
                        continue
                    elif (
                        keyword == "type" and value in book.idle_lists and node.keys() <= rules.TYPE_AND_PROSE
                    ):
                        continue
                    if site is None:
                        own = (
                            _own_scope(node, scope, parent)
                            if "$schema" in node or "$id" in node or "id" in node
                            else scope
                        )
                        site = Site(node, parent, place, key, nesting, depth, own)
                    if type(value) is dict and keyword in book.idle_containers:
                        _READERS[keyword](self, site, keyword, value)
                    else:
                        self._keyword(site, keyword, value)
                if ("type" not in node and SAYS_TYPE.isdisjoint(node)) or (
                    site is not None and book.of_nodes
                ):
                    self._node(site or Site(node, parent, place, key, nesting, depth, scope))
            scope.definition.nodes += nodes
            self.size += size + 2 * nodes

    def _weigh(self) -> None:
        """A large schema is measured whole, once, since that reaches our limits far sooner than the rules do."""
        if self.size > MAX_BYTES:
            raise too_large()
        measure(self.root)
        self._checkpoint = MAX_BYTES

    def _node(self, site: Site) -> None:
        for test in self._rulebook.of_nodes if "type" in site.node else self._rulebook.of_typeless_nodes:
            if broken := test(site.node, site, self.target):
                self.report(*broken, site)

    def _not_an_object(self, site: Site) -> None:
        self._measure(site.node, site.nesting - 1)
        if broken := rules.not_an_object(site, self.target):
            self.report(*broken, site)

    def _keyword(self, site: Site, keyword: str, value: Any) -> None:
        scope = site.scope
        self.size += _BYTES_PER_KEYWORD
        if self.size > self._checkpoint:
            self._weigh()
        fits, read = _STEPS.get(keyword, _UNKNOWN)
        if keyword in SENSITIVE[scope.draft.name] and (
            difference := draft_difference(site.node, keyword, scope.draft)
        ):
            self.report("draft", difference, site, keyword)
            self._measure(value, site.nesting)
        elif not fits(value):
            self.report("malformed", f"`{keyword}` takes {KEYWORDS[keyword].takes}", site, keyword)
            self._measure(value, site.nesting)
        else:
            read(self, site, keyword, value)
            for test in self._rulebook.of_keywords.get(keyword, ()):
                if broken := test(site.node, site, self.target):
                    self.report(*broken, site)
            if scope.under_braces and keyword in refusals.BROKEN_BY_BRACES:
                self.report(
                    "property-name", f"`{keyword}` stands under a property whose name has braces", site
                )

    def _text(self, site: Site, keyword: str, value: str) -> None:
        self.size += len(value)
        if keyword == "$ref":
            self.refs.append(site)

    def _words(self, site: Site, keyword: str, value: Any) -> None:
        if keyword != "enum" or is_texts(value):
            self.size += len("".join(value)) + len(value)
        else:
            self._data(site, keyword, value)

    def _data(self, site: Site, keyword: str, value: Any) -> None:
        if type(keyword) is not str:
            raise NotPlainError
        self.size += len(keyword)
        if not self._measure(value, site.nesting):
            self.report("malformed", "a number is not finite, or too large for a double", site, keyword)
        if refused := refusals.of_data(keyword, value, self.target, site.scope.in_definitions):
            self.report(*refused, site, keyword)

    def _measure(self, value: Any, nesting: int) -> bool:
        size, _, in_range = measure(value, nesting)
        self.size += size
        if self.size > self._checkpoint:
            self._weigh()
        self.in_range &= in_range
        return in_range

    def _one_schema(self, site: Site, keyword: str, value: Any) -> None:
        if site.nesting >= MAX_NESTING and type(value) is not bool:
            raise too_nested()
        self._pending.append((((None, value),), site, keyword, site.nesting + 1, site.depth, site.scope))

    def _schema_list(self, site: Site, keyword: str, value: list[Any]) -> None:
        if site.nesting + 2 > MAX_NESTING:
            measure(value, site.nesting)
        self._pending.append((enumerate(value), site, keyword, site.nesting + 2, site.depth, site.scope))

    def _schema_map(self, site: Site, keyword: str, value: dict[str, Any]) -> None:
        nesting, depth, scope = site.nesting + 2, site.depth, site.scope
        if nesting > MAX_NESTING:
            measure(value, site.nesting)
        try:
            names = "".join(value)
        except TypeError:
            raise NotPlainError from None
        self.size += len(names) + 3 * len(value)
        if self.size > self._checkpoint:
            self._weigh()
        if keyword == "properties":
            depth += 1
            self.has_tolerant_object |= "additionalProperties" not in site.node
            self.properties += len(value)
            if depth > scope.definition.depth:
                scope.definition.depth = depth
                self.depth = depth if depth > self.depth else self.depth
            if not refusals.may_refuse_names(value, names, self.target, site.parent is None):
                self._pending.append((value.items(), site, keyword, nesting, depth, scope))
                return
        for name, member in value.items():
            if refused := refusals.of_name(
                keyword, name, self.target, scope.in_definitions, site.parent is None
            ):
                self.report(*refused, site, keyword, name)
            inner = self._scope_under(site, keyword, name)
            self._pending.append(([(name, member)], site, keyword, nesting, depth, inner))

    def _scope_under(self, site: Site, keyword: str, name: str) -> Scope:
        scope = site.scope
        if keyword == "$defs":
            definition = scope.definition
            if site.parent is None:
                definition = self.definitions[f"#/$defs/{name}"] = Definition(site.node[keyword][name])
            return Scope(
                scope.root, definition, scope.draft, scope.base, scope.rebased, True, scope.under_braces
            )
        if keyword == "properties" and refusals.has_refused_braces(name, self.target):
            return replace(scope, under_braces=True)
        return scope


_READERS: dict[str, Callable[[Survey, Site, str, Any], None]] = (
    dict.fromkeys(TEXTS, Survey._text)
    | dict.fromkeys(("type", "enum", "required"), Survey._words)
    | dict.fromkeys(ONE_SCHEMA, Survey._one_schema)
    | dict.fromkeys(SCHEMA_LIST, Survey._schema_list)
    | dict.fromkeys(SCHEMA_MAP, Survey._schema_map)
)
# For each keyword: the test of its value's shape, and the method that takes in a value of that shape.
_STEPS = {name: (keyword.fits, _READERS.get(name, Survey._data)) for name, keyword in KEYWORDS.items()}
_UNKNOWN = (lambda _: True, Survey._data)


def _own_scope(node: dict[str, Any], scope: Scope, parent: Site | None) -> Scope:
    """The scope with the draft and the base URI that the node's own keywords set."""
    draft = draft_of(node, scope.draft)
    base = base_of(node, scope.base, draft) if draft.identifier in node else scope.base
    rebased = scope.rebased or (parent is not None and (base != scope.base or "$id" in node))
    return Scope(scope.root, scope.definition, draft, base, rebased, scope.in_definitions, scope.under_braces)
