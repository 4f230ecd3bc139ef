"""The rules that one node can break on its own, each as one test. `rulebook.py` says when each runs."""

from collections.abc import Callable
from typing import Any

from toolwire.records import Violation
from toolwire.schema.check.sites import Site, pointer_of
from toolwire.schema.model import patterns
from toolwire.schema.model.drafts import DRAFT_4
from toolwire.schema.model.grammar_refusals import names_type
from toolwire.schema.model.keywords import (
    APPLIES_TO,
    ASSERTIONS,
    KEYWORDS,
    PROSE,
    RANGES,
    SAYS_TYPE,
    TYPE_NAMES,
    TYPED_PLACES,
    UNIONS,
    is_names,
    is_number,
)
from toolwire.schema.model.typesets import Types, anything_definition, applies, as_types
from toolwire.schema.model.values import is_texts, type_of
from toolwire.targets import Target

_UNIONS = frozenset(UNIONS)
_RANGE_ENDS = frozenset[str]().union(*RANGES)
TYPE_AND_PROSE = PROSE | {"type"}
_UNIONS_AND_PROSE = _UNIONS | PROSE

Node = dict[str, Any]
Broken = tuple[str, str] | None
Test = Callable[[Node, Site, Target], Broken]


def _types(node: Node) -> Types:
    """The declared types; none where `type` is absent or malformed."""
    return as_types(node["type"]) if KEYWORDS["type"].fits(node.get("type")) else frozenset()


def _listed(keywords: Any) -> str:
    return ", ".join(f"`{keyword}`" for keyword in sorted(map(str, keywords)))


def _branches(node: Node) -> list[Node]:
    unions = [node[union] for union in UNIONS if type(node.get(union)) is list]
    return [branch for union in unions for branch in union if type(branch) is dict]


def of_root(root: Any, target: Target) -> list[Violation]:
    if type(root) is not dict:
        return [Violation("root-type", "", "the root must be an object with `type: object`")]
    found = []
    if root.get("type") != "object":
        found.append(Violation("root-type", "", "the root must have `type: object`"))
    if not target.root_refuses.isdisjoint(root):
        for keyword in sorted(target.root_refuses.intersection(root)):
            found.append(
                Violation("root-keyword", pointer_of(None, keyword), f"`{keyword}` may not stand at the root")
            )
    if target.root_needs_properties and "properties" not in root:
        found.append(Violation("root-properties", "", "the root must have `properties`"))
    return found


def not_an_object(site: Site, target: Target) -> Broken:
    if site.place == "dependencies" and is_names(site.node):
        return None
    if type(site.node) is not bool:
        return "malformed", "a schema is an object or a boolean"
    if site.place in TYPED_PLACES and (target.refuses_boolean_schemas or target.needs_types):
        return "boolean-schema", "this schema must be an object, not a boolean"
    if site.scope.draft is DRAFT_4 and site.place not in ("additionalProperties", "additionalItems"):
        return "draft", "draft 4 has no boolean schemas"
    return None


def untyped(node: Node, site: Site, target: Target) -> Broken:
    if not node and site.place == "items" and target.takes_empty_items:
        return None
    if site.place in TYPED_PLACES and SAYS_TYPE.isdisjoint(node):
        return "untyped", "this schema has no `type`, union or `$ref`"
    return None


def nullable(node: Node, site: Site, target: Target) -> Broken:
    if node["nullable"] is True:
        return "nullable", "`nullable: true` is OpenAPI, and lets no null through in JSON Schema"
    return None


def pattern(node: Node, site: Site, target: Target) -> Broken:
    return patterns.refusal(node["pattern"], target)


def type_beside_union(node: Node, site: Site, target: Target) -> Broken:
    if ("type" in node) + ("anyOf" in node) + ("oneOf" in node) + ("$ref" in node) > 1:
        return "type-beside-union", f"{_listed(node.keys() & SAYS_TYPE)} may not stand side by side"
    return None


def shared_with_branch(node: Node, site: Site, target: Target) -> Broken:
    free = _UNIONS if target.needs_bare_unions else _UNIONS_AND_PROSE
    if free.issuperset(node):
        return None
    own = node.keys() - free
    if shared := {keyword for branch in _branches(node) for keyword in branch if keyword in own}:
        return "shared-keyword", f"both this schema and a branch of its union have {_listed(shared)}"
    return None


def union_sibling(node: Node, site: Site, target: Target) -> Broken:
    own = next(keyword for keyword in (*UNIONS, "$ref") if keyword in node)
    if siblings := node.keys() - PROSE - {own}:
        return "union-sibling", f"{_listed(siblings)} may not stand beside a union or `$ref`"
    return None


