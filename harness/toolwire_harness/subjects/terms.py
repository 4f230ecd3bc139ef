"""What a subject is held to, where that is not simply every law."""

from dataclasses import dataclass, field
from typing import NamedTuple

OPENAPI = "openapi"
OWN_DRAFT = "own-draft"
DIALECTS = ("json-schema", OPENAPI, OWN_DRAFT)
REALISTIC, VALID, ALL = INPUTS = ("realistic", "valid", "all")
EXACT, DOUBLE = NUMBERS = ("exact", "double")


class KnownFinding(NamedTuple):
    law: str
    cause: str
    case: str = ""  # as `replay` takes it


@dataclass(frozen=True)
class Terms:
    laws: tuple[str, ...] = ()  # only these, if any
    allowed: tuple[str, ...] = ()  # kinds of deliberate narrowing
    dialect: str | None = None  # of its wire schemas
    validator: str | None = None  # a command that judges its wire schemas
    baseline: dict[str, KnownFinding] = field(default_factory=dict)  # by id
    updates_baseline: bool = False
    inputs: str = ALL
    drafts: frozenset[int] = frozenset()  # only these, if any
    keywords: frozenset[str] = frozenset()  # only these beside the basic ones, if any
    numbers: str = EXACT  # how it reads them
    ignored: tuple[str, ...] = ()  # findings, each by its id, its law or its cause
