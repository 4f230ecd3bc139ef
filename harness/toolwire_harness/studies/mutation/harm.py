"""Whether a mutant's output is worse than the unmutated code's.

No law is asked, or the score would leave out whatever the laws cannot see. The sound output is the yardstick.
"""

import json
import re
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
from toolwire_harness.spec.drafts import DEFINITIONS, KEYWORDS, KINDS
from toolwire_harness.spec.history import strings
from toolwire_harness.studies.mutation.inputs import Input
from toolwire_harness.trials.effort import Effort

_Json = dict[str, Any]
_EFFORT = Effort(instances=150).with_extras(0)
_SPECIFIED = {word.lstrip("$") for word in (*KEYWORDS, *KINDS)}


def harm(given: Input, sound: str, mutated: str, comparer: Comparer) -> str | None:
    """The kind of harm, if there is one. The outputs are the probe's."""
    parts = json.loads(given.text), json.loads(sound), json.loads(mutated)
    if given.kind == "codec":
        return next(_codec_harm(*parts), None)
    return next(_schema_harm(*parts, comparer) if given.kind == "schema" else _history_harm(*parts), None)


def _schema_harm(given: _Json, sound: _Json, mutated: _Json, comparer: Comparer) -> Iterator[str]:
    target = toolwire.get_target(given["target"]).replace(**given["settings"] or {})
    wire = read_wire(dumps(mutated["schema"]))
    if wire.flaw or toolwire.check(mutated["schema"], target=target):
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
    if sound["schema"] == given["schema"] != mutated["schema"]:
        yield "needless change"
    before, after = (_words([_without_addresses(one["schema"]), one["guidance"]]) for one in (sound, mutated))
    authors = _words(_without_addresses(given["schema"])).keys() - _SPECIFIED
    # Where the shape differs, a text may rightly stand fewer times or in other words.
    if (authors & before.keys() - after.keys()) if reshaped else before - after:
        yield "wrong words"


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


def _without_addresses(value: Any) -> Any:
    """A definition's name says nothing once the definition is inlined."""

    def strip(node: _Json) -> _Json:
        return {
            key: list(child.values()) if key in DEFINITIONS and isinstance(child, dict) else child
            for key, child in node.items()
            if not (key.startswith("$") and isinstance(child, str))
        }

    return json.loads(dumps(value), object_hook=strip)


def _words(value: Any) -> Counter[str]:
    """Of all keys and values. mutmut's `XX` around a string misleads nobody, and neither does a cut word."""
    text = json.dumps(value, ensure_ascii=False).replace("XX", "").replace("\\n", " ")
    return Counter(re.findall(r"\w+", re.sub(r"\b\w+…", "", text)))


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
        if sound[mode] == given["messages"] != mutated[mode]:
            yield "needless change"
    if sound["sends"] != mutated["sends"]:
        yield "wrong resend"
