"""Resolves `allOf` and `$ref` into the node that holds them.

    {"$ref": "#/$defs/Name", "maxLength": 9}  ->  {"maxLength": 9, "type": "string"}

It cannot narrow: it is intersection, and what cannot be inlined is still referred to.
"""

from toolwire.schema.lower.complete import lacks_type
from toolwire.schema.lower.context import Context
from toolwire.schema.lower.intersect import EVALUATING, intersect, intersect_all, without_unevaluated
from toolwire.schema.model import refusals
from toolwire.schema.model.document import MAX_LEVELS, Node, Schema
from toolwire.schema.model.keywords import ASSERTIONS, REF_PLACES, TYPE_NAMES, UNEVALUATED, UNIONS
from toolwire.schema.model.typesets import as_keyword, declared_types, names_of

_SMALL_COPIES = 2_000
_COPIES_PER_USE = 2
_GO_WITH_A_REFERENCE = ("$ref", *sorted(UNEVALUATED))


def resolve(node: Node, place: str, context: Context) -> Schema:
    """Gather as much as the target needs, and leave any remaining `$ref` where the target takes it."""
    schema = _merge_if_needed(node, place, context)
    if context.target.inlines_refs or _is_refused_recursion(schema, context):
        return _without_reference(schema, context)
    while isinstance(schema, Node) and "$ref" in schema:
        ref = schema["$ref"]
        if _siblings_clash(schema, context):
            schema = gather(schema, context, inline=True)
            break
        if not (_reads_better_inlined(schema, context) and _claim(ref, schema, context)):
            break
        del schema["$ref"]
        schema = _merge_if_needed(
            intersect(schema, _target_for(schema, ref, context), context), place, context
        )
    if isinstance(schema, Node) and "$ref" in schema:
        _place_reference(schema, place, context)
    return schema


def _is_refused_recursion(schema: Schema, context: Context) -> bool:
    return (
        context.target.refuses_recursion
        and isinstance(schema, Node)
        and schema.get("$ref") in context.recursive
    )


def _without_reference(schema: Schema, context: Context) -> Schema:
    """Inline the `$ref`. Where that would not end or is past the budget, keep its types and restate the rest."""
    if isinstance(schema, Node) and "$ref" in schema and context.level < MAX_LEVELS:
        schema = gather(schema, context, inline=True)
    if isinstance(schema, Node) and "$ref" in schema:
        cut_reference(schema, context.note(schema, _GO_WITH_A_REFERENCE), context)
    return schema


def cut_reference(node: Node, note: str, context: Context) -> None:
    types = context.types_of(node)
    node.take(_GO_WITH_A_REFERENCE)
    node.lost_names = True
    context.log.lossy("keyword-dropped", node, "removed a `$ref` that could not be inlined", note)
    if types and types != TYPE_NAMES and node.keys().isdisjoint(UNIONS):
        node["type"] = as_keyword(names_of(types))


def _merge_if_needed(schema: Schema, place: str, context: Context) -> Schema:
    if isinstance(schema, bool) or "allOf" not in schema:
        return schema
    needed = context.target.refuses("allOf") or lacks_type(schema, place, context.target)
    merged = gather(schema, context, inline=False) if needed else schema
    if "allOf" in context.target.refused_keywords and isinstance(merged, Node) and "allOf" in merged:
        return gather(merged, context, inline=True)
    return merged


def gather(node: Node, context: Context, inline: bool) -> Schema:
    """One node for this one, its `allOf` members and, with `inline`, what they refer to."""
    parts: list[Schema] = []
    inlined: set[str] = set()
    # `unevaluated*` can move to the result while nothing outside its own subschemas evaluates anything.
    watching = Node(node.origin)
    stack: list[tuple[Schema, bool]] = [(node, True)]
    while stack:
        part, sees_all = stack.pop()
        if isinstance(part, Node):
            part = part.holding(part)
            if sees_all:
                watching.update(part.take(UNEVALUATED))
            elif not part.keys().isdisjoint(UNEVALUATED):
                part = without_unevaluated(part, context)
            members = _take_members(part, inlined, inline, context)
            sees_all = sees_all and len(members) == 1 and EVALUATING.isdisjoint(part)
            stack += [(member, sees_all) for member in reversed(members)]
        parts.append(part)
    merged = intersect_all(parts, context)
    if isinstance(merged, Node):
        merged.update(watching)
    return merged


