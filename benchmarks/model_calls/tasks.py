"""The tools, and the requests that are made of them."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

FILES = (Path(__file__).with_name("widened.yaml"), Path(__file__).with_name("encoded.yaml"))


class Task(NamedTuple):
    request: str
    meant: dict[str, Any]
    held_out: bool


class Tool(NamedTuple):
    """`shows` is the rewrite or device that the tool is here for, and `codes` are the changes that make it."""

    name: str
    description: str
    target: str
    shows: str
    codes: list[str]
    schema: dict[str, Any]
    tasks: list[Task]


def load_tools(part: str = "all") -> list[Tool]:
    """The tools, with the tasks of one part: `tuning`, `held-out` or `all`."""
    tools = []
    for path in FILES:
        for entry in yaml.safe_load(path.read_text("utf-8")):
            tasks = [Task(*task, held_out=at % 3 == 2) for at, task in enumerate(entry.pop("tasks"))]
            wanted = [task for task in tasks if part == "all" or task.held_out == (part == "held-out")]
            tools.append(Tool(**entry, tasks=wanted))
    return tools
