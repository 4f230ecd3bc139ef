"""The part of `guidance` that needs no ceiling: nothing is made up, and nothing goes without a word."""

import re
from collections.abc import Iterator

from toolwire_harness.laws.law import Problem
from toolwire_harness.laws.schema.facts import SchemaFacts
from toolwire_harness.laws.schema.losses import any_losses_of
from toolwire_harness.laws.schema.survival import ModelText
from toolwire_harness.oracles.losses.phrases import CLOSED, NUMBERS, OPENINGS, as_json, contains
from toolwire_harness.oracles.reference.schemas.patterns import tokens
from toolwire_harness.spec.drafts import IN_PLACE, KEYWORDS, KINDS, Node
from toolwire_harness.spec.patterns import matcher

_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]{2,}+(?!…)")
_SENTENCES = """
    Valid argument variants must match required optional without is. Fields without their own schema entry.
    Exactly one alternative. Send no fields but those described. No value is listed as valid here. Later items.
    Also listed, though not of this type. Probably. About the fields. The same as the arguments. Another, as above.
    Anything or nothing more, and then else, true or false.
"""
_VOCABULARY = frozenset(
    _WORD.findall(" ".join([_SENTENCES, *KINDS, *OPENINGS.values(), *CLOSED.values()]).lower())
)
# What a rewrite spells itself: the name of a definition, and a pattern.
_SPELLED = re.compile(r"another \S*|matching /.*", re.DOTALL)
_GROUP_NAME = re.compile(r"\(\?<\w+>")
_PLAIN_ROOT = {"$schema", "type", "properties", "required", "additionalProperties", "description", "$defs"}
_MOST_PARAMETERS, _LONGEST_MEMBERS, _LONGEST_SCHEMA, _LONGEST_WORDS, _BYTES_TO_SPARE = 40, 150, 1_000, 700, 20

_NOTHING, _NO_VALUE = '"type":"null","not":{}', "No value is valid here."
_NAMED = re.compile(r"`(\w+)`")
_ALWAYS_SAID = {
    *NUMBERS,
    "pattern",
    "uniqueItems",
    "not",
    "contains",
    "patternProperties",
    "dependentSchemas",
}
# After any other change, the node that held the words may be gone.
_KEEPING_NODES = {
    "keyword-dropped",
    "keyword-translated",
    "root-type",
    "draft",
    "type-completed",
    "object-opened",
}

# For a keyword that rejects an argument, words of which one has to restate it.
_LOWER, _UPPER = ("at least ", "above "), ("at most ", "below ")
_SIGNS = {
    **{
        word: (OPENINGS[word],)
        for word in OPENINGS
        if word.startswith(("min", "max")) and "Contains" not in word
    },
    **{word: (OPENINGS[word],) for word in ("multipleOf", "pattern", "uniqueItems")},
    "minimum": _LOWER,
    "exclusiveMinimum": _LOWER,
    "maximum": _UPPER,
    "exclusiveMaximum": _UPPER,
    "required": ("require", "fields {"),
}
# Errors, by the validator's names, whose words can stand for those of all else that is wrong with the same value.
_RULING_OUT = {"type", "enum", "const", "additionalProperties", "maxItems", "falseSchema"}
# After any other widening, a constraint may no longer reach a value though it is still there.
_OWING_WORDS = {
    "keyword-dropped",
    "keyword-translated",
    "cycle-opened",
    "pruned",
    "property-left-out",
    "holder-relaxed",
}


def check_wording(facts: SchemaFacts) -> Iterator[Problem]:
    if facts.changed and not facts.wire.flaw and isinstance(facts.wire_schema, dict):
        texts = [node["description"] for node in facts.wire.index.nodes if "description" in node]
        texts.append(facts.outcome.guidance or "")
        yield from _made_up(facts, texts)
        yield from _unsaid_of_parameters(facts, " ".join(texts))
        yield from _unsaid_constraint(facts)
        if not _has_change(facts, "pruned", "prose-trimmed"):
            yield from _unsaid_without_witness(facts, " ".join(" ".join(texts).split()))


def _made_up(facts: SchemaFacts, texts: list[str]) -> Iterator[Problem]:
    for keyword in sorted({keyword for node in facts.wire.index.nodes for keyword in node} - KEYWORDS):
        if as_json(keyword) not in as_json(facts.trial.schema):
            yield Problem(
                "made up", f"The wire schema has the keyword {keyword!r}, and the original does not."
            )
    unknown = {word for text in texts for word in _WORD.findall(_SPELLED.sub("", text.lower()))} - _VOCABULARY
    written = as_json(facts.trial.schema).lower() if unknown else ""
    for word in sorted(word for word in unknown if word not in written)[:1]:
        yield Problem("made up", f"The words say {word!r}, which is neither the author's nor in any phrase.")


