"""Keywords at their edges: with subschemas that say everything or nothing, and without their usual company."""

from typing import Any

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed.parts import Definitions, described, perhaps, picky, tool
from toolwire_harness.spec.drafts import DRAFTS, Node

_HOLD_ONE = (
    *("not", "propertyNames", "contains", "items", "additionalProperties"),
    *("unevaluatedProperties", "unevaluatedItems", "then"),
)
_HOLD_SEVERAL = ("allOf", "anyOf", "oneOf", "prefixItems")
_LONE: tuple[Node, ...] = (
    *(
        {"minContains": 1},
        {"enum": []},
        {"const": 1, "enum": [1, 2]},
        {"type": "integer", "const": "a", "enum": [1]},
    ),
    *({"required": ["a"]}, {"properties": {}}, {"dependentRequired": {"a": []}}, {"pattern": "^a"}),
    *({"type": "integer", "multipleOf": step} for step in (1, 2)),
    *({"uniqueItems": flag} for flag in (True, False)),
    *({"minimum": 1}, {"maxLength": 1}, {"minItems": 1}, {"maxProperties": 1}, {"nullable": True}),
)
# What only one engine or provider stumbles over.
_STUMBLING: tuple[Node, ...] = (
    *({"type": "string", "format": name} for name in ("time", "date-time", "uuid", "email", "made-up")),
    *({"type": "integer", bound: size} for bound, size in (("minimum", 110), ("maximum", -110))),
    *({"type": "integer", "minimum": 110, "maximum": most} for most in (200, 1e20)),
    *({"type": "string", "enum": ["text/csv", other]} for other in ("plain", 'a"b')),
    {"type": "array", "prefixItems": [{"type": "integer"}, {"type": "string"}], "maxItems": 1},
    *({"type": "string", "pattern": p} for p in (r"^v\.?[0-9]$", r"^a(-[0-9]+)*$", "^a$b$", "^a^b$")),
    *({"type": "object", "additionalProperties": values} for values in ({}, {"minimum": 1})),
    {"type": "object", "properties": {"filter[x]": {"type": "string"}}, "additionalProperties": True},
    *({word: "Both.", "anyOf": [{"type": "string", word: "One."}]} for word in ("title", "description")),
    {"type": "object", "patternProperties": {"^(?!b)a": {"type": "integer"}}},
)


def degenerate(dice: Dice) -> Node:
    definitions = Definitions()

    def part() -> Any:
        trivial = dice.pick((True, True, False, {}, {"not": True}))
        return (
            definitions.refer(trivial) if dice.chance(0.15) else trivial if dice.chance(0.55) else picky(dice)
        )

    def keywords() -> Node:
        roll = dice.random()
        if roll < 0.25:
            return dice.pick(_LONE)
        if roll < 0.5:
            return {dice.pick(_HOLD_ONE): part()}
        if roll < 0.6:
            words = dice.some(("if", "then", "else"), dice.between(2, 3))
            return {word: dice.pick((part(), picky(dice))) for word in words}
        if roll < 0.7:
            word, name = dice.pick(
                (("properties", "a"), ("patternProperties", "^a"), ("dependentSchemas", "a"))
            )
            return {word: {name: part()}}
        return {
            dice.pick(_HOLD_SEVERAL): [dice.pick((part, part, keywords))() for _ in range(dice.between(1, 2))]
        }

    def node() -> Node:
        return described(dice, keywords() | (keywords() if dice.chance(0.5) else {}), 0.2)

    root = node() if dice.chance(0.3) else tool(node() for _ in range(dice.between(1, 2)))
    return definitions.beside(perhaps(dice, 0.15, {"$schema": DRAFTS[2019].uri}) | root)


def stumbling(dice: Dice) -> Node:
    data = {dice.pick(("default", "const", "x-meta", "x/y")): dice.pick(pools.SCHEMA_LOOKALIKES)}
    definitions = Definitions()
    data |= perhaps(dice, 0.5, {"type": "object"})
    fields = dice.some(_STUMBLING, dice.between(1, 3))
    if dice.chance(0.2):
        union = {"anyOf": [{"type": "string", "description": "One."}, {"type": "null"}]}
        fields.append(definitions.refer(union) | {"description": "Both."})
    if dice.chance(0.5):
        fields.append(definitions.refer(data) if dice.chance(0.4) else data)
    return definitions.beside(tool(fields))


def overlapping(dice: Dice) -> Node:
    """A `oneOf` that may have to become `anyOf`, with branches that differ only in members, tags or required names."""
    definitions = Definitions()

    def members() -> Node:
        listed = dice.some(("a", "b", "c", 1, 2), dice.between(1, 2))
        node = {"const": listed[0]} if dice.chance(0.3) else {"enum": listed}
        return definitions.refer(node) if dice.chance(0.15) else node

    def tagged() -> Node:
        return {"type": "object", "properties": {"op": members()}} | perhaps(dice, 0.85, {"required": ["op"]})

    def requiring() -> Node:
        return {"type": "object", "required": dice.some("abc", dice.between(1, 2))}

    branch = dice.pick((members, tagged, requiring))
    union = {"oneOf": [branch(), branch()]} | perhaps(dice, 0.15, {"anyOf": [picky(dice), branch()]})
    return definitions.beside(tool([union]))


def watched(dice: Dice) -> Node:
    """`unevaluated*` above members that each evaluate in their own way."""
    ways: tuple[Node, ...] = (
        *({"properties": {name: picky(dice)}} for name in "ab"),
        *({"patternProperties": {pattern: picky(dice)}} for pattern in ("^b", "^c")),
        *(
            {rest: dice.pick((True, picky(dice)))}
            for rest in ("additionalProperties", "unevaluatedProperties")
        ),
        {"required": ["b"]},
    )
    own, *members = dice.some(ways, dice.between(2, 3))
    joined: tuple[Node, ...] = (
        {"allOf": members},
        {"allOf": members},
        {"dependentSchemas": {"a": members[0]}},
    )
    node = own | dice.pick(joined)
    node |= {"type": "object", "unevaluatedProperties": dice.pick((False, False, picky(dice)))}
    return node if dice.chance(0.5) else tool([node])
