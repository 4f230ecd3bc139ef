"""How the two schemas are read: the original in its own draft, the wire schema as plain 2020-12."""

import json
from dataclasses import dataclass
from functools import lru_cache

from toolwire_harness.oracles.floor import lower_to_floor
from toolwire_harness.oracles.validators import Judge, cannot_read, metaschema_complaint
from toolwire_harness.spec.drafts import ANNOTATIONS, LATEST, Draft, Node, draft_of
from toolwire_harness.spec.index import Index
from toolwire_harness.spec.patterns import matcher


@dataclass(frozen=True)
class Reading:
    """A schema as it is written. `judge` is None if it does not compile."""

    index: Index
    judge: Judge | None
    flaw: tuple[str, str] | None  # (kind, words), when it is not a valid schema


@dataclass(frozen=True)
class Original:
    """What an original surely accepts (`floor`) and rejects (`exact`). They differ where it is in doubt."""

    written: Reading
    floor: Judge | None

    @property
    def exact(self) -> Judge | None:
        return None if self.written.flaw else self.written.judge


@lru_cache(maxsize=4)
def read_wire(text: str) -> Reading:
    return _read(text, LATEST, own_draft=False)


@lru_cache(maxsize=4)
def read_original(text: str, honour_nullable: bool = False) -> Original:
    written = _read(text, None, own_draft=True)
    if not written.flaw and not any(node.get("nullable") is True for node in written.index.nodes):
        return Original(written, written.judge)
    index = _parse(text, None)
    if any(index.draft.ignores_siblings(node) and _hides_something(node) for node, _ in index.dangling):
        return Original(written, None)  # A repair may drop the reference, and so bring its siblings to life.
    _hide_inert_keywords(index, text, own_draft=True)
    lower_to_floor(index, honour_nullable=honour_nullable)
    try:
        return Original(written, Judge(Index(index.root, index.draft)))
    except ValueError:
        return Original(written, None)


def _hides_something(node: Node) -> bool:
    return node.keys() - ANNOTATIONS != {"$ref"}


def _parse(text: str, draft: Draft | None) -> Index:
    root = json.loads(text)
    return Index(root, draft or draft_of(root))


def _read(text: str, draft: Draft | None, *, own_draft: bool) -> Reading:
    index = _parse(text, draft)
    flaw = _flaw(index)
    _hide_inert_keywords(index, text, own_draft=own_draft)
    try:
        return Reading(index, Judge(index), flaw)
    except ValueError as error:
        if cannot_read(error):
            return Reading(index, None, flaw)
        return Reading(index, None, flaw or ("uncompilable", str(error).partition("\n")[0]))


def _flaw(index: Index) -> tuple[str, str] | None:
    if complaint := metaschema_complaint(index.root, index.draft):
        return "metaschema", complaint
    for node, keyword in index.dangling:
        return "dangling-ref", f"{keyword} {node[keyword]!r} names nothing in the schema"
    for node in index.nodes:
        keyed = node.get("patternProperties")
        for pattern in (node.get("pattern"), *(keyed if isinstance(keyed, dict) else ())):
            if isinstance(pattern, str) and matcher(pattern) is None:
                return "pattern", f"{pattern!r} is not a regular expression"
    if index.endless():
        return "endless-ref", "a reference comes back to itself without entering the value"
    if index.disputed():
        return "disputed-ref", "validators differ over which schema a reference is relative to"
    # A metaschema does not look under keywords that its draft lacks, but a reference may lead there.
    linked = {id(it): it for targets in index.links.values() for it in targets if isinstance(it, dict)}
    for target in linked.values():
        if target is not index.root and (complaint := metaschema_complaint(target, index.draft)):
            return "metaschema", complaint
    return None


def _hide_inert_keywords(index: Index, text: str, *, own_draft: bool) -> None:
    """Remove what means nothing here, but which a validator would act on."""
    inert = ["contentEncoding", "contentMediaType"]
    if index.draft.number > 7 and "/dependencies" not in text:
        inert.append("dependencies")
    inert = [keyword for keyword in inert if keyword in text]
    for node in index.nodes:
        embedded = own_draft and node is not index.root and "$id" in node
        # A reference may lead to a `properties` map, where this is a property's name.
        if "$schema" in node and not embedded and not isinstance(node["$schema"], dict):
            del node["$schema"]
        for keyword in inert:
            node.pop(keyword, None)
