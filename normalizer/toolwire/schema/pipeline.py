"""`normalize`: a schema that passes the check comes back as it is; any other is read, lowered and fitted."""

from dataclasses import dataclass
from typing import Any

from toolwire.errors import InputError
from toolwire.records import Change, Violation
from toolwire.schema.check import examine
from toolwire.schema.fit import fit
from toolwire.schema.lower.ration import ration
from toolwire.schema.lower.walk import lower
from toolwire.schema.model.document import Log
from toolwire.schema.read.intent import may_be_closed_by_a_client, reopen_root
from toolwire.schema.read.reader import read
from toolwire.targets import Target, get_target


@dataclass(frozen=True, slots=True)
class Result:
    """A schema for the wire, the text to append to its tool's description, and what was changed.

    `violations` are the rules that the schema still breaks, which takes a target whose rules conflict.
    """

    schema: dict[str, Any]
    guidance: str = ""
    changes: tuple[Change, ...] = ()
    violations: tuple[Violation, ...] = ()

    @property
    def lossless(self) -> bool:
        """Whether the wire schema accepts exactly the arguments that the original does."""
        return all(change.effect == "exact" for change in self.changes)


def normalize(
    schema: Any, *, target: str | Target, assume_types: bool = False, keep_fields: bool = False
) -> Result:
    """Rewrite a tool's schema so that the target takes it and it still accepts every argument that it did.

    The input is never changed, but unchanged parts may be shared with the result. `assume_types` gives typeless
    nodes the usual guess instead of every type; that may narrow, and each guess is an "assumed" change.
    `keep_fields` is for clients that close every object: each field of a root union can then still be sent.
    """
    profile = get_target(target)
    if profile.needs_codec:
        raise InputError(
            f"the target {profile.name!r} needs its arguments encoded too: use `toolwire.codec_for`"
        )
    plain, violations = examine(schema, profile)
    if not (violations or (keep_fields and may_be_closed_by_a_client(plain))):
        return Result(plain)
    log = Log()
    document = read(plain, violations, profile, log)
    if not (violations or any(change.code == "root-opened" for change in log.changes)):
        return Result(plain)
    document.keeps_fields = keep_fields or profile.closes_by_default
    document = lower(ration(document, profile, log), profile, log, assume_types)
    if keep_fields:
        reopen_root(document, log)  # A closed part may have been merged into it.
    final = fit(document, profile, log)
    guidance = "\n\n".join(final.document.guidance)
    return Result(final.wire, guidance, tuple(final.log.changes), tuple(final.violations))
