"""The laws on generated and stored histories, and planted bugs that show that each can fail."""

import json
import shlex
from dataclasses import replace
from itertools import count

import pytest

import toolwire
from tests.history.messages import NOTE, calls, tool, user
from tests.providers import CHAT, MESSAGES, RESPONSES, cloud_rules, history_refusal
from toolwire_harness.corpus import bundled_corpus, load_history_cases, save_history_case
from toolwire_harness.engine import campaign
from toolwire_harness.engine.batches import run_inputs
from toolwire_harness.engine.plan import Plan
from toolwire_harness.engine.replay import read_trial, replay
from toolwire_harness.engine.sources.corpus import HISTORY_CASES
from toolwire_harness.engine.sources.random_histories import random_history
from toolwire_harness.laws.bench import Bench
from toolwire_harness.laws.kinds import facts_of, failures
from toolwire_harness.oracles.history.formats import FORMATS
from toolwire_harness.spec.history import CACHE_MARK, PAIR, items
from toolwire_harness.subjects.histories import Repairer
from toolwire_harness.subjects.subject import TOOLWIRE
from toolwire_harness.trials.effort import Effort
from toolwire_harness.trials.history import HistoryTrial

ROUTES = {"openai-chat": CHAT, "anthropic": MESSAGES, "openai-responses": RESPONSES}


def broken_laws(trial, repairer=Repairer()):  # noqa: B008
    return {failure.law for failure in failures(facts_of(Bench(subject(repairer)), trial, Effort()))}


def subject(repairer):
    return replace(TOOLWIRE, repairer=lambda: repairer)


@pytest.mark.parametrize("batch", range(4))
def test_generated_histories_keep_the_laws(batch):
    inputs = map(random_history, range(batch * 150, batch * 150 + 150))
    part = run_inputs(Bench(TOOLWIRE), Plan(()), inputs)
    assert (part.failures, part.report.counts["histories"]) == ([], 150)


@pytest.mark.parametrize("case", load_history_cases(None), ids=lambda case: case.name)
def test_regression(case):
    (trial,) = HISTORY_CASES.trials(Plan(()), case)
    assert broken_laws(trial) == set()


def refusal(trial, messages):
    body = {"messages": messages, "input": messages, "contents": messages}
    if trial.format in ROUTES:
        return history_refusal(ROUTES[trial.format], body, trial.target and trial.target.name)
    rules = cloud_rules.gemini if trial.format == "gemini" else cloud_rules.converse
    return next(rules(body | {"toolConfig": {}}), None)


def test_the_loopback_providers_take_every_strict_repair():
    refused = 0
    for seed in range(1500):
        valid, trial = random_history(seed)
        if not valid.valid:  # These providers know only the common kinds of call.
            continue
        trial = replace(trial, continued=False)
        repaired = toolwire.repair_history(trial.messages, strict=True, **trial.options).messages
        assert refusal(trial, repaired) is None, seed
        refused += repaired != trial.messages
    assert refused > 300


def test_the_damage_draws_every_kind_of_violation():
    trials = (random_history(seed)[1] for seed in range(1500))
    assert {v.code for t in trials for v in toolwire.check_history(t.messages, **t.options)} == {
        *(f"{kind}-result" for kind in ("displaced", "early", "orphaned", "duplicate", "missing")),
        *("illegal-id", "repeated-id", "repeated-item-id", "arguments", "result-content", "result-type"),
        *(
            "empty-calls",
            "blank-content",
            "developer-role",
            "empty-message",
            "blank-text",
            "unsigned-thinking",
            "stranded-reasoning",
            "role-order",
            "missing-name",
            "unprompted-call",
        ),
    }


def test_a_history_with_calls_cannot_be_read_in_another_format():
    trials = [trial for seed in range(60) for trial in random_history(seed) if items(trial.messages, "call")]
    assert {trial.format for trial in trials} == FORMATS.keys()
    for trial in trials:
        for format in FORMATS.keys() - {trial.format}:
            with pytest.raises(toolwire.InputError):
                toolwire.check_history(trial.messages, format=format)


def afterwards(edit):
    """A repair that is right, and then edits a copy of any history that it had to change."""

    def repair(messages, **options):
        result = toolwire.repair_history(messages, **options)
        if not (result.changes and options.get("strict")):
            return result
        edited = json.loads(json.dumps(result.messages))
        edit(edited, result.changes)
        return replace(result, messages=edited)

    return Repairer(repair=repair)


def drop_first(kind):
    def edit(messages, changes):
        for item in items(messages, kind)[:1]:
            del item.container[item.position()]

    return afterwards(edit)


def swap_results(messages, changes):
    for one, other in zip(*[iter(items(messages, "result"))] * 2, strict=False):
        one.value[one.id_field], other.value[other.id_field] = other.id, one.id


