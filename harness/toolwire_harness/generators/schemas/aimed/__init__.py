"""Small schemas about one topic, each for a target that has a rule on it.

A random schema meets a given rule seldom, and is then often in contradiction with itself or too tangled for a law to
be sure. These accept some arguments and reject others, and cost little to judge.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from toolwire import Target
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed import (
    addresses,
    around,
    corners,
    edges,
    expressions,
    objects,
    sizes,
    values,
)
from toolwire_harness.generators.schemas.cycles import extended_tree
from toolwire_harness.generators.schemas.damage import faulty_fields, slipped_fields
from toolwire_harness.generators.schemas.sharing import sharing
from toolwire_harness.jsontext import clone
from toolwire_harness.spec.drafts import Node


class Topic(NamedTuple):
    """It is for the targets that have one of the `settings`, or for all if it names none."""

    turns: int
    build: Callable[[Dice], Node]
    settings: str = ""
    limits: Callable[[Node, Dice], dict[str, int]] | None = None


_MERGING = "refuses_type_beside_union needs_lone_unions"
_TOPICS = (
    Topic(7, expressions.patterned, "needs_regular_patterns"),
    Topic(2, expressions.measured, "refuses_contradictions max_count"),
    Topic(3, expressions.disputed, "needs_strict_patterns needs_python_patterns refuses_lookaround"),
    Topic(4, values.bounded, "needs_plain_bounds needs_ordered_bounds"),
    Topic(2, values.bounded, "allowed_keywords"),
    Topic(3, values.listed, "needs_array_items needs_types closes_by_default"),
    Topic(2, values.listed, "items_cover_prefix"),
    Topic(5, values.typed, "needs_types refuses_empty_enums"),
    Topic(2, values.typed, "needs_bare_unions"),
    Topic(5, edges.degenerate, "needs_types allowed_keywords refused_keywords"),
    Topic(2, edges.degenerate),
    Topic(3, edges.stumbling, "needs_regular_patterns needs_plain_refs"),
    Topic(3, edges.overlapping, "refused_keywords allowed_keywords needs_declared_required"),
    Topic(2, edges.watched, "refused_keywords allowed_keywords root_refuses"),
    Topic(1, corners.prefixed, "open_name_pattern"),
    Topic(3, corners.tuples, "allowed_keywords items_cover_prefix needs_plain_bounds"),
    Topic(2, corners.barren_root),
    Topic(3, corners.keyed_root, f"root_refuses {_MERGING}"),
    Topic(2, corners.tagged_rivals, "closes_by_default"),
    Topic(3, corners.borrowed, _MERGING),
    Topic(2, corners.above_a_loss, "refuses_lookaround needs_regular_patterns allowed_keywords"),
    Topic(1, corners.long_enum, limits=sizes.member_limits),
    Topic(4, values.drafted),
    Topic(3, values.repaired),
    Topic(2, slipped_fields),
    Topic(4, faulty_fields),
    Topic(11, around.merged, _MERGING),
    Topic(4, around.merged_at_root, f"root_refuses {_MERGING}"),
    Topic(4, around.conditional, "refused_keywords allowed_keywords"),
    Topic(8, objects.variants, f"root_refuses {_MERGING}"),
    Topic(3, objects.variants, "closes_by_default"),
    Topic(4, objects.rivals, "closes_by_default"),
    Topic(4, objects.oddly_named, "reserved_property_names top_level_name_pattern refuses_braces_in_names"),
    Topic(1, objects.oddly_named),
    Topic(4, addresses.addressed, "needs_plain_refs"),
    Topic(2, addresses.addressed),
    Topic(1, extended_tree),
    Topic(1, sharing, "refuses_shared_keywords"),
    Topic(4, sizes.endless, "needs_terminating_refs"),
    Topic(3, sizes.endless, "needs_optional_cycles refuses_recursion"),
    Topic(5, sizes.heavy, limits=sizes.byte_limit),
    Topic(5, sizes.nested, limits=sizes.count_limit),
    Topic(1, sizes.nested, "max_optional_properties", sizes.width_limit),
    Topic(1, sizes.branching, limits=sizes.path_limit),
    Topic(1, sizes.long_lists, "needs_types", sizes.member_limits),
)
_TURNS = [topic for topic in _TOPICS for _ in range(topic.turns)]


def aimed_schema(dice: Dice, targets: tuple[Target, ...]) -> tuple[Any, Target, dict[str, int]]:
    """A schema, one of the targets, and limits for it."""
    topic = dice.pick(_TURNS)
    schema = clone(topic.build(dice))
    if not topic.limits and dice.chance(0.2):
        _move_parameter(schema, dice)
    limits = topic.limits(schema, dice) if topic.limits else {}
    return schema, dice.pick(_concerned(topic.settings, targets)), limits


def _move_parameter(schema: Node, dice: Dice) -> None:
    """Put one where other rules apply to it, or where it matters whether its rewrite is exact."""
    fields = schema.get("properties", {})
    if "p" in fields:
        field, null = fields["p"], {"type": "null"}
        fields["p"] = dice.pick(
            (
                *({"oneOf": [field, other]} for other in (null, {"const": 4}, {"type": "object"})),
                *({"anyOf": [field, null]}, {"not": field}, {"type": "array", "items": field}),
                {"type": "object", "additionalProperties": field},
                *[{"$ref": "#/$defs/P"}] * 2,
            )
        )
        if "$ref" in fields["p"]:
            schema.setdefault("$defs", {})["P"] = field


@lru_cache(maxsize=64)
def _concerned(settings: str, targets: tuple[Target, ...]) -> Sequence[Target]:
    return [
        target for target in targets if any(getattr(target, name) for name in settings.split())
    ] or targets
