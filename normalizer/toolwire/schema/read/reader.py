"""Walks the original, and gathers whatever its references point at into one table of definitions."""

import re
from collections import deque
from typing import Any
from urllib.parse import quote

from toolwire.jsonio import pointers
from toolwire.records import Violation
from toolwire.schema.lower import booleans
from toolwire.schema.lower.context import Context
from toolwire.schema.model.document import (
    MAX_LEVELS,
    ROOT,
    Document,
    Log,
    Node,
    Schema,
    referring_nodes,
    refs_in,
)
from toolwire.schema.model.drafts import DRAFTS
from toolwire.schema.model.graph import components
from toolwire.schema.model.keywords import (
    CONTAINERS,
    HOLDS_SCHEMAS,
    IN_PLACE,
    KEYWORDS,
    ONE_SCHEMA,
    PLAIN_NAME,
    SCHEMA_LIST,
    is_identifier,
)
from toolwire.schema.model.resolver import Location, Resolver
from toolwire.schema.model.typesets import declared_types
from toolwire.schema.prose import wording
from toolwire.schema.read.bounds import drop_oversized
from toolwire.schema.read.intent import (
    apply_nullable,
    give_members_to_items,
    has_no_member,
    let_members_win,
    reopen_root,
)
from toolwire.schema.read.mend import mend, mend_schema
from toolwire.schema.read.untouched import Untouched
from toolwire.schema.read.upgrade import upgrade
from toolwire.targets import Target

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_ABOUT_PLACE = frozenset({*CONTAINERS, "$schema", "$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"})
_GIVE_TYPES = frozenset({"$ref", "allOf", "anyOf", "oneOf"})
_GUESS_LENGTH = 800
_MOST_GUESSES = 200
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_.-]+")


def read(schema: Any, violations: list[Violation], target: Target, log: Log) -> Document:
    return _Reader(schema, Untouched(violations), target, log).document()


