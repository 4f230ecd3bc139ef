"""What the model sees, and what it is told when it fills that in wrongly."""

import copy

import pytest

import toolwire

TEXT = {"type": "string"}


def closed(required=(), **properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def openai(schema):
    return toolwire.codec_for(schema, target="openai-strict")


def test_a_conforming_schema_is_its_own_encoding():
    schema = closed(["a"], a={"type": ["string", "null"], "enum": ["x", None]})
    codec = openai(schema)
    assert (codec.schema, codec.changes, codec.guidance, codec.is_identity) == (schema, (), "", True)
    assert codec.decode({"a": None}) == codec.encode({"a": None}) == {"a": None}


def test_each_value_gets_the_lightest_device():
    schema = closed(
        plain={"type": "integer", "minimum": 1, "description": "How many."},
        nullable={"type": ["string", "null"]},
        labels={"type": "object", "additionalProperties": TEXT},
        free={},
    )
    before = copy.deepcopy(schema)
    codec = openai(schema)
    assert codec.encode({"nullable": None, "labels": {"a": "b"}, "free": None}) == {
        "plain": None,
        "nullable": {"value": None},
        "labels": [{"key": "a", "value": "b"}],
        "free": {"value": None},
    }
    assert codec.schema["properties"]["plain"] == schema["properties"]["plain"] | {
        "type": ["integer", "null"],
        "description": "How many. Null if not given.",
    }
    assert codec.lossless
    assert "null" in codec.guidance
    assert {change.code for change in codec.changes} <= toolwire.CHANGE_CODES.keys()
    assert schema == before


def test_a_refused_constraint_is_restated():
    codec = toolwire.codec_for(closed(n={"type": "integer", "maximum": 9}), target="anthropic-strict")
    assert codec.schema["properties"]["n"] == {"type": "integer", "description": "At most 9."}
    assert not codec.lossless
    assert codec.decode({"n": 12}) == {"n": 12}


def test_json_text_keeps_the_descriptions_inside_it():
    schema = closed(
        ["a"],
        a={"type": "object", "description": "Cells.", "additionalProperties": {"description": "A cell."}},
    )
    assert (
        openai(schema).schema["properties"]["a"]["description"]
        == 'Cells. Each value: A cell. Object as JSON text, like {"key": ...}.'
    )


def test_gemini_gets_labels_and_nullable():
    schema = closed(
        size={"type": "integer", "enum": [1, 2]}, by={"enum": ["", "me", None], "description": "Who."}
    )
    fields = toolwire.codec_for(schema, target="gemini-openapi").schema["properties"]
    assert fields["size"] == {"type": "string", "enum": ["1", "2"]}
    assert fields["by"] == {
        "type": "string",
        "description": 'Who. "(empty)" stands for "".',
        "enum": ["(empty)", "me"],
        "nullable": True,
    }


def test_a_label_in_other_capitals_is_read_if_only_one_fits():
    codec = toolwire.codec_for(
        {"properties": {"a": {"enum": ["low", "Up", "UP"]}}}, target="anthropic-strict"
    )
    assert codec.decode({"a": "Low"}) == {"a": "low"}
    with pytest.raises(toolwire.ArgumentError, match="one of"):
        codec.decode({"a": "up"})


def test_the_budget_counts_every_use_of_a_definition():
    point = closed(x={"type": ["number", "null"]}, y=TEXT)
    schema = closed(["a"], a={"$ref": "#/$defs/p"}, b={"$ref": "#/$defs/p"}) | {"$defs": {"p": point}}
    codec = toolwire.codec_for(schema, target="anthropic-strict")
    assert (codec.optional_parameters, codec.union_parameters) == (5, 2)


@pytest.mark.parametrize(
    ("wire", "pointer", "words"),
    [
        ({"data": "{oops"}, "/data", "valid JSON text"),
        ({"data": "[]"}, "/data", "expected object"),
        ({"data": '{"a":1,"a":2}'}, "/data", "twice"),
        ({"data": '{"a":NaN}'}, "/data", "valid JSON text"),
        ({"map": [{"key": "a", "value": "1"}, {"key": "a", "value": "2"}]}, "/map/1", "twice"),
        ({"pair": {"item_1": None, "item_2": "b", "rest": None}}, "/pair", "item_1"),
        ({"other_fields": '{"data":1}'}, "/other_fields", "field of its own"),
        ({"nonsense": 1}, "", "unknown field"),
        ([], "", "expected an object"),
    ],
)
def test_what_cannot_be_decoded_is_explained(wire, pointer, words):
    schema = closed(
        data={"type": "object"},
        map={"type": "object", "additionalProperties": TEXT},
        pair={"type": "array", "prefixItems": [TEXT, TEXT]},
    )
    with pytest.raises(toolwire.ArgumentError, match=words) as raised:
        openai(schema | {"additionalProperties": True}).decode(wire)
    assert raised.value.pointer == pointer


@pytest.mark.parametrize("field", [TEXT, {"type": "array", "items": TEXT}])
def test_a_null_that_is_not_allowed_never_becomes_absent(field):
    with pytest.raises(toolwire.ArgumentError, match="/a"):
        openai(closed(a=field)).encode({"a": None})


def test_each_function_names_the_other(target):
    assert target not in toolwire.TARGETS
    with pytest.raises(toolwire.InputError, match="codec_for"):
        toolwire.normalize({}, target=target)
    with pytest.raises(toolwire.InputError, match="normalize"):
        toolwire.codec_for({}, target="openai")


@pytest.mark.parametrize("target", ["openai-strict", "deepseek-strict"])
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({"type": "string"}, "alice"),
        (
            {"type": "object", "properties": {"value": {"type": "null"}}, "required": ["value"]},
            {"value": None},
        ),
    ],
)
def test_only_an_explicit_null_is_boxed(target, field, value):
    schema = {"type": "object", "properties": {"a": {"anyOf": [field, {"type": "null"}], "default": None}}}
    codec = toolwire.codec_for(schema, target=target)
    assert (codec.encode({"a": value}), codec.encode({})) == ({"a": value}, {"a": None})
    for arguments in ({}, {"a": None}, {"a": value}):
        assert codec.decode(codec.encode(arguments)) == arguments


