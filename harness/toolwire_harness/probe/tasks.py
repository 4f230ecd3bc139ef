"""The three things that the probe does: learn a target, check one, and explain a refused request."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from toolwire import InputError
from toolwire_harness.corpus import bundled_corpus, load_cases
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.table import random_schema
from toolwire_harness.probe.cases import NO_RULES, Case, Feature, objections, rewritten
from toolwire_harness.probe.evidence import Refusal
from toolwire_harness.probe.formats import FORMATS, GROUP, MADE_UP, Format, definition_in
from toolwire_harness.probe.inquiry import Inquiry
from toolwire_harness.probe.questions import families, history_questions, tool_questions
from toolwire_harness.probe.rules import SETTINGS, objects, target_of, value_of, with_values
from toolwire_harness.spec.envelopes import members

_GENERATED, _LONGEST_GENERATED = 40, 2000
_RESERVE = 45  # requests; enough to shrink and confirm one more refusal, and to send the real tools again
# These ask for output, or have the provider call other servers.
_LEFT_OUT = (
    *("model", "tools", "stream", "stream_options", "n", "background", "mcp_servers", "web_search_options"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens"),
)


@cache
def real_tools(format: str, corpus: Path | None = None) -> list[Case]:
    """The corpus's tools, smallest first. Each keeps its name, with a number to tell equal ones apart."""
    cases = enumerate(load_cases([corpus or bundled_corpus() / "captured"]))
    tools = (FORMATS[format].tool(it.schema, f"{it.name.rpartition('/')[2]}{number}") for number, it in cases)
    return sorted((Case(format, [tool]) for tool in tools), key=lambda case: len(case.text))


def questions(format: Format) -> list[Case]:
    return [*tool_questions(format), *history_questions(format)]


def _varied(cases: Sequence[Case]) -> list[Case]:
    """Those that show something which the ones before them do not."""
    seen: set[Feature] = set()
    varied = []
    for case in cases:
        if not case.features <= seen:
            seen |= case.features
            varied.append(case)
    return varied


def _generated(format: Format) -> list[Case]:
    schemas = (random_schema(Dice.seeded(MADE_UP, number), malformed=0) for number in range(_GENERATED))
    cases = (Case(format.name, [format.tool(it, f"{MADE_UP}{n}")]) for n, it in enumerate(schemas))
    return [case for case in cases if len(case.text) <= _LONGEST_GENERATED]


def learn(inquiry: Inquiry, real: Sequence[Case]) -> None:
    """Add to the target until the endpoint takes whatever is rewritten for it."""
    format, tell = inquiry.endpoint.format, inquiry.endpoint.tell
    count, *sizes = families(format)
    varied = _varied(real)
    tell("asking about keywords, shapes and names")
    inquiry.measure(count)
    inquiry.settle(tool_questions(format))
    tell("asking about histories")
    inquiry.settle(list(history_questions(format)))
    tell("measuring limits")
    for family in sizes:
        inquiry.measure(family)
    tell(f"verifying with {len(varied)} real tools")
    _challenge_rules(inquiry)
    inquiry.settle(varied, is_real=True)
    tell("verifying with generated tools")
    inquiry.settle(_generated(format), reserve=_RESERVE)
    if inquiry.endpoint.left <= _RESERVE:
        inquiry.notes.append("Too few requests were left to send every generated tool.")
    inquiry.settle(varied, is_real=True)


