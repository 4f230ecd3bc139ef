"""Gemini's `generateContent`, whose keys come in camel case and in snake case."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from toolwire.targets.history_rules import HistoryRules
from toolwire.wire.envelopes import Dialect, Envelope, Group
from toolwire.wire.format import HistoryFormat
from toolwire.wire.gemini import contents
from toolwire.wire.gemini.cures import GeminiCures
from toolwire.wire.gemini.openapi import literal_openapi, read_openapi
from toolwire.wire.marks import NAMED, By, Mark
from toolwire.wire.model import Flaw, Json, Message, Part, Role

# Vertex AI takes a single entry of declarations.
_GEMINI = Envelope(
    "gemini",
    ("parametersJsonSchema",),
    group_key="functionDeclarations",
    takes_null=True,
    doubt=1,
    dialect_key="parameters",
    takes_strict=False,
)
_SNAKE_CASE = replace(_GEMINI, schema_path=("parameters_json_schema",))
_DIALECT = Dialect("Gemini's dialect of OpenAPI", read_openapi, literal_openapi, "gemini-openapi", _GEMINI)
_OPENAPI = replace(_GEMINI, schema_path=("parameters",), dialect=_DIALECT)

_CALL = NAMED | {"id": Mark.CALL_ID, "args": Mark.ARGUMENTS}
_PART = {"functionCall": _CALL, "function_call": _CALL, "functionResponse": NAMED, "function_response": NAMED}
_ALLOWED = {"allowedFunctionNames": [Mark.NAME], "allowed_function_names": [Mark.NAME]}
_SPLIT = dict.fromkeys(
    ("streamFunctionCallArguments", "stream_function_call_arguments"), Mark.SPLIT_ARGUMENTS
)
_CONFIG = dict.fromkeys(("functionCallingConfig", "function_calling_config"), _ALLOWED | _SPLIT)
_CONFIGS = {"toolConfig": _CONFIG, "tool_config": _CONFIG}
_CANDIDATES = {"candidates": [{"content": {"parts": [_PART]}}]}
# Gemini CLI's own endpoint wraps a request, and its reply too.
_REPLY = _CANDIDATES | {"response": _CANDIDATES}
_STATUSES = {
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    413: "INVALID_ARGUMENT",
    504: "DEADLINE_EXCEEDED",
}


class Gemini(HistoryFormat):
    name = "gemini"
    envelope = _GEMINI
    request_field = "contents"
    settings = ("config", "toolConfig", "tool_config")
    request = _CONFIGS | {"config": _CONFIGS, "contents": [{"parts": [_PART]}]}
    reply = _REPLY
    event = By("type", {"": _REPLY})
    route = ":(?:generateContent|streamGenerateContent|countTokens)"
    header = "x-goog-api-key"
    enclosures = wrappers = ("request", "generateContentRequest", "generate_content_request")
    continued_by = ("cachedContent", "cached_content")
    prompt_fields = ("systemInstruction", "system_instruction")
    rules = HistoryRules(needs_adjacent_results=True, refuses_blank_text=True, refuses_empty_assistant=True)
    cures = GeminiCures()
    results_are_blocks = True
    joins_turns = True
    has_setting_messages = False
    results_keep_call_order = True
    calls_follow_user = True
    read = staticmethod(contents.read)
    relate = staticmethod(contents.ignore_lone_ids)
    placeholder = staticmethod(contents.placeholder)

    def envelope_of(self, tool: Json, tag: Any) -> Envelope | None:
        if tag is None and ("parametersJsonSchema" in tool or "parameters_json_schema" in tool):
            return _declaration_envelope(tool)
        schema = tool.get("parameters") if tag is None else None
        return _OPENAPI if isinstance(schema, Mapping) and schema.get("type") == "OBJECT" else None

    def group_in(self, entry: Json) -> Group | None:
        for key in ("functionDeclarations", "function_declarations"):
            if isinstance(entry.get(key), list | tuple):
                return Group(key, envelope_of=_declaration_envelope)
        return None

    def shows(self, message: Json, block: Json) -> bool:
        return "parts" in message and "content" not in message

    def error_body(self, status: int, message: str) -> Json:
        return {"error": {"code": status, "message": message, "status": _STATUSES.get(status, "UNAVAILABLE")}}

    def messages_in(self, body: Json) -> Any:
        given = body[self.request_field]
        return [given] if isinstance(given, Mapping | str) else given

    def as_message(self, source: Any, index: int) -> Json:
        """google-genai also takes the user's parts without a content around them, and a string for a part."""
        if not isinstance(source, str | list):
            data = super().as_message(source, index)
            if not data or not data.keys().isdisjoint(("role", "parts", "content", "type")):
                return data
        parts = source if isinstance(source, list) else [source]
        return {"role": "user", "parts": [{"text": it} if isinstance(it, str) else it for it in parts]}

    def new_message(self, role: Role, text: str | None, index: int) -> Message:
        parts = [] if text is None else [{"text": text}]
        data = {"role": "model" if role == "assistant" else role, "parts": parts}
        return contents.read(data, data, index)

    def flaw(self, part: Part, partner: Part | None) -> Flaw | None:
        return (contents.call_flaw if part.kind == "call" else contents.response_flaw)(part, partner)

    def blank_flaw(self, result: Part, rules: HistoryRules) -> Flaw | None:
        return None  # A response is an object, in which nothing counts as blank.


def _declaration_envelope(declaration: Json) -> Envelope:
    layouts = (_GEMINI, _SNAKE_CASE, _OPENAPI)
    return next((it for it in layouts if declaration.get(it.schema_path[0]) is not None), _GEMINI)
