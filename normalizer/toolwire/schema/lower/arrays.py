"""Gives an array the `items` that the target wants.

    {"prefixItems": [A, B], "items": false}  ->  {"prefixItems": [A, B], "maxItems": 2}
    and where tuples are refused             ->  {"items": {"anyOf": [A, B]}, "maxItems": 2}

`items` starts after the tuple, so it must widen to cover the slots whenever they go or are ignored.
"""

from toolwire.schema.lower import booleans
from toolwire.schema.lower.context import Context
from toolwire.schema.model.document import Node, Schema, is_exact
from toolwire.schema.model.keywords import ASSERTIONS, PROSE, TYPE_NAMES
from toolwire.schema.model.typesets import declared_types, is_unconstrained
from toolwire.schema.model.values import distinct
from toolwire.schema.prose.wording import described_as


def fit_items(node: Node, context: Context) -> None:
    target = context.target
    if "items" not in node and "prefixItems" not in node and not target.needs_array_items:
        return
    order = list(node)
    covered = "prefixItems" in node and target.items_cover_prefix
    if node.get("items") is False and (covered or booleans.is_refused("items", target)):
        _end_after_tuple(node, context)
    if "prefixItems" in node and (target.refuses("prefixItems") or (covered and target.closes_by_default)):
        _end_before_false_slot(node, context)
        _fold_tuple(node, context)
    elif covered and not _is_anything(node.get("items", True), context):
        _drop_items(node, context)
    if (
        target.needs_array_items
        and "items" not in node
        and "type" in node
        and "array" in declared_types(node)
    ):
        node["items"] = Node(node.origin)
        node.become({keyword: node[keyword] for keyword in order if keyword in node} | node)
        if context.is_watched(node, "unevaluatedItems"):
            context.log.lossy("items-added", node, "added `items`, which `unevaluatedItems` counts")
        else:
            context.log.exact("items-added", node, "added `items` that accept anything")


def _end_after_tuple(node: Node, context: Context) -> None:
    del node["items"]
    length = len(node.get("prefixItems", ()))
    node["maxItems"] = min(length, node.get("maxItems", length))
    context.log.exact("boolean-schema", node, "`items: false` became `maxItems`")
    if context.target.needs_ordered_bounds and node.get("minItems", 0) > node["maxItems"]:
        lost, message = node.take(["minItems"]), "removed `minItems`, which no array could meet"
        context.log.lossy("keyword-dropped", node, message, context.note(lost, lost))


def _end_before_false_slot(node: Node, context: Context) -> None:
    """A slot that takes nothing would vanish among the others in one `items`."""
    length = next((at for at, slot in enumerate(node["prefixItems"]) if slot is False), None)
    if length is not None and node.get("minItems", 0) <= length < node.get("maxItems", length + 1):
        node["maxItems"] = length
        context.log.exact("boolean-schema", node, "a slot that is `false` became `maxItems`")


def _ends_with_tuple(node: Node) -> bool:
    return bool(node.get("maxItems", float("inf")) <= len(node["prefixItems"]))


def _is_anything(schema: Schema, context: Context) -> bool:
    if isinstance(schema, bool):
        return schema
    asserted = ASSERTIONS.intersection(schema)
    if context.target.needs_types and (schema.keys() - asserted - PROSE or context.assume_types):
        # Completion would turn it into a union or a guess, in which no provider could see "anything".
        return False
    if asserted == {"$ref"}:
        return context.is_anything(schema["$ref"])
    listed = asserted == {"type"} and declared_types(schema) == TYPE_NAMES
    return not asserted or (listed and not context.target.needs_array_items)


def _drop_items(node: Node, context: Context) -> None:
    lost = node.take(["items"])
    message = "removed `items`, which the target would also apply to the tuple's slots"
    if _ends_with_tuple(node):
        context.log.exact("keyword-dropped", node, message)
    else:
        note = context.note(lost, lost).replace("Items", "Later items", 1)
        if text := described_as(lost["items"], context.definitions):
            note = note if text in note else f"{note} Each of them: {text}".lstrip()
        context.log.lossy("keyword-dropped", node, message, note)


def _fold_tuple(node: Node, context: Context) -> None:
    note = context.note(node, ["prefixItems", "items"])
    slots = node["prefixItems"] + ([] if _ends_with_tuple(node) else [node.get("items", True)])
    del node["prefixItems"]
    kinds = distinct(slots)
    if any(map(is_unconstrained, kinds)):
        if context.target.closes_by_default and "items" in node:
            node["items"] = Node(node.origin)  # It would be added again, but out of its place.
        else:
            node.pop("items", None)
    else:
        node["items"] = (
            kinds[0] if len(kinds) == 1 and kinds[0] is not False else Node(node.origin, {"anyOf": kinds})
        )
    if len(kinds) == 1 and all(map(is_exact, slots)):
        context.log.exact("keyword-translated", node, "`prefixItems` became `items`")
    else:
        context.log.lossy(
            "keyword-translated", node, "`prefixItems` became `items` that take any of its slots", note
        )
