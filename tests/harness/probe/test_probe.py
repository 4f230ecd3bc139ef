"""The command against loopback endpoints whose rules are written here, with no help from toolwire's checker."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

import toolwire
from toolwire.schema.model.values import objects_in
from toolwire_harness.cli import main
from toolwire_harness.probe import endpoint, run, tasks

KEY = "sk-very/secret"
OK = (200, {"usage": {"prompt_tokens": 7, "completion_tokens": 1}})
BAD = (400, "Bad Request")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Nothing sleeps, and few real tools are sent."""
    slept, every = [], tasks.real_tools
    monkeypatch.setattr(endpoint.time, "sleep", slept.append)
    monkeypatch.setattr(tasks, "real_tools", lambda *given: every(*given)[:800:20])
    monkeypatch.setattr(tasks, "_GENERATED", 4)
    monkeypatch.setattr(run, "_SAMPLED", 1)
    return slept


@pytest.fixture
def probe(tmp_path):
    """Runs the command against a server that answers with `reply(body)`: a status, a body and any headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            invoke.sent.append((self.path, dict(self.headers), body))
            status, content, *headers = invoke.reply(body)
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

        def log_message(self, *_):
            pass

    def invoke(reply, *arguments, request=None):
        invoke.reply, invoke.sent = reply, []
        if request:
            (tmp_path / "request.json").write_text(json.dumps(request))
            arguments += ("--request", tmp_path / "request.json")
        command = ["probe", "--url", f"http://127.0.0.1:{server.server_port}", "--model", "m", *arguments]
        return CliRunner().invoke(main, [*map(str, command)], env={"THE_KEY": KEY, "OPENAI_API_KEY": KEY})

    invoke.out = tmp_path / "host.toml"
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield invoke
        server.shutdown()


def refusing(is_bad, answer=BAD):
    return lambda body: answer if any(map(is_bad, objects_in(body))) else OK


def has_unique_items(node):
    return node.get("uniqueItems") is True


def settings(path):
    target = toolwire.load_target(path)
    learnt = {rule.setting: getattr(target, rule.setting) for rule in target.rules()}
    return learnt | {rule.setting: True for rule in target.history.rules()}


def tool(name, **node):
    schema = {"type": "object", "properties": {"q": {"type": "string"}, name: {"type": "string", **node}}}
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def chat(tools=(), *messages, **fields):
    return {"messages": [{"role": "user", "content": "Hi."}, *messages], "tools": list(tools), **fields}


def test_it_learns_keywords_places_names_limits_and_histories(probe):
    def is_bad(node):
        return (
            has_unique_items(node)
            or "oneOf" in node.get("parameters", ())
            or node.get("format") == "uri"
            or len(node.get("enum", ())) > 37
            or len(node.get("tools", ())) > 20
            or ("parameters" in node and "." in node["name"])
            or node.get("role") == "developer"
        )

    result = probe(refusing(is_bad), "--out", probe.out)
    assert result.exit_code == 0
    assert settings(probe.out) == {
        "refused_keywords": {"uniqueItems"},
        "root_refuses": {"oneOf"},
        "refused_formats": {"uri"},
        "max_enum_members": 37,
        "max_tools": 20,
        "tool_name_characters": "A-Za-z0-9_:/ -",
        "history.refuses_developer_role": True,
    }
    (rule,) = [it for it in toolwire.load_target(probe.out).rules() if it.setting == "refused_keywords"]
    assert '"uniqueItems": true' in rule.source
    assert rule.date in rule.source
    assert f"{len(probe.sent)} requests" in result.stdout
    assert all(body["max_tokens"] == 1 and "authorization" not in headers for _, headers, body in probe.sent)


@pytest.mark.parametrize(
    ("format", "path", "header"),
    [
        ("openai-responses", "/responses", "authorization"),
        ("anthropic", "/v1/messages", "x-api-key"),
        ("gemini", "/v1beta/models/m:generateContent", "x-goog-api-key"),
    ],
)
def test_the_other_formats_are_learnt_and_the_key_stays_in_its_header(probe, format, path, header):
    reply = refusing(has_unique_items, (400, f"No, {KEY}."))
    report = probe.out.with_suffix(".json")
    result = probe(reply, "--format", format, "--key-env", "THE_KEY", "--out", probe.out, "--report", report)
    assert settings(probe.out) == {"refused_keywords": {"uniqueItems"}}
    assert all(sent == path and headers[header].endswith(KEY) for sent, headers, _ in probe.sent)
    assert "No, [the key]." in result.stdout
    assert KEY not in result.output + probe.out.read_text() + report.read_text()


def test_a_refusal_that_no_setting_expresses_is_shrunk_and_makes_no_rule(probe):
    result = probe(refusing(lambda node: node.get("type") == "boolean"), "--out", probe.out)
    assert "no setting expresses" in result.stdout
    assert '{"probe": {"type": "boolean"}}' in probe.out.read_text()
    assert settings(probe.out) == {}


def test_a_small_context_is_no_rule(probe):
    result = probe(lambda body: BAD if len(json.dumps(body)) > 9000 else OK, "--out", probe.out)
    assert "is refused whatever it holds" in result.stdout
    assert settings(probe.out) == {}


def test_rate_limits_outages_and_passing_refusals_are_no_rules(probe, waits):
    troubles = {3: (429, "Slow down.", ("Retry-After", "17")), 5: (503, ""), 6: (500, ""), 9: BAD}
    troubles |= dict.fromkeys(range(14, 21), BAD)
    steady = refusing(has_unique_items)
    assert (
        probe(lambda body: troubles.get(len(probe.sent)) or steady(body), "--out", probe.out).exit_code == 0
    )
    assert settings(probe.out) == {"refused_keywords": {"uniqueItems"}}
    assert waits == [17, 1]


def test_a_server_that_refuses_with_500_is_learnt(probe):
    probe(refusing(has_unique_items, (500, "")), "--out", probe.out)
    assert settings(probe.out) == {"refused_keywords": {"uniqueItems"}}


@pytest.mark.parametrize(
    ("late", "limit", "words"),
    [(BAD, 400, "refuses even a plain request"), ((503, ""), 400, "7 times"), (None, 25, "--max-requests")],
)
def test_a_stopped_probe_keeps_what_it_confirmed_and_the_earlier_file(probe, late, limit, words):
    probe.out.write_text('extends = "openai"')
    steady = refusing(has_unique_items)
    result = probe(
        lambda body: (len(probe.sent) > 25 and late) or steady(body),
        "--out",
        probe.out,
        "--max-requests",
        limit,
    )
    assert (result.exit_code, words in result.stderr) == (2, True)
    assert settings(probe.out) == {"refused_keywords": {"uniqueItems"}}
    assert probe.out.with_name("host.toml.earlier").read_text() == 'extends = "openai"'
    assert len(probe.sent) <= limit


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((401, f"Wrong key {KEY}"), "check the URL, the key and the model"),
        ((400, "No such model"), "refuses a plain request"),
        ((307, "", ("Location", "/elsewhere")), "redirects to /elsewhere"),
        ((200, "<html>"), "not a model's"),
        ((200, {"error": {"code": 401}}), "the key"),
    ],
)
def test_a_bad_start_is_one_error(probe, answer, words):
    result = probe(lambda _: answer, "--out", probe.out, "--key-env", "THE_KEY")
    assert (result.exit_code, result.stdout, probe.out.exists()) == (2, "", False)
    assert words in result.stderr
    assert KEY not in result.stderr
    assert {path for path, _, _ in probe.sent} == {"/chat/completions"}


def test_a_dry_run_sends_nothing(probe):
    result = probe(None, "--out", probe.out, "--dry-run", "--max-requests", 10)
    assert "At most 10 requests" in result.stdout
    assert (probe.sent, probe.out.exists()) == ([], False)


@pytest.mark.parametrize(("refused", "status"), [("uniqueItems", 0), ("multipleOf", 1)])
def test_a_check_fails_only_where_the_target_is_laxer(probe, refused, status):
    probe.out.write_text('[rules]\nrefused_keywords = ["uniqueItems"]\nmax_depth = 9')
    page, junit = probe.out.with_suffix(".html"), probe.out.with_suffix(".xml")
    reply = refusing(lambda node: has_unique_items(node) or refused in node)
    result = probe(reply, "--check", "--target", probe.out, "--html", page, "--junit", junit)
    assert result.exit_code == status
    assert "though `max_depth` objects" in result.stdout
    assert "though `refused_keywords` objects" not in result.stdout
    assert ('refused_keywords = ["multipleOf", "uniqueItems"]' in result.stdout) == bool(status)
    assert ("multipleOf" in page.read_text(), "<failure" in junit.read_text()) == (bool(status),) * 2


@pytest.mark.parametrize(("keyword", "value"), [("x-order", 1), ("pattern", r"\d+"), ("format", "uri")])
def test_a_request_is_shrunk_to_one_keyword_among_100_tools(probe, keyword, value):
    tools = [tool(f"t{n}", maxLength=n + 1, **{keyword: value} if n == 61 else {}) for n in range(100)]
    result = probe(refusing(lambda node: keyword in node), request=chat(tools, stream=True, max_tokens=900))
    assert result.exit_code == 1
    assert "/tools/61/function/parameters/properties/t61" in result.stdout
    assert f'[rules]\nrefused_keywords = ["{keyword}"]\n' in result.stdout
    assert "takes the request once it is rewritten" in result.stdout
    assert len(probe.sent) <= 30
    assert all(body["max_tokens"] == 1 and "stream" not in body for _, _, body in probe.sent)


@pytest.mark.parametrize(
    ("refused", "is_bad", "said"),
    [
        (
            chat([tool("a")], {"role": "assistant", "content": "A."}, {"role": "developer", "content": "B."}),
            lambda node: node.get("role") == "developer",
            "[history]\nrefuses_developer_role = true",
        ),
        (
            chat([tool("a")], {"role": "tool", "tool_call_id": "lost", "content": "B."}),
            lambda node: node.get("tool_call_id") == "lost",
            "toolwire mends this already. At /messages/1",
        ),
        (chat([tool("a")], seed=1, top_k=3), lambda node: "top_k" in node, 'With the fields {"top_k": 3}'),
        (chat(map(tool, "abcdefghij")), lambda node: len(node.get("tools", ())) > 7, "max_tools = 7"),
        (
            chat([tool("a", deprecated=True), tool("b"), tool("c", readOnly=True)]),
            lambda node: "deprecated" in node or "readOnly" in node,
            'refused_keywords = ["deprecated", "readOnly"]',
        ),
    ],
)
def test_a_request_is_shrunk_to_its_other_causes(probe, refused, is_bad, said):
    result = probe(refusing(is_bad), request=refused)
    assert result.exit_code == 1
    assert said in result.stdout


def test_a_tool_that_the_provider_would_run_is_not_sent(probe):
    tools = [{"type": "web_search"}, {"type": "function", "name": "a", "parameters": {"type": "object"}}]
    result = probe(lambda _: OK, "--format", "openai-responses", request={"input": "Hi.", "tools": tools})
    assert (result.exit_code, probe.sent[-1][2]["tools"]) == (0, tools[1:])
    assert "takes this request" in result.stdout


def test_a_depth_that_counts_arrays_is_learnt_as_that(probe):
    def depth(node):
        inner = [*node.get("properties", {}).values(), node.get("items")]
        return max((1 + depth(it) for it in inner if isinstance(it, dict)), default=0)

    probe(refusing(lambda node: depth(node.get("parameters", {})) > 4), "--out", probe.out)
    assert settings(probe.out) == {"max_nesting": 4}


def test_a_rule_that_would_not_mend_the_refusal_is_not_taken(probe):
    def is_bad(node):
        inner = node.get("parameters", {}).get("properties", {}).values()
        return any(it.get("type") == "object" and "properties" not in it for it in inner if it is not True)

    result = probe(refusing(is_bad), "--out", probe.out)
    assert (settings(probe.out), result.stdout.count(" inexpressible ")) == ({}, 1)


def test_anthropics_target_holds_where_each_tool_needs_its_schema(probe):
    def reply(body):
        return OK if all("input_schema" in it for it in body["tools"]) else BAD

    assert probe(reply, "--format", "anthropic", "--check", "--target", "anthropic").exit_code == 0
