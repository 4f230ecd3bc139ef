"""A repair never gives the model a false result, and keeps the true ones that the SDKs allow."""

import pytest

import toolwire
from tests.history.messages import (
    NOTE,
    assistant,
    calls,
    function_call,
    output,
    tool,
    tool_result,
    tool_use,
    user,
)
from toolwire.wire.model import Flaw
from toolwire.wire.openai_chat import OpenAIChat
from toolwire.wire.placeholders import NO_RESULT

ANTHROPIC, RESPONSES = {"format": "anthropic"}, {"format": "openai-responses"}
SHORT = [
    "",
    " ",
    "No",
    "no.",
    "cancelled",
    "aborted",
    "skipped",
    "nothing",
    "No output",
    "No results",
    "missing",
]


def strict(messages, **options):
    return toolwire.repair_history(messages, strict=True, **options).messages


def answers(messages):
    """What each call of a strictly repaired chat history is told, in the order of the calls."""
    repaired = strict(messages, target="moonshot")
    told = {message.get("tool_call_id"): message.get("content") for message in repaired}
    return [told[call["id"]] for message in repaired for call in message.get("tool_calls", ())]


def calls_to(*tools, call_id=""):
    message = calls(*[call_id] * len(tools))
    for number, (call, name) in enumerate(zip(message["tool_calls"], tools, strict=True)):
        call["function"] = {"name": name, "arguments": f'{{"n": {number}}}'}
    return message


def named(name, content, call_id=""):
    return {**tool(call_id, content), "name": name}


@pytest.mark.parametrize("call_id", ["ask:0", "call_1", "a"])
@pytest.mark.parametrize("short", SHORT)
def test_a_short_answer_is_never_replaced_by_another_calls(short, call_id):
    exchange, stray = [calls(call_id), tool(call_id, short)], tool(call_id, "Yes")
    assert answers([*exchange, assistant(), user(), stray]) == [short]
    assert answers([stray, *exchange]) == [short]
    assert answers([*exchange, stray, calls(call_id), tool(call_id)]) == [short, "found"]


@pytest.mark.parametrize("call_id", ["", "same"])
def test_names_decide_before_position(call_id):
    both = calls_to("soil", "wind", call_id=call_id)
    assert answers([both, named("wind", "12", call_id), named("soil", "41", call_id)]) == ["41", "12"]
    assert answers([both, named("functions.wind", "12", call_id), tool(call_id, "41")]) == ["41", "12"]
    assert answers([both, named("wind", "12", call_id)]) == [NO_RESULT, "12"]
    assert answers([both, named("rain", "3", call_id), named("snow", "0", call_id)]) == [NO_RESULT] * 2


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([calls_to("a", "b"), tool("", "1"), tool("", "2")], ["1", "2"]),
        ([calls_to("a", "b"), tool("", "2")], [NO_RESULT] * 2),
        ([calls_to("a"), tool("", "1"), tool("", "2")], [NO_RESULT]),
        ([calls_to("a"), user(), assistant(), tool("", "1")], [NO_RESULT]),
        ([calls("a", "b", "c"), tool("c", "3"), tool("", "2"), tool("", "1")], [NO_RESULT, NO_RESULT, "3"]),
        ([tool("sh:0", "old"), assistant(), user(), calls("sh:0")], [NO_RESULT]),
        ([calls("sh:0"), user(), named("other", "1", "sh:0")], [NO_RESULT]),
        ([calls("a"), user(), calls("a"), tool("a", "2"), tool("a", "1")], [NO_RESULT] * 2),
        ([calls("sh:0"), tool("sh:0", NO_RESULT), assistant(), tool("sh:0")], [NO_RESULT]),
        ([calls("a"), named("other", "1", "a"), tool("gone")], ["1"]),
        (
            [calls("a"), named("look", "1", "a"), named("look", "2", "a"), calls_to("ask", call_id="a")],
            ["1", NO_RESULT],
        ),
    ],
)
def test_position_decides_only_where_nothing_speaks_against_it(history, expected):
    assert answers(history) == expected


