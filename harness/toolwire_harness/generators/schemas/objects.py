"""Objects whose names matter: the variants of a root, the rivals in a union, and names that a target refuses."""

from collections.abc import Callable
from typing import Any

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.parts import Definitions, described, perhaps, picky, tool
from toolwire_harness.spec.drafts import Node
from toolwire_harness.spec.patterns import matcher

_CLOSED: Node = {"additionalProperties": False}
_CONDITIONS: tuple[Node, ...] = (
    *({"minProperties": 2}, {"dependentRequired": {"a": ["b"]}}, {"not": {"required": ["c"]}}),
    *({"additionalProperties": {"type": "integer"}}, {"patternProperties": {"^x": {"type": "integer"}}}),
    *({"unevaluatedProperties": False}, {"patternProperties": {"^x": {}}, "additionalProperties": False}),
)
_RESTS = ("additionalProperties", "unevaluatedProperties")
_CONDITIONALS = (["if", "then"], ["if", "then", "else"], ["if", "else"], ["if"], ["not"])
_NO_VARIANTS: tuple[Any, ...] = (True, {}, {"type": "object"}, False, {"type": "null"}, {"required": ["a"]})
_BARE_VARIANTS: tuple[list[Any], ...] = (
    [{"required": ["a", "b"]}, {"required": ["a", "c"]}],
    [{"maximum": 1}, {"required": ["a"]}],
    [{"type": "string"}, {"type": "integer", "minimum": 1}],
    [{"enum": [1, {"a": 1}]}, {"not": {"required": ["c"]}}],
)


def _records(dice: Dice, definitions: Definitions, closed: float) -> list[Any]:
    """Objects that share some names, and that a tag may tell apart."""
    tagging = dice.pick(("none", "none", "const", "enum", "referred", "overlapping"))
    usual = {name: described(dice, picky(dice)) for name in "abc"}

    def record(number: int) -> Node:
        fields: Node = {
            name: dice.pick((*[usual[name]] * 6, picky(dice), described(dice, picky(dice), 1), {}, False))
            for name in dice.some("abc", dice.between(1, 2))
        }
        required = [name for name in fields if fields[name] is not False and dice.chance(0.55)]
        if tagging != "none" and not dice.chance(0.1):
            members = [f"op{number}", *dice.some([f"alias{number}", f"other{number}"], dice.between(0, 2))]
            tag: Node = {"enum": members + ["op0"] * (tagging == "overlapping" and number > 0)}
            tag = {"const": members[0]} if tagging == "const" else tag
            fields = {"op": definitions.refer(tag) if tagging == "referred" else tag} | fields
            required += ["op"] * (not dice.chance(0.1))
        if dice.chance(0.03):  # It takes more words to restate than there is room for.
            fields |= {f"field{number}_{n}": {"description": "About it. " * 20} for n in range(12)}
        node = perhaps(dice, 0.8, {"type": "object"}) | {"properties": fields}
        node |= {"required": required} if required else {}
        node = described(dice, node | (_CLOSED if dice.chance(closed) else perhaps(dice, 0.3, *_CONDITIONS)))
        return definitions.refer(node) if dice.chance(0.2) else node

    return [record(number) for number in range(dice.pick((1, 2, 2, 2, 2, 3, 3)))]


def _union(dice: Dice, branches: list[Any]) -> Node:
    if len(branches) > 2 and dice.chance(0.3):
        branches = [branches[0], _union(dice, branches[1:])]
    return {dice.pick(("anyOf", "oneOf")): branches}


def variants(dice: Dice) -> Node:
    definitions = Definitions()
    branches = _records(dice, definitions, dice.pick((0, 0.5, 1, 1)))
    branches += dice.some(_NO_VARIANTS, dice.chance(0.2))
    if dice.chance(0.15):
        branches = dice.pick(_BARE_VARIANTS)
    root = perhaps(dice, 0.8, {"type": "object"})
    if dice.chance(0.4):
        root["properties"] = {name: picky(dice) for name in dice.some("abd", dice.between(1, 2))}
    root |= perhaps(dice, 0.25, {"required": ["a"]}, {"required": ["d"]})
    root |= perhaps(dice, 0.3, _CLOSED, _CLOSED, {"unevaluatedProperties": False}, *_CONDITIONS[:2])
    root |= perhaps(dice, 0.1, {"discriminator": {"propertyName": "op"}})
    union, other = _union(dice, branches), _union(dice, [{"required": ["a"]}, {"required": ["b"]}])
    if dice.chance(0.08):
        return definitions.beside(root | _CLOSED | definitions.refer(union))
    joined = ([union], [union, other], [union, other, {"not": {"required": ["d"]}}], branches[:2])
    ways = (*[union] * 8, *({"allOf": members} for members in joined))
    return definitions.beside(root | (definitions.refer(union) if dice.chance(0.08) else dice.pick(ways)))


