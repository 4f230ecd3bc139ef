import shlex
import sys

import pytest

from toolwire import InputError
from toolwire_harness.corpus import Case
from toolwire_harness.studies.converters import grading
from toolwire_harness.studies.converters.grading import Entrant, entrants, schemas_row
from toolwire_harness.studies.converters.installing import CONVERTERS
from toolwire_harness.subjects.subject import subject_named

CLOSES_OBJECTS = """
import json, sys
for line in sys.stdin:
    schema = json.loads(line) | {"additionalProperties": False}
    print(json.dumps({"error": "no"} if "title" in schema else {"schema": schema}), flush=True)
"""
CLOSED = {"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": False}


def entrant(program):
    return Entrant("moonshot", "demo 1.0", subject_named(command=shlex.join([sys.executable, "-c", program])))


def test_a_row_counts_each_kind_of_fault():
    cases = [
        Case("fine", CLOSED),
        Case("narrowed", CLOSED | {"additionalProperties": True}),
        Case("refused", CLOSED | {"properties": {"a": {"enum": ["x"]}}}),
        Case("crashed", CLOSED | {"title": "T"}),
    ]
    closer = entrant(CLOSES_OBJECTS)
    assert schemas_row(closer, cases) == "| moonshot | demo 1.0 | 1 | 1 | 1 | 1 | 0 | 100.00% |"


def test_a_broken_adapter_gets_no_grade():
    with pytest.raises(InputError, match="does not run"):
        schemas_row(entrant("import absent"), [Case("fine", CLOSED)])


def test_every_converter_runs_without_network_or_environment(tmp_path):
    commands = [
        it.subject.name for it in entrants(CONVERTERS, tmp_path) if "--subject-cmd" in it.subject.arguments
    ]
    assert len(commands) == sum(len(converter.targets) for converter in CONVERTERS)
    assert all(command.startswith("unshare --map-root-user --net env -i ") for command in commands)


def test_a_converter_is_allowed_its_deliberate_narrowings(tmp_path):
    allowed = {it.name.split()[0]: it.subject.terms.allowed for it in entrants(CONVERTERS, tmp_path)}
    assert (allowed["kosong"], allowed["toolwire"]) == (("guessed-types",), ())


def test_a_history_row_counts_the_histories_that_break_each_law(tmp_path):
    trials = grading.damaged_histories(10)
    unrepaired, own = (grading.histories_row(*repair, trials) for repair in grading.repairs([], tmp_path))
    assert own == "| toolwire | 0 | 0 | 0 |"
    assert int(unrepaired.split("|")[2]) > 0
