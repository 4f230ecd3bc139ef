"""Gemini's contents: calls and responses are parts, which may have no id and may carry a signature."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, ClassVar

from toolwire.wire import reading
from toolwire.wire.model import CallId, Flaw, Json, Kind, Message, Part, Role, as_json, unreadable
from toolwire.wire.placeholders import NO_NAME, NO_RESULT

CALL_KEYS = ("functionCall", "function_call")
RESPONSE_KEYS = ("functionResponse", "function_response")
SIGNATURE_KEYS = ("thoughtSignature", "thought_signature")
_PIECE_KEYS = ("partialArgs", "partial_args", "willContinue", "will_continue")
# Older clients hand responses back under a role of their own.
_ROLES: dict[str, Role] = reading.ROLES | {"model": "assistant", "function": "user", "tool": "user"}


class Function(Part):
    """A call or a response."""

    __slots__ = ()

    @property
    def content(self) -> Any:
        """The response, or the one value in it, as in `{"output": "..."}`."""
        response = self.inner.get("response")
        if isinstance(response, Mapping) and len(response) <= 1 and not self.inner.get("parts"):
            return next(iter(response.values()), None)
        return self.inner

    def replace(self, data: Json) -> None:
        Part.replace(self, data)
        self.name = reading.name_in(self.inner)


class Content(Message):
    __slots__ = ()
    content_key: ClassVar[str] = "parts"

    def fill(self, text: str) -> None:
        part = {"text": text}
        self.replace({**self.data, self.content_key: [part]})
        self.parts = [Part("other", part, part, self.index, self.content_key)]


def read(source: Any, data: Json, index: int) -> Content:
    if "parts" not in data and (data.keys() & {"content", "type", "tool_calls"} or "role" not in data):
        raise unreadable(index, "it has no `parts`")
    role = role_named(data.get("role"))
    if isinstance(data.get("parts"), Mapping):  # The API takes one object for a list of one.
        data = {**data, "parts": [data["parts"]]}
    parts = [_part(it, index, position) for position, it in enumerate(reading.listed(data, "parts", index))]
    if role != "assistant" and any(part.kind == "call" for part in parts):
        raise unreadable(index, "only the model may call a function")
    return Content(role, source, data, index, parts)


def role_named(name: Any) -> Role:
    """A content without a role is the user's. Vertex AI takes capitals too."""
    return _ROLES.get(str(name or "user").lower(), "other")


def _part(source: Any, index: int, position: int) -> Part:
    data = {"text": source} if isinstance(source, str) else as_json(source, index, "a part")
    if "type" in data:
        raise unreadable(index, "a part with a `type` is a framework's own")
    if not (key := key_in(data, *CALL_KEYS, *RESPONSE_KEYS)):
        is_blank = all(it in (None, "") for name, it in data.items() if name != "thought")
        # A signature may stand on any part, so only a thought may go when one is refused.
        is_thought = is_signed(data) and data.get("thought")
        kind: Kind = "signed" if is_thought else "blank" if is_blank else "other"
        return Part(kind, source, data, index, "parts", position)
    kind = "call" if key in CALL_KEYS else "result"
    part = Function(kind, source, data, index, "parts", position, needs_id=False, inner_key=key)
    reading.identified(part, kind, "id")
    if kind == "call" and not part.name and (is_signed(data) or key_in(part.inner, *_PIECE_KEYS)):
        raise unreadable(index, "a call without a name is signed, or is one piece of a streamed call")
    return part


def key_in(data: Json, *spellings: str) -> str:
    """The spelling that is used. A saved SDK object has every key, and null in most."""
    return next((key for key in spellings if data.get(key) is not None), "")


def is_signed(data: Json) -> bool:
    return any(map(data.get, SIGNATURE_KEYS))


def ignore_lone_ids(history: list[Message], continued: bool) -> None:
    """Pair by name where only one side has ids, as the API does.

    google-genai answers a call that has an id without one, and Gemini CLI makes up an id for the response alone.
    """
    steps: defaultdict[tuple[int, str], tuple[list[Part], list[Part]]] = defaultdict(lambda: ([], []))
    surplus: Counter[CallId] = Counter()  # Of calls over responses.
    step, before = 0, ""
    for content in history:
        step += content.role == "assistant" != before
        before = content.role
        for part in content.parts:
            if isinstance(part, Function):
                steps[step, part.name][part.kind == "result"].append(part)
                surplus[part.id] += 1 if part.kind == "call" else -1
    for calls, responses in steps.values():
        shared = {it.id for it in calls} & {it.id for it in responses} - {""}
        calls, responses = ([it for it in side if it.id not in shared] for side in (calls, responses))
        bare_calls, bare_responses = (sum(it.id == "" for it in side) for side in (calls, responses))
        if continued and bare_responses >= bare_calls == len(calls):
            continue  # No call is left for a response with an id, so it answers one that the provider holds.
        for side, other, sign in ((calls, responses, 1), (responses, calls, -1)):
            if other and all(part.id == "" for part in other):
                for part in side:
                    part.id = "" if surplus[part.id] * sign > 0 else part.id
                break


def placeholder(call: Part) -> Part:
    key = RESPONSE_KEYS[CALL_KEYS.index(call.inner_key)]
    ids = {} if call.id == "" else {"id": call.id}
    return _part({key: {**ids, "name": call.name, "response": {"error": NO_RESULT}}}, call.index, 0)


def call_flaw(call: Part, response: Part | None) -> Flaw | None:
    if not call.name:
        name = (response and response.name) or NO_NAME
        return Flaw("missing-name", "the call has no name", call.with_fields(name=name))
    # A signature may cover any of the call.
    if is_signed(call.data) or call.inner.get("args") is None:
        return None
    return reading.object_flaw(call, "args")


def response_flaw(result: Part, call: Part | None) -> Flaw | None:
    # Under its call's id, any name will do.
    if call and not (result.name and (call.name in ("", result.name) or result.id == call.id != "")):
        mended = result.with_fields(name=call.name or NO_NAME)
        return Flaw("missing-name", "the response lacks its call's name", mended)
    if isinstance(response := result.inner.get("response"), Mapping):
        return None
    mended = result.with_fields(response={"output": "" if response is None else response})
    return Flaw("result-content", "the `response` is not an object", mended)
