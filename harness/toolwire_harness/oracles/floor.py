"""The floor of a malformed schema: the arguments that every fair repair of it must accept.

A node with a malformed constraint accepts nothing. A stricter subschema makes a stricter schema except under
`not`, `if`, `oneOf` and `contains`, so a node that holds a doubtful part there accepts nothing too. What the floor
accepts thus owes nothing to a guess. What such a constraint plainly means is for the `intent` law.
"""

import json
from collections import defaultdict
from itertools import product

from toolwire_harness.oracles.losses.meaning import read_as_older_draft
from toolwire_harness.oracles.validators import metaschema_complaint
from toolwire_harness.spec.drafts import (
    ANNOTATIONS,
    DEFINITIONS,
    IN_PLACE,
    LATEST,
    LISTS,
    MAPS,
    REVERSING,
    Draft,
    Node,
)
from toolwire_harness.spec.index import Index, reachable
from toolwire_harness.spec.patterns import matcher

_HARMLESS = ANNOTATIONS | {"$id", "id", "$anchor", "$dynamicAnchor", "$vocabulary", *DEFINITIONS}
_BOUND_OF = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_NULL_BLOCKERS = IN_PLACE | {"enum", "const", "$ref", "$dynamicRef", "$recursiveRef"}


def lower_to_floor(index: Index, *, honour_nullable: bool) -> None:
    """Rewrite the schema in place. With `honour_nullable`, a plainly nullable type takes null."""
    draft = index.draft
    closed = index.endless() + index.disputed()
    # A reference may lead to a map of properties, which must not be mended as if it were a schema.
    maps = {id(node[keyword]) for node in index.nodes for keyword in MAPS & node.keys()}
    closed += [
        n for n in index.nodes for t in index.targets(n) if not isinstance(t, dict | bool) or id(t) in maps
    ]
    for node, keyword in (*product(closed, draft.references), *index.dangling):
        node.pop(keyword, None)
    doubtful = {id(node) for node in closed} | {id(node) for node, _ in index.dangling}
    for node in (node for node in index.nodes if id(node) not in maps):
        before = json.dumps(node)
        if draft is LATEST:
            read_as_older_draft(node)
        _replace_non_schemas(node, draft, doubtful)
        if _drop_malformed(node, draft):
            closed.append(node)
        if node.get("nullable") is True or json.dumps(node) != before:
            doubtful.add(id(node))
        if honour_nullable and node.get("nullable") is True:
            _add_null(node)
    doubtful |= set(map(id, _users(index, doubtful)))
    closed += [it for it in index.nodes if not doubtful.isdisjoint(map(id, draft.children(it, REVERSING)))]
    for node in closed:
        node.setdefault("allOf", []).append({"not": {}})


def _add_null(node: Node) -> None:
    if isinstance(node.get("type"), str) and node["type"] != "null" and _NULL_BLOCKERS.isdisjoint(node):
        node["type"] = [node["type"], "null"]


def _replace_non_schemas(node: Node, draft: Draft, doubtful: set[int]) -> None:
    for keyword, container, key in list(draft.slots(node)):
        child = container[key]
        if isinstance(child, dict) or (isinstance(child, bool) and draft.number > 4):
            continue
        if isinstance(child, bool) and keyword in ("additionalProperties", "additionalItems"):
            continue
        container[key] = {} if child is True else {"not": {}}
        doubtful.add(id(container[key]))


def _drop_malformed(node: Node, draft: Draft) -> bool:
    """Whether a constraint was among them."""
    malformed = [keyword for keyword in node if not _well_formed(node, keyword, draft)]
    dropped = {keyword: node.pop(keyword) for keyword in malformed}
    # Draft 3 marked a property as required on the property itself.
    for name, field in node.get("properties", {}).items():
        if isinstance(field, dict) and field.get("required") is True and name not in node.get("required", ()):
            node.setdefault("required", []).append(name)
    is_marked = isinstance(dropped.get("required"), bool)
    return bool(dropped.keys() - _HARMLESS - ({"required"} if is_marked else set()))


def _well_formed(node: Node, keyword: str, draft: Draft) -> bool:
    """Whether this one keyword is, leaving its subschemas to their own turn."""
    value = node[keyword]
    if keyword == "pattern":
        return isinstance(value, str) and matcher(value) is not None
    if keyword == "patternProperties" and isinstance(value, dict):
        return all(matcher(pattern) is not None for pattern in value)
    if keyword in draft.applicators:
        if keyword in MAPS and isinstance(value, dict):
            value = {name: child if isinstance(child, list) else {} for name, child in value.items()}
        elif keyword in LISTS and isinstance(value, list):
            value = [{} for _ in value]
        elif isinstance(value, dict):
            value = {}
    alone = {keyword: value}
    if keyword in _BOUND_OF and _BOUND_OF[keyword] in node:
        alone[_BOUND_OF[keyword]] = 0
    return metaschema_complaint(alone, draft) is None


def _users(index: Index, doubtful: set[int]) -> list[Node]:
    """Whatever applies a doubtful node is doubtful too."""
    users, applied = defaultdict(list), index.draft.applicators.difference(DEFINITIONS)
    for node in index.nodes:
        for child in index.draft.children(node, applied) + index.possible_targets(node):
            users[id(child)].append(node)
    return reachable([user for it in doubtful for user in users[it]], lambda node: users[id(node)])
