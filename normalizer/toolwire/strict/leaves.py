"""The forms that hold no other: a scalar, a choice and JSON text."""

from collections.abc import Iterable
from typing import Any, TypeGuard

from toolwire.schema.lower.context import Context
from toolwire.schema.model.document import Node, Schema
from toolwire.schema.model.keywords import TYPE_NAMES
from toolwire.schema.model.typesets import as_types, is_unconstrained
from toolwire.schema.model.values import compact
from toolwire.schema.prose import wording
from toolwire.strict.constraints import restated, surviving
from toolwire.strict.forms import Choice, Form, Scalar, Slot, Text
from toolwire.strict.names import labels_for
from toolwire.strict.prose import ABSENT, NO_PROSE, Prose
from toolwire.strict.variants import Options, Variant
from toolwire.targets import Target

CONTAINERS = ("object", "array")

_BARE_KEYWORDS = frozenset({"type", "description", "title", "default"})
_BARE_FORMS = {name: Scalar(name, {}) for name in ("string", "number", "integer", "boolean")}
_LABELS_NOTE_LENGTH = 500


class Leaves:
    """An enum longer than `most_enum` characters is restated in words. `longest_enum` is the longest one kept."""

    def __init__(self, context: Context, target: Target, most_enum: float) -> None:
        self._context, self._target, self._most_enum = context, target, most_enum
        self.longest_enum = 0

    def can_list(self, members: list[Any]) -> bool:
        size = len(repr(members))
        if size <= self._most_enum:
            self.longest_enum = max(self.longest_enum, size)
        return size <= self._most_enum

    def leaf(self, variant: Variant) -> Form:
        node, members = variant.node, variant.members
        lists_its_type = members and (variant.type, len(members)) in (("null", 1), ("boolean", 2))
        if members and not lists_its_type and self.can_list(members):
            return self.choice(variant, members)
        constraints, said = surviving(node, self._target)
        form = Scalar(variant.type, constraints)
        if lists_its_type:
            said |= {"enum", "const"}
        form.prose = NO_PROSE.noting(restated(node, said, self._context))
        return form

    def choice(self, variant: Variant, members: list[Any], said: Iterable[str] = ()) -> Choice:
        """`said` are the keywords that the list of members makes needless."""
        labels = labels_for(members, self._target)
        form = Choice(variant.type, members, labels)
        form.prose = NO_PROSE.noting(restated(variant.node, {*said, "type", "enum", "const"}, self._context))
        if not form.plain:
            self._context.log.exact(
                "labelled", variant.node, "members that the mode refuses travel as labels"
            )
            changed = [
                f"{compact(label)} stands for {compact(member)}"
                for label, member in zip(labels, members, strict=True)
                if label not in (member, compact(member))
            ]
            if changed:
                form.prose = form.prose.noting(
                    f"{wording.listing(changed, len(changed), _LABELS_NOTE_LENGTH)}."
                )
        return form

    def text(self, options: Options, cut: bool = False) -> Slot:
        """One string for all these variants, described in words."""
        limited = [variant.node for variant in options if not _says_only_its_type(variant.node)]
        form, prose = Text(as_types(variant.type for variant in options), limited), NO_PROSE
        for variant, said in options.items():
            prose = prose.over(said).over(variant.prose)
            values = variant.node.get("additionalProperties")
            prose = prose.noting(wording.each_value(values, self._context.definitions))
        self._context.log.record(
            "json-text",
            next(iter(options)).node,
            "widened" if limited else "exact",
            "the value travels as JSON text",
        )
        form.cut, form.prose = cut, NO_PROSE.noting(form.in_words(self._context.definitions))
        return Slot(form, prose)


def is_bare_scalar(schema: Schema) -> TypeGuard[Node]:
    """Whether a schema says only a scalar type and some prose."""
    return (
        isinstance(schema, Node)
        and _BARE_KEYWORDS.issuperset(schema)
        and type(name := schema.get("type")) is str
        and name in _BARE_FORMS
    )


def bare_scalar(node: Node, may_be_absent: bool) -> Slot:
    """The same as `Leaves.leaf` gives, without the splitting that such a node does not need."""
    keywords, notes = dict(node), (*node.notes, ABSENT) if may_be_absent else node.notes
    return Slot(_BARE_FORMS[keywords.pop("type")], Prose(keywords, notes), may_be_absent)


def is_free(options: Options) -> bool:
    """Whether every type is allowed, and no object or array has a shape worth spelling out."""
    return (
        len(options) > 5
        and as_types(variant.type for variant in options) == TYPE_NAMES
        and all(_says_only_its_type(variant.node) for variant in options if variant.type in CONTAINERS)
    )


def _says_only_its_type(node: Node) -> bool:
    return all(
        keyword == "type"
        or (keyword in ("additionalProperties", "items") and is_unconstrained(value))
        or (keyword in ("properties", "required") and not value)
        or (keyword == "propertyNames" and value == {"type": "string"})
        for keyword, value in node.items()
    )
