"""How another subject's findings are told apart, ranked, named and waived."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from toolwire import STRICT_TARGETS, TARGETS
from toolwire_harness.cli import main
from toolwire_harness.engine.batches import run_inputs
from toolwire_harness.engine.gate_settings import GateSettings, subject_for
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.shrinking import shrink, to_finding
from toolwire_harness.engine.sources.corpus import corpus_cases
from toolwire_harness.engine.sources.random_schemas import SOURCE
from toolwire_harness.findings.finding import HARNESS
from toolwire_harness.laws import kinds
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.schema.kind import LAWS, SCHEMAS
from toolwire_harness.oracles.allowances import ALLOWANCES
from toolwire_harness.reports.wording import headline
from toolwire_harness.subjects.terms import DIALECTS, INPUTS, NUMBERS
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.schema import SchemaTrial

SUBJECTS = """
def each_node(edit, skipped=()):
    def walk(node):
        if not isinstance(node, dict):
            return node
        node = dict(node)
        for key in {"properties", "$defs"} & node.keys():
            if isinstance(node[key], dict):
                node[key] = {name: walk(child) for name, child in node[key].items()}
        for key in {"anyOf", "oneOf"}.intersection(node).difference(skipped):
            if isinstance(node[key], list):
                node[key] = [walk(branch) for branch in node[key]]
        return edit(node)
    return walk

def close(node):
    if node.get("type") == "object":
        node |= {"additionalProperties": False, "required": list(node.get("properties", ()))}
    return node

def without(keyword):
    return each_node(lambda node: {key: value for key, value in node.items() if key != keyword})

def shorten(node):
    return node | {"maxLength": 1} if "maxLength" in node else node