def strip_unknown_fields(messages, changes):
    for item in items(messages):
        item.value.pop("x_trace", None)


def strip_cache_marks(messages, changes):
    for item in items(messages):
        item.value.pop(CACHE_MARK, None)


def drop_notes(messages, changes):
    messages[:] = [message for message in messages if message != NOTE]


def quote_orphans(messages, changes):
    messages += [user(json.dumps(change.removed)) for change in changes if change.code == "dropped-orphan"]


def stamp(messages, changes, clock=count()):  # noqa: B008 - the shared counter is the bug
    messages.append(user(f"Repair {next(clock)}."))


def never_strict(messages, strict=False, **options):
    return toolwire.repair_history(messages, **options)


def only_strict(messages, **options):
    result = toolwire.repair_history(messages, **options)
    return result if options.get("strict") else replace(result, messages=list(messages), changes=())


def always_strict(messages, strict=False, **options):
    return toolwire.repair_history(messages, strict=True, **options)


def ignoring(name):
    return Repairer(
        repair=lambda messages, **options: toolwire.repair_history(messages, **{**options, name: None})
    )


def silent(messages, **options):
    result = toolwire.repair_history(messages, **options)
    return replace(result, changes=[replace(change, removed=None) for change in result.changes])


def in_place(messages, **options):
    result = toolwire.repair_history(messages, **options)
    messages[:] = result.messages
    return result


def resend_twice(send, messages, **options):
    return toolwire.send_with_recovery(
        lambda m: toolwire.send_with_recovery(send, m, **options), messages, **options
    )


def never_resend(send, messages, **options):
    return send(toolwire.repair_history(messages, **options).messages)


def resend_on_anything(send, messages, **options):
    def mislabelled(history):
        try:
            return send(history)
        except Exception as error:
            error.status_code = 400
            raise

    return toolwire.send_with_recovery(mislabelled, messages, **options)


def rename_everything(messages, changes):
    for item in items(messages, "call", "result"):
        item.value[item.id_field] = str(item.id).swapcase()


PLANTED = {
    "renames legal ids": ("necessity", afterwards(rename_everything)),
    "adds a needless message": (
        "necessity",
        afterwards(lambda messages, _: messages.extend([user(), user()])),
    ),
    "never strict": ("validity", Repairer(repair=never_strict)),
    "moves nothing unless strict": ("validity", Repairer(repair=only_strict)),
    "ignores the target": ("validity", ignoring("target")),
    "crashes": ("validity", Repairer(repair=lambda messages, **options: messages[99])),
    "always strict": ("preservation", Repairer(repair=always_strict)),
    "ignores continued": ("preservation", ignoring("continued")),
    "drops a message": ("preservation", drop_first("message")),
    "drops a call": ("preservation", drop_first("call")),
    "drops signed thinking": ("preservation", drop_first("signed")),
    "swaps results": ("preservation", afterwards(swap_results)),
    "strips unknown fields": ("preservation", afterwards(strip_unknown_fields)),
    "loses a cache mark": ("preservation", afterwards(strip_cache_marks)),
    "drops an orphan without a word": ("preservation", afterwards(drop_notes)),
    "turns orphans into user text": ("preservation", afterwards(quote_orphans)),
    "does not record what it drops": ("preservation", Repairer(repair=silent)),
    "differs from run to run": ("stability", afterwards(stamp)),
    "works in place": ("stability", Repairer(repair=in_place)),
    "resends twice": ("one-shot", Repairer(send=resend_twice)),
    "never resends": ("one-shot", Repairer(send=never_resend)),
    "resends on any status": ("one-shot", Repairer(send=resend_on_anything)),
}


@pytest.mark.parametrize(("law", "repairer"), PLANTED.values(), ids=PLANTED)
def test_a_planted_bug_is_caught_and_shrunk(law, repairer):
    trial = next(
        trial for seed in range(500) for trial in random_history(seed) if law in broken_laws(trial, repairer)
    )
    findings = {finding.law: finding for finding in replay([trial], subject(repairer)).findings}
    assert "harness" not in findings
    assert len(findings[law].messages) <= 5
    assert json.loads(json.dumps(findings[law].to_json())).keys() >= {
        "target",
        "format",
        "continued",
        "message",
        "origin",
    }
    assert law in broken_laws(read_trial(shlex.split(findings[law].reproduce)[-1]), repairer)


def test_a_stored_history_is_replayed_with_the_text_that_it_must_keep(tmp_path):
    save_history_case(tmp_path, [user(), tool("a", "stale")], format="openai-chat", must_keep=["stale"])
    report = campaign.run(Plan((), schemas=0, corpus=(tmp_path,)))
    (finding,) = report.findings
    assert (report.counts["histories"], finding.law, finding.messages) == (
        1,
        "preservation",
        [tool("a", "stale")],
    )
    assert len(load_history_cases([bundled_corpus()])) >= 24


