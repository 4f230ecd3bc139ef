"""The messages of Bedrock's Converse: a block is an object with one key, which says what it is."""

from collections.abc import Mapping
from typing import Any

from toolwire.jsonio.objects import json_text
from toolwire.wire import reading
from toolwire.wire.model import Flaw, Json, Kind, Message, Part, as_json, unreadable
from toolwire.wire.placeholders import NO_CONTENT, NO_RESULT

_KEYS: dict[Kind, str] = {"call": "toolUse", "result": "toolResult"}
_RESULT_BLOCKS = {"text", "json", "image", "document", "video", "searchResult"}


class ToolBlock(Part):
    __slots__ = ()

    @property
    def content(self) -> Any:
        """Its blocks, or the one value in its JSON, as in `{"error": "..."}`."""
        match blocks := self.inner.get("content"):
            case [{"json": Mapping() as value}] if len(value) == 1:
                return next(iter(value.values()))
        return blocks


class ConverseMessage(Message):
    __slots__ = ()

    def fill(self, text: str) -> None:
        self.replace({**self.data, "content": [block := {"text": text}]})
        self.parts = [_block(block, self.index, 0)]

    def split_into_blocks(self, kind: str = "") -> None:
        if isinstance(self.content, str):
            self.fill(self.content)


def read(source: Any, data: Json, index: int) -> ConverseMessage:
    role = reading.role_outside_chat(data, index)
    blocks = () if isinstance(data.get("content"), str) else reading.listed(data, "content", index)
    parts = [_block(block, index, position) for position, block in enumerate(blocks)]
    if role != "assistant" and any(part.kind == "call" for part in parts):
        raise unreadable(index, "only an assistant message may call a tool")
    return ConverseMessage(reading.ROLES.get(role, "other"), source, data, index, parts)


def _block(source: Any, index: int, position: int) -> Part:
    data = as_json(source, index, "a content block")
    if "type" in data:
        raise unreadable(index, "a block with a `type` belongs to another format")
    for kind, key in _KEYS.items():
        if key in data:
            part = ToolBlock(kind, source, data, index, "content", position, inner_key=key)
            part.server = part.inner.get("type") == "server_tool_use"
            return reading.identified(part, kind, "toolUseId")
    return Part(_kind(data, index), source, data, index, "content", position)


def _kind(block: Json, index: int) -> Kind:
    if "reasoningContent" not in block:
        return "blank" if _is_blank(block) else "other"
    reasoning = as_json(block["reasoningContent"], index, "a `reasoningContent`")
    thought = as_json(reasoning.get("reasoningText") or {}, index, "a `reasoningText`")
    return "signed" if thought.get("signature") or reasoning.get("redactedContent") else "unsigned"


def _is_blank(block: Json) -> bool:
    text = block.get("text")
    return not block or ("text" in block and (not text or (isinstance(text, str) and text.isspace())))


def find_server_results(messages: list[Message]) -> None:
    """Only its id tells that a result is of a tool that Bedrock ran itself."""
    calls = [part for message in messages for part in message.parts if part.kind == "call"]
    if not (servers := {call.id for call in calls if call.server}):
        return
    clients = {call.id for call in calls if not call.server}
    for message in messages:
        for part in message.parts:
            if part.kind == "result":
                part.server = part.id in servers and (message.role == "assistant" or part.id not in clients)


def placeholder(call: Part) -> Part:
    data = {"toolResult": {"toolUseId": call.id, "content": [{"text": NO_RESULT}], "status": "error"}}
    result = _block(data, call.index, 0)
    result.server = call.server
    return result


def result_flaw(result: Part) -> Flaw | None:
    content = result.inner.get("content")
    if not isinstance(content, list | tuple) or not all(map(_is_result_block, content)):
        blocks = [] if content is None else content if isinstance(content, list | tuple) else [content]
        mended = result.with_fields(content=list(map(_as_result_block, blocks)))
        return Flaw("result-content", "the result's `content` is not a list of blocks", mended)
    if not content and result.inner.get("status") == "error":
        return Flaw("result-content", "an error result is empty", _saying(result, []))
    if len(kept := [block for block in content if not _is_blank(block)]) < len(content):
        return Flaw("blank-text", "the result holds a blank text block", _saying(result, kept))
    return None


def empty_flaw(result: Part) -> Flaw | None:
    if result.inner.get("content"):
        return None
    return Flaw("result-content", "the result has no content", _saying(result, []))


def _saying(result: Part, blocks: list[Json]) -> Json:
    return result.with_fields(content=blocks or [{"text": NO_CONTENT}])


def _is_result_block(value: Any) -> bool:
    if not isinstance(value, Mapping) or len(value) != 1:
        return False
    ((key, held),) = value.items()
    return key in _RESULT_BLOCKS and isinstance(held, str if key == "text" else Mapping)


def _as_result_block(value: Any) -> Any:
    """Anything else becomes text. So does `json` that is no object, which Bedrock refuses."""
    if _is_result_block(value):
        return value
    if isinstance(value, Mapping) and value.keys() == {"json"}:
        value = value["json"]
    return {"text": value if isinstance(value, str) else json_text(value)}
