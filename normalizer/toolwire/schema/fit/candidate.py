"""One candidate for the wire, with the rules that it still breaks, and the search among candidates."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from toolwire.errors import LimitError
from toolwire.records import Violation
from toolwire.schema.check import examine
from toolwire.schema.lower.context import Context
from toolwire.schema.lower.walk import lower
from toolwire.schema.model.document import MAX_LEVELS, ROOT, Document, Log, Node, Schema
from toolwire.schema.model.keywords import HOLDS_SCHEMAS, map_subschemas, subschemas
from toolwire.targets import Target

# Gets a copy of a node, to change, and the node itself; then the copy's subschemas are edited in turn.
Edit = Callable[[Node, Node, Context], None]
# The steps of fitting mend these, and no pass does.
_OF_THE_WHOLE = {
    "too-many-paths",
    "too-deep",
    "too-many-properties",
    "too-large",
    "required-cycle",
    "endless-ref",
}


class Candidate:
    def __init__(self, document: Document, target: Target, log: Log) -> None:
        self.document, self.target, self.log = document, target, log
        self.wire = document.export()
        try:
            self.violations = examine(self.wire, target)[1]
        except LimitError as error:
            # Rewriting grew an input that was just within toolwire's own limits.
            self.violations = [Violation("too-large", "", str(error))]
        self.broken = {violation.code for violation in self.violations}

    def _without_wrong_draft(self) -> "Candidate":
        """`$schema` stays only while the wire means the same in the draft that it names."""
        if "draft" not in self.broken:
            return self
        log = Log(self.log.changes)
        log.exact("draft", Node(""), "removed `$schema`: the result is written in 2020-12")
        header = {key: value for key, value in self.document.header.items() if key != "$schema"}
        return Candidate(replace(self.document, header=header), self.target, log)

    def settled(self) -> "Candidate":
        """A pass may write what the target refuses, after the pass that removes it. So lower again while it helps."""
        candidate = self._without_wrong_draft()
        for _ in range(MAX_LEVELS):
            if candidate.broken <= _OF_THE_WHOLE:
                break
            before, candidate = candidate.wire, candidate.edited(lambda *_: None)._without_wrong_draft()
            if candidate.wire == before:
                break
        return candidate

    def edited(self, edit: Edit, document: Document | None = None) -> "Candidate":
        """The candidate after an edit of each node, lowered again so that a `not` or `oneOf` above a loss gives way."""
        edited, log = self._edit(edit, document or self.document)
        return Candidate(lower(edited, self.target, log), self.target, log)

    def sketched(self, edit: Edit, document: Document | None = None) -> "Candidate":
        """The same without lowering, which is most of the cost: for edits of prose, and for measuring."""
        edited, log = self._edit(edit, document or self.document)
        return Candidate(edited, self.target, log)

    def _edit(self, edit: Edit, source: Document) -> tuple[Document, Log]:
        document = replace(source)
        context = Context(document, self.target, assume_types=False, inexact=set())
        context.log = Log(self.log.changes)
        wanted = [ROOT]

        def visit(schema: Schema) -> Schema:
            if isinstance(schema, bool):
                return schema
            node = schema.holding(schema)
            edit(node, schema, context)
            for keyword in [keyword for keyword in node if keyword in HOLDS_SCHEMAS]:
                node[keyword] = map_subschemas(keyword, node[keyword], visit)
            if "$ref" in node:
                wanted.append(node["$ref"])
            return node

        originals, done = document.everything(), {}
        for ref in wanted:
            if ref not in done:
                done[ref] = originals[ref] if context.is_anything(ref) else visit(originals[ref])
        document.root = done[ROOT]
        document.definitions = {ref: done[ref] for ref in document.definitions if ref in done}
        return document, context.log

    def nodes(self) -> Iterator[Node]:
        """Each node in use, nearest the root first: the order of usefulness."""
        definitions, seen = self.document.everything(), {ROOT}
        queue = [self.document.root]
        for schema in queue:
            if isinstance(schema, Node):
                yield schema
                queue += [child for _, _, child in subschemas(schema)]
                if (ref := schema.get("$ref", ROOT)) not in seen:
                    seen.add(ref)
                    queue.append(definitions[ref])


def keep_most(most: int, attempt: Callable[[int], Candidate], codes: set[str]) -> tuple[int, Candidate]:
    """The largest amount from 0 to `most` whose attempt breaks none of the rules, else 0; and that attempt.

    Each attempt costs what it keeps, so the search starts small and stops within about 6% of the best.
    """
    best, low, high = attempt(0), 0, most + 1
    while codes.isdisjoint(best.broken) and high - low > 1 + low // 16:
        amount = min((low + high) // 2, 4 * low + 256)
        candidate = attempt(amount)
        if codes.isdisjoint(candidate.broken):
            best, low = candidate, amount
        else:
            high = amount
    return low, best
