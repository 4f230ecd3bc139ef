"""How a format spells the cures that `history/cures.py` applies. Each method gives new data, or None for no change."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from toolwire.wire.model import Json, Message, Part

_SIGNING_MODEL = re.compile(r"gemini-(?:[3-9]|\d\d)", re.IGNORECASE)


class Cures:
    """A format overrides those that it has the fields for."""

    # The fields in which hosts keep reasoning, first the one that `with_reasoning` adds, and the signed ones.
    reasoning_keys: tuple[str, ...] = ()
    signed_keys: tuple[str, ...] = ()

    def lacks_reasoning(self, messages: Sequence[Any], request: Json) -> bool:
        """Whether the model is seen to be thinking, and a message with calls has none. Asked before each send."""
        return False

    def with_reasoning(self, message: Message, without_calls: bool) -> Json | None:
        """An assistant message with the reasoning that it lacks. One without calls gets it only if asked."""
        return None

    def without_thinking(self, request: Json) -> Json:
        """The members that turn thinking off, where thinking that is missing cannot be made up."""
        return {}

    def lacks_signature(self, messages: Sequence[Any], request: Json) -> bool:
        """Whether the model is seen to sign its calls, and a step has no signature. Asked before each send."""
        return False

    def signed(self, call: Part) -> Json | None:
        """A call that has no thought signature, with the stand-in for one."""
        return None

    def resigned(self, part: Part) -> Json | None:
        """A part that has a thought signature, with the stand-in in its place."""
        return None

    def completed(self, message: Message, named: Collection[str]) -> Json | None:
        """An item with the fields that its type needs, and those of the `named` ones that it may have."""
        return None

    def with_legal_id(self, message: Message) -> Json | None:
        """An item with an `id` of the form that its type needs, or without one."""
        return None

    def lacks_tools(self, messages: Sequence[Any], request: Json) -> bool:
        """Whether the format itself refuses these calls in a request without tools. Asked before each send."""
        return False

    def declaring(self, names: Sequence[str], request: Json) -> Json:
        """The members that a request without tools needs, for a history that calls these."""
        return {}


def member(value: Any, key: str) -> Any:
    """A field of a message that has not been read, and so may be an SDK's object or anything else."""
    return value.get(key) if type(value) is dict or isinstance(value, Mapping) else getattr(value, key, None)


def names_signing_model(request: Json) -> bool:
    return bool(_SIGNING_MODEL.search(str(request.get("model"))))
