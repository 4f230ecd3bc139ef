"""A LiteLLM callback. It repairs a call once its deployment is chosen, so the target follows the real model."""

import asyncio
import inspect
import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

from litellm.integrations.custom_logger import CustomLogger
from litellm.types.utils import all_litellm_params

from toolwire.errors import InputError
from toolwire.gateway.exchange import REFUSALS, Exchange, Gateway
from toolwire.gateway.log import passed_on
from toolwire.gateway.parsed import ParsedStream, restored_reply
from toolwire.gateway.sender import Sender
from toolwire.jsonio.objects import json_text
from toolwire.jsonio.pieces import Pieces
from toolwire.wire.calls import object_at

# By LiteLLM's call type, which is the name of its function.
_FORMATS = {
    **dict.fromkeys(("completion", "acompletion"), "openai-chat"),
    **dict.fromkeys(("responses", "aresponses"), "openai-responses"),
    **dict.fromkeys(("anthropic_messages", "aanthropic_messages"), "anthropic"),
}
_NOT_IN_BODY = {*all_litellm_params, "extra_headers"} - {"model"}
_LOGGING = "litellm_logging_obj"


class RepairingCallback(CustomLogger):  # type: ignore[misc]
    def __init__(self, gateway: Gateway) -> None:
        super().__init__()
        self._gateway = gateway
        # LiteLLM's logging object lasts for one request: through its retries, and through the inner call that
        # translates it into another format. It leads to each call type's latest exchange, the outermost first.
        self._exchanges: WeakKeyDictionary[Any, dict[str, Exchange | None]] = WeakKeyDictionary()

    async def async_pre_call_deployment_hook(self, kwargs: dict[str, Any], call_type: Any) -> Any:
        kind = getattr(call_type, "value", None)
        # A synchronous `responses` runs this hook too, but none that could restore its reply.
        if kind not in _FORMATS or kind == "responses" or (request := kwargs.get(_LOGGING)) is None:
            return None
        exchanges = self._exchanges.setdefault(request, {})
        exchanges[kind] = None
        exchange, repaired = await asyncio.to_thread(self._open, kind, kwargs, request.model)
        sees_stream = "proxy_server_request" in kwargs and kind == next(iter(exchanges))
        if exchange and exchange.must_restore and kwargs.get("stream") and not sees_stream:
            passed_on(
                kind, "its calls could not be restored, as LiteLLM shows no callback this stream; use wrap()"
            )
            return None
        exchanges[kind] = exchange
        return repaired

    async def async_post_call_success_deployment_hook(
        self, request_data: dict[str, Any], response: Any, call_type: Any
    ) -> Any:
        return (
            None
            if request_data.get("stream")
            else _restored(self._exchange(request_data, call_type), response, {})
        )

    async def async_post_call_failure_deployment_hook(
        self, request_data: dict[str, Any], exception: Exception, call_type: Any, **_: Any
    ) -> None:
        exchange = self._exchange(request_data, call_type)
        # A callback cannot send, so the repair waits for the next try. If that is refused too, it is forgotten.
        if exchange and await asyncio.to_thread(_resend, exchange, exception) is not None:
            await asyncio.to_thread(exchange.keep_resend)

    async def async_post_call_streaming_iterator_hook(
        self, user_api_key_dict: Any, response: Any, request_data: dict[str, Any]
    ) -> AsyncIterator[Any]:
        exchange = next(iter(self._exchanges_of(request_data).values()), None)
        async for chunk in _restored(exchange, response, {"stream": True}):
            yield chunk

    def wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """`litellm.completion` or one of its like, with the repairs and the resend. It takes keywords only."""
        if (kind := getattr(function, "__name__", None)) not in _FORMATS:
            raise InputError(f"wrap() takes one of LiteLLM's functions: {', '.join(_FORMATS)}")

        def call(**kwargs: Any) -> Any:
            exchange, repaired = self._open(kind, kwargs)
            try:
                reply = function(**repaired)
            except Exception as error:
                if not (exchange and (body := _resend(exchange, error))):
                    raise
                with _resending(exchange, error):
                    reply = function(**_with_body(kwargs, exchange, body))
            return _restored(exchange, reply, kwargs, _stream)

        async def acall(**kwargs: Any) -> Any:
            exchange, repaired = await asyncio.to_thread(self._open, kind, kwargs)
            try:
                reply = await function(**repaired)
            except Exception as error:
                if not (exchange and (body := await asyncio.to_thread(_resend, exchange, error))):
                    raise
                with _resending(exchange, error):
                    reply = await function(**_with_body(kwargs, exchange, body))
            return _restored(exchange, reply, kwargs)

        return wraps(function)(acall if inspect.iscoroutinefunction(function) else call)

    def _open(
        self, kind: str, kwargs: dict[str, Any], model: str = ""
    ) -> tuple[Exchange | None, dict[str, Any]]:
        """The exchange, and the arguments to call with."""
        request = {key: it for key, it in kwargs.items() if it is not None and key not in _NOT_IN_BODY}
        try:
            data = json_text({"model": model} | request).encode("utf-8", "backslashreplace")
        except (RecursionError, TypeError, ValueError) as error:
            passed_on(kind, f"its arguments cannot be written as JSON ({type(error).__name__})")
            return None, kwargs
        exchange = self._gateway.open(_FORMATS[kind], data, sender=_sender(kwargs))
        return exchange, _with_body(kwargs, exchange, exchange.body) if exchange and exchange.body else kwargs

    def _exchanges_of(self, data: dict[str, Any]) -> dict[str, Exchange | None]:
        return self._exchanges.get(data[_LOGGING], {}) if data.get(_LOGGING) else {}

    def _exchange(self, data: dict[str, Any], call_type: Any) -> Exchange | None:
        return self._exchanges_of(data).get(getattr(call_type, "value", ""))


