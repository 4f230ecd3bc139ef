"""How many more tokens a large schema takes after it is rewritten: `growth [DIR]`, with the outside sets in DIR."""

import sys
from pathlib import Path
from statistics import median

import toolwire
from benchmarks.strict_codecs import CAPTURED, tokens
from toolwire.schema.model.values import compact
from toolwire_harness.corpus import load_cases
from toolwire_harness.studies.outside.sets import read_sets

LARGE = 4_096  # bytes
MUCH = 2.5


def main(folder: str = "") -> None:
    sets = read_sets(Path(folder), ["mcp", "maskbench"]) if folder else {"corpus": load_cases([CAPTURED])}
    large = {
        name: [(case.schema, tokens(case.schema)) for case in cases if len(compact(case.schema)) > LARGE]
        for name, cases in sets.items()
    }
    heads = (f"Over {MUCH} times, of {len(rows)} in {name}" for name, rows in large.items())
    print(f"| Target | Median | Largest | {' | '.join(heads)} |\n|---|--:|--:|{'--:|' * len(large)}")
    for target in (*toolwire.TARGETS, *toolwire.STRICT_TARGETS):
        rewrite = toolwire.codec_for if target in toolwire.STRICT_TARGETS else toolwire.normalize
        growths = [
            [
                tokens((it := rewrite(schema, target=target)).schema, it.guidance) / size
                for schema, size in rows
            ]
            for rows in large.values()
        ]
        every = [growth for part in growths for growth in part]
        counts = (str(sum(growth > MUCH for growth in part)) for part in growths)
        print(f"| `{target}` | {median(every):.2f} | {max(every):.1f} | {' | '.join(counts)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
