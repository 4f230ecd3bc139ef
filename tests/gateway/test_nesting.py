"""Near the interpreter's recursion limit, a value can be parsed and yet not be written again."""

import sys

import pytest

from toolwire.gateway.exchange import Gateway
from toolwire.gateway.mcp import McpSession
from toolwire.gateway.replies import ReplyRewriter

CALL = b'{"type":"tool_use","id":"1","name":"a.b","input":{"a":%s}}'


def request(deep):
    body = b'{"messages":[{"role":"assistant","content":[%s]}]}' % (CALL % deep)
    exchange = Gateway("openai").open("anthropic", body)
    return bytes(
        (exchange and (exchange.resend(400, b"tool_call_id  is not found") or exchange.body)) or body
    )


def event(deep):
    stream = b'data: {"type":"content_block_start","content_block":%s}\n\n' % (CALL % deep)
    return ReplyRewriter({"a.b": "c"}).feed(stream)


def listing(deep):
    session = McpSession("openai")
    session.from_client(b'{"id":1,"method":"tools/list"}')
    return session.from_server(b'{"id":1,"result":{"tools":[{"name":"a.b","x":%s}]}}' % deep)


@pytest.mark.parametrize("relay", [request, event, listing])
def test_a_value_arrives_at_any_depth(relay):
    for depth in range(sys.getrecursionlimit() - 120, sys.getrecursionlimit()):
        deep = b"[" * depth + b"]" * depth
        assert deep in relay(deep)


def test_a_deep_history_never_keeps_the_tools_from_being_repaired():
    tools = b'[{"name":"a.b","input_schema":{"type":"object"}}]'
    orphan = b'{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":[{"a":%s}]}]}'
    for depth in (300, 700):
        body = b'{"tools":%s,"messages":[%s]}' % (tools, orphan % (b"[" * depth + b"]" * depth))
        assert b'"a.b"' not in bytes(Gateway("openai", strict=True).open("anthropic", body).body)
