"""A parameter, description or constraint that the target would have taken is still there.

Against an old version, the proof that the target would have taken it is that the old version's output has it.
"""

from collections.abc import Callable, Iterator
from functools import partial

from toolwire import Target
from toolwire_harness.findings.finding import DESCRIPTION_LOST, PARAMETER_LOST
from toolwire_harness.findings.storage import store_schema
from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.laws.law import Abstention, Law, Problem, Remark
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import CUT, NO_ONE_MEANING, SHORT_OF_ROOM, Losses, losses_of
from toolwire_harness.laws.schema.putting_back import PuttingBack
from toolwire_harness.laws.schema.shrinking import shrink_schema
from toolwire_harness.laws.schema.words import Words, one_line
from toolwire_harness.oracles.allowances import LOST_CONSTRAINTS, LOST_DESCRIPTIONS
from toolwire_harness.oracles.losses.leaks import Constraint, Leak
from toolwire_harness.oracles.losses.visits import Visit
from toolwire_harness.oracles.reference.schemas import first_fault
from toolwire_harness.spec.drafts import LATEST, Node

_HAS_PARTS = LATEST.applicators | {"$ref", "required"}
_ALLOWED_AS = {PARAMETER_LOST: None, DESCRIPTION_LOST: LOST_DESCRIPTIONS}
_START = 150  # of a description that stands in words about its parameter, and may be cut short there


def _check(facts: SchemaFacts) -> Iterator[Remark]:
    old = facts.against
    if not facts.changed or (old and old.output == facts.output):
        return
    losses = losses_of(facts)
    if isinstance(losses, Abstention):
        yield losses
    elif old:
        yield from unallowed(facts, _lost_since(old, losses))
    elif losses.is_mended:
        yield NO_ONE_MEANING
    else:
        yield from unallowed(facts, needless_losses(facts, losses))


def unallowed(facts: SchemaFacts, remarks: Iterator[Remark]) -> Iterator[Remark]:
    """One problem for each cause."""
    allowed, seen = facts.bench.subject.terms.allowed, set()
    for remark in remarks:
        if isinstance(remark, Abstention):
            yield remark
        elif _ALLOWED_AS.get(remark.reason, LOST_CONSTRAINTS) not in allowed and remark.cause not in seen:
            seen.add(remark.cause)
            yield remark


def needless_losses(facts: SchemaFacts, losses: Losses) -> Iterator[Remark]:
    target, pressure = facts.trial.target, losses.pressure
    if pressure.on_bytes(target):
        yield SHORT_OF_ROOM
        return
    is_cut = pressure.on_parts(target)
    if is_cut:
        yield CUT
    back = PuttingBack(losses, target)
    # Without references, whether a parameter is too deep depends on its own place alone.
    has_rivals = is_cut and (pressure.on_totals(target) or bool(losses.original.index.links))

    def is_owed(visit: Visit) -> bool:
        return not is_cut or is_beyond_cuts(visit)

    def has_parameter(visit: Visit) -> bool:
        is_said = not visit.binding and losses.words.names(str(visit.path[-1]))
        is_only_cut = has_rivals and (len(visit.path) > 1 or not _is_flat(losses))
        return not is_said and not is_only_cut and _has_place(visit, back) and back.takes_parameter(visit)

    def has_description(visit: Visit, node: Node) -> bool:
        if not is_owed(visit):
            return False
        if _is_first(visit, node) and visit.homes and any(node is it for it in visit.binding):
            return True
        is_own = visit.slot == "properties" and node is visit.nodes[0] and _has_place(visit, back)
        # A parameter that the target refuses may go with its description, unless words stand in for it.
        return is_own and (losses.words.names(str(visit.path[-1])) or back.takes_parameter(visit))

    yield from _problems(
        losses,
        target,
        has_parameter,
        has_description,
        lambda leak, constraint: is_owed(leak.visit) and back.takes_constraint(leak, constraint),
    )


def _is_first(visit: Visit, node: Node) -> bool:
    """A description beside a reference may stand in for that of the definition."""
    return node is next(it for it in visit.nodes if "description" in it)


def is_beyond_cuts(visit: Visit) -> bool:
    """Whether it is a declared parameter of the root with no parts, so that no count and no recursion is its doing."""
    is_leaf = all(map(_HAS_PARTS.isdisjoint, visit.nodes))
    is_roots = len(visit.path) == 1 and visit.parent and len(visit.parent.nodes) == 1
    return bool(is_roots and is_leaf and visit.homes and visit.slot == "properties")


