import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tests.tools.samples import ATTACHMENT, PLAIN, tool
from toolwire import TARGETS

TOOLS = {"tools": [tool("mcp"), tool("mcp", "attach", ATTACHMENT)]}
DEEP = {"type": "object", "properties": {"a": {"type": "object", "properties": {"b": PLAIN}}}}


def violations(result):
    return json.loads(result.stdout)["violations"]


def test_a_violation_has_its_tool_pointer_code_and_fix(toolwire):
    result = toolwire("check", "-", "--target", "anthropic", stdin=TOOLS)
    heading, violation, fix, *_ = result.stdout.splitlines()
    assert (result.exit_code, heading) == (1, "[anthropic] attach")
    assert violation.startswith("  /tools/1/inputSchema")
    assert ": root-keyword: " in violation
    assert fix.startswith("    normalize (")
    assert result.stderr == "anthropic: 1 violation\n"


def test_a_clean_file_exits_0(toolwire):
    result = toolwire("check", "-", "--target", "all", stdin=[tool("mcp")])
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.splitlines() == [f"{name}: 0 violations" for name in TARGETS]


def test_targets_may_be_repeated(toolwire):
    result = toolwire("check", "-", "-t", "openai", "-t", "deepseek", "-t", "bedrock", "--json", stdin=TOOLS)
    assert {(it["target"], it["tool"]) for it in violations(result)} == {
        ("openai", "attach"),
        ("bedrock", "attach"),
    }


def test_a_strict_tool_has_no_fix(toolwire):
    result = toolwire("check", "-", "-t", "openai", stdin=tool("openai-chat", "a", ATTACHMENT, strict=True))
    assert result.stdout.splitlines()[-1] == "    normalize leaves this to you."


def test_check_says_that_it_has_not_applied_strict_rules(toolwire):
    tools = [tool("openai-chat", "a", strict=True), tool("openai-chat", "b")]
    assert (
        "strict mode were not applied to 1 tool"
        in toolwire("check", "-", "-t", "mistral", stdin=tools).stderr
    )
    report = json.loads(toolwire("check", "-", "-t", "mistral", "--json", stdin=tools).stdout)
    assert report == {"violations": [], "strict_rules_not_applied": ["a"]}
    assert "strict" not in toolwire("check", "-", "-t", "openai", stdin=tools[1:]).stderr


def test_of_two_namesakes_the_one_that_is_renamed_is_listed(toolwire):
    (found,) = violations(toolwire("check", "-", "-t", "openai", "--json", stdin=[tool("mcp")] * 2))
    assert (found["pointer"], found["code"], found["fixes"][0]["code"]) == (
        "/1/name",
        *["duplicate-name"] * 2,
    )


@pytest.mark.parametrize(
    ("settings", "codes"),
    [
        ([], set()),
        (["max_depth=2"], {"too-deep"}),
        (["max_depth=2", "max-depth=None"], set()),
        (["reserved_property_names=b, c"], {"property-name"}),
    ],
)
def test_a_setting_changes_the_rules(toolwire, settings, codes):
    result = toolwire(
        "check", "-", "-t", "moonshot", "--json", *(f"--set={it}" for it in settings), stdin=DEEP
    )
    assert {it["code"] for it in violations(result)} == codes


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("depth=2", "max_depth"), ("max_depth", "SETTING=VALUE"), ("max_depth=ten", "takes a whole number")],
)
def test_a_bad_setting_is_explained(toolwire, setting, cause):
    result = toolwire("check", "-", "-t", "moonshot", "--set", setting, stdin=PLAIN)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_fault_stands_once_with_all_its_targets(toolwire):
    lines = toolwire("check", "-", "-t", "anthropic", "-t", "deepseek", "-t", "bedrock", stdin=TOOLS).stdout
    assert [line for line in lines.splitlines() if line.startswith("[")] == ["[anthropic, bedrock] attach"]
    assert lines.count("root-keyword") == 1


def test_a_fault_on_portable_names_the_providers(toolwire):
    headings = toolwire("check", "-", "-t", "portable", stdin=TOOLS).stdout.splitlines()
    assert any(line.startswith("[portable, ") and "anthropic" in line for line in headings)


