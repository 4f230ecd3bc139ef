"""Adding up what the parts of a run counted."""

from collections import Counter
from typing import Any


def add_to(total: Any, part: Any) -> Any:
    """Numbers, counters, lists and sets are added. So is each entry of a dict, and each field of a dataclass."""
    if isinstance(total, int | list):
        return total + part
    if isinstance(total, Counter | set):
        total.update(part)
        return total
    ours, theirs = (total, part) if isinstance(total, dict) else (vars(total), vars(part))
    for key, value in theirs.items():
        ours[key] = add_to(ours[key] if key in ours else type(value)(), value)
    return total
