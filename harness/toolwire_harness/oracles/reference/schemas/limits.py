"""The rules that count over the whole schema."""

import json
import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from toolwire_harness.oracles.reference.schemas.walk import DOUBT, Breaks, Schema, doubt_if
from toolwire_harness.spec.drafts import DEFINITIONS, IN_PLACE, LATEST, Node, members_of, types_of
from toolwire_harness.spec.index import reachable

_SPELLED_OTHERWISE = re.compile(r"\d\.0\b|\de[+-]\d|\d{17}|\\[bf]")
_SPELLING_BYTES = 20
_MOST_WAYS, _MOST_NESTINGS = 3_000, 20_000
_LONG_ENUM = 250
# The keywords through which Moonshot follows a recursion.
_FOLLOWED = ("properties", "additionalProperties", "anyOf", "oneOf", "$defs")


def max_properties(schema: Schema, limit: int) -> bool:
    return sum(len(node["properties"]) for node in schema.having("properties")) > limit


def max_enum_total(schema: Schema, limit: int) -> bool:
    return sum(len(node["enum"]) for node in schema.having("enum")) > limit


def max_long_enum_characters(schema: Schema, limit: int) -> bool:
    enums = (node["enum"] for node in schema.having("enum"))
    return any(len(enum) > _LONG_ENUM and _characters(enum) > limit for enum in enums)


def max_characters(schema: Schema, limit: int) -> bool:
    literals = ([*it.get("properties", ()), *it.get("$defs", ()), *members_of(it)] for it in schema.nodes)
    return sum(map(_characters, literals)) > limit


def _characters(values: list[Any]) -> int:
    return sum(len(value) for value in values if isinstance(value, str))


def max_bytes(schema: Schema, limit: int) -> Breaks:
    """It takes more if its numbers and escapes are spelled at length."""
    # Nothing is more than six times as long in Go.
    if len(schema.text) * 6 <= limit:
        return False
    size = _bytes_in_go(schema.root)
    return size > limit or doubt_if(
        size + _SPELLING_BYTES * len(_SPELLED_OTHERWISE.findall(schema.text)) > limit
    )


def _bytes_in_go(value: Any) -> int:
    if isinstance(value, dict):
        return 1 + max(1, sum(_bytes_in_go(key) + _bytes_in_go(held) + 2 for key, held in value.items()))
    if isinstance(value, list):
        return 1 + max(1, sum(_bytes_in_go(member) + 1 for member in value))
    if isinstance(value, str):
        text = re.sub("[<>&\u2028\u2029]", "escape", json.dumps(value, ensure_ascii=False))
        return len(text.encode(errors="surrogatepass"))
    if value is None or isinstance(value, bool):
        return len(json.dumps(value))
    number = Decimal(repr(float(value))).normalize()
    return len(f"{number:f}" if number == 0 or 1e-6 <= abs(value) < 1e21 else f"{number:e}")


def max_depth(schema: Schema, limit: int) -> Breaks:
    """A recursion has no depth of its own. It counts once where Moonshot follows it, and at most twice."""
    if len(schema.having("properties")) * (2 * len(schema.links) + 1) <= limit:
        return False

    def deepest(through: Collection[str], rounds: int) -> tuple[int, bool]:
        ways = list(islice(_ways(schema, schema.root, through, rounds), len(schema.slots) + _MOST_WAYS))
        return max(ways), len(ways) < len(schema.slots) + _MOST_WAYS

    most, complete = deepest(LATEST.applicators, rounds=2)
    if most <= limit and complete:
        return False
    least = (
        max(deepest(_FOLLOWED, 1)[0], deepest(LATEST.applicators, 0)[0]) if schema.is_recursive() else most
    )
    return least > limit or DOUBT


def max_paths(schema: Schema, limit: int) -> bool:
    """From each definition, every chain of references that repeats none counts the subschemas at its end."""
    if not schema.links:
        return False

    def inside(start: Node, through: Collection[str]) -> list[Node]:
        at_root = {*through} - {"$defs"}
        return reachable(
            [start], lambda node: LATEST.children(node, at_root if node is schema.root else through)
        )

    starts = [it for it in schema.root.get("$defs", {}).values() if isinstance(it, dict)]
    starts += [schema.root] * any(node["$ref"] == "#" for node in schema.having("$ref"))
    sizes = {id(start): len(inside(start, LATEST.applicators)) for start in starts}
    onward = {id(it): [id(to) for n in inside(it, _FOLLOWED) for to in schema.targets(n)] for it in starts}
    pending, paths = [(id(start), frozenset[int]()) for start in starts], 0
    while pending and paths <= limit:
        definition, entered = pending.pop()
        for end in (end for end in onward.get(definition, ()) if end not in entered):
            paths += sizes.get(end, 1)
            pending.append((end, entered | {end}))
    return paths > limit


def _ways(schema: Schema, start: Any, through: Collection[str], rounds: int) -> Iterator[int]:
    """Each way down through these keywords that follows no reference more than `rounds` times, as the levels
    of properties at its end."""
    pending: list[tuple[Any, int, tuple[int, ...]]] = [(start, 0, ())]
    while pending:
        node, depth, followed = pending.pop()
        if not isinstance(node, dict):
            yield depth
            continue
        yield depth + ("properties" in node)
        for keyword, child in schema.children(node):
            if keyword in through and not (followed and keyword in DEFINITIONS):
                pending.append((child, depth + (keyword == "properties"), followed))
        for target in schema.targets(node):
            if followed.count(id(target)) < rounds:
                pending.append((target, depth, (*followed, id(target))))


def max_nesting(schema: Schema, limit: int) -> Breaks:
    levels = list(islice(_levels(schema), _MOST_NESTINGS))
    if schema.is_recursive():
        return doubt_if(2 * max(levels) > limit or len(levels) == _MOST_NESTINGS)
    return max(levels) > limit or doubt_if(len(levels) == _MOST_NESTINGS)


def _levels(schema: Schema) -> Iterator[int]:
    """The levels at the end of each way down, from the root or a definition, that follows no reference twice."""
    starts = [schema.root, *(child for word, child in schema.children(schema.root) if word == "$defs")]
    pending: list[tuple[Any, int, tuple[int, ...]]] = [(start, 0, ()) for start in starts]
    while pending:
        node, level, followed = pending.pop()
        if isinstance(node, dict):
            holds = {"object", "array"} & {*types_of(node)} or {"properties", "items"} & node.keys()
            yield level + bool(holds)
            children = (it for it in schema.children(node) if it[0] not in DEFINITIONS)
            pending += [(child, level + (word not in IN_PLACE), followed) for word, child in children]
            onward = (to for to in schema.targets(node) if id(to) not in followed)
            pending += [(to, level, (*followed, id(to))) for to in onward]
