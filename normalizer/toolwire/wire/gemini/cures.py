"""Gemini's thought signatures, and the stand-in that the API takes for a lost one."""

from collections.abc import Sequence
from typing import Any

from toolwire.wire.curing import Cures, member, names_signing_model
from toolwire.wire.gemini.contents import (
    CALL_KEYS,
    RESPONSE_KEYS,
    SIGNATURE_KEYS,
    is_signed,
    key_in,
    role_named,
)
from toolwire.wire.model import Json, Part
from toolwire.wire.placeholders import NO_SIGNATURE


class GeminiCures(Cures):
    def lacks_signature(self, messages: Sequence[Any], request: Json) -> bool:
        for content in reversed(messages):
            parts = _parts(content)
            call = next((part for part in parts if _has(part, CALL_KEYS)), None)
            if call is not None and not _has(call, SIGNATURE_KEYS):
                every_part = (it for one in messages for it in _parts(one))
                return names_signing_model(request) or any(_has(it, SIGNATURE_KEYS) for it in every_part)
            if role_named(member(content, "role")) == "user" and not any(
                _has(part, RESPONSE_KEYS) for part in parts
            ):
                break  # The current turn begins here.
        return False

    def signed(self, call: Part) -> Json | None:
        key = SIGNATURE_KEYS[CALL_KEYS.index(key_in(call.data, *CALL_KEYS))]
        return None if is_signed(call.data) else {**call.data, key: NO_SIGNATURE}

    def resigned(self, part: Part) -> Json | None:
        key = key_in(part.data, *SIGNATURE_KEYS)
        return {**part.data, key: NO_SIGNATURE} if key and part.data[key] not in ("", NO_SIGNATURE) else None


def _parts(content: Any) -> Sequence[Any]:
    parts = member(content, "parts")
    return parts if isinstance(parts, list | tuple) else [parts]


def _has(part: Any, spellings: tuple[str, ...]) -> bool:
    return any(member(part, key) for key in spellings)
