"""A run passes only if it exercised all that was asked for."""

import json
import os
import signal
import sys
from dataclasses import replace
from functools import partial

import pytest

from toolwire import get_target
from toolwire_harness.engine import campaign
from toolwire_harness.engine.batches import run_inputs
from toolwire_harness.engine.plan import Plan, asked_of
from toolwire_harness.engine.sources.random_histories import random_history
from toolwire_harness.laws.bench import Bench
from toolwire_harness.reports import github, write_html, write_junit
from toolwire_harness.reports.terminal import print_report
from toolwire_harness.subjects.histories import Repairer
from toolwire_harness.subjects.subject import Ability, in_process
from toolwire_harness.subjects.terms import Terms
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.schema import SchemaTrial
from toolwire_harness.workers.outcome import Declined

LEAN = Effort(instances=9, proof=0).with_extras(0)
TARGET = get_target("openai")
SCHEMA = [SchemaTrial({"type": "object", "properties": {"a": {"type": "string"}}}, TARGET)]
CLOSED = {"additionalProperties": False}
IDENTITY = in_process(lambda schema: schema)
VALIDATOR = f"""{sys.executable} -c 'for _ in open(0): print("{{}}", flush=True)'"""


def raising(error):
    def subject(*_, **__):
        raise error

    return subject


def outcome(subject, inputs=(SCHEMA,), **terms):
    subject = replace(subject, terms=Terms(**terms))
    with Bench(subject, ()) as bench:
        part = run_inputs(bench, Plan((), subject, effort=LEAN), inputs)
    part.report.asked = asked_of(subject)
    return part


@pytest.mark.parametrize("terms", [{}, {"laws": ("widening",)}, {"validator": VALIDATOR}])
def test_a_run_that_exercised_everything_passes(terms):
    assert outcome(replace(IDENTITY, against=IDENTITY), **terms).report.passed


@pytest.mark.parametrize("error", [TimeoutError(), Declined()])
def test_an_old_version_that_never_answers_earns_nothing(error):
    refusing = in_process(lambda schema: schema | {"maxProperties": 0})
    report = outcome(replace(refusing, against=in_process(raising(error))), laws=("widening",)).report
    assert report.inconclusive == "the old version was not exercised: it answered 0 of 1 times"


def test_an_old_version_whose_schemas_cannot_be_read_earns_nothing():
    report = outcome(replace(IDENTITY, against=in_process(lambda schema: schema | {"required": True}))).report
    assert report.inconclusive == "the old version was not exercised: it answered 0 of 1 times"


@pytest.mark.parametrize(
    ("added", "allowed", "passes"),
    [({}, (), True), (CLOSED, (), False), (CLOSED, ("closed-objects",), True)],
)
def test_a_fix_of_a_crash_may_not_bring_the_first_narrowing(added, allowed, passes):
    old = in_process(lambda schema: schema if "properties" in schema else raising(KeyError())())
    new = in_process(lambda schema: schema if "properties" in schema else schema | added)
    bare = [SchemaTrial({"type": "object"}, TARGET, hints=({"a": 1},))]
    report = outcome(replace(new, against=old), [SCHEMA, bare], allowed=allowed).report
    assert (report.findings, report.passed) == ([], passes)


def test_a_subject_that_declines_all_that_needs_work_does_not_pass():
    idle = in_process(lambda schema: schema or raising(Declined())())
    report = outcome(idle, [SCHEMA, [SchemaTrial({}, TARGET)]]).report
    assert (
        report.inconclusive == "the subject was not exercised: of the schemas that needed work, it declined 1"
    )


@pytest.mark.parametrize(("histories", "why"), [(0, "it got no input"), (1, "the subject declined")])
def test_a_schema_subject_does_not_carry_an_idle_history_subject(histories, why):
    declining = partial(Repairer, raising(Declined()))
    both = replace(IDENTITY, can=Ability.SCHEMAS | Ability.HISTORIES, repairer=declining)
    report = outcome(both, [SCHEMA, *[random_history(1)] * histories]).report
    assert report.inconclusive == f"the history subject was not exercised: {why}"