@pytest.mark.parametrize("target", ["openai-strict", "deepseek-strict", "anthropic-strict"])
def test_a_tool_without_parameters_stays_without(target):
    ping = {"type": "object", "properties": {}}
    assert toolwire.codec_for(ping, target=target).schema["properties"] == {}
    for codec in (
        toolwire.codec_for(ping, target=target, keep_extras=True),
        toolwire.codec_for({"type": "object"}, target=target),
    ):
        assert codec.decode(codec.encode({"a": 1})) == {"a": 1}


@pytest.mark.parametrize("target", toolwire.STRICT_TARGETS)
def test_where_any_value_fits_only_objects_and_arrays_are_json_text(target):
    codec = toolwire.codec_for(closed(["a"], a={}, b={"type": "object"}), target=target)
    for value, wire in [("[1]", "[1]"), (2, 2), (True, True), (None, None), ([1], {"as_json": "[1]"})]:
        assert codec.encode({"a": value})["a"] == wire
        assert codec.decode({"a": wire}) == {"a": value}


@pytest.mark.parametrize("target", ["anthropic-strict", "gemini-openapi"])
def test_a_small_definition_recurs_once_before_it_is_json_text(target):
    def encoded(description):
        node = closed(left={"$ref": "#/$defs/node"}, right={"$ref": "#/$defs/node"})
        schema = closed(top={"$ref": "#/$defs/node"}) | {"$defs": {"node": node}, "description": description}
        return toolwire.codec_for(schema, target=target).encode({"top": {"left": {}, "right": {"left": {}}}})

    assert encoded("A tree.") == {"top": {"left": {}, "right": {"left": "{}"}}}
    assert encoded("A tree. " * 200) == {"top": {"left": "{}", "right": '{"left":{}}'}}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({"type": "string", "enum": [None, "b"]}, "b"),
        ({"type": "integer", "const": 1.0}, 1),
        ({"type": "number", "default": "none"}, 1.5),
    ],
)
def test_a_value_of_another_type_than_its_node_is_not_sent(carries, field, value):
    assert not carries(closed(["a"], a=field), "deepseek-strict", {"a": value}).is_identity
