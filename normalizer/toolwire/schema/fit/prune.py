"""Cuts structure to meet a limit. What lies farthest from the root goes first, and keeps its type."""

from collections.abc import Callable

from toolwire.limits import MAX_BYTES
from toolwire.schema.check.totals import is_container
from toolwire.schema.fit.candidate import Candidate, Edit, keep_most
from toolwire.schema.lower import drop, objects
from toolwire.schema.lower.context import Context
from toolwire.schema.model.document import ROOT, Node, Schema
from toolwire.schema.model.keywords import ASSERTIONS, IN_PLACE, PROSE, descendants, subschemas
from toolwire.schema.model.values import compact

_BULKY = ("enum", "const", "pattern", "dependentRequired")
_LEAST_BULK = 200
_LEAST_NODE_BYTES = len('{"type":"null"},')
_LEAST_HOPELESS = 1_000
# Restating every cut could crowd out the author's own descriptions.
_MOST_RESTATED = 16
LIMITS = {"too-many-paths", "too-deep", "too-many-properties", "too-large"}


def drop_aliases(candidate: Candidate) -> Candidate:
    """The definitions that only refer to another go."""
    definitions = candidate.document.definitions
    if not definitions:
        return candidate
    ends: dict[str, str] = {}

    def end_of(ref: str) -> str:
        chain = []
        while (
            ref not in ends
            and isinstance(alias := definitions[ref], Node)
            and alias.exact
            and alias.keys() == {"$ref"}
        ):
            chain.append(ref)
            ref = alias["$ref"]
        ends.update(dict.fromkeys(chain, end := ends.get(ref, ref)))
        return end

    def edit(node: Node, _: Node, context: Context) -> None:
        if "$ref" in node and (end := end_of(node["$ref"])) != node["$ref"]:
            node["$ref"] = end
            context.log.exact("ref-rewritten", node, f"refers straight to {end!r}, where its chain ends")

    return candidate.edited(edit)


def limit_paths(candidate: Candidate) -> Candidate:
    return _hollow_last(
        candidate, lambda node: "$ref" in node, {"too-many-paths"}, "there are too many paths"
    )


def limit_depth(candidate: Candidate) -> Candidate:
    """An object that stands within the limit stays, and so does a reference to a plain value."""
    if not (limit := candidate.target.max_depth):
        return candidate
    definitions = candidate.document.everything()
    shallow, pending = set(), [(definitions[ROOT], 1)]
    for schema, level in pending:
        if isinstance(schema, Node) and level <= limit:
            shallow.add(id(schema))
            pending += [
                (child, level + (keyword == "properties")) for keyword, _, child in subschemas(schema)
            ]
    plain = {
        ref
        for ref, schema in definitions.items()
        if all(node.keys().isdisjoint(("$ref", "properties")) for node in descendants(schema))
    }

    def deepens(node: Node) -> bool:
        refers = "$ref" in node and node["$ref"] not in plain
        return refers or ("properties" in node and id(node) not in shallow)

    return _hollow_last(candidate, deepens, {"too-many-paths", "too-deep"}, "it lies too deep")


def limit_nesting(candidate: Candidate) -> Candidate:
    """A hollow object or array is still a level, so it is the last one within the limit that is cut."""
    if not (limit := candidate.target.max_nesting):
        return candidate
    shallow, pending = set(), [(candidate.document.root, 0)]
    for schema, above in pending:
        if isinstance(schema, Node) and above + 1 < limit:
            shallow.add(id(schema))
            pending += [(child, above + (key not in IN_PLACE)) for key, _, child in subschemas(schema)]

    def deepens(node: Node) -> bool:
        parts = (child for key, _, child in subschemas(node) if key not in IN_PLACE)
        inner = (it for part in parts for it in descendants(part))
        return "$ref" in node or (
            id(node) not in shallow and any("$ref" in it or is_container(it) for it in inner)
        )

    return _hollow_last(candidate, deepens, {"too-deep"}, "it lies too deep")


def limit_properties(candidate: Candidate) -> Candidate:
    """A part or a name may give way to a cut, as `not` does. The room that it took is then dealt out again."""
    nodes = list(candidate.nodes())
    room = candidate.target.max_properties or 0
    surplus = _surplus(nodes, room, {})
    cut = _without(candidate, surplus)
    left: dict[str, set[str]] = {}
    for node in cut.nodes():
        left.setdefault(node.origin, set()).update(node.get("properties", ()))
    standing = [node for node in nodes if node.origin in left]
    gone = {id(it): it.get("properties", {}).keys() - left[it.origin] - {*surplus[id(it)]} for it in standing}
    again = surplus | _surplus(standing, room, gone)
    if all(again[id(node)] == surplus[id(node)] for node in nodes):
        return cut
    fuller = _without(candidate, again)
    return cut if "too-many-properties" in fuller.broken else fuller


def _surplus(nodes: list[Node], room: int, gone: dict[int, set[str]]) -> dict[int, list[str]]:
    surplus = {}
    for node in nodes:
        names = objects.by_usefulness(node)
        kept = set([name for name in names if name not in gone.get(id(node), ())][:room])
        surplus[id(node)], room = [name for name in names if name not in kept], room - len(kept)
    return surplus