def _challenge_rules(inquiry: Inquiry) -> None:
    """A rule that changes real tools unlike any that was refused has to be right about those too."""
    challenged = set()
    while rule := next((rule for rule in inquiry.fit.rules if rule not in challenged), None):
        challenged.add(rule)
        others = target_of(inquiry.evidence.base, [it for it in inquiry.fit.rules if it != rule])
        if not inquiry.evidence.contradiction(rule) and not rule.setting.startswith("max_"):
            changed = inquiry.evidence.needlessly_changed(rule)
            wires = (rewritten(case, others) for case in changed[:: len(changed) // 2 + 1])
            inquiry.challenge(wire for wire in wires if len(changed) > 2 and objects(rule, wire))


def needless_rules(inquiry: Inquiry, found: dict[str, Case]) -> None:
    """Put into `found` each setting of the base target with a case that only it objects to, and that is taken."""
    base, format = inquiry.evidence.base, inquiry.endpoint.format
    limits = [(it, value_of(base, it.setting)) for it in families(format)]
    cases = questions(format) + [
        it.case(size + 1) for it, size in limits if type(size) is int and size < it.most
    ]
    objected = [case for case in cases if objections(case, base) and not objections(case, NO_RULES)]
    for name in [name for name in SETTINGS if value_of(base, name)]:
        try:
            without = with_values(inquiry.fit.target, {name: SETTINGS[name].default})
        except InputError:
            continue
        # One case for each thing that the setting has to say, such as each keyword that it refuses.
        own = {
            _complaint(case, inquiry): case for case in reversed(objected) if not objections(case, without)
        }
        for case in reversed(own.values()):
            if inquiry.accepts(case):
                found[name] = case
                break


def _complaint(case: Case, inquiry: Inquiry) -> str:
    return min(objections(case, inquiry.evidence.base)).message.split(": ", 1)[-1]


def request_case(body: Any, format: Format) -> tuple[Case, int]:
    """The user's request as a case, and the number of tools left out because the provider itself would run them."""
    if not isinstance(body, dict) or not isinstance(messages := body.get(format.messages_key), list | str):
        raise InputError(f"a request in the format {format.name} is an object with `{format.messages_key}`")
    if not isinstance(listed := body.get("tools") or [], list):
        raise InputError("the request's `tools` is not a list")
    if format.name == "gemini":
        listed = [{GROUP: [it]} if "name" in definition_in(it) else it for it in members(listed)]
    tools = [tool for tool in listed if _is_run_by_the_caller(tool)]
    fields = {key: value for key, value in body.items() if key not in (*_LEFT_OUT, format.messages_key)}
    messages = [format.text("user", messages)] if isinstance(messages, str) else messages
    return Case(format.name, tools, messages, fields), len(listed) - len(tools)


def _is_run_by_the_caller(tool: Any) -> bool:
    if not isinstance(tool, dict):
        return True
    return tool.get("type") in ("function", "custom", "namespace") or (
        "type" not in tool and "name" in definition_in(tool)
    )


def explain(inquiry: Inquiry, request: Case) -> bool:
    """Find each cause of the request's refusal. Say whether it is taken once it is rewritten for them."""
    sent, tried = request, set()
    while not inquiry.accepts(sent):
        tried.add(sent)
        refusal = _cause(inquiry, sent)
        inquiry.confirm()
        if refusal and refusal not in inquiry.evidence.refusals:
            continue
        if (sent := rewritten(request, inquiry.fit.target)) in tried or inquiry.fit.unexplained:
            return False
    return True


def _cause(inquiry: Inquiry, request: Case) -> Refusal | None:
    tools = [Case(request.format, [tool]) for tool in request.tools]
    if not tools or inquiry.accepts(*tools):
        return inquiry.learn_from(request, is_real=True)
    if (at := inquiry.culprit(tools)) is None:
        before = inquiry.fit.target
        inquiry.measure(families(inquiry.endpoint.format)[0]._replace(most=len(tools)))
        is_found = inquiry.fit.target != before
        return (
            None if is_found else inquiry.learn_from(replace(request, messages=[], fields={}), is_real=True)
        )
    refusal = inquiry.learn_from(tools[at], is_real=True)
    # The plainest use of a keyword tells whether the keyword is refused, or only its value or its place.
    for keyword in refusal.case.keywords - {feature[0] for feature in inquiry.evidence.seen}:
        plainest = next((case for case in inquiry.evidence.questions if keyword in case.keywords), None)
        is_settled = all(
            it.setting == "refused_keywords" for it in inquiry.fit.rules if objects(it, refusal.case)
        )
        if plainest and not is_settled and not inquiry.accepts(plainest):
            inquiry.learn_from(plainest, is_real=False)
    return refusal
