"""Says outright what is open, for a target that closes all else.

    {"type": "object"}  ->  {"type": "object", "additionalProperties": true}
    {"type": "array", "maxItems": 3}  ->  {"type": "array", "maxItems": 3, "items": {}}

To a validator these add nothing, so they are exact. An object that lists its properties stays as it is, unless
some other schema may declare more keys for the same value.
"""

from bisect import bisect_left

from toolwire.schema.lower.context import Context
from toolwire.schema.model import closing, grammar_refusals
from toolwire.schema.model.document import Document, Node, is_exact
from toolwire.schema.model.keywords import IN_PLACE, descendants

_NAMING = closing.NAME_KEYS | {"then", "else", "anyOf", "oneOf"}


def open_map(node: Node, context: Context) -> None:
    # What will be opened in any case is opened now, while its fields can still be restated as they were written.
    if context.target.closes_by_default and (
        grammar_refusals.lacks_other_keys(node) or (node.lost_names and closing.is_tolerant(node))
    ):
        open_object(node, context)
    if context.target.needs_typed_map_values and node.get("additionalProperties") == {}:
        node.exact &= node["additionalProperties"].exact
        node["additionalProperties"] = True
        context.log.exact("type-completed", node, "`additionalProperties: {}` became `true`")


def give_items(node: Node, context: Context) -> None:
    if context.target.closes_by_default and grammar_refusals.lacks_items(node):
        node["items"] = Node(node.origin)
        _record("items-added", node, "added `items` that accept anything", "unevaluatedItems", context)


def open_object(node: Node, context: Context) -> None:
    if context.target.closes_by_default and "additionalProperties" not in node:
        node["additionalProperties"] = True
        _record("object-opened", node, "said that other keys are allowed", "unevaluatedProperties", context)


def note_loss(node: Node, lost: Node, context: Context) -> None:
    """These keywords have gone, and the keys that they name must still get through."""
    node.lost_names |= any(lost[keyword] is not False for keyword in _NAMING.intersection(lost))
    if not lost.keys().isdisjoint(("minProperties", "dependentRequired")) and "properties" in node:
        open_object(node, context)


def declare_prefixes(node: Node, lost: Node, context: Context) -> None:
    """llama.cpp takes no other key that is the start of a listed name, so those that `lost` names are listed."""
    is_open = node.get("additionalProperties", True) is True and "patternProperties" not in node
    if not (context.target.open_name_pattern and is_open and (listed := sorted(node.get("properties", ())))):
        return
    for part in descendants(lost, IN_PLACE):
        for name in (*part.get("properties", ()), *part.get("required", ())):
            at = bisect_left(listed, name)
            if name not in node["properties"] and at < len(listed) and listed[at].startswith(name):
                node["properties"] = node["properties"] | {name: True}
                context.log.exact("object-opened", node, f"declared {name!r}, the start of another name")


def open_shared(document: Document, context: Context) -> None:
    """Runs last, on lowered nodes, which stand in one place each and so can be changed where they stand."""
    schemas = document.everything()
    nodes = [node for schema in schemas.values() for node in descendants(schema)]
    if not any(map(closing.is_tolerant, nodes)):
        return
    for node in closing.wrongly_closed(schemas, [node for node in nodes if node.lost_names]):
        assert isinstance(node, Node)
        open_object(node, context)


def note_variants(root: Node, branches: list[Node]) -> None:
    """Flattening declares each variant's fields, but not its other keys, nor what it adds to the root's fields."""
    root.lost_names |= not all(_is_declared_whole(branch, root) for branch in branches)


def _is_declared_whole(branch: Node, root: Node) -> bool:
    fields, own = branch.get("properties", {}), root.get("properties", {})
    shared = (fields[name] for name in fields.keys() & own.keys())
    return (
        branch.exact
        and branch.keys().isdisjoint((*closing.NAME_KEYS, "$ref", "dependentRequired", "minProperties"))
        and branch.get("additionalProperties", False) is False
        and bool(own or fields or "additionalProperties" in branch)
        and not any(closing.is_structured(it) or not is_exact(it) for it in shared)
    )


def _record(code: str, node: Node, message: str, watcher: str, context: Context) -> None:
    if watcher in context.keywords_used and not context.target.refuses(watcher):
        context.log.lossy(code, node, f"{message}, which `{watcher}` counts")
    else:
        context.log.exact(code, node, message)
