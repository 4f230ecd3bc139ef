"""What real agents do to a history. Each function edits the messages in place, or finds nothing to edit."""

import json
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from toolwire_harness.generators.histories.conversations import Author, ChatAuthor
from toolwire_harness.spec.history import CACHE_MARK, KEYED, SEALS, Item, Json, Kind, copied, items

# What agents write in a tool's place.
STAND_INS = ("Tool execution was aborted.", "[Request interrupted by user]", "No result provided")
_COUNTERS = ("look:{n}", "call_{n}", "call_{m}", "{m}", "call{m:03}", "call_{m}_look")
_ID_SHAPES = (
    *(
        "functions.look:{n}",
        "call_{n}",
        "functions.look:{n}",
        "call_{n}",
        "same",
        "",
        "",
        "{old}|fc 1",
        "{old}-_",
    ),
    *("{old:.8}", "{old}x", "{old:.8}é", "{old:x<40}", "{old:x<41}", "{old:x<64}", "{old:x<65}", "{old:.8}_"),
)

_FAILURES: dict[str, list[Json]] = {
    "tool_use_id": [{"is_error": True}, {"status": "failed"}],
    "toolUseId": [{"status": "error"}],
}

Damage = Callable[[list[Json], Author], None]


def _pick(messages: list[Json], author: Author, *kinds: Kind) -> Item | None:
    found = items(messages, *kinds)
    return author.rng.choice(found) if found else None


def _blocks(message: Json) -> Any:
    return message.get("parts", message.get("content"))


def _take_out(messages: list[Json], item: Item) -> None:
    del item.container[item.position()]
    if item.container is not messages and not item.container and _blocks(messages[item.at]) is item.container:
        del messages[item.at]


def _put(messages: list[Json], at: int, result: Json, author: Author) -> None:
    at = min(max(at, 0), len(messages))
    blocks = _blocks(messages[at]) if at < len(messages) else None
    if "tool_use_id" not in result and result.keys().isdisjoint(KEYED):
        messages.insert(at, result)
    elif isinstance(blocks, list) and author.rng.random() < 0.3:
        blocks.insert(author.rng.randint(0, len(blocks)), result)
    else:
        messages.insert(at, author.annotated(author.message("user", [result])))


def _with_output(result: Item, output: object, **more: object) -> Json:
    key = next((it for it in ("output", "response") if it in result.fields), "content")
    fields = {**copied(result.fields), key: output, **more}
    return {**copied(result.value), result.key: fields} if result.key else fields


def compact(messages: list[Json], author: Author) -> None:
    """Cut out the start or a stretch of the middle, perhaps for a summary."""
    start = author.rng.choice((0, author.rng.randint(0, len(messages))))
    summary = [author.say("user")] if author.rng.random() < 0.5 else []
    messages[start : start + author.rng.randint(1, 4)] = summary


def interject(messages: list[Json], author: Author) -> None:
    """A message lands while a tool is still running."""
    if item := _pick(messages, author, "result", "call", "signed", "unsigned"):
        role = author.rng.choice(("user", "user", "assistant", author.system_role()))
        messages.insert(
            item.at + author.rng.choice((0, 0, 1)), author.aside() if author.rarely() else author.say(role)
        )


def type_ahead(messages: list[Json], author: Author) -> None:
    """The user's words land in front of a result in the same message."""
    if (result := _pick(messages, author, "result")) and result.container is not messages:
        result.container.insert(result.position(), author.text_block(author.text("user"), "user"))


def crash(messages: list[Json], author: Author) -> None:
    """A result or a call is never stored."""
    if item := _pick(messages, author, author.rng.choice(("result", "result", "call"))):
        _take_out(messages, item)


def lose_turn(messages: list[Json], author: Author) -> None:
    """A filter takes out a whole message, or the end of the history is never stored."""
    if item := _pick(messages, author, "message", "call"):
        del messages[item.at : item.at + 1 if author.rng.random() < 0.7 or not item.at else None]


def race(messages: list[Json], author: Author) -> None:
    """A result is stored too late or too early."""
    if result := _pick(messages, author, "result"):
        _take_out(messages, result)
        _put(messages, result.at + author.rng.randint(-3, 5), result.value, author)


