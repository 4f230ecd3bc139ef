"""Each way to name a schema, beside another schema that a careless reader would take for it."""

from urllib.parse import quote

from toolwire_harness.generators import pools
from toolwire_harness.generators.dice import Dice
from toolwire_harness.generators.schemas.aimed.parts import described, perhaps, picky, tool
from toolwire_harness.jsontext import UNREACHABLE_HOST
from toolwire_harness.spec.drafts import DRAFTS, Node
from toolwire_harness.spec.index import escape

_FOLDER = f"https://{UNREACHABLE_HOST}/tools/"


def addressed(dice: Dice) -> Node:
    draft = DRAFTS[dice.pick((2020, 2020, 2020, 2019, 7, 6, 4, 4))]
    home, own_id = "$defs" if draft.number > 7 else "definitions", draft.id_keyword
    meant, decoy = described(dice, picky(dice)), {"type": "null"}
    anchor: Node = {"$anchor": "it"} if draft.number > 7 else {own_id: "#it"}
    name, part = dice.pick(pools.ODD_DEFINITION_NAMES), {own_id: "part.json"}
    inward = part | {"type": "object", "properties": {"a": {"$ref": f"#/{home}/A"}}, home: {"A": meant}}
    # A reference, and the definitions that it finds its way in.
    ways: list[tuple[Node, Node]] = [
        ({"$ref": "#it"}, {"A": meant | anchor, "B": part | {home: {"A": decoy | anchor}}}),
        ({"$ref": "part.json#it"}, {"A": decoy | anchor, "B": part | {home: {"A": meant | anchor}}}),
        (
            {"$ref": dice.pick(("part.json", f"{_FOLDER}part.json#", "../tools/part.json"))},
            {"A": meant | part},
        ),
        ({"$ref": "part.json"}, {"A": meant | part, "B": part | meant}),
        ({"$ref": f"part.json#/{home}/A"}, {"A": decoy, "B": inward}),
        ({"$ref": f"#/{home}/B{dice.pick(('', '/properties/a'))}"}, {"A": decoy, "B": inward}),
        (inward, {"A": decoy}),
        ({"$ref": f"root.json#/{home}/A"}, {"A": meant}),
        ({"$ref": f"#/{home}/{quote(escape(name), safe='~$')}"}, {name: meant, "a_b": decoy}),
        ({"$ref": f"#/{home}/a~1b~0c"}, {"a/b~c": meant, "a_b_c": decoy}),
        ({"anyOf": [{"$ref": f"#/{home}/a%20b"}, {"$ref": f"#/{home}/a+b"}]}, {"a b": decoy, "a+b": meant}),
        ({"$ref": f"#/{home}/A/anyOf/1"}, {"A": {"anyOf": [decoy, meant]}}),
        ({"$ref": f"#/{home}/A/{home}/B"}, {"A": {home: {"B": meant}}, "B": decoy}),
        ({"$ref": f"#/{home}/A/x-parts/B"}, {"A": {"x-parts": {"B": meant}}}),
    ]
    if draft.number == 2020:
        dynamic, plain = {"$dynamicAnchor": "it"}, {"$anchor": "it"}
        listing = part | {"type": "array", "items": {"$dynamicRef": "#it"}}
        ways += [
            ({dice.pick(("$ref", "$dynamicRef")): "#it"}, {"A": meant | dice.pick((dynamic, plain))}),
            ({"$dynamicRef": f"#/{home}/A"}, {"A": meant, "B": decoy | dynamic}),
            ({"$ref": "part.json"}, {"A": meant | dynamic, "B": listing | {home: {"A": decoy | dynamic}}}),
            ({"$ref": "part.json"}, {"A": decoy | dynamic, "B": listing | {home: {"A": meant | plain}}}),
            ({"$ref": "part.json"}, {"A": decoy | plain, "B": listing | {home: {"A": meant | dynamic}}}),
        ]
    reference, definitions = dice.pick(ways)
    fields = [
        described(dice, reference),
        *dice.some([reference, {"$ref": "#/properties/p"}], dice.between(0, 1)),
    ]
    header = {"$schema": draft.uri, own_id: f"{_FOLDER}root.json"}
    return header | tool(fields) | perhaps(dice, 0.3, {"required": ["p"]}) | {home: definitions}