def _is_flat(losses: Losses) -> bool:
    """Whether the root's properties are its only subschemas. A limit on their number then costs only the surplus."""
    index = losses.original.index
    return len(index.nodes) == 1 + len(index.root.get("properties", ())) and not index.links


def _has_place(visit: Visit, back: PuttingBack) -> bool:
    """Whether the wire schema has the object that the parameter belongs to, or could have had its union."""
    parent = visit.parent
    if not parent or not parent.homes:
        return False
    union = {"anyOf": [{"type": "object", "properties": {}}]}
    has_union = any("anyOf" in home or "oneOf" in home for home in parent.homes)
    return bool(visit.binding) or (not has_union and back.takes_alone(parent, union))


def _lost_since(old: SchemaFacts, losses: Losses) -> Iterator[Remark]:
    before = old.wire.judge if old.output and not old.wire.flaw else None
    if before is None or first_fault(old.sent_text, old.trial.target):
        yield Abstention("the old version gave no schema that the target takes")
        return
    words = Words(before.index, old.outcome.guidance)

    def had_description(visit: Visit, node: Node) -> bool:
        """To have the definition's is no gain for a version that has lost the one beside the reference."""
        owed = [it for it in visit.nodes if it is node or ("$ref" in it and _is_first(visit, it))]
        return all(one_line(str(it["description"])) in words.prose_at(visit.path) for it in owed)

    yield from _problems(
        losses,
        old.trial.target,
        lambda visit: words.declares(visit.path),
        had_description,
        lambda leak, _: bool(before.accepts(leak.visit.argument) and before.confirms(leak.witness) is False),
    )


def _problems(
    losses: Losses,
    target: Target,
    has_parameter: Callable[[Visit], bool],
    has_description: Callable[[Visit, Node], bool],
    has_constraint: Callable[[Leak, Constraint], bool],
) -> Iterator[Problem]:
    """What the wire schema has lost, as far as these functions say that it could have had it."""
    for visit, name in losses.undeclared():
        if has_parameter(visit):
            yield _loss(
                PARAMETER_LOST, visit.parent, f"The parameter {name!r} is gone, though the target takes it."
            )
    for visit, node in lost_descriptions(losses):
        if has_description(visit, node):
            yield _loss(DESCRIPTION_LOST, visit, f"This description is gone: {node['description'][:100]!r}")
    found = set()
    for leak in (it for it in losses.leaks if not (target.needs_all_required and _is_left_out(it))):
        for constraint in (it for it in leak.broken if it.keyword not in found):
            if has_constraint(leak, constraint) and losses.confirms(leak):
                found.add(constraint.keyword)
                message = (
                    f"This constraint is gone, though the target takes it: {dumps(constraint.part)[:300]}"
                )
                yield Problem(f"{constraint.keyword} lost", message, clone(leak.witness))
                break


def _is_left_out(leak: Leak) -> bool:
    """Where every parameter is required, null is how an optional one is left out."""
    visit = leak.visit
    if leak.value is not None or visit.slot != "properties" or not visit.parent:
        return False
    return all(visit.path[-1] not in node.get("required", ()) for node in visit.parent.nodes)


def _loss(what: str, visit: Visit | None, message: str) -> Problem:
    """Many bugs lose a parameter or a description. The nearest reference or union tells them apart."""
    while visit:
        for keyword in ("$ref", "allOf", "oneOf", "anyOf"):
            if any(keyword in node for node in visit.nodes):
                return Problem(f"{what} under {keyword}", message, reason=what)
        visit = visit.parent
    return Problem(what, message, reason=what)


def lost_descriptions(losses: Losses) -> Iterator[tuple[Visit, Node]]:
    for visit in losses.visits:
        for node in (node for node in visit.nodes if isinstance(node.get("description"), str)):
            text = one_line(node["description"])[: None if visit.homes else _START]
            if text not in losses.words.prose_at(visit.path):
                yield visit, node


LAW = Law(
    "retention",
    _check,
    shrink_schema,
    partial(store_schema, witness_as="near_misses"),
    witness="The original rejects this argument, and the wire schema needlessly accepts it",
    compares=True,
    gates_changes=True,
)
