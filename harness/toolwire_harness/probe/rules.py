"""The rules that might explain a refusal, and the target that a list of them makes.

The checker is the only reader of a setting's meaning here: a rule explains a case if a target with only that rule
objects to it. So a new setting that is on or off is learnt with no change to this file.
"""

import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple

from toolwire import InputError, Target
from toolwire.targets.history_rules import SETTINGS as HISTORY_SETTINGS
from toolwire.targets.profile import RULE_SETTINGS
from toolwire.targets.settings import Source
from toolwire.targets.spelling import KNOWN_KEYWORDS
from toolwire_harness.probe.cases import NO_RULES, Case, objections
from toolwire_harness.probe.formats import MADE_UP, definition_in
from toolwire_harness.probe.questions import NUMBER_FORMATS, STRING_FORMATS

HISTORY = "history."
SETTINGS = dict(RULE_SETTINGS) | {HISTORY + name: setting for name, setting in HISTORY_SETTINGS.items()}
SIZES = (
    "max_nesting",
    "max_depth",
    "max_enum_members",
    "max_union_members",
    "max_properties",
    "max_paths",
    "max_bytes",
)
_NAME_PATTERNS = ("top_level_name_pattern", "property_name_pattern")
_USUAL_NAMES = ("[^0-9].*", "[^_].*", "[A-Za-z0-9_.-]+", "[A-Za-z0-9_-]+", "[A-Za-z0-9_]+")
_ONE_CLASS = re.compile(r"\[\^(.+)\]\*")
# A class for tools' names is kept as a set of these, which are in the order that the class needs.
_RANGES = ("A-Z", "a-z", "0-9", "_", ".", ":", "/", " ", "-")
_CLASSES = ("tool_name_characters", "tool_name_start")
_LARGEST, _FEW_NODES = 1 << 24, 4


class Rule(NamedTuple):
    """One setting, or one member of a setting that is a set."""

    setting: str
    value: Any


def at_most(setting: str, size: int) -> Rule:
    return Rule(setting, f".{{0,{size}}}" if setting in _NAME_PATTERNS else size)


def value_of(target: Target, setting: str) -> Any:
    return getattr(target.history if setting.startswith(HISTORY) else target, setting.removeprefix(HISTORY))


def with_values(target: Target, values: Mapping[str, Any]) -> Target:
    history = {name.removeprefix(HISTORY): it for name, it in values.items() if name.startswith(HISTORY)}
    others = {name: value for name, value in values.items() if not name.startswith(HISTORY)}
    # A keyword that was refused is spelt as it was sent.
    with warnings.catch_warnings(action="ignore"):
        return target.replace(history=target.history.replace(**history), **others)


def target_of(base: Target, rules: Iterable[Rule]) -> Target:
    """Raises `InputError` if toolwire cannot meet them all at once."""
    grouped: dict[str, list[Any]] = {}
    for setting, value in rules:
        grouped.setdefault(setting, []).append(value)
    values = {}
    for setting, parts in grouped.items():
        if setting in _CLASSES:
            parts = ["".join(it for it in _RANGES if all(it in part for part in parts))]
        if setting in _NAME_PATTERNS and (marks := [*filter(None, map(_ONE_CLASS.fullmatch, parts))]):
            others = [part for part in parts if not _ONE_CLASS.fullmatch(part)]
            parts = [f"[^{''.join(mark[1] for mark in marks)}]*", *others]
        known = filter(None, [value_of(base, setting)])
        values[setting] = reduce(SETTINGS[setting].metadata["stricter"], [*known, *parts])
    if values.get("allowed_formats", frozenset()) - values.get("refused_formats", frozenset()):
        values["allowed_formats"] -= values.pop("refused_formats", frozenset())
    return with_values(base, values)


def with_sources(target: Target, sources: Mapping[str, Source]) -> Target:
    history = {name.removeprefix(HISTORY): it for name, it in sources.items() if name.startswith(HISTORY)}
    rules = replace(target.history, sources={**target.history.sources, **history})
    return replace(target, history=rules, sources={**target.sources, **sources})


@cache
def _alone(rule: Rule) -> Target | None:
    with suppress(InputError):
        return target_of(NO_RULES, [rule])
    return None


@lru_cache(maxsize=4096)
def _always(case: Case) -> frozenset[Any]:
    return frozenset(objections(case, NO_RULES))


