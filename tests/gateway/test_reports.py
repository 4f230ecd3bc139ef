"""Requests written after public bug reports, against a host that has the rule which each report shows."""

import json
from pathlib import Path

import httpx2
import jsonschema
import pytest

import toolwire
from tests.gateway.turns import PATHS
from toolwire.schema.model.values import objects_in

REPORTS = {
    it["id"]: it for it in map(json.loads, Path(__file__).with_name("reports.jsonl").read_text().splitlines())
}


def is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def has_thinking(message):
    kinds = {it.get("type") for it in objects_in(message["content"])}
    return "thinking" in kinds or "tool_use" not in kinds


REFUSES = {
    "cerebras-open-objects": lambda body: any(
        "properties" in it and it.get("additionalProperties") is not False
        for tool in body["tools"]
        if tool["function"].get("strict")
        for it in objects_in(tool)
    ),
    "copilot-gemini-enum-on-array": lambda body: any(
        "enum" in it and "array" in it.get("type", "") for it in objects_in(body)
    ),
    "dashscope-reserved-name": lambda body: any(it.get("name") == "search" for it in objects_in(body)),
    "gemini-maxitems-budget": lambda body: sum(it.get("maxItems", 0) for it in objects_in(body)) > 960,
    "azure-unstored-reasoning-id": lambda body: any(
        it.get("id", "").startswith(("rs_", "fc_")) for it in body["input"]
    ),
    "zai-no-user-message": lambda body: (
        not any(it["role"] == "user" and it["content"] for it in body["messages"])
    ),
    "vllm-truncated-arguments": lambda body: (
        not all(is_json(it.get("arguments", "{}")) for it in objects_in(body["messages"]))
    ),
    "deepseek-anthropic-thinking-missing": lambda body: (
        body.get("thinking") != {"type": "disabled"} and not all(map(has_thinking, body["messages"]))
    ),
}


def post(report, host, **options):
    path = PATHS.get(report["format"]) or f"/v1beta/models/{report['model']}:generateContent"
    transport = httpx2.MockTransport(lambda request: host(json.loads(request.content)))
    with toolwire.gateway.client(target=report["target"], transport=transport, **options) as client:
        return client.post(f"http://host.test{path}", json=report["request"])


@pytest.mark.parametrize("id", REFUSES)
def test_a_refused_request_goes_through_with_default_settings(id):
    report, refuses = REPORTS[id], REFUSES[id]

    def host(body):
        if refuses(body):
            return httpx2.Response(report["status"], text=report["error"])
        taken.append(body)
        return httpx2.Response(200, json={})

    taken = []
    assert refuses(report["request"])
    assert post(report, host).status_code == 200
    assert all(text in json.dumps(taken) for text in report.get("must_keep", ()))
    for arguments in report.get("must_accept", ()):
        (tool,) = (it for it in objects_in(taken[0]["tools"]) if "name" in it)
        jsonschema.validate(arguments, tool.get("parameters") or tool["parametersJsonSchema"])


def test_a_line_break_in_a_returned_call_is_mended():
    report = REPORTS["deepseek-invalid-json-call"]
    message = {"tool_calls": [{"id": "c", "type": "function", "function": report["returned_call"]}]}
    reply = {"choices": [{"finish_reason": "tool_calls", "message": message}]}
    response = post(report, lambda _: httpx2.Response(200, json=reply), validate=True)
    (call,) = response.json()["choices"][0]["message"]["tool_calls"]
    assert json.loads(call["function"]["arguments"]) == report["meant_call"]["arguments"]


def test_an_object_that_came_as_text_is_mended():
    report = REPORTS["glm-object-as-text"]
    schema = report["request"]["tools"][0]["inputSchema"]
    mended = toolwire.repair_arguments(schema, report["returned_call"]["arguments"])
    assert mended.arguments == report["meant_call"]["arguments"]
