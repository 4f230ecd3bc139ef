"""The harness as another project's CI gate, from the command line."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from toolwire import get_target
from toolwire_harness.cli import main
from toolwire_harness.corpus.cases import bundled_corpus, load_cases, own_corpus
from toolwire_harness.engine.batches import run_inputs
from toolwire_harness.engine.gate_settings import GateSettings, subject_for
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.sources.corpus import corpus_cases
from toolwire_harness.engine.sources.random_schemas import SOURCE
from toolwire_harness.laws.bench import Bench
from toolwire_harness.trials.effort import Effort

SANITIZERS = Path(__file__).parents[1] / "subjects" / "sanitizers.py"
TOOLS = {
    "labels": {"type": "object", "properties": {}, "patternProperties": {"^x": {"type": "string"}}},
    "note": {"type": "object", "properties": {"text": {"type": ["string", "null"]}, "extra": {}}},
}
QUICK = ["--jobs=1", "--proof=0", "--extras=0", "--report=report.json"]
WIDENING = ["--law=widening", "--target=openai"]
ALL_ALLOWED = ["--allow=closed-objects", "--allow=guessed-types", "--allow=required-optionals"]


@pytest.fixture(autouse=True)
def project(in_the_repository, tmp_path, monkeypatch):
    shutil.copy(SANITIZERS, tmp_path)
    (tmp_path / "corpus").mkdir()
    tools = [{"name": name, "inputSchema": schema} for name, schema in TOOLS.items()]
    (tmp_path / "corpus" / "tools.json").write_text(json.dumps({"tools": tools}))
    monkeypatch.chdir(tmp_path)
    corpus_cases.cache_clear()  # Each test's corpus has the same relative path.


def invoke(*arguments):
    return CliRunner().invoke(main, arguments)


def gate(*arguments, source=("--corpus=corpus", "--schemas=0")):
    result = invoke("differential", *QUICK, *source, *arguments)
    assert result.exit_code in (0, 1), result.output
    result.report = json.loads(Path("report.json").read_text())
    result.causes = [finding["cause"] for finding in result.report["findings"]]
    assert result.exit_code == bool(result.causes), result.output
    return result


def command(name):
    return shlex.join([sys.executable, "sanitizers.py", name])


def test_two_bugs_give_two_findings():
    result = gate("--subject=sanitizers:closes_and_drops_patterns", *WIDENING)
    assert result.causes == ["additionalProperties added", "patternProperties dropped"]


@pytest.mark.parametrize("option", ["--allow=closed-objects", "--against=sanitizers:closes"])
def test_a_new_bug_behind_a_deliberate_narrowing_is_found_and_replayed(option):
    result = gate("--subject=sanitizers:closes_and_drops_patterns", option, *WIDENING)
    assert result.causes == ["patternProperties dropped"]
    replayed = invoke(*shlex.split(result.report["findings"][0]["reproduce"])[1:])
    assert (replayed.exit_code, replayed.stdout.count("reproduce:")) == (1, 1)


def test_an_allowance_hides_its_own_kind_alone():
    assert gate("--subject=sanitizers:strict", *ALL_ALLOWED[:2], *WIDENING).causes == ["required added"]
    buggy = gate("--subject=sanitizers:strict_and_takes_first_type", *ALL_ALLOWED, *WIDENING)
    assert buggy.causes == ["type cut from a list"]


def test_a_comparison_says_what_was_mended():
    result = gate("--subject=sanitizers:closes", "--against=sanitizers:closes_and_drops_patterns")
    assert result.causes == []
    assert "Mended since the old version: widening, patternProperties dropped" in result.stdout


def test_an_unchanged_subject_is_green_on_20_seeds():
    subject = subject_for(GateSettings(subject="sanitizers:closes", against="sanitizers:closes"))
    effort, narrowed = Effort(instances=24, proof=0).with_extras(0), 0
    with Bench(subject) as bench:
        for seed in range(20):
            plan = Plan((get_target("openai"),), subject, seed, corpus=(), effort=effort)
            report = (part := run_inputs(bench, plan, SOURCE.inputs(plan, 0, 8))).report
            assert (part.failures, report.passed) == ([], True)
            narrowed += report.counts["failed"]
    assert narrowed > 20


BASELINE = ["--baseline=known.json", *WIDENING]


def known_causes():
    return sorted(row["cause"] for row in json.loads(Path("known.json").read_text()).get("findings", []))


def test_a_baseline_holds_known_findings_and_says_when_one_is_mended():
    assert gate("--subject=sanitizers:closes_and_drops_patterns", "--update-baseline", *BASELINE).causes == []
    assert known_causes() == ["additionalProperties added", "patternProperties dropped"]
    mended = gate("--subject=sanitizers:closes", *BASELINE)
    assert (mended.causes, mended.report["gating"]["known"]) == ([], 1)
    (id,) = mended.report["gating"]["mended_findings"]
    assert f"Mended since the baseline: {id} widening, patternProperties dropped" in mended.stdout
    gate("--subject=sanitizers:closes", "--update-baseline", *BASELINE)
    assert known_causes() == ["additionalProperties added"]


@pytest.mark.parametrize("hurry", [[], ["--fail-fast"]])
def test_a_known_finding_is_not_raised_on_generated_schemas_and_a_new_one_beside_it_is(hurry):
    gate("--subject=sanitizers:closes", "--update-baseline", *BASELINE)
    generated = ("--no-corpus", "--schemas=30", "--seed=1", "--features=bounds", *hurry)
    same = gate("--subject=sanitizers:closes", *BASELINE, source=generated)
    assert (same.causes, same.report["gating"]["known"], same.report["counts"]["schemas"]) == ([], 1, 30)
    new = gate("--subject=sanitizers:strict", *BASELINE, source=generated).causes
    assert not {"required added", "type added"}.isdisjoint(new)


def test_a_known_finding_that_a_run_only_missed_is_not_called_mended():
    subject = "--subject=sanitizers:closes_and_drops_patterns"
    gate(subject, "--update-baseline", *BASELINE)
    before = known_causes()
    Path("corpus/tools.json").write_text(json.dumps(TOOLS["note"]))
    corpus_cases.cache_clear()
    assert gate(subject, "--update-baseline", *BASELINE).report["gating"]["known"] == 1
    gate("--subject=sanitizers:closes", "--update-baseline", "--baseline=known.json", "--law=totality")
    assert known_causes() == before


def test_the_failures_of_an_old_baseline_are_known_findings_and_an_update_gives_them_a_case():
    failure = {
        "case": "tools/note",
        "target": "gemini",
        "law": "widening",
        "cause": "additionalProperties added",
    }
    Path("known.json").write_text(
        json.dumps({"format_version": 1, "kind": "baseline", "failures": [failure]})
    )
    assert gate("--subject=sanitizers:closes", *BASELINE).causes == []
    gate("--subject=sanitizers:closes", "--update-baseline", *BASELINE)
    (known,) = json.loads(Path("known.json").read_text())["findings"]
    assert (known["cause"], "schema" in known["case"]) == ("additionalProperties added", True)


def test_a_function_declines_and_a_dialect_is_declared():
    picky = gate("--subject=sanitizers:picky", "--declines-with=NotImplementedError", "--law=totality")
    assert (picky.causes, picky.report["gating"]["declined"]) == ([], 1)
    assert gate("--subject=sanitizers:openapi", *WIDENING).causes == ["type cut from a list"]
    assert gate("--subject=sanitizers:openapi", "--dialect=openapi", *WIDENING).causes == []


@pytest.mark.parametrize(
    "subject", ["--subject=sanitizers:closes_for_acme", f"--subject-cmd={command('command')}"]
)
def test_a_subject_is_told_the_target(subject):
    Path("acme.toml").write_text('extends = "openai"\n')
    result = gate(subject, "--target=acme.toml", *WIDENING)
    assert [(f["target"], f["cause"]) for f in result.report["findings"]] == [
        ("acme", "additionalProperties added")
    ]


def test_a_target_file_and_a_setting_drive_a_run():
    Path("acme.toml").write_text('[rules]\nrefused_keywords = ["patternProperties"]\n')
    assert gate("--target=acme.toml").report["scorecard"]["acme"]["changed"] >= 1
    for target in (["--target=acme.toml"], ["--target=openai", "--set=refused_keywords=patternProperties"]):
        (finding,) = gate("--subject=copy:copy", "--law=conformance", *target).report["findings"]
        assert "patternProperties" in finding["schema"]
    assert invoke(*shlex.split(finding["reproduce"])[1:]).exit_code == 1


def test_a_validator_command_drives_a_run():
    result = gate("--target=openai", f"--validator-cmd={command('validator')}")
    assert result.causes == ["The validator: patternProperties is not supported"]
    assert invoke(*shlex.split(result.report["findings"][0]["reproduce"])[1:]).exit_code == 1


def test_a_validator_that_answers_in_another_form_does_not_pass():
    script = """import sys\nfor _ in sys.stdin: print('{"valid": false}', flush=True)"""
    validator = shlex.join([sys.executable, "-c", script])
    result = invoke("replay", f"--validator-cmd={validator}", '{"schema": {}, "target": "openai"}')
    assert (result.exit_code, "must answer" in result.stderr) == (2, True)


def test_a_history_repair_is_held_to_the_laws_and_its_failure_is_kept():
    source = ("--no-corpus", "--schemas=25", "--seed=1")
    assert gate(f"--history-subject-cmd={command('repair_command')}", source=source).causes == []
    buggy = ["--history-subject=sanitizers:forgetful_repair", "--declines-with=NotImplementedError"]
    finding, *_ = gate(*buggy, "--law=preservation", source=source).report["findings"]
    assert len(finding["messages"]) <= 2
    assert invoke(*shlex.split(finding["reproduce"])[1:]).exit_code == 1
    assert invoke("corpus", "add", "report.json").exit_code == 0
    assert finding["cause"] in gate(*buggy, "--law=preservation").causes


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("replay --history 5 --subject nosuch:repair", "--subject has no effect"),
        ("replay --history 5 --history-subject nosuch:repair", "cannot load"),
        ("replay --history 5 --law widening", "--law has no effect"),
        ("differential --subject a:b --law validity", "cannot be held to"),
        ("differential --update-baseline", "needs --baseline"),
        ("differential --baseline corpus/tools.json", "is not a baseline"),
    ],
)
def test_a_flag_that_cannot_be_honoured_is_bad_usage(arguments, words):
    result = invoke(*arguments.split())
    assert (result.exit_code, words in result.stderr) == (2, True), result.output


def test_settings_live_in_pyproject_and_the_command_line_wins():
    table = '[tool.toolwire-harness]\nsubject-cmd = "no-such-command"\nlaw = "widening"\nseconds = 5\n'
    Path("pyproject.toml").write_text(f'{table}allow = ["closed-objects"]\n')
    assert gate("--subject=sanitizers:closes_and_drops_patterns").causes == ["patternProperties dropped"]
    Path("pyproject.toml").write_text(f"{table}alow = []\n")
    assert "alow: there is no such setting; the nearest is allow" in invoke("differential").stderr


def test_a_projects_corpus_joins_the_bundled_one_and_a_copy_counts_once():
    assert own_corpus(Path("corpus")) == ((bundled_corpus(), Path("corpus")), "")
    shutil.copytree("corpus", "copy")
    assert len(load_cases([Path("corpus"), Path("copy")])) == len(TOOLS)
    Path("corpus/sentences.json").write_text("not JSON")
    assert own_corpus(Path("corpus"))[0] is None


def test_pins_work_for_any_subject():
    assert invoke("corpus", "pin", "--subject=sanitizers:closes").exit_code == 0
    assert invoke("corpus", "pin", "--check", "--subject=sanitizers:closes").exit_code == 0
    changed = invoke("corpus", "pin", "--check", "--subject=sanitizers:closes_and_drops_patterns")
    assert (changed.exit_code, "patternProperties" in changed.stdout) == (1, True)


def test_github_gets_annotations_and_a_summary_in_which_text_stays_text(monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    case = {
        "schema": {"properties": {"```\n::warning::50%": {"type": ["string", "null"]}}},
        "target": "openai",
    }
    result = invoke("replay", "--subject=sanitizers:openapi", "--law=widening", json.dumps(case))
    (line,) = [line for line in result.stdout.splitlines() if line.lstrip().startswith("::")]
    assert line.startswith(
        "::error file=sanitizers.py,title=3c63ba widening on openai%3A type cut from a list::"
    )
    assert "50%25" in line
    assert "### 1. widening\n\n````\n" in Path("summary.md").read_text()


def only(schema):
    Path("corpus/tools.json").write_text(json.dumps({"tools": [{"name": "t", "inputSchema": schema}]}))


@pytest.mark.parametrize(
    "branches",
    [[{"type": "object", "properties": {n: {}}} for n in "ab"], [{"type": "string"}, {"type": "null"}]],
)
def test_an_allowance_does_not_hide_what_only_one_branch_declared(branches):
    only({"type": "object", "properties": {"p": {"anyOf": branches}}})
    assert gate("--subject=sanitizers:strict", *ALL_ALLOWED, *WIDENING).causes == []
    causes = gate("--subject=sanitizers:strict_and_takes_first_branch", *ALL_ALLOWED, *WIDENING).causes
    assert causes == ["anyOf dropped"]


def test_an_allowance_covers_a_declaration_that_the_target_refuses():
    options = ["--subject=sanitizers:closes_and_drops_patterns", "--allow=closed-objects", *WIDENING]
    assert gate(*options, "--set=refused_keywords=patternProperties").causes == []


def test_a_wire_schema_can_be_read_in_its_own_draft():
    draft_7 = {"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"any": {}}}
    only(draft_7 | {"type": "object", "properties": {"p": {"$ref": "#/definitions/any", "type": "null"}}})
    assert gate("--subject=copy:copy", *WIDENING).causes == ["keywords of an older draft left as they were"]
    assert gate("--subject=copy:copy", "--dialect=own-draft", *WIDENING).causes == []


def test_a_stored_history_keeps_the_settings_of_its_target():
    Path("acme.toml").write_text("[history]\nmax_id = 8\n")
    subject = ["--history-subject=sanitizers:repair_without_target", "--law=validity"]
    causes = gate(*subject, "--target=acme.toml", source=("--no-corpus", "--schemas=8", "--seed=1")).causes
    assert invoke("corpus", "add", "report.json").exit_code == 0
    assert sorted(gate(*subject).causes) == sorted(causes) != []


@pytest.mark.parametrize("repair", ["renames_roles", "drops_roles"])
def test_a_repair_that_mangles_messages_is_a_finding_and_no_crash_of_the_harness(repair):
    source = ("--no-corpus", "--schemas=8", "--seed=7")
    assert gate(f"--history-subject=sanitizers:{repair}", source=source).causes


def test_to_decline_mends_nothing_and_is_a_regression_where_the_old_version_had_no_fault():
    picky = ("--subject=sanitizers:picky", "--declines-with=NotImplementedError", "--target=openai")
    assert gate(*picky, "--against=copy:deepcopy").causes == ["declined"]
    over_a_fault = gate(*picky, "--against=sanitizers:closes_and_drops_patterns")
    assert over_a_fault.causes == []
    assert "patternProperties" not in str(over_a_fault.report["gating"]["mended"])


def test_the_description_of_a_definition_is_no_trade_for_that_beside_its_reference():
    Path("inliners.py").write_text(
        "def inlined(schema, order):\n"
        "    parts = [schema['$defs']['A'], {'description': schema['properties']['p']['description']}][::order]\n"
        "    return {'type': 'object', 'properties': {'p': parts[0] | parts[1]}}\n"
        "def right(schema): return inlined(schema, 1)\n"
        "def wrong(schema): return inlined(schema, -1)\n"
    )
    schema = {"type": "object", "properties": {"p": {"$ref": "#/$defs/A", "description": "Where to ship."}}}
    schema["$defs"] = {"A": {"type": "string", "description": "An address."}}
    case = json.dumps({"target": "openai", "schema": schema})
    assert invoke("replay", "--subject=inliners:wrong", "--against=inliners:right", case).exit_code == 1
    assert invoke("replay", "--subject=inliners:right", "--against=inliners:wrong", case).exit_code == 0
