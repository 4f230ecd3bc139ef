"""The forms that hold others: records, maps, arrays and tuples.

Each comes as a `Plan`: the form, and the schemas of the slots that are still to be built in it. The two are apart
because a slot may lead back to its own container.
"""

from collections.abc import Callable
from typing import NamedTuple

from toolwire.schema.lower.context import Context
from toolwire.schema.lower.intersect import intersect
from toolwire.schema.model.document import Node, Schema
from toolwire.schema.model.typesets import is_unconstrained
from toolwire.schema.model.values import compact
from toolwire.schema.prose.wording import clip
from toolwire.strict.conditions import Declared, declared_by
from toolwire.strict.constraints import restated, surviving
from toolwire.strict.forms import Choice, Form, List, Pairs, Record, Tuple
from toolwire.strict.leaves import CONTAINERS, Leaves, is_bare_scalar, is_free
from toolwire.strict.names import unused, wire_keys
from toolwire.strict.prose import NO_PROSE
from toolwire.strict.variants import Splitter, Variant
from toolwire.targets import Target

_OBJECT_KEYWORDS = frozenset({"type", "properties", "required", "additionalProperties"})
_NAME_LENGTH = 200


class Part(NamedTuple):
    """A slot to build. `may_be_absent`: it also takes null, which then stands for no value."""

    schema: Schema
    may_be_absent: bool = False
    note: str = ""


class Plan(NamedTuple):
    """`keeps_extras`: the objects in the parts must carry unlisted keys, since something else declares some."""

    form: Form
    parts: dict[str, Part]
    keeps_extras: bool = False


