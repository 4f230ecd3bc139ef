"""Every shape of generated schema, with the settings of a target that it puts to the test.

The grammar can write any schema, but seldom brings together all that a given rule needs. The other shapes are each
built for some rules. They accept some arguments and reject others, and cost little to judge.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from toolwire import Target
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas import damage, merges, objects, patterns, references, sizes, values
from toolwire_harness.generators.schemas.boundaries import definitions_keyword
from toolwire_harness.generators.schemas.exhaustive import crowded, small_schema, small_schema_count
from toolwire_harness.generators.schemas.grammar import free_schema
from toolwire_harness.generators.schemas.limits import LIMITS
from toolwire_harness.jsontext import clone
from toolwire_harness.spec.drafts import Node, draft_of
from toolwire_harness.spec.index import Index

_MERGING = "refuses_type_beside_union needs_lone_unions"
_KEYWORDS = "allowed_keywords refused_keywords"

# Each row comes equally often. One without settings is for every target.
_VALID: tuple[tuple[Callable[[Dice], Node], str], ...] = (
    (free_schema, ""),
    (free_schema, "needs_types refuses_boolean_schemas required_needs_properties"),
    (free_schema, f"{_MERGING} {_KEYWORDS}"),
    (lambda dice: small_schema(dice.between(0, small_schema_count() - 1)), ""),
    (crowded, ""),
    (crowded, "needs_declared_required items_cover_prefix needs_plain_refs closes_by_default"),
    (crowded, f"{_MERGING} {_KEYWORDS}"),
    *[(sizes.large, "")] * 2,
    (patterns.patterned, "needs_regular_patterns needs_anchored_patterns needs_gbnf_patterns"),
    (patterns.patterned, "needs_strict_patterns needs_python_patterns refuses_lookaround"),
    (patterns.measured, "refuses_contradictions max_count"),
    (values.bounded, "needs_plain_bounds needs_ordered_bounds allowed_keywords"),
    (values.listed, "needs_array_items allowed_keywords closes_by_default"),
    (values.listed, "items_cover_prefix needs_plain_bounds"),
    (values.typed, "needs_types refuses_empty_enums needs_bare_unions"),
    (values.enumerated, "needs_types needs_uniform_enums needs_scalar_enums"),
    (values.enumerated, ""),
    (values.peculiar, "needs_regular_patterns needs_plain_refs refused_data_keys needs_typed_map_values"),
    (values.peculiar, "max_lone_bound refused_formats refused_member_characters open_name_pattern"),
    (merges.merged, _MERGING),
    (merges.merged_at_root, f"root_refuses {_MERGING}"),
    (merges.reversing, f"{_KEYWORDS} needs_lone_unions refuses_lookaround"),
    *[(objects.variants, f"root_refuses {_MERGING}")] * 2,
    (objects.extended, f"{_KEYWORDS} {_MERGING} open_name_pattern"),
    *[(objects.rivals, "closes_by_default")] * 2,
    (objects.oddly_named, "reserved_property_names top_level_name_pattern refuses_braces_in_names"),
    (references.addressed, "needs_plain_refs needs_tagged_definitions root_refuses"),
    (references.shared, f"refuses_shared_keywords {_MERGING}"),
    (references.cyclic, "needs_terminating_refs needs_optional_cycles refuses_recursion"),
    (sizes.heavy, "max_bytes"),
    (sizes.nested, "max_depth max_properties max_depth max_properties max_optional_properties"),
    (sizes.numerous, "max_paths max_union_members max_enum_members"),
)
_SHAPES = (
    *_VALID,
    (values.drafted, ""),
    (damage.slipped_fields, ""),
    (damage.faulty_fields, ""),
    (lambda dice: damage.damage(random_schema(dice, malformed=0), dice), ""),
)


def random_schema(dice: Dice, *, malformed: float = 0.1) -> Any:
    """A tool's schema, half the time from the grammar. `malformed` is the chance of a shape that may be broken."""
    shapes = _SHAPES[len(_VALID) :] if dice.chance(malformed) else _VALID if dice.chance(0.5) else _VALID[:1]
    return _built(dice.pick(shapes)[0], dice)


def aimed_schema(dice: Dice, targets: Sequence[Target]) -> tuple[Any, Target | None, str]:
    """A schema, one of the targets if it is built for a setting which that has, and the setting."""
    build, settings = dice.pick(_SHAPES)
    setting = dice.pick(settings.split() or [""])
    concerned = _concerned(setting, targets) if setting else []
    if settings and not any(_concerned(name, targets) for name in settings.split()) and dice.chance(0.5):
        build = dice.pick((free_schema, sizes.large))  # No target has a rule for that shape.
    return _built(build, dice), dice.pick(concerned) if concerned else None, setting


def _concerned(setting: str, targets: Sequence[Target]) -> list[Target]:
    """Any target can be given a limit."""
    return [target for target in targets if setting in LIMITS or getattr(target, setting)]


def _built(build: Callable[[Dice], Any], dice: Dice) -> Any:
    """The first parameter may move to where other rules apply, or where it matters that its rewrite is exact."""
    schema = clone(build(dice))
    fields = schema.get("properties") if isinstance(schema, dict) else None
    if isinstance(fields, dict) and "p" in fields and dice.chance(0.2):
        field, null, reference = fields["p"], {"type": "null"}, {"$ref": "#/$defs/P"}
        places = (
            *({"oneOf": [field, other]} for other in (null, {"enum": [4]}, {"type": "object"})),
            *({"anyOf": [field, null]}, {"not": field}, {"type": "array", "items": field}),
            *({"type": "object", "additionalProperties": field}, reference, reference),
        )
        fields["p"] = dice.pick(places)
        # Where the definitions are malformed, the reference dangles.
        if fields["p"] is reference and isinstance(schema.setdefault("$defs", {}), dict):
            schema["$defs"]["P"] = field
    if isinstance(schema, dict) and dice.chance(0.2):
        _replace_a_part(schema, dice)
    return schema


def _replace_a_part(schema: Node, dice: Dice) -> None:
    """Wherever a subschema may stand, so may a boolean or a reference. Each keyword is chosen equally often."""
    index = Index(schema, draft := draft_of(schema))
    found = (slot for node in dice.some(index.nodes, 30) for slot in draft.slots(node))
    slots = {keyword: (holder, key) for keyword, holder, key in found if isinstance(holder[key], dict)}
    # A part that moves would leave pointers into it dangling, or come under another base.
    if not slots or re.search(r"'\$?id'|'#/(?!\$defs/\w+'|definitions/\w+')", repr(schema)):
        return
    holder, key = dice.pick(list(slots.values()))
    if draft.number > 4 and dice.chance(0.4):
        holder[key] = dice.chance(0.4)
    elif isinstance(table := schema.setdefault(home := definitions_keyword(draft), {}), dict):
        name = f"Part{len(table)}"
        table[name], holder[key] = holder[key], {"$ref": f"#/{home}/{name}"}