def test_a_running_call_keeps_each_result_under_its_new_id():
    def history(call_id):
        running, failed = ({**tool_result(call_id, it), "status": it} for it in ("running", "failed"))
        return [assistant([tool_use(call_id)]), user([running]), assistant(), user([running, failed])]

    assert toolwire.check_history(history("a"), **ANTHROPIC) == []
    repaired = strict([*history("a.b"), user([tool_result("a.b", "too late")])], **ANTHROPIC)
    assert repaired == [*history(repaired[0]["content"][0]["id"]), NOTE]


def test_an_async_call_may_wait():
    history = [{**function_call("a"), "async": True}, assistant(), user()]
    assert strict([*history, output("gone")], **RESPONSES) == [*history, NOTE]


@pytest.mark.parametrize(("target", "name"), [("deepseek", {"name": "send"}), (None, {})])
def test_an_output_without_a_call_id_gets_a_call_where_it_needs_one(target, name):
    notice = {"type": "function_call_output", "output": "from thread A"} | name
    history = [function_call("a"), notice, output("a")]
    *exchange, call, result = strict(history, target=target, **RESPONSES)
    assert (exchange, result) == (history[::2], notice | {"call_id": call["call_id"]})
    if name:
        assert strict([*history, output("gone")], target="openai", **RESPONSES) == [*history, NOTE]


@pytest.mark.parametrize("first", ["No", "", "cancelled"])
def test_a_second_result_under_one_id_may_be_an_unanswered_siblings(first):
    both = calls("a", "b")
    assert answers([both, tool("a", first), tool("a", "Yes")]) == [first, NO_RESULT]
    assert answers([both, tool("b", first), tool("b", "Yes")]) == [NO_RESULT, "Yes"]
    assert answers([both, tool("a", first), tool("a", "Yes"), tool("b", "2")]) == ["Yes", "2"]


@pytest.mark.parametrize("last", [assistant("Looking."), assistant([tool_use("c")])])
def test_the_first_send_leaves_a_turn_that_the_provider_joins(last):
    turn = [user(), assistant([tool_use("a")]), assistant([tool_use("b")]), last]
    results = [user([tool_result("a")]), user([tool_result("b")])]
    assert toolwire.repair_history(turn + results, **ANTHROPIC).changes == ()
    moved = toolwire.repair_history([*turn, results[0], user(), results[1]], **ANTHROPIC).messages
    assert moved[1:5] == [turn[1], results[0], turn[2], results[1]]


def test_a_mend_that_never_ends_is_an_error(monkeypatch):
    monkeypatch.setattr(OpenAIChat, "flaw", lambda _, part, call: Flaw("arguments", "odd", part.data))
    with pytest.raises(toolwire.InputError, match="/0/tool_calls/0 cannot be mended: odd"):
        strict([calls("a"), tool("a")])


def test_an_earlier_result_out_of_place_does_not_replace_the_last():
    last = user([tool_result("a", "new")])
    history = [user(), assistant([tool_use("a"), tool_result("a", "old")]), last]
    assert strict(history, **ANTHROPIC) == [user(), assistant([tool_use("a")]), last]


@pytest.mark.parametrize("aborted", [[0], [1], [0, 1]])
def test_a_late_result_takes_the_place_of_its_stand_in(aborted):
    asked = assistant([tool_use("same") | {"input": {"n": n}} for n in (0, 1)])
    true = ["first", "second"]
    given = [tool_result("same", "Tool execution was aborted." if n in aborted else true[n]) for n in (0, 1)]
    messages = [user(), asked, user(given), user([tool_result("same", true[n]) for n in aborted])]
    _, asked, answered, *_ = strict(messages, **ANTHROPIC)
    told = {block.get("tool_use_id"): block.get("content") for block in answered["content"]}
    assert [told[call["id"]] for call in asked["content"]] == true


def test_under_one_id_a_screenshot_does_not_answer_a_function():
    screenshot = {"type": "computer_screenshot", "file_id": "file_1"}
    click = {"type": "computer_call", "call_id": "same"}
    results = [{"type": "computer_call_output", "call_id": "same", "output": screenshot}, output("same")]
    repaired = strict([user(), function_call("same"), click, *results], **RESPONSES)
    kinds = {it["call_id"]: it["type"] for it in repaired if it.get("type", "").endswith("_call")}
    outputs = [it for it in repaired if it.get("type", "").endswith("_output")]
    assert [it["type"] for it in outputs] == [f"{kinds[it['call_id']]}_output" for it in outputs] != []
