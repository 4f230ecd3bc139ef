import json

import pytest

from tests.schema.shapes import (
    ANY,
    DRAFT_7,
    INTEGER,
    STRING,
    accepts,
    defs,
    field,
    normalized,
    obj,
    ref,
    tool,
)


def test_siblings_are_intersected_not_overwritten():
    name = {"type": "string", "minLength": 2, "maxLength": 5}
    assert field(ref("Name", minLength=1, maxLength=3), **defs(Name=name)) == name | {"maxLength": 3}


def test_siblings_are_ignored_up_to_draft_7():
    schema = tool({"$ref": "#/definitions/Name", "maxLength": 1, "title": "T"}, definitions={"Name": STRING})
    result = normalized(schema | {"$schema": DRAFT_7})
    assert result.schema == tool({"title": "T", "type": "string"}) | {"$schema": DRAFT_7}
    assert result.lossless


def test_a_reference_that_conforms_stays_beside_a_part_that_does_not():
    schema = obj(a=ref("A"), b={"enum": [1]}) | defs(A=STRING, Unused=INTEGER)
    assert normalized(schema).schema == obj(a=ref("A"), b={"type": "integer", "enum": [1]}) | defs(A=STRING)


def test_recursive_definitions_stay_references():
    node = obj(next={"$ref": "#/definitions/Node"})
    wire = normalized(tool({"$ref": "#/definitions/Node"}, definitions={"Node": node})).schema
    assert wire == tool(ref("Node"), **defs(Node=obj(next=ref("Node"))))


def test_much_shared_definitions_stay_references():
    large = obj(**{f"p{n}": STRING for n in range(30)})
    schema = obj(**{f"use{n}": {"$ref": "#/definitions/Large"} for n in range(30)}) | {
        "definitions": {"Large": large}
    }
    assert normalized(schema).schema == obj(**{f"use{n}": ref("Large") for n in range(30)}) | defs(
        Large=large
    )


def test_a_referenced_root_is_copied_before_it_changes():
    wire = normalized({"anyOf": [STRING, obj(x={"$ref": "#"})]}).schema
    assert wire == tool(ref("root"), **defs(root={"anyOf": [STRING, obj(x=ref("root"))]}))


def test_a_root_that_keeps_its_meaning_is_still_referred_to_as_it_is():
    assert normalized(obj(a={"$ref": "#"}, b={})).schema == obj(a={"$ref": "#"}, b=ANY)


@pytest.mark.parametrize(
    "target", ["#/nowhere", "other.json", "file:///schema.json", "#missing", "#/properties/x"]
)
def test_an_unresolvable_or_looping_reference_means_anything(target):
    result = normalized(tool({"$ref": target}))
    assert result.schema == tool(ANY)
    assert ("ref-unresolved", "/properties/x", "repaired") in {
        (c.code, c.pointer, c.effect) for c in result.changes
    }


def test_identifiers_anchors_and_escaped_pointers_resolve():
    schema = obj(a={"$ref": "sub.json#inner"}, b={"$ref": "#/$defs/a~1b%20c"}) | {
        "$id": "https://example.com/t.json"
    }
    schema["$defs"] = {
        "a/b c": INTEGER,
        "Sub": {"$id": "sub.json", **defs(In={"$anchor": "inner", **STRING})},
    }
    assert normalized(schema).schema["properties"] == {"a": STRING, "b": INTEGER}


def test_both_descriptions_survive():
    assert field(ref("A", description="here"), **defs(A=STRING | {"description": "there"})) == {
        "description": "here\n\nthere",
        "type": "string",
    }
    recursive = obj(next=ref("A")) | {"description": "there"}
    assert field(ref("A", description="here"), **defs(A=recursive)) == {
        "anyOf": [ref("A")],
        "description": "here",
    }


def test_a_reference_moves_into_all_of_where_it_may_not_stand():
    wire = field({"type": "string", "not": ref("A")}, **defs(A={"type": "string", "maxLength": 0}))
    assert wire == {"type": "string", "not": {"allOf": [ref("A")]}}


def test_a_required_array_of_itself_gets_an_empty_first_branch():
    array = {"type": "array", "items": ref("A")}
    result = normalized(tool(ref("A"), required=["x"], **defs(A=array)))
    assert result.schema["$defs"] == {"A": {"anyOf": [{"type": "array", "maxItems": 0}, array]}}
    assert result.lossless


def test_a_required_one_of_becomes_the_any_of_that_the_termination_test_knows():
    result = normalized(tool(ref("A"), required=["x"], **defs(A={"oneOf": [STRING, INTEGER]})))
    assert (result.schema["$defs"], result.lossless) == ({"A": {"anyOf": [STRING, INTEGER]}}, True)


def test_nested_one_of_is_relaxed_until_the_test_finds_an_end():
    wire = normalized(tool(ref("A"), required=["x"], **defs(A={"oneOf": [{"oneOf": [STRING]}]}))).schema
    assert wire["$defs"] == {"A": {"anyOf": [{"anyOf": [STRING]}]}}


def test_an_object_that_requires_itself_stops_doing_so():
    wire = normalized(tool({"$ref": "#"}, required=["x"]))
    assert (wire.schema, wire.guidance) == (tool({"$ref": "#"}), "Requires x.")


def test_a_slashed_name_leaves_the_definitions_if_it_can():
    media = obj(**{"text/csv": STRING})
    assert normalized(tool(ref("A"), **defs(A=media))).schema == tool(media)


def test_a_ref_key_in_data_is_not_followed_and_not_sent():
    data = {"$ref": "#/$defs/A"}
    assert field({"type": "object", "const": data}) == {"type": "object", "enum": [data]}
    assert field({"type": "object", "default": data}) == {
        "type": "object",
        "description": f"Default {json.dumps(data, separators=(',', ':'))}.",
    }


def test_a_widened_definition_relaxes_the_keywords_above_its_references():
    widened = obj(["anyOf"], anyOf=STRING, next=ref("A"))
    schema = obj(a={"type": "object", "not": ref("A")}, b={"oneOf": [ref("A"), obj()]}) | defs(A=widened)
    assert accepts(normalized(schema).schema, {"a": {}, "b": {}})


def test_another_propertys_description_does_not_come_with_its_type():
    schema = obj(a=STRING | {"description": "first"}, b={"$ref": "#/properties/a", "description": "second"})
    assert normalized(schema).schema["properties"]["b"] == STRING | {"description": "second"}


def test_a_pasted_schemas_own_definitions_are_put_into_words_but_constrain_nothing():
    pasted = obj(a=ref("A")) | defs(A=obj(b=ref("B")), B=INTEGER)
    assert field(pasted) == obj(a=ANY | {"description": "Probably object, fields {b?: integer}."})
