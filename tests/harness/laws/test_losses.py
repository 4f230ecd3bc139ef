"""`retention`, `necessity`, `guidance`, `intent` and the reference checker, each on one result with one slip in it."""

import copy
import json
from types import SimpleNamespace

import pytest

import toolwire
from tests.schema.shapes import INTEGER, STRING, obj, tool
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.kinds import facts_of, failures
from toolwire_harness.subjects.subject import TOOLWIRE, in_process
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.schema import SchemaTrial

SAMPLING = Effort(instances=150, proof=0).with_extras(0)
LAWS = ["retention", "necessity", "guidance", "intent"]
ULTRA = toolwire.get_target("moonshot-ultra")
CLOSED = {"additionalProperties": False}
FIND = obj(["op", "query"], op={"const": "find"}, query=STRING | {"description": "What to look for."})
LIST = obj(["op"], op={"const": "list"}, limit=INTEGER | {"minimum": 1})
UNION = {"oneOf": [FIND, LIST | {"maxProperties": 2}]}
CLOSED_UNION = {"oneOf": [FIND | CLOSED, LIST | CLOSED]}
RESERVED = obj(["anyOf"], anyOf=INTEGER | {"maximum": 3}) | CLOSED


def broken(schema, target, old="", new="", laws=LAWS):
    """The laws that fail once `old` is replaced by `new` in the JSON of toolwire's schema and guidance."""
    result = toolwire.normalize(schema, target=target)
    text = json.dumps([result.schema, result.guidance])
    assert old in text
    wire, guidance = json.loads(text.replace(old, new))
    slipped = SimpleNamespace(schema=wire, guidance=guidance, changes=result.changes, lossless=False)
    with Bench(in_process(lambda _: copy.deepcopy(slipped)), ()) as bench:
        facts = facts_of(bench, SchemaTrial(schema, toolwire.get_target(target)), SAMPLING)
        return {failure.law for failure in failures(facts, laws)}


LOST = {
    "equal bounds": (tool({"minimum": 2, "maximum": 2}), ULTRA, ', "minimum": 2, "maximum": 2', ""),
    "an enum at its limit": (
        tool({"enum": ["a", "b"]}),
        ULTRA.replace(max_enum_members=2),
        ', "enum": ["a", "b"]',
        "",
    ),
    "an open flattened root": (CLOSED_UNION, "anthropic", ', "additionalProperties": false', ""),
    "a name that every branch requires": (UNION, "anthropic", ', "required": ["op"]', ""),
    "the inclusive form of a bound": (
        tool({"type": "number", "exclusiveMinimum": 5}),
        ULTRA,
        '"minimum": 5, ',
        "",
    ),
    "a pattern that the target takes": (tool({"pattern": "^a"}), "portable", ', "pattern": "^a"', ""),
    "an item's description": (tool({"items": {"description": "One."}}), "moonshot", "One.", ""),
    "a parameter that fits": (
        obj(a=obj(b=obj(c=STRING)), x=INTEGER | {"minimum": 1}),
        ULTRA.replace(max_depth=2),
        ', "minimum": 1',
        "",
    ),
    "what a dynamic reference means": (
        tool({"$dynamicRef": "#it"}) | {"$defs": {"A": INTEGER | {"$dynamicAnchor": "it", "minimum": 1}}},
        "moonshot",
        ', "minimum": 1',
        "",
    ),
    "a closed object on a target that takes it": (
        {"properties": {"a": STRING}, "unevaluatedProperties": False},
        "bedrock",
        ', "unevaluatedProperties": false',
        "",
    ),
    "a bound beside a tuple": (
        tool({"type": "array", "prefixItems": [STRING], "items": INTEGER, "maxItems": 3}),
        "mistral",
        ', "maxItems": 3',
        "",
    ),
    "a tuple": (tool({"prefixItems": [STRING]}), "gemini", '{"prefixItems": [{"type": "string"}]}', "{}"),
    "a nested parameter that is not too deep": (
        obj(a=obj(b=obj(c=STRING)), x=obj(y=INTEGER)),
        ULTRA.replace(max_depth=2),
        '"y": {"type": "integer"}',
        "",
    ),
    "a root's undeclared name": (UNION | {"required": ["z"]}, "anthropic", '["z", "op"]', '["op"]'),
}
NEEDLESS = {
    "a plain meaning": (tool({"type": "dict"}), "gemini", '"x": {"type": "object"}', '"x": {}'),
    "a type's name for a schema": (tool("float"), "gemini", '{"type": "number"}', "{}"),
    "a description in lines": (tool({"description": ["One", "two."]}), "gemini", "One two.", ""),
    "a title beside a union": (tool({"title": "T"} | {"anyOf": [{}]}), ULTRA, '"title": "T", ', ""),
    "a pattern that can be spelled out": (
        tool(STRING | {"pattern": r"^\d+$"}),
        "llama.cpp",
        ', "pattern": "^[0-9]+$"',
        "",
    ),
    "a pattern that only lacks an anchor": (
        tool(STRING | {"pattern": "^a+?"}),
        "llama.cpp",
        ', "pattern": "^a+([^a]|a)*$"',
        "",
    ),
    "members that can be dealt out": (
        tool(STRING | {"enum": ["a", "b"]}),
        ULTRA.replace(max_enum_members=1),
        '"anyOf": [{"type": "string", "enum": ["a"]}, {"type": "string", "enum": ["b"]}]',
        '"type": "string"',
    ),
    "an annotation": (tool({"title": "T"}), "moonshot", ', "title": "T"', ""),
    "a bound beside `nullable`": (
        tool(INTEGER | {"minimum": 1, "nullable": True}),
        "groq",
        ', "minimum": 1',
        "",
    ),
}
UNMEANT = {
    "null as a member": (tool({"enum": ["a"], "nullable": True}), "groq", '["a", null]', '["a"]'),
    "a root that a client closed": (
        UNION | CLOSED,
        "anthropic",
        '["op"]',
        '["op"], "additionalProperties": false',
    ),
}
MISWORDED = {
    "a pattern that went without a word": (
        tool(STRING | {"pattern": r"^\d+$"}),
        "llama.cpp",
        ', "pattern": "^[0-9]+$"',
        "",
    ),
    "a keyword that nobody wrote": (tool({"enum": [1]}), ULTRA, '"enum"', '"members": [1], "enum"'),
    "a name that a limit on bytes cut": (obj(a=STRING, b=STRING), ULTRA.replace(max_bytes=64), "- b", ""),
    "at least one for exactly one": (UNION, "moonshot", "(exactly one", "(at least one"),
    "exactly one for at least one": ({"anyOf": UNION["oneOf"]}, "moonshot", "(at least one", "(exactly one"),
    "a required name missing": (UNION, "moonshot", ", query.", "."),
    "a variant's condition": (UNION, "moonshot", "; field count at most 2", ""),
    "a left-out field's limit": (UNION, "moonshot", ", at least 1", ""),
    "a left-out field's description": (UNION, "moonshot", "What to look for.", ""),
    "a refused name's `required`": (RESERVED, "moonshot", "required, ", ""),
    "a refused name's closed object": (RESERVED, "moonshot", "Send no fields but those described.", ""),
    "a closed merger": (
        tool(
            {
                "allOf": [obj(a={"not": {"const": 1}})],
                "unevaluatedProperties": False,
                "anyOf": [obj(b=STRING)],
            }
        ),
        ULTRA,
        "No other fields.",
        "",
    ),
    "a dropped keyword": (tool(INTEGER | {"multipleOf": 5}), ULTRA, "A multiple of 5.", ""),
    "the wrong number": (tool(INTEGER | {"multipleOf": 5}), ULTRA, "A multiple of 5.", "A multiple of 50."),
    "a dropped annotation": (tool(STRING | {"format": "uri"}), ULTRA, "Format uri.", ""),
    "a relaxed `oneOf`": (
        tool({"oneOf": [INTEGER, {"type": "number"}]}),
        ULTRA,
        "Exactly one alternative must match.",
        "",
    ),
    "a name that a limit cut": (obj(a=STRING, b=STRING), ULTRA.replace(max_properties=1), "- b", ""),
}


