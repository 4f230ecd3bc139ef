"""What every target wants: a valid schema of 2020-12 whose root is an object."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from toolwire_harness.oracles.reference.schemas import patterns
from toolwire_harness.oracles.reference.schemas.walk import Schema
from toolwire_harness.oracles.validators import metaschema_complaint
from toolwire_harness.spec.drafts import ASSERTIONS, LATEST, Draft, Node, named_draft, unknown_to
from toolwire_harness.spec.index import Index, follow
from toolwire_harness.spec.patterns import matcher

_DYNAMIC = ("$dynamicRef", "$recursiveRef", "$recursiveAnchor")
_URI_CHARACTERS = re.compile(r"(?:[\w.~!$&'()*+,;=:@/?#-]|%[0-9A-Fa-f]{2})*", re.ASCII)


def flaws(schema: Schema, knows_nullable: bool) -> Iterator[str]:
    root = schema.root
    if not isinstance(root, dict) or root.get("type") != "object":
        yield "the root lacks `type: object`"
    if complaint := metaschema_complaint(root, LATEST):
        yield complaint
    for node in schema.having("additionalItems"):
        # 2020-12 ignores it, but a provider that reads an older draft does not.
        if complaint := metaschema_complaint(node["additionalItems"], LATEST):
            yield f"in `additionalItems`, {complaint}"
    for node, keyword in schema.dangling:
        yield f"{keyword} {node[keyword]!r} names nothing"
    # 2020-12 leaves a reference undefined if it leads under an unknown keyword.
    subschemas = {id(node) for node in schema.below(root)} if schema.links else set()
    for node in schema.having("$ref"):
        target = schema.target(node)
        if (
            _is_stray_boolean(schema, node["$ref"])
            if isinstance(target, bool)
            else id(target) not in subschemas
        ):
            yield f"$ref {node['$ref']!r} names no schema"
    if not knows_nullable and any(node["nullable"] is True for node in schema.having("nullable")):
        yield "`nullable` is OpenAPI's, and lets no null through"
    if schema.endless():
        yield "a reference comes back to itself without entering the value"
    yield from (f"`{keyword}` needs a dynamic scope" for keyword in _DYNAMIC if schema.having(keyword))
    yield from (
        f"{it!r} is not a regular expression" for it in filter(patterns.is_malformed, schema.patterns)
    )
    for node in schema.having("$schema"):
        if (draft := named_draft(node["$schema"])) is None:
            yield f"{node['$schema']!r} names no known draft"
        elif draft is not LATEST:
            yield from _differences(schema, node, draft)


def doubts(schema: Schema) -> Iterator[str]:
    """What only some validators mind, in a schema without flaws."""
    yield from (f"{it!r} may not be a regular expression" for it in schema.patterns if matcher(it) is None)
    for node in schema.having("additionalItems"):
        if isinstance(node["additionalItems"], dict):
            yield "the rules may hold inside `additionalItems`, which 2020-12 ignores"
    for node in schema.having("$ref"):
        if not _URI_CHARACTERS.fullmatch(node["$ref"]):
            yield f"$ref {node['$ref']!r} is no URI"


def _is_stray_boolean(schema: Schema, ref: str) -> bool:
    """Booleans cannot be told apart, so the place that holds this one is looked for among the subschemas'."""
    pointer = unquote(ref[1:])
    if not ref.startswith("#/") or not isinstance(follow(schema.root, pointer), bool):
        return False
    holder = follow(schema.root, pointer.rpartition("/")[0])
    return not any(at is holder for node in schema.below(schema.root) for _, at, _ in LATEST.slots(node))


def _differences(schema: Schema, declaring: Node, draft: Draft) -> Iterator[str]:
    """An older `$schema` may stand only where the schema is valid in that draft too, and means the same."""
    # The draft's metaschema does not look under `$defs` if that came later, but a provider does.
    for part in (declaring, *(child for _, keyword, child in schema.slots if keyword == "$defs")):
        complaint = metaschema_complaint(part, draft)
        # Only draft 4 tells 1.0 from 1.
        if complaint and not (draft.number == 4 and complaint.endswith('.0 is not of type "integer"')):
            yield f"in draft {draft.number}, {complaint}"
    if schema.links and declaring is schema.root:
        own = Index(declaring, draft)
        in_both = set(map(id, own.nodes)).intersection(map(id, schema.having("$ref")))
        ends = ((own.targets(node), schema.targets(node)) for node in own.nodes if id(node) in in_both)
        if any([*map(id, there)] != [*map(id, here)] for there, here in ends):
            yield f"a reference leads elsewhere in draft {draft.number}"
    for node in schema.below(declaring):
        yield from (
            f"`{word}` differs in draft {draft.number}" for word in sorted(_other_meaning(node, draft))
        )


def _other_meaning(node: Node, draft: Draft) -> set[str]:
    """The keywords that this older draft does not read as 2020-12 does."""
    differing = unknown_to(draft) | {"$dynamicAnchor"}
    if draft.number <= 7:
        differing |= {"dependencies", "$anchor"}
    if draft.number == 4:
        differing.add("$id")
    if draft.number == 2019:
        differing.add("unevaluatedItems")
    if draft.ignores_siblings(node):
        differing |= (ASSERTIONS | {"$id"}) - {"$ref", "additionalItems"}
    return differing & node.keys()
