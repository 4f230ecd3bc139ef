"""Why a wire schema refuses a valid argument: which keyword does, and how that keyword came there."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from toolwire_harness.oracles.declared import Declared
from toolwire_harness.oracles.edits import STRUCTURE, shallow
from toolwire_harness.oracles.places import CLOSERS, Path, Places, keyword_listing
from toolwire_harness.oracles.validators import UNEXPLAINED, Judge
from toolwire_harness.spec.drafts import LISTS, MAPS

How = Literal["added", "changed", "kept"]


class Refusal(NamedTuple):
    keyword: str
    how: How  # "kept" if the original has the same there, so that an edit elsewhere is to blame
    without: str  # the nearest keyword of structure that only the original has, if any
    path: Path
    words: str

    @property
    def reason(self) -> str:
        return f"{self.keyword} {self.how}"


class Refusals:
    """Explains the verdicts of one wire schema."""

    def __init__(self, original: Places, declared: Declared, wire: Places) -> None:
        self._original = original
        self._declared = declared
        self._wire = wire

    def of(self, argument: Any, judge: Judge) -> list[Refusal]:
        """`judge` is the wire schema's, or that of a copy from which keywords were taken."""
        if errors := judge.errors(argument):
            return list(self._explained(errors, argument))
        keyword, words = UNEXPLAINED
        return [Refusal(keyword, "changed", "", (), words)] if judge.accepts(argument) is False else []

    def _explained(self, errors: Iterable[Any], argument: Any) -> Iterator[Refusal]:
        for error in errors:
            path = _path_in(argument, error.instance_path)
            contexts = getattr(error.kind, "context", None) or []
            branches = [list(self._explained(branch, argument)) for branch in contexts]
            # A `oneOf` that too many branches match has some without errors.
            if branches and all(branches):
                yield from min(branches, key=lambda branch: _distance(branch, path))
            else:
                keys = getattr(error.kind, "unexpected", [])
                yield from self._by_key(self._refusal(error, path), keys, argument)

    def _by_key(self, refusal: Refusal, keys: list[str], argument: Any) -> Iterator[Refusal]:
        """A closed object refuses keys that nobody declared, and for another reason those no longer declared."""
        if refusal.keyword not in CLOSERS or not keys:
            yield refusal
            return
        kept, declared = self._wire.at(refusal.path), self._declared.nodes_at(argument, refusal.path)
        for lost in dict.fromkeys(
            "" if keyword_listing(kept, it) else keyword_listing(declared, it) for it in keys
        ):
            yield refusal._replace(how="kept", without=lost) if lost else refusal

    def _refusal(self, error: Any, path: Path) -> Refusal:
        keyword = _last_keyword(error.evaluation_path) or "false"
        place = path
        if error.kind.name == "falseSchema":
            place = path[:-1] if keyword not in ("allOf", "anyOf", "oneOf", "then", "else", "$ref") else path
        elif error.kind.name == "propertyNames":
            keyword = "propertyNames"
        return Refusal(keyword, self._how(keyword, place, error), self._lost(path), path, str(error.message))

    def _how(self, keyword: str, path: Path, error: Any) -> How:
        before, after = (
            {shallow(keyword, node[keyword]) for node in places.at(path) if keyword in node}
            for places in (self._original, self._wire)
        )
        if keyword == "required":
            lists = (node.get("required") for node in self._original.at(path))
            return (
                "kept"
                if any(error.kind.property in names for names in lists if isinstance(names, list))
                else "added"
            )
        if after <= before:
            return "kept"
        return "changed" if before - after else "added"

    def _lost(self, path: Path) -> str:
        for length in range(len(path), -1, -1):
            before, after = (set().union(*p.at(path[:length])) for p in (self._original, self._wire))
            if lost := [
                keyword for keyword in STRUCTURE if keyword in before - after - {"patternProperties"}
            ]:
                return lost[0]
        return ""


def _distance(branch: list[Refusal], path: Path) -> tuple[int, bool, int]:
    """Least for the branch that was meant to accept the value."""
    of_type = [refusal.how for refusal in branch if (refusal.keyword, refusal.path) == ("type", path)]
    other_type = any(how != "changed" for how in of_type)
    return 2 if other_type else any(refusal.how == "kept" for refusal in branch), bool(of_type), len(branch)


def _path_in(value: Any, steps: Iterable[str | int]) -> Path:
    """The validator gives a key that is all digits as a number."""
    path: list[str | int] = []
    for step in steps:
        path.append(int(step) if isinstance(value, list) else str(step))
        value = value[int(step)] if isinstance(value, list) else value.get(str(step)) if value else None
    return tuple(path)


def _last_keyword(evaluation_path: Iterable[str | int]) -> str:
    keyword, steps = "", iter(evaluation_path)
    for step in steps:
        if isinstance(step, str) or keyword not in LISTS:
            keyword = str(step)
            if keyword in MAPS:
                next(steps, None)
    return keyword
