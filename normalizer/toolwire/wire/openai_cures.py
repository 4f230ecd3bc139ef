"""The cures of OpenAI's two formats: other hosts' reasoning fields in Chat Completions, and items in Responses."""

import re
from collections.abc import Collection, Sequence
from hashlib import sha256
from itertools import takewhile
from typing import Any

from toolwire.wire.curing import Cures, member, names_signing_model
from toolwire.wire.model import Json, Message, Part
from toolwire.wire.placeholders import NO_REASONING, NO_SIGNATURE

_THINKING_MODEL = re.compile(r"thinking|reasoner", re.IGNORECASE)

_ID_PREFIXES = {
    "message": "msg",
    "reasoning": "rs",
    "function_call": "fc",
    "function_call_output": "fc",
    "custom_tool_call": "ctc",
    "custom_tool_call_output": "ctco",
    "computer_call": "cu",
    "local_shell_call": "lsh",
    "web_search_call": "ws",
    "file_search_call": "fs",
    "image_generation_call": "ig",
    "code_interpreter_call": "ci",
}
_LEGAL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_SERVER_CALLS = ("web_search_call", "file_search_call", "image_generation_call", "code_interpreter_call")
# The fields that the SDK's types require, where a value can be given without inventing anything.
_REQUIRED: dict[str, tuple[str, ...]] = {
    "message": ("id", "type", "status"),
    "reasoning": ("id", "summary"),
    "computer_call": ("id", "status", "pending_safety_checks"),
    "local_shell_call": ("id", "status"),
    "apply_patch_call": ("status",),
    **dict.fromkeys(_SERVER_CALLS, ("id", "status")),
}


class ChatCures(Cures):
    reasoning_keys = (
        "reasoning_content",
        "reasoning",
        "reasoning_details",
        "reasoning_text",
        "thinking",
        "thinking_blocks",
        "reasoningContent",
    )
    signed_keys = ("reasoning_details", "thinking_blocks")

    def lacks_reasoning(self, messages: Sequence[Any], request: Json) -> bool:
        switch = member(request.get("thinking"), "type")
        is_named = switch == "enabled" or _THINKING_MODEL.search(str(request.get("model")))
        # This runs over the whole history before every send, so plain dicts are looked into directly.
        shown = (it for it in messages if type(it) is not dict or "reasoning_content" in it)
        if switch == "disabled" or not (is_named or any(map(_has_reasoning, shown))):
            return False
        return any(member(it, "tool_calls") and not _has_reasoning(it) for it in messages)

    def with_reasoning(self, message: Message, without_calls: bool) -> Json | None:
        is_due = message.data.get("tool_calls") or (without_calls and message.role == "assistant")
        if not is_due or _has_reasoning(message.data):
            return None
        # Some gateways hand the same text back under another name.
        texts = (message.data.get(key) for key in ("reasoning", "reasoning_text"))
        text = next((text for text in texts if text and isinstance(text, str)), NO_REASONING)
        return {**message.current, "reasoning_content": text}

    def lacks_signature(self, messages: Sequence[Any], request: Json) -> bool:
        turn = list(takewhile(lambda message: member(message, "role") != "user", reversed(messages)))
        if all(map(_signature, _first_calls(turn))):
            return False
        return names_signing_model(request) or any(map(_signature, _first_calls(messages)))

    def signed(self, call: Part) -> Json | None:
        return None if _signature(call.data) else _with_stand_in(call.data)

    def resigned(self, part: Part) -> Json | None:
        return None if _signature(part.data) in (None, NO_SIGNATURE) else _with_stand_in(part.data)

    def declaring(self, names: Sequence[str], request: Json) -> Json:
        schema = {"type": "object", "properties": {}}
        tools = [{"type": "function", "function": {"name": name, "parameters": schema}} for name in names]
        return {} if request.get("tools") or not tools else {"tools": tools}


def _has_reasoning(message: Any) -> bool:
    return bool(member(message, "reasoning_content"))


def _first_calls(messages: Sequence[Any]) -> list[Any]:
    lists = (member(message, "tool_calls") for message in messages)
    return [calls[0] for calls in lists if calls and isinstance(calls, list | tuple)]


def _signature(call: Any) -> Any:
    return member(member(member(call, "extra_content"), "google"), "thought_signature")


def _with_stand_in(call: Json) -> Json:
    extra = call["extra_content"] if isinstance(call.get("extra_content"), dict) else {}
    google = extra["google"] if isinstance(extra.get("google"), dict) else {}
    return {**call, "extra_content": {**extra, "google": {**google, "thought_signature": NO_SIGNATURE}}}


class ResponsesCures(Cures):
    def completed(self, message: Message, named: Collection[str]) -> Json | None:
        data, kind = message.current, _type(message)
        wanted = list(_REQUIRED.get(kind, ())) if _is_replayed(message) else []
        if kind in _ID_PREFIXES and message.role != "reasoning":
            # Only the model's own items have an id to lose, but some hosts ask every item for the other two.
            optional = ("status", "type", "id") if message.role == "assistant" else ("status", "type")
            wanted += [name for name in optional if name in named]
        values: dict[str, Any] = {
            "type": kind,
            "status": "completed",
            "summary": [],
            "pending_safety_checks": [],
        }
        added = {
            name: _new_id(kind, message) if name == "id" else values[name]
            for name in wanted
            if data.get(name) is None
        }
        blocks: Sequence[Any] = (data["content"] or ()) if _is_reply(message) else ()
        if any(map(_lacks_annotations, blocks)):
            added["content"] = [{**it, "annotations": []} if _lacks_annotations(it) else it for it in blocks]
        return {**data, **added} if added else None

    def with_legal_id(self, message: Message) -> Json | None:
        data, kind = message.current, _type(message)
        given = data.get("id")
        if kind not in _ID_PREFIXES or given is None:
            return None
        if isinstance(given, str) and given.startswith(_ID_PREFIXES[kind]) and _LEGAL_ID.fullmatch(given):
            return None
        if _is_replayed(message) and "id" in _REQUIRED.get(kind, ()):
            return {**data, "id": _new_id(kind, message)}
        return {key: value for key, value in data.items() if key != "id"}


def _type(message: Message) -> str:
    return str(message.data.get("type")) if message.is_item else "message"


def _is_reply(message: Message) -> bool:
    """Whether it is a message as the model gave it, rather than in the short form that a client writes."""
    return message.role == "assistant" and any(
        part.data.get("type") == "output_text" for part in message.parts
    )


def _is_replayed(message: Message) -> bool:
    return message.is_item or _is_reply(message)


def _lacks_annotations(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") == "output_text" and block.get("annotations") is None


def _new_id(kind: str, message: Message) -> str:
    """It depends on the item's place and old id alone, so that a history that grows keeps it."""
    digest = sha256(ascii((message.index, message.current.get("id"))).encode()).hexdigest()
    return f"{_ID_PREFIXES[kind]}_{digest[:32]}"
