"""Every source of trials."""

from toolwire_harness.engine.sources import (
    corpus,
    disputes,
    pooled,
    random_histories,
    random_schemas,
    random_tool_lists,
)

STORED = (corpus.SCHEMA_CASES, corpus.HISTORY_CASES, corpus.TOOL_LIST_CASES, pooled.KEPT)
GENERATED = (
    random_schemas.SOURCE,
    disputes.SOURCE,
    random_histories.SOURCE,
    random_tool_lists.SOURCE,
    pooled.MUTANTS,
)
