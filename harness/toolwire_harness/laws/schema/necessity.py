"""What `retention` asks, also of annotations such as `default`, and of a malformed schema's plain meaning."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from toolwire import Target
from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.law import Abstention, Law, Problem, Remark
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import CUT, SHORT_OF_ROOM, Losses, losses_of
from toolwire_harness.laws.schema.putting_back import PuttingBack
from toolwire_harness.laws.schema.retention import is_beyond_cuts, needless_losses, unallowed
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.oracles.losses.spellings import plainer_spellings
from toolwire_harness.oracles.losses.visits import Visit
from toolwire_harness.spec.drafts import ANNOTATIONS, Node, asserted

# A reading hides `content*` from the validators, and descriptions are for `retention`.
_ANNOTATIONS = sorted(word for word in ANNOTATIONS - {"description"} if not word.startswith("content"))


def _check(facts: SchemaFacts) -> Iterator[Remark]:
    if not facts.changed:
        return
    target, losses = facts.trial.target, losses_of(facts)
    if isinstance(losses, Abstention):
        yield losses
        return
    if losses.pressure.on_bytes(target):
        yield SHORT_OF_ROOM
        return
    asked = facts.bench.subject.terms.laws
    if losses.is_mended or (asked and "retention" not in asked):  # Else that law reports them.
        yield from unallowed(facts, needless_losses(facts, losses))
    is_cut = losses.pressure.on_parts(target)
    if is_cut:
        yield CUT
    back = PuttingBack(losses, target)
    needless = {
        min(part): part
        for visit, part in (*lost_annotations(losses), *_lost_in_any_spelling(losses, target))
        if (not is_cut or is_beyond_cuts(visit)) and _fits(back, visit, part)
    }
    for keyword, part in needless.items():
        yield Problem(f"{keyword} lost", f"This is gone, though the target takes it: {dumps(part)[:200]}")


def _fits(back: PuttingBack, visit: Visit, part: Node) -> bool:
    """A union stands in place of the node, and any other part beside it."""
    if "anyOf" in part:
        return back.takes_alone(visit, part)
    return all(back.takes(visit, home, part) for home in visit.homes)


def lost_annotations(losses: Losses, keywords: Sequence[str] = _ANNOTATIONS) -> Iterator[tuple[Visit, Node]]:
    """Those that have a place on the wire and no rival: of two titles for one value, either may stay."""
    for visit in (visit for visit in losses.visits if visit.homes):
        for node in visit.binding:
            for keyword in filter(node.__contains__, keywords):
                is_alone = sum(keyword in it for it in losses.places.at(visit.path)) == 1
                if is_alone and not any(keyword in it for it in losses.words.places.at(visit.path)):
                    yield visit, {keyword: node[keyword]}


def _lost_in_any_spelling(losses: Losses, target: Target) -> Iterator[tuple[Visit, Node]]:
    """A string's only constraint, said in a plainer way that means the same."""

    def alone(keyword: str) -> Iterator[tuple[Visit, Any]]:
        for visit, part in lost_annotations(losses, [keyword]):
            if all(it.get("type") == "string" and asserted(it) <= {"type", keyword} for it in visit.nodes):
                yield visit, part[keyword]

    for visit, pattern in alone("pattern"):
        yield from ((visit, {"pattern": it}) for it in plainer_spellings(pattern))
    for visit, members in alone("enum"):
        if target.needs_uniform_enums and len(members) > (target.max_enum_members or math.inf):
            yield visit, {"anyOf": [{"type": "string", "enum": [it]} for it in members]}


LAW = Law(
    "necessity",
    _check,
    shrink_schema,
    partial(store_schema, witness_as="near_misses"),
    witness="The original's plain meaning rejects this argument, and the wire schema needlessly accepts it",
    opt_in=True,
)
