"""The devices: each form carries one kind of value on the wire, and brings it back.

A form that holds others does not call them. It yields `(form, value, key)` and is sent the result, so that
arguments nested to the limit need no recursion; `convert` drives it.
"""

import json
from collections.abc import Generator, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from toolwire.arguments.validator import meets
from toolwire.jsonio.decoders import STRICT
from toolwire.schema.model.document import Node
from toolwire.schema.model.keywords import TYPE_NAMES
from toolwire.schema.model.typesets import Types, as_types, names_of
from toolwire.schema.model.values import canonical, compact, type_of
from toolwire.schema.prose.wording import Definitions, clip, describe, listing
from toolwire.strict.prose import NO_PROSE, Prose

Steps = Generator[tuple["Form", Any, Any], Any, Any]

_SHOWN_LENGTH = 80
_LIST_LENGTH = 400
_SHAPE_LENGTH = 700


class MismatchError(Exception):
    """A value does not fit its form. `path` leads to it."""

    def __init__(self, reason: str, path: tuple[str | int, ...] = ()) -> None:
        self.reason, self.path = reason, path


def wrong_type(types: Iterable[str], value: Any) -> MismatchError:
    return MismatchError(f"expected {' or '.join(names_of(frozenset(types)))}, got {type_of(value)}")


def _shown(*values: Any) -> str:
    return listing((clip(compact(value), _SHOWN_LENGTH) for value in values), len(values), _LIST_LENGTH)


class Form:
    types: Types  # of the values that it carries
    wire_type = "string"
    prose = NO_PROSE
    constraints: dict[str, Any]  # the keywords that survive on the wire
    plain = False  # whether the wire value is the value itself
    height = 0  # levels of objects and arrays on the wire
    cut = False  # whether something in it is JSON text only because of how deep it lies
    name = ""  # of the definition that it came from
    recursive = False

    @property
    def levels(self) -> int:
        """Those that it adds to its parent's. A recursive definition is counted on its own."""
        return 0 if self.recursive else self.height

    def slots(self) -> Iterable["Slot"]:
        return ()

    def hold(self, slots: dict[str, "Slot"]) -> None:
        """Take in the slots that were planned for this form."""

    def _measure(self, changes_nothing: bool) -> None:
        # A recursive form was a branch before it was finished, and was not plain then.
        levels, cut, plain = 0, False, changes_nothing and not self.recursive
        for form, _, _ in self.slots():
            if form.height > levels and not form.recursive:
                levels = form.height
            cut, plain = cut or form.cut, plain and form.plain
        self.height, self.cut, self.plain = levels + 1, cut and not self.recursive, plain

    def encode(self, value: Any, /) -> Any:
        raise NotImplementedError

    def decode(self, wire: Any, /) -> Any:
        raise NotImplementedError

    def meets_constraints(self, wire: Any) -> bool:
        """Asked only where a union must choose between branches."""
        return True


class Slot(NamedTuple):
    """A form in one of the places where it is used. `or_absent`: this leaf's field also takes null, for no value."""

    form: Form
    prose: Prose = NO_PROSE
    or_absent: bool = False


class Scalar(Form):
    """A string, number, boolean or null, as it is."""

    plain = True

    def __init__(self, name: str, constraints: dict[str, Any]) -> None:
        self.wire_type, self.types, self.constraints = name, as_types(name), constraints

    def encode(self, value: Any) -> Any:
        if type_of(value) not in self.types:
            raise wrong_type(self.types, value)
        return value

    decode = encode

    def meets_constraints(self, wire: Any) -> bool:
        if self.constraints.keys() <= {"format"}:
            return True
        return meets(self.constraints, wire)


NULL = Scalar("null", {})


class Choice(Form):
    """One of a list of values. Its label is the value itself, or a string where the mode refuses that."""

    def __init__(self, name: str, members: list[Any], labels: list[Any]) -> None:
        self.types, self.labels, self.constraints = as_types(name), labels, {}
        self.plain = labels is members
        self.wire_type = name if self.plain else "string"
        self._members = members

    @cached_property
    def _by_value(self) -> dict[str, int]:
        return {canonical(member): at for at, member in enumerate(self._members)}

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {canonical(label): at for at, label in enumerate(self.labels)}

    @cached_property
    def folded_labels(self) -> set[str]:
        return {label.casefold() for label in self._by_label}

    def find(self, wire: Any) -> int | None:
        """Anthropic does not guarantee a label's capitals, so one that differs only in those is taken too."""
        if isinstance(wire, dict | list):
            return None
        if (label := canonical(wire)) in self._by_label:
            return self._by_label[label]
        label = label.casefold()
        alike = [at for known, at in self._by_label.items() if known.casefold() == label]
        return alike[0] if len(alike) == 1 else None

    def encode(self, value: Any) -> Any:
        if type_of(value) not in self.types or (at := self._by_value.get(canonical(value))) is None:
            raise MismatchError(f"expected one of {_shown(*self._members)}")
        return value if self.plain else self.labels[at]

    def decode(self, wire: Any) -> Any:
        if (at := self.find(wire)) is None:
            raise MismatchError(f"expected one of {_shown(*self.labels)}")
        member = self._members[at]
        return json.loads(compact(member)) if isinstance(member, dict | list) else member


