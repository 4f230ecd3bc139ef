"""Gives every value in a schema the lightest form that carries it exactly."""

from collections import deque
from functools import cached_property
from typing import Any, NamedTuple

from toolwire.schema.lower.context import Context, weight
from toolwire.schema.model.document import Node
from toolwire.strict.containers import Containers, Part, Plan
from toolwire.strict.forms import NULL, Form, Pairs, Slot, Text, Wrapper
from toolwire.strict.leaves import CONTAINERS, Leaves, bare_scalar, is_bare_scalar, is_free
from toolwire.strict.prose import ABSENT, BOXED, NO_PROSE
from toolwire.strict.unions import Union
from toolwire.strict.variants import Options, Splitter, Variant
from toolwire.targets import Target

_NEEDS_A_CLOSER_LOOK = (*CONTAINERS, "null")
# Models fill JSON text badly, so in a schema of up to this many bytes a definition recurs once before it takes over.
_SMALL = 1_000


class Allowance(NamedTuple):
    """How much may be spelled out. What lies deeper is JSON text, and a longer enum is restated in words."""

    levels: int
    enum_length: float


class Place(NamedTuple):
    """`room` is the levels that are left. `keeps_extras`: objects from here down also carry unlisted keys."""

    room: int
    keeps_extras: bool

    def down(self, levels: int, keeps_extras: bool = False) -> "Place":
        return Place(self.room - levels, self.keeps_extras or keeps_extras)


