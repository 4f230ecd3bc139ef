"""A target: one provider's rules and limits, as frozen data with one field to a rule."""

import dataclasses
import operator
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from toolwire.errors import InputError
from toolwire.targets import history_rules
from toolwire.targets.codec_rules import CODEC_SETTINGS, CodecRules
from toolwire.targets.history_rules import HistoryRules
from toolwire.targets.settings import (
    Rule,
    Source,
    changed_values,
    in_words,
    limit,
    rule,
    settings_of,
    strictest_values,
)
from toolwire.targets.spelling import misspellings

_NO_NAMES: frozenset[str] = frozenset()
_ROOT_KEYWORDS = frozenset({"type", "properties", "required", "additionalProperties", "$defs"})
_CODEC_KEYWORDS = frozenset({"type", "properties", "required", "items", "enum", "anyOf", "description"})
_CORE_KEYWORDS = _ROOT_KEYWORDS | {
    "items",
    "maxItems",
    "minimum",
    "maximum",
    "enum",
    "anyOf",
    "$ref",
    "description",
}


def _both_patterns(one: str, other: str) -> str:
    return rf"(?=(?:{one})\Z)(?:{other})"


def _common_characters(one: str, other: str) -> str:
    """Of two character classes, the one that lies within the other, or else the Latin characters that they share."""
    latin = "".join(map(chr, range(0x250)))
    first, second = (set(re.findall(f"[{characters}]", latin)) for characters in (one, other))
    if not first & second:
        raise InputError(f"no character of a tool's name is in both [{one}] and [{other}]")
    return (
        one if first <= second else other if second <= first else re.escape("".join(sorted(first & second)))
    )


