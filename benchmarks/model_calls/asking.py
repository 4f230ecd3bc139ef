"""Puts each task to the model, and has the call judged."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import httpx2
from jsonschema import Draft202012Validator, ValidationError

import toolwire
from benchmarks.model_calls.judge import verdict
from benchmarks.model_calls.offers import Offer
from benchmarks.model_calls.record import Record
from benchmarks.model_calls.tasks import Task


def _having(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields)}


_CALL = _having(function=_having(name={"type": "string"}, arguments={"type": "string"}))
_MESSAGE = {"type": "object", "properties": {"tool_calls": {"type": ["array", "null"], "items": _CALL}}}
_COMPLETION = Draft202012Validator(
    _having(choices={"type": "array", "minItems": 1, "items": _having(message=_MESSAGE)})
)


class Outcome(NamedTuple):
    offer: Offer
    task: Task
    verdict: str
    wrote: str = ""


class Model(NamedTuple):
    name: str
    client: httpx2.Client
    record: Record
    url: str | None  # The default model's changes from run to run, and its name says all.


class _RefusedError(Exception):
    """The endpoint refused this request. That is not recorded, since it may be the endpoint's fault."""


def outcomes(model: Model, offers: list[Offer], parallel: int) -> Iterator[Outcome]:
    """An offer's tasks go in a row, so that the server's prompt cache holds the tool."""
    with ThreadPoolExecutor(parallel) as pool:
        for row in pool.map(lambda offer: [_outcome(model, offer, it) for it in offer.tool.tasks], offers):
            yield from row


def _outcome(model: Model, offer: Offer, task: Task) -> Outcome:
    if offer.schema is None:
        return Outcome(offer, task, "refused")
    body = _request(model.name, offer, task)
    question = {"url": model.url, **body} if model.url else body
    try:
        message = model.record.answer(question, partial(_post, model.client, body))
    except _RefusedError as refusal:
        return Outcome(offer, task, "refused", str(refusal))
    calls = [call["function"] for call in message.get("tool_calls") or ()]
    if [call["name"] for call in calls] != [offer.tool.name]:
        return Outcome(offer, task, "no call", json.dumps(message))
    wrote = calls[0]["arguments"]
    try:
        called = offer.decode(json.loads(wrote))
    except (json.JSONDecodeError, toolwire.ArgumentError):
        return Outcome(offer, task, "invalid", wrote)
    return Outcome(offer, task, verdict(offer.tool.schema, task.meant, called), wrote)


def _request(model: str, offer: Offer, task: Task) -> dict[str, Any]:
    function = {
        "name": offer.tool.name,
        "description": f"{offer.tool.description}\n\n{offer.guidance}".strip(),
        "parameters": offer.schema,
    }
    return {
        "model": model,
        "messages": [{"role": "user", "content": task.request}],
        "tools": [{"type": "function", "function": function | ({"strict": True} if offer.is_strict else {})}],
        "tool_choice": "required" if offer.is_strict else "auto",
        "parallel_tool_calls": False,
        "temperature": 0,
        "max_tokens": 160,
    }


def _post(client: httpx2.Client, body: dict[str, Any]) -> dict[str, Any]:
    """The model's message. An error other than a refusal stops the run."""
    response = client.post("chat/completions", json=body)
    if response.status_code in (400, 422):
        raise _RefusedError(response.text)
    # llama-server answers 500 when it cannot parse what the model wrote.
    if response.is_error and "model produced output" in response.text:
        return {"error": response.text}
    try:
        completion = response.raise_for_status().json()
        _COMPLETION.validate(completion)
    except (ValueError, ValidationError):
        raise httpx2.DecodingError(f"the answer is no chat completion: {response.text[:300]!r}") from None
    message: dict[str, Any] = completion["choices"][0]["message"]
    return message