def abort(messages: list[Json], author: Author) -> None:
    """The agent answers a call for the tool, and the tool answers too."""
    if result := _pick(messages, author, "result"):
        text = author.rng.choice((*STAND_INS, "cancelled"))
        stand_in = _with_output(result, author.answer(text))
        if author.rng.random() < 0.5:
            result.container.insert(result.position() + author.rng.randint(0, 1), stand_in)
        else:
            result.container[result.position()] = stand_in
            ahead = [it.at for it in items(messages, "call") if it.id == result.id][:1] * 2
            at = author.rng.choice((*ahead, *range(result.at + 1, result.at + 5)))
            _put(messages, at, result.value, author)


def retry(messages: list[Json], author: Author) -> None:
    """A message, a call or a result is stored twice, or a tool runs twice."""
    if item := _pick(messages, author, "message", "call", "result"):
        again = copied(item.value)
        if item.kind == "result" and author.rng.random() < 0.5:
            again = _with_output(item, author.answer(author.text("output")))
        if item.kind == "result" and author.rng.random() < 0.3:
            _put(messages, item.at + author.rng.randint(-2, 4), again, author)
        else:
            item.container.insert(item.position() + 1, again)


def rerun(messages: list[Json], author: Author) -> None:
    """A reply is stored twice, and one of its tools runs twice."""
    call = _pick(messages, author, "call")
    results = [it for it in items(messages, "result") if call and it.id == call.id and it.at > call.at]
    if call and results:
        again = _with_output(results[0], author.answer(author.text("output")))
        results[0].container.insert(results[0].position() + 1, again)
        messages.insert(call.at, copied(messages[call.at]))


def mislabel(messages: list[Json], author: Author) -> None:
    """A loop stores a result under the id of the one before it."""
    if pairs := list(pairwise(items(messages, "result"))):
        one, other = author.rng.choice(pairs)
        if not (one.goes_by_name or other.goes_by_name):
            other.fields[other.id_field] = one.id


def stream_on(messages: list[Json], author: Author) -> None:
    """The rest of a streamed reply is stored as a message of its own."""
    if call := _pick(messages, author, "call"):
        messages.insert(call.at + 1, author.say("assistant"))


def interrupt_thought(messages: list[Json], author: Author) -> None:
    """Someone speaks right after the model's reasoning."""
    if thought := _pick(messages, author, "signed", "unsigned"):
        messages.insert(thought.at + 1, author.say(author.rng.choice(("user", author.system_role()))))


def prefill(messages: list[Json], author: Author) -> None:
    """The agent opens the next reply for the model, with next to nothing."""
    messages.append(author.message("assistant", author.rng.choice(("", " ", []))))


def switch_model(messages: list[Json], author: Author) -> None:
    """Part of the history comes from a provider with other ids: dotted, long, restarting or empty."""
    shape = author.rng.choice(_ID_SHAPES)
    until = author.rng.choice((len(messages), author.rng.randint(0, len(messages))))
    _rename(messages, until, shape)


def restart_ids(messages: list[Json], author: Author) -> None:
    """A host counts its ids from 0 each turn or gives none, and a call or a result is then lost or late."""
    shape = author.rng.choice((*_COUNTERS, "", "same"))
    _rename(messages, len(messages), shape)
    for _ in range(author.rng.randint(1, 2)):
        author.rng.choice((crash, lose_turn, lose_turn, compact, race, abort))(messages, author)


def lose_halves(messages: list[Json], author: Author) -> None:
    """Under counted ids, an old call is lost and so is the result of its newer namesake."""
    _rename(messages, len(messages), author.rng.choice(_COUNTERS))
    calls = items(messages, "call")
    results = [it for it in items(messages, "result") if calls and it.id == calls[0].id]
    if len(results) > 1 and results[0].at > calls[0].at:
        _take_out(messages, results[-1])
        messages.insert(results[0].at + 1, author.say(author.rng.choice(("user", "assistant"))))
        _take_out(messages, calls[0])


def _rename(messages: list[Json], until: int, shape: str) -> None:
    renamed: dict[object, str] = {}
    count = 0
    for item in items(messages[:until], "call", "result"):
        if item.kind == "call":
            renamed[item.id] = shape.format(n=count, m=count + 1, old=str(item.own_id))
        count = count + 1 if item.kind == "call" else 0
    for item in items(messages, "call", "result"):
        if item.id in renamed and not item.goes_by_name:
            item.fields[item.id_field] = renamed[item.id]


def lose_id(messages: list[Json], author: Author) -> None:
    if item := _pick(messages, author, "call", "result"):
        item.fields[item.id_field] = author.rng.choice(("", "", None, None, " ", 7))


