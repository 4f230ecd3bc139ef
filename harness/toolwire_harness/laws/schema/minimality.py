"""What conforms comes back equal. Elsewhere key order, descriptions and parameter names survive."""

from collections.abc import Iterator
from typing import Any

from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.law import Law, Problem
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.laws.schema.survival import ModelText, in_use, parameters
from toolwire_harness.oracles.allowances import changes_only
from toolwire_harness.oracles.reference.schemas import first_fault
from toolwire_harness.spec.drafts import IN_PLACE, Node
from toolwire_harness.trials.targets import settings_of

_COMPOSITE = IN_PLACE | {"$ref", "$dynamicRef", "$recursiveRef", "enum", "const"}
_DEPENDS_ON_PLACE = ('"$', '"id"', '"definitions"', '"nullable"')
_LIMIT_CODES = ("too-large", "too-deep", "too-many-properties", "too-many-paths", "wide-object")
_SURELY_FITS = 20_000


def _check(facts: SchemaFacts) -> Iterator[Problem]:
    if not facts.changed and not facts.outcome.changes:
        return
    if not facts.violations:
        if not _allowed(facts):
            yield Problem(
                "needless", "The schema already conforms, but did not come back equal and unremarked."
            )
        return
    # Without its guidance there is no telling what a subject kept, and a limit may cost anything.
    if facts.outcome.guidance is None or facts.original.written.flaw or _pressed(facts):
        return
    if not isinstance(facts.trial.schema, dict) or not isinstance(facts.wire_schema, dict):
        return
    text = ModelText(facts.wire, facts.outcome.guidance)
    for node, name in parameters(facts.original.written.index):
        if not text.names(name) and in_use(facts, node, name):
            yield Problem("name lost", f"The parameter {name!r} is in neither the schema nor the guidance.")
    yield from _unused_definitions(facts, facts.original.written.index.root, facts.wire_schema)
    if facts.evidence.accepted:
        yield from _survivors(facts, facts.trial.schema, facts.wire_schema, text)
        yield from _untouched(facts, facts.trial.schema, facts.wire_schema)


def _unused_definitions(facts: SchemaFacts, before: Node, after: Node) -> Iterator[Problem]:
    """One that nothing refers to was put there for a reader."""
    if "$defs" not in before or not facts.outcome.lossless or facts.trial.target.refuses("$ref"):
        return
    index = facts.original.written.index
    referred = [target for node in index.nodes for target in index.possible_targets(node)]
    for name, body in before["$defs"].items() if isinstance(before["$defs"], dict) else ():
        is_unused = f"/{name}" not in facts.text and not any(body is target for target in referred)
        if is_unused and name.isascii() and name.isalnum() and name not in after.get("$defs", ()):
            yield Problem("definition lost", f"The unused definition {name!r} is gone.")


def _allowed(facts: SchemaFacts) -> bool:
    kinds, original, wire = facts.bench.subject.terms.allowed, facts.original.written, facts.wire
    return (
        bool(kinds)
        and not original.flaw
        and not wire.flaw
        and changes_only(kinds, original.index, wire.index)
    )


def _pressed(facts: SchemaFacts) -> bool:
    if settings_of(facts.trial.target) or len(facts.text) > _SURELY_FITS:
        return True
    return any(violation.code in _LIMIT_CODES for violation in facts.violations)


def _shared_properties(before: Node, after: Node) -> list[tuple[str, Any, Any]]:
    old, new = before.get("properties"), after.get("properties")
    if not isinstance(old, dict) or not isinstance(new, dict):
        return []
    return [(name, child, new[name]) for name, child in old.items() if name in new]


def _in_order(before: Node, after: Node) -> bool:
    return [key for key in before if key in after] == [key for key in after if key in before]


def _survivors(facts: SchemaFacts, before: Any, after: Any, text: ModelText) -> Iterator[Problem]:
    """Compare a node with its counterpart, and go on through the properties that both declare."""
    if not isinstance(before, dict) or not isinstance(after, dict) or "$ref" in before:
        return
    description = before.get("description")
    if description and not text.says(description):
        yield Problem("description lost", f"This description is gone: {description[:100]!r}")
    # Where nodes are merged, no order is the original's.
    if not _COMPOSITE.isdisjoint(before):
        return
    shared = _shared_properties(before, after)
    # A keyword whose value is of another kind, such as a tuple's `items`, is a new one under the old name.
    keywords = {key: None for key, value in before.items() if type(value) is type(after.get(key))}
    if isinstance(before.get("items"), list):
        # The tuple takes this name; a draft that writes tuples so has ignored whatever stood under it.
        keywords.pop("prefixItems", None)
    if not _in_order(keywords, after):
        yield Problem("keyword order", f"The keywords {list(before)} came back as {list(after)}.")
    if shared and not _in_order(before["properties"], after["properties"]):
        yield Problem("property order", f"The properties {list(before['properties'])[:20]} changed order.")
    for _, old, new in shared:
        if old != new:
            yield from _survivors(facts, old, new, text)


def _untouched(facts: SchemaFacts, before: Node, after: Node) -> Iterator[Problem]:
    """A parameter that would conform on its own needs no change."""
    if not _COMPOSITE.isdisjoint(before) or "patternProperties" in before:
        return
    for name, old, new in _shared_properties(before, after):
        text = dumps(old)
        if text == dumps(new) or any(mark in text for mark in _DEPENDS_ON_PLACE):
            continue
        alone = {key: before[key] for key in ("$schema",) if key in before}
        alone |= {"type": "object", "properties": {name: old}}
        if name in before.get("required", ()) and '"$ref"' in facts.text:
            # Among references, a required parameter can be what keeps the root from ending.
            alone |= {"required": [name], "properties": {name: old, f"{name}_": {"$ref": "#"}}}
        if first_fault(dumps(alone), facts.trial.target) is None:
            yield Problem("touched", f"The parameter {name!r} conforms, but was rewritten.")


LAW = Law("minimality", _check, shrink_schema, store_schema)
