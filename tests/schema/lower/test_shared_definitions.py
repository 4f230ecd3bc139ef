"""A definition that is used in many places does not multiply the schema."""

import json

import pytest

import toolwire
from tests.schema.shapes import INTEGER, STRING, accepts, defs, normalized, obj, ref, tool


def record(name, count, **more):
    described = {
        f"{name}{n}": INTEGER | {"description": f"Field {n} of a {name}. " * 4} for n in range(count)
    }
    return obj(**described, **more)


def size(schema):
    return len(json.dumps(schema))


def places_of(text, schema):
    return json.dumps(schema).count(text)


def test_a_small_schema_keeps_every_copy_whole():
    result = normalized(obj(a=ref("A"), b=ref("A")) | defs(A=record("a", 3)), "plain")
    assert result.schema == obj(a=record("a", 3), b=record("a", 3))
    assert result.lossless


def test_further_copies_lose_their_descriptions_before_their_structure():
    schema = obj(deep=obj(inner=ref("A")), first=ref("A"), second=ref("A")) | defs(A=record("a", 60))
    result = normalized(schema, "plain")
    fields = result.schema["properties"]
    assert fields["first"] == record("a", 60) | {"description": "This is called A."}
    assert fields["second"]["description"] == "Another A, as at `first`."
    assert fields["second"]["properties"]["a7"] == INTEGER
    assert fields["deep"]["properties"]["inner"] == {
        "type": "object",
        "description": "Another A, as at `first`.",
    }


def test_the_use_that_is_spelled_out_is_one_that_stays():
    hidden = {"type": "object", "not": ref("A")}
    uses = {f"use{n}": obj(inner=ref("A")) for n in range(9)}
    wire = normalized(obj(hidden=hidden, **uses) | defs(A=record("a", 60)), "plain").schema
    assert wire["properties"]["use0"]["properties"]["inner"]["properties"] == record("a", 60)["properties"]


def test_every_variant_of_a_root_keeps_a_shared_base():
    variants = [{"allOf": [ref("Base"), obj(["op"], op={"const": name})]} for name in "abcdef"]
    wire = normalized({"oneOf": variants} | defs(Base=record("base", 60)), "plain").schema
    assert len(wire["properties"]) == 61


@pytest.mark.parametrize("target", ["xai", "plain", "llama.cpp", "anthropic-strict", "gemini-openapi"])
def test_definitions_that_all_refer_to_each_other_do_not_multiply(target):
    names = "abc"
    links = {name: record(name, 20, **{f"to_{other}": ref(other) for other in names}) for name in names}
    schema = tool(ref("a"), **defs(**links))
    argument = {"x": {"to_b": {"to_c": {"to_a": {"a1": 1}, "c1": 2}}}}
    if target in toolwire.STRICT_TARGETS:
        codec = toolwire.codec_for(schema, target=target)
        wire, argument = codec.schema, codec.encode(argument)
    else:
        wire = normalized(schema, target).schema
    assert accepts(wire, argument)
    assert size(wire) < 2 * size(schema)
    assert all(places_of(f"Field 19 of a {name}. " * 4, wire) in (1, 2) for name in names)


def test_a_map_that_goes_into_words_keeps_its_descriptions():
    values = record("a", 10) | {"description": "One reading."}
    words = normalized(tool({"additionalProperties": ref("A")}, **defs(A=values)), "plain").schema
    assert (
        places_of("Each value: One reading.", words) == places_of("a9?: integer \\u2014 Field 9", words) == 1
    )


@pytest.mark.parametrize("name", ["geo.Node", "Node_facade"])
def test_tools_that_are_rewritten_apart_name_their_definitions_apart(name):
    trees = (tool(ref(name), **defs(**{name: obj(value=it, next=ref(name))})) for it in (STRING, INTEGER))
    first, second = (normalized(tree, "llama.cpp") for tree in trees)
    assert first.lossless
    assert first.schema["$defs"].keys().isdisjoint(second.schema["$defs"])
    assert not accepts(first.schema, {"x": {"next": {"next": {"value": 1}}}})


def test_names_that_the_engine_would_confuse_stay_apart():
    lists = {name: obj(value=value, next=ref(name)) for name, value in (("a.b", STRING), ("a-b", INTEGER))}
    schema = obj(p=ref("a.b"), q=ref("a-b"), root={"$ref": "#"}) | defs(**lists)
    wire = normalized(schema, "llama.cpp").schema
    assert len(wire["$defs"]) == 3
    assert accepts(wire, {"root": {"p": {"value": "x"}, "q": {"value": 1}}})
    assert not accepts(wire, {"root": {"q": {"value": "x"}}})


def test_equal_schemas_in_a_list_are_rewritten_once_and_similar_ones_apart():
    listed = [{"name": f"t{at}", "inputSchema": tool({"enum": [it]})} for at, it in enumerate((1, 1, True))]
    one, same, other = (it["inputSchema"] for it in toolwire.normalize_tools(listed, target="moonshot").tools)
    assert one is same
    assert other["properties"]["x"]["type"] == "boolean"
