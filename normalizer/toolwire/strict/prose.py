"""What is said about a value, as opposed to what is demanded of it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from toolwire.schema.model.document import Node
from toolwire.schema.model.keywords import ASSERTIONS


class Prose(NamedTuple):
    """The author's annotations, and toolwire's sentences about what the wire schema cannot say."""

    keywords: Mapping[str, Any] = {}
    notes: tuple[str, ...] = ()

    def over(self, inner: "Prose") -> "Prose":
        """Both together. Descriptions are joined; of any other two annotations this one wins."""
        if not (inner.keywords or inner.notes):
            return self
        if not (self.keywords or self.notes):
            return inner
        keywords = {**inner.keywords, **self.keywords}
        if "description" in self.keywords and "description" in inner.keywords:
            both = (self.keywords["description"], inner.keywords["description"])
            keywords["description"] = "\n\n".join(dict.fromkeys(filter(None, both)))
        return Prose(keywords, tuple(dict.fromkeys(self.notes + inner.notes)))

    def noting(self, note: str) -> "Prose":
        return Prose(self.keywords, (*self.notes, note)) if note else self


NO_PROSE = Prose()
# Said at each field. From the guidance alone, a model invents values for optional fields and boxes any null.
ABSENT, BOXED = "Null if not given.", "Sends null itself."


def split_prose(node: Node) -> tuple[Prose, Node]:
    """A node's prose, and a copy with the rest. `format` goes with the rest, since strict modes enforce it."""
    said, rest = {}, Node(node.origin)
    for keyword, value in node.items():
        if keyword in ASSERTIONS or keyword == "format":
            rest[keyword] = value
        else:
            said[keyword] = value
    rest.exact = node.exact
    return Prose(said, node.notes), rest
