"""The one form into which every wire format is read, and from which it is written back.

These objects are the repair's own and it edits them freely. The caller's values, held in `source` and
`data`, are only ever replaced by copies. A format that spells messages otherwise subclasses `Message` and `Part`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import is_not
from typing import Any, ClassVar, Literal, NamedTuple

from toolwire.errors import InputError
from toolwire.jsonio.objects import is_sdk_object, sdk_dict

Json = Mapping[str, Any]
CallId = str | int
Key = tuple[CallId, bool, str]
Role = Literal["system", "user", "assistant", "tool", "reasoning", "other"]
Kind = Literal["call", "result", "blank", "signed", "unsigned", "other"]

# An exchange is the calls that the model made at once, with their results. It is known by the index of the
# message that opens it. These stand in for one where a result is behind no call.
NOWHERE = -1
BEHIND_REASONING = -2


class Flaw(NamedTuple):
    """Something wrong inside one call or result, and the same call or result without it."""

    code: str
    text: str
    mended: Json


@dataclass(slots=True, eq=False)
class Part:
    """A call, a result or a content block. `list_key` names the list it is in, or is "" for a whole message."""

    kind: Kind
    # What goes on the wire, which may be an SDK's object, and the same as a mapping.
    source: Any
    data: Json
    index: int
    list_key: str = ""
    position: int = 0
    id: CallId = ""
    id_field: str = ""
    # Where a format keeps the fields of a call or result under one key of its block.
    inner_key: str = ""
    # The tool that a call is for, or that a result says it is from.
    name: str = ""
    # A kind of call that takes its own kind of result.
    family: str = ""
    # Where this is false, any id or none is legal, and without one a call's result is known by `name`.
    needs_id: bool = True
    # The provider runs this tool itself, and puts the result in an assistant message.
    server: bool = False
    # A call whose result may come in any later turn, or never.
    is_async: bool = False
    # A result that leaves its call open for more.
    is_interim: bool = False
    # A result that is a message in its own right if no call asked for it, and so is never dropped.
    is_notice: bool = False
    # Where the exchange opens: a call's own, or the one that a result stands directly behind.
    exchange: int = NOWHERE
    # How often the model has begun to speak up to here, and how often the user has spoken.
    turn: int = 0
    user_turn: int = 0

    @property
    def pointer(self) -> str:
        return f"/{self.index}/{self.list_key}/{self.position}" if self.list_key else f"/{self.index}"

    @property
    def key(self) -> Key:
        """What a call and its result have in common. Only the provider answers a server tool's call."""
        return self.id, self.server, self.name if self.id == "" and not self.needs_id else ""

    @property
    def has_lost_id(self) -> bool:
        return self.id == "" and self.needs_id

    @property
    def inner(self) -> Json:
        """The fields of a call or result."""
        key = self.inner_key
        return as_json(self.data[key], self.index, f"a `{key}`") if key else self.data

    @property
    def content(self) -> Any:
        """What a result says."""
        return self.data.get("content", self.data.get("output"))

    def replace(self, data: Json) -> None:
        self.source = self.data = data

    def with_fields(self, **fields: Any) -> Json:
        inner = {**self.inner, **fields}
        return {**self.data, self.inner_key: inner} if self.inner_key else inner

    def rename(self, new_id: CallId) -> None:
        self.id = new_id
        self.replace(self.with_fields(**{self.id_field: new_id}))


