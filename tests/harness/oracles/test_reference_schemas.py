import dataclasses
import json

import pytest

import toolwire
from tests.schema.check.record_verdicts import TARGETS, VERDICTS
from tests.schema.shapes import STRING, defs, obj, ref, tool
from toolwire_harness.jsontext import dumps
from toolwire_harness.oracles.reference.schemas import RULES, first_fault

RECORDED = [json.loads(line) for line in VERDICTS.read_text().splitlines()]
ABOUT_TOOLS = {
    "max_tools",
    "max_tool_description",
    "refused_tool_fields",
    "needs_tool_schema",
    "refuses_mixed_marks",
    "needs_distinct_definitions",
    "refuses_empty_description",
    "max_strict_tools",
    "max_optional_parameters",
    "max_union_parameters",
}
# `spells_null_as_nullable` lifts a rule of validity.
NO_RULES = {"name", "history", "sources", "spells_null_as_nullable"}
LOOP = obj(["x"], x=ref("A"))
CHAIN = {f"A{n}": obj(a=ref(f"A{n + 1}"), b=ref(f"A{n + 1}")) for n in range(7)} | {"A7": STRING}


def array(**keywords):
    return {"type": "array", **keywords}


def pattern(text):
    return tool(STRING | {"pattern": text})


# For each setting: a value, a schema that only just keeps the rule, and one that only just breaks it.
EDGES = {
    "root_refuses": (["not"], tool({"not": STRING}), obj() | {"not": STRING}),
    "root_needs_properties": (True, {"type": "object", "properties": {}}, {"type": "object"}),
    "refuses_type_beside_union": (True, tool({"oneOf": [STRING]}), tool(STRING | {"oneOf": [STRING]})),
    "needs_types": (True, tool(STRING | {"not": {}}), tool(array(items={}))),
    "refuses_boolean_schemas": (True, obj() | {"additionalProperties": True}, tool(True)),
    "needs_declared_required": (True, obj(["a"], a=STRING), obj(["a"], b=STRING)),
    "needs_uniform_enums": (
        True,
        tool({"type": "number", "enum": [1, 1.5]}),
        tool({"type": "integer", "enum": [1, 1.5]}),
    ),
    "needs_scalar_enums": (True, tool({"enum": [None]}), tool({"enum": [[]]})),
    "needs_bare_type_lists": (
        True,
        tool({"type": ["string", "null"], "title": "T"}),
        tool({"type": ["string", "null"], "default": None}),
    ),
    "needs_array_items": (True, tool(array(items={})), tool({"type": ["array", "null"]})),
    "items_cover_prefix": (
        True,
        tool(array(prefixItems=[STRING], items={})),
        tool(array(prefixItems=[STRING], items=STRING)),
    ),
    "allowed_keywords": (
        toolwire.TARGETS["moonshot-ultra"].allowed_keywords,
        tool(STRING | {"minLength": 1}),
        tool(STRING | {"minItems": 1}),
    ),
    "refused_keywords": (["format"], obj(format=STRING), tool({"format": "uri"})),
    "needs_ordered_bounds": (True, tool({"minimum": 1, "maximum": 1}), tool({"minimum": 2, "maximum": 1})),
    "reserved_property_names": (["anyOf"], obj(oneOf=STRING), obj(anyOf=STRING)),
    "refuses_braces_in_names": (True, obj(**{"a}": {"enum": [1]}}), obj(**{"{a}": {"enum": [1]}})),
    "property_name_pattern": ("[a-z]+", obj(ab=STRING), obj(ab1=STRING)),
    "top_level_name_pattern": ("[a-z]+", tool(obj(ab1=STRING)), obj(ab1=STRING)),
    "refuses_lookaround": (True, pattern(r"\(?=a[(?!]"), pattern("(?<!a)b")),
    "needs_strict_patterns": (True, pattern(r"\d{2}"), pattern(r"\d{,2}")),
    "needs_python_patterns": (True, pattern(r"(a)\1"), pattern(r"\p{L}")),
    "refuses_shared_keywords": (
        True,
        tool({"title": "T", "anyOf": [{"title": "U"}]}),
        tool({"default": 1, "anyOf": [{"default": 2}]}),
    ),
    "needs_bare_unions": (
        True,
        tool({"title": "T", "anyOf": [STRING]}),
        tool({"default": "a", "anyOf": [STRING]}),
    ),
    "needs_plain_refs": (
        True,
        tool(array(items=ref("A")), **defs(A=STRING)),
        tool(array(contains=ref("A")), **defs(A=STRING)),
    ),
    "needs_tagged_definitions": (
        True,
        tool(ref("A_tw01abef"), **defs(A_tw01abef=STRING)),
        tool(ref("A_facade"), **defs(A_facade=STRING)),
    ),
    "refuses_slash_in_definitions": (True, obj(**{"a/b": STRING}), obj() | defs(A=obj(**{"a/b": STRING}))),
    "needs_terminating_refs": (True, tool(ref("A"), **defs(A=LOOP)), LOOP | defs(A=LOOP)),
    "needs_optional_cycles": (
        True,
        obj() | defs(A=array(items=ref("A"))),
        obj() | defs(A=array(items=ref("A"), minItems=1)),
    ),
    "max_union_members": (8, tool({"anyOf": [STRING] * 8}), tool({"anyOf": [STRING] * 9})),
    "max_enum_members": (2, tool({"enum": [1, 2]}), tool({"enum": [1, 2, 3]})),
    "max_bytes": (
        64,
        {"type": "object", "title": "<é" + "a" * 28},
        {"type": "object", "title": "<é" + "a" * 29},
    ),
    "max_properties": (2, tool(obj(a=STRING)), tool(obj(a=STRING, b=STRING))),
    "refuses_bracket_in_class": (True, pattern(r"[\[a]"), pattern("[a[]")),
    "required_needs_properties": (True, tool({"required": [], "properties": {}}), tool({"required": []})),
    "closes_by_default": (True, obj(a=STRING), obj()),
    "needs_lone_unions": (
        True,
        tool({"anyOf": [STRING], "default": ""}),
        tool({"anyOf": [STRING], **STRING}),
    ),
    "needs_typed_map_values": (True, *(obj() | {"additionalProperties": value} for value in (True, {}))),
    "max_optional_properties": (1, obj(["a"], a=STRING, b=STRING), obj(a=STRING, b=STRING)),
    "max_open_prefixes": (
        3,
        obj(ab=STRING, ac=STRING) | {"additionalProperties": True},
        obj(ab=STRING, cb=STRING) | {"additionalProperties": True},
    ),
    "open_name_pattern": ("a", obj(b=STRING), obj(b=STRING) | {"additionalProperties": True}),
    "refuses_empty_enums": (True, tool({"enum": [1]}), tool({"enum": []})),
    "refuses_contradictions": (True, tool({"enum": ["a"], **STRING}), tool({"enum": [1], **STRING})),
    "refused_formats": (["time"], tool({"format": "date"}), tool({"format": "time"})),
    "refused_data_keys": (["a"], tool({"default": ["a"]}), tool({"default": [{"a": 1}]})),
    "needs_plain_bounds": (True, tool({"maximum": 2**53}), tool({"maximum": 2**53 + 1})),
    "max_lone_bound": (9, *(tool({"type": "integer", "minimum": least}) for least in (9, 10))),
    "refused_member_characters": (["/"], tool({"const": "/"}), tool({"enum": ["a", "a/b"]})),
    "max_count": (9, tool({"maxLength": 9}), tool({"maxLength": 10})),
    "needs_regular_patterns": (True, pattern("(a|b)+"), pattern(r"(a|b)\1")),
    "needs_anchored_patterns": (True, pattern("^(a|b)$"), pattern("^a|b$")),
    "refused_escapes": ([r"\s"], pattern(r"\\s"), pattern(r"[\s]")),
    "needs_gbnf_patterns": (True, pattern("[0-9]"), pattern(r"\d")),
    "matches_json_text": (True, pattern("[a-z]{2}"), pattern(".{2}")),
    "refuses_escaped_characters": (True, pattern("[a-z]+"), pattern(".+")),
    "needs_codec": (True, tool({"enum": [None]}), tool({"enum": [{}]})),
    "needs_closed_objects": (True, obj() | {"additionalProperties": False}, obj()),
    "needs_all_required": (True, obj(["a"], a=STRING), obj(["a"], a=STRING, b=STRING)),
    "needs_nested_properties": (True, obj(), tool(obj())),
    "keywords_with_union": (["anyOf"], tool({"anyOf": [STRING]}), tool({"anyOf": [STRING], "title": "T"})),
    "keywords_with_ref": (["$ref"], tool({"$ref": "#"}), tool({"$ref": "#", "title": "T"})),
    "needs_typed_branches": (True, tool({"anyOf": [STRING]}), tool({"anyOf": [{"$ref": "#"}]})),
    "refuses_empty_properties": (True, tool({"type": "object"}), tool(obj())),
    "refuses_type_lists": (True, tool(STRING), tool({"type": ["string"]})),
    "needs_scalar_type_lists": (True, tool({"type": ["string", "null"]}), tool({"type": ["array", "null"]})),
    "needs_string_members": (True, tool({"enum": ["a"]}), tool({"enum": [""]})),
    "refused_literal_characters": (['"'], tool({"title": '"'}), tool({"enum": ['"']})),
    "allowed_formats": (["uuid"], tool({"format": "uuid"}), tool({"format": "uri"})),
    "needs_simple_patterns": (True, pattern("a{100}"), pattern("a{1,101}")),
    "needs_whole_bounds": (
        True,
        tool({"type": "integer", "minimum": 1}),
        tool({"type": "integer", "minimum": 1.0}),
    ),
    "refuses_recursion": (True, tool(ref("A"), **defs(A=STRING)), tool(ref("A"), **defs(A=LOOP))),
    "max_min_items": (1, tool({"minItems": 1}), tool({"minItems": 2})),
    "max_nesting": (2, tool(array(items=STRING)), tool(array(items=obj(a=STRING)))),
    "max_enum_total": (2, obj(a={"enum": [1]}, b={"enum": [2]}), obj(a={"enum": [1]}, b={"enum": [2, 3]})),
    "max_long_enum_characters": (9, *(tool({"enum": list(map(str, range(n)))}) for n in (250, 251))),
    "max_characters": (64, tool({"enum": ["a" * 63]}), tool({"enum": ["a" * 64]})),
    "max_paths": (64, tool(ref("A6"), **defs(A6=CHAIN["A6"], A7=STRING)), tool(ref("A0"), **defs(**CHAIN))),
    "max_depth": (2, tool(ref("A"), **defs(A=obj(a=STRING))), tool(ref("A"), **defs(A=tool(obj(a=STRING))))),
}

