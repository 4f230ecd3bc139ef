"""Where a server's tools come from: a command, a URL or a saved file, as flags or pyproject.toml name it."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Any

from toolwire import InputError
from toolwire.inputs.shapes import find_sections
from toolwire.servers import server_tools
from toolwire.servers.messages import Warn
from toolwire_harness.corpus.captures import SCHEMAS, Capture, has_schema, parse_capture
from toolwire_harness.corpus.storage import kind_of, member, read_stored
from toolwire_harness.corpus.user_files import tools_in

_STORED_MEMBERS = ("name", "description", *SCHEMAS)
_SETTINGS: dict[str, type] = {
    "command": str,
    "env": dict,
    "url": str,
    "headers": dict,
    "file": str,
    "package": str,
    "licence": str,
    "keep-prose": bool,
}


@dataclass(frozen=True)
class Server:
    command: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    url: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    file: Path | None = None
    package: str | None = None
    version: str | None = None
    licence: str | None = None
    keep_prose: bool = False

    @property
    def sources(self) -> int:
        return sum(map(bool, (self.command, self.url, self.file)))


def configured_server(entry: Any, place: str) -> Server:
    """An entry of the table of servers. `$NAME` in its URL, headers and `env` is a variable of the environment."""
    if not isinstance(entry, dict):
        raise InputError(f'{place}: a server is a table, such as {{ command = "python server.py" }}')
    if unknown := entry.keys() - _SETTINGS.keys():
        raise InputError(f"{place}: there is no setting {min(unknown)}; there are: {', '.join(_SETTINGS)}")
    if isinstance(entry.get("command"), list):
        entry = entry | {"command": shlex.join(map(str, entry["command"]))}
    given = {key.replace("-", "_"): member(entry, key, _SETTINGS[key], place) for key in entry}

    def expanded(text: Any) -> str:
        return Template(str(text)).substitute(os.environ)

    try:
        given["command"], given["url"] = shlex.split(given.get("command", "")), expanded(given.get("url", ""))
        for table in ("env", "headers"):
            given[table] = {name: expanded(value) for name, value in given.get(table, {}).items()}
    except KeyError as error:
        raise InputError(f"{place}: the variable {error.args[0]} is not set") from None
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    given["file"] = Path(given["file"]) if "file" in given else None
    server = Server(**given)
    if server.sources != 1:
        raise InputError(f"{place}: give exactly one of command, url and file")
    return server


def fresh_capture(server: Server, timeout: float, warn: Warn) -> Capture:
    if not server.file:
        return _captured(*server_tools(server.command, server.env, server.url, server.headers, timeout, warn))
    document = read_stored(server.file)
    if kind_of(document.value, server.file) == "capture":
        return parse_capture(document.value, server.file)
    # An empty list is a server that has lost its tools, as it would be if the server itself gave it.
    if not find_sections(document):
        raise InputError(f"{document.name} holds no list of tools")
    return _captured(tools_in(document), None)


def _captured(tools: list[Any], about: Any) -> Capture:
    about = about if isinstance(about, dict) else {}
    package, version = (
        value if isinstance(value := about.get(key), str) else None for key in ("name", "version")
    )
    return Capture([_stored_part(tool) for tool in tools], False, package, version)


def _stored_part(tool: Any) -> Any:
    """What a provider or a caller relies on. A malformed tool is kept whole, as evidence."""
    return {key: tool[key] for key in _STORED_MEMBERS if key in tool} if has_schema(tool) else tool