def _without(candidate: Candidate, surplus: dict[int, list[str]]) -> Candidate:
    told = set([key for key, names in surplus.items() if names][:_MOST_RESTATED])

    def edit(node: Node, original: Node, context: Context) -> None:
        objects.leave_out_to_fit(node, surplus.get(id(original), []), id(original) in told, context)

    return candidate.edited(edit)


def drop_bulky_values(candidate: Candidate) -> Candidate:
    """Long lists of members and long patterns go, the longest first."""
    sizes = {
        (id(node), key): len(compact(node[key]))
        for node in candidate.nodes()
        for key in _BULKY
        if key in node
    }
    bulky = sorted((entry for entry, size in sizes.items() if size >= _LEAST_BULK), key=sizes.__getitem__)

    def attempt(count: int) -> Candidate:
        lost = set(bulky[count:])

        def edit(node: Node, original: Node, context: Context) -> None:
            for keyword in [keyword for keyword in _BULKY if (id(original), keyword) in lost]:
                # Restating is worth its bytes only where it is much shorter than what it restates.
                note = (
                    context.note(node, [keyword]) if sizes[id(original), keyword] > 10 * _LEAST_BULK else ""
                )
                del node[keyword]
                context.log.lossy("pruned", node, f"removed `{keyword}` to save bytes", note)

        return candidate.edited(edit)

    return keep_most(len(bulky), attempt, {"too-large"})[1] if bulky else candidate


def _hollow_last(
    candidate: Candidate, counts: Callable[[Node], bool], codes: set[str], reason: str
) -> Candidate:
    candidates = [
        id(node) for node in candidate.nodes() if node is not candidate.document.root and counts(node)
    ]

    def keeping(count: int, restated: int) -> Edit:
        cut, told = set(candidates[count:]), set(candidates[count : count + restated])

        def edit(node: Node, original: Node, context: Context) -> None:
            if id(original) in cut:
                _hollow(node, reason, id(original) in told, context)

        return edit

    count, _ = keep_most(len(candidates), lambda count: candidate.sketched(keeping(count, 0)), codes)
    return candidate.edited(keeping(count, _MOST_RESTATED))


def _hollow(node: Node, reason: str, restated: bool, context: Context) -> None:
    if context.is_anything(node.get("$ref", "")):
        return
    if restated and (
        note := context.note(node, [key for key in node if key in ASSERTIONS and key != "type"])
    ):
        node.notes += (note,)
    referred = context.definitions.get(node.get("$ref", ""))
    if isinstance(referred, Node) and "description" in referred:
        node.setdefault("description", referred["description"])
    drop.hollow(node, reason, context)


def cut_hopeless(candidate: Candidate) -> Candidate:
    """Nodes that could not fit even bare go at once, so that the searches that follow stay small."""
    order = [id(node) for node in candidate.nodes()]
    most = max(_LEAST_HOPELESS, (candidate.target.max_bytes or MAX_BYTES) // _LEAST_NODE_BYTES)
    return _keep_first(candidate, set(order[:most]), restated=False) if len(order) > most else candidate


def limit_everything(candidate: Candidate) -> Candidate:
    """A root that loses a property is opened, and the bytes that this saves may be enough to keep it."""
    cut, root = _keep_nearest(candidate), candidate.document.root
    if "additionalProperties" not in candidate.wire or _parameters(cut) == _parameters(candidate):
        return cut

    def open_root(node: Node, original: Node, context: Context) -> None:
        if original is root:
            objects.open_up(node, context)

    fuller = _keep_nearest(candidate.edited(open_root))
    return fuller if _parameters(fuller) > _parameters(cut) else cut


def _parameters(candidate: Candidate) -> int:
    return len(candidate.wire.get("properties", ()))


def _keep_nearest(candidate: Candidate) -> Candidate:
    order = [id(node) for node in candidate.nodes()]
    restated = "too-large" not in candidate.broken
    # Leaving out a required property can take away the root's way to end.
    codes = LIMITS | {"endless-ref"}
    return keep_most(len(order), lambda count: _keep_first(candidate, set(order[:count]), restated), codes)[1]


def _keep_first(candidate: Candidate, kept: set[int], restated: bool) -> Candidate:
    """A property beyond the kept nodes is left out; any other node loses its insides."""

    def is_kept(schema: Schema) -> bool:
        return bool(kept) if isinstance(schema, bool) else id(schema) in kept

    def edit(node: Node, original: Node, context: Context) -> None:
        is_root = original is candidate.document.root
        parts = [original, *node.get("anyOf", ()), *node.get("oneOf", ())]
        if "$ref" in node:
            parts.append(context.definitions[node["$ref"]])
        whole = all(map(is_kept, parts))
        if whole or is_root:
            lost = [name for name, field in node.get("properties", {}).items() if not is_kept(field)]
            objects.leave_out_to_fit(node, lost, restated or is_root, context)
        if not whole and node.keys() - PROSE - {"type"}:
            _hollow(node, "the schema is over a limit", restated or is_root, context)

    return candidate.edited(edit)
