"""The converters that are graded: how each is installed, and how it is run with no network."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from toolwire import ToolwireError

_ADAPTERS = Path(__file__).parent / "adapters"
_OFFLINE = ("unshare", "--map-root-user", "--net")
_PYTHONS = ("python3.14", "python3.13", "python3.12", sys.executable)  # kosong needs 3.12


@dataclass(frozen=True, slots=True)
class Converter:
    """A client library, and the targets whose APIs it is graded against through its own support for them."""

    registry: Literal["pypi", "npm"]
    package: str
    version: str
    targets: tuple[str, ...]
    allowed: tuple[str, ...] = ()  # the narrowings that it makes on purpose
    extras: str = ""
    repairs_histories: bool = False

    def home(self, work: Path) -> Path:
        return work.resolve() / f"{self.package.lstrip('@').replace('/', '-')}-{self.version}"


_CLOSES, _GUESSES, _VENDORS = ("closed-objects",), ("guessed-types",), "[openai,anthropic,google]"
CONVERTERS = (
    Converter("pypi", "kosong", "0.56.0", ("moonshot",), _GUESSES),
    Converter("npm", "@ai-sdk/moonshotai", "3.0.60", ("moonshot",)),
    Converter("pypi", "litellm", "1.114.2", ("moonshot", "anthropic"), repairs_histories=True),
    Converter("pypi", "pydantic-ai-slim", "2.82.0", ("moonshot", "anthropic", "gemini"), _CLOSES, _VENDORS),
    Converter("pypi", "langchain-core", "1.9.6", ("openai",)),
    Converter("pypi", "fastmcp", "4.2.10", ("openai",)),
    Converter("pypi", "openai-agents", "0.28.0", ("openai",), (*_CLOSES, *_GUESSES, "required-optionals")),
)


def require_offline() -> None:
    _run([*_OFFLINE, "true"])


def install(converter: Converter, work: Path, python: str | None) -> None:
    """Give the package an environment of its own, unless an earlier run did."""
    home = converter.home(work)
    finished = home / "installed"
    if finished.exists():
        return
    if converter.registry == "npm":
        options = ["--prefix", str(home), "--ignore-scripts", "--no-audit", "--no-fund"]
        _run(["npm", "install", *options, f"{converter.package}@{converter.version}"])
    else:
        _run([python or next(filter(shutil.which, _PYTHONS)), "-m", "venv", "--clear", str(home)])
        requirement = f"{converter.package}{converter.extras}=={converter.version}"
        _run([str(home / "bin" / "python"), "-m", "pip", "install", "--only-binary=:all:", requirement])
    finished.touch()


def subject_command(converter: Converter, target: str, work: Path) -> str:
    """The adapter, with no network and none of the user's environment variables. No target means its repair."""
    home = converter.home(work)
    adapter = [str(home / "bin" / "python"), "-I", str(_ADAPTERS / "python_libraries.py"), converter.package]
    adapter = ["node", str(_ADAPTERS / "ai_sdk.mjs"), str(home)] if converter.registry == "npm" else adapter
    variables = (
        f"PATH={os.environ.get('PATH', os.defpath)}",
        f"HOME={home}",
        "LITELLM_LOCAL_MODEL_COST_MAP=True",
    )
    return shlex.join([*_OFFLINE, "env", "-i", *variables, *adapter, target])


def _run(command: Sequence[str]) -> None:
    if not shutil.which(command[0]):
        raise ToolwireError(f"grading needs `{command[0]}`, which is not installed")
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ToolwireError(f"`{' '.join(command)}` failed: {done.stderr.strip()[-600:]}")
