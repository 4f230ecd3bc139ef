"""A tool's schema, built from the types that programmers declare and spelled in one style."""

from collections.abc import Callable
from typing import Any

from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.realistic.styles import random_style
from toolwire_harness.jsontext import clone
from toolwire_harness.spec.drafts import DRAFTS, Node, draft_of
from toolwire_harness.spec.index import Index, escape

_NAMES = ("query", "limit", "filter", "path", "options", "user_id", "mode", "tags")
# Everyday names that are keywords too.
_KEYWORD_NAMES = (
    *("title", "type", "description", "properties", "items", "default", "format", "required", "name", "id"),
    *("pattern", "enum", "const", "examples", "strict", "additionalProperties", "definitions", "$ref"),
)
_TYPE_NAMES = ("Item", "Address", "Page_int_", "Filter-Input", "app.User", "title", "__schema0")
_FORMATS = ("date-time", "date", "time", "duration", "email", "uri", "uuid", "ipv4", "binary", "password")
_PATTERNS = ("^[a-z]+$", r"^\d{4}-\d{2}$", "^v", r"^(?!\.)[a-z.]+$", r"^\p{L}+$")
_STRING_LIMITS: tuple[Node, ...] = (
    *({"minLength": 1}, {"maxLength": 20}, {"minLength": 2, "maxLength": 8}),
    *({"contentEncoding": "base64"}, {"allOf": [{"pattern": "^a"}, {"pattern": "z$"}]}),
)
_NUMBER_LIMITS: tuple[Node, ...] = (
    *({"minimum": 0}, {"minimum": 1, "maximum": 100}, {"maximum": 0}, {"multipleOf": 5}),
    {"multipleOf": 0.5},
    *({"exclusiveMinimum": 0}, {"exclusiveMaximum": 10}, {"minimum": -(2**53 - 1), "maximum": 2**53 - 1}),
)
_ARRAY_LIMITS: tuple[Node, ...] = (
    *({"minItems": 1}, {"maxItems": 3}, {"minItems": 2, "maxItems": 5}, {"uniqueItems": True}),
)
_MEMBERS: tuple[list[Any], ...] = (
    *(["asc", "desc"], ["low", "mid", "high"], ["auto"], ["fast"], ["", "on"]),
    *([1, 2, 3], [0], [0.5, 1.5], [True], [False], ["auto", 0]),
)
_TYPE_OF = {str: "string", int: "integer", float: "number", bool: "boolean"}
_DEFAULTS: dict[str, tuple[Any, ...]] = {
    "string": ("abc", ""),
    "integer": (5, 0),
    "number": (5, 0.5),
    "boolean": (False, True),
    "array": ([],),
    "object": ({}, {"title": "x", "type": "y"}),
}
_NOTES: tuple[Node, ...] = (
    *({"examples": ["a"]}, {"example": "a"}, {"deprecated": True}, {"readOnly": True}),
    *({"x-order": 1}, {"$comment": "Internal."}),
)


def realistic_schema(dice: Dice) -> Node:
    """Most have one to three parameters, so that one mistake of a subject does not hide the next."""
    return _Writer(dice).root()


