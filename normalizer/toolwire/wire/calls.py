"""A tool call's arguments in any format: whole, where a map marks them, and in a stream's pieces."""

from collections.abc import Callable
from operator import is_
from typing import Any, NamedTuple

from toolwire.wire.marks import Mark, keys_to_enter

# The data that some streams end with.
DONE = b"[DONE]"
_ARGUMENTS = (Mark.ARGUMENTS, Mark.ARGUMENTS_AS_TEXT)


class Call(NamedTuple):
    """`arguments` is `None` where there are none. `as_text`: the format wants them as JSON text."""

    id: str = ""
    name: str = ""
    namespace: str = ""
    arguments: Any = None
    as_text: bool = True


class ArgumentPiece(NamedTuple):
    """A stream event's share of a call's arguments.

    `slot` tells apart the calls that are under way. An `opening` brings the id or some of the name. A piece of
    the text stands in `fields` under `key`. `carrier` makes an event, and its type, for nothing but a given text.
    """

    slot: tuple[str, ...]
    opening: Call | None
    fields: dict[str, Any]
    key: str
    carrier: Callable[[str], tuple[str, Any]]


class CallsEnd(NamedTuple):
    """The end of each call whose slot starts like this. `repeats`: the event has the whole arguments too."""

    slot: tuple[str, ...] = ()
    repeats: bool = False


def opening(fields: dict[str, Any], id: Any, arguments: Any = None, as_text: bool = True) -> Call:
    return Call(_text(id), _text(fields.get("name")), _text(fields.get("namespace")), arguments, as_text)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def object_at(value: Any, *keys: str) -> dict[str, Any]:
    """The object that these keys lead to, or else an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def with_calls(value: Any, where: Any, edit: Callable[[Call], Call], id: Any = None) -> Any:
    """`value` with the name and arguments that `edit` gives each call. What does not change is the same object."""
    if isinstance(value, list) and isinstance(where, list):
        members = [with_calls(member, where[0], edit) for member in value]
        return value if all(map(is_, members, value)) else members
    if not isinstance(value, dict):
        return value
    keys = keys_to_enter(value, where)
    id = next((value[key] for key, inner in keys.items() if inner is Mark.CALL_ID and key in value), id)
    for key, inner in keys.items():
        old = value.get(key)
        if inner in _ARGUMENTS:
            call = opening(value, id, old, as_text=inner is Mark.ARGUMENTS_AS_TEXT)
            edited = edit(call)
            value, new = (
                value if edited.name == call.name else {**value, "name": edited.name},
                edited.arguments,
            )
        else:
            new = with_calls(old, inner, edit, id)
        if new is not old:
            value = {**value, key: new}
    return value