@dataclass(frozen=True, slots=True, repr=False)
class Target(CodecRules):
    """One provider's rules. Only `name`, `replace`, `rules` and `history` are public."""

    name: str

    root_refuses: frozenset[str] = rule(_NO_NAMES, "root-keyword", "None of these stands at the root: {}.")
    root_needs_properties: bool = rule(False, "root-properties", "The root has `properties`.")
    refuses_type_beside_union: bool = rule(
        False, "type-beside-union", "No two of `type`, `anyOf`, `oneOf` and `$ref` stand side by side."
    )
    refuses_shared_keywords: bool = rule(
        False,
        "shared-keyword",
        "No keyword but `description` and `title` stands both on a parent and in its `anyOf` branch, and none "
        "but `title` both on a `$ref` and on its target.",
    )
    needs_bare_unions: bool = rule(
        False,
        "union-sibling",
        "Only `description` and `title` stand beside `anyOf` or `$ref`, and not on both sides.",
    )
    needs_types: bool = rule(
        False, "untyped", "Every property, item and branch has `type`, a union or a `$ref`."
    )
    refuses_boolean_schemas: bool = rule(
        False,
        "boolean-schema",
        "Properties, `items`, union branches and definitions are objects, not booleans.",
    )
    needs_declared_required: bool = rule(
        False, "undeclared-required", "`required` lists only declared names."
    )
    needs_uniform_enums: bool = rule(False, "enum-type", "An `enum` has members, all of one declared type.")
    needs_scalar_enums: bool = rule(False, "enum-structured", "No `enum` holds objects or arrays.")
    needs_bare_type_lists: bool = rule(
        False, "type-list-sibling", "A list of several types has only `description` and `title` beside it."
    )
    refuses_type_lists: bool = rule(False, "type-list", "`type` names one type.")
    needs_string_members: bool = rule(
        False, "enum-type", "The members of an `enum` are strings, and not empty."
    )
    refuses_empty_properties: bool = rule(
        False, "empty-object", "Below the root, `properties` is empty only where `required` is not."
    )
    needs_array_items: bool = rule(False, "array-items", "Every array has `items`.")
    items_cover_prefix: bool = rule(
        False,
        "prefix-items",
        "Schemas are read as draft 7, where `items` also covers the `prefixItems` slots.",
    )
    allowed_keywords: frozenset[str] = rule(
        _NO_NAMES,
        "keyword",
        "Only these keywords, each on a type that it applies to: {}.",
        stricter=operator.and_,
    )
    refused_keywords: frozenset[str] = rule(
        _NO_NAMES, "keyword", "None of these keywords stands anywhere: {}."
    )
    needs_ordered_bounds: bool = rule(
        False, "bounds", "An integer's bounds are whole numbers, and no minimum is above its maximum."
    )
    refuses_lookaround: bool = rule(False, "pattern-feature", r"No pattern uses lookaround or `\p{{..}}`.")
    needs_strict_patterns: bool = rule(
        False, "pattern-dialect", "No pattern leans on a lenient engine: unknown escapes, bare braces, `[^]`."
    )
    needs_python_patterns: bool = rule(False, "pattern-dialect", "Every pattern compiles in Python.")

    refuses_bracket_in_class: bool = rule(
        False, "pattern-dialect", "In a class of a pattern, `[` is escaped."
    )
    required_needs_properties: bool = rule(
        False, "undeclared-required", "`required` stands only beside `properties`."
    )

    closes_by_default: bool = rule(
        False,
        "closed-object",
        "What is not said to be open is closed. So a map has `additionalProperties`, as has an object whose "
        "keys another schema may name, and an array has `items` outside a bare list of types.",
    )
    needs_lone_unions: bool = rule(
        False, "union-sibling", "Only annotations stand beside `anyOf`, `oneOf` or `$ref`."
    )
    needs_typed_map_values: bool = rule(
        False, "untyped", "`additionalProperties` is a boolean, or has `type`, a union or a `$ref`."
    )
    open_name_pattern: str = rule(
        "",
        "open-name",
        "In an object that allows other keys, property names match `{}`.",
        as_regex="{}",
        stricter=_both_patterns,
    )
    refuses_empty_enums: bool = rule(
        False,
        "enum-type",
        "An `enum` or `const` has a member of its type. For an array, null counts only if it stands alone.",
    )
    refused_member_characters: frozenset[str] = rule(
        _NO_NAMES, "enum-type", "No string in an `enum` holds {}."
    )
    refuses_contradictions: bool = rule(
        False,
        "contradiction",
        "No part risks accepting nothing. Beside `enum` or `const` stands only a type that a member has, `format` "
        "has no pattern or length beside it, and a pattern can match at the lengths beside it. Such a pattern "
        "has no group and no count above 8. Its `minLength` is at most 16, and if that is above its shortest match, "
        "at most half its `maxLength`.",
    )
    refused_formats: frozenset[str] = rule(_NO_NAMES, "format", "None of these formats: {}.")
    refused_data_keys: frozenset[str] = rule(
        _NO_NAMES, "keyword", "No object inside data, such as a `default`, has one of these keys: {}."
    )
    needs_plain_bounds: bool = rule(
        False,
        "bounds",
        "Bounds are 0 or between 2^-53 and 2^53 in size, and leave room for a value. Counts, and an integer's "
        "bounds, are written as whole numbers. `maxItems` does not cut a tuple short.",
    )
    max_lone_bound: int | None = limit(
        "bounds", "An integer's bound on one side only lets through some number within {:,} of zero."
    )
    max_optional_properties: int | None = limit(
        "wide-object", "An object lists at most {:,} optional properties."
    )
    max_open_prefixes: int | None = limit(
        "wide-object", "The names in an object that allows other keys have at most {:,} different prefixes."
    )
    max_count: int | None = limit("bounds", "A length, a count or a pattern's repeat is at most {:,}.")
    needs_regular_patterns: bool = rule(
        False,
        "pattern-feature",
        "A pattern has only characters, groups, choices and repeats, in the syntax that engines agree on. Its anchors "
        "stand at its ends, and in no repeat. Choices that end in `$` are not all the same.",
    )
    needs_anchored_patterns: bool = rule(
        False, "pattern-feature", "A pattern has `^` and `$` around the whole, and nowhere else."
    )
    refused_escapes: frozenset[str] = rule(_NO_NAMES, "pattern-feature", "No pattern uses {}.")
    needs_gbnf_patterns: bool = rule(
        False,
        "pattern-feature",
        "A pattern has no shorthand, named group, lazy repeat, or endless repeat of what may be empty. Outside "
        "a class it is printable ASCII, with escapes only for operators that are not repeated. Inside one, only "
        "brackets, the backslash, tabs, line ends and codes are escaped.",
    )
    matches_json_text: bool = rule(
        False,
        "pattern-feature",
        "Patterns are matched against JSON text. So what can match a quote, a backslash or a control character "
        "is repeated without end, and matches their escapes too.",
    )
    refuses_escaped_characters: bool = rule(
        False,
        "pattern-feature",
        "No pattern can match a quote, a backslash or a control character.",
    )

    needs_plain_refs: bool = rule(
        False,
        "ref-form",
        "A `$ref` is `#` or `#/$defs/NAME` with a plain name. It does not stand beside `anyOf`, directly under "
        "a nested `not`, `then`, `contains` or the like, as a `patternProperties` value, or inside data.",
    )
    needs_tagged_definitions: bool = rule(
        False,
        "ref-form",
        "A `$ref` is `#/$defs/NAME`. A definition's name is words of letters and digits, each followed by `_`, and "
        "then `tw` and one or more groups of six hexadecimal digits, which tell it from another tool's.",
    )
    refuses_slash_in_definitions: bool = rule(
        False, "slash-in-definition", "No key inside `$defs` holds `/`."
    )
    needs_terminating_refs: bool = rule(
        False,
        "endless-ref",
        "Unless the root passes the provider's termination test, every referenced schema does.",
    )
    needs_optional_cycles: bool = rule(
        False, "required-cycle", "A reference cycle crosses an optional property or a possibly empty array."
    )

    reserved_property_names: frozenset[str] = rule(_NO_NAMES, "property-name", "No property is named {}.")
    refuses_braces_in_names: bool = rule(
        False,
        "property-name",
        "No `enum`, `required`, `anyOf` or `$ref` stands at or under a property whose name holds braces.",
    )
    property_name_pattern: str = rule(
        "", "property-name", "Property names match `{}`.", as_regex="{}", stricter=_both_patterns
    )
    top_level_name_pattern: str = rule(
        "",
        "property-name",
        "The names of the root's properties match `{}`.",
        as_regex="{}",
        stricter=_both_patterns,
    )

    max_bytes: int | None = limit("too-large", "At most {:,} bytes, as Go encodes JSON.", least=64)
    max_depth: int | None = limit(
        "too-deep", "At most {:,} levels of properties, counted through references."
    )
    max_nesting: int | None = limit("too-deep", "At most {:,} levels of objects and arrays.", least=2)
    max_properties: int | None = limit("too-many-properties", "At most {:,} properties.")
    max_union_members: int | None = limit("union-size", "A union has at most {:,} members.", least=8)
    max_enum_members: int | None = limit("enum-size", "An `enum` has at most {:,} members.")
    max_paths: int | None = limit(
        "too-many-paths", "At most {:,} paths once references are followed.", least=64
    )

    needs_codec: bool = rule(
        False,
        "enum-type",
        "This is a strict mode, which `codec_for` serves. An `enum` has members, all scalars of a declared type.",
    )
    keywords_with_union: frozenset[str] = rule(
        _NO_NAMES, "union-sibling", "A union holds only {}.", stricter=operator.and_
    )
    keywords_with_ref: frozenset[str] = rule(
        _NO_NAMES, "union-sibling", "A reference holds only {}.", stricter=operator.and_
    )
    allowed_formats: frozenset[str] = rule(
        _NO_NAMES, "format", "Only these formats: {}.", stricter=operator.and_
    )
    needs_simple_patterns: bool = rule(
        False, "pattern-feature", r"No pattern uses a backreference, `\b` or a repeat count above 100."
    )
    refuses_recursion: bool = rule(False, "recursion", "No definition refers to itself.")

    tool_name_start: str = rule(
        "",
        "tool-name",
        "A tool's name starts with one of `[{}]`.",
        as_regex="[{}]",
        stricter=_common_characters,
    )
    tool_name_characters: str = rule(
        "", "tool-name", "A tool's name holds only `[{}]`.", as_regex="[{}]", stricter=_common_characters
    )
    max_tool_name: int | None = limit("tool-name", "A tool's name has at most {:,} characters.", least=16)
    reserved_tool_names: frozenset[str] = rule(_NO_NAMES, "tool-name", "No tool is named {}.")
    refused_tool_fields: frozenset[str] = rule(_NO_NAMES, "tool-field", "No tool has the field {}.")
    max_tool_description: int | None = limit(
        "long-description", "A tool's description has at most {:,} characters.", least=16
    )
    max_tools: int | None = limit("too-many-tools", "At most {:,} tools in a request.")
    needs_distinct_definitions: bool = rule(
        False, "shared-definition", "No two tools give one name in `$defs` different schemas."
    )
    refuses_mixed_marks: bool = rule(
        False, "strict-mark", "In a strict mode, every function says `strict: true` or none does."
    )
    needs_tool_schema: bool = rule(
        False, "missing-schema", "Every tool has a schema, even without arguments."
    )
    refuses_empty_description: bool = rule(
        False, "empty-description", "A tool's description is absent or non-empty."
    )

    history: HistoryRules = field(default_factory=HistoryRules)
    sources: Mapping[str, Source] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        for name, kind in (("name", str), ("history", HistoryRules)):
            if not isinstance(getattr(self, name), kind):
                raise InputError(f"{name} takes a {kind.__name__}, not {getattr(self, name)!r}")
        needed_keywords = _CODEC_KEYWORDS if self.needs_codec else _CORE_KEYWORDS
        if self.allowed_keywords and (missing := needed_keywords - self.allowed_keywords):
            raise InputError(
                f"allowed_keywords must hold what rewriting itself needs: {', '.join(sorted(missing))}"
            )
        if needed := self.root_refuses & _ROOT_KEYWORDS:
            raise InputError(f"root_refuses cannot hold {', '.join(sorted(needed))}: a root needs it")
        for keyword, reason in self._indispensable().items():
            if keyword in self.refused_keywords:
                raise InputError(f"refused_keywords cannot hold `{keyword}`: {reason}")

    def _indispensable(self) -> dict[str, str]:
        """The keywords without which some schema could not meet the other rules, and why."""
        reasons = {"type": "the root of every tool's schema has it"}
        if self.needs_codec:
            return dict.fromkeys(sorted(_CODEC_KEYWORDS), "an encoding is written with it") | reasons
        if self.root_needs_properties:
            reasons["properties"] = "root_needs_properties asks for it; turn that off too"
        if self.refuses_type_lists:
            reasons["anyOf"] = "with refuses_type_lists, only a union can accept several types"
        if self.needs_array_items:
            reasons["items"] = "needs_array_items asks for it; turn that off too"
            if self.needs_types:
                reason = "with needs_types and needs_array_items, only a union can accept any value"
                reasons["anyOf"] = f"{reason}; turn one of them off too"
            elif self.needs_bare_type_lists:
                reasons["anyOf"] = (
                    "with needs_bare_type_lists, only a union can give a nullable array its `items`"
                )
        return reasons

    def unmet(self) -> Iterator[str]:
        """Why `normalize` cannot bring every schema to meet these rules together."""
        if self.needs_codec:
            return
        for name in CODEC_SETTINGS:
            if getattr(self, name):
                yield f"{name} is met only by a codec; set it on a strict target, such as openai-strict"
        for name, own in (("keywords_with_union", "anyOf"), ("keywords_with_ref", "$ref")):
            if (allowed := getattr(self, name)) and not allowed >= {own, "description"}:
                yield f"{name} must hold `{own}`, and `description` for what a rewrite restates"
        needed = ["additionalProperties", "items", *["anyOf"] * self.needs_bare_type_lists]
        for keyword in filter(self.refuses, needed if self.closes_by_default else ()):
            yield f"closes_by_default needs `{keyword}` to say what is open, so it cannot be refused"

    def __hash__(self) -> int:
        # Every request looks up its target's rules, and hashing all the fields would show in the time.
        # The limits are what derived targets of one name mostly differ in.
        return hash((self.name, self.max_bytes, self.max_depth, self.max_properties, self.max_enum_members))

    def __repr__(self) -> str:
        return f"<toolwire.Target {self.name}>"

    @property
    def follows_refs(self) -> bool:
        """Whether some rule looks through references, which it can do only in the form `#/$defs/NAME`."""
        return bool(
            self.needs_plain_refs
            or self.needs_tagged_definitions
            or self.refuses_shared_keywords
            or self.needs_bare_unions
            or self.needs_terminating_refs
            or self.max_depth
            or self.max_nesting
            or self.max_paths
        )

    @property
    def restricts_unions(self) -> bool:
        """Whether some rule limits what may stand beside a union or a `$ref`."""
        return bool(
            self.refuses_type_beside_union
            or self.refuses_shared_keywords
            or self.needs_bare_unions
            or self.needs_lone_unions
            or self.keywords_with_union
            or self.keywords_with_ref
            or self.needs_uniform_enums
            or self.needs_bare_type_lists
            or self.refuses_type_lists
            or self.allowed_keywords
        )

    @property
    def takes_empty_items(self) -> bool:
        """Whether `needs_types` spares `items: {}`. Where arrays need `items`, any value is otherwise said by a
        bare list of types, or by a definition that has such a list and refers to itself."""
        if self.needs_codec:
            return False
        if self.refuses_type_lists:
            return self.needs_array_items or self.closes_by_default
        lacks_recursion = self.refuses_recursion or not self.refused_keywords.isdisjoint(("$ref", "$defs"))
        return self.needs_array_items and lacks_recursion

    def refuses(self, keyword: str) -> bool:
        """Whether the keyword may stand nowhere."""
        unlisted = bool(self.allowed_keywords) and keyword not in self.allowed_keywords
        return unlisted or keyword in self.refused_keywords

    @property
    def inlines_refs(self) -> bool:
        """Whether no reference can stay, because `$ref` is refused or its target has nowhere to stand."""
        refused = self.refused_keywords
        return "$ref" in refused or (
            "$defs" in refused and (self.follows_refs or self.refuses("definitions"))
        )

    def replace(self, **settings: Any) -> "Target":
        """Derive a target: `get_target("moonshot").replace(name="kimi-gateway", max_depth=10)`."""
        others = {key: settings.pop(key) for key in ("name", "history") if key in settings}
        values = changed_values(self, settings, RULE_SETTINGS)
        derived = dataclasses.replace(self, **others, **values)
        if reasons := [reason for reason in derived.unmet() if reason not in self.unmet()]:
            raise InputError("; ".join(reasons))
        for message in misspellings(values):
            warnings.warn(message, stacklevel=2)
        return derived

    def rules(self) -> list[Rule]:
        """The schema and tool rules in force, in words, each with its source."""
        return in_words(self, RULE_SETTINGS)


RULE_SETTINGS = {name: it for name, it in settings_of(Target).items() if name not in CODEC_SETTINGS}
RULE_SETTINGS |= CODEC_SETTINGS


def strictest(name: str, targets: Sequence[Target]) -> Target:
    """The target that satisfies all of these at once."""
    history = history_rules.strictest(*(target.history for target in targets))
    values = strictest_values(targets, RULE_SETTINGS)
    if values.get("closes_by_default") and "refused_keywords" in values:
        # Without it, an open object could not be said to be open.
        values["refused_keywords"] -= {"additionalProperties"}
    return Target(name, history=history, **values)
