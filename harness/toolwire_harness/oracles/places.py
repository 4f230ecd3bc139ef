"""Which nodes of a schema may have a say about each value in an argument, whatever branch is taken."""

from typing import Any

from toolwire_harness.generators.arguments.constraints import for_index, for_key
from toolwire_harness.spec.drafts import Node
from toolwire_harness.spec.index import Index, reachable
from toolwire_harness.spec.patterns import matcher

Path = tuple[str | int, ...]

CLOSERS = ("additionalProperties", "unevaluatedProperties")


def keyword_listing(nodes: list[Node], key: str) -> str:
    """The keyword by which one of the nodes declares this key, or "" if they at most tolerate it."""
    for node in nodes:
        named, patterns = node.get("properties"), node.get("patternProperties")
        if isinstance(named, dict) and named.get(key, False) is not False:
            return "properties"
        if isinstance(patterns, dict) and any((test := matcher(p)) and test(key) for p in patterns):
            return "patternProperties"
    return ""


class Places:
    """It remembers each place, since the arguments for one schema share most of theirs."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._nodes: dict[Path, list[Node]] = {}

    def at(self, path: Path) -> list[Node]:
        """In a path, a key is a string and a position in an array is a number."""
        if path not in self._nodes:
            schemas = self._entering(path) if path else [self.index.root]
            self._nodes[path] = reachable(
                schemas, lambda it: (*self.index.in_place(it), *self.index.possible_targets(it))
            )
        return self._nodes[path]

    def _entering(self, path: Path) -> list[Any]:
        step, found = path[-1], []
        for whole in self.at(path[:-1]):
            node = {keyword: whole[keyword] for keyword in self.index.draft.applicators & whole.keys()}
            if isinstance(step, str):
                found += for_key([node], step)
            else:
                found += [*for_index([node], step), node.get("contains")]
        return found
