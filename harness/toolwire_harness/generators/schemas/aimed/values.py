"""Parameters without subschemas to merge: their bounds, items, types, drafts and slips."""

from typing import Any

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed.parts import Definitions, described, perhaps, picky, tool
from toolwire_harness.spec.drafts import DRAFTS, KINDS, Node

_NUMBER_TYPES = (
    "integer",
    "integer",
    "integer",
    "number",
    "number",
    ["integer", "null"],
    ["integer", "number"],
)
_LOWS = (0, 1, 1, 2, -3, 1.5, -1.5, 2.0, -(2**53), -(2**53) - 2)
_HIGHS = (1, 2, 2, 3, 5, 1.5, 2.5, 3.0, 2**53, 2**53 + 2)
_COUNTS = (0, 1, 2, 2, 3, 2.0, 3.0)
_LARGE_COUNTS = (1990, 1991, 10_000, 10_001)
_DEAD: tuple[Any, ...] = (False, False, {"not": {}}, {"type": "string", "enum": [1]})
_MEMBERS = ("north", "south", 1, 2, 2.5, True, None, [1], {"a": 1})
_OF_KINDS: tuple[Node, ...] = (
    *({"minimum": 1}, {"maxLength": 2}, {"minItems": 1}, {"items": {"type": "integer"}}, {"required": ["a"]}),
    *({"properties": {"a": {"type": "integer"}}}, {"additionalProperties": False}, {"multipleOf": 1}),
    *(
        {"format": "date"},
        {"format": "int32"},
        {"minProperties": 0},
        {"uniqueItems": False},
        {"minLength": 0},
    ),
)


def bounded(dice: Dice) -> Node:
    return tool(dice.pick((_number, _number, _number, _counted))(dice) for _ in range(7))


def _number(dice: Dice) -> Node:
    node: Node = {"type": dice.pick(_NUMBER_TYPES)}
    for keyword in dice.some(
        ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), dice.between(1, 3)
    ):
        node[keyword] = dice.pick(_LOWS if "inimum" in keyword else _HIGHS)
    return node | perhaps(dice, 0.15, {"multipleOf": 1}, {"multipleOf": 2}, {"deprecated": True})


def _counted(dice: Dice) -> Node:
    kind, what = dice.pick((("string", "Length"), ("array", "Items"), ("object", "Properties")))
    most = dice.pick(_LARGE_COUNTS if kind == "string" and dice.chance(0.4) else _COUNTS)
    return {"type": kind, f"max{what}": most} | perhaps(dice, 0.6, {f"min{what}": dice.pick(_COUNTS)})


def listed(dice: Dice) -> Node:
    def array() -> Node:
        slots = [
            dice.pick((picky(dice), picky(dice), picky(dice), {}, True)) for _ in range(dice.between(1, 2))
        ]
        rest = dice.pick((False, False, True, {}, picky(dice), slots[0], {"type": list(KINDS)}))
        node = perhaps(dice, 0.85, {"type": "array"}, {"type": "array"}, {"type": ["array", "null"]})
        node |= perhaps(dice, 0.75, {"prefixItems": slots})
        node |= perhaps(dice, 0.75, {"items": rest}, {"items": rest}, {"unevaluatedItems": rest})
        node |= perhaps(dice, 0.5, *({bound: dice.between(0, 3)} for bound in ("minItems", "maxItems")))
        contained = {"contains": picky(dice)} | perhaps(dice, 0.7, {"minContains": 0}, {"maxContains": 1})
        return node | perhaps(dice, 0.15, contained)

    return tool(array() for _ in range(dice.between(2, 3)))


def typed(dice: Dice) -> Node:
    definitions = Definitions()

    def branch() -> Any:
        node = described(dice, picky(dice) | perhaps(dice, 0.15, {"default": 1}, {"title": "Way"}), 0.15)
        dead = dice.pick(_DEAD)
        return (
            definitions.refer(node)
            if dice.chance(0.15)
            else dice.pick((*[node] * 4, _typed(dice), {"type": "null"}, dead))
        )

    def union() -> Node:
        beside = perhaps(
            dice, 0.5, {"default": 1}, {"default": "north"}, {"default": None}, {"title": "Ways"}
        )
        branches = [branch() for _ in range(dice.between(1, 3))] if dice.chance(0.9) else dice.some(_DEAD, 2)
        return described(dice, {dice.pick(("anyOf", "anyOf", "oneOf")): branches} | beside)

    return definitions.beside(
        tool([union(), union(), _typed(dice)] if dice.chance(0.6) else map(_typed, [dice] * 4))
    )


