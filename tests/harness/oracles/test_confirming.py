"""jsonschema confirms each witness, and abstains where it would take too long."""

from toolwire_harness.jsontext import dumps
from toolwire_harness.oracles.reading import read_wire


def nested(levels):
    return [nested(levels - 1)] if levels else []


def test_it_abstains_where_its_time_doubles_with_each_level():
    itself = {"$ref": "#/$defs/D"}
    branches = [{"unevaluatedItems": itself, "minItems": 1}, {"items": itself}]
    judge = read_wire(dumps(itself | {"$defs": {"D": {"oneOf": branches}}})).judge
    assert judge.confirms(nested(0)) is True
    assert judge.confirms(nested(1)) is False
    assert judge.confirms(nested(40)) is None
