"""The time and memory that the corpus's whole tool lists take, beside another checkout: `tool_lists CHECKOUT`."""

import json
import os
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import toolwire

ROOT = Path(__file__).parent.parent
TARGETS = ("moonshot", "llama.cpp", "xai", "openai-strict")
ROUNDS = 5


def cost(target: str, traces: bool) -> tuple[float, int]:
    """The CPU seconds for all lists, each freshly parsed, and the highest peak of memory for one."""
    texts = [path.read_text("utf-8") for path in sorted((ROOT / "corpus" / "captured").glob("*.json"))]
    toolwire.normalize_tools([{"name": "first", "inputSchema": {}}], target=target)
    seconds, peak = 0.0, 0
    for text in texts:
        tools = json.loads(text)["tools"]
        start = time.process_time()
        toolwire.normalize_tools(tools, target=target)
        seconds += time.process_time() - start
    if traces:
        for tools in [json.loads(text)["tools"] for text in texts]:
            tracemalloc.start()
            toolwire.normalize_tools(tools, target=target)
            peak = max(peak, tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    return seconds, peak


def cost_in(checkout: Path, target: str, traces: bool) -> list[float]:
    code = f"from benchmarks.tool_lists import cost; print(*cost({target!r}, {traces}))"
    variables = {"PYTHONPATH": str(checkout.resolve() / "normalizer")}
    answer = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | variables)
    return list(map(float, answer.split()))


def main(other: str) -> None:
    if not Path(other, "normalizer", "toolwire").is_dir():
        sys.exit(f"{other} is no checkout of toolwire")
    print("| Target | Time, as a share of the other's | Peak memory, as a share |\n|---|--:|--:|")
    for target in TARGETS:
        # They take turns, so that a change in the machine's load falls on both.
        rounds = [[cost_in(it, target, not turn) for it in (ROOT, Path(other))] for turn in range(ROUNDS)]
        ours, theirs = (min(pair[side][0] for pair in rounds) for side in (0, 1))
        print(f"| `{target}` | {ours / theirs:.2f} | {rounds[0][0][1] / rounds[0][1][1]:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
