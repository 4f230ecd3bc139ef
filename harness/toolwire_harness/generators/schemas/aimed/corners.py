"""Shapes that need several things at once, and that the other topics therefore meet too seldom."""

from typing import Any

from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed.parts import Definitions, described, perhaps, picky, tool
from toolwire_harness.spec.drafts import Node

_LOSSY: tuple[Node, ...] = (
    {"type": "string", "pattern": r"^(?!b)\p{L}"},
    {"type": "integer", "multipleOf": 2},
    {"type": "array", "items": {"type": "integer"}, "uniqueItems": True},
)


def prefixed(dice: Dice) -> Node:
    """A condition names a key that is declared, or is the start of one that is."""
    fields = {name: picky(dice) for name in dice.some(("a", "ab", "abc"), 2)}
    naming = dice.pick(({"required": ["a"]}, {"properties": {dice.pick(("a", "ab")): picky(dice)}}))
    conditions: tuple[Node, ...] = (
        {"if": naming, "then": {"required": ["b"]}},
        {"not": naming},
        {"dependentSchemas": {"b": naming}},
    )
    node = {"type": "object", "properties": fields} | dice.pick(conditions)
    return node if dice.chance(0.5) else tool([node])


def tuples(dice: Dice) -> Node:
    """A slot that takes anything before picky items, and tuples that are shorter than their least length."""
    free: tuple[Any, ...] = (True, {}, {"title": "Any"})
    shapes: tuple[Node, ...] = (
        {"prefixItems": [dice.pick(free)], "items": picky(dice)},
        {"prefixItems": [picky(dice)], "items": dice.pick((*free, {"type": "integer"}, {"type": "boolean"}))},
        {"prefixItems": [picky(dice)], "items": False, "minItems": dice.between(1, 2)},
        {"prefixItems": [picky(dice), picky(dice)], "items": picky(dice), "maxItems": dice.between(0, 3)},
    )
    return tool({"type": "array"} | shape for shape in dice.some(shapes, 3))


def barren_root(dice: Dice) -> Node:
    """The root takes no object, for a reason that may stand elsewhere, or only some of its members do."""
    union = dice.pick(("anyOf", "oneOf"))
    shapes: tuple[Node, ...] = (
        {union: [picky(dice), picky(dice)]},
        {"enum": dice.some((1, "a", {"p": 1}), 2)},
        {"type": "string", union: [{"maxLength": 2}, {"minLength": 4}]},
        {"$ref": "#/$defs/A", "$defs": {"A": picky(dice)}},
    )
    return described(dice, perhaps(dice, 0.2, tool([picky(dice)])) | dice.pick(shapes), 0.5)


def keyed_root(dice: Dice) -> Node:
    """Variants that differ in the names that they require, or in one field."""
    prose = described(dice, {}, 1)
    ways: tuple[list[Node], ...] = (
        [{"required": ["p", "q"]}, {"required": ["p", "r"]}],
        [tool([{"const": 1}]) | {"required": ["p"]}, {"properties": {"q": {"const": "b"}}}],
        [{"properties": {"r": {"type": kind} | prose}} for kind in ("string", "boolean")],
        [{"maximum": 1}, {"required": ["p"]}],
    )
    first, second = ({dice.pick(("anyOf", "oneOf")): way} for way in dice.some(ways, 2))
    root = perhaps(dice, 0.6, tool([{"type": "integer"}, {"type": "string"}]))
    root |= perhaps(dice, 0.3, {"additionalProperties": False})
    refusals = [{"not": {"required": [name]}} for name in "st"]
    return root | dice.pick((first, first, first, {"allOf": [first, second]}, first | {"allOf": refusals}))


def tagged_rivals(dice: Dice) -> Node:
    """Objects that are silent on other keys, and whose required key tells them apart or just fails to."""
    other = dice.pick(({"const": "b"}, {"const": "b"}, {"enum": ["a", "b"]}, {"type": "string"}))
    branches = [
        {"type": "object", "properties": {"op": tag, name: picky(dice)}, "required": ["op"]}
        for tag, name in (({"const": "a"}, "x"), (other, "y"))
    ]
    return tool([{"anyOf": branches}, *dice.some(_LOSSY, dice.between(0, 1))])


def borrowed(dice: Dice) -> Node:
    """References that are merged with their siblings: to a parameter, twice to one part, and to a part's own holder."""
    definitions = Definitions()
    part = described(dice, picky(dice), 0.7)
    beside = dice.pick(({"minimum": 2}, {"minLength": 1}, {"maxProperties": 1}))
    inner, outer = {"$ref": "#/$defs/D0"}, {"$ref": "#/$defs/D1"}
    way = dice.between(0, 3)
    if way == 0:
        return tool([part, described(dice, {"$ref": "#/properties/p"} | perhaps(dice, 0.6, beside), 0.8)])
    if way == 1:
        return definitions.beside(tool([definitions.refer(part) | {"allOf": [inner | beside]}]))
    # The first definition is only another name for the second.
    definitions.refer(described(dice, dice.pick((outer, {"allOf": [outer]}))))
    definitions.refer(tool([inner | perhaps(dice, 0.6, beside), part]))
    return definitions.beside(tool([dice.pick((inner, outer)) | perhaps(dice, 0.5, beside)]))


def above_a_loss(dice: Dice) -> Node:
    """The keywords that accept less when their subschema accepts more."""
    lossy = dice.pick(_LOSSY)
    kind = {"type": lossy["type"]}
    shapes: tuple[Node, ...] = (
        {"type": "array", "contains": lossy, "minContains": 0, "maxContains": dice.between(0, 1)},
        kind | {"if": lossy, "then": False},
        {"oneOf": [lossy, kind], "anyOf": [kind, {"type": "null"}]},
    )
    return tool(dice.some(shapes, 2))


def long_enum(dice: Dice) -> Node:
    """Its words have no room for every member."""
    members = [f"member_{number}" for number in range(dice.pick((28, 45)))]
    return tool([dice.pick(({"enum": members}, {"type": "string", "not": {"enum": members}})), picky(dice)])