def rivals(dice: Dice) -> Node:
    """Objects that are silent on other keys, where a second schema may or may not speak of the same value."""
    definitions = Definitions()
    records = _records(dice, definitions, 0.15)
    lists = [{"type": "array", "items": record} for record in records]
    holders = [{"type": "object", "properties": {"a": record}} for record in records]
    sharing = dice.pick(
        (
            *[_union(dice, records)] * 4,
            *(
                _union(dice, lists),
                _union(dice, holders),
                _union(dice, [records[0], lists[-1], {"type": "null"}]),
            ),
            lists[0] | {"contains": records[-1]},
            holders[0] | dice.pick(({"if": records[-1], "then": {"required": ["b"]}}, *_CONDITIONS)),
        )
    )
    values = dice.pick(({}, {"minimum": 1}, {"description": "Any."}, True, picky(dice)))
    name = dice.pick(("a", "a", "größe", 'q"r', "a^"))
    others: tuple[Node, ...] = (
        {"type": "object", "additionalProperties": values}
        | perhaps(dice, 0.6, {"properties": {name: picky(dice)}}),
        {"type": "object", "properties": {name: picky(dice)}} | perhaps(dice, 0.5, {"required": ["b"]}),
    )
    return definitions.beside(tool([sharing, *dice.some(others, dice.between(0, 1))]))


def extended(dice: Dice) -> Node:
    """Keys that are declared in several places, and something that closes the object in some of them."""
    definitions = Definitions()

    def part() -> Node:
        name = dice.pick(("a", "ab", "b", "c"))
        node = (
            {"patternProperties": {"^b": picky(dice)}}
            if dice.chance(0.15)
            else {"properties": {name: picky(dice)}}
        )
        rests = [{rest: dice.pick((False, True, picky(dice)))} for rest in _RESTS]
        return node | perhaps(dice, 0.25, {"required": [name]}) | perhaps(dice, 0.3, rests[0], *rests)

    def whole() -> Node:
        ways: tuple[Callable[[], Node], ...] = (
            *[lambda: {dice.pick(("allOf", "allOf", "anyOf", "anyOf", "oneOf")): [part(), part()]}] * 5,
            *[lambda: {keyword: part() for keyword in dice.pick(_CONDITIONALS)}] * 3,
            lambda: definitions.refer(part()),
            lambda: {"dependentSchemas": {"a": part()}},
        )
        closing = perhaps(dice, 0.5, *({_RESTS[1]: rest} for rest in (False, False, picky(dice))))
        return {"type": "object"} | perhaps(dice, 0.7, part()) | dice.pick(ways)() | closing

    if dice.chance(0.3):
        return definitions.beside(whole())
    second = whole()
    return definitions.beside(
        tool([whole(), dice.pick((second, {"not": second}, {"oneOf": [second, part()]}))])
    )


def oddly_named(dice: Dice) -> Node:
    definitions = Definitions()
    name = dice.pick(pools.ODD_NAMES if dice.chance(0.3) else pools.TROUBLED_NAMES)
    data = {dice.pick(("default", "const", "x-meta")): dice.pick(pools.SCHEMA_LOOKALIKES)}
    field = _union(dice, _records(dice, definitions, 0.5)) if dice.chance(0.25) else picky(dice)
    if dice.chance(0.12):  # Its names alone take more words than there is room for.
        field = {"type": "object", "properties": {f"{n}_{'long_' * 36}": picky(dice) for n in range(12)}}
    fields = {name: described(dice, field, 0.5), "a": data if dice.chance(0.3) else picky(dice)}
    node = {"type": "object", "properties": fields} | perhaps(
        dice, 0.5, {"required": [name]}, {"required": ["a"]}
    )
    node |= perhaps(dice, 0.6, _CLOSED, _CLOSED, {"additionalProperties": picky(dice)})
    keyed = {"patternProperties": {name if matcher(name) else "$ref": picky(dice)}}
    node |= perhaps(dice, 0.4, keyed, {"dependentSchemas": {name: {"minProperties": 2}}})
    if dice.chance(0.5):
        return definitions.beside(node)
    return definitions.beside(tool([definitions.refer(node)] * 2 if dice.chance(0.6) else [node]))
