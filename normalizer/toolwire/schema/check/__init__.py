"""States a target's rules on its own. It never calls a pass, or it could not catch one."""

from typing import Any

from toolwire.limits import MAX_BYTES
from toolwire.records import Violation
from toolwire.schema.check.grammar_rules import of_shared_objects
from toolwire.schema.check.references import check_references
from toolwire.schema.check.rules import of_root
from toolwire.schema.check.sites import Site
from toolwire.schema.check.survey import Survey
from toolwire.schema.check.totals import Totals
from toolwire.schema.model.values import NotPlainError, compact, go_size, to_plain, too_large, utf8_size
from toolwire.targets import Target, get_target

# Encoded JSON is at most this many times the survey's lower bound, so most schemas need no encoding.
_SIZE_MARGIN = 12
_UNREADABLE = frozenset({"malformed", "draft"})


class _BrokenRuleError(Exception):
    pass


class _ImpatientSurvey(Survey):
    def report(self, code: str, message: str, site: Site | None = None, *keys: str) -> None:
        raise _BrokenRuleError


def check(schema: Any, *, target: str | Target) -> list[Violation]:
    """Every rule of the target that the schema breaks; none when it can be sent as it is."""
    return sorted(examine(schema, get_target(target))[1], key=lambda violation: violation.pointer)


def conforming(schema: Any, target: Target) -> Any:
    """The schema as plain JSON values if it breaks no rule, else `None`. This stops at the first one broken."""
    if type(schema) is dict and _has_refused_root(schema, target):
        return None
    try:
        plain, violations = examine(schema, target, _ImpatientSurvey)
    except _BrokenRuleError:
        return None
    return None if violations else plain


def _has_refused_root(root: dict[str, Any], target: Target) -> bool:
    """The commonest faults under a strict mode, which need no survey."""
    is_open = target.needs_closed_objects and root.get("additionalProperties") is not False
    return is_open or bool(target.allowed_keywords and not target.allowed_keywords.issuperset(root))


def examine(schema: Any, target: Target, surveyor: type[Survey] = Survey) -> tuple[Any, list[Violation]]:
    """The schema as plain JSON values, and its violations."""
    try:
        survey = surveyor(schema, target)
    except NotPlainError:
        schema = to_plain(schema)
        survey = surveyor(schema, target)
    if survey.size > MAX_BYTES:
        raise too_large()
    survey.violations += of_root(schema, target)
    if survey.refs:
        check_references(survey)
    if (
        target.closes_by_default
        and survey.has_tolerant_object
        and _UNREADABLE.isdisjoint(v.code for v in survey.violations)
    ):
        survey.violations += of_shared_objects({ref: part.node for ref, part in survey.definitions.items()})
    if (target.needs_codec or target.max_nesting) and type(schema) is dict:
        for code, message in Totals(schema).past_limits(target):
            survey.report(code, message)
    if target.max_depth and survey.depth > target.max_depth:
        survey.report("too-deep", f"more than {target.max_depth:,} levels of properties")
    if target.max_properties and survey.properties > target.max_properties:
        survey.report(
            "too-many-properties", f"{survey.properties:,} properties; at most {target.max_properties:,}"
        )
    most = survey.size * _SIZE_MARGIN
    if survey.in_range and (most > MAX_BYTES or most > (target.max_bytes or most)):
        text = compact(schema)
        if utf8_size(text) > MAX_BYTES:
            raise too_large()
        if target.max_bytes and (size := go_size(text)) > target.max_bytes:
            survey.report("too-large", f"{size:,} bytes; at most {target.max_bytes:,}")
    return schema, survey.violations
