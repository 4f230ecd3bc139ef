"""The rules of grammar engines: those that one node can break on its own, and the one on shared objects."""

from typing import Any

from toolwire.jsonio import pointers
from toolwire.records import Violation
from toolwire.schema.check.rules import Broken, Node
from toolwire.schema.check.sites import Site
from toolwire.schema.model import closing, grammar_refusals
from toolwire.schema.model.keywords import ASSERTIONS, KEYWORDS, SAYS_TYPE, subschemas
from toolwire.targets import Target


def value(node: Node, site: Site, target: Target) -> Broken:
    for keyword in grammar_refusals.VALUED:
        if keyword in node and (broken := grammar_refusals.of_value(node, keyword, target)):
            return broken
    return None


def contradiction(node: Node, site: Site, target: Target) -> Broken:
    well_formed = all(KEYWORDS[key].fits(value) for key, value in node.items() if key in KEYWORDS)
    if well_formed and (keywords := grammar_refusals.contradicting(node)):
        return "contradiction", f"with `{keywords[0]}` beside it, this schema may accept nothing"
    return None


def lone_union(node: Node, site: Site, target: Target) -> Broken:
    if len(asserted := ASSERTIONS.intersection(node)) > 1:
        return (
            "union-sibling",
            f"{', '.join(f'`{key}`' for key in sorted(asserted))} may not stand side by side",
        )
    return None


def unstated(node: Node, site: Site, target: Target) -> Broken:
    if grammar_refusals.lacks_other_keys(node):
        return "closed-object", "without `additionalProperties` the target allows no other keys"
    if grammar_refusals.lacks_items(node):
        return "array-items", "without `items` the target allows no items here"
    return None


def untyped_map_value(node: Node, site: Site, target: Target) -> Broken:
    values = node["additionalProperties"]
    if type(values) is dict and SAYS_TYPE.isdisjoint(values):
        return "untyped", "the schema of other keys must be `true`, or have `type`, a union or `$ref`"
    return None


def open_name(node: Node, site: Site, target: Target) -> Broken:
    if names := grammar_refusals.names_refused_when_open(node, target):
        return "open-name", f"an object that allows other keys may not list {names[0]!r}"
    return None


def wide_object(node: Node, site: Site, target: Target) -> Broken:
    if names := grammar_refusals.surplus_names(node, target):
        return "wide-object", f"the object lists {len(names):,} properties too many"
    return None


def required_alone(node: Node, site: Site, target: Target) -> Broken:
    return (
        None if "properties" in node else ("undeclared-required", "`required` needs `properties` beside it")
    )


def of_shared_objects(definitions: dict[str, Any]) -> list[Violation]:
    """For a schema that is well formed."""
    wrong = set(map(id, closing.wrongly_closed(definitions)))
    places = [(definitions["#"], "")] if wrong else []
    for node, pointer in places:
        children = subschemas(node) if isinstance(node, dict) else ()
        places += [(child, pointers.to_subschema(pointer, keyword, key)) for keyword, key, child in children]
    message = "another schema names keys of this object, so it must say that it allows other keys"
    return [
        Violation("closed-object", pointers.shown(at), message) for node, at in places if id(node) in wrong
    ]
