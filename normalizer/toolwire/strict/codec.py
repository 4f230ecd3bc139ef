"""`codec_for`: a schema that passes the check is its own encoding; any other is read, given forms and rendered."""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from toolwire.arguments.bounds import bounded, past_limit
from toolwire.errors import ArgumentError, InputError, LimitError
from toolwire.jsonio import pointers
from toolwire.records import Change, Violation
from toolwire.schema.check import conforming, examine
from toolwire.schema.check.totals import Totals
from toolwire.schema.lower.context import Context
from toolwire.schema.model.document import Document, Log, Node
from toolwire.schema.model.keywords import descendants
from toolwire.schema.model.values import type_of
from toolwire.schema.read.reader import read
from toolwire.schema.read.untouched import read_whole
from toolwire.strict.build import Allowance, Builder
from toolwire.strict.convert import convert
from toolwire.strict.forms import Form, MismatchError, Slot
from toolwire.strict.prose import Prose
from toolwire.strict.render import TooManyCopiesError, render
from toolwire.targets import Target, get_target
from toolwire.targets.loading import STRICT_NAMES

# Reading and intersecting serve the original here, so no mode's rules bear on them.
_READING = Target("strict", needs_uniform_enums=True, needs_plain_refs=True)
# Some providers count a union as a level too, and their parsers stop at about twice this.
_MOST_LEVELS = 15
_NULL_FOR_ABSENT = "Pass null to omit an optional field."


@dataclass(frozen=True, slots=True)
class Codec:
    """A schema for a strict mode, and the way between its arguments and those of the original."""

    schema: dict[str, Any]
    guidance: str = ""
    changes: tuple[Change, ...] = ()
    _form: Form | None = field(default=None, repr=False, compare=False)
    violations: ClassVar[tuple[Violation, ...]] = ()  # `codec_for` raises instead.

    @property
    def lossless(self) -> bool:
        """Whether every argument of the original can be sent, and whatever decodes is one."""
        return all(change.effect == "exact" for change in self.changes)

    @property
    def is_identity(self) -> bool:
        """Whether the original met the mode's rules as it stood."""
        return self._form is None

    @property
    def keeps_values(self) -> bool:
        """Whether arguments are their own wire form, and only the schema differs."""
        return self._form is None or self._form.plain

    @property
    def optional_parameters(self) -> int:
        """The wire schema's optional properties, counted at every use, as a request's budget does."""
        return Totals(self.schema).optional

    @property
    def union_parameters(self) -> int:
        """The wire schema's unions and type lists, counted in the same way."""
        return Totals(self.schema).unions

    def encode(self, arguments: Any) -> dict[str, Any]:
        """The wire form of a tool's arguments. Raises `ArgumentError` for what the wire schema cannot carry."""
        return self._converted(arguments, "encode")

    def decode(self, wire_arguments: Any) -> dict[str, Any]:
        """The arguments that the tool expects. Raises `ArgumentError`, whose message is written for the model."""
        return self._converted(wire_arguments, "decode")

    def _converted(self, arguments: Any, direction: Literal["encode", "decode"]) -> dict[str, Any]:
        arguments = bounded(arguments)
        if not isinstance(arguments, dict):
            raise ArgumentError(f"expected an object, got {type_of(arguments)}")
        if self._form is None:
            return arguments
        try:
            converted: dict[str, Any] = bounded(convert(self._form, arguments, direction))
        except MismatchError as mismatch:
            raise ArgumentError(mismatch.reason, pointers.along(mismatch.path)) from None
        except RecursionError:  # From the parser, in JSON text.
            raise past_limit() from None
        return converted


def codec_for(schema: Any, *, target: str | Target, keep_extras: bool = False) -> Codec:
    """Encode a tool's schema for a strict mode, so that every declared argument makes the round trip.

    With `keep_extras`, so do the keys that an object merely tolerates. The input is never changed.
    """
    profile = get_target(target)
    if not profile.needs_codec:
        raise InputError(
            f"the target {profile.name!r} needs no codec: use `normalize`, or one of: {', '.join(STRICT_NAMES)}"
        )
    if plain := conforming(schema, profile):
        return Codec(plain)
    plain, violations = examine(schema, _READING)
    log = Log()
    document = (None if violations else read_whole(plain, log)) or read(plain, violations, _READING, log)
    allowance = Allowance(min(profile.max_nesting or _MOST_LEVELS, _MOST_LEVELS), math.inf)
    while not isinstance(attempt := _attempt(document, profile, keep_extras, allowance, log), Codec):
        allowance = attempt
    return attempt


def _attempt(
    document: Document, target: Target, keep_extras: bool, allowance: Allowance, log: Log
) -> Codec | Allowance:
    """The codec, or a smaller allowance if this one breaks a limit."""
    context = Context(document, _READING, False, set())
    builder = Builder(context, target, allowance)
    root = builder.root(keep_extras)
    if not keep_extras and _lost_unevaluated_keys(context):
        return _attempt(document, target, True, allowance, log)
    try:
        wire, is_small = render(Slot(root.form, Prose(root.prose.keywords)), context, target)
        # The builder keeps to the rules of a built-in target, but learns of its limits only by trying.
        is_safe = is_small and target.name in STRICT_NAMES and get_target(target.name) is target
        broken = {} if is_safe else {found.code: found.message for found in examine(wire, target)[1]}
    except (TooManyCopiesError, LimitError):
        broken = {"too-large": "the schema is too large"}
    if not broken:
        context.log.record("encoded", Node(""), "exact", "the schema was written anew in the mode's keywords")
        omits = any(change.code == "null-for-absent" for change in context.log.changes)
        guidance = " ".join(root.prose.noting(_NULL_FOR_ABSENT if omits else "").notes)
        return Codec(wire, guidance, tuple(log.changes | context.log.changes), root.form)
    if builder.leaves.longest_enum and "enum-size" in broken:
        return allowance._replace(enum_length=builder.leaves.longest_enum * 3 // 4)
    if not allowance.levels:
        raise InputError(f"no encoding meets the rules of {target.name!r}: {'; '.join(broken.values())}")
    levels = min(allowance.levels, root.form.height)
    return allowance._replace(levels=levels - 1 if "too-deep" in broken else levels * 3 // 4)


def _lost_unevaluated_keys(context: Context) -> bool:
    """Intersection may give up `unevaluatedProperties`, and with it the only sign that other keys are declared."""
    return any(change.code == "holder-relaxed" for change in context.log.changes) and any(
        node.get("unevaluatedProperties", False) is not False
        for schema in context.document.everything().values()
        for node in descendants(schema)
    )
