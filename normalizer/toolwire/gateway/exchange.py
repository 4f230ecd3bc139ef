"""What to send for a request, and whether to send it again. No I/O happens here."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from toolwire.arguments.engine import library
from toolwire.diagnosis.lesson import lesson
from toolwire.diagnosis.terms import further_terms, may_be_mended
from toolwire.errors import ToolwireError
from toolwire.gateway.attempt import Attempt, Given
from toolwire.gateway.body import Body
from toolwire.gateway.calls import Calls
from toolwire.gateway.effort import ANY, Effort
from toolwire.gateway.log import log, passed_on, tally, unmended
from toolwire.gateway.memory import (
    MOST_BYTES,
    MOST_ENTRIES,
    Conversation,
    Held,
    Store,
    keep_held,
    recall_held,
)
from toolwire.gateway.offers import Offers, Toolbox
from toolwire.gateway.recent import Recent
from toolwire.gateway.replies import ReplyRewriter
from toolwire.gateway.sender import ANYONE, Sender
from toolwire.history.remedy import Remedy
from toolwire.history.terms import Terms
from toolwire.jsonio.pieces import MalformedError, Pieces
from toolwire.limits import MAX_HISTORY_BYTES
from toolwire.rejections import Rejection
from toolwire.targets import Target
from toolwire.targets.models import TargetChooser
from toolwire.wire import get_history_format
from toolwire.wire.recognition import model_in

# The statuses whose words are read. Some engines answer 500 to a history that they cannot parse.
REFUSALS = (400, 422, 500)
REPAIRS_HEADER = "toolwire-repairs"
# What bytes that were seen before still cost, in the unit of `effort.py`.
_COMPARED_PER_WORK = 128


class Gateway:
    """The settings, and the store of what conversations need of their past. It may be shared between threads."""

    def __init__(
        self,
        target: str | Target | TargetChooser,
        *,
        models: Mapping[str, str | Target] | None = None,
        strict: bool = False,
        any_error: bool = False,
        assume_types: bool = False,
        keep_fields: bool = True,
        encode_marked: bool = False,
        exclude_tools: Iterable[str] = (),
        validate: bool = False,
        max_bytes: int = MAX_HISTORY_BYTES,
    ) -> None:
        if validate:
            library()
        self.target_for = target if isinstance(target, TargetChooser) else TargetChooser(target, models)
        self.strict, self.any_error, self.max_bytes = strict, any_error, max_bytes
        self.offers = Offers(
            exclude_tools, encode_marked, validate, assume_types=assume_types, keep_fields=keep_fields
        )
        self.store: Store = Recent(MOST_ENTRIES, MOST_BYTES)

    def open(
        self, format: str, data: bytes, path: str = "", sender: Sender = ANYONE, allowed: float = ANY
    ) -> "Exchange | None":
        """The exchange that a request begins, or `None` where its body cannot be read.

        `path` may name the model. More work than is `allowed` raises `SlowError`.
        """
        if len(data) > self.max_bytes:
            self.log_too_large(format)
            return None
        effort, wire = Effort(allowed), get_history_format(format)
        effort.spend(len(data) / _COMPARED_PER_WORK)
        read = partial(Body, history_key=wire.request_field, known=self.offers.known(), effort=effort)
        try:
            body, outer = read(data), []
            model = model_in(body.values, path)
            while key := wire.enclosure_in(body.values):
                outer.append((body, key))
                body = read(body.member(key).raw)
            held = recall_held(self.store, sender, wire.held_start(body.values))
            conversation = Conversation(self.store, sender, wire, model, body)
            return Exchange(self, Given(wire, body, outer, model, conversation, held), sender, effort)
        except MalformedError as error:
            passed_on(format, f"the body cannot be read: {error}")
        except RecursionError:
            passed_on(format, "the body nests too deeply to be read")
        return None

    def stored_reply_rewriter(self, id: str, sender: Sender) -> ReplyRewriter | None:
        """What a reply has to go through that the provider has kept, and gives again by its id."""
        if not (declared := recall_held(self.store, sender, id).tools):
            return None
        tools = Toolbox(self.offers, declared[-1].target, Effort())
        for it in declared:
            tools.inherit(it)
        return ReplyRewriter(tools.original_names, Calls(tools.watched(), validates=self.offers.validates))

    def log_too_large(self, format: str) -> None:
        passed_on(format, f"the body is past the limit of {self.max_bytes / 2**20:g} MiB")


class Exchange:
    """One request and its reply.

    `body` is what to send, or `None` where the request needs nothing. `repairs` is the value of the header for
    the reply to a request that was resent.
    """

    def __init__(self, gateway: Gateway, given: Given, sender: Sender, effort: Effort) -> None:
        self._gateway, self._given, self._sender = gateway, given, sender
        self.target = gateway.target_for(given.model, sender.upstream)
        name = given.format.name
        self._label = f"{name} for {self.target.name}" if gateway.target_for.has_choice else name
        self._learnt = given.conversation.recall_resend() or given.held.terms
        self._attempt = self._try(self._learnt or Terms(self.target, Remedy(strict=gateway.strict)), effort)
        self._first_error: Rejection | None = None
        self.body, self.repairs = self._attempt.body, ""
        if (notes := self._attempt.notes) or self.body:
            how = ", as its last resend did" if self._learnt else ""
            words = "; ".join(notes) or "rewrote calls in the history"
            log.log(self._attempt.level, "%s%s: %s", self._label, how, words)

    @property
    def original_names(self) -> Mapping[str, str]:
        return self._attempt.tools.original_names

    @property
    def must_restore(self) -> bool:
        """Whether the client cannot use the reply's calls as they come."""
        return bool(self.original_names or self._attempt.tools.encoded())

    @property
    def changed_keys(self) -> set[str]:
        """The members of the request that the latest body adds, replaces or leaves out."""
        given, sent = self._given.body.values, self._attempt.request
        return (given.keys() ^ sent.keys()) | {key for key, it in sent.items() if it is not given.get(key)}

    def reply_rewriter(self) -> ReplyRewriter | None:
        """What a successful reply has to go through, if anything."""
        gateway, given, tools = self._gateway, self._given, self._attempt.tools
        watched = tools.watched()
        if not (self.original_names or watched or self._learnt or given.held != Held()):
            return None
        on_id = None
        if given.format.is_stored(given.body.values):
            terms = self._learnt and self._learnt._replace(
                remedy=replace(self._learnt.remedy, foreign_before=0)
            )
            held = Held(tuple(tools.declared), terms)
            on_id = partial(keep_held, gateway.store, self._sender, held)
            # A conversation of the provider's own may keep one id from turn to turn.
            if id := given.format.lasting_id(given.body.values):
                on_id(id)
        elif not (self.original_names or watched):
            return None
        return ReplyRewriter(
            self.original_names, Calls(watched, given.conversation, gateway.offers.validates), on_id
        )

    def resend(self, status: int, error: bytes) -> Pieces | None:
        """The body to send once more after this refusal, where other terms may help."""
        rejection, first = Rejection(status, error).as_refusal(), self._attempt
        is_ours = may_be_mended(rejection, first.request, self._gateway.any_error)
        if self._first_error:
            # Some hosts name one fault at a time. The next request then starts from the mend of the first.
            if is_ours and not first.terms.is_guess and not rejection.repeats(self._first_error):
                self.keep_resend()
            return None
        if not is_ours:
            if rejection.refuses_content:
                unmended(self._label, status, "the error is not about tools or messages")
            return None
        self._first_error = rejection
        self._given.conversation.forget_resend()
        sent = first.body or self._given_bytes()
        try:
            for terms in further_terms(
                first.terms, rejection, first.request, self._given.conversation.length
            ):
                second = self._try(terms, Effort())
                if not (body := second.body or self._given_bytes()).is_same(sent):
                    self._attempt, self._learnt = second, terms
                    self.repairs = ", ".join(dict.fromkeys(second.codes)) or "none"
                    log.info("%s: resent after a %d: %s", self._label, status, tally(second.codes))
                    return body
        except (ToolwireError, RecursionError) as failure:
            unmended(self._label, status, str(failure))
            return None
        unmended(self._label, status, f"no repair changes the request. {self._lesson(None)}")
        return None

    def keep_resend(self) -> None:
        """Have the conversation's later turns repaired in the same way before they are sent."""
        self._given.conversation.keep_resend(self._attempt.terms)

    def resend_worked(self) -> None:
        self.keep_resend()
        log.info("%s: the resend worked. %s", self._label, self._lesson(self._attempt.terms))

    def resend_failed(self) -> None:
        log.warning(
            "%s: the resend failed too, so the first error stands. %s", self._label, self._lesson(None)
        )

    def _try(self, terms: Terms, effort: Effort) -> Attempt:
        return Attempt(self._given, terms, self._gateway.offers, effort)

    def _given_bytes(self) -> Pieces:
        given = self._given
        return Pieces([(given.outer[0][0] if given.outer else given.body).data])

    def _lesson(self, terms: Terms | None) -> str:
        return lesson(self.target, terms, self._sender.upstream, self._given.model, self._given.format.name)
