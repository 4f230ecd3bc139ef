"""What a format states about itself. Whatever has a default here is optional."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from toolwire.targets.history_rules import HistoryRules
from toolwire.wire import reading
from toolwire.wire.calls import ArgumentPiece, CallsEnd
from toolwire.wire.curing import Cures
from toolwire.wire.envelopes import Envelope, Group
from toolwire.wire.model import Flaw, Json, Message, Part, Role, as_json


class Format:
    """A format's tools, and where its requests and replies mention them."""

    name: str
    envelope: Envelope
    # The key of a request that holds the history. It tells a request that has no tools from a schema.
    request_field = "messages"
    # The keys that list tools, each with the envelope of a tool there that has only a name.
    tool_lists: Mapping[str, Envelope] = {}
    # The keys of a request's own parts that hold its tools, and those under which a whole body may be saved.
    settings: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()
    # The keys under which a built-in tool keeps its name.
    built_in_keys: tuple[str, ...] = ()
    # Where names and arguments stand in a request, a whole reply and a stream's event. See `marks.py`.
    request: Any = None
    reply: Any = None
    event: Any = None
    # Where a tool's definition names other tools.
    tool: Any = None
    # The keys of a request that are refused where it offers no tools.
    needs_tools: tuple[str, ...] = ()

    def envelope_of(self, tool: Json, tag: Any) -> Envelope | None:
        """This format's envelope that a tool's keys show. `tag` is the tool's `type`, without slips."""
        return self.envelope if self.envelope.fits(tool, tag) else None

    def group_in(self, entry: Json) -> Group | None:
        """How an entry of a tool list holds several tools, if it does."""
        return None

    def shows(self, message: Json, block: Json) -> bool:
        """Whether a message, or this content block of it, can only be in this format."""
        return False


class HistoryFormat(Format, ABC):
    """A format whose histories are repaired, and whose routes the gateway serves."""

    rules: HistoryRules
    # A regular expression for the end of a URL's path.
    route: str
    # A header that only this format's clients send.
    header = ""
    # Where a line of the provider's batch files holds its request.
    batch_field = ""
    # The keys under which some routes hold the whole request, one inside another.
    enclosures: tuple[str, ...] = ()
    # The keys by which a request says that the provider holds the start of the conversation.
    continued_by: tuple[str, ...] = ()
    # The keys of a request that hold its system prompt.
    prompt_fields: tuple[str, ...] = ("system",)
    # A regular expression for the end of a path that gives a stored reply. Its group is the reply's id.
    stored_route = ""
    # A message may not declare a tool under a name that is in use.
    refuses_redeclared_tools = False
    # A stream may bring a call's name in pieces, each in the `fields` of an `ArgumentPiece`.
    splits_names = False
    # How it spells reasoning, signatures and items, for the cures that a rejection may ask for.
    cures = Cures()
    # Results are blocks in the next user message, not messages of their own.
    results_are_blocks = False
    # The provider reads consecutive messages of one role as one turn.
    joins_turns = False
    # The provider may go by a result's position among its siblings.
    results_keep_call_order = False
    # A message with calls stands directly behind one of the user's.
    calls_follow_user = False
    # Messages and calls may carry an `id` of their own.
    has_item_ids = False
    # Any message may have a string in place of its text blocks.
    takes_string_content = False
    # A system message may carry settings in place of words.
    has_setting_messages = True

    @abstractmethod
    def read(self, source: Any, data: Json, index: int) -> Message:
        """One message with its parts, or an `InputError` that names its index."""

    @abstractmethod
    def placeholder(self, call: Part) -> Part:
        """A result which says that this call's own is unavailable."""

    @abstractmethod
    def flaw(self, part: Part, partner: Part | None) -> Flaw | None:
        """What the format refuses inside a call or a result. `partner` is the other of the pair, if known."""

    def as_message(self, source: Any, index: int) -> Json:
        """What `read` is given for a member of the history."""
        return as_json(source, index, "it")

    def relate(self, history: list[Message], continued: bool) -> None:
        """Complete what `read` could not tell from one message alone."""

    def blank_flaw(self, result: Part, rules: HistoryRules) -> Flaw | None:
        """What these rules refuse in a result that says nothing."""
        return reading.blank_flaw(result, "content", rules)

    def call_for(self, notice: Part) -> Message:
        """A call that this result could answer. Only a format that reads results as notices needs one."""
        raise NotImplementedError

    def error_body(self, status: int, message: str) -> Json:
        """An error in the shape that this format's clients read. Most hosts copy OpenAI's."""
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"type": kind, "message": message, "param": None, "code": None}}

    def new_message(self, role: Role, text: str | None, index: int) -> Message:
        """A message that says `text`, or without it one that results can be put into."""
        data = {"role": role, "content": [] if text is None else text}
        return Message(role, data, data, index)

    def rules_under(self, target: HistoryRules) -> HistoryRules:
        """A target's rules as they apply to this format."""
        return target

    def shows_request(self, body: Json) -> bool:
        """Whether a request's other fields tell this format, where its messages do not."""
        return False

    def enclosure_in(self, body: Json) -> str | None:
        """The key that leads to the request, if this body is not the request itself."""
        keys = () if self.request_field in body else self.enclosures
        return next((key for key in keys if isinstance(body.get(key), dict)), None)

    def held_start(self, body: Json) -> str:
        """The id of the conversation's start, if the provider holds that."""
        return next((str(body[key]) for key in self.continued_by if body.get(key)), "")

    def is_stored(self, body: Json) -> bool:
        """Whether a later request may go on from this one's reply, by its id."""
        return False

    def lasting_id(self, body: Json) -> str:
        """The id under which the provider adds this turn to a conversation, if it keeps one for all turns."""
        return ""

    def messages_in(self, body: Json) -> Any:
        return body[self.request_field]

    def is_held_call(self, message: Message) -> bool:
        """Whether the message only points to a call that the provider holds."""
        return False

    def is_held_reasoning(self, message: Message) -> bool:
        """Whether the message only points to reasoning that the provider holds."""
        return False

    def argument_pieces(self, event: dict[str, Any]) -> Iterable[ArgumentPiece | CallsEnd]:
        """What an event adds to the arguments of streamed calls, and which calls it ends."""
        return ()
