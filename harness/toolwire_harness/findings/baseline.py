"""The file that holds the findings that a project knows of."""

import shlex
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from toolwire import InputError
from toolwire.jsonio.files import read_json
from toolwire_harness.corpus.storage import check_version, member, one_line, write_atomically
from toolwire_harness.findings.finding import finding_id
from toolwire_harness.subjects.terms import KnownFinding

_FORMAT_VERSION = 2


def read_baseline(path: Path) -> dict[str, KnownFinding]:
    """A project that has no such file yet knows of no finding."""
    if not path.exists():
        return {}
    content = read_json(path)
    if not isinstance(content, dict) or content.get("kind") != "baseline":
        raise InputError(f"{path} is not a baseline, as --update-baseline writes one")
    check_version(content.get("format_version"), _FORMAT_VERSION, path)
    # Format 1 has `failures`, which keep no case.
    rows = (
        *_rows(content, "failures", ("law", "cause"), path),
        *_rows(content, "findings", KnownFinding._fields, path),
    )
    return _by_id(KnownFinding(*row) for row in rows)


def _rows(content: dict[str, Any], key: str, names: Iterable[str], path: Path) -> Iterable[list[str]]:
    for number, entry in enumerate(member(content, key, list, path, []), 1):
        if not isinstance(entry, dict):
            raise InputError(f"{path}: entry {number} of {key!r} is not an object")
        yield [member(entry, name, str, f"{path}, entry {number} of {key!r}") for name in names]


def _by_id(findings: Iterable[KnownFinding]) -> dict[str, KnownFinding]:
    return {finding_id(finding.law, finding.cause): finding for finding in findings}


def known_finding(finding: dict[str, Any], place: str) -> KnownFinding:
    """From a finding's JSON form, whose `reproduce` line ends in its case."""
    law, cause, line = (member(finding, name, str, place) for name in ("law", "cause", "reproduce"))
    try:
        return KnownFinding(law, cause, shlex.split(line)[-1])
    except (ValueError, IndexError):
        raise InputError(f"{place}: 'reproduce' holds no case") from None


def update_baseline(path: Path, found: Iterable[KnownFinding], mended: Collection[str]) -> list[str]:
    """Add findings and take out the `mended` ids, and say which. All else stays as it was."""
    old, new = read_baseline(path), _by_id(found)
    findings = {id: it for id, it in old.items() if id in new or id not in mended}
    findings |= {id: it for id, it in new.items() if id not in old or not old[id].case}
    if findings != old or not path.exists():
        rows = ",".join(f"\n  {one_line({'id': id, **findings[id]._asdict()})}" for id in sorted(findings))
        write_atomically(
            path, f'{{"format_version": {_FORMAT_VERSION}, "kind": "baseline", "findings": [{rows}\n]}}\n'
        )
    return [
        f"{'now known' if id in findings else 'mended'}: {id} {it.law}, {it.cause}"
        for id, it in sorted((old | findings).items())
        if (id in findings) != (id in old)
    ]
