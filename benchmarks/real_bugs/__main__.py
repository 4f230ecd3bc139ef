"""Does the harness find the bugs that other projects fixed? Prints a Markdown table and three shares.

Each bug gets three runs on one core: the release before the fix alone (unaided), that release `--against` the fixed
one (reverted), and the other way round (the fix). A finding shows the bug if it is under one of the bug's laws, the
bug's predicate holds of its schema before the fix, and no longer after it.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.real_bugs.bugs import SETS, Bug
from benchmarks.real_bugs.signs import Seen
from toolwire import get_target
from toolwire_harness.subjects.subject import subject_named

_OFFLINE = ("unshare", "--map-root-user", "--net")
_RUNS = ("unaided", "reverted", "fix")


class Pair:
    """The two releases of one bug."""

    def __init__(self, bug: Bug, work: Path) -> None:
        self.bug = bug
        self.before, self.after = (bug.project.subject(version, work) for version in (bug.before, bug.after))
        self._flags = shlex.split(bug.project.flags)

    def shown_by(self, schemas: list[Any]) -> list[bool]:
        before, after = (self._shows(subject, schemas) for subject in (self.before, self.after))
        return [old and not new for old, new in zip(before, after, strict=True)]

    def _shows(self, subject: str, schemas: list[Any]) -> list[bool]:
        declines = [name for flag, name in pairwise(self._flags) if flag == "--declines-with"]
        shown = []
        with closing(subject_named(subject, timeout=60, declines=declines).normalizer()) as runner:
            for schema in schemas:
                it = runner.run(json.dumps(schema, separators=(",", ":")), get_target("openai"))
                seen = Seen(
                    schema, json.loads(it.wire or "null"), (it.fault or ("", ""))[1], bool(it.mutated)
                )
                shown.append(bool(self.bug.shows(seen)))
        return shown

    def run(self, name: str, more: list[str], report: Path) -> dict[str, Any]:
        subjects = {
            "unaided": ["--subject", self.before],
            "reverted": ["--subject", self.before, "--against", self.after],
            "fix": ["--subject", self.after, "--against", self.before],
        }
        harness = [str(Path(sys.executable).with_name("toolwire-harness")), "differential", "--jobs", "1"]
        with report.with_suffix(".txt").open("w") as log:
            command = [*harness, *subjects[name], *self._flags, *more, "--report", str(report)]
            report.unlink(missing_ok=True)
            status = subprocess.run(command, stdout=log, stderr=log).returncode
        if not report.exists():
            sys.exit(f"The harness wrote no report; see {log.name}")
        return dict(json.loads(report.read_text("utf-8")), status=status)

    def rank(self, report: dict[str, Any]) -> int | None:
        """The place of the first finding that shows the bug. What was passed on counts too, and comes last."""
        findings = report["findings"]
        shown = self.shown_by([finding["schema"] for finding in findings])
        places = (n for n, finding in enumerate(findings) if shown[n] and finding["law"] in self.bug.laws)
        return next((place + 1 for place in places), None)


def measure(pairs: dict[int, Pair], name: str, runs: list[str], more: list[str]) -> None:
    print(
        "| | Package | Before | Bug | Unaided | Reverted | The fix | Schemas |\n|--:|---|---|---|--:|--:|---|--:|"
    )
    good = dict.fromkeys(runs, 0)
    for number, pair in pairs.items():
        cells, schemas = dict.fromkeys(_RUNS, ""), []
        for run in runs:
            report = pair.run(run, more, Path("reports", f"{name}-{number}-{run}.json"))
            count = len(report["findings"])
            schemas.append(f"{report['counts']['schemas']:,}")
            if run == "fix":
                good[run] += report["status"] == 0
                cells[run] = "green" if report["status"] == 0 else f"red, {count}"
            else:
                rank = pair.rank(report)
                good[run] += rank is not None and rank <= (10 if run == "unaided" else 3)
                cells[run] = f"{rank or 'none'} of {count}"
        bug = pair.bug
        row = (
            number,
            bug.project.package,
            bug.before.split("==")[-1],
            bug.words,
            *cells.values(),
            "; ".join(schemas),
        )
        print("|", " | ".join(map(str, row)), "|", flush=True)
    captions = {
        "unaided": "In the first ten, unaided",
        "reverted": "In the first three, reverted",
        "fix": "Fixes green",
    }
    for run, count in good.items():
        print(f"\n{captions[run]}: {count} of {len(pairs)} ({count / len(pairs):.0%})", end="")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `differential`.")
    parser.add_argument("--set", choices=list(SETS), default="held-out")
    parser.add_argument("--bug", type=int, action="append", help="Only the bug of this number in the set.")
    parser.add_argument("--run", choices=_RUNS, action="append")
    parser.add_argument(
        "--check", action="store_true", help="Only try each predicate on the bug's own example."
    )
    parser.add_argument("--work", type=Path, default=Path("build/real-bugs"))
    parser.add_argument("--offline", action="store_true", help=argparse.SUPPRESS)
    given, more = parser.parse_known_args()
    work = given.work.resolve()
    (work / "reports").mkdir(parents=True, exist_ok=True)
    chosen = {n: bug for n, bug in enumerate(SETS[given.set], 1) if not given.bug or n in given.bug}
    pairs = {number: Pair(bug, work) for number, bug in chosen.items()}
    if (
        not given.offline
    ):  # All is installed. The converters get no network, and none of the user's variables.
        again = [*_OFFLINE, sys.executable, "-m", __package__, *sys.argv[1:], "--offline"]
        sys.exit(subprocess.run(again, env={"PATH": os.environ["PATH"], "HOME": str(work)}).returncode)
    os.chdir(work)
    wrong = [
        f"{n}: {pair.bug.words}" for n, pair in pairs.items() if pair.shown_by([pair.bug.example]) != [True]
    ]
    if wrong:
        sys.exit("These predicates do not tell the two releases apart:\n" + "\n".join(wrong))
    if not given.check:
        measure(pairs, given.set, given.run or list(_RUNS), more or ["--seconds", "20", "--seed", "1"])


if __name__ == "__main__":
    main()
