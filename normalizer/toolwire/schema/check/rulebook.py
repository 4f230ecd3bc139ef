"""Which rules a target turns on and, following from that, which keywords the survey need not look at."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from toolwire.schema.check import grammar_rules, rules, strict_rules
from toolwire.schema.check.dialect import SENSITIVE
from toolwire.schema.check.rules import Test
from toolwire.schema.check.sites import Definition, Scope, Site
from toolwire.schema.model import grammar_patterns, grammar_refusals
from toolwire.schema.model.drafts import DRAFT_2020, DRAFTS
from toolwire.schema.model.keywords import (
    APPLIES_TO,
    FLAGS,
    NUMBERS,
    PROSE,
    RANGES,
    TEXTS,
    TYPE_NAMES,
    UNIONS,
)
from toolwire.targets import Target

# The setting that turns a rule on, its test, and its keywords. A node that has one type and none of those
# keywords must get the same verdict as that type alone.
Row = tuple[object, Test, Collection[str]]

# The classes of value, other than text, that are well formed for a keyword and need no closer look.
_SCALARS: dict[str, set[type]] = {
    **{keyword: {int} for keyword in NUMBERS},
    **{keyword: {bool} for keyword in (*FLAGS, "additionalProperties")},
    "default": {int, bool, type(None)},
}


def _keyword_rules(target: Target) -> list[Row]:
    """These run once for each of their keywords that a node has, if its value is well formed."""
    limits_patterns = (
        target.refuses_lookaround
        or target.needs_strict_patterns
        or target.needs_python_patterns
        or target.needs_simple_patterns
        or target.refuses_bracket_in_class
        or target.max_count
        or grammar_patterns.has_rules(target)
    )
    return [
        (not target.spells_null_as_nullable, rules.nullable, ["nullable"]),
        (limits_patterns, rules.pattern, ["pattern"]),
        (target.refuses_type_beside_union, rules.type_beside_union, [*UNIONS, "$ref"]),
        (target.refuses_shared_keywords or target.needs_bare_unions, rules.shared_with_branch, UNIONS),
        (target.needs_bare_unions, rules.union_sibling, [*UNIONS, "$ref"]),
        (target.max_union_members, rules.union_size, UNIONS),
        (target.max_enum_members, rules.enum_size, ["enum"]),
        (target.needs_uniform_enums, rules.enum_type, ["enum"]),
        (target.needs_uniform_enums, rules.const_type, ["const"]),
        (target.needs_scalar_enums, rules.enum_structured, ["enum"]),
        (target.needs_bare_type_lists, rules.type_list_sibling, ["type"]),
        (target.needs_declared_required, rules.undeclared_required, ["required"]),
        (target.refuses_empty_properties, rules.empty_properties, ["properties"]),
        (target.items_cover_prefix, rules.prefix_items, ["prefixItems"]),
        (target.required_needs_properties, grammar_rules.required_alone, ["required"]),
        (target.needs_lone_unions, grammar_rules.lone_union, [*UNIONS, "$ref"]),
        (target.needs_typed_map_values, grammar_rules.untyped_map_value, ["additionalProperties"]),
        (target.open_name_pattern, grammar_rules.open_name, ["properties"]),
        (
            target.max_optional_properties or target.max_open_prefixes,
            grammar_rules.wide_object,
            ["properties"],
        ),
        (target.needs_codec, strict_rules.member, ["enum", "const"]),
        (target.needs_all_required, strict_rules.optional_key, ["properties"]),
        (target.refused_literal_characters, strict_rules.literal_name, ["properties"]),
        (target.keywords_with_union or target.keywords_with_ref, strict_rules.siblings, ["anyOf", "$ref"]),
        (target.needs_typed_branches, strict_rules.untyped_branch, ["anyOf"]),
        (target.refuses_type_lists or target.needs_scalar_type_lists, strict_rules.type_list, ["type"]),
    ]


def _node_rules(target: Target) -> list[Row]:
    """These run once for a node, after its keywords."""
    return [
        (target.needs_array_items, rules.array_items, []),
        (
            target.allowed_keywords,
            rules.unlisted_keyword,
            [*APPLIES_TO, *(TEXTS | _SCALARS.keys()) - target.allowed_keywords],
        ),
        (target.refused_keywords, rules.refused_keyword, target.refused_keywords),
        (target.needs_ordered_bounds, rules.bounds, [keyword for pair in RANGES for keyword in pair]),
        (
            target.closes_by_default,
            grammar_rules.unstated,
            [*APPLIES_TO, *(TEXTS | _SCALARS.keys()) - grammar_refusals.BARE],
        ),
        (grammar_refusals.limits_values(target), grammar_rules.value, grammar_refusals.VALUED),
        (target.refuses_contradictions, grammar_rules.contradiction, ["pattern", "format"]),
        (target.needs_closed_objects, strict_rules.open_object, ["additionalProperties"]),
        (target.needs_nested_properties, strict_rules.empty_object, ["properties"]),
        (
            (target.needs_codec and target.allowed_formats)
            or target.max_min_items
            or target.needs_whole_bounds,
            strict_rules.constraint,
            strict_rules.CONSTRAINTS,
        ),
    ]


class Rulebook:
    """The rules in force, and the keywords that are idle: well-formed scalars that no rule or draft is about.

    Nearly all of a real schema is idle, and the survey only measures that part.
    """

    def __init__(self, target: Target) -> None:
        self.of_keywords: dict[str, list[Test]] = {}
        for is_on, test, keywords in _keyword_rules(target):
            for keyword in keywords if is_on else ():
                self.of_keywords.setdefault(keyword, []).append(test)
        node_rules = [(test, keywords) for is_on, test, keywords in _node_rules(target) if is_on]
        self.of_nodes = [test for test, _ in node_rules]
        self.of_typeless_nodes = [rules.untyped, *self.of_nodes] if target.needs_types else self.of_nodes

        def passes(node: dict[str, Any]) -> bool:
            site = Site(node, None, "properties", "", 1, 1, Scope(node, Definition(node), DRAFT_2020))
            tests = [test for keyword in node for test in self.of_keywords.get(keyword, ())]
            return not any(test(node, site, target) for test in tests + self.of_nodes)

        watched = set(self.of_keywords).union(*SENSITIVE.values(), *(keywords for _, keywords in node_rules))
        self.idle_types = {name for name in TYPE_NAMES if passes({"type": name})}
        # These lists are idle only with nothing but prose beside them.
        lists = ([name, "null"] for name in sorted(TYPE_NAMES - {"null"}))
        self.idle_lists = [it for it in lists if passes({"type": it} | dict.fromkeys(PROSE, ""))]
        self.idle_drafts = {uri for uri in DRAFTS if passes({"type": "string", "$schema": uri})}
        # With an object as their value these mean the same in every draft.
        self.idle_containers = {"properties", "items"} - self.of_keywords.keys()
        self.idle_texts = (TEXTS | {"default"}) - watched
        self.idle_others = {
            keyword: classes for keyword, classes in _SCALARS.items() if keyword not in watched
        }


rulebook_of = lru_cache(maxsize=64)(Rulebook)