@lru_cache(maxsize=1 << 18)
def objects(rule: Rule, case: Case) -> bool:
    """Whether the rule has something against the case that a target without rules has not."""
    if rule.setting.startswith(HISTORY) and not case.messages:
        return False
    if rule.setting in ("refused_keywords", "root_refuses") and rule.value.isdisjoint(case.keywords):
        return False
    return (target := _alone(rule)) is not None and not objections(case, target) <= _always(case)


def size_of(setting: str, case: Case, least: int = 1) -> int:
    """The lowest value of a limit, from `least` up, that lets the case through."""
    least = max(least, SETTINGS[setting].metadata["least"])
    if not objects(Rule(setting, least), case):
        return least
    return bisect_left(range(_LARGEST), True, least, key=lambda size: not objects(Rule(setting, size), case))


@lru_cache(maxsize=1024)
def candidates(case: Case) -> list[Rule]:
    """The rules, other than limits, that object to the case."""
    flags = [name for name, it in SETTINGS.items() if it.default is False and name != "needs_codec"]
    rules = [*(Rule(name, True) for name in flags), *_of_members(case), *_of_names(case), *_of_lists(case)]
    return [rule for rule in dict.fromkeys(rules) if objects(rule, case)]


def _of_members(case: Case) -> Iterator[Rule]:
    members: list[tuple[str, Any]] = [("reserved_tool_names", name) for name in case.names]
    members += [("refused_tool_fields", key) for tool in case.tools for key in definition_in(tool)]
    members += [
        (f"{HISTORY}refused_fields", key) for it in case.messages if isinstance(it, dict) for key in it
    ]
    for _, node in case.nodes():
        members += [
            (setting, keyword) for keyword in node for setting in ("root_refuses", "refused_keywords")
        ]
        members += [("refused_formats", node.get("format"))]
        members += [("refused_escapes", it) for it in re.findall(r"\\.", str(node.get("pattern")))]
        members += [("refused_member_characters", it) for it in re.findall(r"(?a)\W", _joined(node, "enum"))]
        members += [("refused_data_keys", key) for key in _keys(node, "default")]
    # Shrinking makes up every name that it can, so a name is only to blame where it alone is left.
    names = {name for _, node in case.nodes() for name in _keys(node, "properties") if MADE_UP not in name}
    if len(names) == 1 and len([*case.nodes()]) <= _FEW_NODES:
        members += [("reserved_property_names", name) for name in names]
    for setting, member in members:
        if isinstance(member, str) and MADE_UP not in member.lower():
            yield Rule(setting, frozenset({member}))


def _keys(node: dict[str, Any], keyword: str) -> list[str]:
    return list(node[keyword]) if isinstance(node.get(keyword), dict) else []


def _joined(node: dict[str, Any], keyword: str) -> str:
    members = node[keyword] if isinstance(node.get(keyword), list | dict) else ()
    return "".join(member for member in members if isinstance(member, str))


def _of_names(case: Case) -> Iterator[Rule]:
    names = "".join(_joined(node, "properties") for _, node in case.nodes())
    for mark in re.findall("[^a-z0-9]", names):
        refused = "A-Z" if "A" <= mark <= "Z" else re.escape(mark) if mark.isascii() else r"\x80-\U0010ffff"
        yield from (Rule(setting, f"[^{refused}]*") for setting in (*_NAME_PATTERNS, "open_name_pattern"))
    yield from (Rule(setting, pattern) for setting in _NAME_PATTERNS for pattern in _USUAL_NAMES)
    for setting in _CLASSES:
        yield from (Rule(setting, frozenset(_RANGES) - {left_out}) for left_out in ("", *_RANGES))
    yield Rule(f"{HISTORY}id_length", 9)


def _of_lists(case: Case) -> Iterator[Rule]:
    """Settings that list what is allowed. What else they must leave out is found one refusal at a time."""
    yield Rule("allowed_keywords", frozenset(KNOWN_KEYWORDS))
    yield Rule("allowed_formats", frozenset({*STRING_FORMATS, *NUMBER_FORMATS}))
    for setting, own in (("keywords_with_union", "anyOf"), ("keywords_with_ref", "$ref")):
        for others in (("title", "default"), ("title",), ("default",), ()):
            yield Rule(setting, frozenset({own, "description", *others}))
