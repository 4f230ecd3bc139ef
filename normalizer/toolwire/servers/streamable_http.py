"""A server behind a URL. It answers each POST with JSON or with a stream of events."""

import base64
import codecs
import json
import re
import string
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPException, HTTPResponse, InvalidURL
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, unquote_to_bytes, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from toolwire.errors import InputError
from toolwire.jsonio.events import EventSplitter
from toolwire.servers.messages import MAX_OUTPUT_BYTES, Message, RefusedError, ServerError, Warn, messages_in

_FAREWELL_SECONDS = 2.0
_RETRY_SECONDS = 1.0
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_URL = re.compile(r"(https?://)(?:([^/?#]*)@)?(.*)", re.IGNORECASE)
_ID_OR_RETRY = re.compile(rb"id: ?(.*)|retry: ?(\d{1,9})")
_HEADERS = {
    "Accept": "application/json, text/event-stream",
    "Content-Type": "application/json",
    "User-Agent": "toolwire",
}


class HttpTransport:
    protocol_version: str | None = None

    def __init__(self, url: str, headers: Mapping[str, str], warn: Warn) -> None:
        if not (parts := _URL.fullmatch(url.strip())):
            raise InputError("a server's URL starts with http:// or https://")
        for name, value in headers.items():
            if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
                raise InputError("a header is `Name: value`, in printable ASCII")
        scheme, login, rest = parts.groups()
        basic = (
            {"Authorization": f"Basic {base64.b64encode(unquote_to_bytes(login)).decode()}"} if login else {}
        )
        self._url = scheme + quote(rest, string.punctuation + " ")
        self._headers = {**_HEADERS, **basic, **headers}
        self._opener = build_opener(_SameOrigin)
        self._warn = warn
        self._room = MAX_OUTPUT_BYTES
        self._session: str | None = None
        self._last_event = ""
        self._retry = _RETRY_SECONDS

    def send(self, message: Message, deadline: float) -> None:
        with self._open("POST", message, deadline):
            pass

    def ask(self, request: Message, deadline: float) -> Iterator[Message]:
        self._last_event = ""
        with self._open("POST", request, deadline) as response:
            yield from self._messages(response, deadline)
        # A server may hang up after an event with an id, and go on when it is asked again.
        while self._last_event:
            time.sleep(max(0, min(self._retry, deadline - time.monotonic())))
            with self._open("GET", None, deadline) as response:
                yield from self._messages(response, deadline)

    def last_words(self) -> str:
        return ""

    def close(self) -> None:
        if self._session:
            deadline = time.monotonic() + _FAREWELL_SECONDS
            with suppress(ServerError, TimeoutError), self._open("DELETE", None, deadline):
                pass  # Servers may refuse this.

    @contextmanager
    def _open(self, verb: str, message: Message | None, deadline: float) -> Iterator[HTTPResponse]:
        """An error says what went wrong without the URL, which may hold a token."""
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        state = {
            "Mcp-Session-Id": self._session,
            "MCP-Protocol-Version": self.protocol_version,
            "Mcp-Method": message and message.get("method"),
            "Last-Event-ID": verb == "GET" and self._last_event,
        }
        headers = self._headers | {name: str(value) for name, value in state.items() if value}
        body = json.dumps(message).encode() if message else None
        try:
            with self._opener.open(
                Request(self._url, body, headers, method=verb), timeout=seconds
            ) as response:
                yield response
        except HTTPError as error:
            raise _refusal(error) from None
        except (ValueError, InvalidURL):
            raise ServerError("the URL, or a header that the server asked for, is malformed") from None
        except (OSError, HTTPException) as error:
            if isinstance(cause := getattr(error, "reason", error), TimeoutError):
                raise TimeoutError from None
            raise ServerError(f"cannot talk to the server: {cause}") from None

    def _messages(self, response: HTTPResponse, deadline: float) -> Iterator[Message]:
        self._session = response.headers.get("Mcp-Session-Id", self._session)
        chunks = self._chunks(response, deadline)
        if response.headers.get_content_type() != "text/event-stream":
            yield from messages_in(b"".join(chunks), self._warn)
            return
        # A server may leave the stream open, so each event is read as soon as it is whole.
        splitter = EventSplitter()
        with suppress(ConnectionError, HTTPException):  # A stream that was cut may be resumed.
            for chunk in chunks:
                for event in splitter.feed(chunk):
                    event = event.removeprefix(codecs.BOM_UTF8)
                    self._note_position(event)
                    yield from messages_in(splitter.data(event), self._warn)
        with suppress(ValueError):
            json.loads(last := splitter.data(splitter.finish()))  # Parts of a cut event are no messages.
            yield from messages_in(last, self._warn)

    def _note_position(self, event: bytes) -> None:
        for field in filter(None, map(_ID_OR_RETRY.fullmatch, event.splitlines())):
            if field[2]:
                self._retry = int(field[2]) / 1000
            else:
                self._last_event = field[1].decode("latin-1")

    def _chunks(self, response: HTTPResponse, deadline: float) -> Iterator[bytes]:
        while chunk := response.read1(1 << 16):
            self._room -= len(chunk)
            if self._room < 0:
                raise ServerError(f"the server sent more than the limit of {MAX_OUTPUT_BYTES // 2**20} MiB")
            yield chunk
            if time.monotonic() > deadline:
                raise TimeoutError


class _SameOrigin(HTTPRedirectHandler):
    """Follows `/mcp` to `/mcp/`, but never carries the user's tokens to another host."""

    def redirect_request(self, old: Request, _body: Any, status: int, *rest: Any) -> Request | None:
        url = rest[-1]
        if status in (307, 308) and urlsplit(url)[:2] == urlsplit(old.full_url)[:2]:
            return Request(url, old.data, old.headers, method=old.method)
        return None


def _refusal(error: HTTPError) -> RefusedError:
    hint, body = "", b""
    if error.code in (401, 403):
        hint = " (--header passes a token)"
    elif "Location" in error.headers:
        hint = " (only a 307 or 308 within the same origin is followed)"
    with error, suppress(OSError, HTTPException):
        body = error.read(300)
    words = " ".join(body.decode("utf-8", "replace").split())
    return RefusedError(f"the server answered HTTP {error.code}{hint}: {words}".removesuffix(": "))