@pytest.mark.parametrize(
    ("law", "slip"),
    [("retention", slip) for slip in LOST.values()]
    + [("necessity", slip) for slip in NEEDLESS.values()]
    + [("guidance", slip) for slip in MISWORDED.values()]
    + [("intent", slip) for slip in UNMEANT.values()],
    ids=[*LOST, *NEEDLESS, *MISWORDED, *UNMEANT],
)
def test_a_slip_breaks_its_law_and_toolwire_breaks_none(law, slip):
    schema, target, old, new = slip
    assert broken(schema, target) == set()
    assert law in broken(schema, target, old, new)


def test_a_condition_that_the_merged_root_states_is_not_owed_again():
    union = [{"properties": {"c": INTEGER}}, {"minProperties": 2}]
    schema = {"additionalProperties": INTEGER, "allOf": [{"properties": {"c": {}}, "oneOf": union}]}
    assert broken(schema, "portable") == set()


def test_another_subject_is_held_to_retention_and_to_the_others_only_on_request():
    assert broken(*LOST["a pattern that the target takes"], laws=None) & set(LAWS) == {"retention"}
    assert broken(*NEEDLESS["an annotation"], laws=None) & set(LAWS) == set()


@pytest.mark.parametrize(
    ("verdict", "schema", "cause"),
    [
        ([], obj(**{"a b": STRING}), "check is laxer: top_level_name_pattern"),
        ([toolwire.Violation("untyped", "", "no type")], obj(a=STRING), "check is stricter: untyped"),
    ],
)
def test_a_disagreement_with_check_is_a_finding(monkeypatch, verdict, schema, cause):
    monkeypatch.setattr(toolwire, "check", lambda schema, target: verdict)
    with Bench(TOOLWIRE, ()) as bench:
        facts = facts_of(bench, SchemaTrial(schema, toolwire.get_target("anthropic")), SAMPLING)
        assert cause in {failure.cause for failure in failures(facts, ["conformance"])}
