"""Whether a call is the one that was meant. Nothing here comes from toolwire."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from jsonschema import Draft202012Validator


def verdict(schema: dict[str, Any], meant: Any, called: Any) -> str:
    """`right`, `invalid` for the original schema, or valid but `unintended`."""
    if not Draft202012Validator(schema).is_valid(called):
        return "invalid"
    defaults = {name: _meaning(value, {}) for name, value in _defaults(schema)}
    return "right" if _meaning(called, defaults) == _meaning(meant, defaults) else "unintended"


def _defaults(schema: Any) -> Iterator[tuple[str, Any]]:
    """By property name, at any depth. No tool here uses one name with two defaults."""
    if isinstance(schema, dict):
        for name, field in schema.get("properties", {}).items():
            if "default" in field:
                yield name, field["default"]
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from _defaults(part)


def _meaning(value: Any, defaults: dict[str, Any]) -> Any:
    """A field at its default is as good as absent, an instant has many spellings, and true is not 1."""
    if isinstance(value, dict):
        fields = {name: _meaning(field, defaults) for name, field in value.items()}
        return {name: field for name, field in fields.items() if (name, field) not in defaults.items()}
    if isinstance(value, list):
        return [_meaning(item, defaults) for item in value]
    if isinstance(value, str):
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    return ("boolean", value) if isinstance(value, bool) else value
