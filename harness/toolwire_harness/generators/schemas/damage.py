"""Ways in which real schemas are malformed."""

from string import ascii_lowercase
from typing import Any

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.jsontext import clone
from toolwire_harness.spec.drafts import DRAFTS, KEYWORDS_OF_KIND, Node, draft_of
from toolwire_harness.spec.index import Index

_KEYWORDS = tuple(pools.MALFORMED)
_ODD_DIALECTS = ("http://json-schema.org/schema#", "urn:example:dialect", "")
_KIND_OF = {keyword: kind for kind, keywords in KEYWORDS_OF_KIND.items() for keyword in keywords}
_FAULTS = [(keyword, value) for keyword, values in pools.MALFORMED.items() for value in values]
_MISLEADING_REFERENCES: tuple[Node, ...] = (
    # pasted in, with pointers that still count from its own top
    {"properties": {"a": {"$ref": "#/$defs/Size"}}, "$defs": {"Size": {"type": "integer", "maximum": 5}}},
    {"properties": {"x": {"type": "string", "maxLength": 2}, "y": {"$ref": "#/properties/x"}}},
    {"$ref": "#/properties/inner", "type": "string"},
    {"anyOf": [{"$ref": "#/properties/inner"}, {"type": "integer"}]},
    {"type": "array", "items": {"$ref": "#/$defs/Missing"}, "$defs": []},
)
_OTHER_TYPE_NAMES = "str text int long int32 int64 float double decimal dict map list tuple bool none String"
# Malformed parameters whose meaning is plain all the same.
_SLIPS: tuple[Any, ...] = (
    *({"type": name} for name in _OTHER_TYPE_NAMES.split()),
    *({"type": names} for names in (" string", ["Integer", None], ["str", "string"])),
    *("string", "int", {"type": "array", "items": "number"}),
    *({"type": "number", bound: "2"} for bound in ("minimum", "maximum", "multipleOf")),
    *({"type": "string", bound: "2"} for bound in ("minLength", "maxLength")),
    *({"type": "array", bound: "2"} for bound in ("minItems", "maxItems")),
    *({"type": "number", "minimum": 1, "exclusiveMinimum": flag} for flag in (True, False)),
    *({"type": "string", prose: ["One line.", "Another."]} for prose in ("description", "title")),
    *({"type": "object", "required": names} for names in ("a", ["a", "a"])),
    *({"type": "object", "dependentRequired": {"a": names}} for names in ("b", ["b", "b"])),
    *({union: {"type": "string"}} for union in ("allOf", "anyOf", "oneOf")),
    *({"type": "number", bound: text} for bound in ("minimum", "exclusiveMaximum") for text in ("-2", "0.5")),
    *({"type": "string", bound: size} for bound in ("minLength", "maxLength") for size in (1.5, "2.0")),
    *({"type": "string", "pattern": broken} for broken in ("(", "[c-a]", "a{2,1}")),
    *({"type": "string", "examples": "north"}, {"type": "string", "deprecated": "true"}),
    {"type": "object", "properties": {"a": {"type": "string", "required": True}}, "required": ["b"]},
    {"type": "number", "maximum": 1, "exclusiveMaximum": True},
    {"type": "string", "required": True},
    *({"type": "array", "uniqueItems": flag} for flag in ("True", "false")),
    {"type": "array", "items": [{"type": "string"}], "additionalItems": False},
)
# With `nullable`, these are well formed and do not say what their authors meant.
_NULLABLE: tuple[Node, ...] = (
    *({"type": kind} for kind in ("string", ["string", "null"], ["integer", "string"])),
    *({"enum": ["north", 1]}, {"enum": ["north", None]}, {"const": "north"}, {"minimum": 1}),
    *({union: [{"type": "string"}]} for union in ("allOf", "anyOf", "oneOf")),
    {"type": "string", "enum": ["north"], "description": "Where."},
)


def slipped_fields(dice: Dice) -> Node:
    """They stand apart from worse faults, since one of those would leave the whole schema without a meaning."""
    nullable = [node | {"nullable": not dice.chance(0.1)} for node in dice.some(_NULLABLE, 2)]
    slips = dice.some(_SLIPS, dice.pick((0, 4, 10, 10, 10))) + nullable
    return {"type": "object", "properties": dict(zip(ascii_lowercase, slips, strict=False))}


def faulty_fields(dice: Dice) -> Node:
    """A plain tool in which each parameter has one malformed keyword, of a kind that applies to it."""
    fields = {}
    for name, (keyword, value) in zip(ascii_lowercase, dice.some(_FAULTS, dice.between(4, 16)), strict=False):
        kind = _KIND_OF.get(keyword, "string")
        rest = {"object": "additionalProperties", "array": "items"}.get(kind)
        fields[name] = (
            {"type": kind} | ({rest: False} if rest and dice.chance(0.4) else {}) | {keyword: value}
        )
    if dice.chance(0.25):
        fields["inner"] = dice.pick(_MISLEADING_REFERENCES)
    draft = {"$schema": DRAFTS[dice.pick((4, 7, 2019))].uri} if dice.chance(0.3) else {}
    return draft | {"type": "object", "properties": fields}


def damage(schema: Any, dice: Dice) -> Any:
    """The schema, broken in a place or two. It is changed in place."""
    if dice.chance(0.02):
        return clone(dice.pick((True, False, {}, *pools.NON_SCHEMAS)))
    index = Index(schema, draft_of(schema))
    for node in dice.some(index.nodes, dice.pick((1, 1, 2))):
        roll = dice.random()
        slots = list(index.draft.slots(node))
        present = [keyword for keyword in node if keyword in pools.MALFORMED]
        if roll > 0.96:
            # The keywords stay, but the draft that they were written for is no longer named.
            schema["$schema"] = dice.pick(_ODD_DIALECTS)
        elif roll > 0.92:
            node.update(dice.pick(({"$ref": "#"}, {"anyOf": [{"$ref": "#"}, {"required": ["a"]}]})))
        elif roll > 0.8:
            node["$ref"] = dice.pick(pools.BROKEN_REFERENCES)
        elif roll > 0.65 and slots:
            _, container, key = dice.pick(slots)
            container[key] = clone(dice.pick(pools.NON_SCHEMAS))
        else:
            keyword = dice.pick(present if present and roll > 0.35 else _KEYWORDS)
            node[keyword] = clone(dice.pick(pools.MALFORMED[keyword]))
    return clone(schema)