class Text(Form):
    """A value whose shape the mode cannot say, as JSON text in a string. `shapes` are said in words."""

    def __init__(self, types: Types, shapes: list[Node]) -> None:
        self.types, self.constraints, self._shapes = types, {}, shapes
        kinds = "Any value" if types == TYPE_NAMES else " or ".join(names_of(types)).capitalize()
        self.kinds = f"{kinds} as JSON text"

    def in_words(self, definitions: Definitions, told: dict[str, str] | None = None, path: str = "") -> str:
        if not self._shapes:
            return self.kinds + (', like {"key": ...}.' if self.types == Record.types else ".")
        schema = self._shapes[0] if len(self._shapes) == 1 else {"anyOf": self._shapes}
        return f"{self.kinds}: {describe(schema, definitions, _SHAPE_LENGTH, told, path)}."

    def encode(self, value: Any) -> Any:
        if type_of(value) not in self.types:
            raise wrong_type(self.types, value)
        try:
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
        except ValueError as error:
            raise MismatchError(f"JSON text cannot hold this value: {error}") from None

    def decode(self, wire: Any) -> Any:
        if not isinstance(wire, str):
            raise MismatchError(f"expected a string that holds JSON text, got {type_of(wire)}")
        try:
            value = STRICT.decode(wire)
        except ValueError as error:
            raise MismatchError(f"the string must hold valid JSON text: {error}") from None
        if type_of(value) not in self.types:
            raise MismatchError(f"in the JSON text, {wrong_type(self.types, value).reason}")
        return value


class List(Form):
    """An array, item by item."""

    types, wire_type = as_types("array"), "array"
    item: Slot

    def slots(self) -> Iterable[Slot]:
        return (self.item,)

    def hold(self, slots: dict[str, Slot]) -> None:
        self.item = slots["items"]
        self._measure(changes_nothing=True)

    def encode(self, value: Any) -> Steps:
        if not isinstance(value, list):
            raise wrong_type(["array"], value)
        items = []
        for index, item in enumerate(value):
            items.append((yield self.item.form, item, index))
        return items

    decode = encode

    def meets_constraints(self, wire: Any) -> bool:
        return bool(
            self.constraints.get("minItems", 0) <= len(wire) <= self.constraints.get("maxItems", len(wire))
        )


class Pairs(List):
    """A map, as an array of `{"key": ..., "value": ...}`."""

    types = as_types("object")

    def hold(self, slots: dict[str, Slot]) -> None:
        pair = Record({key: key for key in slots}, set(slots), None, all_required=True)
        pair.hold(slots)
        self.item = Slot(pair)
        self._measure(changes_nothing=False)

    def encode(self, value: Any) -> Steps:
        if not isinstance(value, dict):
            raise wrong_type(["object"], value)
        key_slot, value_slot = self.item.form.slots()
        pairs = []
        for key, entry in value.items():
            pairs.append(
                {"key": (yield key_slot.form, key, key), "value": (yield value_slot.form, entry, key)}
            )
        return pairs

    def decode(self, wire: Any) -> Steps:
        entries = {}
        for index, pair in enumerate((yield from List.encode(self, wire))):
            if pair["key"] in entries:
                raise MismatchError(f"the key {_shown(pair['key'])} is given twice", (index,))
            entries[pair["key"]] = pair["value"]
        return entries


class Struct(Form):
    """An object on the wire. A union tells these apart by `keys`, `required` and `tags`, which are known before
    `fields` is, since a recursive one is a branch before it is finished."""

    wire_type = "object"

    def __init__(self, keys: Iterable[str], required: Iterable[str]) -> None:
        self.keys, self.required = frozenset(keys), frozenset(required)
        self.tags: dict[str, Choice] = {}
        self.fields: dict[str, Slot] = {}
        self.constraints = {}

    def slots(self) -> Iterable[Slot]:
        return self.fields.values()

    def check_keys(self, wire: Any) -> None:
        if not isinstance(wire, dict):
            raise wrong_type(["object"], wire)
        if unknown := [key for key in wire if key not in self.keys]:
            raise MismatchError(
                f"unknown field {_shown(*unknown)}; the fields are: {_shown(*self.fields) or 'none'}"
            )