STRICT = list(EDGES)[list(EDGES).index("needs_codec") : list(EDGES).index("max_paths")]


def test_every_setting_about_schemas_has_a_rule_and_an_edge():
    settings = {field.name for field in dataclasses.fields(toolwire.Target)} - ABOUT_TOOLS - NO_RULES
    assert RULES.keys() == EDGES.keys() == {name for name in settings if "tool_name" not in name}


@pytest.mark.parametrize("setting", EDGES)
def test_a_rule_holds_up_to_its_edge_for_both_checkers(setting):
    value, keeping, breaking = EDGES[setting]
    target = toolwire.Target("bare").replace(**{"needs_codec": setting in STRICT, setting: value})
    assert first_fault(dumps(keeping), target) is None
    fault = first_fault(dumps(breaking), target)
    assert (fault.setting, fault.sure) == (setting, True)
    assert [bool(toolwire.check(schema, target=target)) for schema in (keeping, breaking)] == [False, True]


@pytest.mark.parametrize(
    ("setting", "keeping", "breaking"),
    [
        ("needs_regular_patterns", pattern("(^a|b)(c|$)"), pattern("(a|$)c")),
        ("needs_regular_patterns", pattern("(^a)b"), pattern("(^a)+")),
        ("needs_gbnf_patterns", pattern("(a|b)*"), pattern("(a?|b)*")),
        ("matches_json_text", pattern("([^a]|a)*[^/]+"), pattern("[^n]+")),
        *(
            ("refuses_contradictions", *(tool({"pattern": text} | it) for it in lengths))
            for text, *lengths in (
                ("^a{2}b?$", {"minLength": 3}, {"minLength": 4}),
                ("a{2}|b{3}", {"maxLength": 2}, {"maxLength": 1}),
                ("^a+$", {"minLength": 3, "maxLength": 6}, {"minLength": 3, "maxLength": 5}),
            )
        ),
    ],
)
def test_it_is_sure_about_groups_anchors_and_lengths(setting, keeping, breaking):
    target = toolwire.Target("bare").replace(**{setting: True})
    assert first_fault(dumps(keeping), target) is None
    assert first_fault(dumps(breaking), target).sure


