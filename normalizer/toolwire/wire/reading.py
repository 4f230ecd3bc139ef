"""The reading that several formats' history adapters share."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from toolwire.jsonio.decoders import is_json
from toolwire.jsonio.objects import json_text
from toolwire.targets.history_rules import HistoryRules
from toolwire.wire.cache_marks import with_mark_of
from toolwire.wire.model import Flaw, Json, Kind, Part, Role, as_json, type_name, unreadable
from toolwire.wire.placeholders import NO_CONTENT

ROLES: dict[str, Role] = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_TEXT_TYPES = ("text", "input_text", "output_text")


def role_of(data: Json, index: int) -> str:
    role = data.get("role")
    if not isinstance(role, str) or not role:
        raise unreadable(index, "it has no `role`" if not role else f"its `role` is {type_name(role)}")
    return role


def role_outside_chat(data: Json, index: int) -> str:
    if (role := role_of(data, index)) == "tool" or data.get("tool_calls"):
        raise unreadable(index, "`tool` messages and `tool_calls` belong to the openai-chat format")
    return role


def refuse_anthropic_blocks(parts: list[Part]) -> None:
    for part in parts:
        if (kind := part.data.get("type")) in ("tool_use", "tool_result"):
            raise unreadable(part.index, f"a `{kind}` block belongs to the anthropic format")


def listed(data: Json, name: str, index: int) -> Sequence[Any]:
    value = data.get(name)
    if value is None:
        return ()
    if isinstance(value, (list, tuple)):
        return value
    raise unreadable(index, f"its `{name}` is {type_name(value)}, not a list")


def content_parts(data: Json, index: int) -> list[Part]:
    content = data.get("content")
    if content is None or isinstance(content, str):
        return []
    parts = []
    for position, source in enumerate(listed(data, "content", index)):
        block = as_json(source, index, "a content block")
        parts.append(Part("blank" if is_blank(block) else "other", source, block, index, "content", position))
    return parts


def is_blank(block: Json) -> bool:
    if block.get("type") not in _TEXT_TYPES:
        return False
    text = block.get("text")
    return not text or (isinstance(text, str) and text.isspace())


def identified(part: Part, kind: Kind, id_field: str) -> Part:
    """The part, marked as a call or a result and given the id that it carries."""
    value = (fields := part.inner).get(id_field)
    if value is not None and not isinstance(value, (str, int)):
        raise unreadable(part.index, f"`{id_field}` is {type_name(value)}, not a string")
    part.kind, part.id_field, part.id = kind, id_field, "" if value is None else value
    part.name = name_in(fields)
    return part


def name_in(value: Any) -> str:
    name = value.get("name") if isinstance(value, Mapping) else getattr(value, "name", None)
    return name if isinstance(name, str) else ""


def arguments_object(arguments: Any) -> Any:
    """The object that these arguments stand for, or one that holds them as they are."""
    if arguments is None or (isinstance(arguments, str) and not arguments.strip()):
        return {}
    value = arguments
    if is_json(arguments):
        with suppress(ValueError):  # A very long integer.
            value = json.loads(arguments)
    return value if isinstance(value, dict) else {"unparsed_arguments": arguments}


def object_flaw(call: Part, name: str) -> Flaw | None:
    """A call's arguments are an object."""
    if isinstance(arguments := call.inner.get(name), Mapping):
        return None
    mended = call.with_fields(**{name: arguments_object(arguments)})
    return Flaw("arguments", f"the call's `{name}` is not an object", mended)


def arguments_flaw(function: Json) -> Flaw | None:
    """A function call's `arguments` is JSON text."""
    if is_json(function.get("arguments")):
        return None
    arguments = json_text(arguments_object(function.get("arguments")))
    return Flaw("arguments", "the call's `arguments` is not JSON text", {**function, "arguments": arguments})


def content_flaw(result: Json, name: str) -> Flaw | None:
    """A result's content is a string or a list of typed blocks."""
    content = result.get(name)
    if isinstance(content, str) or (isinstance(content, list | tuple) and all(map(_is_block, content))):
        return None
    text = "" if content is None else json_text(content)
    return Flaw("result-content", f"the result's `{name}` is not text or blocks", {**result, name: text})


def blank_flaw(result: Part, name: str, rules: HistoryRules) -> Flaw | None:
    """What these rules refuse in a result that says nothing. An empty string is a tool's real answer."""
    content = result.data.get(name)
    if rules.needs_result_content and content in (None, [], ()):
        return Flaw("result-content", "the result has no content", {**result.data, name: NO_CONTENT})
    if rules.refuses_blank_text and isinstance(content, list | tuple):
        blocks = [as_json(block, result.index, "a block") for block in content]
        kept = [source for source, block in zip(content, blocks, strict=True) if not is_blank(block)]
        if len(kept) < len(content):
            mended: Json = {**result.data, name: kept or NO_CONTENT}
            for blank in filter(is_blank, blocks):
                mended = with_mark_of(blank, mended)
            return Flaw("blank-text", "the result holds a blank text block", mended)
    return None


def _is_block(value: Any) -> bool:
    return "type" in value if isinstance(value, dict) else hasattr(value, "type")
