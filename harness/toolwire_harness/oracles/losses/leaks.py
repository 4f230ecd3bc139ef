"""Finds the constraints that a wire schema has lost, each with an argument that shows it.

A valid argument is changed in one value. If the original then rejects it and the wire schema does not, the
keywords that this value breaks are lost.
"""

from collections.abc import Iterator
from functools import lru_cache
from json import loads
from typing import Any, NamedTuple

from toolwire_harness.findings.reducer import with_part
from toolwire_harness.generators.arguments.constraints import Constraints
from toolwire_harness.jsontext import clone, dumps
from toolwire_harness.oracles.losses.visits import Visit
from toolwire_harness.oracles.validators import Judge
from toolwire_harness.spec.drafts import LATEST, Node, asserted, kind_of
from toolwire_harness.spec.index import Index

_OF_EACH_KIND: tuple[Any, ...] = ("a stranger", 7919, 0.125, True, False, None, [], {})
_STRANGER = "a stranger"
_MOST_TRIED = 40
# These are judged in the nodes that they lead to, or mean nothing on their own.
_NOT_ALONE = {"$ref", "allOf", "properties", "patternProperties", "prefixItems", "then", "else"}
_NOT_ALONE |= {"minContains", "maxContains"}
# Where a target refuses the key, it may still take the value.
_IMPLIED = {"oneOf": "anyOf", "exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_GOES_WITH = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}
# What these judge depends on the keywords beside them.
_FOR_THE_REST = {"additionalProperties", "items", "unevaluatedProperties", "unevaluatedItems"}


class Constraint(NamedTuple):
    node: Node
    keyword: str
    part: Node  # the keyword, with any that go with it; of `required`, one name


class Leak(NamedTuple):
    visit: Visit
    witness: Any
    value: Any  # what stands in the witness for the visited value
    broken: list[Constraint]


def leaks(original: Judge, wire: Judge, visit: Visit) -> Iterator[Leak]:
    constraints = [it for node in visit.nodes for it in _constraints(node)]
    if all(any(_has(home, it) for home in visit.homes) for it in constraints):
        return
    seen = set()
    for value in _changed(visit):
        witness = with_part(visit.argument, visit.path, value)
        if original.accepts(witness) is False and wire.accepts(witness):
            broken = [it for it in constraints if _breaks(original, visit, it, value)]
            if broken and (key := tuple(map(id, broken))) not in seen:
                seen.add(key)
                yield Leak(visit, witness, value, broken)


def tells_apart(judge: Judge, node: Node, leak: Leak) -> bool:
    """Whether one of the node's own keywords takes the visited value, and refuses the one put in its place."""
    return any(
        _breaks(judge, leak.visit, it, leak.value) and not _breaks(judge, leak.visit, it, leak.visit.value)
        for it in _constraints(node)
        if it.keyword not in LATEST.applicators or '"$ref"' not in dumps(it.part)
    )


def is_cause(original: Judge, leak: Leak, constraints: list[Constraint]) -> bool:
    """Whether the original takes the witness once these are gone."""
    copy = Index(clone(original.index.root), LATEST)
    twins = dict(zip(map(id, original.index.nodes), copy.nodes, strict=True))
    for node, keyword, part in constraints:
        # A node that stands for what several have in common is in no schema.
        for twin in [twins[id(node)]] if id(node) in twins else copy.nodes:
            if keyword == "required":
                twin[keyword] = [name for name in twin.get(keyword, ()) if name not in part[keyword]]
            else:
                twin.pop(keyword, None)
    return bool(Judge(Index(copy.root, LATEST)).accepts(leak.witness))


def _has(node: Node, constraint: Constraint) -> bool:
    if constraint.keyword == "required":
        return constraint.part["required"][0] in node.get("required", ())
    return all(keyword in node and node[keyword] == value for keyword, value in constraint.part.items())


def _constraints(node: Node) -> Iterator[Constraint]:
    for keyword in sorted(asserted(node) - _NOT_ALONE):
        if keyword == "required":
            yield from (Constraint(node, keyword, {keyword: [name]}) for name in node[keyword])
        elif keyword not in _FOR_THE_REST or node[keyword] is False:
            words = (keyword, *_GOES_WITH.get(keyword, ()))
            yield Constraint(node, keyword, {word: node[word] for word in words if word in node})
    for keyword, wider in _IMPLIED.items():
        if keyword in node:
            yield Constraint(node, wider, {wider: node[keyword]})


def _breaks(original: Judge, visit: Visit, constraint: Constraint, value: Any) -> bool:
    if constraint.keyword in _FOR_THE_REST:
        is_object = constraint.keyword.endswith("Properties")
        is_longer = type(value) is type(visit.value) is (dict if is_object else list) and len(value) > len(
            visit.value
        )
        if is_object:
            return is_longer and "patternProperties" not in constraint.node
        return is_longer and len(value) > len(constraint.node.get("prefixItems", ()))
    part = constraint.part
    if '"$ref"' in (text := dumps(part)):
        text = dumps(part | {"$defs": original.index.root.get("$defs", {})})
    return _judge(text).accepts(value) is False


@lru_cache(maxsize=1024)
def _judge(text: str) -> Judge:
    return Judge(Index(loads(text), LATEST))


def _changed(visit: Visit) -> list[Any]:
    """Values that are much like the visited one, or that lie just beyond a bound. The validators sort them."""
    value, rules = visit.value, Constraints(visit.nodes, [])
    near: list[Any]
    if isinstance(value, dict):
        near = [{key: member for key, member in value.items() if key != gone} for gone in value]
        near = [value | {_STRANGER: member} for member in (*list(value.values())[:1], "a", 1)] + [{}, *near]
        near.append(value | {f"{_STRANGER} {count}": "a" for count in range(4)})
    elif isinstance(value, list):
        lengths = (0, len(value) + 1, *rules.lengths[1])
        near = [*(((value or [1]) * length)[:length] for length in lengths), value[1:], value[:1] * 2]
    elif isinstance(value, str):
        near = [value + "?", *rules.strings[1]]
    else:
        near = list(dict.fromkeys(rules.all_numbers)) if kind_of(value) in ("integer", "number") else []
    return [*near[-_MOST_TRIED:], *(_OF_EACH_KIND if visit.path else ())]