class _Writer:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._style = random_style(dice)
        self._table = "definitions" if self._style.shared == "definitions" else "$defs"
        self._definitions: Node = {}
        self._finished: list[str] = []  # Only these are used again, so that no recursion comes by accident.
        self._is_old = self._style.draft == 7 or self._style.shared in ("definitions", "inline")
        self._fuel = dice.pick((1, 2, 2, 3, 4, 6))
        self._described = dice.pick((0.0, 0.4, 0.9))
        self._sentences = 0

    def root(self) -> Node:
        dice, roll = self._dice, self._dice.random()
        if roll < 0.86:
            root = self._object(dice.pick((1, 1, 1, 2, 2, 3)))
        elif roll < 0.88:
            root = self._object(0)
        elif roll < 0.91:
            root = self._object(1)
            root["properties"]["children"] = {"type": "array", "items": {"$ref": "#"}}
        else:
            root = dice.pick((self._tagged, self._intersection, self._recursive, self._one_of_two))()
            root |= {"type": "object"} if dice.chance(0.6) else {}
        if self._definitions:
            root[self._table] = self._definitions
        root = clone(self._describe(root))
        has_old_tuple = any(isinstance(node.get("items"), list) for node in Index(root, DRAFTS[7]).nodes)
        if draft := 7 if has_old_tuple else self._style.draft:
            root["$schema"] = DRAFTS[draft].uri
        return _without_table(root, self._table, self._style.shared)

    def _value(self) -> Node:
        self._fuel -= 1
        is_composite = self._fuel >= 0 and self._dice.chance(0.75)
        return self._dice.pick(_COMPOSITE if is_composite else _PLAIN)(self)

    def _string(self) -> Node:
        dice = self._dice
        extras: tuple[Node, ...] = ({"format": dice.pick(_FORMATS)}, {"pattern": dice.pick(_PATTERNS)})
        return {"type": "string"} | dice.pick(({}, {}, {}, *extras, dice.pick(_STRING_LIMITS)))

    def _number(self) -> Node:
        kind, format = self._dice.pick((("integer", "int32"), ("integer", "int64"), ("number", "double")))
        limits = self._dice.pick(_NUMBER_LIMITS)
        return {"type": kind} | self._dice.pick(({}, {}, limits, limits, {"format": format}))

    def _boolean(self) -> Node:
        return {"type": "boolean"}

    def _anything(self) -> Node:
        bare: tuple[Node, ...] = ({"type": "array"}, {"type": "array", "items": {}}, {"type": "object"})
        return dict(self._dice.pick(({}, {}, *bare, {"type": "null"})))

    def _choice(self, members: list[Any] | None = None) -> Node:
        members, spelling = members or self._dice.pick(_MEMBERS), self._style.literal
        if spelling == "union" and len(members) > 1:
            return {"anyOf": [self._choice([member]) for member in members]}
        node: Node = {"const": members[0]} if len(members) == 1 and spelling != "enum" else {"enum": members}
        kinds = list(dict.fromkeys(_TYPE_OF[type(member)] for member in members))
        if len(kinds) > 1:
            return node | ({"type": kinds} if self._style.null == "type list" else {})
        return node if spelling == "bare const" else node | {"type": kinds[0]}

    def _array(self) -> Node:
        node = {"type": "array", "items": self._describe(self._value(), 0.3)}
        return node | (self._dice.pick(_ARRAY_LIMITS) if self._dice.chance(0.3) else {})

    def _tuple(self) -> Node:
        first, rest = ("items", "additionalItems") if self._is_old else ("prefixItems", "items")
        node: Node = {"type": "array", first: [self._value(), self._dice.pick(_PLAIN)(self)], "minItems": 2}
        ends: tuple[Node, ...] = ({"maxItems": 2}, {"maxItems": 2, rest: False}, {rest: self._string()})
        return node | self._dice.pick(ends)

    def _record(self) -> Node:
        dice, keys = self._dice, self._style.keys
        value = self._value() if dice.chance(0.7) else dice.pick((True, {}))
        if keys == "patternProperties" and dice.chance(0.4):
            return {"type": "object", keys: {dice.pick(("^(.*)$", "^x")): value}}
        node = {"type": "object", "additionalProperties": value}
        if keys == "propertyNames" and dice.chance(0.6):
            node[keys] = {"type": "string"} | dice.pick(({}, {"enum": ["a", "b"]}))
        return node

    def _object(self, count: int | None = None, tag: str = "") -> Node:
        dice = self._dice
        count = dice.pick((1, 1, 2, 2, 1, 0)) if count is None else count
        names = dice.some(_KEYWORD_NAMES if dice.chance(0.15) else _NAMES, count)
        required = [name for name in names if dice.chance(0.6)]
        # Libraries for Rust and Go write `true` for a value of any type.
        fields = {name: dice.chance(0.01) or self._field(name, name in required) for name in names}
        if tag:
            fields, required = {"kind": self._choice([tag])} | fields, ["kind", *required]
        node: Node = {"type": "object", "properties": fields} | ({"required": required} if required else {})
        if dice.chance(0.08):
            node["additionalProperties"] = dice.pick((True, {}, self._string()))
        elif self._style.closed or dice.chance(0.15):
            node["additionalProperties"] = False
        return node | ({"title": "Model"} if self._style.titled else {})

    def _field(self, name: str, is_required: bool) -> Node:
        dice, node = self._dice, self._value()
        notes = self._describe(dict(dice.pick(_NOTES)) if dice.chance(0.08) else {})
        if not is_required and dice.chance(0.4):
            node = self._or_null(node)
            notes |= {"default": None} if self._style.titled else {}
        elif not is_required and dice.chance(0.5):
            defaults = node.get("enum") or _DEFAULTS.get(str(node.get("type")))
            notes |= {"default": dice.pick(defaults)} if defaults and "const" not in node else {}
        if "$ref" in node:
            return ({"allOf": [node]} if notes and self._style.wraps_references else node) | notes
        return node | notes | ({"title": name.title()} if self._style.titled else {})

    def _describe(self, node: Node, share: float = 1.0) -> Node:
        """No two descriptions are the same, so that none can stand in for another."""
        if "$ref" in node or not self._dice.chance(self._described * share):
            return node
        self._sentences += 1
        return node | {"description": f"About part {self._sentences}."}

    def _or_null(self, node: Node | None = None) -> Node:
        node, spelling = self._value() if node is None else node, self._style.null
        if node.get("type") == "null":
            return node
        if spelling == "nullable":
            return ({"allOf": [node]} if "$ref" in node else node) | {"nullable": True}
        if spelling == "type list" and isinstance(node.get("type"), str) and "const" not in node:
            members = {"enum": [*node["enum"], None]} if "enum" in node else {}
            return (
                node
                | {"type": self._dice.pick(([node["type"], "null"],) * 3 + (["null", node["type"]],))}
                | members
            )
        branches = [*(node["anyOf"] if list(node) == ["anyOf"] else [node]), {"type": "null"}]
        return {"anyOf": branches[::-1] if self._dice.chance(0.15) else branches}

    def _union(self) -> Node:
        dice = self._dice
        kinds = dice.some(("string", "number", "boolean", "null"), dice.pick((2, 2, 3)))
        if dice.chance(0.4):
            is_list = self._style.null == "type list"
            return {"type": kinds} if is_list else {"anyOf": [{"type": kind} for kind in kinds]}
        if dice.chance(0.25):
            return {self._style.variants: [self._string(), self._array()]}
        return {"anyOf": [self._describe(self._value(), 0.3) for _ in kinds]}

    def _tagged(self) -> Node:
        variants = {tag: self._object(self._dice.pick((1, 0)), tag) for tag in ("add", "remove")}
        if self._style.variants == "anyOf" or self._dice.chance(0.3):
            return {self._style.variants: list(variants.values())}
        references = {tag: self._define(variant) for tag, variant in variants.items()}
        mapping = {tag: reference["$ref"] for tag, reference in references.items()}
        return {
            "oneOf": [*references.values()],
            "discriminator": {"propertyName": "kind", "mapping": mapping},
        }

    def _intersection(self) -> Node:
        base, own = self._object(1), self._object(0, "extended")
        for part in (base, own):
            part.pop("additionalProperties", None)
        return {"allOf": [self._define(base) if self._dice.chance(0.5) else base, own]}

    def _one_of_two(self) -> Node:
        """Two parameters, of which one must be given."""
        node = self._object(2)
        node.pop("required", None)
        return node | {self._style.variants: [{"required": [name]} for name in node["properties"]]}

    def _named(self) -> Node:
        dice = self._dice
        if self._finished and dice.chance(0.5):
            return {"$ref": dice.pick(self._finished)}
        bodies: tuple[Callable[[], Node], ...] = (
            self._object,
            self._object,
            self._choice,
            self._choice,
            self._union,
            self._value,
            self._named,  # an alias
        )
        return self._define(dice.pick(bodies)())

    def _used_twice(self) -> Node:
        reference = self._named()
        uses = (reference, {"type": "array", "items": reference}, self._or_null(reference))
        start, end = self._dice.pick((reference, *uses)), self._describe({}) | self._dice.pick(uses)
        return {"type": "object", "properties": {"start": start, "end": end}, "required": ["start"]}

    def _limited_alias(self) -> Node:
        """A named type with limits, which gets more of them where it is used."""
        kind, limits = self._dice.pick((("integer", _NUMBER_LIMITS), ("string", _STRING_LIMITS)))
        named = self._define({"type": kind} | self._dice.pick(limits))
        more = self._dice.pick(limits)
        # Draft 7 ignores what stands beside a reference, so no library writes limits there.
        return {"allOf": [named, {"type": kind} | more]} if self._is_old else named | more

    def _recursive(self) -> Node:
        body = self._object(1)
        reference = self._define(body)
        ways = (reference, {"type": "array", "items": reference}, self._or_null(reference))
        body["properties"]["next"] = self._dice.pick(ways)
        return dict(reference)

    def _define(self, body: Node) -> Node:
        name = self._dice.pick(_TYPE_NAMES) if self._dice.chance(0.3) else _TYPE_NAMES[0]
        name += str(len(self._definitions)) if name in self._definitions else ""
        self._definitions[name] = self._describe(body)
        self._finished.append(f"#/{self._table}/{name}")
        return {"$ref": self._finished[-1]}


