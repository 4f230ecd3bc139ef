"""What the rules are written with: a schema's nodes and subschemas, listed once, and a doubt."""

import json
from graphlib import CycleError, TopologicalSorter
from typing import Any

from toolwire_harness.spec.drafts import DEFINITIONS, LATEST, Node
from toolwire_harness.spec.index import Index, reachable

# Whether something breaks a rule. Where the rule's statement does not decide the case, either verdict stands.
Breaks = bool | None
DOUBT = None


def doubt_if(may_break: object) -> Breaks:
    return DOUBT if may_break else False


class Schema(Index):
    """A schema as a provider gets it: as text, read in 2020-12."""

    def __init__(self, text: str) -> None:
        super().__init__(json.loads(text), LATEST)
        self.text = text
        self._having: dict[str, list[Node]] = {}
        self._children: dict[int, list[tuple[str, Any]]] = {}
        # Each subschema, as (parent, keyword, subschema).
        self.slots: list[tuple[Node, str, Any]] = []
        for node in self.nodes:
            for keyword in node:
                self._having.setdefault(keyword, []).append(node)
            if not LATEST.applicators.isdisjoint(node):
                self._children[id(node)] = found = [(word, at[key]) for word, at, key in LATEST.slots(node)]
                self.slots += [(node, keyword, child) for keyword, child in found]
        self.patterns = [node["pattern"] for node in self.having("pattern")]
        keyed = (node["patternProperties"] for node in self.having("patternProperties"))
        self.patterns += [pattern for table in keyed if isinstance(table, dict) for pattern in table]

    def having(self, keyword: str) -> list[Node]:
        return self._having.get(keyword, [])

    def children(self, node: Node) -> list[tuple[str, Any]]:
        """Each subschema of the node, with the keyword that holds it."""
        return self._children.get(id(node), [])

    def below(self, node: Any) -> list[Node]:
        """A node and all that is written inside it."""
        return reachable([node], LATEST.children)

    def target(self, node: Node) -> Any:
        return next(iter(self.targets(node)), True)

    def is_recursive(self) -> bool:
        """Whether some reference leads back to itself."""
        graph = {
            id(node): [id(child) for word, child in self.children(node) if word not in DEFINITIONS]
            + [id(target) for target in self.targets(node)]
            for node in self.nodes
        }
        try:
            TopologicalSorter(graph).prepare()
        except CycleError:
            return True
        return False