def _typed(dice: Dice) -> Node:
    node = perhaps(dice, 0.7, {"type": dice.some(KINDS, dice.between(1, 4))}, {"type": dice.pick(KINDS)})
    node |= perhaps(dice, 0.5, *[{"enum": dice.some(_MEMBERS, 3)}] * 2, {"const": dice.pick(_MEMBERS)})
    return node | perhaps(dice, 0.6, *_OF_KINDS) | perhaps(dice, 0.15, *pools.REMARKS)


_IN_SOME_DRAFTS: tuple[Node, ...] = (
    *pools.DRAFT_BOUND,
    *(
        {"$ref": "#/definitions/Short"} | beside
        for beside in ({"minLength": 1}, {"type": "string"}, {"title": "A"})
    ),
    *({"items": [{"type": "integer"}]} | rest for rest in ({}, {"additionalItems": {"type": "string"}})),
    *({"minimum": 1, "exclusiveMinimum": flag} for flag in (True, False, 2)),
    *({"maximum": 3, "exclusiveMaximum": flag} for flag in (True, 2)),
    *({"required": []}, {"enum": [1, 1]}, {"items": True}, {"dependencies": {"a": {"required": ["b"]}}}),
    *({"additionalProperties": False}, {"items": [{}], "additionalItems": False}, {"definitions": {}}),
    *({"items": {"type": "string"}, "unevaluatedItems": False}, {"dependencies": {"a": True}}),
    *({"id": "part"}, {"$id": "#part"}, {"$anchor": "part"}, {"dependencies": {"a": []}}),
    {"allOf": [{"contains": {"type": "string"}}], "unevaluatedItems": False},
    {"type": "array", "contains": {"type": "string"}, "unevaluatedItems": {"type": "integer"}},
)


def drafted(dice: Dice) -> Node:
    """Keywords that depend on the draft. Only one that stands alone shows whether the check sees it."""
    fields = [dice.pick(_IN_SOME_DRAFTS), *dice.some(_IN_SOME_DRAFTS, dice.pick((0, 0, 2, 4)))]
    definitions = {"definitions": {"Short": {"maxLength": 2}}} if any("$ref" in it for it in fields) else {}
    root = tool(fields) | perhaps(dice, 0.4, {"additionalProperties": False})
    is_2019 = "unevaluatedItems" in fields[0] and dice.chance(0.7)
    return (
        {"$schema": (DRAFTS[2019] if is_2019 else dice.pick(list(DRAFTS.values()))).uri} | root | definitions
    )


def repaired(dice: Dice) -> Node:
    """Well-formed parameters that do not say what their authors meant, and slips in the spelling of a value."""
    definitions = Definitions()

    def nullable() -> Node:
        kinds: tuple[Node, ...] = (
            *(picky(dice), picky(dice), {"type": ["string", "null"]}, {"type": ["integer", "string"]}),
            *({"enum": ["north", 1]}, {"enum": ["north", None]}, {"const": "north"}, {"minimum": 1}),
            {dice.pick(("allOf", "anyOf", "oneOf")): [picky(dice)]},
        )
        node = definitions.refer(picky(dice)) if dice.chance(0.1) else dice.pick(kinds)
        return described(dice, node | {"nullable": not dice.chance(0.1)})

    spelled: tuple[Node, ...] = (
        *({"type": "number", bound: text} for bound in ("minimum", "maximum") for text in ("-2", "0.5")),
        *({"type": "string", bound: size} for bound in ("minLength", "maxLength") for size in (1.5, "2.0")),
        *({"type": "array", "uniqueItems": flag} for flag in ("True", "false")),
        *({"type": "string", "pattern": broken} for broken in ("(", "[c-a]", "a{2,1}")),
        *({"type": "object", "maxProperties": "1"}, {"type": "number", "exclusiveMinimum": "1"}),
        *({"type": "string", "examples": "north"}, {"type": "string", "deprecated": "true"}),
        {"type": "object", "properties": {"a": {"type": "string", "required": True}}, "required": ["b"]},
    )
    return definitions.beside(tool([nullable(), *dice.some(spelled, dice.between(0, 2)), nullable()]))
