"""The rules of strict modes that one node can break on its own."""

from toolwire.schema.check.rules import Broken, Node
from toolwire.schema.check.sites import Site
from toolwire.schema.model import strict_refusals
from toolwire.schema.model.keywords import KEYWORDS, is_names
from toolwire.schema.model.typesets import as_types
from toolwire.schema.model.values import type_of
from toolwire.targets import Target

CONSTRAINTS = (
    *("format", "default", "const", "minItems", "multipleOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
)


def _type_names(node: Node) -> list[str]:
    declared = node.get("type")
    if not KEYWORDS["type"].fits(declared):
        return []
    return declared if isinstance(declared, list) else [str(declared)]


def open_object(node: Node, site: Site, target: Target) -> Broken:
    if node.get("additionalProperties") is not False and "object" in _type_names(node):
        return "open-object", "an object must have `additionalProperties: false`"
    return None


def empty_object(node: Node, site: Site, target: Target) -> Broken:
    if site.place and not node.get("properties") and "object" in _type_names(node):
        return "empty-object", "an object below the root must have a property"
    return None


def optional_key(node: Node, site: Site, target: Target) -> Broken:
    required = set(node["required"]) if is_names(node.get("required")) else set()
    for name in node["properties"]:
        if name not in required:
            return "optional-key", f"`required` must list every property, and lacks {name!r}"
    return None


def siblings(node: Node, site: Site, target: Target) -> Broken:
    for keyword, allowed in (("anyOf", target.keywords_with_union), ("$ref", target.keywords_with_ref)):
        if allowed and keyword in node and (refused := node.keys() - allowed):
            return "union-sibling", f"`{min(map(str, refused))}` may not stand beside `{keyword}`"
    return None


def untyped_branch(node: Node, site: Site, target: Target) -> Broken:
    if any(type(branch) is dict and type(branch.get("type")) is not str for branch in node["anyOf"]):
        return "untyped", "each branch of `anyOf` must name one `type` itself"
    return None


def type_list(node: Node, site: Site, target: Target) -> Broken:
    if type(node["type"]) is list:
        if target.refuses_type_lists:
            return "type-list", "`type` must name one type"
        if "object" in node["type"] or "array" in node["type"]:
            return "type-list", "a list of types may not hold `object` or `array`"
    return None


def member(node: Node, site: Site, target: Target) -> Broken:
    members = node["enum"] if type(node.get("enum")) is list else []
    members = [*members, node["const"]] if "const" in node else members
    if node.get("enum") == []:
        return "enum-type", "`enum` has no members"
    if (names := _type_names(node)) and not as_types(names).issuperset(map(type_of, members)):
        return "enum-type", "a member is not of the declared type"
    return next(filter(None, (strict_refusals.of_member(one, target) for one in members)), None)


def literal_name(node: Node, site: Site, target: Target) -> Broken:
    for name in node["properties"]:
        if strict_refusals.of_literal(name, target):
            return "property-name", f"the name {name!r} holds a character that the target refuses"
    return None


def constraint(node: Node, site: Site, target: Target) -> Broken:
    kinds = _type_names(node)
    kind = kinds[0] if len(kinds) == 1 else ""
    for keyword in CONSTRAINTS:
        is_well_formed = keyword in node and (keyword == "default" or KEYWORDS[keyword].fits(node[keyword]))
        if is_well_formed and (
            refused := strict_refusals.of_constraint(keyword, node[keyword], kind, target)
        ):
            return refused
    return None
