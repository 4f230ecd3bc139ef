"""The converters whose old releases are tested: how each is installed and called, and its flags."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

_SHARED = ("google-genai==1.56.0", "jsonref==1.1.0")  # with pydantic, all that the modules import
_SHARED_NPM = (
    "@google/genai@1.30.0",
    "@langchain/core@0.3.58",
    "genkit@1.30.1",
    "jsonpath-plus@10.3.0",
    "zod-to-json-schema@3.24.5",
)
_NPM_OPTIONS = ("--silent", "--ignore-scripts", "--no-audit", "--no-fund")
_BUNDLE_EXPORT = """
export function convert(schema) {{
  const wire = {function}(schema);
  if (wire === undefined) throw Object.assign(new Error("no parameters are sent"), {{ name: "Declined" }});
  return wire;
}}
"""


class Project(NamedTuple):
    """`flags` follow docs/ci.md: the target, the dialect, how it declines, and what it does on purpose."""

    package: str  # from npm if it starts with @
    function: str  # of `adapters`, or in the npm package's bundle
    flags: str
    beside: tuple[str, ...] = ()  # in place of the shared versions
    module: str = ""  # the file of an npm package that is no single bundle

    def subject(self, version: str, work: Path) -> str:
        """Install one release, and give the value of `--subject` for a run in `work`."""
        package, _, version = (version if "==" in version else f"{self.package}=={version}").partition("==")
        name = "".join(char if char.isalnum() else "_" for char in f"{package.lstrip('@')}_{version}")
        if package.startswith("@"):
            return self._from_npm(f"{package}@{version}", work / name, work)
        _pip(work / "shared", *_SHARED)
        _pip(work / name, "--no-deps", f"{package}=={version}", *self.beside)
        shutil.copy(Path(__file__).with_name("adapters.py"), work)
        module = f"{name}_{self.function}"
        (work / f"{module}.py").write_text(f"import adapters\nconvert = adapters.{self.function}({name!r})\n")
        return f"{module}:convert"

    def _from_npm(self, requirement: str, home: Path, work: Path) -> str:
        """The function may not be exported, so a copy of its file gets one more export."""
        folder = (
            (home / "package" / self.module).parent
            if self.module
            else home / "node_modules" / self.package / "dist"
        )
        if not (copy := folder / "subject.mjs").exists():
            if self.module:
                _npm(work, *_SHARED_NPM)
                _unpack(home, requirement)
            else:
                _npm(home, requirement)
            names = [Path(self.module).name] if self.module else ["index.mjs", "index.js"]
            code = next(file for name in names if (file := folder / name).exists()).read_text("utf-8")
            copy.write_text(code + _BUNDLE_EXPORT.format(function=self.function), "utf-8")
        return f"{copy.relative_to(work)}:convert"


def _npm(home: Path, *requirements: str) -> None:
    if not (home / "node_modules").exists():
        subprocess.run(["npm", "install", "--prefix", home, *_NPM_OPTIONS, *requirements], check=True)


def _unpack(home: Path, requirement: str) -> None:
    """The package alone, without its dependencies."""
    home.mkdir(exist_ok=True)
    archive = subprocess.check_output(["npm", "pack", "--silent", requirement], cwd=home, text=True)
    subprocess.run(["tar", "xzf", archive.strip()], cwd=home, check=True)


def _pip(home: Path, *arguments: str) -> None:
    if not home.exists():
        options = ("--quiet", "--no-compile", "--disable-pip-version-check", "--only-binary=:all:")
        subprocess.run(
            [sys.executable, "-m", "pip", "install", *options, "--target", home, *arguments], check=True
        )


_GEMINI = "--target gemini-openapi --dialect openapi"
_PLAIN = '--target openai --dialect own-draft --ignore "passed on"'

AI_GOOGLE = Project(
    "@ai-sdk/google",
    "convertJSONSchemaToOpenAPISchema",
    f"{_GEMINI} --declines-with AI_UnsupportedFunctionalityError",
)
AI_UTILS = Project("@ai-sdk/provider-utils", "addAdditionalPropertiesToJsonSchema", "--target openai-strict")
ANTHROPIC = Project("anthropic", "anthropic", "--target anthropic-strict --declines-with ValueError")
FASTMCP_COMPRESS = Project("fastmcp", "fastmcp_compress", _PLAIN)
FASTMCP_INLINE = Project("fastmcp", "fastmcp_inline", _PLAIN)
GOOGLE_ADK = Project("google-adk", "google_adk", _GEMINI)
# A later google-genai resolves references itself, which hides what the converter does.
EARLY_GOOGLE_ADK = GOOGLE_ADK._replace(beside=("google-genai==1.36.0",))
LANGCHAIN = Project("langchain-core", "langchain", _PLAIN)
LIVEKIT = Project("livekit-agents", "livekit", "--target openai-strict")
LIVEKIT_GOOGLE = Project("livekit-plugins-google", "livekit_google", f"{_GEMINI} --declines-with ValueError")
OPENAI_AGENTS = Project("openai-agents", "openai_agents", "--target openai-strict --declines-with UserError")
PYDANTIC_AI = Project("pydantic-ai-slim", "pydantic_ai", f"{_PLAIN} --declines-with UserError")
STRANDS = Project("strands-agents", "strands", "--target bedrock --dialect own-draft --allow guessed-types")

AGNO = Project("agno", "agno", _GEMINI)
ANTHROPIC_JS = Project(
    "@anthropic-ai/sdk",
    "transformJSONSchema",
    "--target anthropic-strict",
    module="lib/transform-json-schema.mjs",
)
CREWAI_INLINE = Project("crewai", "crewai_inline", _PLAIN)
CREWAI_STRICT = Project("crewai", "crewai_strict", "--target openai-strict")
GENKIT = Project(
    "@genkit-ai/google-genai",
    "toGeminiSchemaProperty",
    f"{_GEMINI} --declines-with GenkitError",
    module="lib/common/converters.mjs",
)
GOOGLE_ADK_JS = Project(
    "@google/adk", "toGeminiSchema", _GEMINI, module="dist/esm/utils/gemini_schema_util.js"
)
LANGCHAIN_GENAI = Project(
    "@langchain/google-genai",
    "jsonSchemaToGeminiParameters",
    _GEMINI,
    module="dist/utils/zod_to_genai_parameters.js",
)
LANGCHAIN_VERTEX = Project(
    "@langchain/google-common",
    "jsonSchemaToGeminiParameters",
    f"{_GEMINI} --declines-with Error",
    module="dist/utils/zod_to_gemini_parameters.js",
)
LITELLM = Project("litellm", "litellm", f"{_GEMINI} --declines-with ValueError")
MISTRAL = Project("mistralai", "mistral", "--target mistral --dialect own-draft --allow closed-objects")
OPENAI = Project("openai", "openai", "--target openai-strict")
TANSTACK = Project(
    "@tanstack/openai-base",
    "makeStructuredOutputCompatible",
    "--target openai-strict",
    module="dist/esm/utils/schema-converter.js",
)