@pytest.mark.parametrize(
    "schema",
    [
        True,
        {"properties": {}},
        tool({"minimum": "1"}),
        tool(ref("A")),
        tool({"$ref": "#/components/A"}, components={"A": STRING}),
        tool({"allOf": [{"$ref": "#/properties/x"}]}),
        tool(STRING | {"nullable": True}),
        pattern("("),
        obj() | {"$schema": "https://example.com/draft"},
        tool({"const": 1}) | {"$schema": "http://json-schema.org/draft-04/schema#"},
        tool({"enum": [1, 1.0]}) | {"$schema": "http://json-schema.org/draft-04/schema#"},
    ],
)
def test_what_no_target_takes(schema):
    fault = first_fault(dumps(schema), toolwire.Target("bare"))
    assert (fault.setting, fault.sure) == ("validity", True)
    assert toolwire.check(schema, target=toolwire.Target("bare"))


@pytest.mark.parametrize("name", TARGETS)
def test_it_refuses_all_that_moonshots_validator_refused(name):
    refused = [dumps(row["schema"]) for row in RECORDED if not row["accepted"][name]]
    faults = {text: first_fault(text, toolwire.get_target(name)) for text in refused}
    assert len(refused) > 100
    assert [text for text, fault in faults.items() if fault is None or not fault.sure] == []


@pytest.mark.parametrize("name", TARGETS)
def test_where_it_refuses_what_moonshots_validator_accepted_check_does_too(name):
    """The endpoint has rules of its own, and the validator does not look into every keyword."""
    target = toolwire.get_target(name)
    accepted = [row["schema"] for row in RECORDED if row["accepted"][name]]
    refused = [schema for schema in accepted if first_fault(dumps(schema), target)]
    assert refused == [schema for schema in accepted if toolwire.check(schema, target=target)]
    assert len(refused) < len(accepted) / 2
