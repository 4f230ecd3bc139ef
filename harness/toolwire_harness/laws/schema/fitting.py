"""The part of `necessity` that holds a cut to the order in which docs/schemas.md gives parts up.

It cuts the unlimited rewrite ever further, in that order. The wire schema has to keep all of the first cut that fits.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.laws.law import Problem
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import Losses
from toolwire_harness.oracles.losses.outline import asserted
from toolwire_harness.oracles.reference.schemas import first_fault
from toolwire_harness.spec.drafts import ASSERTIONS, LATEST, Node
from toolwire_harness.spec.index import Index
from toolwire_harness.trials.targets import settings_of

_LONGEST = 1_900  # characters; in a longer schema, a cut may bring words that take room again
_USEFUL = {"description", "default", "format"}
_STRUCTURE = ASSERTIONS - {"additionalItems"} | {"$defs"}
_SHORTEST_DESCRIPTION, _LEAST_BULK, _MOST_IN_ORDER = 60, 200, 12
_PLAIN_ROOT = {"type", "properties", "required", "additionalProperties", "$defs"}
# It stands for a part that may go. Every target takes it, and nothing is owed for it.
_STUB = {"type": "null"}
# These are counted where they stand, and give way to no cut below them.
_PLAIN_HOLDERS = {"properties", "items", "anyOf", "$defs"}


def check_fitting(facts: SchemaFacts, losses: Losses) -> Iterator[Problem]:
    if len(facts.text) > _LONGEST or not losses.trimmed or not _is_plain(facts.trial.schema):
        return
    target, roomy = facts.trial.target, losses.roomy
    fault = first_fault(text := dumps(roomy), target)
    if (
        fault is None
        or fault.setting not in _CUTS
        or first_fault(text, target.replace(**{fault.setting: None}))
    ):
        return
    # The words of a cut for another limit take bytes too.
    if fault.setting != "max_bytes" and target.max_bytes and target.max_bytes < 2 * len(text):
        return
    for cut in map(_in_use, _CUTS[fault.setting](clone(roomy), getattr(target, fault.setting))):
        if first_fault(dumps(cut), target) is None:
            for keyword, value in sorted(_contents(cut) - _contents(facts.wire_schema)):
                if keyword != "description" or value not in losses.words:
                    yield Problem(
                        "cut", f"`{keyword}` {value[:100]} was cut, though it fits within {fault.setting}."
                    )
            return


def check_recursion(facts: SchemaFacts) -> Iterator[Problem]:
    """Where recursion is refused, a parameter still has the fields of its definition. The cut comes below them."""
    root, target = facts.trial.schema, facts.trial.target
    if not (target.refuses_recursion or target.refuses("$ref")) or target.refuses("properties"):
        return
    if settings_of(target) or len(facts.text) > _LONGEST or not _is_plain_object(root):
        return
    index, kept = facts.original.written.index, facts.wire_schema.get("properties", {})
    for name, field in index.root["properties"].items():
        is_reference = isinstance(field, dict) and field.keys() == {"$ref"}
        is_cut = isinstance(kept.get(name), dict) and kept[name].keys().isdisjoint(("properties", "$ref"))
        if is_reference and is_cut and any(map(_is_plain_object, index.targets(field))):
            yield Problem("cut", f"The parameter {name!r} was cut back before it recurs.")


def _is_plain_object(node: Any) -> bool:
    is_object = (
        isinstance(node, dict) and node.get("type") == "object" and isinstance(node.get("properties"), dict)
    )
    return is_object and asserted(node) <= _PLAIN_ROOT


def _nearest_first(root: Node) -> Iterator[Node]:
    """The nodes that are in use. A node may be changed before the walk goes on below it."""
    index, pending = Index(root, LATEST), [root]
    for node in pending:
        yield node
        inner = [
            place[key] for keyword, place, key in LATEST.slots(node) if keyword != "$defs"
        ] + index.targets(node)
        pending += [it for it in inner if isinstance(it, dict) and not any(it is seen for seen in pending)]


def _in_use(root: Node) -> Node:
    """Without unused definitions."""
    referred = {node.get("$ref") for node in _nearest_first(root)}
    used = {name: body for name, body in root.get("$defs", {}).items() if f"#/$defs/{name}" in referred}
    return {keyword: value for keyword, value in root.items() if keyword != "$defs"} | (
        {"$defs": used} if used else {}
    )


def _is_plain(schema: Any) -> bool:
    """Whether the references, if there are any, stay as they are written."""
    nodes = Index(schema, LATEST).nodes
    return all(
        node.keys().isdisjoint(("definitions", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"))
        and ("$defs" not in node or node is schema)
        and ("$ref" not in node or (len(node) == 1 and str(node["$ref"]).removeprefix("#/$defs/").isalnum()))
        for node in nodes
    )


def _contents(root: Node) -> Counter[tuple[str, str]]:
    """The names and values in the nodes that are in use. Of a description, only its start."""
    found = Counter[tuple[str, str]]()
    for node in (node for node in _nearest_first(root) if node != _STUB):
        found.update(
            (keyword, name) for keyword in ("properties", "required") for name in node.get(keyword, ())
        )
        for keyword in node.keys() - LATEST.applicators - {"$ref", "$schema", "required"}:
            value = node[keyword]
            start = (
                " ".join(value[: _SHORTEST_DESCRIPTION - 10].split()) if keyword == "description" else None
            )
            found[keyword, dumps(value) if start is None else start] += 1
    return found


def _keep(nodes: list[Node], keywords: frozenset[str]) -> None:
    for node in nodes:
        for keyword in node.keys() - keywords:
            del node[keyword]


def _for_bytes(root: Node, _: int) -> Iterator[Node]:
    nodes = Index(root, LATEST).nodes
    yield root
    _keep(nodes, _STRUCTURE | _USEFUL)
    yield root
    for node in nodes:
        if len(node.get("description", "")) > _SHORTEST_DESCRIPTION:
            node["description"] = node["description"][: _SHORTEST_DESCRIPTION - 1] + "…"
    yield root
    is_flat = asserted(root) <= _PLAIN_ROOT and not isinstance(root.get("additionalProperties"), dict)
    fields = list(root.get("properties", {}).values())[:_MOST_IN_ORDER] if is_flat else []
    nearest = [root, *(field for field in fields if isinstance(field, dict))]
    for count in reversed(range(len(nearest) + 1)):
        _keep([node for node in nodes if not any(node is near for near in nearest[:count])], _STRUCTURE)
        yield root
    leaves: Node = {}
    for name, field in zip(root.get("properties", ()), fields, strict=False):
        if not isinstance(field, dict) or "type" not in field or field.keys() & {*LATEST.applicators, "$ref"}:
            break
        leaves[name] = {keyword: value for keyword, value in field.items() if len(dumps(value)) < _LEAST_BULK}
    while leaves:
        required = [
            name for name in root.get("required", ()) if name in leaves or name not in root["properties"]
        ]
        yield {"type": "object", "properties": leaves, "required": required, "additionalProperties": True}
        leaves.popitem()


def _for_depth(root: Node, limit: int) -> Iterator[Node]:
    def within(node: Any, level: int) -> Any:
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            definition = root["$defs"][node["$ref"].rpartition("/")[2]]
            return (
                node if '"properties"' not in (text := dumps(definition)) and '"$ref"' not in text else _STUB
            )
        if "properties" in node and level > limit:
            return _STUB
        inner = {name: within(field, level + 1) for name, field in node.get("properties", {}).items()}
        rest = {"items": within(node["items"], level)} if "items" in node else {}
        rest |= {"anyOf": [within(branch, level) for branch in node["anyOf"]]} if "anyOf" in node else {}
        return node | rest | ({"properties": inner} if inner else {})

    if _has_plain_holders(root):
        yield within(root, 1)


def _for_properties(root: Node, limit: int) -> Iterator[Node]:
    """Each object in turn keeps as many as there is room for, and its required ones first."""
    if not _has_plain_holders(root):
        return
    for node in _nearest_first(root):
        fields, required = node.get("properties", {}), node.get("required", [])
        for name in sorted(fields, key=lambda name: name not in required)[limit:]:
            del fields[name]
            required[:] = [other for other in required if other != name]
            node["additionalProperties"] = True
        limit -= len(fields)
    yield root


def _has_plain_holders(root: Node) -> bool:
    nodes = Index(root, LATEST).nodes
    held = (
        keyword
        for node in nodes
        for keyword, place, key in LATEST.slots(node)
        if isinstance(place[key], dict)
    )
    return _PLAIN_HOLDERS.issuperset(held)


_CUTS: dict[str, Callable[[Node, int], Iterator[Node]]] = {
    "max_bytes": _for_bytes,
    "max_depth": _for_depth,
    "max_properties": _for_properties,
}