def _with_body(kwargs: dict[str, Any], exchange: Exchange, body: Pieces) -> dict[str, Any]:
    """The arguments that need nothing stay the same objects. The others are copies, which LiteLLM may change."""
    changed, sent = exchange.changed_keys, json.loads(bytes(body))
    kept = {key: it for key, it in kwargs.items() if key not in changed}
    return kept | {key: it for key, it in sent.items() if key in changed}


def _sender(kwargs: dict[str, Any]) -> Sender:
    """Both the deployment's credentials count, and the key with which a user has called LiteLLM's proxy."""
    user = [object_at(kwargs, key).get("user_api_key") for key in ("metadata", "litellm_metadata")]
    fields: list[tuple[str, Any]] = [(key, it) for key, it in kwargs.items() if isinstance(it, str)]
    client = kwargs.get("client")
    fields += [("user key", user), ("client key", getattr(client, "api_key", None))]
    fields += [*object_at(kwargs, "extra_headers").items(), *object_at(kwargs, "headers").items()]
    upstream = kwargs.get("api_base") or kwargs.get("base_url") or getattr(client, "base_url", "")
    return Sender.of(str(upstream), fields)


def _resend(exchange: Exchange, error: Exception) -> Pieces | None:
    status = getattr(error, "status_code", None)
    return exchange.resend(status, str(error).encode("utf-8", "replace")) if status in REFUSALS else None


@contextmanager
def _resending(exchange: Exchange, first: Exception) -> Iterator[None]:
    try:
        yield
    except Exception as second:
        _resend(exchange, second)
        exchange.resend_failed()
        raise first from second
    exchange.resend_worked()


def _stream(rewriter: ParsedStream, chunks: Any) -> Iterator[Any]:
    for chunk in chunks:
        yield from rewriter.feed(chunk)
    yield from rewriter.finish()


async def _astream(rewriter: ParsedStream, chunks: Any) -> AsyncIterator[Any]:
    async for chunk in chunks:
        for restored in rewriter.feed(chunk):
            yield restored
    for restored in rewriter.finish():
        yield restored


def _restored(
    exchange: Exchange | None, reply: Any, kwargs: dict[str, Any], relay: Callable[..., Any] = _astream
) -> Any:
    if not (rewriter := exchange and exchange.reply_rewriter()):
        return reply
    return relay(ParsedStream(rewriter), reply) if kwargs.get("stream") else restored_reply(rewriter, reply)
