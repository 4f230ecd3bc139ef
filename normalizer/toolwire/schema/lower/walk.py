"""Calls the passes in order. Each node comes back conforming, and knowing whether it is still exact."""

from dataclasses import replace
from functools import partial

from toolwire.schema.lower import (
    arrays,
    booleans,
    complete,
    drop,
    gather,
    hoist,
    objects,
    opening,
    relax,
    unions,
)
from toolwire.schema.lower.collapse import collapse
from toolwire.schema.lower.context import Context
from toolwire.schema.lower.root import shape_root
from toolwire.schema.lower.separate import separate_references
from toolwire.schema.lower.split import split
from toolwire.schema.lower.tagging import tag_definitions
from toolwire.schema.lower.translate import translate
from toolwire.schema.model.closing import is_tolerant
from toolwire.schema.model.document import MAX_LEVELS, ROOT, Document, Log, Node, Schema, is_exact
from toolwire.schema.model.graph import leading_to
from toolwire.schema.model.keywords import (
    HOLDS_SCHEMAS,
    IN_PLACE,
    UNEVALUATED,
    UNIONS,
    descendants,
    map_subschemas,
)
from toolwire.schema.prose.guidance import descriptions
from toolwire.targets import Target


def lower(document: Document, target: Target, log: Log, assume_types: bool = False) -> Document:
    """Whether a recursive definition stays exact is known only once it is lowered. So hope that all do, and
    go again if that was wrong and a keyword such as `not` may have relied on it."""
    inexact: set[str] = set()
    while True:
        lowering = _Lowering(Context(document, target, assume_types, inexact))
        lowered = lowering.document()
        found = lowering.inexact_definitions(lowered)
        if found <= inexact or lowering.context.keywords_used.isdisjoint(relax.NEED_EXACT_PARTS):
            log.changes |= lowering.context.log.changes
            if target.needs_tagged_definitions:
                tag_definitions(lowered, log)
            return lowered
        inexact |= found