def test_a_subject_that_declines_nearly_everything_does_not_pass():
    picky = in_process(lambda schema: schema or raising(Declined())())
    report = outcome(picky, [SCHEMA, *[[SchemaTrial({}, TARGET)]] * 10]).report
    assert report.inconclusive == "the subject was not exercised: the subject declined"


@pytest.mark.parametrize(("unreadable", "passes"), [(1, True), (3, False)])
def test_a_law_that_could_not_read_most_results_does_not_pass(unreadable, passes):
    garbling = in_process(lambda schema: schema or {"type": "thing"})
    report = outcome(
        garbling, [SCHEMA] * 2 + [[SchemaTrial({}, TARGET)]] * unreadable, laws=("widening",)
    ).report
    assert (report.findings, report.passed) == ([], passes)


def test_a_target_for_which_nothing_was_converted_does_not_pass(tmp_path):
    report = outcome(IDENTITY).report
    report.score("gemini")
    assert report.inconclusive.startswith("the target gemini was not exercised")
    write_junit(report.to_json(), tmp_path / "report")
    assert "toolwire.gemini" not in (tmp_path / "report").read_text()


@pytest.mark.parametrize(("allowed", "laws"), [((), ["necessity"]), (("lost-constraints",), [])])
def test_necessity_alone_also_asks_what_retention_does(allowed, laws):
    bounded = SchemaTrial({"type": "object", "properties": {"a": {"type": "integer", "maximum": 3}}}, TARGET)
    stripping = in_process(lambda schema: schema | {"properties": {"a": {"type": "integer"}}})
    part = outcome(stripping, [[bounded]], laws=("necessity",), allowed=allowed)
    assert [failure.law for failure in part.failures] == laws


def test_a_law_that_cannot_bind_the_subject_does_not_pass(tmp_path):
    report = outcome(IDENTITY, laws=("honesty", "widening")).report
    assert report.inconclusive.startswith("the law honesty was not exercised")
    for write in (write_html, write_junit):
        write(report.to_json(), tmp_path / "report")
        assert "law honesty was not exercised" in (tmp_path / "report").read_text()


def test_a_validator_that_no_law_asks_does_not_pass():
    report = outcome(IDENTITY, laws=("widening",), validator=VALIDATOR).report
    assert report.inconclusive == "the validator was not exercised: nothing reached it"


def test_a_crash_is_reported_whichever_law_was_asked_for():
    part = outcome(in_process(raising(KeyError())), laws=("widening",))
    assert [failure.law for failure in part.failures] == ["totality"]


def test_a_column_that_was_not_checked_says_so(tmp_path):
    stored = outcome(IDENTITY, laws=("widening",)).report.to_json()
    row = json.loads(json.dumps(stored))["scorecard"]["openai"]
    assert (row["refused"], row["narrowed"]) == (None, 0)
    write_html(stored, tmp_path / "report")
    assert "not checked" in (tmp_path / "report").read_text()


def test_every_report_counts_abstentions_by_law_and_reason(tmp_path, capsys):
    report = outcome(IDENTITY, [SCHEMA] * 3, laws=("honesty", "widening")).report
    print_report(report)
    for text in (capsys.readouterr().out, github.summary(report)):
        assert "honesty judged no schemas and abstained on 3: the subject lists no changes (3)" in text
    for write, count in ((write_html, " (3)"), (write_junit, '" value="3"')):
        write(report.to_json(), tmp_path / "report")
        assert (
            f"honesty abstained on schemas: the subject lists no changes{count}"
            in (tmp_path / "report").read_text()
        )


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_run_that_is_stopped_does_not_pass(ending):
    def stop(report):
        if report.counts["accepted_instances"]:
            os.kill(os.getpid(), ending)

    report = campaign.run(Plan((TARGET,), seed=1, corpus=(), effort=LEAN), stop)
    assert (report.passed, report.inconclusive) == (False, "the run did not finish")