class Builder:
    def __init__(self, context: Context, target: Target, allowance: Allowance) -> None:
        self.leaves = Leaves(context, target, allowance.enum_length)
        self._context, self._target, self._levels = context, target, allowance.levels
        self._splitter = Splitter(context)
        self._containers = Containers(context, target, self._splitter, self.leaves, self._leaf)
        self._recurses = not (target.refuses_recursion or target.refuses("$ref") or target.inlines_refs)
        self._leaf_of: dict[Variant, Form] = {}
        # Containers and unions by what they were built for, and then by the room that they had.
        self._built: dict[tuple[Any, ...], dict[int, Form]] = {}
        self._entered: dict[Form, Variant] = {}
        self._postponed: deque[tuple[Plan, Variant, Place]] = deque()

    @cached_property
    def _repeats(self) -> bool:
        return sum(map(weight, self._context.document.everything().values())) <= _SMALL

    def root(self, keeps_extras: bool) -> Slot:
        """The form of the arguments, which is an object on the wire."""
        log, place = self._context.log, Place(self._levels, keeps_extras)
        split = self._splitter.split(self._context.document.root)
        options = {variant: prose for variant, prose in split.options.items() if variant.type == "object"}
        if not options:
            options = {Variant(Node("", {"type": "object"}), "object", None): NO_PROSE}
            log.record(
                "root-opened", Node(""), "repaired", "the root accepts no object, so it became an open one"
            )
        (first, prose), *others = options.items()
        form: Form
        if others or first.members or not place.room:
            log.exact("wrapped", Node(""), "the arguments stand under the key 'arguments'")
            form, prose = Wrapper("arguments", self._union(options, place.down(1), False)), NO_PROSE
        elif self._containers.is_record(first.node):
            form = self._container(first, place)
        else:
            form = self._fill(self._containers.record(first, keeps_extras, is_root=True), first, place)
        while self._postponed:
            self._fill(*self._postponed.popleft())
        return Slot(form, split.prose.over(prose))

    def _slot(self, part: Part, origin: str, place: Place) -> Slot:
        if not part.note and is_bare_scalar(part.schema):  # Most slots are this.
            return bare_scalar(part.schema, part.may_be_absent)
        options, prose = self._splitter.split(part.schema, origin)
        if not options:
            node = part.schema if isinstance(part.schema, Node) else Node(origin)
            self._context.log.record("pruned", node, "widened", "this accepts nothing")
            options = self._splitter.split(True, origin).options
            prose = prose.noting("No value is valid here.")
        prose = prose.noting(part.note).noting(ABSENT if part.may_be_absent else "")
        if len(options) == 1 and (only := next(iter(options))).type not in _NEEDS_A_CLOSER_LOOK:
            return Slot(self._leaf(only), prose.over(options[only]), part.may_be_absent)
        key = (id(options), place.keeps_extras, part.may_be_absent)
        if known := self._known(key, place):
            return Slot(known, prose)
        form, inner, _ = self._union(options, place, part.may_be_absent)
        if isinstance(form, Union | Text) and not any(inner):
            self._built.setdefault(key, {})[place.room] = form
        return Slot(form, prose.over(inner))

    def _known(self, key: tuple[Any, ...], place: Place) -> Form | None:
        for room, form in self._built.get(key, {}).items():
            fits = room == place.room or (form.levels <= place.room and not form.cut)
            if self._recurses if form in self._entered else fits:
                return form
        return None

    def _union(self, options: Options, place: Place, may_be_absent: bool) -> Slot:
        nulls = [variant.type for variant in options].count("null")
        # A colliding branch takes a level, before it is known whether there is one.
        spare = int(len(options) - nulls > 1)
        slots = self._branches(options, place.down(spare))
        slot = self._or_absent(slots, options) if may_be_absent else self._joined(slots, options)
        if slot.form.levels > max(place.room, 0):
            text = self.leaves.text(options, cut=True)
            return self._or_absent([text], options) if may_be_absent else text
        return slot

    def _or_absent(self, slots: list[Slot], options: Options) -> Slot:
        if slots[-1].form.wire_type == "null":
            slots = [*slots[:-1], Slot(Wrapper("value", slots[-1]), NO_PROSE.noting(BOXED))]
            self._context.log.exact("boxed", next(iter(options)).node, "null has a meaning, so it is boxed")
        return self._joined([*slots, Slot(NULL)], options)

    def _joined(self, slots: list[Slot], options: Options) -> Slot:
        if len(slots) == 1:
            return slots[0]
        union, node, log = Union(slots), next(iter(options)).node, self._context.log
        if union.branches != slots:
            log.exact("wrapped", node, "a branch stands under a key, so that it is not taken for another")
        if not self._target.needs_closed_objects and union.relies_on_closed_objects:
            log.record("keyword-dropped", node, "widened", "the mode cannot close the objects of this union")
        return Slot(union)

    def _branches(self, options: Options, place: Place) -> list[Slot]:
        """A slot for each variant, but one for all that travel as JSON text. Null comes last."""
        slots, nulls, as_text, any_value = [], [], {}, is_free(options)
        for variant, prose in options.items():
            if variant.type == "null":
                nulls.append(Slot(self._leaf(variant), prose))
            elif variant.type in CONTAINERS and (any_value or self._needs_text(variant, place)):
                as_text[variant] = prose
            elif variant.type in CONTAINERS and not variant.members:
                slots.append(Slot(self._container(variant, place), prose))
            else:
                slots.append(Slot(self._leaf(variant), prose))
        if as_text:
            cut = place.room < 2 or (any(variant.recursive for variant in as_text) and self._repeats)
            slots.append(self.leaves.text(as_text, cut))
        if not slots and self._target.spells_null_as_nullable:  # `nullable` needs a type to stand beside.
            return [self.leaves.text(options)]
        return slots + nulls[:1]

    def _needs_text(self, variant: Variant, place: Place) -> bool:
        if variant.members:
            return not self.leaves.can_list(variant.members)
        times = not self._recurses and sum(
            entered is variant or (variant.recursive and entered.recursive and entered.ref == variant.ref)
            for entered in self._entered.values()
        )
        if times and times > self._repeats:
            return True
        if variant.type == "array" or self._containers.is_record(variant.node):
            return place.room < 1
        return place.room < 2 or self._containers.has_free_values(variant.node)

    def _leaf(self, variant: Variant) -> Form:
        if variant not in self._leaf_of:
            self._leaf_of[variant] = _named(self.leaves.leaf(variant), variant)
        return self._leaf_of[variant]

    def _container(self, variant: Variant, place: Place) -> Form:
        key = (variant, place.keeps_extras)
        if known := self._known(key, place):
            return known
        if variant.type == "array":
            plan = self._containers.array(variant)
        elif self._containers.is_record(variant.node):
            plan = self._containers.record(variant, place.keeps_extras, is_root=place.room == self._levels)
        else:
            plan = self._containers.map(variant)
        form = self._built.setdefault(key, {})[place.room] = _named(plan.form, variant)
        if self._recurses and variant.recursive and self._entered and plan.parts:
            # It has no one depth, so its levels are counted from its own top.
            form.recursive = True
            self._postponed.append((plan, variant, Place(self._levels, place.keeps_extras)))
            return form
        return self._fill(plan, variant, place)

    def _fill(self, plan: Plan, variant: Variant, place: Place) -> Form:
        form = plan.form
        below = place.down(2 if isinstance(form, Pairs) else 1, plan.keeps_extras)
        self._entered[form] = variant
        form.hold({key: self._slot(part, variant.node.origin, below) for key, part in plan.parts.items()})
        del self._entered[form]
        return form


def _named(form: Form, variant: Variant) -> Form:
    if variant.ref:
        form.name, form.prose = variant.ref.rpartition("/")[2], variant.prose.over(form.prose)
    return form
