"""The ways in which one tool is offered to the model."""

from collections.abc import Callable
from typing import Any, NamedTuple

import toolwire
from benchmarks.model_calls.tasks import Tool

ORIGINAL, OURS, UNGUIDED = "original", "toolwire", "toolwire without guidance"


class Offer(NamedTuple):
    """`schema` is None where a converter crashed, or the target would refuse its result."""

    tool: Tool
    source: str
    schema: dict[str, Any] | None
    guidance: str = ""
    decode: Callable[[Any], Any] = lambda arguments: arguments

    @property
    def is_strict(self) -> bool:
        return self.tool.target in toolwire.STRICT_TARGETS


def own_offers(tool: Tool) -> list[Offer]:
    original = Offer(tool, ORIGINAL, tool.schema)
    if original.is_strict:
        codec = toolwire.codec_for(tool.schema, target=tool.target)
        ours = Offer(tool, OURS, codec.schema, codec.guidance, codec.decode)
    else:
        result = toolwire.normalize(tool.schema, target=tool.target)
        ours = Offer(tool, OURS, result.schema, result.guidance)
    return [original, ours, ours._replace(source=UNGUIDED, guidance="")]
