"""Whether a target would have taken what a wire schema has lost: it is put back, and the reference checker asked.

Only a constraint that binds every valid value at its place is put back, so that doing so cannot narrow.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from toolwire import Target
from toolwire_harness.jsontext import dumps
from toolwire_harness.laws.schema.losses import Losses
from toolwire_harness.oracles.losses.leaks import Constraint, Leak
from toolwire_harness.oracles.losses.visits import Visit, kinds_like
from toolwire_harness.oracles.reading import read_wire
from toolwire_harness.oracles.reference.schemas import Fault, faults, first_fault
from toolwire_harness.spec.drafts import KEYWORDS_OF_KIND, LATEST, UNIONS, Node, asserted, kind_of, types_of

_OF_ONE_KIND = frozenset[str]().union(*KEYWORDS_OF_KIND.values())
_BOUNDS = (KEYWORDS_OF_KIND["number"], ("minLength", "maxLength"), ("minItems", "maxItems"))
_ANY_FIELD = {"type": "string", "enum": ["a"]}


class PuttingBack:
    def __init__(self, losses: Losses, target: Target) -> None:
        self._losses, self._target = losses, target

    def takes_parameter(self, visit: Visit) -> bool:
        assert visit.parent is not None
        name = str(visit.path[-1])
        return all(
            self.takes(visit.parent, home, {"properties": home.get("properties", {}) | {name: _ANY_FIELD}})
            for home in _innermost(visit.parent.homes)
        )

    def takes_constraint(self, leak: Leak, constraint: Constraint) -> bool:
        """Whether it can stand in the wire schema, and there rejects the witness and no valid argument."""
        if not any(constraint.node is node for node in leak.visit.binding) or self._losses.is_still_said(
            leak
        ):
            return False
        for visit, home, part in self._ways(leak.visit, constraint):
            if self.takes(visit, home, part):
                with _beside(home, part):
                    judge = read_wire(dumps(self._losses.wire.index.root)).judge
                accepted = filter(self._losses.wire.accepts, self._losses.accepted)
                if judge and judge.accepts(leak.witness) is False and all(map(judge.accepts, accepted)):
                    return True
        return False

    def takes(self, visit: Visit, home: Node, part: Node) -> bool:
        """Where the wire schema is refused for other reasons, the part is tried in a schema of its own."""
        if self._would_cover_tuple(visit):
            return False
        if any(fault.sure for fault in self._faults):
            return self.takes_alone(visit, part)
        # A rule on the root is not met by hiding a keyword in what the root refers to.
        if not visit.path and home is not visit.homes[0] and not self.takes_alone(visit, part):
            return False
        with _beside(home, part):
            return Counter(faults(dumps(self._losses.wire.index.root), self._target)) <= self._faults

    def takes_alone(self, visit: Visit, part: Node) -> bool:
        alone: Node = {"type": kind_of(visit.value)} | part
        if not part.keys().isdisjoint(UNIONS):
            alone = part if visit.path else alone
        elif isinstance(visit.value, dict):
            names = [*part.get("properties", ()), *part.get("required", ())]
            alone |= {"properties": dict.fromkeys(names, _ANY_FIELD)}
        elif isinstance(visit.value, list):
            alone.setdefault("items", _ANY_FIELD)
        schema = {"type": "object", "properties": {"a": alone}} if visit.path else alone
        return not self._would_cover_tuple(visit) and first_fault(dumps(schema), self._target) is None

    def _would_cover_tuple(self, visit: Visit) -> bool:
        arrays = visit.parent.homes if visit.parent and visit.slot == "items" else ()
        return self._target.items_cover_prefix and any("prefixItems" in it for it in arrays)

    @cached_property
    def _faults(self) -> Counter[Fault]:
        return Counter(faults(dumps(self._losses.wire.index.root), self._target))

    def _ways(self, visit: Visit, constraint: Constraint) -> Iterator[tuple[Visit, Node, Node]]:
        """Each node of the wire schema that could hold the constraint, with the keywords that it would get."""
        node, keyword, part = constraint
        is_whole_schema = keyword in LATEST.applicators and (
            part[keyword] is not False or "uneval" in keyword
        )
        # Such a keyword may rightly give way where its inside was mended, and cannot be copied without definitions.
        if (is_whole_schema and self._losses.is_mended) or "$ref" in dumps(part):
            return
        if self._target.needs_plain_bounds or self._target.refuses_contradictions:
            # An engine refuses bounds for what they say together, and then neither has the better claim.
            family = next((words for words in _BOUNDS if keyword in words), ())
            part = part | {word: node[word] for word in family if word in node}
            is_rivalled = any(word in it for it in visit.nodes if it is not node for word in family)
            partners = part.keys() - {keyword}
            if is_rivalled or any(
                it[word] != part[word] for it in visit.homes for word in partners & it.keys()
            ):
                return
        if keyword == "additionalProperties" and self._target.closes_by_default:
            return
        is_branch = any(union in it for it in visit.nodes for union in UNIONS if it is not node)
        if not visit.homes and visit.parent and not is_branch and "type" in node:
            yield from _in_lost_slot(visit, visit.parent, {"type": node["type"]} | part)
        for home in _innermost(visit.homes):
            # What one branch says of every value binds only the values of its own type.
            if (
                is_branch
                and keyword not in _OF_ONE_KIND
                and not set(types_of(home) or [""]) <= kinds_like(visit.value)
            ):
                continue
            if keyword == "required":
                # A name that had to be left out need not be required.
                name = part[keyword][0]
                if name in home.get("properties", ()) or not self._losses.places.at((*visit.path, name)):
                    yield visit, home, {keyword: [*home.get(keyword, ()), name]}
            elif _has_room(visit, home, constraint):
                yield visit, home, part


def _in_lost_slot(visit: Visit, parent: Visit, stub: Node) -> Iterator[tuple[Visit, Node, Node]]:
    """The keyword that leads to the value is put back too, where no other keyword decides what it covers."""
    if visit.slot == "prefixItems" and visit.path[-1] == 0:
        homes = (it for it in _innermost(parent.homes) if "prefixItems" not in it)
        yield from ((parent, home, {visit.slot: [stub]}) for home in homes)
    elif visit.slot in ("items", "additionalProperties"):
        nodes = parent.nodes + parent.homes
        if not any(it.get("properties") or it.keys() & {"prefixItems", "patternProperties"} for it in nodes):
            yield from ((parent, home, {visit.slot: stub}) for home in parent.homes if visit.slot not in home)


def _innermost(homes: list[Node]) -> list[Node]:
    """A keyword belongs where a reference or a union leads, and not beside them."""
    return [home for home in homes if home.keys().isdisjoint(("$ref", *UNIONS))] or homes[-1:]


def _has_room(visit: Visit, home: Node, constraint: Constraint) -> bool:
    """Whether the keyword would mean the same in this node, and push out no other."""
    node, keyword, _ = constraint
    if keyword in UNIONS:
        return not any(union in it for it in visit.homes for union in UNIONS)
    if keyword == "additionalProperties":
        is_listed = {name for it in visit.nodes for name in it.get("properties", ())} <= {
            *home.get("properties", ())
        }
        return is_listed and not any("patternProperties" in it for it in visit.nodes)
    if keyword.startswith("unevaluated"):
        is_rest_kept = all(home.get(it) == node[it] for it in asserted(node) - {keyword, "type"})
        return is_rest_kept and node is visit.nodes[0] and "$ref" not in dumps(node)
    if keyword == "items":
        return len(node.get("prefixItems", ())) == len(home.get("prefixItems", ()))
    # Two bounds become one. Of two patterns, either may be the one that has no place.
    is_only = sum(keyword in it for it in visit.nodes) == 1
    has_place = keyword not in home or keyword not in LATEST.applicators
    return (is_only and has_place) or keyword.startswith(("min", "max", "exclusive"))


@contextmanager
def _beside(home: Node, part: Node) -> Iterator[None]:
    before = dict(home)
    home.update(part)
    try:
        yield
    finally:
        home.clear()
        home.update(before)
