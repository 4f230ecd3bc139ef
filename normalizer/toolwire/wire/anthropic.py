"""Anthropic's Messages: calls and results are content blocks, and some tools run on the server."""

from collections.abc import Iterator, Mapping
from typing import Any

from toolwire.targets.history_rules import HistoryRules
from toolwire.wire import reading
from toolwire.wire.calls import ArgumentPiece, CallsEnd, object_at, opening
from toolwire.wire.curing import Cures
from toolwire.wire.envelopes import Envelope
from toolwire.wire.format import HistoryFormat
from toolwire.wire.marks import NAMED, By, Mark, in_turns
from toolwire.wire.model import Flaw, Json, Message, Part, unreadable
from toolwire.wire.placeholders import NO_CONTENT, NO_RESULT

_REFERENCES = [By("type", {"tool_reference": {"tool_name": Mark.NAME}})]
_REFERENCE = {"tool_reference": NAMED}


def _block(definition: Any) -> By:
    """A content block's map, given that of a tool which it defines."""
    change = {"tool": By("type", _REFERENCE | {"tool_definition": {"definition": definition}})}
    changes = {"tool_addition": change, "tool_removal": change}
    blocks = {
        # A built-in toolset's member may share its name with one of the client's tools.
        "tool_use": By("toolset_name", {"": NAMED | {"id": Mark.CALL_ID, "input": Mark.ARGUMENTS}}),
        "tool_result": {"content": _REFERENCES},
        "tool_search_tool_result": {"content": {"tool_references": _REFERENCES}},
        "compaction": {"tool_changes": [By("type", changes)]},
    }
    return By("type", blocks | changes)


_BLOCK = _block(NAMED)
_TURN = {"content": [_BLOCK]}
_REPLY = _TURN | {"id": Mark.REPLY_ID}
_EVENTS = {
    "message_start": {"message": _REPLY},
    "content_block_start": {"content_block": _BLOCK},
    "content_block_delta": {"delta": By("type", {"compaction_delta": _BLOCK.maps["compaction"]})},
}
_CLEARING = {"exclude_tools": [Mark.NAME], "clear_tool_inputs": [Mark.NAME]}
# Vertex AI and Bedrock serve other makers' models on the same routes. Bedrock's profiles do not say whose it is.
_ROUTES = (
    "/messages(?:/count_tokens)?",
    "/publishers/anthropic/models/[^/]+:(?:rawPredict|streamRawPredict)",
    "/model/.*(?:anthropic|claude|application-inference-profile|provisioned-model).*/invoke(?:-with-response-stream)?",
)
_CARRIED = ("strict", "defer_loading", "cache_control")
_ERROR_TYPES = {400: "invalid_request_error", 413: "request_too_large"}


class _Cures(Cures):
    def without_thinking(self, request: Json) -> Json:
        return (
            {}
            if object_at(request, "thinking").get("type") == "disabled"
            else {"thinking": {"type": "disabled"}}
        )


