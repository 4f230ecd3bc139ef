"""A mode's limits are met without losing an argument, and toolwire's own hold for arguments too."""

import pytest

import toolwire

TEXT = {"type": "string"}


def nested(levels, inner, wrap):
    for _ in range(levels):
        inner = wrap(inner)
    return inner


def test_deep_objects(target, carries):
    schema = nested(70, TEXT, lambda inner: {"type": "object", "properties": {"a": inner}})
    carries(schema, target, nested(70, "x", lambda inner: {"a": inner}))


def test_too_many_properties(carries):
    wide = {"type": "object", "properties": {f"p{number}": TEXT for number in range(5_001)}}
    codec = carries({"properties": {"name": TEXT, "wide": wide}}, "openai-strict", {"wide": {"p5000": "x"}})
    assert list(codec.schema["properties"]) == ["name", "wide"]
    carries(wide, "openai-strict", {"p5000": "x"})


def test_only_the_longest_enum_goes(carries):
    schema = {
        "properties": {"long": {"enum": list(range(1_001))}, "short": {"type": "string", "enum": ["a"]}}
    }
    codec = carries(schema | {"required": ["short"]}, "openai-strict", {"long": 1_000, "short": "a"})
    assert codec.schema["properties"]["short"]["enum"] == ["a"]


def test_references_that_double_at_each_level(target, carries):
    def level(number):
        return {"type": "object", "properties": dict.fromkeys("abcd", {"$ref": f"#/$defs/d{number + 1}"})}  # noqa: RUF024

    schema = {
        "$ref": "#/$defs/d0",
        "$defs": {f"d{number}": level(number) for number in range(30)} | {"d30": TEXT},
    }
    assert len(repr(carries(schema, target, nested(30, "x", lambda inner: {"b": inner})).schema)) < 600_000


def test_an_optional_reference_is_written_once():
    point = {"type": "object", "properties": {"x": {**TEXT, "description": "Across."}}}
    schema = {"properties": {name: {"$ref": "#/$defs/point"} for name in "abc"}, "$defs": {"point": point}}
    for target in ("openai-strict", "deepseek-strict", "anthropic-strict"):
        assert repr(toolwire.codec_for(schema, target=target).schema).count("Across.") == 1


def test_a_target_of_ones_own_is_held_to_its_limits(carries):
    target = toolwire.get_target("openai-strict").replace(name="small", max_properties=2)
    carries(
        {"properties": {"a": {"type": "object", "properties": {"b": TEXT, "c": TEXT}}}},
        target,
        {"a": {"b": "1"}},
    )


def test_nested_unions_are_not_tried_again_and_again():
    def branch(last):
        return {"type": "object", "properties": {"next": {"$ref": "#/$defs/n"}, "last": last}}

    schema = {"$ref": "#/$defs/n", "$defs": {"n": {"oneOf": [branch({"type": "number"}), branch(TEXT)]}}}
    call = nested(60, {}, lambda inner: {"next": inner, "last": "x"})
    codec = toolwire.codec_for(schema, target="openai-strict")
    assert codec.decode(codec.encode(call)) == call


def test_arguments_may_nest_to_the_limit_and_no_further(target):
    codec = toolwire.codec_for({"type": "object", "properties": {"a": {"$ref": "#"}}}, target=target)
    call = nested(250, {}, lambda inner: {"a": inner})
    assert codec.decode(codec.encode(call)) == call
    for convert in (codec.encode, codec.decode):
        with pytest.raises(toolwire.LimitError, match="256"):
            convert(nested(5_000, {}, lambda inner: {"a": inner}))


@pytest.mark.parametrize("text", ["[" * 300 + "]" * 300, "[" * 100_000, f'["{"x" * 2**24}"]'], ids=len)
def test_the_limits_hold_inside_json_text(text):
    with pytest.raises(toolwire.ArgumentError, match="limit"):
        toolwire.codec_for({"properties": {"a": {}}}, target="openai-strict").decode({"a": {"as_json": text}})
