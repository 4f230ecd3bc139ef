"""Says an `anyOf` another way, for a target that refuses the keyword.

    {"anyOf": [{"type": "string", "maxLength": 9}, {"type": "null"}]}  ->  {"type": ["string", "null"], "maxLength": 9}

That is exact when each type has one branch, as is a joined `enum`, or a `oneOf` of branches that share no value.
Otherwise the node keeps only what every value of a type must meet, which is wider, and restates the union.
"""

from toolwire.schema.lower import drop
from toolwire.schema.lower.context import Context
from toolwire.schema.lower.gather import gather
from toolwire.schema.lower.intersect import intersect, without_unevaluated
from toolwire.schema.lower.relax import can_be_one_of
from toolwire.schema.model.document import Node, Schema
from toolwire.schema.model.keywords import APPLIES_TO, ASSERTIONS, PROSE, TYPE_NAMES, UNEVALUATED
from toolwire.schema.model.typesets import applies, as_keyword, members_of, names_of
from toolwire.schema.model.values import distinct, type_of

_BY_TYPE = APPLIES_TO.keys() - set(UNEVALUATED)
_MEMBERS = {"type", "enum", "const"}


def collapse(node: Node, context: Context) -> Schema:
    """The node without `anyOf`. It has not been through the other passes since."""
    written = [
        branch if isinstance(branch, Node) else Node(node.origin)
        for branch in node["anyOf"]
        if branch is not False
    ]
    gathered = [gather(branch, context, inline=True) for branch in written]
    branches = node["anyOf"] = [branch for branch in gathered if isinstance(branch, Node)]
    types = context.types_of(node)
    if not branches or not types:
        return False
    if len(branches) == 1:
        merged, is_exact = branches[0], True
    else:
        merged, is_exact = _joined_members(branches, context) or _joined_types(branches, context)
    # Such a target takes several types only on their own, and `split` would make the union again.
    would_split = len(names_of(types)) > 1 and (
        context.target.needs_bare_type_lists or (context.target.needs_uniform_enums and "enum" in merged)
    )
    is_bare = node.keys() <= PROSE | {"anyOf"} and (len(branches) == 1 or merged.keys() <= PROSE | {"type"})
    if is_exact and (is_bare or not would_split):
        context.log.exact("keyword-translated", node, "`anyOf` became one schema that says the same")
        return _instead_of_union(node, merged, context)
    if "oneOf" not in node and can_be_one_of(branches, context):
        node.rename({"anyOf": "oneOf"})
        context.log.exact("keyword-translated", node, "`anyOf` became `oneOf`; no value matches two branches")
        return node
    note = context.note(node, ["anyOf"])
    context.log.lossy("keyword-dropped", node, "removed `anyOf`: the target does not take it", note)
    if not would_split:
        return _instead_of_union(node, merged, context)
    del node["anyOf"]
    for keyword in [keyword for keyword in node if keyword not in PROSE]:
        if keyword in node:
            drop.drop(node, keyword, "the target does not take it beside a list of types", context)
    return node.holding({"type": as_keyword(names_of(types)), **node})


def _instead_of_union(node: Node, replacement: Node, context: Context) -> Schema:
    rest = without_unevaluated(node, context)
    del rest["anyOf"]
    return intersect(rest, replacement, context)


def _joined_members(branches: list[Node], context: Context) -> tuple[Node, bool] | None:
    """One `enum`, if every branch lists its values; and whether it says all that they do."""
    members = []
    for branch in branches:
        types = context.types_of(branch)
        listed = members_of(branch) or ([None] if types == {"null"} else None)
        if listed is None or context.target.refuses("enum"):
            return None
        members += [member for member in listed if type_of(member) in types]
    # A branch's description belongs to its own values, so it would be lost.
    is_exact = all(
        branch.exact and branch.keys() <= _MEMBERS and len(branch.keys() - {"type"}) < 2
        for branch in branches
    )
    return Node(branches[0].origin, {"enum": distinct(members)}), is_exact


def _joined_types(branches: list[Node], context: Context) -> tuple[Node, bool]:
    """A list of types, with the keywords of each type that only one branch accepts; and whether that is all."""
    accepted = [context.types_of(branch) for branch in branches]
    takers = {
        kind: [types for types in accepted if applies(kind, types)] for kind in set(APPLIES_TO.values())
    }
    every = frozenset().union(*accepted)
    merged = Node(branches[0].origin, {} if every == TYPE_NAMES else {"type": as_keyword(names_of(every))})
    is_exact = True
    for branch, types in zip(branches, accepted, strict=True):
        is_exact &= branch.exact
        merged.notes += branch.notes
        merged.lost_names |= branch.lost_names
        for keyword, value in branch.items():
            if keyword in _BY_TYPE:
                if len(takers[APPLIES_TO[keyword]]) > 1 and applies(APPLIES_TO[keyword], types):
                    is_exact = False
                elif applies(APPLIES_TO[keyword], types):
                    merged[keyword] = value
            elif keyword in ASSERTIONS:
                is_exact &= keyword == "type"
            elif keyword == "description" and keyword in merged:
                merged[keyword] += f"\n\n{value}"
            elif keyword in (*PROSE, "format"):
                merged.setdefault(keyword, value)
    return merged, is_exact
