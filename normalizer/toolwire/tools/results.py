"""What became of a tool list, and the way back from the wire."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from toolwire.records import Change, Violation
from toolwire.strict import Codec


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What became of one tool. The changes' pointers lead into the tool as it was given.

    `schema` is the original. Only a tool in a strict mode has a `codec`. `namespace` is its wire name too.
    """

    original_name: str
    wire_name: str
    changes: tuple[Change, ...]
    schema: Any = field(default=None, repr=False, compare=False)
    codec: Codec | None = field(default=None, repr=False, compare=False)
    namespace: str = field(default="", repr=False, compare=False)

    @property
    def lossless(self) -> bool:
        return all(change.effect == "exact" for change in self.changes)


@dataclass(frozen=True)
class ToolsResult:
    """A list for the wire. `violations` are what no rewrite may mend, such as too many tools.

    `results` has a member for each tool, and `namespaces` one for each namespace that the list still has.
    """

    tools: list[Any]
    results: tuple[ToolResult, ...]
    violations: tuple[Violation, ...]
    namespaces: tuple[ToolResult, ...] = ()

    def original_name(self, name: str) -> str:
        """The name that the tool's owner knows it by. Any other name comes back as it is."""
        return self._original_names.get(name, name)

    def decode(self, wire_name: str, wire_arguments: Any, *, namespace: str = "") -> Any:
        """The arguments that the tool expects, or an `ArgumentError`. Without a codec they come back as they are."""
        codec = self._codecs.get((namespace, wire_name))
        return codec.decode(wire_arguments) if codec else wire_arguments

    def encode(self, wire_name: str, arguments: Any, *, namespace: str = "") -> Any:
        """The wire form of a call's arguments, for a history."""
        codec = self._codecs.get((namespace, wire_name))
        return codec.encode(arguments) if codec else arguments

    @property
    def over_budget(self) -> tuple[str, ...]:
        """The wire names of the tools that go widened, since the request has no room to make them strict."""
        return tuple(
            it.wire_name for it in self.results if any(c.code == "strict-budget" for c in it.changes)
        )

    @cached_property
    def _codecs(self) -> dict[tuple[str, str], Codec | None]:
        # A caller may have restored the name first.
        by_name = {("", it.original_name): it.codec for it in self.results}
        by_name |= {("", it.wire_name): it.codec for it in self.results}
        return by_name | {(it.namespace, it.wire_name): it.codec for it in self.results}

    @cached_property
    def _original_names(self) -> dict[str, str]:
        return {result.wire_name: result.original_name for result in (*self.namespaces, *self.results)}


def outgoing_names(tools: ToolsResult) -> dict[str, str]:
    """Each original name's wire name. Of tools that shared a name, the one that kept it is meant."""
    names: dict[str, str] = {}
    for result in (*tools.results, *tools.namespaces):
        if result.original_name not in names or result.wire_name == result.original_name:
            names[result.original_name] = result.wire_name
    return names


def without_first(tools: ToolsResult, count: int) -> ToolsResult:
    """Without the entries that were put first only to reserve their names."""
    return replace(tools, tools=tools.tools[count:], results=tools.results[count:])
