"""jsonschema confirms each witness, and abstains where it would take too long."""

from toolwire_harness.jsontext import dumps
from toolwire_harness.oracles.reading import read_wire
from toolwire_harness.oracles.validators import UNEXPLAINED


def nested(levels):
    return [nested(levels - 1)] if levels else []


def test_it_abstains_where_its_time_doubles_with_each_level():
    itself = {"$ref": "#/$defs/D"}
    branches = [{"unevaluatedItems": itself, "minItems": 1}, {"items": itself}]
    judge = read_wire(dumps(itself | {"$defs": {"D": {"oneOf": branches}}})).judge
    assert judge.confirms(nested(0)) is True
    assert judge.confirms(nested(1)) is False
    assert judge.confirms(nested(40)) is None


def test_a_deep_rejection_is_not_explained_where_its_errors_would_multiply():
    itself = {"$ref": "#/$defs/D"}
    branches = [{"type": "array", "items": itself, "minItems": 1, "maxItems": most} for most in (1, 2, 3)]
    judge = read_wire(dumps(itself | {"$defs": {"D": {"anyOf": branches}}})).judge
    assert judge.objection(nested(2))[0] == "anyOf"
    assert judge.accepts(nested(40)) is False
    assert judge.objection(nested(40)) == UNEXPLAINED