class _Reader:
    def __init__(self, schema: Any, untouched: Untouched, target: Target, log: Log) -> None:
        self._untouched, self._target, self._log = untouched, target, log
        self._resolver = Resolver(schema)
        self._raw: dict[str, Any] = schema if isinstance(schema, dict) else {}
        needs_defs = target.follows_refs or (target.needs_types and target.items_cover_prefix)
        keeps_old_name = "definitions" in self._raw and "$defs" not in self._raw and not needs_defs
        takes_old_name = not (target.refuses("definitions") or "definitions" in target.root_refuses)
        uses_old_name = takes_old_name and (keeps_old_name or target.refuses("$defs"))
        self._document = Document(
            True, container="definitions" if uses_old_name else "$defs", order=tuple(self._raw)
        )
        self._refs: dict[str, str] = {}
        self._pending: deque[tuple[str, Location]] = deque()
        self._nodes: dict[str, Schema] = {}
        self._unused: dict[str, Any] = {}  # The author's definitions, until something refers to them.
        self._guesses: list[tuple[Node, str]] = []
        self._typed_elsewhere: list[Node] = []

    def document(self) -> Document:
        document, root = self._document, self._resolver.root
        self._read_header()
        self._register_authored()
        document.root = self._schema(root, 0)
        while self._pending:
            ref, location = self._pending.popleft()
            untouched = location.regular and self._untouched.read(location.value, location.pointer)
            document.definitions[ref] = untouched or self._schema(location, 0)
        for ref in self._unused:
            del document.definitions[ref]
        if self._unused:
            self._log.exact("definition-dropped", Node(""), "removed the definitions that nothing refers to")
        if document.definitions:
            self._cut_loops()
            self._restate_guesses()
        if self._typed_elsewhere:
            self._read_members_typed_elsewhere()
        reopen_root(document, self._log)
        return document

    def _read_header(self) -> None:
        raw, draft = self._raw, self._resolver.root.draft
        if isinstance(raw.get("$schema"), str) and raw["$schema"] in DRAFTS:
            self._document.header["$schema"] = raw["$schema"]
        if is_identifier(raw.get(draft.identifier)):
            self._document.header[draft.identifier] = raw[draft.identifier]
        for keyword in list(self._document.header):
            if self._target.refuses(keyword) or keyword in self._target.root_refuses:
                del self._document.header[keyword]

    def _register_authored(self) -> None:
        container = self._document.container
        definitions = self._raw.get(container)
        for name, value in definitions.items() if isinstance(definitions, dict) else ():
            if PLAIN_NAME.fullmatch(name) and isinstance(value, dict | bool):
                self._document.authored.add(ref := f"#/{container}/{name}")
                self._refs[pointers.to_subschema("", container, name)] = ref
                self._document.definitions[ref], self._unused[ref] = True, value

    def _use(self, ref: str) -> str:
        if ref in self._unused:
            _, container, name = ref.split("/")
            self._pending.append((ref, self._resolver.root.child(self._unused.pop(ref), container, name)))
        return ref

    def _ref_to(self, location: Location) -> str:
        if location.pointer not in self._refs:
            if location.pointer == "" and self._root_keeps_its_meaning():
                ref = ROOT
            else:
                name = _NOT_PLAIN.sub("_", location.pointer.rpartition("/")[2])[:64] or "root"
                ref = self._document.new_ref(name, self._document.definitions)
            self._refs[location.pointer], self._document.definitions[ref] = ref, True
            self._pending.append((ref, location))
        return self._use(self._refs[location.pointer])

    def _root_keeps_its_meaning(self) -> bool:
        """Whether `#` can stay. Otherwise the root is copied, as it may become an object where it was not."""
        unsafe = {*self._target.root_refuses, *_REFERENCES, "nullable", "enum", "const", "allOf"}
        is_safe = self._raw.get("type") == "object" and unsafe.isdisjoint(self._raw)
        return is_safe and not self._target.needs_tagged_definitions

    def _schema(self, here: Location, level: int) -> Schema:
        if isinstance(here.value, bool):
            return here.value
        if here.pointer not in self._nodes:
            self._nodes[here.pointer] = self._node(here, level)
        return self._nodes[here.pointer]

    def _node(self, here: Location, level: int) -> Node:
        log = self._log
        if not isinstance(here.value, dict):
            return mend_schema(here.value, here.pointer, log)
        node = Node(here.pointer, here.value)
        spelled = upgrade(node, here.draft, log)
        if not _ABOUT_PLACE.isdisjoint(node) or here.draft.identifier in node:
            self._forget_place(node, here)
        mend(node, log)
        if self._target.needs_plain_bounds or self._target.max_count:
            drop_oversized(node, self._target, log)
        if level >= MAX_LEVELS and node.take(HOLDS_SCHEMAS):
            log.lossy("pruned", node, f"cut back: subschemas nest more than {MAX_LEVELS} deep")
        for keyword in [keyword for keyword in node if keyword in HOLDS_SCHEMAS]:
            node[keyword] = self._subschemas(
                here, keyword, spelled.get(keyword, keyword), node[keyword], level + 1
            )
        for keyword in _REFERENCES:
            if keyword in node:
                self._link(node, keyword, here)
        if "enum" in node or "const" in node:
            self._read_members(node)
        if node.get("nullable") is True:
            apply_nullable(node, log)
        return node

    def _read_members(self, node: Node) -> None:
        if not (self._target.needs_uniform_enums or self._target.refuses_empty_enums):
            return
        if "type" not in node and not _GIVE_TYPES.isdisjoint(node):
            self._typed_elsewhere.append(node)
        elif items := give_members_to_items(node, declared_types(node), self._log):
            self._read_members(items)
        if self._target.needs_uniform_enums or has_no_member(node):
            let_members_win(node, self._log)

    def _read_members_typed_elsewhere(self) -> None:
        """What types a reference allows is known only once the definitions are read."""
        context = Context(self._document, self._target, False, set())
        for node in self._typed_elsewhere:
            types = context.types_of(node.holding((key, node[key]) for key in node.keys() & _GIVE_TYPES))
            if items := give_members_to_items(node, types, self._log):
                self._read_members(items)

    def _subschemas(self, here: Location, keyword: str, spelled: str, value: Any, level: int) -> Any:
        if keyword in ONE_SCHEMA:
            return self._child(here, value, spelled, None, level)
        if keyword in SCHEMA_LIST:
            members = enumerate(value) if isinstance(value, list) else value.items()
            return [self._child(here, member, spelled, at, level) for at, member in members]
        return {
            name: member
            if keyword == "dependencies" and isinstance(member, list)
            else self._child(here, member, spelled, name, level)
            for name, member in value.items()
        }

    def _child(self, here: Location, value: Any, keyword: str, key: str | int | None, level: int) -> Schema:
        if value is True and booleans.is_refused(keyword, self._target):
            return booleans.spelled_true(pointers.to_subschema(here.pointer, keyword, key), self._log)
        if here.regular and (
            node := self._untouched.read(value, pointers.to_subschema(here.pointer, keyword, key))
        ):
            return node
        return self._schema(here.child(value, keyword, key), level)

    def _forget_place(self, node: Node, here: Location) -> None:
        """Remove identifiers and definitions: every reference is about to point into the one table."""
        for keyword, value in node.take({*_ABOUT_PLACE, here.draft.identifier}).items():
            if not here.pointer and keyword in self._document.header:
                continue
            if keyword not in CONTAINERS:
                self._log.exact(
                    "draft" if keyword == "$schema" else "ref-rewritten", node, f"removed `{keyword}`"
                )
            elif not KEYWORDS[keyword].fits(value):
                self._log.record(
                    "malformed", node, "repaired", f"removed `{keyword}`, which is not an object"
                )
            elif not value or any(
                pointers.to_subschema(here.pointer, keyword, name) not in self._refs for name in value
            ):
                self._log.exact("definition-dropped", node, f"kept only what is referred to of `{keyword}`")

    def _link(self, node: Node, keyword: str, here: Location) -> None:
        written = node[keyword]
        if keyword == "$ref":
            if written in self._document.authored and here.base == self._resolver.root.base:
                self._use(written)
                return
            found = self._resolver.resolve(written, here.base)
            locations = [found] if found else []
        else:
            locations = self._resolver.resolve_dynamic(written, here.base)
        refs = [self._ref_to(location) for location in locations]
        if keyword == "$ref" and refs:
            node["$ref"] = refs[0]
        else:
            del node[keyword]
        if not refs:
            if keyword == "$ref" and len(self._guesses) < _MOST_GUESSES:
                self._guess(node, written, here)
            self._log.lossy(
                "ref-unresolved", node, f"{written!r} leads to no schema in this document", "", "repaired"
            )
        elif len(refs) > 1:
            node.conjoin(Node(node.origin, {"anyOf": [Node(node.origin, {"$ref": ref}) for ref in refs]}))
            self._log.lossy("ref-rewritten", node, f"`{keyword}` became a union of all that it may mean")
        elif keyword != "$ref" or refs[0] != written:
            if node.setdefault("$ref", refs[0]) != refs[0]:
                node.conjoin(Node(node.origin, {"$ref": refs[0]}))
            self._log.exact("ref-rewritten", node, f"{written!r} became {refs[0]!r}")

    def _guess(self, node: Node, written: str, here: Location) -> None:
        """A schema pasted into another still counts its pointers from its own top. That is only a guess, so it is
        put into words and constrains nothing."""
        outer = here.pointer
        while written.startswith("#/") and outer and not pointers.is_cut(outer):
            outer = outer.rpartition("/")[0]
            if found := self._resolver.resolve(
                f"#{quote(outer, errors='surrogatepass')}{written[1:]}", self._resolver.root.base
            ):
                self._guesses.append((node, self._ref_to(found)))
                return

    def _restate_guesses(self) -> None:
        for node, ref in self._guesses:
            node["$ref"] = ref
        definitions = self._document.definitions
        notes = [wording.describe({"$ref": ref}, definitions, _GUESS_LENGTH) for _, ref in self._guesses]
        for (node, _), note in zip(self._guesses, notes, strict=True):
            del node["$ref"]
            node.notes += (f"Probably {note}.",)

    def _cut_loops(self) -> None:
        """A reference that comes back to itself without reaching a property or an item means nothing."""
        definitions = self._document.definitions
        component = components({ref: refs_in(schema, IN_PLACE) for ref, schema in definitions.items()})
        for ref, schema in definitions.items():
            for node in referring_nodes(schema, IN_PLACE):
                if "$ref" in node and component[node["$ref"]] == component[ref]:
                    del node["$ref"]
                    self._log.lossy(
                        "ref-unresolved", node, "the reference only leads back to itself", "", "repaired"
                    )
