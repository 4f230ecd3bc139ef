"""A wire schema in the dialect of OpenAPI 3.0, as the JSON Schema that means the same."""

import json
from typing import Any

from toolwire_harness.jsontext import dumps
from toolwire_harness.spec.drafts import LATEST, Node
from toolwire_harness.spec.index import Index

_SPELLED_AS_TEXT = ("integer", "number", "boolean")
_MAY_REFUSE_NULL = ("$ref", "const", "allOf", "anyOf", "oneOf", "not", "if", "then", "else")


def with_small_types(text: str) -> str:
    """Google's SDKs write them in capitals."""
    index = Index(json.loads(text), LATEST)
    for node in index.nodes:
        if isinstance(node.get("type"), str):
            node["type"] = node["type"].lower()
    return dumps(index.root)


def from_openapi(text: str) -> str:
    index = Index(json.loads(with_small_types(text)), LATEST)
    for node in index.nodes:
        for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            if isinstance(node.get(flag), bool) and node.pop(flag) and bound in node:
                node[flag] = node.pop(bound)
        if (
            node.get("format") == "enum"
            and node.get("type") in _SPELLED_AS_TEXT
            and isinstance(node.get("enum"), list)
        ):
            node["enum"] = list(map(_from_text, node["enum"]))
        if node.get("nullable") is True:
            _admit_null(node)
    return dumps(index.root)


def _from_text(member: Any) -> Any:
    """Gemini takes only strings in an `enum`, so other values are written as their JSON."""
    try:
        return json.loads(member)
    except (TypeError, ValueError):
        return member


def _admit_null(node: Node) -> None:
    if isinstance(node.get("type"), str):
        node["type"] = [node["type"]]
    for keyword, null in (("type", "null"), ("enum", None)):
        if isinstance(node.get(keyword), list) and null not in node[keyword]:
            node[keyword].append(null)
    present = [keyword for keyword in _MAY_REFUSE_NULL if keyword in node]
    if present == ["anyOf"] and isinstance(node["anyOf"], list):
        node["anyOf"].append({"type": "null"})
    elif present:
        node["anyOf"] = [{keyword: node.pop(keyword) for keyword in present}, {"type": "null"}]
