"""The benchmark of a model's calls, against a stand-in on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

import toolwire
from benchmarks.model_calls.__main__ import main
from benchmarks.model_calls.judge import verdict
from benchmarks.model_calls.report import difference, share
from benchmarks.model_calls.tasks import load_tools

TOOLS = {tool.name: tool for tool in load_tools()}


class StandIn(BaseHTTPRequestHandler):
    """Writes the call that was meant, in the original's form whatever the schema, until its quota is spent."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if len(self.server.answered) >= self.server.quota:
            self.send_error(self.server.status)
            return
        self.server.answered.append(json.dumps(body))
        tool, request = TOOLS[body["tools"][0]["function"]["name"]], body["messages"][0]["content"]
        (meant,) = (task.meant for task in tool.tasks if task.request == request)
        call = {"function": {"name": tool.name, "arguments": json.dumps(meant)}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"tool_calls": [call]}}]}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.answered, server.quota, server.status = [], 1000, 429
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(server, work, *options):
    endpoint = ["--url", f"http://127.0.0.1:{server.server_port}/v1", "--model", "stand-in"]
    return CliRunner().invoke(main, [*endpoint, "--no-peers", "--work", str(work), *options])


def test_a_run_that_stopped_goes_on_and_asks_nothing_twice(server, tmp_path):
    options = ("--tool", "sort_table", "--tool", "notify", "--parallel", "1")
    server.quota = 5
    stopped = run(server, tmp_path, *options)
    assert stopped.exit_code == 1
    assert "Run again to go on" in stopped.stderr

    server.quota = 1000
    finished = run(server, tmp_path, *options)
    # Neither tool has guidance, so its two offers from toolwire are one request.
    assert len(server.answered) == len(set(server.answered)) == 2 * 2 * 6
    assert run(server, tmp_path, *options).stdout == finished.stdout
    assert len(server.answered) == 2 * 2 * 6


@pytest.mark.parametrize(("status", "error"), [(400, "refused every request"), (200, "no chat completion")])
def test_a_broken_endpoint_gives_no_score_and_is_asked_again(server, tmp_path, status, error):
    server.quota, server.status = 0, status
    broken = run(server, tmp_path, "--tool", "notify")
    assert (broken.exit_code, broken.stdout) == (1, "")
    assert error in broken.stderr
    server.quota = 1000
    assert run(server, tmp_path, "--tool", "notify").exit_code == 0
    assert len(server.answered) == 2 * 6


def test_calls_are_judged_after_decoding_and_a_part_asks_only_its_own_tasks(server, tmp_path):
    result = run(server, tmp_path, "--part", "tuning", "--tool", "sort_table", "--tool", "notify")
    assert "| Union below the root | 4 | 4 | 4 | 4 |" in result.stdout
    assert "| Tuple | 4 | 4 | 0 | 0 |  | -100 (" in result.stdout
    held_out = [task.request for tool in TOOLS.values() for task in tool.tasks if task.held_out]
    assert not [body for body in server.answered if json.loads(body)["messages"][0]["content"] in held_out]


@pytest.mark.parametrize(
    ("name", "meant", "called", "expected"),
    [
        ("read_log", {"service": "a"}, {"lines": 100, "service": "a", "follow": False}, "right"),
        ("read_log", {"service": "a"}, {"service": "a", "grep": ""}, "unintended"),
        ("read_log", {"service": "a"}, {"service": "a", "grep": None}, "invalid"),
        ("create_task", {"title": "a"}, {"title": "a", "points": None}, "right"),
        ("update_contact", {"id": 1}, {"id": 1, "phone": None}, "unintended"),
        ("update_contact", {"id": 1, "phone": None}, {"id": 1}, "unintended"),
        ("set_config", {"key": "a", "value": True}, {"key": "a", "value": 1}, "unintended"),
        ("set_config", {"key": "a", "value": 2}, {"key": "a", "value": "2"}, "unintended"),
        ("set_config", {"key": "a", "value": 2}, {"key": "a", "value": 2.0}, "right"),
    ],
)
def test_verdicts(name, meant, called, expected):
    assert verdict(TOOLS[name].schema, meant, called) == expected


def test_intervals():
    assert share(81, 263) == "81 of 263 (26 to 37%)"
    assert difference(wins=12, losses=2, total=50) == "+20 (+5 to +33)"


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_tool_shows_its_rewrite_and_its_tasks_can_be_done(tool):
    rewrite = toolwire.codec_for if tool.target in toolwire.STRICT_TARGETS else toolwire.normalize
    assert set(tool.codes) <= {change.code for change in rewrite(tool.schema, target=tool.target).changes}
    assert {verdict(tool.schema, task.meant, task.meant) for task in tool.tasks} == {"right"}