def _take_members(part: Node, inlined: set[str], inline: bool, context: Context) -> list[Schema]:
    members: list[Schema] = part.pop("allOf", [])
    if members:
        context.log.exact("allof-merged", part, "intersected the members of `allOf`")
    ref = part.get("$ref")
    if ref in inlined:
        del part["$ref"]
    elif inline and ref and _claim(ref, part, context):
        inlined.add(ref)
        members = [_target_for(part, part.pop("$ref"), context), *members]
    return members


def _target_for(referrer: Node, ref: str, context: Context) -> Schema:
    """zod refers to another property for a shared type. That one's description is about that one."""
    target = context.definitions[ref]
    if "description" in referrer and isinstance(target, Node) and target.origin.startswith("/properties/"):
        return target.holding({key: value for key, value in target.items() if key != "description"})
    return target


def _claim(ref: str, referrer: Node, context: Context) -> bool:
    """Decide to inline a reference, unless that would not end or is past the budget."""
    if ref in context.open_refs or context.is_anything(ref) or _is_multiplying(ref, context):
        return False
    if not context.afford(context.weight_of(ref)):
        return False
    context.inlined[ref] += 1
    if ref in context.recursive:
        context.open_refs |= {ref}
    context.log.exact("ref-inlined", referrer, f"replaced {ref!r} by its target")
    return True


def _is_multiplying(ref: str, context: Context) -> bool:
    """Whether copies of copies are piling up, where `allOf` could keep the reference at no loss."""
    below_root = context.level > 0 and not (context.target.refuses("allOf") or context.target.inlines_refs)
    return (
        below_root
        and bool(context.edges[ref])
        and context.inlined[ref] >= _COPIES_PER_USE * context.uses[ref]
    )


def _has_refused_siblings(node: Node, context: Context) -> bool:
    if context.target.needs_plain_refs and "anyOf" in node:
        return True
    return context.target.restricts_unions and len(ASSERTIONS.intersection(node)) > 1


def _siblings_clash(node: Node, context: Context) -> bool:
    """Whether assertions beside the `$ref` need it inlined. A `type` that its target implies just goes."""
    if not _has_refused_siblings(node, context):
        return False
    if "type" not in node:
        return True
    implying: Schema = Node("", {"$ref": node["$ref"]})
    definition = context.definitions[node["$ref"]]
    unions = sum(union in part for part in (node, definition) if isinstance(part, Node) for union in UNIONS)
    # Only one union may stay, and members may be refused. Whatever they imply goes with them.
    if isinstance(definition, Node) and context.target.refuses("allOf") and unions > 1:
        implying = definition.holding((key, value) for key, value in definition.items() if key not in UNIONS)
    implied = context.types_of(implying, by_members=context.target.needs_types)
    # A target that accepts nothing implies every type, but may lose the keyword that makes it so.
    if frozenset() < implied <= declared_types(node):
        del node["type"]
        context.log.exact("keyword-dropped", node, "removed `type`, which the reference's target implies")
    return _has_refused_siblings(node, context)


def _reads_better_inlined(node: Node, context: Context) -> bool:
    """A reference that must be touched anyway is inlined, unless it is recursive or much shared."""
    ref, target = node["$ref"], context.target
    if len(ASSERTIONS.intersection(node)) > 1 or ref not in context.edges:
        return False
    if not target.follows_refs or context.level > MAX_LEVELS // 3 or ref in context.recursive:
        return False
    definition = context.definitions[ref]
    described_twice = "description" in node and isinstance(definition, Node) and "description" in definition
    if (
        target.refuses_slash_in_definitions
        and not context.in_definition
        and ref in context.with_slashed_names
    ):
        return True
    is_refused = refusals.of_name("$defs", ref.rpartition("/")[2], target, False)
    if ref in context.document.authored and not (described_twice or is_refused):
        return False
    uses = context.uses[ref]
    return uses == 1 or (not context.edges[ref] and uses * context.weight_of(ref) <= _SMALL_COPIES)


def _place_reference(node: Node, place: str, context: Context) -> None:
    target = context.target
    if _has_refused_siblings(node, context) and target.refuses("allOf"):
        lost = node.take(ASSERTIONS - {"$ref"})
        node.lost_names = True
        message = "removed the keywords beside a `$ref` that could not be inlined"
        context.log.lossy("keyword-dropped", node, message, context.note(lost, lost))
    elif _has_refused_siblings(node, context) or (target.needs_plain_refs and place not in REF_PLACES):
        keyword = "anyOf" if target.refuses("allOf") and "anyOf" not in node else "allOf"
        node[keyword] = [*node.get(keyword, ()), node.take(["$ref"])]
        context.log.exact("wrapped", node, f"moved `$ref` into `{keyword}`")
