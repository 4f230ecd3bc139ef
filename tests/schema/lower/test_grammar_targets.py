"""What the passes write for grammar engines. tests/harness/oracles/test_engines.py asks the engines themselves."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolwire
from tests.schema.shapes import STRING, defs, obj, ref, tool

ANYTHING = {"type": ["string", "number", "boolean", "object", "array", "null"]}
OPEN = {"additionalProperties": True}


def rewritten(field, target, **root):
    result = toolwire.normalize(tool(field, **root), target=target)
    assert toolwire.check(result.schema, target=target) == []
    (wire,) = result.schema["properties"].values()
    return wire, result.lossless


EXACT = [
    ("llama.cpp", r"^\d{3}$", "^[0-9]{3}$"),
    ("llama.cpp", r"^[\w-]+?\/\.$", r"^[0-9A-Z_a-z-]+/\.$"),
    ("llama.cpp", "^ab", "^ab([^a]|a)*$"),
    ("llama.cpp", r"\d", "^([^a]|a)*[0-9]([^a]|a)*$"),
    ("llama.cpp", "^(?<n>é)+$", "^([é])+$"),
    ("llama.cpp", r"^(a|\d$)", "^(a([^a]|a)*|[0-9])$"),
    ("llama.cpp", r"^a\.?b\^*$", r"^a[.]?b[\x5e]*$"),
    ("vllm", r"^a$|^\d$", r"^(a|\d)$"),
    ("xai", "a|b$", r"^([\s\S]*a[\s\S]*|[\s\S]*b)$"),
    ("llguidance", "[a[]", r"[\[a]"),
    ("llguidance", "^a+$|^a{1,}$", "^a{1,}$"),
    ("llguidance", "^([ab]$|[ba]$)", "^([ba]$)"),
    ("deepseek", r"^[a-z0-9_+\-=[\]{}|;]*$", r"^[a-z0-9_+\-=\[\]{}|;]*$"),
]


@pytest.mark.parametrize(("target", "before", "after"), EXACT)
def test_a_pattern_is_rewritten_exactly(target, before, after):
    assert rewritten(STRING | {"pattern": before}, target) == (STRING | {"pattern": after}, True)


@settings(derandomize=True, max_examples=300)
@given(st.text('ab01-/.[é"\\ ', max_size=4))
def test_a_rewritten_pattern_matches_the_same_strings(text):
    for _, before, after in EXACT:
        first, second = (
            re.search(pattern.replace("(?<n>", "("), text, re.ASCII) for pattern in (before, after)
        )
        assert bool(first) == bool(second)


@pytest.mark.parametrize(
    ("target", "pattern"),
    [
        ("llama.cpp", "^.{2}$"),
        ("llama.cpp", r"^[a-z\s]+$"),
        ("llama.cpp", "^a{2000}$"),
        ("llama.cpp", "^(a*,?)+$"),
        ("groq", "^(?!a)"),
        ("vllm", "^[^/]+$"),
        ("vllm", "a"),
        ("llguidance", "^(?!a)"),
        ("llguidance", "^(a($|/))*$"),
        ("xai", r"^\p{L}$"),
    ],
)
def test_a_pattern_with_no_exact_form_is_restated(target, pattern):
    wire = STRING | {"description": f"Matching /{pattern}/."}
    assert rewritten(STRING | {"pattern": pattern}, target) == (wire, False)


@pytest.mark.parametrize(
    ("target", "before", "after"),
    [
        ("llama.cpp", {}, ANYTHING),
        ("llama.cpp", STRING | {"pattern": ".*"}, STRING),
        ("llama.cpp", {"type": "object", "additionalProperties": {}}, {"type": "object", **OPEN}),
        ("vllm", obj(), obj() | OPEN),
        ("vllm", {"type": "array", "maxItems": 2.0}, {"type": "array", "maxItems": 2, "items": ANYTHING}),
        ("vllm", {"type": "integer", "exclusiveMinimum": 0.5}, {"type": "integer", "minimum": 1}),
        ("xai", {"type": "object"}, {"type": "object", **OPEN}),
        ("groq", {"required": ["kind"]}, {"required": ["kind"], "properties": {}}),
    ],
)
def test_what_is_implied_is_spelled_out(target, before, after):
    assert rewritten(before, target) == (after, True)


@pytest.mark.parametrize(
    ("target", "field", "lost"),
    [
        ("llama.cpp", {"type": "integer", "minimum": 100}, []),
        ("llama.cpp", {"type": "integer", "minimum": 110}, ["minimum"]),
        ("llama.cpp", {"type": "integer", "minimum": 110, "maximum": 999}, []),
        ("llama.cpp", {"type": "integer", "minimum": 110, "maximum": 2**63}, ["minimum", "maximum"]),
        ("llama.cpp", {"type": "integer", "maximum": 999}, []),
        ("llama.cpp", {"type": "integer", "exclusiveMaximum": -999}, ["exclusiveMaximum"]),
        ("llguidance", {"type": "number", "minimum": 1e-300, "maximum": 1e-9}, ["minimum"]),
        ("llguidance", {"anyOf": [STRING], "deprecated": True, "default": ""}, ["deprecated"]),
        ("xai", STRING | {"enum": ["text/plain", "any"]}, ["enum"]),
    ],
)
def test_only_the_keyword_at_fault_is_restated(target, field, lost):
    wire, _ = rewritten(field, target)
    assert bool(wire.pop("description", "")) == bool(lost)
    assert wire == {keyword: value for keyword, value in field.items() if keyword not in lost}


def test_a_target_for_two_engines_has_only_the_formats_of_both(tmp_path):
    (path := tmp_path / "both.toml").write_text('extends = ["vllm", "llguidance"]')
    assert rewritten(STRING | {"format": "uri"}, toolwire.load_target(path))[0].get("format") is None


@pytest.mark.parametrize("target", ["llama.cpp", "vllm", "xai"])
def test_an_object_opens_only_where_another_schema_names_its_keys(target):
    plain = obj(a=obj(b=STRING))
    assert rewritten(plain, target) == (plain, True)
    tagged = {"anyOf": [obj(["k"], k=STRING | {"const": tag}, **{tag: STRING}) for tag in "ab"]}
    assert rewritten(tagged, target) == (tagged, True)

    assert rewritten({"anyOf": [obj(a=STRING), obj(b=STRING)]}, target) == (
        {"anyOf": [obj(a=STRING) | OPEN, obj(b=STRING) | OPEN]},
        True,
    )
    wire, _ = rewritten(plain | {"if": {"required": ["a"]}, "then": obj(a=obj(c=STRING))}, target)
    assert wire["additionalProperties"] is wire["properties"]["a"]["additionalProperties"] is True


def test_each_field_of_a_root_union_is_declared():
    schema = {"oneOf": [obj(["a"], a=STRING), obj(["b"], b=STRING)]}
    wire = toolwire.normalize(schema, target="llama.cpp").schema
    assert (list(wire["properties"]), "additionalProperties" in wire) == (["a", "b"], False)


def test_references_are_inlined_or_only_those_that_recur():
    definitions = defs(Name=STRING, Tree=obj(name=ref("Name"), next=ref("Tree")))
    assert rewritten(ref("Name"), "llama.cpp", **definitions)[0] == STRING
    wire, lossless = rewritten(ref("Tree"), "xai", **definitions)
    assert (wire["properties"]["name"], lossless) == (ref("Name"), False)
    assert wire["properties"]["next"].items() >= {"type": "object", **OPEN}.items()


def test_minimax_gets_parameters_for_a_tool_that_has_none():
    tools = [{"type": "function", "function": {"name": "ping"}}]
    assert [violation.code for violation in toolwire.check_tools(tools, target="minimax")] == [
        "missing-schema"
    ]
    (wire,) = toolwire.normalize_tools(tools, target="minimax").tools
    assert wire["function"]["parameters"] == {"type": "object", "properties": {}}


def test_a_rounded_bound_keeps_its_place():
    bounds = {"type": "integer", "exclusiveMinimum": 1.5, "maximum": 5, "minimum": 1}
    wire = toolwire.normalize({"properties": {"a": bounds}}, target="vllm").schema["properties"]["a"]
    assert list(wire.items()) == [("type", "integer"), ("maximum", 5), ("minimum", 2)]


def test_a_name_that_starts_a_listed_one_is_declared_for_llama_cpp():
    field = obj(ids=STRING) | {"if": {"required": ["ids"]}, "then": {"required": ["id", "other"]}}
    assert list(rewritten(field, "llama.cpp")[0]["properties"]) == ["ids", "id"]
    assert list(rewritten(field, "vllm")[0]["properties"]) == ["ids"]


def test_an_open_object_lists_no_more_names_than_llama_cpp_can_tell_from_others():
    fields = {f"{number}_of_many_names": {"type": "integer"} for number in range(100)}
    schema = {"type": "object", "properties": fields, "required": ["99_of_many_names"]}
    assert toolwire.check(schema, target="llama.cpp") == []
    result = toolwire.normalize(schema | {"additionalProperties": True}, target="llama.cpp")
    assert 60 < len(result.schema["properties"]) < 70
    assert result.schema["required"] == ["99_of_many_names"]
    assert all(name in result.schema["properties"] or name in result.guidance for name in fields)