def marked(message, pair):
    (message["tool_calls"][0] if "tool_calls" in message else message)[PAIR] = pair
    return message


ASK, NO, YES = marked(calls("ask:0"), 1), marked(tool("ask:0", "No"), 1), marked(tool("ask:0", "Yes"), 2)


@pytest.mark.parametrize(
    ("given", "objection"),
    [
        ([ASK, NO, {"role": "assistant", "content": "I will not."}, YES], "had its own"),
        ([YES, user(), ASK], "older"),
        ([ASK, user(), YES | {"name": "other"}], "another tool"),
    ],
)
def test_a_result_that_goes_to_another_call_is_caught(given, objection):
    wrong = next(message for message in given if message.get("content") == "Yes")
    result = toolwire.RepairResult([ASK, wrong], ())
    bench = Bench(subject(Repairer(repair=lambda messages, **options: result)), ())
    found = failures(facts_of(bench, HistoryTrial(given, "openai-chat"), Effort()), ["preservation"])
    assert any("did not produce it" in it.message and objection in it.message for it in found)
    assert broken_laws(HistoryTrial(given, "openai-chat")) == set()


@pytest.mark.parametrize("call_id", ["call_1", "7", "call007", "call_2_pay", "functions.pay:3"])
def test_an_older_result_under_a_counted_id_is_not_the_new_calls(call_id):
    old, new = marked(tool(call_id, "Paid."), 1), marked(calls(call_id), 2)
    result = toolwire.RepairResult([new, old], ())
    trial = HistoryTrial([old, new], "openai-chat")
    assert "preservation" in broken_laws(trial, Repairer(repair=lambda messages, **options: result))
    assert broken_laws(trial) == set()


RANDOM = "wWERRIQ2K"
CALL, REAL = marked(calls(RANDOM), 1), marked(tool(RANDOM, "Paid."), 1)
ABORTED = marked(tool(RANDOM, "Tool execution was aborted."), 1)


def answering(normal, strict):
    def repair(messages, **options):
        return toolwire.RepairResult(strict if options.get("strict") else normal, ())

    return Repairer(repair=repair)


def objections(given, format, repairer, law):
    facts = facts_of(Bench(subject(repairer), ()), HistoryTrial(given, format), Effort())
    return " ".join(failure.message for failure in failures(facts, [law]))


def test_an_early_result_must_not_give_way_to_a_stand_in():
    given = [user(), REAL, CALL, ABORTED]
    careless = answering(given, [user(), CALL, ABORTED])
    assert "no longer answers its call" in objections(given, "openai-chat", careless, "preservation")
    assert broken_laws(HistoryTrial(given, "openai-chat")) == set()


def test_the_fields_of_a_message_travel_with_its_result():
    call = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "pay", "input": {}}]}
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Paid."}]}
    given = [user(), call, user(), result | {"x_trace": "trace 1."}]
    assert broken_laws(HistoryTrial(given, "anthropic")) == set()
    change = replace(toolwire.repair_history(given, format="anthropic").changes[0], removed=given[-1])
    bare = toolwire.RepairResult([user(), call, result, user()], (change,))
    careless = Repairer(repair=lambda messages, **options: bare)
    assert "field was lost" in objections(given, "anthropic", careless, "preservation")


def test_a_gateway_that_resends_after_any_error_is_caught(monkeypatch):
    monkeypatch.setattr("toolwire.gateway.exchange.may_be_mended", lambda *_: True)
    assert broken_laws(HistoryTrial([user(), tool("a")], "openai-chat")) == {"one-shot"}


def test_a_resend_that_parts_a_result_from_its_nameless_call_is_caught(monkeypatch):
    call = {"functionCall": {"id": "eMjirOMjt", "name": "", "args": {}}, PAIR: 1}
    result = {"functionResponse": {"name": "look", "response": {"result": "output 2."}}, PAIR: 1}
    trial = HistoryTrial([{"role": "model", "parts": [call]}, {"role": "user", "parts": [result]}], "gemini")
    assert broken_laws(trial) == set()
    monkeypatch.setattr("toolwire.gateway.offers.Toolbox.wire_name", lambda _, name: name or "tool")
    assert broken_laws(trial) == {"preservation"}


@pytest.mark.parametrize("edit", [lambda found: found[1:], lambda found: found * 2], ids=["lax", "strict"])
def test_a_checker_that_disagrees_with_the_reference_is_caught(monkeypatch, edit):
    check = toolwire.check_history
    monkeypatch.setattr(toolwire, "check_history", lambda *given, **options: edit(check(*given, **options)))
    assert broken_laws(HistoryTrial([user(), tool("a")], "openai-chat")) == {"validity"}