def lose_name(messages: list[Json], author: Author) -> None:
    """A converter leaves a name empty in what it writes for Gemini. It has no signatures to write."""
    item = _pick(messages, author, author.rng.choice(("result", "result", "call")))
    if item and item.is_gemini and not any(map(item.value.get, SEALS)):
        item.fields["name"] = ""


def lose_signature(messages: list[Json], author: Author) -> None:
    sealed = [it for it in items(messages) if it.kind == "signed" or any(map(it.value.get, SEALS))]
    if sealed:
        value = author.rng.choice(sealed).value
        value = value.get("reasoningContent", {}).get("reasoningText", value)
        value |= dict.fromkeys(value.keys() & {"signature", "encrypted_content", *SEALS}, "")


def save_blank(messages: list[Json], author: Author) -> None:
    """A stream that produced nothing leaves an empty message or text block."""
    rng = author.rng
    block = _pick(messages, author, "text", "call")
    if block and _blocks(messages[block.at]) is block.container and rng.random() < 0.5:
        block.container.insert(block.position(), author.text_block(rng.choice(("", "\n")), "assistant"))
    else:
        blank = author.message(
            rng.choice(("assistant", "assistant", "user", "user", "system")),
            rng.choice(("", " ", None, [], [author.text_block(" ", "user")])),
        )
        messages.insert(
            rng.choice((0, len(messages), *[rng.randint(0, len(messages))] * 3)), author.annotated(blank)
        )


def mark_cache(messages: list[Json], author: Author) -> None:
    """A client asks for a prompt cache at a message's last block, which may be blank."""
    save_blank(messages, author)
    last = {it.at: it for it in items(messages, "text", "result") if it.container is _blocks(messages[it.at])}
    if blocks := [it for it in last.values() if it.type in ("text", "tool_result")]:
        marked = author.rng.choice([it for it in blocks if it.is_blank] or blocks)
        marked.value[CACHE_MARK] = {"type": "ephemeral"}


def cut_stream(messages: list[Json], author: Author) -> None:
    """The stream ends inside a call's arguments or before them, or they are stored in the other format's form."""
    if call := _pick(messages, author, "call"):
        fields = call.value.get("function", call.fields)
        key = (
            "args" if call.is_gemini else "input" if call.type.endswith(("tool_use", "Use")) else "arguments"
        )
        if key in fields:
            whole = {"q": author.text("query")}
            text = json.dumps(whole)
            fields[key] = author.rng.choice(
                (text[:-2], text[:-2], text, whole, "", " ", None, "[NaN]", "[1]")
            )


def return_nothing(messages: list[Json], author: Author) -> None:
    """A tool returns what no format allows, and the agent stores it as it is."""
    if result := _pick(messages, author, "result"):
        text, blank = author.text("output"), author.text_block("", "user")
        output = author.rng.choice(
            (None, "", [], {"rows": text}, [text], [blank], [blank, {**blank, "text": text}])
        )
        failed: Json = author.rng.choice(({}, *_FAILURES.get(result.id_field, ())))
        result.container[result.position()] = _with_output(result, output, **failed)


def convert_badly(messages: list[Json], author: Author) -> None:
    """A converter between formats leaves an empty list of calls, or gives a custom call a plain output."""
    for item in items(messages, "message", "result"):
        if item.value.get("type") == "custom_tool_call_output":
            item.value["type"] = "function_call_output"
        elif item.value.get("role") == "assistant" and isinstance(author, ChatAuthor):
            item.value.setdefault("tool_calls", [])


def relay_items(messages: list[Json], author: Author) -> None:
    """Another host wrote the items, with ids of its own and without the fields that it has no use for."""
    for message in messages:
        if "id" in message and "type" in message and author.rng.random() < 0.5:
            message["id"] = author.rng.choice((f"item_{author.new_id()}", "item_0"))
        if author.rng.random() < 0.5:
            message.pop("summary", None)


# Those that leave it in doubt which result answers which call.
MISPAIRINGS: tuple[Damage, ...] = (
    *(interject, crash, lose_turn, race, race, race, abort, abort, abort, retry),
    *(restart_ids, restart_ids, lose_id, lose_id, rerun, mislabel, stream_on, lose_halves, lose_name),
)
DAMAGES: tuple[Damage, ...] = (
    *(compact, interject, type_ahead, crash, lose_turn, race, abort, retry, restart_ids, switch_model),
    *(lose_id, lose_name, lose_signature, save_blank, save_blank, cut_stream, return_nothing),
    *(convert_badly, relay_items, interrupt_thought, prefill, switch_model, mark_cache),
)
