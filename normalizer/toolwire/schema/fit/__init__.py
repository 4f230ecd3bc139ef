"""The third stage: meet the rules that only the whole document can break, giving up the least useful first."""

from toolwire.schema.fit import annotations, cycles, prune
from toolwire.schema.fit.candidate import Candidate
from toolwire.schema.model.document import Document, Log
from toolwire.targets import Target

# Each step, with the violations that call for it.
_STEPS = (
    (prune.LIMITS, prune.drop_aliases),
    ({"too-large"}, prune.cut_hopeless),
    ({"required-cycle"}, cycles.open_required_cycles),
    ({"too-many-paths"}, prune.limit_paths),
    ({"too-deep"}, prune.limit_nesting),
    ({"too-deep"}, prune.limit_depth),
    ({"too-many-properties"}, prune.limit_properties),
    ({"endless-ref"}, cycles.end_endless_references),
    ({"too-large"}, annotations.drop_remarks),
    ({"too-large"}, annotations.shorten_descriptions),
    ({"too-large"}, annotations.drop_descriptions),
    ({"too-large"}, prune.drop_bulky_values),
    (prune.LIMITS, prune.limit_everything),
)


def fit(document: Document, target: Target, log: Log) -> Candidate:
    candidate = Candidate(document, target, log).settled()
    for codes, step in _STEPS:
        if not codes.isdisjoint(candidate.broken):
            candidate = step(candidate).settled()
    return candidate
