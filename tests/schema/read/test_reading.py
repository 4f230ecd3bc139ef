import enum
from collections import OrderedDict

import jsonschema
import pytest

import toolwire
from tests.schema.shapes import ANY, DRAFT_4, DRAFT_7, INTEGER, NULL, STRING, normalized, obj, ref, tool

PAIR = {"type": "array", "prefixItems": [STRING, INTEGER]}
UPGRADED = {
    "tuple": (DRAFT_7, {"type": "array", "items": [STRING, INTEGER]}, PAIR),
    "closed tuple": (
        DRAFT_7,
        {"type": "array", "items": [STRING, INTEGER], "additionalItems": False},
        PAIR | {"maxItems": 2},
    ),
    "exclusive flag": (
        DRAFT_4,
        INTEGER | {"minimum": 0, "exclusiveMinimum": True},
        INTEGER | {"exclusiveMinimum": 0},
    ),
    "dependencies": (
        DRAFT_7,
        obj() | {"dependencies": {"a": ["b"]}},
        obj() | {"dependentRequired": {"a": ["b"]}},
    ),
    "a later keyword": (DRAFT_4, STRING | {"const": "a"}, STRING),
}
MENDED = {
    "type alias": ({"type": "Int"}, INTEGER),
    "unknown type": ({"type": "date"}, ANY),
    "a type's name for a schema": ("string", STRING),
    "no schema": (7, ANY),
    "number as text": (INTEGER | {"minimum": "5"}, INTEGER | {"minimum": 5}),
    "infinite bound": (INTEGER | {"maximum": float("inf")}, INTEGER),
    "huge default": (INTEGER | {"default": 10**5000}, INTEGER),
    "broken pattern": (STRING | {"pattern": "(a"}, STRING | {"description": "Matching /(a/."}),
    "null description": (STRING | {"description": None}, STRING),
    "null required": (obj() | {"required": None}, obj()),
    "required flag": (obj(a=STRING | {"required": True}), obj(["a"], a=STRING)),
    "empty list for properties": ({"type": "object", "properties": []}, obj()),
    "tuple in 2020-12": ({"type": "array", "items": [STRING, INTEGER]}, PAIR),
    "empty enum": (STRING | {"enum": []}, STRING | {"description": "No value is listed as valid."}),
    "nullable": (STRING | {"nullable": True}, {"type": ["string", "null"]}),
    "nullable enum": (
        STRING | {"enum": ["a"], "nullable": True},
        {"anyOf": [STRING | {"enum": ["a"]}, NULL]},
    ),
}


@pytest.mark.parametrize(("draft", "schema", "wire"), UPGRADED.values(), ids=UPGRADED)
def test_older_drafts_keep_their_meaning(draft, schema, wire):
    result = normalized(tool(schema) | {"$schema": draft})
    assert (result.schema["properties"]["x"], result.lossless) == (wire, True)


def test_the_draft_is_named_only_while_the_wire_means_the_same_in_it():
    assert normalized(tool({"enum": [1]}) | {"$schema": DRAFT_7}).schema["$schema"] == DRAFT_7
    assert (
        "$schema" not in normalized(tool({"type": "array", "items": [STRING]}) | {"$schema": DRAFT_7}).schema
    )


@pytest.mark.parametrize(("schema", "wire"), MENDED.values(), ids=MENDED)
def test_a_malformed_part_gets_its_plain_meaning_or_anything(schema, wire):
    result = toolwire.normalize(tool(schema), target="moonshot")
    assert result.schema == tool(wire)
    assert "repaired" in {change.effect for change in result.changes}


def test_a_nullable_reference_becomes_a_union():
    wire = normalized(tool(ref("A", nullable=True)) | {"$defs": {"A": STRING}}).schema
    assert wire["properties"]["x"] == {"anyOf": [ref("A"), NULL]}


def test_tuples_and_subclasses_are_read_as_the_json_that_they_serialize_to():
    unit = enum.StrEnum("Unit", ["cm"])
    schema = OrderedDict(
        type="object", properties={"x": {"type": "string", "enum": (unit.cm,)}}, required=("x",)
    )
    result = toolwire.normalize(schema, target="moonshot")
    assert repr(result.schema) == repr(tool({"type": "string", "enum": ["cm"]}, required=["x"]))


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (tool({"default": {1}}), "set at '/properties/x/default'"),
        ({"type": "object", "properties": {1: STRING}}, "key of type int at '/properties'"),
        ({"type": "object", 1: 2}, "key of type int at its root"),
        (object(), "object at its root"),
    ],
)
def test_a_value_that_is_not_json_is_named(schema, cause):
    for function in (toolwire.normalize, toolwire.check):
        with pytest.raises(toolwire.InputError, match=cause):
            function(schema, target="moonshot")


def test_a_recursive_reference_without_an_anchor_stays_in_its_own_resource():
    nested = {"$id": "nested", "type": "array", "items": {"$recursiveRef": "#"}}
    schema = {"$schema": "https://json-schema.org/draft/2019-09/schema", "properties": {"a": nested}}
    wire = jsonschema.Draft202012Validator(toolwire.normalize(schema, target="anthropic").schema)
    assert wire.is_valid({"a": [[]]})
    assert not wire.is_valid({"a": [{}]})
