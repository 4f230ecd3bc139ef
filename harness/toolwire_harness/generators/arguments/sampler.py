"""Arguments aimed at a schema's boundaries, and near misses. They are guesses: a validator sorts them."""

from collections.abc import Iterator, Sequence
from typing import Any

from toolwire_harness.generators.arguments.constraints import Constraints, for_index, for_key
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.pools import MEMBERS
from toolwire_harness.spec.drafts import IN_PLACE, KINDS, Node
from toolwire_harness.spec.index import Index, reachable

_BRANCHING = IN_PLACE | {"$ref", "$dynamicRef", "$recursiveRef"}
_NOTHING: Node = {"not": {}}
_FUEL = 25  # values in one argument, after which only what is required is added
_MAX_VALUES = 1000
_MAX_DEPTH = 60
_MAX_NODES = 60
_VARIED_ITEMS = 17
_MAX_FILLING = 30_000  # characters
_DENSITIES = (0.5, 0.9, 0.2, 0.7)


class _Way(Constraints):
    """A place once its branches are chosen. It remembers what the sampler has worked out about it."""

    def __init__(self, rules: list[Node], guides: list[Node]) -> None:
        super().__init__(rules, guides)
        self.below: dict[str | int, _Place] = {}
        self.scalars: dict[str, Sequence[Any]] = {}
        self.keys: tuple[list[str], list[str]] | None = None  # optional ones: all, and where schemas differ
        self.has_slots = "prefixItems" in self.keywords or (
            "items" in self.keywords and any(isinstance(node.get("items"), list) for node in self.nodes)
        )
        self.contained = [node["contains"] for node in rules if isinstance(node.get("contains"), dict)]


class _Place:
    """The subschemas of both schemas for one place in an argument, before any branch is chosen."""

    def __init__(self, rules: list[Any], guides: list[Any]) -> None:
        self.forbidden = any(rule is False or rule == _NOTHING for rule in rules)
        self.differs = rules != guides
        self.rules = [rule for rule in rules if isinstance(rule, dict)]
        self.guides = [guide for guide in guides if isinstance(guide, dict)]
        self.branching = any(not _BRANCHING.isdisjoint(rule) for rule in self.rules)
        self.nodes: list[Node] = []  # in any branch
        self.ways: dict[tuple[int, ...], _Way] = {}  # by the ids of their rules


