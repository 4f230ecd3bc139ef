"""Each function takes the folder of one release from PyPI, and gives its converter as a subject.

Only the converter's own module is imported, and not the package around it, so a release needs few of its dependencies.
"""

import json
import sys
import warnings
from collections.abc import Callable
from copy import deepcopy
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

Converter = Callable[[Any], Any]


def _module(home: str, name: str, *unused: str) -> Any:
    """`unused` are modules that it imports, and whose code the converter does not call."""
    work = Path(__file__).parent
    sys.path.insert(0, str(work / "shared"))
    warnings.simplefilter("ignore")
    steps = name.split(".")
    for length in range(1, len(steps)):
        package = sys.modules[".".join(steps[:length])] = ModuleType(".".join(steps[:length]))
        package.__path__ = [str(work.joinpath(root, *steps[:length])) for root in (home, "shared")]
    sys.modules.update({other: MagicMock() for other in unused})
    return import_module(name)


def agno(home: str) -> Converter:
    """Its callers give it a schema of their own making, which it edits in place."""
    convert = _module(home, "agno.utils.gemini", "agno.media", "agno.utils.log").convert_schema

    def dumped(schema: Any) -> Any:
        wire = convert(deepcopy(schema))
        return wire.model_dump(mode="json", by_alias=True, exclude_none=True) if wire else {}

    return dumped


def anthropic(home: str) -> Any:
    return _module(
        home, "anthropic.lib._parse._transform", "anthropic._types", "anthropic._compat"
    ).transform_schema


def crewai_inline(home: str) -> Any:
    return _module(home, "crewai.utilities.pydantic_schema_utils").resolve_refs


def crewai_strict(home: str) -> Any:
    return _module(home, "crewai.utilities.pydantic_schema_utils").sanitize_tool_params_for_openai_strict


def fastmcp_compress(home: str) -> Converter:
    compress = _module(home, "fastmcp.utilities.json_schema").compress_schema
    return lambda schema: compress(schema, prune_titles=True)


def fastmcp_inline(home: str) -> Any:
    return _module(home, "fastmcp.utilities.json_schema").dereference_refs


def google_adk(home: str) -> Converter:
    convert = _module(home, "google.adk.tools._gemini_schema_util")._to_gemini_schema
    return lambda schema: convert(schema).model_dump(mode="json", by_alias=True, exclude_none=True)


def langchain(home: str) -> Any:
    return _module(home, "langchain_core.utils.json_schema").dereference_refs


def litellm(home: str) -> Converter:
    """It is documented to edit its argument."""
    names = (
        "_logging",
        "utils",
        "types.utils",
        "types.llms.openai",
        "llms.base_llm.base_utils",
        "router_utils.batch_utils",
    )
    unused = [f"litellm.{name}" for name in (*names, "llms.base_llm.chat.transformation")]
    _module(home, "litellm.constants", *unused)
    for name in ("supports_response_schema", "supports_system_messages", "verbose_logger"):
        setattr(sys.modules["litellm"], name, MagicMock())
    convert = import_module("litellm.llms.vertex_ai.common_utils")._build_vertex_schema
    return lambda schema: convert(deepcopy(schema))


def livekit(home: str) -> Converter:
    """Its callers give it a schema of their own making, which it edits in place."""
    convert = _module(home, "livekit.agents.llm._strict")._ensure_strict_json_schema
    return lambda schema: convert(copy := deepcopy(schema), path=(), root=copy)


def livekit_google(home: str) -> Converter:
    unused = [
        f"livekit.agents{name}"
        for name in ("", ".llm", ".llm.utils", ".llm.tool_context", ".types", ".utils")
    ]
    module = _module(
        home, "livekit.plugins.google.utils", *unused, "livekit.rtc", "livekit.plugins.google.tools"
    )

    def convert(schema: Any) -> Any:
        if (wire := module._GeminiJsonSchema(schema).simplify()) is None:
            raise ValueError("no parameters are sent")
        return json.loads(json.dumps(wire))

    return convert


def mistral(home: str) -> Converter:
    """Its callers give it a schema of their own making, which it edits in place."""
    convert = _module(home, "mistralai.extra.utils._pydantic_helper").rec_strict_json_schema
    return lambda schema: convert(deepcopy(schema))


def openai(home: str) -> Converter:
    """It is documented to edit its argument. Early releases take no `root`."""
    convert = _module(home, "openai.lib._pydantic")._ensure_strict_json_schema
    roots = {"root"} & signature(convert).parameters.keys()
    return lambda schema: convert(copy := deepcopy(schema), path=(), **dict.fromkeys(roots, copy))


def openai_agents(home: str) -> Converter:
    """It is documented to edit its argument."""
    convert = _module(home, "agents.strict_schema", "openai").ensure_strict_json_schema
    return lambda schema: convert(deepcopy(schema))


def pydantic_ai(home: str) -> Converter:
    module = _module(home, "pydantic_ai._json_schema")
    return lambda schema: module.InlineDefsJsonSchemaTransformer(schema).walk()


def strands(home: str) -> Any:
    unused = ("strands.types.tools", "strands.types._events", "strands.types")
    return _module(home, "strands.tools.tools", *unused).normalize_schema
