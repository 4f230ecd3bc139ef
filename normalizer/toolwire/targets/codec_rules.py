"""The rules that only a codec can meet. `normalize` never reads them, so they need `needs_codec` beside them."""

from dataclasses import dataclass

from toolwire.targets.settings import limit, rule, settings_of


@dataclass(frozen=True, slots=True, repr=False, kw_only=True)
class CodecRules:
    needs_closed_objects: bool = rule(False, "open-object", "Every object has `additionalProperties: false`.")
    needs_all_required: bool = rule(False, "optional-key", "`required` lists every property.")
    needs_nested_properties: bool = rule(False, "empty-object", "An object below the root has a property.")
    needs_typed_branches: bool = rule(False, "untyped", "Each branch of `anyOf` names one `type` itself.")
    needs_scalar_type_lists: bool = rule(False, "type-list", "No list of types holds `object` or `array`.")
    spells_null_as_nullable: bool = rule(False, "nullable", "`nullable: true` lets null through.")
    refused_literal_characters: frozenset[str] = rule(
        frozenset(), "enum-type", "No property name or `enum` member holds {}."
    )
    needs_whole_bounds: bool = rule(
        False,
        "bounds",
        "An integer's bounds, step, `const` and default are written as 64-bit integers. "
        "A number's default is a number.",
    )
    max_min_items: int | None = limit("bounds", "`minItems` is at most {:,}.")
    max_enum_total: int | None = limit("enum-size", "At most {:,} members in all enums together.")
    max_long_enum_characters: int | None = limit(
        "enum-size", "An `enum` of more than 250 members has at most {:,} characters."
    )
    max_characters: int | None = limit(
        "too-large", "At most {:,} characters of names and `enum` members.", least=64
    )
    max_strict_tools: int | None = limit("strict-budget", "At most {:,} strict tools in a request.")
    max_optional_parameters: int | None = limit(
        "strict-budget", "At most {:,} optional parameters in a request's strict tools."
    )
    max_union_parameters: int | None = limit(
        "strict-budget", "At most {:,} parameters with a union in a request's strict tools."
    )


CODEC_SETTINGS = settings_of(CodecRules)