class _Lowering:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._uses: dict[str, list[str]] = {}
        self._refs_of_owner: list[str] = []
        self._has_ref_siblings = False

    def document(self) -> Document:
        context, document = self.context, self.context.document
        self._uses[ROOT] = self._refs_of_owner
        root = shape_root(document.root, context)
        self._lower_branches(root)
        self._finish(root, "")
        guidance, root.notes = document.guidance + root.notes, ()

        lowered: dict[str, Schema] = {ROOT: root}
        context.in_definition = True
        pending = list(self._refs_of_owner)
        while pending:
            if (ref := pending.pop()) not in lowered:
                self._uses[ref] = self._refs_of_owner = []
                context.open_refs = frozenset({ref})
                lowered[ref] = self._schema(context.definitions[ref], "$defs")
                pending += self._refs_of_owner
        if context.descriptions:
            guidance += (descriptions(list(context.descriptions)),)
        definitions = {ref: lowered[ref] for ref in context.definitions if ref in lowered}
        result = replace(
            document, root=root, definitions=definitions, authored=set(definitions), guidance=guidance
        )
        if not all(map(is_exact, lowered.values())):
            # What was lost may have held the only reference to a definition.
            result.definitions = result.in_use()
        if context.target.closes_by_default:
            opening.open_shared(result, context)
        if self._has_ref_siblings:
            separate_references(result, context)
        return result

    def inexact_definitions(self, lowered: Document) -> set[str]:
        widened = [ref for ref, schema in lowered.everything().items() if not is_exact(schema)]
        return leading_to(widened, self._uses) & lowered.definitions.keys()

    def _schema(self, schema: Schema, place: str, parent: Node | None = None) -> Schema:
        if isinstance(schema, Node) and schema.verbatim is not None and self._still_conforms(schema):
            return schema
        context = self.context
        open_refs, watchers = context.open_refs, context.watchers
        context.level += 1
        if parent is not None:
            context.watchers = (
                watchers.union(parent.keys() & UNEVALUATED) if place in IN_PLACE else frozenset()
            )
        origin = schema.origin if isinstance(schema, Node) else "" if parent is None else parent.origin
        shaped = schema
        if schema is True and booleans.is_refused(place, context.target):
            shaped = booleans.spelled_true(origin, context.log)
        if isinstance(shaped, Node):
            shaped = self._shape(shaped, place)
        if shaped is False and place not in UNIONS:
            shaped = booleans.spell_false(schema, place, origin, context)
        if isinstance(shaped, Node):
            self._finish(shaped, place)
        context.level -= 1
        context.open_refs, context.watchers = open_refs, watchers
        return shaped

    def _still_conforms(self, node: Node) -> bool:
        """Whether a part that conformed where it stood does so here too, where a pass may have moved it."""
        context = self.context
        return (
            ("type" in node or "anyOf" in node)
            and not (context.target.closes_by_default and any(map(is_tolerant, descendants(node))))
            and context.level <= MAX_LEVELS // 3
            and (not context.in_definition or node.origin.startswith("/$defs/"))
        )

    def _shape(self, original: Node, place: str) -> Schema:
        """The passes that make a node a reference, a union with lowered branches, or a node with its types."""
        context = self.context
        node = original.holding(original)
        if context.level >= MAX_LEVELS and not HOLDS_SCHEMAS.isdisjoint(node):
            drop.hollow(node, f"subschemas nest more than {MAX_LEVELS} deep", context)
        gathered = gather.resolve(node, place, context)
        if isinstance(gathered, bool):
            return gathered
        translate(gathered, context)
        if not complete.complete(gathered, place, context):
            return False
        if context.target.refuses_empty_enums and complete.accepts_no_type(gathered, place, context):
            return False
        parent = gathered.holding(gathered)
        # What moved into the branches of a refused union would be lost with them.
        is_refused = "anyOf" in gathered and context.target.refuses("anyOf")
        if not is_refused and not hoist.hoist(gathered, context) and not split(gathered, context):
            return False
        if "anyOf" in gathered and context.target.refuses("anyOf"):
            collapsed = collapse(gathered, context)
            context.level += 1
            collapsed = self._shape(collapsed, place) if isinstance(collapsed, Node) else collapsed
            context.level -= 1
            return collapsed
        dead = self._lower_branches(gathered)
        if dead is None:
            return gathered
        if place in UNIONS or dead not in parent:
            return False
        del parent[dead]
        context.log.lossy(
            "branch-dropped", parent, f"removed `{dead}`, none of whose branches accepts anything"
        )
        return self._shape(parent, place)

    def _lower_branches(self, node: Node) -> str | None:
        """Returns the union, if there is one, that has no live branch."""
        for union in UNIONS:
            if union in node:
                lowered = [self._schema(branch, union, node) for branch in node[union]]
                if not unions.keep_live(node, union, lowered, self.context):
                    return union
        return None

    def _finish(self, node: Node, place: str) -> None:
        """The passes over one node's own keywords, then its subschemas, then those that depend on both."""
        context = self.context
        drop.drop_refused(node, context)
        opening.open_map(node, context)
        objects.declare_required(node, context)
        objects.leave_out_hopeless(node, context)
        arrays.fit_items(node, context)
        opening.give_items(node, context)
        before = node.holding(node)
        for keyword in [keyword for keyword in node if keyword in HOLDS_SCHEMAS and keyword not in UNIONS]:
            lower_child = partial(self._schema, place=keyword, parent=node)
            if keyword == "properties":
                node[keyword] = objects.lowered_fields(node[keyword], lower_child, context)
            else:
                node[keyword] = map_subschemas(keyword, node[keyword], lower_child)
        objects.leave_out_refused(node, before, context)
        if "$ref" in node:
            self._refs_of_owner.append(node["$ref"])
        relax.settle(node, before, context)
        unions.shrink(node, context)
        unions.place_default(node, context)
        if place:
            objects.drop_empty_properties(node, context)
            node.restate()
        unions.separate(node, context)
        if "description" in node and context.target.refuses("description"):
            context.descriptions[node.origin, node.pop("description")] = None
            context.log.exact("keyword-dropped", node, "moved `description` into the guidance")
        self._has_ref_siblings |= "$ref" in node and len(node) > 1
