"""A schema on its way through the normalizer: 2020-12, well formed, with every reference in one table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from toolwire.jsonio import pointers
from toolwire.records import Change, Effect
from toolwire.schema.model.graph import reachable
from toolwire.schema.model.keywords import HOLDS_SCHEMAS, map_subschemas, subschemas

ROOT = "#"
# Subschemas nested deeper than this are cut back to their types, which keeps recursion within Python's limit.
MAX_LEVELS = 56


class Node(dict[str, Any]):
    """An object schema that knows where it came from.

    `exact` turns false once the node may accept other values than its original did. `notes` holds the
    sentences that restate what it lost, and `restated` those that are in its description by now. `lost_names`
    says that something which named keys went from it. `verbatim` is the original itself, if no stage has cause
    to touch it or anything in it; a copy does not inherit that.
    """

    __slots__ = ("exact", "lost_names", "notes", "origin", "restated", "verbatim")

    def __init__(self, origin: str, keywords: Mapping[str, Any] | Iterable[tuple[str, Any]] = ()) -> None:
        dict.__init__(self, keywords)
        self.origin = origin
        self.exact = True
        self.lost_names = False
        self.notes: tuple[str, ...] = ()
        self.restated: tuple[str, ...] = ()
        self.verbatim: dict[str, Any] | None = None

    def holding(self, keywords: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> "Node":
        """This node with other keywords. Values are shared, so replace them rather than change them."""
        node = Node(self.origin, keywords)
        node.exact, node.lost_names = self.exact, self.lost_names
        node.notes, node.restated = self.notes, self.restated
        return node

    def become(self, keywords: Mapping[str, Any]) -> None:
        self.clear()
        self.update(keywords)

    def rename(self, names: Mapping[str, str]) -> None:
        """Rename keywords where they stand."""
        self.become({names.get(keyword, keyword): value for keyword, value in self.items()})

    def take(self, keywords: Iterable[str]) -> "Node":
        """Move these keywords, in their order here, to a new node."""
        wanted = set(keywords)
        return Node(
            self.origin, [(keyword, self.pop(keyword)) for keyword in list(self) if keyword in wanted]
        )

    def restate(self) -> None:
        """Append what the node lost to its own description, where the model reads it."""
        for note in self.notes:
            text = self.get("description", "")
            separator = "\n" if "\n" in note or "\n" in text else " "
            self["description"] = f"{text}{separator}{note}" if text else note
        self.notes, self.restated = (), self.restated + self.notes

    def conjoin(self, member: "Schema") -> None:
        self["allOf"] = [*self.get("allOf", ()), member]


Schema = Node | bool


def is_exact(schema: Schema) -> bool:
    return isinstance(schema, bool) or schema.exact


def refs_in(schema: Schema, among: frozenset[str] = HOLDS_SCHEMAS) -> list[str]:
    return [node["$ref"] for node in referring_nodes(schema, among)]


def referring_nodes(schema: Schema, among: frozenset[str] = HOLDS_SCHEMAS) -> list[Node]:
    nodes = [schema]
    for node in nodes:
        if isinstance(node, Node) and node.verbatim is None and not among.isdisjoint(node):
            nodes += [member for _, _, member in subschemas(node, among)]
    return [node for node in nodes if isinstance(node, Node) and "$ref" in node]


class Log:
    """The changes made so far. Recording a loss is what marks a node as inexact, so none goes unreported."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self.changes = dict.fromkeys(changes)

    def exact(self, code: str, node: Node, message: str) -> None:
        self.record(code, node, "exact", message)

    def lossy(self, code: str, node: Node, message: str, note: str = "", effect: Effect = "widened") -> None:
        node.exact = False
        self.record(code, node, effect, message, note)

    def record(self, code: str, node: Node, effect: Effect, message: str, note: str = "") -> None:
        if note and note not in node.notes:
            node.notes += (note,)
        self.changes[Change(code, pointers.shown(node.origin), effect, message)] = None


@dataclass(slots=True)
class Document:
    root: Schema
    # By the `$ref` that names them. The root is here too, as `#`, when something refers to it.
    definitions: dict[str, Schema] = field(default_factory=dict)
    container: str = "$defs"
    # The references that the author wrote as they now stand.
    authored: set[str] = field(default_factory=set)
    # Keywords that belong to the document rather than to its root schema, and the root's key order.
    header: dict[str, Any] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    guidance: tuple[str, ...] = ()
    # Whether flattening declares the fields that it would leave out.
    keeps_fields: bool = False

    def new_ref(self, name: str, taken: Mapping[str, Any]) -> str:
        ref = stem = f"#/{self.container}/{name}"
        number = len(taken)
        while ref in taken or ref in self.authored:
            number += 1
            ref = f"{stem}_{number}"
        return ref

    def everything(self) -> dict[str, Schema]:
        return {**self.definitions, ROOT: self.root}

    def in_use(self) -> dict[str, Schema]:
        """The definitions that the root leads to."""
        if not self.definitions:
            return {}
        used = reachable([ROOT], {ref: refs_in(schema) for ref, schema in self.everything().items()})
        return {ref: schema for ref, schema in self.definitions.items() if ref in used}

    def export(self) -> dict[str, Any]:
        """The document as plain JSON."""
        wire = {**self.header, **_plain(self.root)}
        definitions = {ref: schema for ref, schema in self.definitions.items() if ref != ROOT}
        if definitions:
            wire[self.container] = {
                ref.rpartition("/")[2]: _plain(schema) for ref, schema in definitions.items()
            }
        rank = {"type": -1} | {keyword: index for index, keyword in enumerate(self.order)}
        return {keyword: wire[keyword] for keyword in sorted(wire, key=lambda key: rank.get(key, len(rank)))}


def _plain(schema: Schema) -> Any:
    if isinstance(schema, bool):
        return schema
    if schema.verbatim is not None:
        return schema.verbatim
    plain = dict(schema)
    for keyword in HOLDS_SCHEMAS.intersection(plain):
        plain[keyword] = map_subschemas(keyword, plain[keyword], _plain)
    return plain