def union_size(node: Node, site: Site, target: Target) -> Broken:
    limit = target.max_union_members
    for union in UNIONS:
        if union in node and limit and type(node[union]) is list and len(node[union]) > limit:
            return "union-size", f"`{union}` has {len(node[union]):,} members; at most {limit:,}"
    return None


def enum_size(node: Node, site: Site, target: Target) -> Broken:
    limit = target.max_enum_members
    if limit and len(node["enum"]) > limit:
        return "enum-size", f"`enum` has {len(node['enum']):,} members; at most {limit:,}"
    return None


def enum_type(node: Node, site: Site, target: Target) -> Broken:
    declared = node.get("type")
    if type(declared) is list and len(declared) == 1:
        declared = declared[0]
    if not node["enum"]:
        return "enum-type", "`enum` has no members"
    if type(declared) is not str:
        return "enum-type", "`enum` needs one declared type beside it"
    if (
        is_texts(node["enum"])
        if declared == "string"
        else as_types(declared).issuperset(map(type_of, node["enum"]))
    ):
        return None
    return "enum-type", "a member of `enum` is not of the declared type"


def const_type(node: Node, site: Site, target: Target) -> Broken:
    if "type" in node and type_of(node["const"]) not in _types(node):
        return "enum-type", "`const` is not of the declared type"
    return None


def enum_structured(node: Node, site: Site, target: Target) -> Broken:
    if any(isinstance(member, dict | list) for member in node["enum"]):
        return "enum-structured", "`enum` may not hold objects or arrays"
    return None


def type_list_sibling(node: Node, site: Site, target: Target) -> Broken:
    if type(node["type"]) is list and len(node["type"]) > 1 and not TYPE_AND_PROSE.issuperset(node):
        return (
            "type-list-sibling",
            f"{_listed(node.keys() - TYPE_AND_PROSE)} may not stand beside a list of types",
        )
    return None


def undeclared_required(node: Node, site: Site, target: Target) -> Broken:
    declared = node.get("properties")
    for name in node["required"]:
        if type(declared) is not dict or name not in declared:
            return "undeclared-required", f"`required` names {name!r}, which `properties` does not declare"
    return None


def empty_properties(node: Node, site: Site, target: Target) -> Broken:
    if site.parent and not node["properties"] and not node.get("required"):
        return "empty-object", "below the root, `properties` may not be empty"
    return None


def array_items(node: Node, site: Site, target: Target) -> Broken:
    if "items" not in node and "array" in _types(node):
        return "array-items", "an array must have `items`"
    return None


def prefix_items(node: Node, site: Site, target: Target) -> Broken:
    if _accepts_anything(node.get("items", True), site.scope.root):
        return None
    return "prefix-items", "read as draft 7, `items` would also constrain the `prefixItems` slots"


def _accepts_anything(schema: Any, root: Node) -> bool:
    if type(schema) is not dict:
        return schema is True
    asserted = ASSERTIONS.intersection(schema)
    if asserted == {"$ref"} and type(ref := schema["$ref"]) is str and type(root.get("$defs")) is dict:
        return bool(root["$defs"].get(ref.removeprefix("#/$defs/")) == anything_definition(ref))
    return not asserted or (asserted == {"type"} and _types(schema) == TYPE_NAMES)


def unlisted_keyword(node: Node, site: Site, target: Target) -> Broken:
    refused = node.keys() - target.allowed_keywords
    if site.parent:
        refused |= node.keys() & {"$defs", "$id"}
    if refused:
        return "keyword", f"the target does not take {_listed(refused)} here"
    types = _types(node)
    if stray := [key for key in node if key in APPLIES_TO and not applies(APPLIES_TO[key], types)]:
        return "keyword", f"{_listed(stray)} must stand on a type that it applies to"
    return None


def refused_keyword(node: Node, site: Site, target: Target) -> Broken:
    if refused := target.refused_keywords.intersection(node):
        return "keyword", f"the target does not take {_listed(refused)}"
    return None


def bounds(node: Node, site: Site, target: Target) -> Broken:
    if not (bounds := {key: node[key] for key in _RANGE_ENDS.intersection(node) if is_number(node[key])}):
        return None
    for low, high in RANGES:
        if low in bounds and high in bounds and bounds[low] > bounds[high]:
            return "bounds", f"`{low}` is above `{high}`"
    if names_type(node, "integer") and any(bound != int(bound) for bound in bounds.values()):
        return "bounds", "an integer's bounds must be whole numbers"
    return None