def _unsaid_without_witness(facts: SchemaFacts, words: str) -> Iterator[Problem]:
    """These words are owed even by a schema that accepts no argument, or whose patterns no validator confirms."""
    root, changes = facts.trial.schema, facts.outcome.changes or ()
    description = root.get("description") if isinstance(root, dict) else None
    if isinstance(description, str) and " ".join(description.split())[:_LONGEST_MEMBERS] not in words:
        yield Problem("description", "The root's description is gone.")
    if _NOTHING in facts.wire_text and '"null"' not in facts.text and _NO_VALUE not in words:
        yield Problem("nothing", f"A part that accepts nothing does not say {_NO_VALUE!r}")
    if any(code not in _KEEPING_NODES for code, *_ in changes) or "…" in words:
        return
    for code, _, effect, message in changes:
        named = _NAMED.search(message) if (code, effect) == ("keyword-dropped", "widened") else None
        if named and named[1] in _ALWAYS_SAID and not contains(words + facts.wire_text, OPENINGS[named[1]]):
            yield Problem(named[1], f"A change says {message!r}, and no words restate what went.")


def _unsaid_of_parameters(facts: SchemaFacts, words: str) -> Iterator[Problem]:
    """A plain root's names are restated under any limit. So are members and patterns, even if they are faulty."""
    root = facts.trial.schema
    if not isinstance(root, dict) or root.get("type") != "object" or not root.keys() <= _PLAIN_ROOT:
        return
    if not isinstance(fields := root.get("properties"), dict) or len(fields) > _MOST_PARAMETERS:
        return
    text, is_cut = (
        ModelText(facts.wire, facts.outcome.guidance),
        _has_change(facts, "pruned", "prose-trimmed"),
    )
    for name, field in fields.items():
        if field is not False and not text.names(name) and "…" not in words:
            yield Problem("name", f"The parameter {name!r} is left out, and not restated.")
        elif isinstance(field, dict) and field.keys().isdisjoint((*IN_PLACE, "$ref")) and not is_cut:
            said = words + as_json(facts.wire_schema)
            for keyword, value in _literals(facts, field, facts.wire_schema.get("properties", {}).get(name)):
                if value not in said:
                    yield Problem(keyword, f"Of the parameter {name!r}, {value} is gone, and not restated.")


def _literals(facts: SchemaFacts, field: Node, on_wire: object) -> Iterator[tuple[str, str]]:
    pattern = field.get("pattern")
    if isinstance(pattern, str) and field.get("type") == "string" and len(pattern) < _LONGEST_MEMBERS:
        is_gone = matcher(pattern) is None and '"pattern"' not in as_json(on_wire)
        if is_gone and not _matches_anything(pattern):
            yield "pattern", pattern
    keywords = field.keys() & {"enum", "const" if facts.original.written.index.draft.number > 4 else "enum"}
    members = [field["const"]] if keywords == {"const"} else field.get("enum")
    if len(keywords) == 1 and isinstance(members, list) and len(as_json(members)) < _LONGEST_MEMBERS:
        yield from ((min(keywords), as_json(member)) for member in members if member is not None)


def _matches_anything(pattern: str) -> bool:
    """Whether a pattern that only a lenient engine takes can match nothing at all, in any string."""
    plain = _GROUP_NAME.sub("(", "".join("a" if token[0] in "[\\" else token for token in tokens(pattern)))
    return (matches := matcher(plain)) is not None and matches("") and matches("\0")


def _has_change(facts: SchemaFacts, *codes: str) -> bool:
    return any(code in codes for code, *_ in facts.outcome.changes or ())


def _unsaid_constraint(facts: SchemaFacts) -> Iterator[Problem]:
    """Under a limit, a rule on recursion or a contradiction too, a constraint that is lost leaves its phrase."""
    widenings = {(code, effect) for code, _, effect, _ in facts.outcome.changes or () if effect != "exact"}
    if not widenings or not all(code in _OWING_WORDS and effect == "widened" for code, effect in widenings):
        return
    limit = facts.trial.target.max_bytes
    if len(facts.text) > _LONGEST_SCHEMA or (limit and limit < _BYTES_TO_SPARE * len(facts.text)):
        return
    if (losses := any_losses_of(facts)) is None or len(words := losses.words.lower()) > _LONGEST_WORDS:
        return
    # Words that spell out a definition may have kept only its names, for lack of room.
    if "…" in words or "as above" in words or "no value is valid" in words or losses.text != facts.text:
        return
    for argument in losses.loosened[:8]:
        errors = losses.original.errors(argument)
        ruled_out = [error.instance_path for error in errors if error.kind.name in _RULING_OUT]
        for error in errors:
            if any(error.instance_path[: len(path)] == path for path in ruled_out):
                continue
            signs = _SIGNS.get(keyword := str(error.kind.name), ("",))
            if not any(sign in words for sign in signs) and losses.original.confirms(argument) is False:
                yield Problem(
                    keyword, f"This constraint is lost, and not restated: {error.message[:300]}", argument
                )
                return
