"""Follow the JSON-RPC messages between an MCP client and its server."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import is_
from typing import Any

from toolwire.jsonio.numbers import Verbatim
from toolwire.jsonio.transit import dumps_or
from toolwire.wire.calls import object_at
from toolwire.wire.mcp.malformed import log, well_formed_tools, with_object_properties

FIRST_PAGE = b"null"
_INVALID_PARAMS = -32602


@dataclass(slots=True)
class Connection:
    """`rewrite_page` gets a page's tools, its cursor and the next page's. An unchanged message is the same object.

    `rewrite_call` gets a call's name and arguments, and gives those for the server. It may raise.
    `on_list_changed` is called when the server says that its tools have changed.
    """

    rewrite_page: Callable[[list[Any], bytes, bytes | None], list[Any]]
    rewrite_call: Callable[[str, Any], tuple[str, Any]]
    on_list_changed: Callable[[], None]
    unanswered: set[Any] = field(default_factory=set)
    _cursors: dict[Any, bytes] = field(default_factory=dict)  # Of each `tools/list` that is under way.

    def from_client(self, message: dict[str, Any]) -> dict[str, Any]:
        method, id, params = message.get("method"), message.get("id"), object_at(message, "params")
        if (name := called_name(message)) is not None:
            given = {} if params.get("arguments") is None else params["arguments"]
            original, arguments = self.rewrite_call(name, given)
            if original != name or arguments is not given:
                changed = {} if arguments is given else {"arguments": arguments}
                message = message | {"params": params | {"name": original} | changed}
        if method and _is_id(id):
            self.unanswered.add(id)
            if method == "tools/list":
                self._cursors[id] = _cursor(params.get("cursor"))
        if method == "notifications/cancelled" and _is_id(params.get("requestId")):
            self.unanswered.discard(params["requestId"])
        return message

    def from_server(self, message: dict[str, Any]) -> dict[str, Any]:
        # The server numbers its own requests, so an id alone does not make a reply.
        if "method" in message:
            if message["method"] == "notifications/tools/list_changed":
                self.on_list_changed()
            return message
        id = message["id"] if _is_id(message.get("id")) else None
        was_asked = id in self.unanswered
        self.unanswered.discard(id)
        cursor, result = self._cursors.pop(id, None), message.get("result", {})
        if cursor is None or not _lists_tools(message):
            if cursor is not None and "error" not in message:
                log.warning("tools/list: passed on unrepaired, since the reply has no list of tools")
            elif not was_asked and _lists_tools(message):
                log.warning(
                    "tools/list: passed on unrepaired, since no request has an id of this value and type"
                )
            return message
        following = None if result.get("nextCursor") is None else _cursor(result["nextCursor"])
        tools = self.rewrite_page(well_formed_tools(result), cursor, following)
        tools = list(map(with_object_properties, tools))
        is_same = len(tools) == len(result["tools"]) and all(map(is_, tools, result["tools"]))
        return message if is_same else message | {"result": result | {"tools": tools}}


def called_name(message: Any) -> str | None:
    """The tool that a message calls, if it is a call."""
    name = object_at(message, "params").get("name")
    return name if isinstance(name, str) and message.get("method") == "tools/call" else None


def list_request(id: str, call: dict[str, Any], cursor: Any) -> dict[str, Any]:
    """A `tools/list` on behalf of a call. Newer protocols state their version in each request's `_meta`."""
    params = {} if cursor is None else {"cursor": cursor}
    if isinstance(meta := call["params"].get("_meta"), dict):
        params["_meta"] = {key: value for key, value in meta.items() if key != "progressToken"}
    return {"jsonrpc": "2.0", "id": id, "method": "tools/list", "params": params}


def tool_error(call: dict[str, Any], text: str) -> dict[str, Any] | None:
    """The reply that shows the model why its call failed. A notification gets none."""
    reply: dict[str, Any] = {"jsonrpc": "2.0", "id": call.get("id")}
    if call["params"].get("task") is not None:  # Its only result is the task that was created.
        reply["error"] = {"code": _INVALID_PARAMS, "message": text}
    else:
        reply["result"] = {
            "content": [{"type": "text", "text": text}],
            "isError": True,
            "resultType": "complete",
        }
    return reply if _is_id(call.get("id")) else None


def callers_of(tool: Any) -> tuple[bool, bool]:
    """Whether the model calls a tool, and whether the server's own page does (MCP Apps)."""
    if not isinstance(page := object_at(tool, "_meta").get("ui"), dict):
        return True, False
    visibility = page.get("visibility")
    return ("model" in visibility, "app" in visibility) if isinstance(visibility, list) else (True, True)


def is_reply_to(id: str, message: Any) -> bool:
    return isinstance(message, dict) and message.get("id") == id and "method" not in message


def next_cursor(reply: dict[str, Any]) -> Any:
    return reply["result"].get("nextCursor") if _lists_tools(reply) else None


def _lists_tools(reply: dict[str, Any]) -> bool:
    return isinstance(object_at(reply, "result").get("tools"), list)


def _cursor(value: Any) -> bytes:
    """A key for a cursor, which a careless server may not have made a string."""
    return dumps_or(value, b"")


def _is_id(value: Any) -> bool:
    return isinstance(value, str | int | float | Verbatim)
