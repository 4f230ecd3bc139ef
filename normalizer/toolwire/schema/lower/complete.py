"""Gives a typeless node the types that it accepts.

    {"enum": ["a"]}  ->  {"type": "string", "enum": ["a"]}        {"minLength": 1}  ->  every type, listed

It cannot narrow, since the list holds every type that the node could accept. Only `assume_types` guesses.
"""

from toolwire.schema.lower.context import Context
from toolwire.schema.model.document import Node
from toolwire.schema.model.keywords import APPLIES_TO, SAYS_TYPE, TYPE_NAMES, TYPED_PLACES, UNIONS
from toolwire.schema.model.typesets import (
    Types,
    as_keyword,
    as_types,
    declared_types,
    is_unconstrained,
    names_of,
)
from toolwire.schema.model.values import type_of
from toolwire.targets import Target


def lacks_type(node: Node, place: str, target: Target) -> bool:
    if not SAYS_TYPE.isdisjoint(node):
        return False
    return (
        (target.needs_types and place in TYPED_PLACES)
        or (target.needs_typed_map_values and place == "additionalProperties")
        or (target.needs_uniform_enums and "enum" in node)
        or (bool(target.allowed_keywords) and not is_unconstrained(node))
    )


def complete(node: Node, place: str, context: Context) -> bool:
    """False if the node turns out to accept no type at all."""
    target = context.target
    is_spared = place == "items" and not (node or node.notes) and target.takes_empty_items
    if is_spared or not lacks_type(node, place, target):
        return True
    may_refer = target.needs_array_items and target.needs_types and not target.takes_empty_items
    types = context.types_of(node)
    if not types:
        return False
    if types == TYPE_NAMES and context.assume_types:
        names = names_of(_guess(node))
        context.log.lossy("type-assumed", node, f"assumed the type {' or '.join(names)}", effect="assumed")
    elif may_refer and is_unconstrained(node):
        node["$ref"] = context.anything_ref
        message = "refers to a definition that accepts any value"
        if context.is_watched(node, "unevaluatedItems"):
            context.log.lossy("type-completed", node, f"{message}, whose `items` count as evaluated")
        else:
            context.log.exact("type-completed", node, message)
        return True
    else:
        names = names_of(types)
        context.log.exact("type-completed", node, f"listed the types that it accepts: {', '.join(names)}")
    node.become({"type": as_keyword(names), **node})
    return True


def accepts_no_type(node: Node, place: str, context: Context) -> bool:
    """A union outside any other is left out of this, since its dead branches are taken for a slip."""
    if place not in UNIONS and not node.keys().isdisjoint(UNIONS):
        return False
    lacks_members = "enum" in node and declared_types(node).isdisjoint(map(type_of, node["enum"]))
    return lacks_members or not context.types_of(node)


def _guess(node: Node) -> Types:
    return as_types([APPLIES_TO[keyword] for keyword in node if keyword in APPLIES_TO] or "string")
