"""What `retention` asks, also of annotations such as `default`, and of a malformed schema's plain meaning."""

from collections.abc import Iterator, Sequence
from functools import partial

from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.law import Abstention, Law, Problem, Remark
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import CUT, SHORT_OF_ROOM, Losses, losses_of
from toolwire_harness.laws.schema.putting_back import PuttingBack
from toolwire_harness.laws.schema.retention import is_beyond_cuts, needless_losses
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.oracles.losses.visits import Visit
from toolwire_harness.spec.drafts import ANNOTATIONS, Node, asserted
from toolwire_harness.spec.patterns import tokens

# A reading hides `content*` from the validators, and descriptions are for `retention`.
_ANNOTATIONS = sorted(word for word in ANNOTATIONS - {"description"} if not word.startswith("content"))
_SPELLED_OUT = {r"\d": "[0-9]", r"\w": "[A-Za-z0-9_]"}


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
    if losses.is_mended:
        yield from needless_losses(facts, losses)
    is_cut = losses.pressure.on_parts(target)
    if is_cut:
        yield CUT
    back = PuttingBack(losses, target)
    needless = {
        min(part): part
        for visit, part in (*lost_annotations(losses), *_lost_patterns(losses))
        if (not is_cut or is_beyond_cuts(visit)) and all(back.takes(visit, it, part) for it in visit.homes)
    }
    for keyword, part in needless.items():
        yield Problem(f"{keyword} lost", f"This is gone, though the target takes it: {dumps(part)[:200]}")


def lost_annotations(losses: Losses, keywords: Sequence[str] = _ANNOTATIONS) -> Iterator[tuple[Visit, Node]]:
    """Those that have a place on the wire and no rival: of two titles for one value, either may stay."""
    for visit in (visit for visit in losses.visits if visit.homes):
        for node in visit.binding:
            for keyword in filter(node.__contains__, keywords):
                is_alone = sum(keyword in it for it in losses.places.at(visit.path)) == 1
                if is_alone and not any(keyword in it for it in losses.words.places.at(visit.path)):
                    yield visit, {keyword: node[keyword]}


def _lost_patterns(losses: Losses) -> Iterator[tuple[Visit, Node]]:
    """With their shorthands spelled out, which means the same and is all that some engines ask."""
    for visit, part in lost_annotations(losses, ["pattern"]):
        spelled = "".join(_SPELLED_OUT.get(token, token) for token in tokens(part["pattern"]))
        is_plain = all(
            it.get("type") == "string" and asserted(it) <= {"type", "pattern"} for it in visit.nodes
        )
        if is_plain and spelled != part["pattern"]:
            yield visit, {"pattern": spelled}


LAW = Law(
    "necessity",
    _check,
    shrink_schema,
    partial(store_schema, witness_as="near_misses"),
    witness="The original's plain meaning rejects this argument, and the wire schema needlessly accepts it",
    opt_in=True,
)
