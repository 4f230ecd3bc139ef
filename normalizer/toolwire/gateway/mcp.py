"""Rewrite the lines that pass between an MCP client and its server. No I/O happens here."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator
from operator import is_
from queue import Empty, SimpleQueue
from typing import Any

from toolwire.arguments import check_arguments
from toolwire.arguments.engine import library
from toolwire.arguments.repair import repair_arguments
from toolwire.errors import ArgumentError, InputError
from toolwire.gateway.log import describe_tools, log, passed_on, tally
from toolwire.jsonio.transit import dumps, dumps_or, loads
from toolwire.targets import Target, get_target
from toolwire.tools.exclusion import Exclusion
from toolwire.tools.listing import Listing, reservation
from toolwire.tools.names import name_rules
from toolwire.tools.normalizing import normalize_listing
from toolwire.tools.results import ToolResult, without_first
from toolwire.wire.mcp.connection import (
    FIRST_PAGE,
    Connection,
    called_name,
    callers_of,
    is_reply_to,
    list_request,
    next_cursor,
    tool_error,
)
from toolwire.wire.recognition import TOOLS_OR_HISTORY

_LOOKUP_SECONDS = 30
_MOST_PAGES = 1000


def _ignore(line: bytes) -> None:
    pass


class _RefusedError(Exception):
    """A call that the server is not to see. The message is for the model."""


class McpSession:
    """One connection. Each direction may have a thread of its own.

    With `validate`, each call's arguments are held to the tool's original schema.
    """

    def __init__(
        self,
        target: str | Target,
        *,
        assume_types: bool = False,
        keep_fields: bool = True,
        exclude_tools: Iterable[str] = (),
        validate: bool = False,
    ) -> None:
        if validate:
            library()
        self._target, self._validates = get_target(target), validate
        self._options: dict[str, Any] = {"assume_types": assume_types, "keep_fields": keep_fields}
        self._exclusion = Exclusion(exclude_tools)
        self._current: set[str] = set()  # The wire names listed since the server last changed its tools.
        self._of_pages: set[str] = set()  # Those that the server's own page may call too.
        self._connection = Connection(self._page, self._call, self._current.clear)
        self._tools_before: dict[bytes, list[ToolResult]] = {}  # Those on the pages before each cursor.
        self._tools: dict[str, ToolResult] = {}  # By wire name.
        self._timed_out: str | None = None  # The tool that the last lookup gave up on.
        self._own_id = f"toolwire-{secrets.token_hex(8)}"
        self._own_replies: SimpleQueue[dict[str, Any]] = SimpleQueue()

    @property
    def awaits_reply(self) -> bool:
        return bool(self._connection.unanswered)

    def lines_for_server(self, line: bytes, answer: Callable[[bytes], object] = _ignore) -> Iterator[bytes]:
        """What to send for a client's line. Each has to be sent before the next is asked for.

        A client may know a tool from before a restart or a change. The session then lists the tools, and waits.
        `answer` takes a line for the client, about the calls that go no further.
        """
        value = loads(line)
        for message in value if isinstance(value, list) else [value]:
            name = called_name(message)
            if name and name not in self._current and self._needs_listing(name):
                yield from self._look_up(name, message)
        yield self._for_server(line, value, answer)

    def from_client(self, line: bytes, answer: Callable[[bytes], object] = _ignore) -> bytes:
        return self._for_server(line, loads(line), answer)

    def from_server(self, line: bytes) -> bytes:
        if (value := loads(line)) is None and TOOLS_OR_HISTORY.search(line):
            passed_on("a reply that lists tools", "it is not JSON in UTF-8, or nests too deeply")
        rewritten = _each_message(line, value, self._connection.from_server)
        if is_reply_to(self._own_id, value):
            self._own_replies.put(value)
            return b""
        return rewritten

    def _for_server(self, line: bytes, value: Any, answer: Callable[[bytes], object]) -> bytes:
        errors: list[dict[str, Any]] = []

        def rewrite(message: dict[str, Any]) -> dict[str, Any] | None:
            try:
                return self._connection.from_client(message)
            except _RefusedError as refusal:
                log.info("tools/call: refused a call of %s", json.dumps((called_name(message) or "")[:80]))
                errors.extend(filter(None, [tool_error(message, str(refusal))]))
                return None

        rewritten = _each_message(line, value, rewrite)
        if errors:
            answer(dumps(errors if isinstance(value, list) else errors[0]) + b"\n")
        return rewritten

    def _call(self, name: str, arguments: Any) -> tuple[str, Any]:
        if not (tool := self._tools.get(name)):
            if self._target.needs_codec and name == self._timed_out:
                raise _RefusedError(
                    "The server did not list its tools in time, so the call cannot be decoded."
                )
            return name, arguments
        try:
            if (
                tool.codec
                and not tool.codec.is_identity
                and not (name in self._of_pages and _is_plain(tool, arguments))
            ):
                arguments = tool.codec.decode(arguments)
            validates = self._validates and name in self._current and tool.schema is not None
            return tool.original_name, _validated(tool, arguments) if validates else arguments
        except ArgumentError as error:
            raise _RefusedError(str(error)) from None

    def _needs_listing(self, name: str) -> bool:
        return self._validates or self._target.needs_codec or name_rules(self._target).looks_rewritten(name)

    def _look_up(self, name: str, call: dict[str, Any]) -> Iterator[bytes]:
        cursor = self._timed_out = None
        for _ in range(_MOST_PAGES):
            yield self.from_client(dumps(list_request(self._own_id, call, cursor)) + b"\n")
            try:
                cursor = next_cursor(self._own_replies.get(timeout=_LOOKUP_SECONDS))
            except Empty:
                log.warning("a call's tool stays unknown, since the server did not list its tools in time")
                self._timed_out = name
                return
            if cursor is None or name in self._current:
                return

    def _page(self, given: list[Any], cursor: bytes, following: bytes | None) -> list[Any]:
        if cursor == FIRST_PAGE:
            self._tools_before.clear()
        earlier = self._tools_before.get(cursor, [])
        kept, left_out = self._exclusion.applied(given)
        reserved = [reservation(it.wire_name) for it in earlier]
        for_model = [it if callers_of(it)[0] else reservation(it.get("name")) for it in kept]
        codecs = [it.codec for it in earlier if it.codec]
        result = normalize_listing(Listing(reserved + for_model), self._target, None, codecs, **self._options)
        result = without_first(result, len(reserved))
        self._tools.update((it.wire_name, it) for it in result.results)
        self._current.update(it.wire_name for it in result.results)
        self._of_pages.update(
            it.wire_name for it, tool in zip(result.results, kept, strict=False) if callers_of(tool)[1]
        )
        if following is not None:
            self._tools_before[following] = [*earlier, *result.results]
        if summary := describe_tools(result, left_out):
            log.info("tools/list: %s", summary)
        return [new if callers_of(old)[0] else old for new, old in zip(result.tools, kept, strict=True)]


def _is_plain(tool: ToolResult, arguments: Any) -> bool:
    """Whether they can only be meant for the original schema. A page knows no other."""
    assert tool.codec
    return bool(check_arguments(tool.codec.schema, arguments)) and not check_arguments(tool.schema, arguments)


def _validated(tool: ToolResult, arguments: Any) -> Any:
    label = json.dumps(tool.original_name[:80])
    try:
        result = repair_arguments(tool.schema, arguments)
    except ArgumentError:
        raise
    except InputError as error:
        log.warning("tools/call: passed on a call of %s unchecked: %s", label, error)
        return arguments
    if result.violations:
        raise _RefusedError(result.message)
    if result.changes:
        log.info("tools/call: mended a call of %s: %s", label, tally(it.code for it in result.changes))
    return result.arguments if result.changes else arguments


def _each_message(
    line: bytes, value: Any, rewrite: Callable[[dict[str, Any]], dict[str, Any] | None]
) -> bytes:
    """The line with its message rewritten or left out, or each message of its batch. Any other line stays as it is."""
    batch = value if isinstance(value, list) else [value]
    rewritten = [rewrite(message) if isinstance(message, dict) else message for message in batch]
    if all(map(is_, rewritten, batch)):
        return line
    if not (
        rewritten := [
            new for new, old in zip(rewritten, batch, strict=True) if new is not None or old is None
        ]
    ):
        return b""
    if not (text := dumps_or(rewritten if batch is value else rewritten[0], b"")):
        passed_on("a message", "it nests too deeply")
    return text + b"\n" if text else line
