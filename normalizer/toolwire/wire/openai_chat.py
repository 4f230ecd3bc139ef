"""OpenAI's Chat Completions: calls in an assistant message's `tool_calls`, results in `tool` messages."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from toolwire.targets.history_rules import HistoryRules, strictest
from toolwire.wire import reading
from toolwire.wire.calls import ArgumentPiece, CallsEnd, object_at, opening
from toolwire.wire.envelopes import Envelope
from toolwire.wire.format import HistoryFormat
from toolwire.wire.marks import NAMED, By, Mark, in_turns, merged
from toolwire.wire.model import Flaw, Json, Message, Part, as_json, unreadable
from toolwire.wire.openai_cures import ChatCures
from toolwire.wire.placeholders import NO_RESULT

# Responses shares these, and hosts of either take both spellings of a function.
IN_NAMESPACE = NAMED | {"namespace": Mark.NAME}
CALL = IN_NAMESPACE | {"arguments": Mark.ARGUMENTS_AS_TEXT}
_FUNCTION = IN_NAMESPACE | {"function": NAMED}
_CALLABLE = {"function": _FUNCTION, "custom": IN_NAMESPACE | {"custom": NAMED}}
_NAMESPACE = NAMED | {"tools": [By("type", _CALLABLE)]}
FUNCTIONS = [By("type", _CALLABLE | {"namespace": _NAMESPACE})]
_ALLOWED = {"tools": FUNCTIONS, "allowed_tools": {"tools": FUNCTIONS}}
CHOICE = By("type", _CALLABLE | {"allowed_tools": _ALLOWED})

_TURN = {"tool_calls": [{"id": Mark.CALL_ID, "function": CALL, "custom": NAMED}], "function_call": CALL}
_RESULTS = {"messages": [By("role", {"tool": NAMED, "function": NAMED})]}
# A member of the older `functions`. It is read and given back, but `format` cannot ask for it.
_BARE_FUNCTION = Envelope("openai-function", ("parameters",), takes_strict=False, doubt=2)
# In place of the index that its call lacks.
_OLDER = -1
# A tool whose input is free text.
_CUSTOM = Envelope("openai-chat", (), "custom", is_convertible=False)


class OpenAIChat(HistoryFormat):
    name = "openai-chat"
    envelope = Envelope(name, ("parameters",), "function", tag="function", carries=("strict",))
    tool_lists = {"functions": _BARE_FUNCTION}
    built_in_keys = ("function", "custom")
    route = "/chat/completions"
    batch_field = "body"
    # Kimi takes further tools in a message.
    request = merged(
        in_turns(_TURN | {"tools": Mark.TOOLS}), _RESULTS, {"tool_choice": CHOICE, "function_call": NAMED}
    )
    refuses_redeclared_tools = True
    splits_names = True
    takes_string_content = True
    needs_tools = ("tool_choice", "function_call", "parallel_tool_calls")
    reply = {"choices": [{"message": _TURN}]}
    cures = ChatCures()
    rules = HistoryRules(needs_adjacent_results=True)

    def envelope_of(self, tool: Json, tag: Any) -> Envelope | None:
        if tag == "custom" and _CUSTOM.fits(tool, tag):
            return _CUSTOM
        is_bare = tag is None and "parameters" in tool
        return super().envelope_of(tool, tag) or (_BARE_FUNCTION if is_bare else None)

    def shows(self, message: Json, block: Json) -> bool:
        has_tools = message.get("role") == "tool" or message.get("tool_calls") is not None
        return has_tools or block.get("type") == "image_url"

    def rules_under(self, target: HistoryRules) -> HistoryRules:
        return strictest(target, HistoryRules(max_id=target.max_chat_id))

    def argument_pieces(self, event: dict[str, Any]) -> Iterator[ArgumentPiece | CallsEnd]:
        for choice in _objects(event, "choices"):
            slot = (self.name, str(choice.get("index")))
            delta = object_at(choice, "delta")
            for call in (
                *_objects(delta, "tool_calls"),
                {"function": delta.get("function_call"), "index": _OLDER},
            ):
                if isinstance(function := call.get("function"), dict):
                    carrier = partial(_carrier, event, choice.get("index"), call.get("index"))
                    begun = opening(function, call.get("id"))
                    yield ArgumentPiece(
                        (*slot, str(call.get("index"))), begun, function, "arguments", carrier
                    )
            if choice.get("finish_reason"):
                yield CallsEnd(slot)

    def read(self, source: Any, data: Json, index: int) -> Message:
        role = reading.role_of(data, index)
        if role == "tool":
            return Message("tool", source, data, index, [_result(source, data, index)])
        parts = reading.content_parts(data, index)
        reading.refuse_anthropic_blocks(parts)
        for part in parts:
            kind = part.data.get("type")
            # Were such a call overlooked, its result would be dropped as an orphan.
            if kind in ("tool-call", "toolCall", "tool_call"):
                raise unreadable(index, f"a `{kind}` block is a framework's own; calls go in `tool_calls`")
        if data.get("toolCalls") and not data.get("tool_calls"):
            raise unreadable(index, "`toolCalls` is a framework's own; calls go in `tool_calls`")
        for position, call in enumerate(reading.listed(data, "tool_calls", index)):
            if role != "assistant":
                raise unreadable(index, "only an assistant message may have `tool_calls`")
            part = Part("call", call, as_json(call, index, "a tool call"), index, "tool_calls", position)
            parts.append(reading.identified(part, "call", "id"))
            part.name = reading.name_in(part.data.get("function") or part.data.get("custom"))
        return Message(reading.ROLES.get(role, "other"), source, data, index, parts)

    def placeholder(self, call: Part) -> Part:
        data = {"role": "tool", "tool_call_id": call.id, "content": NO_RESULT}
        return _result(data, data, call.index)

    def flaw(self, part: Part, partner: Part | None) -> Flaw | None:
        if part.kind == "result":
            return reading.content_flaw(part.data, "content")
        if part.data.get("function") is None:
            return None
        function = as_json(part.data["function"], part.index, "a call's `function`")
        flaw = reading.arguments_flaw(function)
        return flaw and flaw._replace(mended={**part.data, "function": flaw.mended})


def _carrier(event: dict[str, Any], choice: Any, call: Any, text: str) -> tuple[str, Any]:
    function = {"arguments": text}
    delta = (
        {"function_call": function}
        if call == _OLDER
        else {"tool_calls": [{"index": call, "function": function}]}
    )
    fields = {key: value for key, value in event.items() if key != "usage"}
    return "", fields | {"choices": [{"index": choice, "delta": delta, "finish_reason": None}]}


def _objects(parent: Any, key: str) -> list[dict[str, Any]]:
    members = parent.get(key) if isinstance(parent, dict) else None
    return [member for member in members if isinstance(member, dict)] if isinstance(members, list) else []


def _result(source: Any, data: Json, index: int) -> Part:
    return reading.identified(Part("result", source, data, index), "result", "tool_call_id")