same = each_node(dict)
empties = lambda schema: {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
strict = each_node(lambda node: close({key.replace("oneOf", "anyOf"): value for key, value in node.items()}))
strict_but_for_one_of = each_node(close, skipped=["oneOf"])
capitals = each_node(lambda node: node | {"type": node["type"].upper()} if isinstance(node.get("type"), str) else node)
drops_definitions, drops_properties = without("$defs"), without("properties")
shortens, drops_descriptions = each_node(shorten), without("description")
reads_items = each_node(lambda node: node.get("items", {}).keys() and node)
drops_references = without("$ref")
drops_bounds = lambda schema: without("minimum")(without("maxLength")(schema))
nothing = lambda schema: {}
adds_two = lambda schema: schema | {"title": "T", "minProperties": 0}
adds_to_enums = each_node(lambda node: node | {"not": {"const": 0}} if "enum" in node else node)
keeps_no_not = lambda schema: without("not")(drops_definitions(schema))
def nulls_for_all(schema):
    fields = {name: it | {"type": [it["type"], "null"]} for name, it in schema["properties"].items()}
    return close(schema | {"properties": fields})
numbers_as_text = each_node(lambda n: n | {"format": "enum", "enum": list(map(str, n["enum"]))} if "enum" in n else n)
shortens_and_raises = each_node(lambda node: node["?"] if "minimum" in node else shorten(node))
"""
TEXT, SHORT = {"type": "string"}, {"type": "string", "maxLength": 9}


def tool(**parameters):
    return {"type": "object", "properties": parameters}


@pytest.fixture(autouse=True)
def project(in_the_repository, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(SUBJECTS)
    (tmp_path / "corpus").mkdir()
    monkeypatch.chdir(tmp_path)


def run(schemas, subject, *flags):
    tools = [{"name": f"t{number}", "inputSchema": schema} for number, schema in enumerate(schemas)]
    Path("corpus/tools.json").write_text(json.dumps({"tools": tools}))
    corpus_cases.cache_clear()
    quick = ["--jobs=1", "--extras=0", "--corpus=corpus", "--schemas=0", "--report=report.json"]
    result = CliRunner().invoke(main, ["differential", *quick, f"--subject=mine:{subject}", *flags])
    result.findings = json.loads(Path("report.json").read_text())["findings"]
    result.causes = [finding["cause"] for finding in result.findings]
    assert result.exit_code == bool(result.causes), result.output
    return result


def test_a_strict_target_allows_what_it_forces_and_no_more():
    assert run([tool(a=TEXT)], "strict", "--target=openai-strict").causes == []
    assert run([tool(a=TEXT)], "empties", "--target=openai-strict", "--law=widening").causes == [
        "properties changed"
    ]


def test_a_type_in_capitals_is_well_formed_only_where_openapi_is_spoken():
    flags = [tool(a=TEXT)], "capitals", "--dialect=openapi", "--law=conformance"
    assert run(*flags, "--target=gemini-openapi").causes == []
    assert "conformance on openai: malformed" in run(*flags, "--target=openai").stdout


def test_findings_are_ranked_and_what_was_passed_on_is_one_list():
    refused = [tool(a=TEXT | {"title": title, "not": {"const": ""}}) for title in "abc"]
    schemas = [*refused, tool(a=SHORT), tool(b=SHORT), tool(n={"type": "integer", "minimum": 0})]
    flags = ["--target=openai", "--set=refused_keywords=not", "--html=page.html", "--junit=junit.xml"]
    result = run(schemas, "shortens_and_raises", *flags)
    ranking = [(finding["law"], finding["real_tools"]) for finding in result.findings]
    assert ranking == [("totality", 1), ("widening", 2), ("conformance", 3)]
    _, narrowed, passed_on = result.findings
    title = f"{narrowed['id']} widening on openai: maxLength changed"
    assert all(
        title in text for text in (result.stdout, *map(Path.read_text, map(Path, ("page.html", "junit.xml"))))
    )
    assert f'<a href="#finding-2">{title}</a>' in Path("page.html").read_text()
    assert f"refuses it:\n  3. {passed_on['id']} keyword `not` on openai" in result.stdout
    assert not re.search(r"(?<!in) 0 [a-z]", result.stdout.rpartition("\n\n")[2])

    waived = [f"--ignore={name}" for name in ("totality", narrowed["id"], "passed on")]
    assert "Findings ignored: 3" in run(schemas, "shortens_and_raises", *flags, *waived).stdout
    left = run(schemas, "shortens_and_raises", *flags, *waived[1:], "--fail-fast").findings
    assert [finding["law"] for finding in left] == ["totality"]


def test_a_refusal_of_many_tools_outranks_a_narrowing_of_one_and_the_list_stays_short():
    values = {"title": "a", "default": "a", "const": "a", "enum": ["a"], "not": False}
    values |= dict.fromkeys(("if", "then", "else", "contains", "propertyNames"), True)
    values |= {"format": "date", "minLength": 1, "patternProperties": {}, "prefixItems": [True]}
    values |= {key: [True] for key in ("allOf", "oneOf")}
    keywords, refused = list(values), [tool(a=TEXT | {keyword: value}) for keyword, value in values.items()]
    common = [tool(a=TEXT | {"title": title}) for title in "bcde"]
    flags = ["--target=openai", f"--set=refused_keywords={','.join(keywords)}"]
    result = run([*refused, *common, tool(a=SHORT)], "shortens", *flags)
    assert result.causes[:2] == ["passed on: keyword `title`", "maxLength changed"]
    assert " more, which --verbose" in result.stdout


def test_lost_bounds_are_one_finding_and_a_loss_names_what_it_stood_under():
    (bounds,) = run(
        [tool(a=SHORT, n={"type": "integer", "minimum": 0})], "drops_bounds", "--target=openai"
    ).findings
    assert {bounds["cause"], *(other["cause"] for other in bounds["also"])} == {
        "maxLength lost",
        "minimum lost",
    }
    behind = tool(p={"$ref": "#/$defs/a"}) | {"$defs": {"a": tool(q=TEXT)}}
    assert "parameter lost under $ref" in run([behind], "drops_references", "--target=openai").causes
    assert run([behind], "drops_properties", "--law=retention").causes == ["parameter lost"]


def behind_a_reference(body, **beside):
    return tool(p={"$ref": "#/$defs/a"}, **beside) | {"$defs": {"a": body}}


def test_all_that_follows_from_one_dropped_keyword_is_one_finding():
    bodies = tool(q=TEXT), SHORT, TEXT | {"description": "Which."}, TEXT | {"enum": ["a"]}
    result = run(map(behind_a_reference, bodies), "drops_references", "--target=gemini-openapi")
    (own,) = (finding for finding in result.findings if not finding["cause"].startswith("passed on"))
    assert {finding["law"] for finding in [own, *own["also"]]} == {"conformance", "retention"}


@pytest.mark.parametrize("against", [[], ["--against=mine:same"]])
def test_a_subject_that_returns_nothing_is_said_to_lose_parameters(against):
    schemas = [tool(a=TEXT), tool(a=SHORT), tool(b=TEXT | {"description": "Which."})]
    assert run(schemas, "nothing", "--target=openai", *against).causes == ["parameter lost"]


@pytest.mark.parametrize("against", [[], ["--against=mine:same"]])
def test_unrelated_broken_rules_stay_apart(against):
    flags = ["--target=openai", "--set=refused_keywords=minProperties,title", *against]
    assert sorted(run([tool(a=TEXT)], "adds_two", *flags).causes) == [
        "keyword `minProperties`",
        "keyword `title`",
    ]


def test_a_finding_shows_the_plainest_input_that_had_it():
    schemas = [tool(title=SHORT), tool(plain_name=SHORT), tool(type=SHORT)]
    (finding,) = run(schemas, "shortens", "--law=widening").findings
    assert (finding["schema"], finding["occurrences"]) == (tool(plain_name=SHORT), 3)


def test_null_may_stand_for_an_optional_parameter_where_all_are_required():
    assert run([tool(a=TEXT)], "nulls_for_all", "--target=openai-strict", "--law=retention").causes == []
    required = tool(a=TEXT) | {"required": ["a"]}
    assert run([required], "nulls_for_all", "--target=openai-strict", "--law=retention").causes == [
        "type lost"
    ]


def test_openapi_may_spell_the_numbers_of_an_enum_as_text():
    flags = (
        [tool(a={"type": "integer", "enum": [1, 2]})],
        "numbers_as_text",
        "--law=widening",
        "--target=openai",
    )
    assert run(*flags, "--dialect=openapi").causes == []
    assert run(*flags).causes == ["enum changed"]


def test_a_fix_does_not_excuse_a_regression_beside_it():
    mended = [behind_a_reference(TEXT | {"title": str(n)}) for n in range(9)]
    flags = ["--target=openai", "--set=refused_keywords=not"]
    elsewhere = [*mended, tool(p=TEXT | {"not": {"const": ""}})]
    assert run(elsewhere, "same", "--against=mine:keeps_no_not", *flags).causes == [
        "passed on: keyword `not`"
    ]
    new_kind = [*mended, tool(p=TEXT) | {"$defs": {"unused": TEXT | {"enum": ["a"]}}}]
    assert run(new_kind, "adds_to_enums", "--against=mine:drops_definitions", *flags).causes == [
        "keyword `not`"
    ]


def test_each_version_is_put_to_each_law_once(monkeypatch):
    calls = Counter()

    def counted(law):
        return replace(law, check=lambda facts: calls.update([(law.name, id(facts))]) or law.check(facts))

    monkeypatch.setattr(kinds, "KINDS", [replace(SCHEMAS, laws=tuple(map(counted, LAWS)))])
    subject = subject_for(GateSettings(subject="mine:adds_two", against="mine:drops_definitions"))
    with Bench(subject) as bench:
        trial = SchemaTrial(behind_a_reference(TEXT), TARGETS["moonshot"])
        assert run_inputs(bench, Plan((), subject), [[trial]]).report.gating.mended
    assert set(calls.values()) == {1}


def test_two_kinds_of_value_that_crash_one_line_are_two_findings():
    old_tuple = tool(a={"items": [TEXT]}) | {"$schema": "http://json-schema.org/draft-07/schema#"}
    causes = run([old_tuple, tool(a={"items": True})], "reads_items", "--law=totality").causes
    assert {cause.rpartition(" on a ")[2] for cause in causes} == {"list", "bool"}


def test_one_bug_is_one_finding_and_its_fix_is_green():
    schemas = [tool(p={"oneOf": [tool(a=TEXT), {"type": "array", "items": TEXT, "uniqueItems": True}]})]
    reverted = run(schemas, "strict_but_for_one_of", "--against=mine:strict", "--target=openai-strict")
    assert reverted.causes == ["passed on: keyword `oneOf`"]
    assert len(reverted.findings[0]["also"]) == 2
    assert (
        run(schemas, "strict", "--against=mine:strict_but_for_one_of", "--target=openai-strict").causes == []
    )


def test_a_fix_may_let_an_old_fault_through_but_may_not_narrow_in_place_of_a_refusal():
    hidden = tool(p={"$ref": "#/$defs/a"}) | {"$defs": {"a": TEXT | {"not": {"const": ""}}}}
    target = ["--target=openai", "--set=refused_keywords=not"]
    assert run([hidden, tool(a=TEXT)], "same", "--against=mine:drops_definitions", *target).causes == []
    schemas = [tool(p={"oneOf": [TEXT, tool(a=TEXT)]})]
    narrows = run(schemas, "empties", "--against=mine:same", "--target=openai-strict", "--law=widening")
    assert narrows.causes != []


def test_a_fix_of_a_narrowing_may_not_lose_a_description():
    schemas = [tool(a=SHORT | {"description": "Which."})]
    assert run(schemas, "drops_descriptions", "--against=mine:shortens").causes == ["description lost"]


@pytest.mark.parametrize(("mended", "causes"), [(3, []), (2, ["passed on: keyword `not`"])])
def test_an_old_fault_may_reach_further_only_where_far_more_is_mended(mended, causes):
    refused = {"not": {"const": ""}}
    schemas = [
        tool(p={"$ref": "#/$defs/a"}) | {"$defs": {"a": TEXT | {"title": str(n)}}} for n in range(mended)
    ]
    schemas += [tool(p=TEXT | refused), tool(p=TEXT) | {"$defs": {"unused": refused}}]
    target = ["--target=openai", "--set=refused_keywords=not"]
    assert run(schemas, "same", "--against=mine:drops_definitions", *target).causes == causes


def test_shrinking_keeps_a_usual_schema_usual_and_says_when_it_was_cut_short():
    subject = subject_for(GateSettings(subject="mine:shortens", law=("widening",)))
    schema = tool(other=TEXT, names={"type": "object", "properties": {"first": SHORT}, "title": "Names"})
    with Bench(subject) as bench:
        (failure,) = run_inputs(bench, Plan((), subject), [[SchemaTrial(schema, TARGETS["openai"])]]).failures
        (whole,), (stopped,) = (
            shrink(bench, failure, Effort(), lambda _, stop=stop: stop) for stop in (False, True)
        )
    assert whole.trial.schema == tool(first=SHORT)
    assert headline(to_finding(stopped, subject).to_json()).endswith("widening on openai: not fully shrunk")


@pytest.mark.parametrize("seed", range(12))
def test_no_mix_of_flags_crashes_the_harness(seed):
    dice = random.Random(seed)
    subjects = [
        f"mine:{name}"
        for name in ("same", "empties", "strict", "capitals", "drops_definitions", "drops_properties")
    ]
    settings = GateSettings(
        subject=subjects[seed % len(subjects)],
        against=dice.choice([None, dice.choice(subjects)]),
        allow=tuple(name for name in ALLOWANCES if dice.random() < 0.4),
        law=dice.choice([(), (), tuple(law.name for law in LAWS)]),
        dialect=dice.choice([None, *DIALECTS]),
        inputs=dice.choice(INPUTS),
        numbers=dice.choice(NUMBERS),
        drafts=dice.choice([(), (), ("7",), ("2020",)]),
    )
    subject, effort = subject_for(settings), Effort(instances=12, proof=0).with_extras(0)
    targets = subject.targets([*dice.sample(list(TARGETS), 2), *dice.sample(list(STRICT_TARGETS), 2)])
    plan = Plan(targets, subject, seed, corpus=(), effort=effort)
    with Bench(subject) as bench:
        small = [trials for trials in SOURCE.inputs(plan, 0, 30) if len(repr(trials[0].schema)) < 1500]
        part = run_inputs(bench, plan, small)
        some = dice.sample(part.failures, min(4, len(part.failures)))
        shrunk = [smaller for failure in some for smaller in shrink(bench, failure, effort)]
    assert part.report.counts["schemas"] > 10
    assert [failure for failure in (*part.failures, *shrunk) if failure.law == HARNESS] == []
