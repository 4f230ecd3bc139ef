"""Schemas whose lost parts take more words to restate than there is room for."""

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.fields import field
from toolwire_harness.spec.drafts import LATEST, Node


def wordy(dice: Dice) -> Node:
    """Variants with fields of their own, at the root or under a keyword that some target refuses."""
    sentences = dice.pick((1, 1, 6, 30))

    def described(name: str) -> Node:
        return field(dice, LATEST) | (
            {"description": f"About {name}. " * sentences} if dice.chance(0.7) else {}
        )

    def variant(number: int) -> Node:
        names = [f"field{number}_{place}" for place in range(dice.pick((1, 2, 2, 9)))]
        fields = {name: described(name) for name in [*names, *dice.some(pools.EVERYDAY_NAMES[:3], 1)]}
        fields["op"] = {"enum": [f"op{number}_{place}" for place in range(dice.pick((1, 1, 2, 9)))]}
        node = {
            "type": "object",
            "properties": fields,
            "required": dice.some(list(fields), dice.between(1, 3)),
        }
        return node | ({"description": f"Way {number}. " * sentences} if dice.chance(0.5) else {})

    union = {
        dice.pick(("anyOf", "oneOf")): [
            variant(number) for number in range(dice.pick((*[2] * 8, 3, 3, 3, 3, 6, 6, 14)))
        ]
    }
    if dice.chance(0.6):
        return {"type": "object", "properties": {"id": described("id")}} | union
    name = dice.pick(pools.TROUBLED_NAMES)
    return {"type": "object", "properties": {name: union, "a": {"not": variant(9)}}, "required": [name]}
