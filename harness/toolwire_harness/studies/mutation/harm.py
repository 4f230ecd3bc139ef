"""Whether a mutant's output is worse than the unmutated code's.

No law is asked, or the score would leave out whatever the laws cannot see. The sound output is the yardstick.
A change of wording or of order is no harm here: the pins catch those.
"""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import toolwire
from toolwire_harness.generators.dice import Dice
from toolwire_harness.jsontext import dumps
from toolwire_harness.oracles.comparison import Comparer
from toolwire_harness.oracles.declared import Declared
from toolwire_harness.oracles.openapi import from_openapi
from toolwire_harness.oracles.reading import read_original, read_wire
from toolwire_harness.spec.history import strings
from toolwire_harness.studies.mutation.inputs import Input
from toolwire_harness.trials.effort import Effort

_Json = dict[str, Any]
_EFFORT = Effort(instances=150).with_extras(0)


def harm(given: Input, sound: str, mutated: str, comparer: Comparer) -> str | None:
    """The kind of harm, if there is one. The outputs are the probe's."""
    parts = json.loads(given.text), json.loads(sound), json.loads(mutated)
    if given.kind == "codec":
        return next(_codec_harm(*parts), None)
    return next(_schema_harm(*parts, comparer) if given.kind == "schema" else _history_harm(*parts), None)


def _schema_harm(given: _Json, sound: _Json, mutated: _Json, comparer: Comparer) -> Iterator[str]:
    target = toolwire.get_target(given["target"]).replace(**given["settings"] or {})
    wire = read_wire(dumps(mutated["schema"]))
    # A pattern that the target takes may be beyond the validators, in the sound output too.
    is_invalid = wire.flaw and not read_wire(dumps(sound["schema"])).flaw
    if is_invalid or toolwire.check(mutated["schema"], target=target):
        yield "refused"
    reshaped = _without_prose(sound["schema"]) != _without_prose(mutated["schema"])
    if wire.judge and (reshaped or mutated["lossless"] > sound["lossless"]):
        dice = Dice.seeded("harm")
        original = read_original(dumps(given["schema"]))
        evidence = comparer.compare(original, wire.judge, dice, _EFFORT, lossless=mutated["lossless"])
        if evidence.narrowed is not None:
            yield "narrows"
        if evidence.loosened is not None:
            yield "falsely lossless"
        tighter = read_original(dumps(sound["schema"]))
        evidence = comparer.compare(tighter, wire.judge, dice, _EFFORT, lossless=True)
        if evidence.loosened is not None and evidence.narrowed is None:
            yield "loosens"


def _codec_harm(given: _Json, sound: _Json, mutated: _Json) -> Iterator[str]:
    target = toolwire.get_target(given["target"])
    if toolwire.check(mutated["schema"], target=target):
        yield "refused"
    original = read_original(dumps(given["schema"])).exact
    if original is None:
        return

    def carried(output: _Json) -> set[int]:
        text = dumps(output["schema"])
        wire = read_wire(from_openapi(text) if target.spells_null_as_nullable else text).judge
        trips = enumerate(zip(given["arguments"], output["trips"], strict=True))
        return {at for at, (one, (sent, back)) in trips if back == one and wire and wire.accepts(sent)}

    before, after, arguments, declared = (
        carried(sound),
        carried(mutated),
        given["arguments"],
        Declared(original),
    )
    lost = filter(original.accepts, (arguments[at] for at in before - after))
    if any(given["keep_extras"] or declared.holds(argument) for argument in lost):
        yield "breaks the round trip"
    if mutated["lossless"] and any(original.accepts(arguments[at]) is False for at in after):
        yield "falsely lossless"


def _without_prose(value: Any) -> str:
    def strip(node: _Json) -> _Json:
        return {
            key: child for key, child in node.items() if key != "description" or not isinstance(child, str)
        }

    return json.dumps(json.loads(dumps(value), object_hook=strip), sort_keys=True)


def _history_harm(given: _Json, sound: _Json, mutated: _Json) -> Iterator[str]:
    def broken(messages: list[Any]) -> set[str]:
        try:
            return {violation.code for violation in toolwire.check_history(messages, **given["options"])}
        except toolwire.InputError:
            return {"unreadable"}

    once = {
        text for text, count in Counter(strings(given["messages"])).items() if count == 1 and text.strip()
    }
    for mode in ("strict", "normal"):
        if broken(mutated[mode]) - broken(sound[mode]):
            yield "refused"
        before, after = (
            [text for text in strings(output[mode]) if text in once] for output in (sound, mutated)
        )
        if set(before) - set(after):
            yield "loses text"
