"""What a user can do so that a refusal does not come again."""

import shlex

from toolwire.history.remedy import CURE_SETTINGS
from toolwire.history.terms import Terms
from toolwire.targets import Target
from toolwire.targets.writing import changed_lines


def lesson(target: Target, worked: Terms | None, upstream: str, model: str, format: str) -> str:
    """The lines of a target file that would have avoided it, or else the command that would find them."""
    if not worked or worked.is_guess:
        # Both are the client's text, which must not break the log's line.
        url, name = (it if it.isprintable() else "" for it in (upstream, model[:200]))
        words = ["--url", url or "URL", "--model", name or "MODEL", "--format", format]
        command = f"toolwire-harness probe {shlex.join(words)} --key-env API_KEY --request FILE"
        return f"To find the cause, save the request as FILE and run: {command}"
    remedy = worked.remedy
    names = [*remedy.settings, *(CURE_SETTINGS[cure] for cure in remedy.cures if cure in CURE_SETTINGS)]
    learnt = worked.target.replace(history=worked.target.history.replace(**dict.fromkeys(names, True)))
    if not (lines := list(changed_lines(learnt, target))):
        return "No setting of a target avoids it" + ("." if remedy.cures else ", but `--strict` would.")
    how = ", with `--strict`," if remedy.strict and learnt.history != target.history else ""
    return "\n  ".join([f"These lines of a target file{how} would have avoided it:", *lines])
