"""Makes an object's names acceptable: each required name declared, and no refused name left.

    {"required": ["id"]}  ->  {"required": ["id"], "properties": {"id": true}}

A property that leaves `properties` would fall to `additionalProperties`, so that goes with it. Listing the
name in `patternProperties` would be exact, but a provider that ignores that keyword would then forbid the name.
"""

from collections.abc import Callable

from toolwire.schema.lower.context import Context, weight
from toolwire.schema.lower.opening import open_object
from toolwire.schema.model import grammar_refusals, refusals
from toolwire.schema.model.document import Node, Schema
from toolwire.schema.model.keywords import descendants
from toolwire.schema.model.typesets import is_unconstrained
from toolwire.schema.prose import guidance

# So few cost little to lower, and fitting restates them better than an early cut does.
_FEW_PROPERTIES = 32
_LIMIT_OVERSHOOT = 4
_PRUNED_NAMES_LENGTH = 2_500
_OTHER_MAPS = ("patternProperties", "dependentSchemas", "dependencies")


def declare_required(node: Node, context: Context) -> None:
    if context.target.required_needs_properties and "required" in node and "properties" not in node:
        node["properties"] = {}
        context.log.exact("required-declared", node, "gave `required` the `properties` that it needs")
    if not context.target.needs_declared_required or "required" not in node:
        return
    properties = node.get("properties", {})
    missing = [name for name in node["required"] if name not in properties]
    if not missing:
        return
    rest: Schema = node.get("additionalProperties", True)
    # A name that a pattern may cover never met `additionalProperties`, and `false` would forbid a required name.
    inherits = (
        bool(rest) and not node.get("patternProperties") and context.afford(weight(rest) * len(missing))
    )
    node["properties"] = properties | dict.fromkeys(missing, rest if inherits else True)
    message = f"declared {len(missing)} required name(s), the first {missing[0]!r}"
    unguarded = inherits or (isinstance(rest, Node) and rest.exact and is_unconstrained(rest))
    if unguarded and not context.is_watched(node, "unevaluatedProperties"):
        context.log.exact("required-declared", node, message)
    else:
        context.log.lossy("required-declared", node, message)
    if not properties:
        # Its first names would close it to all others.
        open_object(node, context)


def leave_out_refused(node: Node, before: Node, context: Context) -> None:
    """`before` is the node before its subschemas were lowered, which reads better in words."""
    if node.keys().isdisjoint(("properties", *_OTHER_MAPS)):
        return
    target, properties = context.target, node.get("properties", {})
    suspect = properties and refusals.may_refuse_names(
        properties, "".join(properties), target, context.level == 0
    )
    refused = [name for name in properties if _is_refused(name, properties[name], context)] if suspect else []
    if refused := list(dict.fromkeys(refused + grammar_refusals.names_refused_when_open(node, target))):
        node.notes += (_in_words(before, refused, context),)
        _leave_out(node, refused, context, before)
        for name in refused:
            context.log.lossy("property-left-out", node, f"the target refuses the property {name!r}")
    leave_out_to_fit(node, grammar_refusals.surplus_names(node, target), True, context)
    for keyword in _OTHER_MAPS:
        for name in list(node.get(keyword, ())):
            if refusal := refusals.of_name(keyword, name, target, context.in_definition):
                lost = Node(node.origin, {keyword: {name: before[keyword][name]}})
                del node[keyword][name]
                context.log.lossy(
                    "keyword-dropped", node, f"in `{keyword}`: {refusal[1]}", context.note(lost, lost)
                )
                if keyword == "patternProperties":
                    open_up(node, context, before)


def drop_empty_properties(node: Node, context: Context) -> None:
    if context.target.refuses_empty_properties and node.get("properties") == {} and not node.get("required"):
        node.take(["properties", "required"])
        context.log.exact("keyword-dropped", node, "removed `properties`, which is empty")


def leave_out_hopeless(node: Node, context: Context) -> None:
    """Properties far past the target's limit go before they are lowered, since fitting would drop them anyway."""
    if context.target.max_properties and "properties" in node:
        limit = max(context.target.max_properties, _FEW_PROPERTIES)
        room = min(limit, max(0, _LIMIT_OVERSHOOT * limit - context.properties_seen))
        if len(node["properties"]) > room:
            # A refused name goes in any case, so it takes no room.
            fields = node["properties"]
            names = [name for name in by_usefulness(node) if not _is_refused(name, fields[name], context)]
            leave_out_to_fit(node, names[room:], room > 0, context)
        context.properties_seen += len(node["properties"])


def lowered_fields(
    fields: dict[str, Schema], lower: Callable[[Schema], Schema], context: Context
) -> dict[str, Schema]:
    """What stands under a refused name goes with it, so its properties take no room either."""
    lowered = {}
    for name, field in fields.items():
        seen = context.properties_seen
        lowered[name] = lower(field)
        if context.properties_seen > seen and _is_refused(name, lowered[name], context):
            context.properties_seen = seen
    return lowered


def by_usefulness(node: Node) -> list[str]:
    """The names of a node's properties, the required ones first."""
    required = set(node.get("required", ()))
    return sorted(node.get("properties", ()), key=lambda name: name not in required)


def leave_out_to_fit(node: Node, names: list[str], restated: bool, context: Context) -> None:
    if names:
        note = _in_words(node, names, context, _PRUNED_NAMES_LENGTH) if restated else ""
        message = f"left out {len(names):,} properties, from {names[0]!r} on, to fit a limit"
        context.log.lossy("pruned", node, message, note)
        _leave_out(node, names, context)


def leave_out_all(node: Node, context: Context) -> None:
    message = "removed `properties`: the target does not take it"
    if names := list(node["properties"]):
        context.log.lossy("keyword-dropped", node, message, _in_words(node, names, context))
        open_up(node, context)
    else:
        context.log.exact("keyword-dropped", node, message)
    del node["properties"]


def _in_words(node: Node, names: list[str], context: Context, length: int | None = None) -> str:
    fields = {name: [node["properties"][name]] for name in names}
    return guidance.unlisted_fields(fields, context.definitions, node.get("required", ()), length)


def _leave_out(node: Node, names: list[str], context: Context, before: Node | None = None) -> None:
    """Remove properties, and see that they can still be sent."""
    gone = set(names)
    node["properties"] = {name: field for name, field in node["properties"].items() if name not in gone}
    if "required" in node:
        node["required"] = [name for name in node["required"] if name not in gone]
        if not node["required"]:
            del node["required"]
    open_up(node, context, before)


def open_up(node: Node, context: Context, before: Node | None = None) -> None:
    """Remove `additionalProperties`, because names that it never saw are about to reach it."""
    if node.get("additionalProperties", True) is not True:
        lost = node.holding({"additionalProperties": node["additionalProperties"]})
        if context.target.closes_by_default:
            node["additionalProperties"] = True
        else:
            del node["additionalProperties"]
        message = "removed `additionalProperties`, which would have caught the names left out"
        closed = lost["additionalProperties"] is False
        note = "Send no fields but those described." if closed else context.note(before or lost, lost)
        context.log.lossy("keyword-dropped", node, message, note)
    open_object(node, context)


def _is_refused(name: str, field: Schema, context: Context) -> bool:
    if refusals.of_name("properties", name, context.target, context.in_definition, context.level == 0):
        return True
    return refusals.has_refused_braces(name, context.target) and any(
        not refusals.BROKEN_BY_BRACES.isdisjoint(node) for node in descendants(field)
    )