class Anthropic(HistoryFormat):
    name = "anthropic"
    envelope = Envelope(
        name,
        ("input_schema",),
        needs_schema=True,
        carries=_CARRIED,
        examples_key="input_examples",
        callers_key="allowed_callers",
        doubt=1,
    )
    tool_lists = {"tools": envelope}  # Every other API tags or wraps its tools.
    route = "|".join(_ROUTES)
    header = "anthropic-version"
    batch_field = "params"
    request = in_turns({"content": [_block(Mark.TOOL)]}) | {
        "tool_choice": By("type", {"tool": NAMED}),
        "context_management": {"edits": [_CLEARING]},
    }
    tool = {"url_sources": {"client_tool_results": {"tools": [By("type", _REFERENCE)]}}}
    # Some hosts of Chat Completions hand these blocks on.
    reply = _REPLY | {"choices": [{"message": _TURN}]}
    event = By("type", _EVENTS)
    rules = HistoryRules(
        needs_adjacent_results=True, needs_plain_ids=True, needs_unique_ids=True, refuses_blank_text=True
    )
    cures = _Cures()
    results_are_blocks = True
    joins_turns = True

    def shows(self, message: Json, block: Json) -> bool:
        is_own = str(block.get("type")).endswith(("tool_use", "tool_result", "redacted_thinking"))
        # Mistral's chat messages have `thinking` blocks too, which hold a list.
        return "role" in message and (is_own or isinstance(block.get("thinking"), str) or "source" in block)

    def shows_request(self, body: Json) -> bool:
        tools = body["tools"] if isinstance(body.get("tools"), list) else []
        if any(isinstance(tool, Mapping) and "input_schema" in tool for tool in tools):
            return True
        is_named = str(body.get("model")).startswith("claude")
        return is_named or "system" in body or "anthropic_version" in body or bool(self.held_start(body))

    def held_start(self, body: Json) -> str:
        thread = object_at(body, "thread")
        return str(thread.get("previous_message_id")) if thread.get("type") == "continue" else ""

    def is_stored(self, body: Json) -> bool:
        return bool(body.get("thread"))

    def error_body(self, status: int, message: str) -> Json:
        return {"type": "error", "error": {"type": _ERROR_TYPES.get(status, "api_error"), "message": message}}

    def argument_pieces(self, event: dict[str, Any]) -> Iterator[ArgumentPiece | CallsEnd]:
        kind, block, index = event.get("type"), object_at(event, "content_block"), event.get("index")
        slot = (self.name, str(index))

        def carrier(text: str) -> tuple[str, Any]:
            delta = {"type": "input_json_delta", "partial_json": text}
            return "content_block_delta", {"type": "content_block_delta", "index": index, "delta": delta}

        if kind == "content_block_start" and "name" in block:
            call = opening(block, block.get("id"), block.get("input"), as_text=False)
            # A server's tool may share its name with one of the client's.
            is_own = block.get("type") == "tool_use" and not block.get("toolset_name")
            call = call if is_own else call._replace(namespace="server")
            yield ArgumentPiece(slot, call, {}, "", carrier)
        elif kind == "content_block_delta" and "partial_json" in (delta := object_at(event, "delta")):
            yield ArgumentPiece(slot, None, delta, "partial_json", carrier)
        elif kind == "content_block_stop":
            yield CallsEnd(slot)
        elif kind in ("message_delta", "message_stop", "error"):
            yield CallsEnd()

    def read(self, source: Any, data: Json, index: int) -> Message:
        role = reading.role_outside_chat(data, index)
        parts = reading.content_parts(data, index)
        for part in parts:
            _classify(part)
            if part.kind == "call" and role != "assistant":
                raise unreadable(index, "only an assistant message may call a tool")
        return Message(reading.ROLES.get(role, "other"), source, data, index, parts)

    def placeholder(self, call: Part) -> Part:
        data: dict[str, Any]
        if call.data["type"] == "server_tool_use":
            name = str(call.data.get("name"))
            kind = "tool_search_tool_result" if name.startswith("tool_search") else f"{name}_tool_result"
            error = {"type": f"{kind}_error", "error_code": "unavailable"}
            data = {"type": kind, "tool_use_id": call.id, "content": error}
        else:
            kind = call.data["type"].removesuffix("use") + "result"
            data = {"type": kind, "tool_use_id": call.id, "content": NO_RESULT, "is_error": True}
            if toolset := call.data.get("toolset_name"):
                data["toolset_name"] = toolset
        part = Part("result", data, data, call.index, "content", call.position)
        _classify(part)
        return part

    def flaw(self, part: Part, partner: Part | None) -> Flaw | None:
        if part.kind == "call":
            return reading.object_flaw(part, "input")
        return None if part.server else _result_flaw(part)


def _classify(part: Part) -> None:
    kind = part.data.get("type")
    if kind == "text":
        return
    if not isinstance(kind, str):
        raise unreadable(part.index, "a content block has no `type`")
    if kind.endswith("tool_use"):
        reading.identified(part, "call", "id").server = kind != "tool_use"
    elif kind.endswith("tool_result"):
        reading.identified(part, "result", "tool_use_id").server = kind != "tool_result"
        part.is_interim = kind == "tool_result" and part.data.get("status") == "running"
    elif kind == "thinking":
        part.kind = "signed" if part.data.get("signature") else "unsigned"
    elif kind == "redacted_thinking":
        part.kind = "signed"


def _result_flaw(result: Part) -> Flaw | None:
    data = result.data
    content = data.get("content")
    if content is not None and (flaw := reading.content_flaw(data, "content")):
        return flaw
    if (data.get("is_error") or data.get("status") == "failed") and not content:
        return Flaw("result-content", "an error result is empty", {**data, "content": NO_CONTENT})
    return None
