"""For a target that closes each object which lists its properties: enough objects are opened, and no more."""

import json
from collections.abc import Iterator

from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.laws.law import Problem
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.oracles.declared import Declared
from toolwire_harness.oracles.reading import read_wire
from toolwire_harness.oracles.reference.schemas import first_fault
from toolwire_harness.spec.drafts import ASSERTIONS, LATEST, Node
from toolwire_harness.spec.index import Index

_ARGUMENTS = 12
# To close an object under one of these may widen the whole.
_INVERTING = ('"not":', '"if":', '"oneOf":', '"maxContains":')
# With only these, a schema speaks of a value in one place, or in one branch.
_PLAIN = frozenset(
    {"type", "enum", "const", "properties", "required", "additionalProperties", "items", "anyOf", "oneOf"}
    | {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
)
_OPEN = '"additionalProperties":true'


def refused_when_closed(facts: SchemaFacts) -> Iterator[Problem]:
    """The part of `widening` that reads the wire schema as such a target does."""
    original, wire = facts.original.exact, facts.wire.judge
    if not facts.trial.target.closes_by_default or not facts.changed or original is None or wire is None:
        return
    if any(keyword in facts.wire_text for keyword in _INVERTING):
        return
    silent = [
        node for node in wire.index.nodes if "properties" in node and "additionalProperties" not in node
    ]
    if not silent:
        return
    schema = json.loads(facts.wire_text)
    for node in Index(schema, LATEST).nodes:
        if "properties" in node:
            node.setdefault("additionalProperties", False)
    closed, declared = read_wire(dumps(schema)).judge, Declared(original)
    suspects = [it for it in facts.evidence.accepted if closed and closed.accepts(it) is False]
    for argument in map(declared.part_of, suspects[:_ARGUMENTS]):
        is_refused = closed and argument is not None and closed.accepts(argument) is False
        if is_refused and wire.accepts(argument) and original.confirms(argument):
            message = (
                "The target closes objects that are silent on other keys, and so refuses a declared argument."
            )
            yield Problem("closed by default", message, clone(argument), "closed by default")
            return


def opened_needlessly(facts: SchemaFacts) -> Iterator[Problem]:
    """The part of `necessity` that no witness can show, since to a validator an opening adds nothing."""
    target, written = facts.trial.target, facts.original.written
    if _OPEN not in facts.wire_text or written.flaw or "unevaluatedProperties" in facts.text:
        return
    if facts.text.count('"additionalProperties":') > facts.text.count('"additionalProperties":false'):
        return
    schema = json.loads(facts.wire_text)
    opened = [node for node in Index(schema, LATEST).nodes if node.get("additionalProperties") is True]
    if target.closes_by_default:
        losses = {code for code, _, effect, _ in facts.outcome.changes or () if effect != "exact"}
        # The wire schema is read in 2020-12, which looks under keywords that an older draft does not know.
        nodes = [*written.index.nodes, *Index(facts.trial.schema, LATEST).nodes]
        if losses - {"root-flattened", "holder-relaxed"} or not all(map(_is_plain, nodes)):
            return
        opened = [node for node in opened if node.get("properties")]
    for node in opened:
        del node["additionalProperties"]
    if opened and first_fault(dumps(schema), target) is None:
        yield Problem("opened", "An object was opened, though no rule and no other schema asks for that.")


def _is_plain(node: Node) -> bool:
    """Whether it declares each name that it speaks of, and each of its branches lists fields or has none."""
    branches = [*node.get("anyOf", ()), *node.get("oneOf", ())]
    return (
        ASSERTIONS.intersection(node) <= _PLAIN
        and set(node.get("required", ())) <= node.get("properties", {}).keys()
        and not (branches and node.keys() & {"properties", "items"})
        and all(isinstance(branch, dict) and branch.get("properties") for branch in branches)
    )
