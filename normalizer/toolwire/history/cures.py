"""The cures for what a message holds: reasoning, signatures and the fields of an item.

No rule of a format calls for these, so they are applied only on request. `order.py` has the cures for roles.
"""

from collections.abc import Callable, Iterable
from functools import partial

from toolwire.history.changes import ChangeLog
from toolwire.history.checker import last_user_turn
from toolwire.history.reader import History
from toolwire.history.remedy import Remedy
from toolwire.rejections import Cure
from toolwire.wire.fields import joined_text, own_optional_fields, with_content
from toolwire.wire.model import Json, Message, Part
from toolwire.wire.placeholders import NO_CONTENT


def cure_content(history: History, remedy: Remedy, log: ChangeLog) -> None:
    cures, wanted = history.format.cures, remedy.cures
    if Cure.DROP_SIGNED_THINKING in wanted:
        _drop_signed_thinking(history, remedy.foreign_before, log)
    if Cure.DROP_ITEM_IDS in wanted and history.format.has_item_ids:
        _drop_item_ids(history, log)
    for message in history.messages if history.rules.refused_fields else ():
        _drop_optional_fields(message, history.rules.refused_fields, log)
    refused = _refused_fields(history, remedy)
    # Where the provider refuses the field that the target is known to need, the provider is right.
    if Cure.ADD_REASONING_CONTENT in wanted and not set(cures.reasoning_keys[:1]) & set(refused):
        add = partial(cures.with_reasoning, without_calls=remedy.all_reasoning)
        _edit(history, add, "added-reasoning", "added the reasoning that the provider needs", log)
    for message in history.messages if refused else ():
        _drop_reasoning(message, refused, log)


def cure_last(history: History, remedy: Remedy, log: ChangeLog) -> None:
    """These depend on which messages and ids are left."""
    cures, wanted = history.format.cures, remedy.cures
    if Cure.ADD_THOUGHT_SIGNATURE in wanted:
        _sign_steps(history, log)
    if wanted & {Cure.JOIN_TEXT, Cure.FILL_CONTENT} and history.format.takes_string_content:
        for message in history.messages:
            _join_text(message, log)
    if Cure.FILL_CONTENT in wanted and history.format.takes_string_content:
        filler = NO_CONTENT if history.rules.refuses_blank_beside_calls else ""
        _edit(history, partial(with_content, filler), "filled-message", "gave it a string as content", log)
    if Cure.FIX_ITEM_ID in wanted:
        _edit(history, cures.with_legal_id, "mended-item-id", "mended an item id of the wrong form", log)
    if Cure.COMPLETE_ITEM in wanted:
        complete = partial(cures.completed, named=remedy.fields)
        _edit(history, complete, "completed-item", "added the fields that the item needs", log)


def _refused_fields(history: History, remedy: Remedy) -> tuple[str, ...]:
    """Those that the error names, or else all."""
    keys = history.format.cures.reasoning_keys if Cure.DROP_REASONING_FIELD in remedy.cures else ()
    return tuple(key for key in keys if key in remedy.fields) or keys


def _edit(
    history: History, edit: Callable[[Message], Json | None], code: str, text: str, log: ChangeLog
) -> None:
    for message in history.messages:
        if data := edit(message):
            log.note(code, message, f"{text}; rewrote it from", message.current)
            message.rewrite(data)


def _drop_fields(owner: Message | Part, keys: Iterable[str], code: str, what: str, log: ChangeLog) -> bool:
    """Whether it had any of them."""
    if fields := {key: owner.data[key] for key in keys if key in owner.data}:
        log.note(code, owner, f"dropped {what} that the provider refuses", fields)
        owner.replace({key: value for key, value in owner.data.items() if key not in fields})
    return bool(fields)


def _drop_reasoning(message: Message, keys: tuple[str, ...], log: ChangeLog) -> None:
    if not message.is_item and _drop_fields(message, keys, "dropped-reasoning", "reasoning", log):
        _keep_turn(message)


def _drop_optional_fields(message: Message, refused: frozenset[str], log: ChangeLog) -> None:
    owners: list[Message | Part] = [*message.parts] if message.is_item else [message, *message.parts]
    for owner in owners:
        keys = [key for key in own_optional_fields(owner.data) if key in refused]
        _drop_fields(owner, keys, "dropped-field", "fields", log)


def _join_text(message: Message, log: ChangeLog) -> None:
    """Some hosts take a list of blocks only where it holds an image."""
    if (text := joined_text(message.current.get(message.content_key))) is None:
        return
    log.note("joined-text", message, "joined its text blocks into one string", message.current)
    data = {**message.current, message.content_key: text}
    message.parts = [part for part in message.parts if part.list_key != message.content_key]
    message.rewrite(data)


def _drop_item_ids(history: History, log: ChangeLog) -> None:
    """Reasoning that is not encrypted is nothing but its id. Any other item is whole without one."""
    kept = []
    for message in history.messages:
        is_bare = message.role == "reasoning" and message.parts[0].kind == "unsigned"
        if is_bare or history.format.is_held_reasoning(message):
            log.note(
                "dropped-thinking",
                message,
                "dropped reasoning that the provider has not stored",
                message.data,
            )
            continue
        if message.role == "assistant" and message.item_id is not None:
            log.note("removed-item-id", message, f"removed the item id {message.item_id!r}")
            message.remove_item_id()
        kept.append(message)
    history.messages = kept


def _keep_turn(message: Message) -> None:
    """A message that held only reasoning stays, so that the roles around it do not run together."""
    if message.is_empty:
        message.fill(NO_CONTENT)


def _drop_signed_thinking(history: History, before: int | None, log: ChangeLog) -> None:
    """An error names only the first bad signature, and later thinking may be bound to it, so all of it goes."""
    kept: list[Message] = []
    has_lost_reasoning = False
    for message in history.messages:
        is_foreign = before is None or message.index < before
        signed = [part for part in message.parts if part.kind == "signed" and is_foreign]
        for part in signed:
            log.note("dropped-thinking", part, "dropped thinking whose signature may be refused", part.data)
        if signed and message.is_item:
            has_lost_reasoning = True
            continue
        kept.append(message)
        has_lost_reasoning = has_lost_reasoning and message.role not in ("system", "user", "tool")
        if has_lost_reasoning and message.role == "assistant" and message.item_id is not None:
            # By its id, the provider would look for the reasoning that produced the item.
            log.note(
                "removed-item-id", message, f"removed the item id {message.item_id!r} with its reasoning"
            )
            message.remove_item_id()
        if signed:
            message.parts = [part for part in message.parts if part.kind != "signed"]
            _keep_turn(message)
        if is_foreign:
            _drop_reasoning(message, history.format.cures.signed_keys, log)
            _replace_signatures(history, message, log)
    history.messages = kept


def _replace_signatures(history: History, message: Message, log: ChangeLog) -> None:
    for part in message.parts:
        if data := history.format.cures.resigned(part):
            log.note("replaced-signature", part, "replaced a signature that may be refused, in", part.data)
            part.replace(data)


def _sign_steps(history: History, log: ChangeLog) -> None:
    """Only the first call of each step since the user last spoke needs a signature."""
    for message in history.messages[last_user_turn(history.messages) + 1 :]:
        call = next((part for part in message.parts if part.kind == "call"), None)
        if call and (data := history.format.cures.signed(call)):
            log.note("added-signature", call, "gave the call the stand-in for a thought signature")
            call.replace(data)