class Wrapper(Struct):
    """A value under one key: a boxed null, where bare null means absent, a root that is no object, or a branch that
    would be mistaken for another."""

    def __init__(self, key: str, inner: Slot) -> None:
        super().__init__([key], [key])
        self.fields[key] = inner
        self._key, self._inner = key, inner.form
        self.types = inner.form.types
        self._measure(changes_nothing=False)

    def encode(self, value: Any) -> Steps:
        return {self._key: (yield self._inner, value, None)}

    def decode(self, wire: Any) -> Steps:
        self.check_keys(wire)
        if not wire:
            raise MismatchError(f"the field {_shown(self._key)} is missing")
        return (yield self._inner, wire[self._key], self._key)


class Record(Struct):
    """An object with listed keys. An optional key that the wire requires is null when it is absent.

    `names` gives each key's name on the wire. `others` is the field that holds the keys not listed, if any may be.
    """

    types = as_types("object")

    def __init__(
        self, names: dict[str, str], needed: set[str], others: str | None, all_required: bool
    ) -> None:
        keys = [*names.values(), *([others] if others else ())]
        super().__init__(keys, keys if all_required else (names[name] for name in needed))
        self.names, self.needed, self.others = names, needed, others

    def hold(self, slots: dict[str, Slot]) -> None:
        self.fields = slots
        same_keys = self.keys == self.names.keys() and len(self.required) == len(self.needed)
        self._measure(changes_nothing=same_keys and self.types == Record.types)

    def meets_constraints(self, wire: Any) -> bool:
        least = self.constraints.get("minProperties", 0)
        return bool(least <= len(wire) <= self.constraints.get("maxProperties", len(wire)))

    def encode(self, value: Any) -> Steps:
        if not isinstance(value, dict):
            raise wrong_type(["object"], value)
        unlisted = {name: entry for name, entry in value.items() if name not in self.names}
        if unlisted and not self.others:
            raise MismatchError(f"the schema does not declare the key {_shown(*unlisted)}")
        wire = {}
        for name, key in self.names.items():
            if name in value:
                wire[key] = yield self.fields[key].form, value[name], name
                if wire[key] is None and name not in self.needed and key in self.required:
                    raise MismatchError("null is not allowed here", (name,))
            elif name in self.needed:
                raise MismatchError(f"the key {_shown(name)} is missing")
            elif key in self.required:
                wire[key] = None
        if self.others and (unlisted or self.others in self.required):
            wire[self.others] = (yield self.fields[self.others].form, unlisted, None) if unlisted else None
        return wire

    def decode(self, wire: Any) -> Steps:
        self.check_keys(wire)
        value = {}
        for name, key in self.names.items():
            if name in self.needed and key not in wire:
                raise MismatchError(f"the field {_shown(key)} is missing")
            if key in wire and (wire[key] is not None or name in self.needed or key not in self.required):
                value[name] = yield self.fields[key].form, wire[key], key
        if self.others and wire.get(self.others) is not None:
            unlisted = yield self.fields[self.others].form, wire[self.others], self.others
            if listed := [name for name in unlisted if name in self.names]:
                raise MismatchError(
                    f"{_shown(*listed)} has a field of its own; give it there", (self.others,)
                )
            value |= unlisted
        return value


class Tuple(Record):
    """An array whose first items each have a schema, as an object with a field for each and `rest` for the others."""

    types = as_types("array")
    REST = "rest"

    def encode(self, value: Any) -> Steps:
        if not isinstance(value, list):
            raise wrong_type(["array"], value)
        places = [name for name in self.names if name != self.REST]
        fields = dict(zip(places, value, strict=False))
        if len(value) > len(places):
            fields[self.REST] = value[len(places) :]
        return (yield from super().encode(fields))

    def decode(self, wire: Any) -> Steps:
        fields = yield from super().decode(wire)
        rest = fields.pop(self.REST, [])
        places = [name for name in self.names if name != self.REST]
        for name in places if rest else places[: len(fields)]:
            if name not in fields:
                raise MismatchError(f"{_shown(name)} must be given, since a later item is")
        return [*fields.values(), *rest]