_PLAIN: tuple[Callable[[_Writer], Node], ...] = (
    *[_Writer._string, _Writer._number, _Writer._choice] * 3,
    *(_Writer._boolean, _Writer._anything, _Writer._anything),
)
_COMPOSITE: tuple[Callable[[_Writer], Node], ...] = (
    *[_Writer._array, _Writer._object, _Writer._named] * 3,
    *[_Writer._union, _Writer._or_null, _Writer._record] * 2,
    *(_Writer._tuple, _Writer._tagged, _Writer._intersection, _Writer._used_twice, _Writer._recursive),
    *(_Writer._limited_alias, _Writer._used_twice),
)


def _without_table(root: Node, table: str, spelling: str) -> Node:
    """Write each definition out where it is first used. Later uses point there, or are copies."""
    if spelling not in ("pointer", "inline") or table not in root or "$ref" in root:
        return root
    bodies = {f"#/{table}/{name}": body for name, body in root.pop(table).items()}
    draft, places = draft_of(root), dict[str, str]()

    def place(node: Any, pointer: str, within: tuple[str, ...]) -> None:
        if not isinstance(node, dict):
            return
        node.pop("discriminator", None)
        while (name := node.get("$ref")) in bodies:
            if name in (places if spelling == "pointer" else within):
                node["$ref"] = places[name]
                return
            places[name], within = pointer, (*within, name)
            del node["$ref"]
            node.update(clone(bodies[name]) | node)
        for keyword, container, key in draft.slots(node):
            steps = keyword if container is node else f"{keyword}/{escape(key)}"
            place(container[key], f"{pointer}/{steps}", within)

    place(root, "#", ())
    return root
