import copy
import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner
from google.genai import types
from hypothesis import given as given_that
from hypothesis import settings
from hypothesis import strategies as st

from tests.tools.samples import ATTACHMENT, FORMATS, PLAIN, TEXT, tool
from toolwire import STRICT_TARGETS, ArgumentError, check_tools, codec_for, normalize_tools
from toolwire.cli import main

REPORTS = [json.loads(it) for it in Path(__file__).with_name("reports.jsonl").read_text("utf-8").splitlines()]
OPTIONAL = {"type": "object", "properties": {"city": TEXT, "day": TEXT}, "required": ["city"]}


def in_parameters(schema):
    return [{"functionDeclarations": [{"name": "a", "parameters": schema}]}]


def run(*arguments, stdin):
    return CliRunner().invoke(main, arguments, input=json.dumps(stdin), catch_exceptions=False)


@pytest.mark.parametrize("target", STRICT_TARGETS)
@pytest.mark.parametrize("format", FORMATS)
def test_a_list_conforms_is_stable_and_round_trips(format, target):
    given = [tool(format, "a b", ATTACHMENT), tool(format, "c", OPTIONAL)]
    result = normalize_tools(given, target=target)
    assert check_tools(given, target=target)
    assert check_tools(result.tools, target=target) == []
    assert normalize_tools(result.tools, target=target).tools == result.tools
    name, arguments = result.results[0].wire_name, {"source_file_id": "f"}
    assert result.decode(name, result.encode(name, arguments)) == arguments != result.encode(name, arguments)
    assert result.decode("a b", result.encode(name, arguments)) == arguments
    is_marked = format != "gemini" and target != "gemini-openapi"
    assert json.dumps(result.tools).count('"strict": true') == 2 * is_marked


def test_decoding_is_the_identity_where_nothing_was_encoded():
    wire = {"city": "Oslo", "day": None}
    assert normalize_tools([tool("mcp", "a", OPTIONAL)], target="openai").decode("a", wire) is wire
    strict = normalize_tools([tool("mcp", "a", OPTIONAL)], target="openai-strict")
    assert strict.decode("unknown", wire) is wire
    with pytest.raises(ArgumentError):
        strict.decode("a", {"city": 5, "day": None})


