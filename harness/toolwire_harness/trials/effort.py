"""How hard to try."""

from dataclasses import dataclass, replace
from typing import Any

_NO_EXTRAS = ("instances", "proof", "first_look", "resends", "proof_seconds")


@dataclass(frozen=True)
class Effort:
    """What each schema costs. From `proof` to `libraries`, each is the share of schemas that get that extra."""

    instances: int = 96
    proof: float = 1.0
    cross_check: float = 0.02
    other_process: float = 0.1
    second_source: float = 0.03  # arguments from hypothesis-jsonschema, where there is no proof
    hypothesis: float = 0.04
    histories: float = 0.05
    tool_lists: float = 0.03
    grammar_samples: float = 0.05  # wire arguments for a codec, from llguidance
    libraries: float = 1.0  # providers' validators other than Moonshot's
    first_look: float = 1.0  # the share of `instances` that is drawn even where a proof leaves no doubt
    checker_samples: float = 0.0  # further schemas, on whose parameters only the two checkers are compared
    resends: float = 1.0  # the share of histories that are also sent, rejected and sent again
    proof_seconds: float = 2.0  # of CPU time, after which a pair is left to sampling

    def with_extras(self, factor: float) -> "Effort":
        """Scale every extra but proof."""
        extras = {name: share for name, share in vars(self).items() if name not in _NO_EXTRAS}
        scaled: dict[str, Any] = {name: min(1.0, share * factor) for name, share in extras.items()}
        return replace(self, **scaled)


# For a run that is after findings, where the number of schemas counts.
SEARCHING = Effort(first_look=0.125, histories=1.2, checker_samples=2.0, resends=0.12, proof_seconds=0.2)
# For one schema that is already under suspicion.
THOROUGH = Effort(instances=400, cross_check=1.0, other_process=1.0, grammar_samples=1.0, second_source=0.0)
