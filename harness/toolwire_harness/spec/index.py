"""A schema with its nodes listed and its references resolved. It takes any JSON value, and opens nothing."""

from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any
from urllib.parse import unquote, urljoin

from toolwire_harness.spec.drafts import IN_PLACE, Draft, Node

MISSING: Any = object()
_BASE = "https://document.invalid/"


def follow(value: Any, pointer: str) -> Any:
    """What a JSON Pointer names, or MISSING."""
    if pointer and not pointer.startswith("/"):
        return MISSING
    for token in pointer.split("/")[1:]:
        if isinstance(value, dict):
            value = value.get(token.replace("~1", "/").replace("~0", "~"), MISSING)
        elif isinstance(value, list) and token.isdecimal() and int(token) < len(value):
            value = value[int(token)]
        else:
            return MISSING
    return value


def escape(name: str | int) -> str:
    """A key as one token of a JSON Pointer."""
    return str(name).replace("~", "~0").replace("/", "~1")


def reachable(schemas: Iterable[Any], onward: Callable[[Node], Iterable[Any]]) -> list[Node]:
    """The nodes among these schemas, and all that `onward` leads to from them: each once, the nearest first."""
    found: dict[int, Node] = {}
    for node in (pending := list(schemas)):
        if isinstance(node, dict) and id(node) not in found:
            found[id(node)] = node
            pending += onward(node)
    return list(found.values())


def _join(base: str, reference: str) -> tuple[str, str]:
    address, _, fragment = reference.partition("#")
    try:
        return (urljoin(base, address) if address else base), unquote(fragment)
    except ValueError:
        return address, fragment


class Index:
    """Nodes are told apart by identity, so `root` must share no parts: parse it from text."""

    def __init__(self, root: Any, draft: Draft) -> None:
        self.root = root
        self.draft = draft
        self.nodes: list[Node] = []
        self.links: dict[int, list[Any]] = {}
        self.dangling: list[tuple[Node, str]] = []
        self._bases: dict[int, str] = {}
        self._named: dict[tuple[str, str], Any] = {(_BASE, ""): root}
        self._index(root, _BASE)
        # A reference may lead under an unknown keyword, which adds nodes while this runs.
        for node in self.nodes:
            for keyword in draft.references:
                if keyword in node:
                    self._link(node, keyword)

    def _index(self, node: Any, base: str) -> None:
        if not isinstance(node, dict) or id(node) in self._bases:
            return
        identifier = node.get(self.draft.id_keyword)
        if isinstance(identifier, str) and not self.draft.ignores_siblings(node):
            outer, (base, fragment) = base, _join(base, identifier)
            if base != outer:
                self._name((base, ""), node)
            if self.draft.number <= 7 and fragment:
                self._name((base, fragment), node)
        if self.draft.number > 7:
            for keyword in ("$anchor", "$dynamicAnchor"):
                if isinstance(node.get(keyword), str):
                    self._name((base, node[keyword]), node)
        self._bases[id(node)] = base
        self.nodes.append(node)
        for _, container, key in self.draft.slots(node):
            self._index(container[key], base)

    def _name(self, address: tuple[str, str], node: Node) -> None:
        """An address that two different schemas claim names neither, unless it is the root's."""
        first = self._named.setdefault(address, node)
        if first is not node and first != node and (address[1] or first is not self.root):
            self._named[address] = MISSING

    def _link(self, node: Node, keyword: str) -> None:
        target = MISSING
        if isinstance(node[keyword], str):
            base, fragment = _join(self._bases[id(node)], node[keyword])
            if fragment.startswith("/"):
                target = follow(self._named.get((base, "")), fragment)
            else:
                target = self._named.get((base, fragment), MISSING)
        if target is MISSING:
            self.dangling.append((node, keyword))
            return
        self._index(target, base)
        self.links.setdefault(id(node), []).append(target)

    def outermost_resource(self) -> list[Node]:
        """The nodes that are under no id, for which `#` is the root of whatever document holds them."""
        return [node for node in self.nodes if self._bases[id(node)] == _BASE]

    def targets(self, node: Node) -> list[Any]:
        """What the node's references name. A dynamic reference gives its static target."""
        return self.links.get(id(node), [])

    def possible_targets(self, node: Node) -> list[Any]:
        """`targets`, and whatever else a dynamic reference could reach."""
        if "$dynamicRef" not in node and "$recursiveRef" not in node:
            return self.targets(node)
        anchored = [other for other in self.nodes if "$dynamicAnchor" in other or "$recursiveAnchor" in other]
        return self.targets(node) + anchored

    def meanings(self, node: Node) -> list[Any]:
        """What the node's one reference may name, on any way of reaching it. The root's resource is on every way."""
        targets = self.targets(node)
        if not targets or "$ref" in node or not isinstance(targets[0], dict):
            return targets
        keyword, name = "$recursiveAnchor", True
        if self.draft.number > 2019:
            keyword, name = "$dynamicAnchor", node["$dynamicRef"].partition("#")[2]
        if targets[0].get(keyword) != name:
            return targets
        rivals = [other for other in self.nodes if other.get(keyword) == name]
        return [it for it in rivals if self._bases[id(it)] == self._bases[id(self.root)]][:1] or rivals

    def included(self, node: Node) -> list[Any]:
        """What a value of this valid node has to meet too, whatever branch it takes."""
        return [*self.targets(node), *self.draft.in_force(node).get("allOf", ())]

    def in_place(self, node: Node) -> Iterator[Node]:
        """The nodes that this one applies to the very value that it judges."""
        yield from (target for target in self.targets(node) if isinstance(target, dict))
        if not self.draft.ignores_siblings(node) and not IN_PLACE.isdisjoint(node):
            for keyword, container, key in self.draft.slots(node):
                if keyword in IN_PLACE and isinstance(container[key], dict):
                    yield container[key]

    def disputed(self) -> list[Node]:
        """References to `#` under an id in `$defs`. Before 2019-09, only some validators see that id."""
        holders = [] if self.draft.number > 7 else [node.get("$defs") for node in self.nodes]
        held = [
            body for it in holders if isinstance(it, dict) for body in it.values() if isinstance(body, dict)
        ]
        bases = {self._bases.get(id(body)) for body in held if self.draft.id_keyword in body}
        bases -= {self._bases[id(self.root)]} if bases else set()
        inside = [node for node in self.nodes if self._bases[id(node)] in bases] if bases else []
        return [node for node in inside if str(node.get("$ref")).startswith("#")]

    def endless(self) -> list[Node]:
        """References that come back to themselves without entering the value, which no draft defines."""
        if not self.links:
            return []
        graph = {id(node): after for node in self.nodes if (after := [id(n) for n in self.in_place(node)])}
        looping: set[int] = set()
        while not {key for after in graph.values() for key in after}.isdisjoint(graph):
            try:
                TopologicalSorter(graph).prepare()
            except CycleError as error:
                looping.update(key for key in error.args[1] if key in self.links)
                graph = {key: after for key, after in graph.items() if key not in looping}
            else:
                break
        return [node for node in self.nodes if id(node) in looping]
