"""Ways to make a schema smaller: any part can go, and so can a wrapper or a reference."""

from collections.abc import Iterator
from itertools import chain
from typing import Any
from urllib.parse import unquote

from toolwire_harness.findings.reducer import Cuts, Path, any_cuts, parts_of, smaller, with_part
from toolwire_harness.jsontext import dumps
from toolwire_harness.spec.drafts import DEFINITIONS, Draft
from toolwire_harness.spec.index import MISSING, escape, follow

_TEXT = {"type": "string"}


def schema_cuts(draft: Draft, *, to_text: bool = False) -> Cuts:
    """With `to_text` a subschema may also become a string's, for where it may not become `{}`."""

    def cuts(root: Any, path: Path, part: Any) -> Iterator[Any]:
        if not isinstance(part, dict):
            return any_cuts(root, path, part)
        unwrapped, inward = _unwrapped(part, root, draft), _references_into(path, parts_of(root))
        plain = [_TEXT] if to_text and len(dumps(part)) > len(dumps(_TEXT)) else []
        options = chain(plain, unwrapped, smaller(part)) if path else chain(smaller(part), unwrapped)
        wholes = (_repointed(with_part(root, path, less), len(path), inward) for less in options)
        return (it for whole in wholes for it in (_pruned(whole), whole)) if to_text else wholes

    return cuts


def _pruned(root: Any) -> Any:
    """Without the definitions whose last use has gone."""
    for table in (key for key in DEFINITIONS if isinstance(root, dict) and isinstance(root.get(key), dict)):
        text = dumps(root)
        used = {name: body for name, body in root[table].items() if f"#/{table}/{name}" in text}
        root = {key: used if key == table else it for key, it in root.items() if key != table or used}
    return root


def _references_into(path: Path, parts: list[tuple[Path, Any]]) -> list[tuple[Path, str]]:
    """Each `$ref` that leads to somewhere below the path, and where it stands."""
    start = "/".join(["#", *map(escape, path), ""])
    return [
        (place, text)
        for place, text in parts
        if isinstance(text, str) and place[-1:] == ("$ref",) and unquote(text).startswith(start)
    ]


def _repointed(root: Any, depth: int, references: list[tuple[Path, str]]) -> Any:
    """When the wrapper at that depth has gone, the pointers through it lose its one or two tokens."""
    for place, text in references:
        tokens = text.split("/")
        # A reference to a definition that has gone must not become a recursion.
        if tokens[depth + 1] not in DEFINITIONS and follow(root, "/".join(["", *map(escape, place)])) == text:
            shorter = ("/".join(tokens[: depth + 1] + tokens[depth + 1 + lost :]) for lost in range(3))
            found = next((p for p in shorter if follow(root, unquote(p[1:])) is not MISSING), text)
            root = with_part(root, place, found)
    return root


def _unwrapped(node: dict[str, Any], root: Any, draft: Draft) -> Iterator[Any]:
    reference = node.get("$ref")
    if isinstance(reference, str) and reference.startswith("#/"):
        target = follow(root, unquote(reference[1:]))
        if isinstance(target, dict) and (target.keys() == {"$ref"} or "$ref" not in dumps(target)):
            yield {key: value for key, value in node.items() if key != "$ref"} | target
    kept = {key: node[key] for key in ("$schema", "$defs", "definitions") if key in node}
    for keyword, container, key in list(draft.slots(node))[:8]:
        if isinstance(child := container[key], dict) and len(dumps(kept | child)) < len(dumps(node)):
            yield kept | child
            # A mistake in a value is one mistake, whichever keyword gave that value its schema.
            if keyword in ("additionalProperties", "patternProperties", "unevaluatedProperties"):
                yield kept | {"properties": {"a": child}}
