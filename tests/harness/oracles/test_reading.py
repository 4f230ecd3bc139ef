"""What the harness takes an original to mean, above all a malformed one."""

import json

import pytest

from toolwire_harness.oracles.reading import read_original, read_wire
from toolwire_harness.spec.drafts import DRAFTS


def holding(child, **root):
    return json.dumps({**root, "properties": {"a": child}})


@pytest.mark.parametrize(
    ("child", "agreed", "in_doubt"),
    [
        ({"type": "text"}, [{}], [{"a": "x"}]),
        ("string", [{}], [{"a": "x"}]),
        ({"type": "string", "description": 5}, [{"a": "x"}], []),
        ({"type": "string", "required": True}, [{"a": "x"}], [{}]),
        ({"required": "b"}, [{}], [{"a": {}}]),
        ({"minimum": 0, "exclusiveMinimum": True}, [{"a": 1}], [{"a": 0}]),
        ({"maxLength": "2"}, [{}], [{"a": "xyz"}]),
        ({"items": [{"type": "string"}]}, [{"a": ["x", 1]}], [{"a": [1]}]),
        ({"items": [{}], "unevaluatedItems": False}, [{"a": [1]}], [{"a": [1, 1]}]),
        ({"allOf": [{"items": [{}]}], "unevaluatedItems": False}, [{"a": [1]}], [{"a": [1, 1]}]),
        ({"items": [{}], "additionalItems": True, "unevaluatedItems": False}, [{"a": [1, 1]}], []),
        ({"$ref": "#/$defs/Missing"}, [{"a": 1}], []),
        ({"$ref": "#/properties/a"}, [{}], [{"a": 1}]),
        ({"pattern": "("}, [{}], [{"a": "("}]),
        ({"anyOf": [{"type": "text"}, {"type": "integer"}]}, [{"a": 1}], [{"a": "x"}]),
        # Under these a stricter guess would accept more, and so accuse a fair repair.
        ({"not": {"type": "text"}}, [{}], [{"a": "x"}]),
        ({"oneOf": [{"type": "text"}, {"type": "integer"}]}, [{}], [{"a": 1}]),
        ({"not": {"$ref": "#/properties/a/$defs/b"}, "$defs": {"b": {"type": "text"}}}, [{}], [{"a": 1}]),
        ({"not": {"type": "string", "nullable": True}}, [{}], [{"a": None}]),
    ],
)
def test_the_floor_holds_only_what_every_fair_repair_accepts(child, agreed, in_doubt):
    floor = read_original(holding(child)).floor
    assert [floor.accepts(a) for a in agreed + in_doubt] == [True] * len(agreed) + [False] * len(in_doubt)


def test_a_broken_reference_that_hides_its_siblings_leaves_no_floor():
    assert read_original(holding({"$ref": 5, "type": "array"}, **{"$schema": DRAFTS[6].uri})).floor is None


def test_members_at_odds_with_their_type_keep_their_standard_meaning():
    original = read_original(holding({"not": {"type": "object", "enum": ["keep"]}}), True)
    assert original.floor.accepts({"a": "keep"})


def test_a_subject_that_repairs_nullable_must_accept_null():
    text = holding({"type": "string", "nullable": True})
    assert [read_original(text, honoured).floor.accepts({"a": None}) for honoured in (False, True)] == [
        False,
        True,
    ]


def test_the_original_is_read_in_its_draft_and_the_wire_schema_as_2020():
    text = holding(
        {"$ref": "#/definitions/b", "maximum": 1}, definitions={"b": {}}, **{"$schema": DRAFTS[7].uri}
    )
    assert read_original(text).floor.accepts({"a": 2})
    assert not read_wire(text).judge.accepts({"a": 2})


def test_format_and_content_are_annotations():
    text = holding({"format": "email", "contentMediaType": "application/json"}, **{"$schema": DRAFTS[7].uri})
    assert read_original(text).floor.accepts({"a": "{"})


def test_no_validator_opens_a_reference(tmp_path):
    (tmp_path / "other.json").write_text('{"type": "string"}')
    text = holding({"$ref": (tmp_path / "other.json").as_uri()})
    assert read_wire(text).judge is None
    assert read_original(text).floor.cross_checks({"a": 1}) == {"jsonschema": True, "fastjsonschema": True}


def test_half_a_surrogate_pair_is_no_flaw_and_hides_none():
    assert read_wire(r'{"properties": {"\ud800": {}}}').flaw is None
    assert read_wire(r'{"properties": {"\ud800": {"type": 5}}}').flaw[0] == "metaschema"
