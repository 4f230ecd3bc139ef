"""Each lost name, bound and member occurs in the words, and no number or name in the words is made up.

How the words are phrased is for the pins to hold.
"""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.laws.law import Abstention, Law, Problem, Remark
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import CUT, SHORT_OF_ROOM, Losses, losses_of
from toolwire_harness.laws.schema.necessity import lost_annotations
from toolwire_harness.laws.schema.retention import is_beyond_cuts, lost_descriptions
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.laws.schema.statements import NUMBER, false_statements
from toolwire_harness.laws.schema.words import Words, as_json, one_line
from toolwire_harness.oracles.losses.leaks import Constraint, Leak, is_cause
from toolwire_harness.oracles.losses.visits import Visit, count_unions, is_cancelled
from toolwire_harness.spec.drafts import KEYWORDS_OF_KIND, UNIONS, types_of

# Past these lengths, words may be cut short: of one keyword, and of a schema of which whole parts are in words.
_LONGEST_VALUE, _LONGEST_SCHEMA = 150, 2_000
_LISTING = {"enum", "const"}
# For a keyword that has no value to quote, what any wording of it has.
_SIGNS = {
    "not": r"\bnot\b|nothing|no value",
    "if": r"\bif\b",
    "contains": r"contain|matching",
    "pattern": r"matching",  # It may have been respelled for the target.
    "uniqueItems": r"repeat|unique",
    "oneOf": r"exactly one|must match|\bor\b",
    "propertyNames": r"names",
    **dict.fromkeys(("additionalProperties", "unevaluatedProperties"), r"no other|no fields|variants"),
    **dict.fromkeys(("items", "unevaluatedItems"), r"no other|no value|at most"),
}


def _check(facts: SchemaFacts) -> Iterator[Remark]:
    if not facts.changed:
        return
    losses, target = losses_of(facts), facts.trial.target
    if not facts.wire.flaw:
        yield from false_statements(facts, losses)
    if isinstance(losses, Abstention):
        yield losses
    elif losses.pressure.on_bytes(target) or losses.pressure.on_recursion(target):
        yield SHORT_OF_ROOM if losses.pressure.on_bytes(target) else CUT
        yield from _unsaid_at_root(losses)
    else:
        if is_cut := losses.pressure.on_parts(target):
            yield CUT
        problems = [*(_unsaid_at_root if is_cut else _unsaid_names)(losses), *_unsaid(losses, is_cut)]
        yield from {problem.cause: problem for problem in problems}.values()


def _unsaid_at_root(losses: Losses) -> Iterator[Problem]:
    """The guidance is no part of the schema, so it has room for the root's names under any limit."""
    is_cut_short = re.search(r"…|and \d+ more", losses.words.prose)
    for name, field in losses.original.index.root.get("properties", {}).items():
        if field is not False and not is_cut_short and not losses.words.names(name):
            yield Problem("name", f"The parameter {name!r} is left out, and not restated.")
            return


def _has_room(losses: Losses, visit: Visit) -> bool:
    """Far inside a part that is in words, they may have run out of room."""
    is_in_words = visit.slot == "properties" or not losses.words.places.at(visit.path)
    is_short = losses.pressure.bytes < _LONGEST_SCHEMA and "…" not in losses.words.prose
    return bool(visit.homes) or (is_in_words and is_short)


def _unsaid_names(losses: Losses) -> Iterator[Problem]:
    for visit, name in losses.undeclared():
        is_owed = _has_room(losses, visit) or (visit.parent and visit.parent.homes)
        if is_owed and not losses.words.names(name):
            yield Problem("name", f"The parameter {name!r} is left out, and not restated.")


def _unsaid(losses: Losses, is_cut: bool) -> Iterator[Problem]:
    """Where parts may be cut, only a plain parameter of the root is judged."""
    words = losses.words

    def is_judged(visit: Visit) -> bool:
        return not is_cut or is_beyond_cuts(visit)

    for visit, node in lost_descriptions(losses):
        # Of several nodes that declare one parameter, any may speak for it.
        is_own = node is visit.nodes[0] and visit.parent and count_unions(visit.parent.nodes) <= 1
        is_parameters = len(visit.path) == 1 and visit.slot == "properties" and is_own
        is_owed = is_parameters or (visit.homes and any(node is it for it in visit.binding))
        if is_owed and is_judged(visit) and one_line(node["description"])[:_LONGEST_VALUE] not in words.prose:
            yield Problem("description", f"This description is gone: {node['description'][:100]!r}")
    for _, part in () if is_cut else lost_annotations(losses):
        for keyword in part.keys() & {"default", "format"}:
            if not _quotes(words, part[keyword]):
                yield Problem(keyword, f"This is lost, and not restated: {dumps(part)[:200]}")
    for leak in (it for it in losses.leaks if is_judged(it.visit) and _has_room(losses, it.visit)):
        # A value that breaks a branch's keyword breaks its union too.
        broken = [it for it in leak.broken if it.keyword not in UNIONS] or leak.broken
        if _is_said(losses, leak, broken):
            continue
        if is_cause(losses.original, leak, broken) and losses.confirms(leak):
            message = f"This is lost, and not restated: {dumps(broken[0].part)[:300]}"
            yield Problem(broken[0].keyword, message, clone(leak.witness))