@dataclass(slots=True, eq=False)
class Message:
    """A message or a Responses item. Content that is a plain string has no parts."""

    content_key: ClassVar[str] = "content"
    calls_key: ClassVar[str] = "tool_calls"

    role: Role
    source: Any
    data: Json
    index: int
    parts: list[Part] = field(default_factory=list)

    @property
    def pointer(self) -> str:
        return f"/{self.index}"

    @property
    def is_item(self) -> bool:
        """Whether the whole of it is one part, as a `tool` message and most Responses items are."""
        return bool(self.parts) and not self.parts[0].list_key

    @property
    def content(self) -> Any:
        return self.data.get(self.content_key)

    @property
    def current(self) -> Json:
        """All of it as it now stands, with the edits to its parts."""
        if self.is_item:
            return self.parts[0].data
        written = self.write()
        return self.data if written is self.source else written

    @property
    def item_id(self) -> Any:
        return (self.parts[0] if self.is_item else self).data.get("id")

    @property
    def has_empty_calls(self) -> bool:
        return self.data.get(self.calls_key) in ([], ())

    @property
    def is_empty(self) -> bool:
        content = self.content
        if isinstance(content, str) and content and not content.isspace():
            return False
        return all(part.kind == "blank" for part in self.parts) and not any(
            self.data.get(name) for name in ("refusal", "audio", "function_call", "tools")
        )

    @property
    def is_blank_beside_calls(self) -> bool:
        """Whether it has a list of calls, and content that is there but says nothing."""
        content = self.content
        is_blank = (not content or content.isspace()) if isinstance(content, str) else content in ([], ())
        return is_blank and any(part.list_key == self.calls_key for part in self.parts)

    @property
    def is_developer(self) -> bool:
        return self.role == "system" and self.data.get("role") == "developer"

    @property
    def is_user_turn(self) -> bool:
        """Whether the user says something here, rather than only handing back results."""
        return self.role == "user" and not (self.parts and all(part.kind == "result" for part in self.parts))

    @property
    def extras(self) -> dict[str, Any]:
        """The fields that hold something and that toolwire does not interpret."""
        own = ("role", "type", self.content_key, self.calls_key)
        return {key: it for key, it in self.data.items() if key not in own and it not in (None, "", [], {})}

    def replace(self, data: Json) -> None:
        self.source = self.data = data

    def remove(self, key: str) -> None:
        owner = self.parts[0] if self.is_item else self
        owner.replace({name: value for name, value in owner.data.items() if name != key})

    def remove_item_id(self) -> None:
        self.remove("id")

    def change_role(self, role: Literal["system", "user"]) -> None:
        self.role = role
        self.replace({**self.data, "role": role})

    def take_role_of(self, other: "Message") -> None:
        """As it is spelled: Gemini's `function` is read as the user's, but its words must not pass as such."""
        self.replace({**self.data, "role": other.data.get("role") or other.role})

    def rewrite(self, data: Json) -> None:
        """Take on an edited `current`, whose blocks and calls are still the same ones."""
        if self.is_item:
            self.parts[0].replace(data)
            return
        self.replace(data)
        for key in (self.content_key, self.calls_key):
            if parts := [part for part in self.parts if part.list_key == key]:
                for part, source in zip(parts, data[key], strict=True):
                    if source is not part.source:
                        part.replace(source)

    def absorb(self, others: list["Message"]) -> list["Message"]:
        """Take in the words and fields of the first others, up to one whose field differs. Returns those."""
        fields, taken = self.extras, []
        for other in others:
            if any(fields.setdefault(key, value) != value for key, value in other.extras.items()):
                break
            taken.append(other)
        if not taken:
            return taken
        fields = {key: value for it in (self, *taken) for key, value in it.extras.items()}
        speakers = [it for it in (self, *taken) if it.content]
        if all(isinstance(it.content, str) for it in speakers):
            fields |= {self.content_key: "\n\n".join(it.content for it in speakers)} if speakers else {}
        else:
            is_input = any(part.data.get("type") == "input_text" for it in speakers for part in it.parts)
            for message in speakers:
                message.split_into_blocks("input_text" if is_input else "text")
            parts = [part for it in speakers for part in it.parts]
            # Without any part its content would be null, which no host takes.
            self.parts = [part for part in parts if part.kind != "blank"] or parts
        self.replace({**self.data, **fields})
        return taken

    def fill(self, text: str) -> None:
        """Let the message say only this."""
        self.replace({**self.data, self.content_key: text})
        self.parts = []

    def split_into_blocks(self, kind: str = "text") -> None:
        """Turn content that is a plain string into a block, so that others can stand beside it."""
        if isinstance(text := self.content, str):
            block = {"type": kind, "text": text}
            self.parts = [
                Part("other" if text.strip() else "blank", block, block, self.index, self.content_key)
            ]
            self.replace({**self.data, self.content_key: [block]})

    def write(self) -> Any:
        """The message for the wire: the caller's own object, unless something in it has changed."""
        if self.is_item:
            return self.parts[0].source
        edits = {}
        for key in (self.content_key, self.calls_key):
            before = self.data.get(key)
            before = before if isinstance(before, (list, tuple)) else ()
            after = [part.source for part in self.parts if part.list_key == key]
            if len(before) != len(after) or any(map(is_not, before, after)):
                edits[key] = after or None
        return {**self.data, **edits} if edits else self.source


def as_json(value: Any, index: int, what: str) -> Json:
    """A dict as it is, or an SDK's object as that SDK would send it."""
    if type(value) is dict or isinstance(value, Mapping):
        return value
    if is_sdk_object(value):
        try:
            data = sdk_dict(value)
        except (TypeError, ValueError) as error:
            raise unreadable(index, f"{what} cannot be written as JSON: {error}") from error
        # An object built by hand may leave these to their defaults.
        implied = {
            name: tag for name in ("role", "type") if isinstance(tag := getattr(value, name, None), str)
        }
        return {**data, **{name: tag for name, tag in implied.items() if name not in data}}
    raise unreadable(index, f"{what} is {type_name(value)}, not an object")


def type_name(value: Any) -> str:
    return "null" if value is None else f"of type {type(value).__name__}"


def unreadable(index: int, cause: str) -> InputError:
    return InputError(f"message {index} cannot be read: {cause}")
