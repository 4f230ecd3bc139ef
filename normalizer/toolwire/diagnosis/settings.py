"""The settings of a target that an error names: a keyword, a field, a name, the form of an id, or a limit."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from toolwire.diagnosis.keywords import named_keywords, new_keywords
from toolwire.errors import InputError
from toolwire.rejections import Rejection
from toolwire.targets import Target, get_target
from toolwire.targets.history_rules import HistoryRules
from toolwire.tools.listing import Tool
from toolwire.tools.names import name_rules
from toolwire.wire import HISTORY_FORMATS
from toolwire.wire.fields import optional_fields
from toolwire.wire.model import Json

Settings = dict[str, Any]
R = TypeVar("R", Target, HistoryRules)

# The violations that only a strict mode has.
STRICT_CODES = frozenset({"open-object", "optional-key", "strict-budget"})
_LIMIT = re.compile(
    r"(?:max(?:imum)?(?: [a-z]+){0,4}|at most|limit(?: of| is)?|exceeds?|or equal to|(?:more|longer) than|up to|<=)"
    r"\W{1,3}(\d[\d,]{0,11})",
    re.IGNORECASE,
)
# By the first of these words that the error has.
_LIMITED = {
    "max_tool_description": r"description",
    "max_enum_members": r"\benums?\b",
    "max_depth": r"depth|nest",
    "max_tool_name": r"\bnames?\b",
    "max_properties": r"\d (?:object )?(?:properties|parameters)|(?:of|many) (?:properties|parameters)",
    "max_bytes": r"\bbytes\b",
}
_EXACT_LENGTH = re.compile(r"(?:with (?:a )?length(?: of)?|exactly|id of) (\d{1,3})\b", re.IGNORECASE)
_TOOL_NAME = re.compile(r"\b(?:tool|function)[ ._]names?\b", re.IGNORECASE)
_RESERVED = re.compile(r"reserved|not allowed to be|built.?in|conflicts? with", re.IGNORECASE)


def tool_settings(rejection: Rejection, target: Target, tools: Sequence[Tool]) -> Settings:
    """Nothing, unless these settings cover all that the error names."""
    if rejection.places.message_indexes and not rejection.places.tool_indexes:
        return {}
    settings: Settings = {}
    if keywords := new_keywords(rejection, target):
        if keywords != named_keywords(rejection):
            return {}
        settings["refused_keywords"] = keywords
    if rejection.refuses_field and not keywords:
        fields = {path[-1] for tool in tools if tool.envelope for path in tool.envelope.extras(tool.entry)}
        settings["refused_tool_fields"] = rejection.named(fields)
    is_about_mode = rejection.tool_codes & STRICT_CODES or rejection.named({"strict"})
    if is_about_mode and not keywords and any(tool.strict for tool in tools):
        settings["refused_tool_fields"] = {"strict", *settings.get("refused_tool_fields", ())}
    if _RESERVED.search(rejection.text) and "property-name" not in rejection.tool_codes:
        settings["reserved_tool_names"] = rejection.named(tool.name for tool in tools)
    if rejection.may_be_about_tools and (limit := _limit(rejection)):
        subjects = (
            name for name, words in _LIMITED.items() if re.search(words, rejection.text, re.IGNORECASE)
        )
        settings |= dict.fromkeys(list(subjects)[:1], limit)
    is_about_names = "tool-name" in rejection.tool_codes or (
        rejection.may_be_about_tools and _TOOL_NAME.search(rejection.text)
    )
    if is_about_names and not (settings.get("reserved_tool_names") or settings.get("max_tool_name")):
        settings = _name_settings(tools) | {name: value for name, value in settings.items() if value}
    return {name: value for name, value in settings.items() if value}


def history_settings(rejection: Rejection, request: Json) -> Settings:
    if rejection.is_about_tools:
        return {}
    if rejection.refuses_field and not rejection.cures:
        lists = (request.get(it.request_field) for it in HISTORY_FORMATS.values())
        fields = {
            key for it in lists if isinstance(it, list) for message in it for key in optional_fields(message)
        }
        if named := rejection.named(fields):
            return {"refused_fields": named}
    if not rejection.kind.recoverable or rejection.cures:
        return {}
    codes = rejection.message_codes
    if "illegal-id" in codes and (limit := _limit(rejection)):
        return {"max_id": limit}
    if "illegal-id" in codes and (length := _EXACT_LENGTH.search(rejection.text)):
        return {"id_length": int(length[1])}
    return _rules_for(get_target("portable").history, codes)


def with_settings(rules: R, settings: Settings) -> R:
    """Sets are added to. A value that a setting cannot take, such as too low a limit, is left out."""
    for name, value in settings.items():
        with suppress(InputError):
            old = getattr(rules, name)
            rules = rules.replace(**{name: old | value if isinstance(old, frozenset) else value})
    return rules


def _name_settings(tools: Sequence[Tool]) -> Settings:
    """The rules that most hosts have. Where every name meets those, the host wants an identifier."""
    portable = get_target("portable")
    settings = _rules_for(portable, {"tool-name"})
    if not any(name_rules(portable).fault(tool.name) for tool in tools if tool.is_named):
        settings["tool_name_characters"] = "A-Za-z0-9_"
    return settings


def _rules_for(rules: Target | HistoryRules, codes: Iterable[str]) -> Settings:
    names = (rule.setting.rpartition(".")[2] for rule in rules.rules() if rule.code in codes)
    return {name: getattr(rules, name) for name in names}


def _limit(rejection: Rejection) -> int | None:
    return int(found[1].replace(",", "")) if (found := _LIMIT.search(rejection.text)) else None
