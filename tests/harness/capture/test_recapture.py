import json
import re

import pytest

OPEN = {"type": "object", "properties": {}}
UNION = {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}


def tool(name, schema=OPEN, description="Some words."):
    return {"name": name, "description": description, "inputSchema": schema}


@pytest.fixture
def capture_file(capture, tmp_path):
    def run(content, *options):
        (tmp_path / "saved.json").write_text(json.dumps(content))
        return capture("--file", tmp_path / "saved.json", *options)

    return run


def test_says_what_was_added_removed_and_changed(capture_file):
    capture_file([tool("same"), tool("gone"), tool("reworded"), tool("retyped", OPEN | {"default": 1})])
    result = capture_file(
        [
            tool("new"),
            tool("reworded", OPEN, "Other words"),
            tool("retyped", OPEN | {"default": True}),
            tool("same"),
        ],
        "--target=portable",
    )
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "added    new",
        "removed  gone",
        "changed  reworded (description)",
        "changed  retyped (inputSchema)",
        "           the root changed: default 1 -> true",
        "           accepts the same arguments",
    ]


def taking(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def tree(leaf):
    node = taking(size=leaf, children={"type": "array", "items": {"$ref": "#/$defs/node"}})
    return taking(a={"$ref": "#/$defs/node"}, b={"$ref": "#/$defs/node"}) | {"$defs": {"node": node}}


def pair(second):
    return taking(p={"items": [TEXT, second]}) | {"$schema": "http://json-schema.org/draft-07/schema#"}


TEXT, FLAG = {"type": "string"}, {"type": "boolean"}
CLOSED = {"additionalProperties": False}
LESS, MORE = "accepts less: it now refuses ", "accepts more: it now takes "
SCHEMA_CHANGES = {
    "bound": (
        taking(n={"type": "integer", "maximum": 100}),
        taking(n={"type": "integer", "maximum": 99}),
        ["parameter n changed: maximum 100 -> 99", LESS + '{"n": 100}'],
    ),
    "enum": (
        taking(e={"enum": ["a", "b"]}),
        taking(e={"enum": ["b", "c"]}),
        ['parameter e changed: enum gains ["c"] and loses ["a"]', LESS + '{"e": "a"}', MORE + '{"e": "c"}'],
    ),
    "optional": (taking(["q"], q=TEXT), taking(q=TEXT), ["parameter q changed: now optional", MORE + "{}"]),
    "new and required": (taking(), taking(["q"], q=TEXT), ["parameter q added: required", LESS + "{}"]),
    "new in an open object": (
        taking(),
        taking(q=TEXT),
        ["parameter q added: optional", LESS + "* (q was not declared before)"],
    ),
    "new in a closed object": (
        taking() | CLOSED,
        taking(q=TEXT) | CLOSED,
        ["parameter q added: optional", MORE + "*"],
    ),
    "removed from a closed object": (
        taking(q=TEXT) | CLOSED,
        taking() | CLOSED,
        ["parameter q removed", LESS + "*"],
    ),
    "removed from an open object": (
        taking(rows={"items": taking(q=TEXT)}),
        taking(rows={"items": taking()}),
        ["parameter rows[].q removed", MORE + "* (rows[].q is no longer declared)"],
    ),
    "a new parameter hides no break": (
        taking(long_name={"enum": ["a", "b"]}),
        taking(long_name={"enum": ["a"]}, q=TEXT),
        [
            'parameter long_name changed: enum loses ["b"]',
            "parameter q added: optional",
            LESS + '{"long_name": "b"}',
        ],
    ),
    "behind a recursive reference": (
        tree({"type": "integer"}),
        tree({"type": "number"}),
        [f'parameter {name}.size changed: type "integer" -> "number"' for name in "ab"] + [MORE + "*"],
    ),
    "moved to a definition": (
        taking(q=TEXT),
        taking(q={"$ref": "#/$defs/q"}) | {"$defs": {"q": TEXT}},
        ["accepts the same arguments"],
    ),
    "reworded": (
        taking(q=TEXT | {"description": "One."}),
        taking(q=TEXT | {"description": "Two."}),
        ["parameter q changed: description", "accepts the same arguments"],
    ),
    "a draft 7 tuple": (pair(FLAG), pair({}), ['parameter p[1] changed: type "boolean" -> none', MORE + "*"]),
    "no schema": (taking(), None, ["the root changed: *", "what it accepts cannot be compared: *"]),
}


@pytest.mark.parametrize(("old", "new", "expected"), SCHEMA_CHANGES.values(), ids=SCHEMA_CHANGES)
def test_says_which_parameters_changed_and_what_the_tool_accepts_now(capture_file, old, new, expected):
    capture_file([tool("t", old)])
    heading, *lines = capture_file([tool("t", new)]).stdout.splitlines()
    details = [line.strip() for line in lines if line.startswith(" ")]
    assert heading == "changed  t (inputSchema)"
    assert len(details) == len(expected), details
    for line, pattern in zip(details, expected, strict=True):
        assert re.fullmatch(".+".join(map(re.escape, pattern.split("*"))), line)


def giving(output):
    return [tool("t") | {"outputSchema": output}]


def one(schema):
    return [tool("t", schema)]


@pytest.mark.parametrize(
    ("old", "new", "level"),
    [
        (one(OPEN), one(OPEN), None),
        (None, one(UNION), "refused"),
        (None, one(OPEN), "change"),
        (one(OPEN), [], "breaking"),
        (one(taking()), one(taking(["q"], q=TEXT)), "breaking"),
        (one(taking(q=TEXT)), one(taking()), "breaking"),
        (one(taking(q=TEXT)), one(taking(q=FLAG, r=TEXT)), "breaking"),
        (one(taking()), one(taking(q=TEXT)), "change"),
        (one(taking(["q"], q=TEXT)), one(taking(q=TEXT)), "change"),
        (giving(taking(["a"], a=TEXT)), giving(taking(a=TEXT)), "breaking"),
        (giving(taking(a=TEXT)), giving(taking(["b"], a=FLAG, b=TEXT)), "breaking"),
        (giving(taking(a=TEXT)), one(OPEN), "breaking"),
        (giving(taking(a=TEXT)), giving(taking(["a"], a=TEXT)), "change"),
        (giving(taking() | CLOSED), giving(taking(["b"], b=TEXT) | CLOSED), "change"),
        (one(OPEN), giving(taking(a=TEXT)), "change"),
    ],
)
def test_each_level_fails_on_its_changes_and_on_worse_ones(capture_file, old, new, level):
    if old:
        capture_file([tool("kept"), *old])
    levels = ["refused", "breaking", "change", None]
    statuses = [
        capture_file([tool("kept"), *new], "--dry-run", "--target=anthropic", f"--fail-on={each}").exit_code
        for each in levels[:3]
    ]
    assert statuses == [int(position >= levels.index(level)) for position in range(3)]


def test_a_saved_list_that_has_lost_all_its_tools_is_a_breaking_change(capture_file):
    capture_file([tool("gone")])
    result = capture_file([], "--fail-on=breaking")
    assert (result.exit_code, result.stdout) == (1, "removed  gone\n")


def test_a_file_without_a_list_of_tools_is_bad_input(capture, tmp_path):
    (request := tmp_path / "request.json").write_text('{"messages": []}')
    result = capture("--file", request)
    assert result.exit_code == 2
    assert "holds no list of tools" in result.stderr


def test_an_output_schema_is_stored_with_filler_and_compared(capture_file, stored):
    capture_file(giving(taking(a=TEXT | {"description": "Secret."})))
    assert "Secret" not in stored.read_text()
    lines = capture_file(giving(taking(a=FLAG | {"description": "Secret."}))).stdout.splitlines()
    assert lines[1].strip() == 'output: parameter a changed: type "string" -> "boolean"'


def test_every_target_is_asked_by_default(capture_file):
    capture_file([tool("a")])
    assert re.search("BREAKS   b on .*vllm", capture_file([tool("a"), tool("b")]).stdout)


def test_only_a_new_break_is_a_finding(capture_file):
    capture_file([tool("attach"), tool("always", UNION)])
    later = [tool("attach", UNION), tool("always", UNION, "Reworded."), tool("bad name")]
    result = capture_file(later, "--target", "moonshot", "--target", "anthropic")
    breaks = [line.split(":")[0] for line in result.stdout.splitlines() if line.startswith("BREAKS")]
    assert result.exit_code == 1
    assert {line.split(" on ")[0] for line in breaks} == {"BREAKS   attach", "BREAKS   bad name"}
    assert "BREAKS   bad name on moonshot, anthropic" in breaks
    assert capture_file(later).exit_code == 0


def test_a_list_can_outgrow_a_target(capture_file):
    capture_file([tool(f"t{n}") for n in range(128)])
    result = capture_file([tool(f"t{n}") for n in range(129)], "--target", "openai")
    assert "BREAKS   (the list) on openai: too-many-tools" in result.stdout


def test_a_dry_run_stores_nothing(capture_file, stored):
    capture_file([tool("attach")])
    before = stored.read_bytes()
    assert capture_file([tool("attach", UNION)], "--dry-run").exit_code == 1
    assert stored.read_bytes() == before


def test_filler_is_no_change_and_the_licence_carries_over(capture, capture_file, stored):
    capture_file([tool("a")], "--keep-prose", "--package", "demo-mcp", "--version", "1", "--licence", "MIT")
    assert capture_file([tool("a")]).stdout == "no tool was added, removed or changed\n"
    document = json.loads(stored.read_text())
    assert [document[key] for key in ("package", "version", "licence")] == ["demo-mcp", None, "MIT"]
    assert capture("--file", stored).stdout == "no tool was added, removed or changed\n"


def test_a_name_cannot_drive_the_terminal(capture_file):
    capture_file([tool("a")])
    assert "added    \\x1b[2Jb\\nremoved" in capture_file([tool("a"), tool("\x1b[2Jb\nremoved")]).stdout


@pytest.mark.parametrize(
    "content",
    [
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "a", "inputSchema": UNION}]}},
        {"model": "m", "tools": [{"type": "function", "function": {"name": "a", "parameters": UNION}}]},
        [{"name": "a", "input_schema": UNION}],
        [{"toolSpec": {"name": "a", "inputSchema": {"json": UNION}}}],
        [{"functionDeclarations": [{"name": "a", "parametersJsonSchema": UNION}]}],
        {"name": "a", "inputSchema": UNION},
    ],
)
def test_reads_saved_files_in_any_envelope(capture_file, stored, content):
    assert capture_file(content).exit_code == 0
    assert json.loads(stored.read_text())["tools"] == [{"name": "a", "inputSchema": UNION}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [({"format_version": 2, "kind": "capture"}, "format version 2"), ({"mine": 1}, "not a capture")],
)
def test_overwrites_nothing_that_it_cannot_read(capture_file, stored, content, cause):
    stored.parent.mkdir(parents=True)
    stored.write_text(json.dumps(content))
    assert cause in capture_file([tool("a")]).stderr
    assert json.loads(stored.read_text()) == content
