"""What a strict encoding costs on the captured tools: tokens, time to build a codec, and time to decode."""

import copy
import json
import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from mistral_common.tokens.tokenizers.tekken import Tekkenizer

import toolwire
from toolwire_harness.corpus import load_cases

CAPTURED = Path(__file__).parent.parent / "corpus" / "captured"
# This tokenizer comes inside a package, so nothing is downloaded.
TOKENIZER = Tekkenizer.from_file(str(files("mistral_common") / "data" / "tekken_240911.json"))
ROUNDS = 3
ROW = {
    "type": "object",
    "properties": {
        "id": {"type": ["integer", "null"]},
        "tags": {"additionalProperties": {"type": "string"}},
        "data": {},
    },
}


def seconds(work: Callable[[Any], object], value: Any) -> float:
    """The least CPU time of a few rounds."""
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        work(value)
        times.append(time.process_time() - start)
    return min(times)


def decoding_growth(target: str) -> float:
    """The time for one long call, over that for a hundred calls that are a hundredth as long."""
    codec = toolwire.codec_for({"properties": {"rows": {"type": "array", "items": ROW}}}, target=target)
    row = {"id": None, "tags": {"colour": "red"}, "data": [1, {"a": 2}]}
    short, long = (codec.encode({"rows": [row] * count}) for count in (100, 10_000))
    ratios = (
        seconds(codec.decode, long) / seconds(lambda wire: [codec.decode(wire) for _ in range(100)], short)
        for _ in range(ROUNDS)
    )
    return statistics.median(ratios)


def tokens(schema: Any, guidance: str = "") -> int:
    text = json.dumps(schema, ensure_ascii=False, separators=(",", ":")) + guidance
    return len(TOKENIZER.encode(text, bos=False, eos=False))


def main() -> None:
    schemas = [case.schema for case in load_cases([CAPTURED])]
    sizes = [tokens(schema) for schema in schemas]
    print(f"{len(schemas):,} tools; each figure is a ratio, and the schema's tokens include the guidance\n")
    print(
        "| Target | Tokens, median | Tokens, total | Deep copies to build, median | Decoding an item of a long call |"
    )
    print("|---|--:|--:|--:|--:|")
    for target in toolwire.STRICT_TARGETS:
        build = partial(toolwire.codec_for, target=target)
        encoded = [tokens(codec.schema, codec.guidance) for codec in map(build, schemas)]
        growth = statistics.median(after / before for after, before in zip(encoded, sizes, strict=True))
        # Each pair is timed together, so that a change in the machine's load falls on both.
        cost = statistics.median(seconds(build, one) / seconds(copy.deepcopy, one) for one in schemas)
        print(
            f"| `{target}` | {growth:.2f} | {sum(encoded) / sum(sizes):.2f} | {cost:.1f} "
            f"| {decoding_growth(target):.2f} |"
        )


if __name__ == "__main__":
    main()