def test_a_code_can_be_ignored(toolwire):
    result = toolwire("check", "-", "-t", "anthropic", "--ignore", "root-keyword", stdin=TOOLS)
    assert (result.exit_code, result.stdout) == (0, "")


def test_a_misspelt_code_to_ignore_gets_a_warning(toolwire):
    codes = ("--ignore", "root-keywrd", "--ignore", "too-deep")
    result = toolwire("check", "-", "-t", "anthropic", *codes, stdin=TOOLS)
    warnings = [line for line in result.stderr.splitlines() if line.startswith("warning")]
    assert warnings == ["warning: --ignore 'root-keywrd' matches no violation; did you mean 'root-keyword'?"]
    assert result.exit_code == 1


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    union = '"anyOf": [{"required": ["a"]}, {"required": ["b"]}]'
    named = '{"name": "a", "description": "} ] \\" /", "inputSchema": {"type": "object",'
    Path("a, b.json").write_text(f"// {{\r\n[\r\n{named}\r\n{union}}}}},\r\n]", newline="")
    Path("lines.jsonl").write_text(f"{json.dumps(tool('mcp', 'b'))}\n\n{named} {union}}}}}\n")
    return ["a, b.json", "lines.jsonl"]


def test_several_files_are_told_apart(toolwire, files):
    lines = toolwire("check", "-t", "anthropic", *files).stdout.splitlines()
    assert [line for line in lines if line.startswith("[")] == [f"[anthropic] a in {it}" for it in files]
    assert [it["file"] for it in violations(toolwire("check", "-t", "anthropic", "--json", *files))] == files


def test_an_annotation_has_its_file_and_line(toolwire, files):
    lines = toolwire("check", "-t", "anthropic", "--output-format=github", *files).stdout.splitlines()
    assert [line.split("::")[1] for line in lines] == [
        "error file=a%2C b.json,line=4,title=root-keyword",
        "error file=lines.jsonl,line=3,title=root-keyword",
    ]


def test_sarif_has_each_fault_with_its_place(toolwire, files):
    result = toolwire("check", "-t", "anthropic", "-t", "bedrock", "--output-format=sarif", *files)
    first, _ = (log := json.loads(result.stdout))["runs"][0]["results"]
    assert (first["ruleId"], first["properties"]["targets"]) == ("root-keyword", ["anthropic", "bedrock"])
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.json"},
        "region": {"startLine": 4},
    }
    if standard := os.environ.get("TOOLWIRE_SARIF_SCHEMA"):  # OASIS's file, which is not ours to ship.
        jsonschema.validate(log, json.loads(Path(standard).read_text("utf-8")))


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_users_text_is_no_workflow_command(toolwire, form):
    tools = [tool("mcp", name, ATTACHMENT) for name in ("##[error]a", "b\n::error::c")]
    result = toolwire("check", "-", "-t", "anthropic", "--output-format", form, stdin=tools)
    assert "##[" not in result.output
    commands = [line for line in result.output.splitlines() if line.strip().startswith("::")]
    assert all(line.startswith("::error title=") for line in commands)


def test_a_server_is_checked_with_the_base_install(tmp_path):
    (tmp_path / "listed").write_text(json.dumps([*TOOLS["tools"], None]))
    server = Path(__file__).parents[1] / "harness" / "capture" / "unruly_server.py"
    program = """if True:
        import atexit, sys
        before = set(sys.modules)
        loaded = lambda: {name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
        atexit.register(lambda: print(sorted(name for name in loaded() if name[0] != "_")))
        from toolwire.cli import main
        main()
    """
    arguments = ["check", "-t", "anthropic", "--", sys.executable, "-S", server, "file", tmp_path / "listed"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    heading, *_, modules = done.stdout.splitlines()
    assert (done.returncode, heading, modules) == (1, "[anthropic] attach", "['click', 'toolwire']")


@pytest.mark.parametrize("arguments", [[], ["a.json", "--", "server"], ["--"]])
def test_it_takes_one_kind_of_source(toolwire, arguments):
    result = toolwire("check", "-t", "openai", *arguments)
    assert (result.exit_code, "exactly one of" in result.stderr) == (2, True)
