"""The providers' rules for histories, with the error texts that their users have reported."""

import re
from collections import Counter

CHAT, RESPONSES, MESSAGES = "/chat/completions", "/responses", "/messages"


def history_refusal(route, body, host=None):
    """The text of the 400 that this request draws, or None. `host` adds one provider's own rules."""
    return next({CHAT: _chat, RESPONSES: _responses, MESSAGES: _messages}[route](body, host), None)


def _chat(body, host):
    messages = body["messages"]
    for index, message in enumerate(messages):
        yield from _chat_message(message, index, host)
        if host == "mistral" and index and (messages[index - 1]["role"], message["role"]) == ("tool", "user"):
            yield "Unexpected role 'user' after role 'tool'"
    waiting = []
    for message in [*messages, {"role": "end"}]:
        if message["role"] == "tool":
            if message.get("tool_call_id") not in waiting:
                yield (
                    "tool_call_id  is not found"
                    if host == "moonshot"
                    else "Invalid parameter: messages with role 'tool' must be a response to a preceeding "
                    "message with 'tool_calls'."
                )
            waiting.remove(message["tool_call_id"])
        elif waiting and host == "moonshot" and any(m.get("tool_call_id") in waiting for m in messages):
            yield "tool_call_id  is not found"
        elif waiting:
            yield (
                "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
                "'tool_call_id'. The following tool_call_ids did not have response messages: "
                f"{', '.join(waiting)}"
            )
        else:
            waiting = [call["id"] for call in message.get("tool_calls") or ()]


def _chat_message(message, index, host):
    calls = message.get("tool_calls")
    if calls == []:
        yield (
            f"Invalid 'messages[{index}].tool_calls': empty array. Expected an array with minimum length 1, "
            "but got an empty array instead."
        )
    if message.get("content") is None and not calls:
        yield "Invalid value for 'content': expected a string, got null."
    if message["role"] == "assistant" and not calls and not message["content"]:
        if host == "moonshot":
            yield f"Invalid request: the message at position {index} with role 'assistant' must not be empty"
        if host == "mistral":
            yield "Assistant message must have either content or tool_calls, but not none."
    ids = [call.get("id") for call in calls or ()]
    for position, call_id in enumerate(ids):
        if not call_id:
            yield "tool_call_id  is not found"
        if host == "openai" and len(call_id) > 40:
            yield _too_long(f"messages[{index}].tool_calls[{position}].id", 40, call_id)
        if host == "mistral" and not re.fullmatch("[a-zA-Z0-9]{9}", call_id):
            yield f"Tool call id was {call_id} but must be a-z, A-Z, 0-9, with a length of 9."
        if ids.count(call_id) > 1:
            yield "Duplicate tool call id in assistant message"


def _too_long(path, limit, value):
    return (
        f"Invalid '{path}': string too long. Expected a string with maximum length {limit}, "
        f"but got a string with length {len(value)} instead."
    )


def _responses(body, host):
    items = [] if isinstance(body["input"], str) else body["input"]
    continued = body.get("previous_response_id") or body.get("conversation")
    kinds = [item.get("type", "message") for item in items]
    calls = {item["call_id"]: n for n, item in enumerate(items) if kinds[n].endswith("_call")}
    outputs = {item.get("call_id"): n for n, item in enumerate(items) if kinds[n].endswith("_call_output")}
    for index, (item, kind) in enumerate(zip(items, kinds, strict=True)):
        call_id = item.get("call_id")
        if kind == "reasoning":
            following = items[index + 1] if index + 1 < len(items) else {"role": "user"}
            if following.get("role", "assistant") != "assistant" or "output" in following:
                yield (
                    f"Item '{item['id']}' of type 'reasoning' was provided without its required "
                    "following item."
                )
        elif kind.endswith("_call"):
            if len(call_id) > 64:
                yield _too_long(f"input[{index}].call_id", 64, call_id)
            end = outputs.get(call_id, -1)
            apart = host == "deepseek" and "message" in kinds[index:end]
            if end < index or kinds[end] != f"{kind}_output" or apart:
                yield f"No tool output found for {kind.replace('_', ' ')} {call_id}."
        elif kind.endswith("_call_output") and call_id not in calls and not continued:
            if call_id is None and item.get("name") and host not in ("deepseek", "moonshot"):
                continue
            yield f"No tool call found for function call output with call_id {call_id}."


def _messages(body, host):
    messages = body["messages"]
    uses = Counter()
    waiting = []
    for index, message in enumerate([*messages, {"role": "end", "content": "."}]):
        content = message["content"]
        # A system message may hold only a setting, such as `output_config`.
        is_setting = message["role"] == "system" and message.keys() - {"role", "content"}
        if not (content or is_setting or (index == len(messages) - 1 and message["role"] == "assistant")):
            yield (
                f"messages.{index}: all messages must have non-empty content except for the optional final "
                "assistant message"
            )
        blocks = (
            [{"type": "text", "text": content}] if content and isinstance(content, str) else content or []
        )
        leading = [block.get("tool_use_id") for block in blocks[: len(waiting)] if message["role"] == "user"]
        if missing := [call_id for call_id in waiting if call_id not in leading]:
            yield (
                f"messages.{index - 1}: `tool_use` ids were found without `tool_result` blocks immediately "
                f"after: {', '.join(map(str, missing))}. Each `tool_use` block must have a corresponding "
                "`tool_result` block in the next message."
            )
        for position, block in enumerate(blocks):
            yield from _block(block, f"messages.{index}.content.{position}", position < len(waiting), uses)
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]


def _block(block, path, is_awaited, uses):
    if block["type"] == "text" and not block["text"].strip():
        yield "messages: text content blocks must contain non-whitespace text"
    elif block["type"] == "thinking" and not block.get("signature"):
        yield f"{path}: Invalid `signature` in `thinking` block"
    elif block["type"] == "tool_use":
        uses[block["id"]] += 1
        if not re.fullmatch("[a-zA-Z0-9_-]+", block["id"] or ""):
            yield f"{path}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"
        if uses[block["id"]] > 1:
            yield f"{path}: `tool_use` ids must be unique"
    elif block["type"] == "tool_result" and not is_awaited:
        yield (
            f"{path}: unexpected `tool_use_id` found in `tool_result` blocks: {block['tool_use_id']}. Each "
            "`tool_result` block must have a corresponding `tool_use` block in the previous message."
        )
