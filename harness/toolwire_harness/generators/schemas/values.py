"""Parameters without subschemas to merge: their bounds, items, types and drafts."""

from typing import Any

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.parts import Definitions, described, perhaps, picky, tool
from toolwire_harness.spec.drafts import DRAFTS, KINDS, Node

_NUMBER_TYPES = (*["integer"] * 3, "number", "number", ["integer", "null"], ["integer", "number"])
_LOWS = (0, 1, 1, 2, -3, 1.5, -1.5, 2.0, -(2**53), -(2**53) - 2)
_HIGHS = (1, 2, 2, 3, 5, 1.5, 2.5, 3.0, 2**53, 2**53 + 2)
_COUNTS = (0, 1, 2, 2, 3, 2.0, 3.0)
_LARGE_COUNTS = (1990, 1991, 10_000, 10_001)
_DEAD: tuple[Any, ...] = (False, False, {"not": {}}, {"type": "string", "enum": [1]})
_MEMBERS = ("north", "south", 1, 2, 2.5, True, None, [1], {"a": 1})
_OF_KINDS: tuple[Node, ...] = (
    *({"minimum": 1}, {"maxLength": 2}, {"minItems": 1}, {"items": {"type": "integer"}}, {"required": ["a"]}),
    *({"properties": {"a": {"type": "integer"}}}, {"additionalProperties": False}, {"multipleOf": 1}),
    *({"format": "date"}, {"format": "int32"}, {"minProperties": 0}, {"uniqueItems": False}, {"enum": []}),
)
# What only one engine or provider stumbles over.
_PECULIAR: tuple[Node, ...] = (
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
        dead, listed = dice.pick(_DEAD), {"enum": dice.some(_MEMBERS[:4], dice.between(1, 2))}
        return (
            definitions.refer(node)
            if dice.chance(0.15)
            else dice.pick((*[node] * 4, _typed(dice), listed, listed, {"type": "null"}, dead))
        )

    def union() -> Node:
        beside = perhaps(dice, 0.5, *({"default": value} for value in (1, "north", None)), {"title": "Ways"})
        beside |= perhaps(dice, 0.3, *({"type": kind} for kind in ("number", "string", ["string", "number"])))
        branches = [branch() for _ in range(dice.between(1, 3))] if dice.chance(0.9) else dice.some(_DEAD, 2)
        return described(dice, {dice.pick(("anyOf", "anyOf", "oneOf")): branches} | beside)

    return definitions.beside(
        tool([union(), union(), _typed(dice)] if dice.chance(0.6) else map(_typed, [dice] * 4))
    )


def _typed(dice: Dice) -> Node:
    node = perhaps(dice, 0.7, {"type": dice.some(KINDS, dice.between(1, 4))}, {"type": dice.pick(KINDS)})
    node |= perhaps(dice, 0.5, *[{"enum": dice.some(_MEMBERS, 3)}] * 2, {"const": dice.pick(_MEMBERS)})
    return node | perhaps(dice, 0.6, *_OF_KINDS) | perhaps(dice, 0.15, *pools.REMARKS)


def enumerated(dice: Dice) -> Node:
    """Members that Python takes for equal, that look like schemas, or that a type or a branch admits only in part."""

    def field() -> Node:
        kind, other = dice.pick((*KINDS, "integer", "string")), dice.pick(KINDS)
        pool = dice.pick((*[pools.MEMBERS[kind]] * 3, pools.TWINS, pools.SCHEMA_LOOKALIKES))
        branches = dice.some(({"type": "integer"}, {"type": "number", "maximum": 1.5}, {"type": other}), 2)
        fields: tuple[Node, ...] = (
            *[perhaps(dice, 0.6, {"type": kind}) | {"enum": dice.some(pool, 6)}] * 3,
            {"type": list(dict.fromkeys((kind, "null"))), "enum": [*dice.some(pool, 2), None]},
            {"type": dice.pick(("number", kind)), dice.pick(("anyOf", "oneOf")): branches},
        )
        return dice.pick(fields)

    return tool(field() for _ in range(3))


def peculiar(dice: Dice) -> Node:
    data = {dice.pick(("default", "const", "x-meta", "x/y")): dice.pick(pools.SCHEMA_LOOKALIKES)}
    definitions = Definitions()
    data |= perhaps(dice, 0.5, {"type": "object"})
    fields = dice.some(_PECULIAR, dice.between(2, 5))
    if dice.chance(0.2):
        union = {"anyOf": [{"type": "string", "description": "One."}, {"type": "null"}]}
        fields.append(definitions.refer(union) | {"description": "Both."})
    if dice.chance(0.5):
        fields.append(definitions.refer(data) if dice.chance(0.4) else data)
    return definitions.beside(tool(fields))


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
