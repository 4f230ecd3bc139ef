import json

import pytest
from click.testing import CliRunner

import toolwire
from toolwire import TARGETS
from toolwire_harness.cli import main
from toolwire_harness.corpus import bundled_corpus, save_schema_case
from toolwire_harness.corpus.cases import corpus_files
from toolwire_harness.corpus.pins import Pinner, pin_file

UNION = {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}


@pytest.mark.parametrize("file", list(corpus_files(None)), ids=lambda file: file.name)
def test_output_is_as_pinned(file):
    diff = pin_file(bundled_corpus(), file, Pinner(tuple(TARGETS.values()), by_default=True)).diff()
    assert not diff, "\n".join(["If this is meant, run `toolwire-harness corpus pin`.", *diff[:80]])


def pin(corpus, *options):
    return CliRunner().invoke(
        main, ["corpus", "pin", "--corpus", str(corpus), *options], catch_exceptions=False
    )


def pins_by_target(corpus):
    (path,) = (corpus / "pins").rglob("*.json")
    (pins,) = json.loads(path.read_text())["cases"].values()
    return {target: entry for entry in pins for target in entry.get("targets", ())}


def test_a_change_shows_as_a_diff_until_it_is_pinned(tmp_path):
    case = save_schema_case(tmp_path, UNION).path
    assert pin(tmp_path, "--check").exit_code == 1
    assert not (tmp_path / "pins").exists()
    assert (pin(tmp_path).exit_code, pin(tmp_path, "--check").exit_code) == (0, 0)
    assert pins_by_target(tmp_path)["openai"]["wire"] == toolwire.normalize(UNION, target="openai").schema

    case.write_text(case.read_text().replace('"b"', '"renamed"'))
    result = pin(tmp_path, "--check")
    assert result.exit_code == 1
    assert any(line.startswith("+") and "renamed" in line for line in result.stdout.splitlines())

    case.unlink()
    pin(tmp_path)
    assert not list((tmp_path / "pins").rglob("*.json"))


def test_a_tool_pins_only_its_edits_on_other_targets(tmp_path):
    schema = {"type": "object", "properties": {"a/b": {"type": "string", "format": "uri"}}}
    (tmp_path / "tools.json").write_text(json.dumps([{"name": "open", "inputSchema": schema}]))
    pin(tmp_path)
    pins = pins_by_target(tmp_path)
    assert "moonshot" not in pins
    assert ["remove", "/properties/a~1b/format"] in pins["moonshot-ultra"]["edits"]


def test_a_check_holds_a_file_to_the_targets_that_it_covers(tmp_path):
    save_schema_case(tmp_path, UNION)
    pin(tmp_path, "--target", "openai")
    (tmp_path / "tools.json").write_text(
        json.dumps([{"name": "map", "inputSchema": {"type": "object", "properties": {}}}])
    )
    assert pin(tmp_path, "--check").exit_code == 0
    assert pin(tmp_path, "--check", "--target", "openai", "--target", "vllm").exit_code == 1

    pin(tmp_path)
    path = tmp_path / "pins" / "tools.pins.json"
    stored = json.loads(path.read_text())
    assert stored["covers"] == list(toolwire.TARGETS)
    ((entry,),) = stored["cases"].values()
    path.write_text(path.read_text().replace(entry["digests"]["vllm"], "00000000"))
    assert pin(tmp_path, "--check").exit_code == 1


@pytest.mark.parametrize(("text", "status"), [("<<<<<<< conflict", 0), ('{"format_version": 2}', 2)])
def test_an_update_mends_a_damaged_pin_but_keeps_a_newer_one(tmp_path, text, status):
    save_schema_case(tmp_path, UNION)
    pin(tmp_path)
    (path,) = (tmp_path / "pins").rglob("*.json")
    path.write_text(text)
    assert pin(tmp_path).exit_code == status
    assert (path.read_text() == text) == bool(status)