class Containers:
    def __init__(
        self,
        context: Context,
        target: Target,
        splitter: Splitter,
        leaves: Leaves,
        leaf: Callable[[Variant], Form],
    ) -> None:
        self._context, self._target, self._leaves, self._leaf = context, target, leaves, leaf
        self._split = splitter.split

    def is_record(self, node: Node) -> bool:
        """Whether an object's keys are worth listing. Any other object is a map."""
        return bool(
            node.get("properties")
            or _other_values(node) is False
            or (node.get("required") and not self.has_free_values(node))
        )

    def has_free_values(self, node: Node) -> bool:
        values = _other_values(node)
        return is_unconstrained(values) or is_free(self._split(values).options)

    def _accepts_something(self, schema: Schema) -> bool:
        return schema is True or is_bare_scalar(schema) or bool(self._split(schema).options)

    def _declared(self, variant: Variant, node: Node) -> Declared:
        names, others, inside = declared_by(node, self._context.definitions)
        return Declared(names, others or variant.shares_keys, inside or variant.shares_inner_keys)

    def record(self, variant: Variant, keeps_extras: bool, is_root: bool) -> Plan:
        node = variant.node
        declared, rest = self._declared(variant, node), _other_values(node)
        listed, needed = node.get("properties", {}), set(node.get("required", ()))
        fields = {name: listed.get(name, rest) for name in declared.names}
        live = {
            name: field for name, field in fields.items() if name in needed or self._accepts_something(field)
        }
        is_open = self._accepts_something(rest)
        has_no_parameters = is_root and node.exact and "properties" in node and not fields
        is_map = (
            declared.others or not (listed or has_no_parameters) or node.get("minProperties", 0) > len(live)
        )
        if is_open and not (is_map or keeps_extras):
            self._context.log.record(
                "object-closed", node, "assumed", "closed an object that tolerated other keys"
            )
            is_open = False
        if not live and not is_open and self._target.needs_nested_properties and not is_root:
            return Plan(self._leaves.choice(variant, [{}], _OBJECT_KEYWORDS), {})
        form, parts = self._fields(Record, node, live, rest if is_open else False, is_root)
        said = set(_OBJECT_KEYWORDS)
        if not is_open and not self._target.needs_all_required:
            form.constraints, counts = surviving(node, self._target)
            said |= counts
        if "patternProperties" in node:
            said.remove("additionalProperties")
        if is_open and len(live) < len(fields):
            said.remove("properties")  # A key that accepts nothing could come in among the others.
        form.prose = NO_PROSE.noting(restated(node, said, self._context))
        return Plan(form, parts, declared.inside)

    def _fields(
        self, kind: type[Record], node: Node, fields: dict[str, Schema], others: Schema, is_root: bool = False
    ) -> tuple[Record, dict[str, Part]]:
        log, all_required = self._context.log, self._target.needs_all_required
        needed, keys = set(node.get("required", ())), wire_keys(fields, self._target, is_root)
        others_key = None if others is False else unused("other_fields", set(keys.values()))
        form, parts = kind(keys, needed, others_key, all_required), {}
        for name, key in keys.items():
            note = ""
            if key != name:
                log.exact("key-renamed", node, f"{clip(name, _NAME_LENGTH)!r} travels as {key!r}")
                note = f"Stands for {clip(compact(name), _NAME_LENGTH)}."
            parts[key] = Part(fields[name], all_required and name not in needed, note)
            if name in needed and not is_bare_scalar(fields[name]) and (tag := self._tag(fields[name])):
                form.tags[key] = tag
        if others_key:
            log.exact("other-fields", node, f"the keys that are not listed travel under {others_key!r}")
            entries = Node(node.origin, {"type": "object", "additionalProperties": others})
            parts[others_key] = Part(entries, all_required, "Any other fields.")
        if all_required and (others_key or len(needed) < len(fields)):
            log.exact("null-for-absent", node, "an optional key is required, and null where it is absent")
        return form, parts

    def _tag(self, schema: Schema) -> Choice | None:
        options = self._split(schema).options
        if len(options) != 1 or not (only := next(iter(options))).members or only.type in CONTAINERS:
            return None
        form = self._leaf(only)
        return form if isinstance(form, Choice) else None

    def map(self, variant: Variant) -> Plan:
        context, node, form = self._context, variant.node, Pairs()
        counts = {
            f"{end}Items": node[f"{end}Properties"] for end in ("min", "max") if f"{end}Properties" in node
        }
        form.constraints, kept = surviving(Node(node.origin, {"type": "array", **counts}), self._target)
        said = {keyword.replace("Items", "Properties") for keyword in kept} | {"properties", "propertyNames"}
        string = Node(node.origin, {"type": "string"})
        key = intersect(string, node.get("propertyNames", True), context)
        patterns = node.get("patternProperties")
        if not patterns:
            said.add("additionalProperties")
        elif len(patterns) == 1 and node.get("additionalProperties") is False:
            key = intersect(key, Node(node.origin, {"pattern": next(iter(patterns))}), context)
            said |= {"patternProperties", "additionalProperties"}
        if not self._accepts_something(key):
            key, said = string, said - {"propertyNames", "patternProperties"}
        form.prose = NO_PROSE.noting(restated(node, said, context))
        context.log.exact("pairs", node, "the map travels as an array of keys and values")
        parts = {"key": Part(key), "value": Part(_other_values(node))}
        return Plan(form, parts, self._declared(variant, node).inside)

    def array(self, variant: Variant) -> Plan:
        node = variant.node
        item, places = node.get("items", True), node.get("prefixItems")
        if node.get("maxItems") == 0 or not self._accepts_something(places[0] if places else item):
            return Plan(self._leaves.choice(variant, [[]], ("items", "prefixItems", "maxItems")), {})
        form: Form
        if places:
            form, parts, said = self._tuple(node)
        else:
            form, parts = List(), {"items": Part(item)}
            form.constraints, said = surviving(node, self._target)
        form.prose = NO_PROSE.noting(restated(node, {*said, "items"}, self._context))
        return Plan(form, parts, self._declared(variant, node).inside)

    def _tuple(self, node: Node) -> tuple[Record, dict[str, Part], set[str]]:
        least, most = int(node.get("minItems", 0)), node.get("maxItems")
        fields: dict[str, Schema] = {}
        for schema in node["prefixItems"]:
            if len(fields) == most or not self._accepts_something(schema):
                break
            fields[f"item_{len(fields) + 1}"] = schema
        else:
            if len(fields) != most and self._accepts_something(node.get("items", True)):
                rest = Node(node.origin, {"type": "array", "items": node.get("items", True)})
                if least > len(fields):
                    rest["minItems"] = least - len(fields)
                if most is not None:
                    rest["maxItems"] = most - len(fields)
                fields[Tuple.REST] = rest
        said = {"type", "prefixItems", "maxItems"}
        if least <= len(fields) or Tuple.REST in fields:
            said.add("minItems")
        self._context.log.exact("tuple", node, "the tuple travels as an object with a field for each place")
        return *self._fields(
            Tuple, Node(node.origin, {"required": list(fields)[:least]}), fields, False
        ), said


def _other_values(node: Node) -> Schema:
    """What the value of a key that is not listed may be."""
    rest: Schema = node.get("additionalProperties", True)
    if rest is True or "patternProperties" not in node:
        return rest
    branches = [schema for schema in (*node["patternProperties"].values(), rest) if schema is not False]
    return Node(node.origin, {"anyOf": branches}) if len(branches) > 1 else next(iter(branches), False)
