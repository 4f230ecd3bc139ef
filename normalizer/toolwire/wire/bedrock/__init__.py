"""Bedrock's Converse and ConverseStream."""

from collections.abc import Iterator, Mapping
from typing import Any

from toolwire.targets.history_rules import HistoryRules
from toolwire.wire import reading
from toolwire.wire.bedrock import messages
from toolwire.wire.bedrock.cures import BedrockCures
from toolwire.wire.calls import ArgumentPiece, CallsEnd, object_at, opening
from toolwire.wire.envelopes import Envelope
from toolwire.wire.format import HistoryFormat
from toolwire.wire.marks import NAMED, By, Mark, in_turns
from toolwire.wire.model import Flaw, Json, Message, Part, Role

# A reference with a `serverName` is to an MCP server's tool, whose name is not ours to change.
_CHANGE = {"tool": By("serverName", {"": NAMED})}
_BLOCK = {
    "toolUse": NAMED | {"toolUseId": Mark.CALL_ID, "input": Mark.ARGUMENTS},
    "toolAddition": _CHANGE,
    "toolRemoval": _CHANGE,
}
_TURN = {"content": [By("type", {"": _BLOCK})]}
_CONFIGS = {
    key: {"tools": Mark.TOOLS, "toolChoice": {"tool": NAMED}} for key in ("toolConfig", "tool_config")
}
_OWN_FIELDS = {"toolConfig", "inferenceConfig", "modelId", "additionalModelRequestFields", "guardrailConfig"}


class Bedrock(HistoryFormat):
    name = "bedrock"
    envelope = Envelope(
        name,
        ("inputSchema", "json"),
        "toolSpec",
        needs_schema=True,
        takes_empty_description=False,
        carries=("strict",),
    )
    settings = ("toolConfig",)
    built_in_keys = ("systemTool",)
    request = in_turns(_TURN) | _CONFIGS
    reply = _TURN | {"output": [By("type", {"": {"message": _TURN}})]}
    event = By("type", {"": {"start": {"toolUse": NAMED}}})
    route = "/model/.+/(?:converse(?:-stream)?|count-tokens)"
    wrappers = ("modelInput",)
    enclosures = ("input", "converse")
    rules = HistoryRules(
        needs_adjacent_results=True,
        limits_id_punctuation=True,
        max_id=64,
        needs_unique_ids=True,
        refuses_blank_text=True,
        refuses_empty_assistant=True,
    )
    cures = BedrockCures()
    results_are_blocks = True
    has_setting_messages = False
    read = staticmethod(messages.read)
    placeholder = staticmethod(messages.placeholder)

    def shows(self, message: Json, block: Json) -> bool:
        return "type" not in block and not block.keys().isdisjoint(
            ("toolUse", "toolResult", "reasoningContent")
        )

    def shows_request(self, body: Json) -> bool:
        """Converse alone has blocks without a `type`."""
        given = body["messages"] if isinstance(body.get("messages"), list) else []
        contents = [it.get("content") for it in given if isinstance(it, Mapping)]
        blocks = [block for it in contents if isinstance(it, list) for block in it]
        if any(not isinstance(block, Mapping) or "type" in block for block in blocks):
            return False
        return any(blocks) or not _OWN_FIELDS.isdisjoint(body)

    def error_body(self, status: int, message: str) -> Json:
        return {"message": message}

    def argument_pieces(self, event: dict[str, Any]) -> Iterator[ArgumentPiece | CallsEnd]:
        index = event.get("contentBlockIndex")
        slot = (self.name, str(index))

        def carrier(text: str) -> tuple[str, Any]:
            return "contentBlockDelta", {"contentBlockIndex": index, "delta": {"toolUse": {"input": text}}}

        if call := object_at(event, "start", "toolUse"):
            yield ArgumentPiece(slot, opening(call, call.get("toolUseId"), as_text=False), {}, "", carrier)
        elif piece := object_at(event, "delta", "toolUse"):
            yield ArgumentPiece(slot, None, piece, "input", carrier)
        elif index is not None and event.keys().isdisjoint(("start", "delta")):
            yield CallsEnd(slot)
        elif "stopReason" in event:
            yield CallsEnd()

    def relate(self, history: list[Message], continued: bool) -> None:
        messages.find_server_results(history)

    def new_message(self, role: Role, text: str | None, index: int) -> Message:
        data = {"role": role, "content": [] if text is None else [{"text": text}]}
        return messages.read(data, data, index)

    def flaw(self, part: Part, partner: Part | None) -> Flaw | None:
        if part.kind == "call":
            return reading.object_flaw(part, "input")
        return None if part.server else messages.result_flaw(part)

    def blank_flaw(self, result: Part, rules: HistoryRules) -> Flaw | None:
        return messages.empty_flaw(result) if rules.needs_result_content else None