class Sampler:
    """Makes arguments for the schema in `index`. The names, bounds and members of `guide` are tried too."""

    def __init__(self, index: Index, dice: Dice, guide: Index | None = None) -> None:
        self._index = index
        self._documents = [index, guide] if guide else [index]
        self._dice = dice
        self._random = dice.random
        self._root = _Place([index.root], [guide.root] if guide else [])
        self._places: dict[tuple[int | None, ...], _Place] = {}
        self._made = 0
        self._most_values = _MAX_VALUES
        self._usual_size = 1
        self._slip_at = -1
        self._focused = False

    def argument(self, *, focused: bool = False) -> dict[str, Any]:
        """One that should be accepted. If `focused`, it mostly goes where the two schemas differ."""
        argument = self._argument(-1, focused)
        self._usual_size = self._made
        return argument

    def near_miss(self) -> dict[str, Any]:
        """One with a single mistake, in any of its values."""
        return self._argument(self._dice.between(1, self._usual_size), False)

    def _argument(self, slip_at: int, focused: bool) -> dict[str, Any]:
        self._made, self._slip_at, self._focused = 1, slip_at, focused
        way = self._way(self._root)
        if way.members or way.suggested:
            listed = [member for member in way.members or way.suggested if isinstance(member, dict)]
            if listed and self._dice.chance(0.7):
                return self._dice.pick(listed)
        return self._object(way, 0, slip_at == 1)

    def _way(self, place: _Place) -> _Way:
        """Take one way through the place's branches."""
        rules = self._applying(place.rules) if place.branching else place.rules
        if (key := tuple(map(id, rules))) not in place.ways:
            place.nodes = place.nodes or reachable(place.rules + place.guides, self._in_place)[:_MAX_NODES]
            place.ways[key] = _Way(rules, [node for node in place.nodes if id(node) not in key])
        return place.ways[key]

    def _applying(self, rules: list[Node]) -> list[Node]:
        """Follow references, and branches chosen at random."""
        return [
            node for node in reachable(rules, self._chosen) if not self._index.draft.ignores_siblings(node)
        ]

    def _chosen(self, node: Node) -> Iterator[Any]:
        dice = self._dice
        yield from self._index.targets(node)
        for keyword, value in self._index.draft.in_force(node).items():
            if keyword == "allOf" and isinstance(value, list):
                yield from value
            elif keyword in ("anyOf", "oneOf") and isinstance(value, list) and value:
                # The last of many branches gets extra turns.
                yield dice.pick(value + value[-1:] * (len(value) // 5))
            elif keyword == "if":
                yield from [value, node.get("then")] if dice.chance(0.5) else [node.get("else")]
            elif keyword in ("dependentSchemas", "dependencies") and isinstance(value, dict):
                yield from (child for child in value.values() if dice.chance(0.5))

    def _in_place(self, node: Node) -> Iterator[Node]:
        return (other for index in self._documents for other in index.in_place(node))

    def _below(self, way: _Way, step: str | int) -> _Place:
        if step not in way.below:
            find: Any = for_key if isinstance(step, str) else for_index
            guides = find(way.guides, step) if way.guides else []
            if "contains" in way.keywords and isinstance(step, int):
                guides += [node["contains"] for node in way.nodes if "contains" in node]
            way.below[step] = self._place(find(way.rules, step), guides)
        return way.below[step]

    def _place(self, rules: list[Any], guides: list[Any]) -> _Place:
        """The same subschemas give the same place, so that recursion costs nothing new."""
        key = (*map(id, rules), None, *map(id, guides))
        if key not in self._places:
            self._places[key] = _Place(rules, guides)
        return self._places[key]

    def _value(self, place: _Place, depth: int) -> Any:
        # A run spends most of its time here, which is why the commonest picks are written out.
        self._made = made = self._made + 1
        if depth > _MAX_DEPTH:
            self._made = made = self._most_values = 4 * _FUEL  # It is endless: stop, and try less next time.
        if made >= self._most_values:
            return None
        random = self._random
        way = self._way(place)
        slip = made == self._slip_at
        if slip and (way.members or random() < 0.4):
            pick = self._dice.pick
            return pick(way.suggested if way.suggested and random() < 0.3 else MEMBERS[pick(KINDS)])
        values: Sequence[Any] | None
        if way.members:
            values = way.unshared if way.unshared and random() < 0.5 else way.members
        elif way.suggested and random() < 0.3:
            values = way.suggested
        elif way.guides and not way.rules and made < _FUEL and random() < 0.4:
            # Anything goes here, so try what just passes or just fails a guide.
            return self._value(self._guided(place, self._dice.pick(way.guides)), depth + 1)
        else:
            kind = way.kinds[int(random() * len(way.kinds))]
            if kind == "object":
                return self._object(way, depth, slip)
            if kind == "array":
                return self._array(way, depth, slip)
            if slip:
                values = way.wrong_scalars(kind)
            elif (values := way.scalars.get(kind)) is None:
                values = way.scalars[kind] = way.fitting_scalars(kind)
        return values[int(random() * len(values))]

    def _guided(self, place: _Place, guide: Node) -> _Place:
        return self._place([*place.rules, guide], place.guides)

    def _array(self, way: _Way, depth: int, slip: bool) -> list[Any]:
        fitting, wrong = way.lengths
        length = self._dice.pick(wrong if slip and wrong else fitting)
        if self._made > _FUEL:
            length = min(length, min(fitting) + (depth < 3))
        unique = "uniqueItems" in way.keywords
        items: list[Any] = []
        for index in range(min(length, _VARIED_ITEMS)):
            step = index if way.has_slots else 0
            place = self._below(way, step)
            if place.forbidden and not slip:
                return items
            if way.contained and self._random() < 0.5:
                place = self._guided(place, self._dice.pick(way.contained))
            items.append(self._value(place, depth + 1))
        if unique and not slip:
            items = list({repr(item): item for item in items}.values())
        if length > _VARIED_ITEMS:
            items += _more_like(items, length - len(items), unique)
        return [*items, items[-1]] if slip and items and not wrong else items

    def _optional(self, way: _Way) -> list[str]:
        if way.keys is None:
            places = [
                (name, place) for name in way.optional if not (place := self._below(way, name)).forbidden
            ]
            way.keys = [name for name, _ in places], [name for name, place in places if place.differs]
        possible, differing = way.keys
        random = self._random
        if len(possible) > 24:
            # Mistakes gather at the ends of a long list.
            possible = [*self._dice.some(possible[:-1], 8), possible[-1]]
        if not (self._focused and differing):
            density = _DENSITIES[int(random() * len(_DENSITIES))]
            names = [name for name in possible if random() < density]
            # An object without keys is worth trying, but it is the same every time.
            return names if names or not possible or random() < 0.2 else [self._dice.pick(possible)]
        # Few other keys, since one bad value anywhere hides what this one would show.
        focus = differing[int(random() * len(differing))]
        return [focus] + [name for name in possible if random() < 0.2 and name != focus]

    def _object(self, way: _Way, depth: int, slip: bool) -> dict[str, Any]:
        dice, random = self._dice, self._random
        names = way.required[:]
        if self._made < _FUEL or depth == 0:
            if way.optional:
                names += self._optional(way)
            if not way.closed and random() < (0.6 if len(way.strangers) > 1 else 0.2):
                strangers = way.strangers
                names += dice.some(strangers, dice.pick((1, 1, 2, 3))) if len(strangers) > 1 else strangers
        is_counted = "minProperties" in way.keywords or "maxProperties" in way.keywords
        if is_counted and (len(names) < min(way.key_counts) or random() < 0.4):
            count = dice.pick(way.key_counts)
            spare = [*way.optional, *way.strangers, *(f"k{n}" for n in range(count))]
            names = list(dict.fromkeys(names + spare))[: max(count, len(way.required))]
        if slip:
            if way.required and random() < 0.6:
                names.remove(dice.pick(way.required))
            else:
                names.append(dice.pick(way.strangers + way.optional[:3]))
        return {name: self._value(self._below(way, name), depth + 1) for name in names}


def _more_like(items: list[Any], count: int, unique: bool) -> list[Any]:
    """The rest of a long array, made cheaply. It is cut short where long arrays of long items multiply."""
    item = min(items, key=lambda item: len(repr(item)))
    count = min(count, _MAX_FILLING // len(repr(item)))
    if unique and type(item) in (int, float, str):
        return [f"{item}{n}" if isinstance(item, str) else item + n for n in range(1, count + 1)]
    return [item] * count