def test_a_result_can_be_copied_and_stored():
    result = normalize_tools([tool("mcp", "a", OPTIONAL)], target="openai-strict")
    for copied in (copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert copied.decode("a", {"city": "Oslo", "day": None}) == {"city": "Oslo"}


def test_a_number_that_json_lacks_is_named_to_the_model():
    with pytest.raises(ArgumentError, match="NaN is not a JSON number"):
        codec_for({"properties": {"a": {"type": "object"}}}, target="openai-strict").decode({"a": "NaN"})


def test_check_does_not_offer_a_siblings_change_as_the_fix():
    schema = {"type": "object", "properties": {"rank": {"enum": [1, 2]}, "due": {"type": ["string", "null"]}}}
    found = json.loads(run("check", "-", "-t", "openai-strict", "--json", stdin=schema).stdout)["violations"]
    (fixes,) = (it["fixes"] for it in found if it["pointer"] == "/properties/rank")
    assert [it["code"] for it in fixes] == ["encoded"]


def test_namesakes_in_two_namespaces_keep_their_own_codecs():
    nullable = {"type": "object", "properties": {"day": {"type": ["string", "null"]}}, "required": ["day"]}
    spaces = [
        {"type": "namespace", "name": name, "tools": [tool("openai-responses", "a", schema)]}
        for name, schema in (("x", nullable), ("y", {"properties": {"day": TEXT}}))
    ]
    result = normalize_tools(spaces, target="openai-strict")
    assert [result.decode("a", {"day": None}, namespace=it) for it in "xy"] == [{"day": None}, {}]


def optional(count):
    return {"type": "object", "properties": {f"p{n}": TEXT for n in range(count)}}


def test_a_budget_goes_to_the_tools_in_their_order():
    given = [tool("anthropic", name, optional(count)) for name, count in (("a", 20), ("wide", 5), ("b", 4))]
    given += [tool("anthropic", f"t{n:02}", optional(1) | {"required": ["p0"]}) for n in range(19)]
    result = normalize_tools(given, target="anthropic-strict")
    assert result.over_budget == ("wide", "t18")
    assert {it["name"] for it in result.tools if not it["strict"]} == set(result.over_budget)
    assert check_tools(result.tools, target="anthropic-strict") == []
    assert normalize_tools(result.tools, target="anthropic-strict").tools == result.tools


@settings(max_examples=25, derandomize=True, deadline=None)
@given_that(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from([True, False, None])), min_size=5, max_size=26)
)
def test_a_tool_at_the_end_changes_no_earlier_one(kinds):
    tools = [
        tool("anthropic", f"t{99 - n}", optional(count)) | ({} if mark is None else {"strict": mark})
        for n, (count, mark) in enumerate(kinds)
    ]
    whole = normalize_tools(tools, target="anthropic-strict").tools
    for count in (len(tools) // 2, len(tools) - 1):
        assert normalize_tools(tools[:count], target="anthropic-strict").tools == whole[:count]


@pytest.mark.parametrize("report", REPORTS, ids=lambda it: it["id"])
def test_a_public_report_is_found_explained_and_mended(report):
    target = "openai-strict" if report["strict"] else "gemini-openapi"
    given = [
        tool(
            report["format"], "mcp_firecrawl_mcp_firecrawl_scrape", report["schema"], strict=report["strict"]
        )
    ]
    given = in_parameters(report["schema"]) if "field" in report else given
    assert check_tools(given, target="openai" if report["strict"] else target)
    explained = run("explain", report["error"], "-", "--json", stdin=given)
    assert json.loads(explained.stdout)["culprits"][0]["findings"]
    result = normalize_tools(given, target=target)
    assert check_tools(result.tools, target=target) == []
    name = result.results[0].wire_name
    assert [result.decode(name, result.encode(name, it)) for it in report["must_accept"]] == report[
        "must_accept"
    ]


@pytest.mark.parametrize(
    "field",
    [
        {"type": "STRING", "enum": ["a", ""]},
        {"type": "INTEGER", "enum": [1, 2]},
        {"description": "Either.", "anyOf": [{"type": "STRING"}, {"type": "NUMBER"}]},
        {"type": "ARRAY"},
    ],
)
def test_a_fault_in_geminis_older_field_is_reported_and_mended(field):
    given = in_parameters({"type": "OBJECT", "properties": {"x": field}})
    assert "/parameters/properties/x" in check_tools(given, target="gemini")[0].pointer
    for target, key in (("gemini", "parametersJsonSchema"), ("gemini-openapi", "parameters")):
        tools = normalize_tools(given, target=target).tools
        assert check_tools(tools, target=target) == check_tools(tools, target="gemini") == []
        assert tools[0]["functionDeclarations"][0].keys() == {"name", key}
        types.Tool.model_validate(tools[0])


@pytest.mark.parametrize("target", ["gemini", "gemini-openapi"])
def test_what_geminis_older_field_takes_stays_as_it_is(target):
    fields = {
        "x": {"type": "INTEGER", "format": "enum", "enum": ["1"]},
        "y": {"type": "STRING", "nullable": True},
    }
    given = in_parameters({"type": "OBJECT", "properties": fields})
    assert check_tools(given, target=target) == []
    assert normalize_tools(given, target=target).tools == given


def test_a_marked_tool_is_checked_by_its_modes_rules_and_mended_on_request():
    given = [tool("openai-chat", "a", OPTIONAL, strict=True)]
    checked = run("check", "-", "-t", "openai", stdin=given)
    assert "optional-key" in checked.stdout
    assert "--encode-marked" in checked.stderr
    assert normalize_tools(given, target="openai").tools == given
    mended = run("normalize", "-", "-t", "openai", "--encode-marked", stdin=given)
    assert mended.exit_code == 0
    assert run("check", "-", "-t", "openai", stdin=json.loads(mended.stdout)).exit_code == 0


@pytest.mark.parametrize("suffix", ["", "-strict"])
@pytest.mark.parametrize("provider", ["openai", "anthropic", "deepseek"])
@pytest.mark.parametrize("format", ["openai-chat", "openai-responses", "anthropic", "bedrock"])
def test_encoding_the_marked_tools_leaves_the_others_widened(format, provider, suffix):
    given = [tool(format, "a", ATTACHMENT, strict=True), tool(format, "b", ATTACHMENT)]
    result = normalize_tools(given, target=provider + suffix, encode_marked=True)
    assert result.tools[:1] == normalize_tools(given[:1], target=f"{provider}-strict").tools
    assert result.tools[1:] == normalize_tools(given[1:], target=provider).tools
    assert [it.codec is not None for it in result.results] == [True, False]
    left = [it.code for it in (*result.violations, *check_tools(result.tools, target=provider))]
    assert left == (["strict-mark"] * 2 if provider == "deepseek" else [])
    assert normalize_tools(result.tools, target=provider + suffix, encode_marked=True).tools == result.tools


def test_marked_tools_are_kept_to_the_budget_on_request():
    given = [tool("anthropic", f"t{n:02}", PLAIN, strict=n > 0) for n in range(23)]
    result = normalize_tools(given, target="anthropic", encode_marked=True)
    assert result.over_budget == ("t21", "t22")
    assert [*result.violations, *check_tools(result.tools, target="anthropic")] == []


@pytest.mark.parametrize(
    ("error", "target"),
    [
        ("'additionalProperties' is required to be supplied and to be false.", "openai-strict"),
        (
            "'required' is required to be supplied and to be an array including every key in properties.",
            "openai-strict",
        ),
        (
            "Too many strict tools (32). The maximum number of strict tools supported is 20.",
            "anthropic-strict",
        ),
        ("Schemas contains too many optional parameters (32)", "anthropic-strict"),
    ],
)
def test_explain_knows_a_strict_modes_errors(error, target):
    given = [tool("mcp", f"t{n}", OPTIONAL) for n in range(32)]
    explained = json.loads(run("explain", error, "-", "--json", stdin=given).stdout)
    assert explained["target"] == target
    assert explained["culprits"][0]["findings"]


def test_anthropics_rule_for_names_holds_at_the_top_level_only():
    inner = {"type": "object", "properties": {"$top": TEXT}}
    codec = codec_for({"type": "object", "properties": {"$filter": inner}}, target="anthropic-strict")
    assert codec.encode({"$filter": {"$top": "1"}}) == {"filter": {"$top": "1"}}


def test_normalize_encodes_the_past_calls_of_a_request_or_says_that_it_cannot():
    def normalized(arguments):
        call = {"type": "function_call", "call_id": "1", "name": "a b", "arguments": json.dumps(arguments)}
        request = {"model": "m", "input": [call], "tools": [tool("openai-responses", "a b", OPTIONAL)]}
        result = run("normalize", "-", "-t", "openai-strict", stdin=request)
        return result.exit_code, json.loads(json.loads(result.stdout)["input"][0]["arguments"])

    assert normalized({"city": "Oslo"}) == (0, {"city": "Oslo", "day": None})
    assert normalized({"city": 5}) == (1, {"city": 5})
