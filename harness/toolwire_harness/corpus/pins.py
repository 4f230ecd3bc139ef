"""What a subject makes of each corpus case, kept as files, so that a change in behaviour shows as a diff.

A case that comes back unchanged has no pin. Regressions, and every case on `moonshot`, pin the whole wire
schema. The other targets pin the edits that lead to it, which say as much in a fraction of the space.
The built-in targets that came later pin only a digest, unless they are asked for by name.

A file lists the targets that it covers, so that a new built-in target does not outdate it.
"""

import difflib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import toolwire
from toolwire.jsonio.pointers import step_to
from toolwire_harness.corpus.cases import PINS_SUFFIX, Case, CorpusFile, corpus_files, schema_cases
from toolwire_harness.corpus.storage import (
    FORMAT_VERSION,
    check_version,
    digest,
    header,
    readable,
    write_atomically,
)
from toolwire_harness.jsontext import dumps
from toolwire_harness.subjects.runners import Runner
from toolwire_harness.workers.outcome import without_place

_PINNED_WHOLE = "moonshot"
_SHORT_DIGEST = 8
# The targets of the first release. A pin file that lists none covers these.
FIRST_TARGETS = (
    "moonshot",
    "moonshot-ultra",
    "openai",
    "anthropic",
    "gemini",
    "bedrock",
    "deepseek",
    "mistral",
    "portable",
)
_COVERED = re.compile(r'"covers": \[([^\]]*)\]')
_VERSION = re.compile(r'"format_version": (\d{1,9})')


class Pinner(NamedTuple):
    targets: tuple[toolwire.Target, ...]
    runner: Runner | None = None  # of another subject than toolwire
    by_default: bool = False  # the targets were not asked for by name
    checks: bool = False  # so a target that a stored file does not cover is no difference


@dataclass(frozen=True, slots=True)
class PinFile:
    """The text that a file of pins holds and the text that it should hold. Empty text is no file."""

    path: Path
    stored: str
    current: str

    def diff(self) -> list[str]:
        sides = self.stored.splitlines(), self.current.splitlines()
        return list(difflib.unified_diff(*sides, f"{self.path} (pinned)", f"{self.path} (now)", lineterm=""))

    def update(self) -> None:
        if self.current:
            write_atomically(self.path, self.current)
        else:
            self.path.unlink()


def outdated_pins(corpus: Path, pinner: Pinner) -> list[PinFile]:
    pins = [pin_file(corpus, file, pinner) for file in corpus_files([corpus])]
    orphans = set((corpus / "pins").rglob(f"*{PINS_SUFFIX}")) - {pin.path for pin in pins}
    pins += [PinFile(path, _stored_text(path), "") for path in sorted(orphans)]
    return [pin for pin in pins if pin.stored != pin.current]


def pins_agree(corpus: Path, pinner: Pinner) -> bool:
    """Pins do not name their subject. One file that is up to date shows that it is this one."""
    pins = (pin_file(corpus, file, pinner) for file in corpus_files([corpus]))
    return any(pin.stored and pin.stored == pin.current for pin in pins)


def renew_pins(corpus: Path, paths: Collection[Path], pinner: Pinner) -> list[Path]:
    """Of these files alone, so that no other change in behaviour is pinned unseen."""
    pins = [pin_file(corpus, file, pinner) for file in corpus_files([corpus]) if file.path in paths]
    for pin in (outdated := [pin for pin in pins if pin.stored != pin.current]):
        pin.update()
    return [pin.path for pin in outdated]


def pin_file(corpus: Path, file: CorpusFile, pinner: Pinner) -> PinFile:
    path = corpus / "pins" / f"{file.name}{PINS_SUFFIX}"
    stored = _stored_text(path)
    covers: dict[str, list[str]] = {"covers": [target.name for target in pinner.targets]}
    if pinner.checks and pinner.by_default:
        # A case that no target changes has no file, and then any other file tells what was covered.
        sample = stored or next(map(_stored_text, (corpus / "pins").rglob(f"*{PINS_SUFFIX}")), "")
        listed = _COVERED.search(sample.partition('"cases"')[0])
        names = re.findall(r'"([^"]*)"', listed[1]) if listed else FIRST_TARGETS
        pinner = pinner._replace(targets=tuple(t for t in pinner.targets if t.name in names))
        covers = {"covers": [target.name for target in pinner.targets]} if listed else {}
    pins = {
        case.name: pinned
        for case in schema_cases(file)
        if (pinned := _pins(case, file.kind == "schema", pinner))
    }
    return PinFile(path, stored, readable({**header("pins"), **covers, "cases": pins}) + "\n" if pins else "")


def _stored_text(path: Path) -> str:
    if not path.exists():
        return ""
    text = path.read_text(encoding="utf-8", errors="replace")
    # A merge conflict is for the update to overwrite. A newer format is not.
    if found := _VERSION.search(text):
        check_version(int(found[1]), FORMAT_VERSION, path)
    return text


def _pins(case: Case, whole: bool, pinner: Pinner) -> list[dict[str, Any]]:
    """One pin for each distinct result, with the targets that give it."""
    by_result: dict[str, dict[str, Any]] = {}
    digests, runner = {}, pinner.runner
    for target in pinner.targets:
        outcome = _outcome_of(runner, case.schema, target) if runner else _outcome(case.schema, target)
        if outcome and pinner.by_default and target.name not in FIRST_TARGETS:
            digests[target.name] = digest(outcome, sort_keys=False)[:_SHORT_DIGEST]
        elif outcome:
            pin = by_result.setdefault(digest(outcome, sort_keys=False), {"targets": [], **outcome})
            pin["targets"].append(target.name)
    for pin in by_result.values():
        if "wire" in pin and not whole and _PINNED_WHOLE not in pin["targets"]:
            wire = pin.pop("wire")
            pin["edits"] = list(_edits(case.schema, wire, ""))
            pin["wire_digest"] = digest(wire, sort_keys=False)  # Edits do not show the order of keys.
    return [*by_result.values(), *[{"digests": digests}] * bool(digests)]


def _outcome_of(runner: Runner, schema: Any, target: toolwire.Target) -> dict[str, Any]:
    outcome = runner.run(text := dumps(schema), target)
    if outcome.wire is None:
        return {"error": without_place(outcome.fault[0])} if outcome.fault else {"declined": True}
    changes = sorted({f"{code} ({effect})" for code, _, effect, _ in outcome.changes or ()})
    said = {key: value for key, value in (("changes", changes), ("guidance", outcome.guidance)) if value}
    return said | {"wire": json.loads(outcome.wire)} if said or outcome.wire != text else {}


def _outcome(schema: Any, target: toolwire.Target) -> dict[str, Any]:
    try:
        result = toolwire.normalize(schema, target=target)
    except toolwire.LimitError as error:
        return {"error": str(error)}
    if not result.changes and result.schema == schema:
        return {}
    changes = sorted({f"{change.code} ({change.effect})" for change in result.changes})
    guidance = {"guidance": result.guidance} if result.guidance else {}
    return {"changes": changes, **guidance, "wire": result.schema}


def _edits(old: Any, new: Any, pointer: str) -> Iterator[list[Any]]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            below = pointer + step_to(key)
            if key not in new:
                yield ["remove", below]
            elif key not in old:
                yield ["set", below, new[key]]
            else:
                yield from _edits(old[key], new[key], below)
    elif isinstance(old, str) and isinstance(new, str) and new != old and new.startswith(old):
        yield ["append", pointer, new.removeprefix(old)]
    elif type(old) is not type(new) or old != new:
        yield ["set", pointer, new]