def _is_said(losses: Losses, leak: Leak, broken: list[Constraint]) -> bool:
    """Whether the wire schema or its words tell the model of one of these constraints."""
    words, visit, keywords = losses.words, leak.visit, {it.keyword for it in broken}
    if losses.is_still_said(leak) or any(_restates(words, it) for it in broken):
        return True
    if _stands_for_other_names(visit):
        return True
    # What is lost inside `not`, `if` and their like is restated there, where no visit leads.
    holders = {it.keyword for it in broken if isinstance(it.part[it.keyword], dict)}
    if any(not holders.isdisjoint(node) for node in words.places.at(visit.path)):
        return True
    # To list a value's members says all there is to say of it.
    is_listed = keywords.isdisjoint(_LISTING) and any(not _LISTING.isdisjoint(node) for node in visit.nodes)
    if is_listed and _quotes(words, visit.value):
        return True
    return not visit.path and "oneOf" in keywords and is_cancelled(losses.original.index)


def _stands_for_other_names(visit: Visit) -> bool:
    """Whether the wire schema still has the `additionalProperties` that led here, and only declares the name."""
    while visit.parent and not visit.parent.homes:
        visit = visit.parent
    is_declared = visit.slot == "additionalProperties" and not visit.homes
    homes = visit.parent.homes if is_declared and visit.parent else ()
    return any(isinstance(home.get("additionalProperties"), dict) for home in homes)


def _restates(words: Words, constraint: Constraint) -> bool:
    node, keyword, part = constraint
    value = part[keyword]
    if keyword in _SIGNS:
        return bool(re.search(_SIGNS[keyword], words.prose, re.IGNORECASE))
    if keyword == "required":
        return _requires(words, value[0])
    if keyword == "type":
        # A parameter of which nothing more is said is a string.
        return any(kind in words.prose.lower() or kind == "string" for kind in types_of(node))
    if keyword == "enum":
        return len(as_json(value)) > _LONGEST_VALUE or any(_quotes(words, member) for member in value)
    if keyword in ("dependentRequired", "dependentSchemas"):
        return any(map(words.mentions, value))
    if keyword in KEYWORDS_OF_KIND["number"] and (
        value % 1 or node.get(keyword) != value or "excl" in keyword
    ):
        # On an integer, such a bound may have become inclusive and whole.
        return any(_quotes(words, near) for near in (value, math.floor(value - 0.1), math.ceil(value + 0.1)))
    return keyword == "anyOf" or _quotes(words, value)


def _requires(words: Words, name: str) -> bool:
    """Whether the name is among those that the words require, or is listed without a mark that it is optional."""
    if not re.fullmatch(r"\w{1,100}", name):
        return words.mentions(name)
    in_a_list = rf"(?i:require[sd]):? (?:(?!optional:|\(\d+\) ).)*?\b{name}\b"
    return bool(re.search(rf"{in_a_list}|- {name} .*\((?:required|as )|[{{ ]{name}:", words.prose))


def _quotes(words: Words, value: Any) -> bool:
    if isinstance(value, int | float) and not isinstance(value, bool):
        numbers = NUMBER.findall(re.sub(r"\(\d+\) ", "", words.prose))  # not those of a list's items
        return float(value) in map(float, numbers)
    spellings = (as_json(value), value) if isinstance(value, str) else (as_json(value),)
    return any(one_line(text)[:_LONGEST_VALUE] in words.prose for text in spellings)


LAW = Law(
    "guidance",
    _check,
    shrink_schema,
    partial(store_schema, witness_as="near_misses"),
    witness="The original rejects this argument, and neither the wire schema nor its words do",
    opt_in=True,
)
