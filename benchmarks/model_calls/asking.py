"""Puts each task to the model, and has the call judged."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import httpx2

import toolwire
from benchmarks.model_calls.judge import verdict
from benchmarks.model_calls.offers import Offer
from benchmarks.model_calls.record import Record
from benchmarks.model_calls.tasks import Task


class Outcome(NamedTuple):
    offer: Offer
    task: Task
    verdict: str
    wrote: str = ""


class Model(NamedTuple):
    name: str
    client: httpx2.Client
    record: Record


def outcomes(model: Model, offers: list[Offer], parallel: int) -> Iterator[Outcome]:
    """An offer's tasks go in a row, so that the server's prompt cache holds the tool."""
    with ThreadPoolExecutor(parallel) as pool:
        for row in pool.map(lambda offer: [_outcome(model, offer, it) for it in offer.tool.tasks], offers):
            yield from row


def _outcome(model: Model, offer: Offer, task: Task) -> Outcome:
    if offer.schema is None:
        return Outcome(offer, task, "refused")
    body = _request(model.name, offer, task)
    message = model.record.answer(body, partial(_post, model.client, body))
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
    """A request that the endpoint refuses is a call that failed. Any other error stops the run unrecorded."""
    response = client.post("chat/completions", json=body)
    # llama-server answers 500 when it cannot parse what the model wrote.
    if response.status_code in (400, 422) or (response.is_error and "model produced output" in response.text):
        return {"error": response.text}
    message: dict[str, Any] = response.raise_for_status().json()["choices"][0]["message"]
    return message
