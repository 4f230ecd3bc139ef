"""Tools that break a rule on a schema as a whole. A limit is made to measure, so that any cut may be the last."""

from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed.parts import (
    Definitions,
    described,
    perhaps,
    picky,
    sentence,
    tool,
)
from toolwire_harness.generators.schemas.cycles import cycles
from toolwire_harness.jsontext import dumps
from toolwire_harness.spec.drafts import LATEST, Node
from toolwire_harness.spec.index import Index

_LEAST_BYTES = 64
_REMARKS: tuple[Node, ...] = ({"title": "Options"}, {"examples": [1]}, {"x-order": 1}, {"default": 1})
# Go's encoder, or UTF-8, needs more bytes for these than they have characters.
_DEAR: tuple[Node, ...] = (
    *({"type": "string", "enum": [text]} for text in ("<&>", "a\u2028\u2029", "größe", "名前")),
    *({"type": "number", "maximum": bound} for bound in (1e18, 1e-5)),
)


def heavy(dice: Dice) -> Node:
    definitions = Definitions()

    def field() -> Node | bool:
        roll = dice.random()
        if roll > 0.9:
            return {"type": "string", "enum": [f"member{n}" for n in range(dice.pick((20, 30)))]}
        if roll < 0.05:
            return True
        if roll > 0.8:
            return definitions.refer(definitions.refer(picky(dice)) if dice.chance(0.5) else picky(dice))
        node = dice.pick(_DEAR) if roll > 0.65 else tool([picky(dice)]) if roll > 0.55 else picky(dice)
        prose = {"description": " ".join(sentence(dice) for _ in range(dice.pick((1, 1, 6))))}
        return node | perhaps(dice, 0.5, prose) | perhaps(dice, 0.3, *_REMARKS)

    root = tool(field() for _ in range(dice.between(2, 4))) | perhaps(dice, 0.4, {"required": ["q"]})
    if dice.chance(0.15):
        definitions.refer(picky(dice))
    return definitions.beside(described(dice, root | perhaps(dice, 0.3, {"additionalProperties": False})))


def byte_limit(schema: Node, dice: Dice) -> dict[str, int]:
    size = len(dumps(schema))
    least, most = dice.pick(((0, size), (size // 2, size), (size - 9, size + 9)))
    return {"max_bytes": max(_LEAST_BYTES, dice.between(least, most))}


def nested(dice: Dice) -> Node:
    definitions = Definitions()

    def record(levels: int) -> Node:
        node = tool(field(levels - 1) for _ in range(dice.between(1, 3)))
        node |= perhaps(dice, 0.4, {"required": list(node["properties"])[-1:]})
        return node | perhaps(dice, 0.3, {"additionalProperties": False})

    def field(levels: int) -> Node:
        node = described(dice, record(levels) if levels and dice.chance(0.6) else picky(dice), 0.2)
        if dice.chance(0.25):
            return dice.pick(({"type": "array", "items": node}, {"anyOf": [node, {"type": "null"}]}))
        return definitions.refer(node) if dice.chance(0.2) else node

    return definitions.beside(record(dice.between(2, 3)))


def count_limit(schema: Node, dice: Dice) -> dict[str, int]:
    nodes = Index(schema, LATEST).nodes
    if dice.chance(0.5):
        return {"max_depth": dice.pick((1, 2, 2))}
    return {"max_properties": dice.between(1, sum(len(node.get("properties", ())) for node in nodes))}


def width_limit(_: Node, dice: Dice) -> dict[str, int]:
    return {"max_optional_properties": dice.between(1, 2)}


def branching(dice: Dice) -> Node:
    """Each definition refers to the next several times, so that the paths multiply."""
    definitions = Definitions()
    below = definitions.refer(picky(dice))
    for _ in range(3):
        fields = [below, below, dice.pick((below, picky(dice), {"type": "array", "items": below}))]
        below = definitions.refer(tool(fields))
    return definitions.beside(tool([below]))


def path_limit(_: Node, dice: Dice) -> dict[str, int]:
    return {"max_paths": dice.between(64, 90)}


def long_lists(dice: Dice) -> Node:
    members = range(dice.between(9, 11))
    branches = [{"type": "integer", "minimum": 3 * n, "maximum": 3 * n + 1} for n in members]
    return tool([{dice.pick(("anyOf", "oneOf")): branches}, {"enum": [*members, "north"]}])


def member_limits(_: Node, dice: Dice) -> dict[str, int]:
    return {"max_union_members": dice.between(8, 9), "max_enum_members": dice.between(3, 12)}


def endless(dice: Dice) -> Node:
    """A required parameter whose definition holds itself, in each way that a provider may or may not see an end to."""
    itself = {"$ref": "#/$defs/D"}
    holders: tuple[Node, ...] = (
        {"type": "array", "items": itself},
        {"type": "array", "items": itself, "minItems": 1},
        {"type": "array", "items": itself}
        | dice.pick(({"minItems": 1}, {"maxItems": 2}, {"uniqueItems": True})),
        {"type": "array", dice.pick(("contains", "unevaluatedItems")): itself}
        | perhaps(dice, 0.5, {"minItems": 1}),
        {"type": "array", "prefixItems": [itself], "minItems": 1},
        *[{"type": "object", "properties": {"a": itself, "b": picky(dice)}, "required": dice.some("aab", 1)}]
        * 2,
        {"properties": {"a": itself}, "required": ["a"]},
    )
    body = dice.pick(holders)
    if dice.chance(0.4):
        body = {
            dice.pick(("anyOf", "oneOf", "oneOf", "allOf")): [body, *dice.some([picky(dice), *holders], 1)]
        }
    if dice.chance(0.25):
        return cycles(dice)
    return tool([itself, picky(dice)]) | {"required": dice.pick((["p"], ["p"], ["q"])), "$defs": {"D": body}}
