"""What each format asks by itself. A new format adds a row, and its shapes to the walker in `spec/history.py`."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from types import SimpleNamespace
from typing import Any

from toolwire import Target, get_target
from toolwire_harness.spec.history import SEALS, Item

_BLOCK_RULES = ("needs_adjacent_results", "refuses_blank_text", "refuses_empty_assistant")
_TEXT_OUTPUTS = ("function_call_output", "custom_tool_call_output")


@dataclass(frozen=True)
class Format:
    # The settings that hold on every target, given the target's own.
    settings: Callable[[Any], Mapping[str, Any]]
    # The code of what is malformed inside a call, or inside a result of the given call.
    flaw: Callable[[Item, Item | None], str | None]
    # The key under which a result holds text or blocks, if it does.
    content_key: Callable[[Item], str | None]
    has_item_ids: bool = False
    calls_follow_user: bool = False
    has_setting_messages: bool = True


def _is_json(text: Any) -> bool:
    try:
        json.loads(text, parse_constant=int, parse_int=str)
    except (TypeError, ValueError):
        return False
    return True


def _is_content(value: Any) -> bool:
    is_blocks = isinstance(value, list) and all(isinstance(it, dict) and "type" in it for it in value)
    return is_blocks or isinstance(value, str)


def _chat_flaw(item: Item, call: Item | None) -> str | None:
    if item.kind == "result":
        return None if _is_content(item.value.get("content")) else "result-content"
    function = item.value.get("function")
    return None if function is None or _is_json(function.get("arguments")) else "arguments"


def _anthropic_flaw(item: Item, call: Item | None) -> str | None:
    value = item.value
    if item.kind == "call":
        return None if isinstance(value.get("input"), dict) else "arguments"
    content = value.get("content")
    is_empty_error = not content and (value.get("is_error") or value.get("status") == "failed")
    is_malformed = is_empty_error or not (content is None or _is_content(content))
    return "result-content" if is_malformed and not item.is_servers else None


def _responses_flaw(item: Item, call: Item | None) -> str | None:
    if item.type == "function_call":
        return None if _is_json(item.value.get("arguments")) else "arguments"
    if item.type not in _TEXT_OUTPUTS:
        return None
    if call and f"{call.type}_output" in set(_TEXT_OUTPUTS) - {item.type}:
        return "result-type"
    return None if _is_content(item.value.get("output")) else "result-content"


def _gemini_flaw(item: Item, call: Item | None) -> str | None:
    if item.kind == "result":
        if call and not item.name:
            return "missing-name"
        return None if isinstance(item.fields.get("response"), dict) else "result-content"
    if any(map(item.value.get, SEALS)):
        return None
    if not item.name:
        return "missing-name"
    return None if isinstance(item.fields.get("args"), dict | None) else "arguments"


def _bedrock_flaw(item: Item, call: Item | None) -> str | None:
    if item.kind == "call":
        return None if isinstance(item.fields.get("input"), dict) else "arguments"
    content = item.fields.get("content")
    if item.is_servers:
        return None
    if not isinstance(content, list) or not all(map(_is_bedrock_block, content)):
        return "result-content"
    if not content and item.fields.get("status") == "error":
        return "result-content"
    return None if all(block.get("text", ".").strip() for block in content) else "blank-text"


def _is_bedrock_block(block: Any) -> bool:
    held = {"text": str} | dict.fromkeys(("json", "image", "document", "video", "searchResult"), dict)
    return isinstance(block, dict) and [type(it) is held.get(key) for key, it in block.items()] == [True]


def _least(*limits: int | None) -> int | None:
    return min(filter(None, limits), default=None)


FORMATS = {
    "openai-chat": Format(
        lambda own: {"needs_adjacent_results": True, "max_id": _least(own.max_id, own.max_chat_id)},
        _chat_flaw,
        lambda result: "content",
    ),
    "anthropic": Format(
        lambda own: dict.fromkeys(
            ("needs_adjacent_results", "needs_plain_ids", "needs_unique_ids", "refuses_blank_text"), True
        ),
        _anthropic_flaw,
        lambda result: None if result.is_servers else "content",
    ),
    "openai-responses": Format(
        lambda own: {
            "needs_unique_ids": True,
            "max_id": _least(own.max_id, 64),
            "refuses_developer_role": False,
        },
        _responses_flaw,
        lambda result: "output" if result.type in _TEXT_OUTPUTS else None,
        has_item_ids=True,
    ),
    "gemini": Format(
        lambda own: dict.fromkeys(_BLOCK_RULES, True),
        _gemini_flaw,
        lambda result: None,
        calls_follow_user=True,
        has_setting_messages=False,
    ),
    "bedrock": Format(
        lambda own: (
            dict.fromkeys((*_BLOCK_RULES, "limits_id_punctuation", "needs_unique_ids"), True)
            | {"max_id": _least(own.max_id, 64)}
        ),
        _bedrock_flaw,
        lambda result: None if result.is_servers else "content",
        has_setting_messages=False,
    ),
}


@cache
def rules_of(format: str, target: Target | None) -> SimpleNamespace:
    """The target's history settings, with the format's own on top."""
    settings = (target or get_target("portable")).history
    own = SimpleNamespace(**{it.name: target and getattr(settings, it.name) for it in fields(settings)})
    return SimpleNamespace(**{**vars(own), **FORMATS[format].settings(own)})
