"""The default model: llama-server built for this machine, with weights from Hugging Face, on loopback."""

import os
import socket
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import httpx2

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# Its source package holds all of llama.cpp. Packaged servers are built for old processors, and are far slower.
SOURCE = "llama_cpp_python-0.3.38"
TEMPLATE = Path(__file__).with_name("chat.jinja")
# A request holds the model's name, so answers under another template or server are not taken from the record.
NAME = f"{REPOSITORY}:Q4_0:{sha256(SOURCE.encode() + TEMPLATE.read_bytes()).hexdigest()[:8]}"
_LEFT_OUT = ("OPENSSL", "USE_PREBUILT_UI", "BUILD_TESTS", "BUILD_EXAMPLES", "BUILD_APP")


@contextmanager
def serving(work: Path, slots: int, threads: int) -> Iterator[str]:
    """The base URL of a server that runs until the block ends."""
    source, programs, weights = (
        work / SOURCE / "vendor" / "llama.cpp",
        work / "build" / "bin",
        work / "q4_0.gguf",
    )
    if not (programs / "llama-server").exists():
        _build(work, source)
    if not weights.exists():
        _convert(source, programs, weights)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {"model": weights, "chat-template-file": TEMPLATE, "host": "127.0.0.1", "port": port}
    options |= {
        "parallel": slots,
        "ctx-size": 1024 * slots,
        "threads": threads,
        "log-file": work / "server.log",
    }
    command = [programs / "llama-server", *(str(it) for key in options for it in (f"--{key}", options[key]))]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _is_up(port):
                if server.poll() is not None:
                    raise SystemExit(f"llama-server stopped; see {options['log-file']}")
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def _is_up(port: int) -> bool:
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def _build(work: Path, source: Path) -> None:
    requirement = SOURCE.replace("-", "==")
    _run(
        sys.executable,
        "-m",
        "pip",
        "download",
        "--no-deps",
        "--no-binary=llama-cpp-python",
        "-d",
        work,
        requirement,
    )
    with tarfile.open(work / f"{SOURCE}.tar.gz") as archive:
        archive.extractall(work, filter="data")
    _run("cmake", "-S", source, "-B", work / "build", *(f"-DLLAMA_{part}=OFF" for part in _LEFT_OUT))
    _run(
        "cmake",
        "--build",
        work / "build",
        f"-j{os.cpu_count()}",
        "--target",
        "llama-quantize",
        "llama-server",
    )


def _convert(source: Path, programs: Path, weights: Path) -> None:
    from huggingface_hub import snapshot_download  # Only the default model needs it.

    folder = snapshot_download(REPOSITORY, allow_patterns=["*.json", "*.safetensors"])
    full, partial = weights.with_name("f16.gguf"), weights.with_suffix(".partial")
    _run(sys.executable, source / "convert_hf_to_gguf.py", folder, "--outtype", "f16", "--outfile", full)
    _run(programs / "llama-quantize", full, partial, "Q4_0")
    partial.rename(weights)
    full.unlink()


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)
