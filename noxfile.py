"""The project's tasks. Arguments after `--` go to the command that a session runs."""

import os
import shutil
import tempfile
from pathlib import Path

import nox

nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["tests", "differential", "lint"]

PROJECT = nox.project.load_toml("pyproject.toml")
ROOT = Path(__file__).parent
LLAMA_CPP = "llama.cpp=9222"


def install(session: nox.Session, *groups: str, extras: str = "harness") -> None:
    session.install("-e", f".[{extras}]", *nox.project.dependency_groups(PROJECT, *groups))


def run_module(session: nox.Session, package: str) -> None:
    if not session.posargs:
        session.error(f"name a module of {package}/ after `--`")
    session.run("python", "-m", f"{package}.{session.posargs[0]}", *session.posargs[1:])


def pytest_on_loopback(session: nox.Session, path: str, **variables: str) -> None:
    """Run tests in a network namespace that has nothing but loopback."""
    offline = ("unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")
    session.run(*offline, "pytest", "-q", path, *session.posargs, env=variables, external=True)


@nox.session
def tests(session: nox.Session) -> None:
    """The test suite, on all cores."""
    install(session, "test", extras="harness,gateway")
    session.run("pytest", "-n", "auto", "-q", *session.posargs)


@nox.session
def differential(session: nox.Session) -> None:
    """The laws, on the corpus and on random schemas and histories, for a minute or two."""
    install(session, "opinions")
    session.run("toolwire-harness", "differential", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """ruff on all code, and strict mypy on the source."""
    install(session, "lint", extras="harness,gateway")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")


@nox.session
def nightly(session: nox.Session) -> None:
    """Fuzz for a time budget on a fresh seed, on all cores."""
    install(session, "opinions")
    session.run("toolwire-harness", "nightly", *session.posargs)


@nox.session
def exhaustive(session: nox.Session) -> None:
    """Every pair of keywords on every target, on all cores. One part of eight: `-- --shard 3/8`."""
    install(session)
    session.run("toolwire-harness", "exhaustive", *session.posargs)


@nox.session
def mutation(session: nox.Session) -> None:
    """The share of silently harmful mutants of toolwire that a run of 15 s catches."""
    install(session, "mutation", "opinions")
    session.run("toolwire-harness", "mutation", *session.posargs)


@nox.session
def outside(session: nox.Session) -> None:
    """Grade toolwire on outside data sets: `nox -s outside -- DIR`, or set TOOLWIRE_OUTSIDE."""
    named = any(Path(argument).is_dir() for argument in session.posargs)
    if not named and not os.environ.get("TOOLWIRE_OUTSIDE"):
        session.error("name the folder that holds the sets after `--`, or set TOOLWIRE_OUTSIDE")
    install(session, "opinions")
    folder = [] if named else [os.environ["TOOLWIRE_OUTSIDE"]]
    session.run("toolwire-harness", "outside", *folder, *session.posargs)


@nox.session
def engines(session: nox.Session) -> None:
    """llguidance, xgrammar and llama.cpp as judges, and a live llama-server behind the proxy."""
    llama = Path(
        os.environ.get("TOOLWIRE_LLAMA_CPP") or session.cache_dir.absolute() / LLAMA_CPP.replace("=", "-")
    )
    if not os.environ.get("TOOLWIRE_LLAMA_CPP") and not (llama / "bin" / "llama-server").exists():
        if not shutil.which("micromamba"):
            session.error(
                f"missing: micromamba, or TOOLWIRE_LLAMA_CPP naming a conda environment with {LLAMA_CPP}"
            )
        create = ("create", "--yes", "--quiet", "--prefix", str(llama), "--channel", "conda-forge")
        session.run("micromamba", *create, f"{LLAMA_CPP}=cpu*", external=True)
    install(session, "engines", extras="harness,gateway")
    session.install("--no-deps", "xgrammar==0.2.9")
    session.env["TOOLWIRE_LLAMA_CPP"] = str(llama)
    session.run("pytest", "-q", "tests/harness/oracles/test_engines.py", "tests/gateway/test_llama_server.py")
    session.run("toolwire-harness", "engines", *session.posargs)


@nox.session
def converters(session: nox.Session) -> None:
    """Grade other projects' converters on the corpus, with the network off while they run."""
    install(session)
    session.run("toolwire-harness", "grade", *session.posargs)


@nox.session
def real_bugs(session: nox.Session) -> None:
    """Look for bugs that other projects fixed, in their releases from before and after. It takes half an hour."""
    install(session)
    session.install("pip")
    session.run("python", "-m", "benchmarks.real_bugs", *session.posargs)


@nox.session
def model_calls(session: nox.Session) -> None:
    """How often a model calls rewritten tools rightly. Without `-- --url URL --model NAME`, a small one runs here."""
    own_model = () if any(argument.startswith("--url") for argument in session.posargs) else ("local-model",)
    install(session, "test", "pydantic-ai", *own_model)
    session.run("python", "-m", "benchmarks.model_calls", *session.posargs)


@nox.session
def agents(session: nox.Session) -> None:
    """Coding agents, LangChain and the AI SDK against a loopback provider, with toolwire and without."""
    install(session, "langchain", "test", extras="harness,gateway")
    programs = (session.cache_dir / "agents").resolve()
    programs.mkdir(exist_ok=True)
    shutil.copy(ROOT / "tests" / "agents" / "package.json", programs)
    session.run("npm", "install", "--prefix", str(programs), "--no-audit", "--no-fund", external=True)
    pytest_on_loopback(session, "tests/agents", TOOLWIRE_AGENTS=str(programs))


@nox.session
def litellm(session: nox.Session) -> None:
    """The callback in LiteLLM's SDK and proxy, against a loopback provider."""
    # Its proxy pins a version of rich that the harness does not take.
    install(session, "litellm", extras="gateway")
    pytest_on_loopback(session, "tests/gateway/test_litellm.py")


@nox.session
def bench(session: nox.Session) -> None:
    """The normalizer's speed beside its peers, with the network off, and then its bounds."""
    install(session, "peers")
    # kosong and litellm pin SDK versions that exclude each other, and neither converter uses the SDK.
    session.install("--no-deps", "kosong==0.56.0; python_version >= '3.12'")
    offline = ("unshare", "--map-root-user", "--net") if shutil.which("unshare") else ()
    session.run(*offline, "python", "-m", "benchmarks.normalize_speed", external=True)
    session.run("python", "-m", "benchmarks.bounds", *session.posargs)


@nox.session
def measure(session: nox.Session) -> None:
    """Any other benchmark, by its module's name: `nox -s measure -- history_scaling`."""
    install(session, "test", "pydantic-ai", extras="harness,gateway")
    run_module(session, "benchmarks")


@nox.session
def fuzz(session: nox.Session) -> None:
    """A coverage-guided fuzzer, by its module's name: `nox -s fuzz -- file_reader -max_total_time=180`."""
    install(session, "fuzz", extras="gateway")
    run_module(session, "fuzz")


@nox.session
def lowest(session: nox.Session) -> None:
    """The test suite with each dependency at its lower bound."""
    session.install("uv")
    requirements = [".[harness,gateway]", *nox.project.dependency_groups(PROJECT, "test")]
    session.run("uv", "pip", "install", "--resolution", "lowest-direct", "--reinstall", "-e", *requirements)
    session.run("pytest", "-n", "auto", "-q", *session.posargs)


@nox.session(name="install", reuse_venv=False)
def install_check(session: nox.Session) -> None:
    """Install a wheel, and the last commit from a git URL, in clean environments outside the checkout."""
    session.install("uv")
    with tempfile.TemporaryDirectory() as scratch, session.chdir(scratch):
        session.run("uv", "build", "--quiet", "--out-dir", "dist", str(ROOT))
        (wheel,) = Path(scratch, "dist").glob("*.whl")
        Path("schema.json").write_text('{"properties": {"unit": {"enum": ["cm", "in"]}}}')
        # Older pips refuse a git URL without a host.
        repository = ROOT.as_uri().replace("file://", "git+file://localhost", 1)
        for name, url in (("wheel", wheel.as_uri()), ("git", repository)):
            session.run("python", "-m", "venv", name)
            scripts = Path(scratch, name, "Scripts" if os.name == "nt" else "bin")

            def run(program: str, *arguments: str, scripts: Path = scripts) -> str:
                return session.run(scripts / program, *arguments, external=True, silent=True)

            run("pip", "install", f"toolwire @ {url}")
            if '"string"' not in run("toolwire", "normalize", "schema.json", "--target", "moonshot"):
                session.error(f"the {name} install did not complete the enum's type")
            run("pip", "install", f"toolwire[harness] @ {url}")
            summary = run("toolwire-harness", "differential", "--target", "moonshot", "--schemas", "50")
            if "(0 from the corpus)" in summary or "from the corpus" not in summary:
                session.error(f"the {name} install has no corpus:\n{summary}")
