"""Whether a refusal earns a resend, and under which terms. No I/O happens here."""

import re
from collections.abc import Iterator
from dataclasses import replace

from toolwire.diagnosis.settings import history_settings, tool_settings, with_settings
from toolwire.history.terms import Terms
from toolwire.rejections import Cure, ErrorKind, Rejection
from toolwire.targets import Target, get_target
from toolwire.targets.modes import without_mode
from toolwire.targets.profile import strictest
from toolwire.tools.listing import Listing, Tool
from toolwire.wire import HISTORY_FORMATS, NEEDS_TOOLS, REQUEST, SETTINGS, TOOL_LISTS
from toolwire.wire.marks import Mark, marked
from toolwire.wire.model import Json

_OURS = {"model", *TOOL_LISTS, *SETTINGS, *(it.request_field for it in HISTORY_FORMATS.values())}
# A strict mode would refuse a marked tool without these.
_STRUCTURE = frozenset({"additionalProperties", "$ref", "$defs"})
_ID_FORMS = ("needs_plain_ids", "limits_id_punctuation", "id_length", "max_id", "max_chat_id")


def may_be_mended(rejection: Rejection, request: Json, any_error: bool) -> bool:
    """Whether the error may be about the request's tools or messages."""
    if not rejection.refuses_content or rejection.is_about_size or rejection.is_rate_limit:
        return False
    if rejection.is_about_reply_schema or "too-many-tools" in rejection.tool_codes:
        return False
    if any_error or rejection.blames_a_part:
        return True
    # Without tools, the settings that choose among them can go at no loss.
    others = request.keys() - _OURS - (set() if _tools_in(request) else NEEDS_TOOLS)
    return not (rejection.is_about_other_things or rejection.names_any(others))


def further_terms(terms: Terms, rejection: Rejection, request: Json, length: int) -> Iterator[Terms]:
    """Those to try, best first. `request` is the refused one, which had so many messages."""
    tools = _tools_in(request)
    target, remedy = terms.target, terms.remedy.after(rejection, length)
    if settings := tool_settings(rejection, target, tools):
        # No encoding is of use to a host that has no strict mode.
        base = without_mode(target) if "strict" in settings.get("refused_tool_fields", ()) else target
        target = with_settings(base, settings)
        yield terms._replace(target=target)
    elif (settings := history_settings(rejection, request)) or _names_history_rule(rejection):
        target = target.replace(history=with_settings(target.history, settings))
        yield terms._replace(target=target, remedy=remedy)
        if rejection.kind is ErrorKind.TOOL_EXCHANGE:
            return  # Nothing else pairs a result with its call.
    if re.search(r"\bsystem\b", rejection.text, re.IGNORECASE):
        remedy = replace(remedy, cures=remedy.cures | {Cure.SYSTEM_FIRST})
    remedy = replace(remedy, cures=remedy.cures | {Cure.ADD_USER_TURN, Cure.JOIN_TEXT})
    yield Terms(_plainest(target, any(tool.strict for tool in tools)), remedy, is_guess=True)


def _names_history_rule(rejection: Rejection) -> bool:
    return (
        bool(rejection.cures) or rejection.refuses_developer_role or rejection.kind is ErrorKind.TOOL_EXCHANGE
    )


def _plainest(target: Target, has_marks: bool) -> Target:
    plain = get_target("plain")
    if target.needs_codec:
        return target.replace(history=_plainest(without_mode(target), False).history)
    if has_marks:
        plain = plain.replace(refused_keywords=plain.refused_keywords - _STRUCTURE)
    # An id may be the host's own, or carry a signature, so only the target's rules change one.
    ids = {name: getattr(target.history, name) for name in _ID_FORMS}
    return strictest(target.name, [target, plain.replace(history=plain.history.replace(**ids))])


def _tools_in(request: Json) -> list[Tool]:
    lists = [request.get(key) for key in TOOL_LISTS] + [
        it for _, _, it in marked(request, REQUEST, (Mark.TOOLS,))
    ]
    return [tool for it in lists if isinstance(it, list) for tool in Listing(it).tools]
