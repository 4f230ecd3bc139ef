"""What other libraries send for the same tools and targets."""

import json
import shlex
import subprocess
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import toolwire
from benchmarks.model_calls.offers import Offer
from benchmarks.model_calls.record import Record
from benchmarks.model_calls.tasks import Tool
from benchmarks.strict_peers import PEERS
from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.oracles.reference.schemas import first_fault
from toolwire_harness.studies.converters.installing import CONVERTERS, Converter, install, subject_command


def peer_offers(tools: list[Tool], record: Record, work: Path) -> Iterator[Offer]:
    for tool in tools:
        for package, convert in PEERS.get(tool.target, {}).items():
            try:
                wire = convert(clone(tool.schema))
            except Exception:  # noqa: BLE001 - each library has errors of its own
                wire = None
            yield _offer(tool, f"{package} {version(package)}", wire)
    for converter in CONVERTERS:
        name = f"{converter.package} {converter.version}"
        for target in converter.targets:
            if batch := [tool for tool in tools if tool.target == target]:
                schemas = [tool.schema for tool in batch]
                wires = record.answer(
                    [name, target, schemas], partial(_sent, converter, target, schemas, work)
                )
                yield from (_offer(tool, name, wire) for tool, wire in zip(batch, wires, strict=True))


def _sent(converter: Converter, target: str, schemas: list[Any], work: Path) -> list[Any]:
    install(converter, work, None)
    lines = "".join(f"{json.dumps(schema)}\n" for schema in schemas)
    answers = subprocess.check_output(
        shlex.split(subject_command(converter, target, work)), input=lines, text=True
    )
    return [json.loads(answer).get("schema") for answer in answers.splitlines()]


def _offer(tool: Tool, source: str, wire: Any) -> Offer:
    fault = wire is not None and first_fault(dumps(wire), toolwire.get_target(tool.target))
    return Offer(tool, source, None if fault and fault.sure else wire)
