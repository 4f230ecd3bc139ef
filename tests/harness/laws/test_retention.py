"""`retention` on other people's normalizers, alone and against an old version."""

import copy
from dataclasses import replace
from types import SimpleNamespace

import pytest

import toolwire
from tests.schema.shapes import INTEGER, STRING, obj
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.kinds import facts_of, verdicts
from toolwire_harness.subjects.subject import in_process
from toolwire_harness.subjects.terms import Terms
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.schema import SchemaTrial

SAMPLING = Effort(proof=0).with_extras(0)
NULL = {"type": "null"}
PLACE = obj(["city"], city=STRING | {"description": "Its name."})
TRIP = obj(start={"$ref": "#/$defs/Place"}, end={"$ref": "#/$defs/Place"}) | {"$defs": {"Place": PLACE}}
LIMITED = obj(n=INTEGER | {"maximum": 9, "description": "How many."})


def giving(wire):
    return in_process(lambda _: copy.deepcopy(wire))


def verdict(schema, wire, target="openai", old=None, law="retention", **terms):
    subject = replace(giving(wire), terms=Terms(**terms), against=None if old is None else giving(old))
    with Bench(subject, ()) as bench:
        facts = facts_of(bench, SchemaTrial(schema, toolwire.get_target(target)), SAMPLING)
        return next(it for it in verdicts(facts) if it.law == law)


def lost(*arguments, **options):
    return {failure.cause for failure in verdict(*arguments, **options).failures}


@pytest.mark.parametrize(
    ("schema", "wire", "cause"),
    [
        (TRIP, obj(start=PLACE, end={}), "parameter lost under $ref"),
        (LIMITED, {}, "parameter lost"),
        (LIMITED, obj(n=INTEGER | {"maximum": 9}), "description lost"),
        (obj(a={"anyOf": [STRING | {"enum": ["x"]}, NULL]}), obj(a={"anyOf": [STRING, NULL]}), "enum lost"),
        (obj(a={"type": "array", "items": STRING}), obj(a={"type": "array"}), "type lost"),
        (obj(["a"], a=STRING), obj(a=STRING), "required lost"),
        (obj(a={"oneOf": [PLACE, LIMITED | {"required": ["n"]}]}), obj(a={}), "parameter lost under oneOf"),
        (
            obj(a={"anyOf": [PLACE, obj(["n"], n=INTEGER | {"maximum": 9})]}),
            obj(a={"anyOf": [PLACE, obj(["n"], n=INTEGER)]}),
            "maximum lost",
        ),
    ],
)
def test_what_the_target_takes_must_stay(schema, wire, cause):
    assert cause in lost(schema, wire)


@pytest.mark.parametrize(("words", "causes"), [("", set()), ("Also: required.", {"description lost"})])
def test_a_refused_parameter_owes_its_description_only_where_words_stand_in_for_it(words, causes):
    schema = {"type": "object", "properties": {"required": STRING | {"description": "Its name."}}}
    assert lost(schema, obj() | {"description": words}, target="moonshot") == causes


def test_what_the_target_refuses_may_go():
    schema = obj(n=INTEGER | {"multipleOf": 5})
    assert lost(schema, obj(n=INTEGER), "moonshot-ultra") == set()
    assert lost(schema, obj(n=INTEGER), "openai") == {"multipleOf lost"}


def test_a_dead_branch_may_go():
    dead = INTEGER | {"minimum": 2, "maximum": 1, "description": "Never."}
    assert lost(obj(a={"anyOf": [STRING, dead]}), obj(a=STRING)) == set()


def test_calling_a_loss_a_dropped_branch_excuses_nothing():
    change = toolwire.Change("branch-dropped", "", "widened", "")
    wire = obj(n=INTEGER | {"description": "How many."})
    result = SimpleNamespace(schema=wire, guidance="", changes=[change], lossless=False)
    assert lost(LIMITED, result) == {"maximum lost"}
    assert lost(LIMITED, result, law="guidance", laws=("guidance",)) == {"maximum"}


@pytest.mark.parametrize(
    ("allowed", "left"),
    [("lost-constraints", "description lost"), ("lost-descriptions", "maximum lost")],
)
def test_each_allowance_waives_its_own_kind(allowed, left):
    assert lost(LIMITED, obj(n=INTEGER), allowed=(allowed,)) == {left}
    assert lost(LIMITED, obj(), allowed=(allowed,)) >= {"parameter lost"}


def test_against_an_old_version_it_is_checked_whatever_laws_were_asked_for():
    assert "parameter lost" in lost(LIMITED, {}, old=LIMITED, laws=("widening",))


def test_what_the_old_version_lost_too_is_no_finding():
    assert lost(LIMITED, obj(n=INTEGER), old=obj(n=INTEGER | {"maximum": 9})) == {"maximum lost"}


def test_taking_back_a_narrowing_is_no_loss():
    assert lost(LIMITED, LIMITED | {"title": "T"}, old=LIMITED | {"required": ["n"]}) == set()


def test_a_loss_is_no_finding_where_the_old_output_was_refused():
    schema = obj(n=INTEGER | {"multipleOf": 5})
    found = verdict(schema, obj(n=INTEGER), "moonshot-ultra", old=schema)
    assert (found.failures, found.abstention) == ((), "the old version gave no schema that the target takes")


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        (obj(a={"type": 5}), "the original has no one meaning"),
        (obj(["a"], a=False), "no valid argument was found"),
        (obj(a=STRING | {"description": "long " * 30_000}), "a limit on size may cost anything"),
    ],
)
def test_it_says_why_it_abstains(schema, reason):
    assert verdict(schema, obj(), "moonshot").abstention == reason
