"""Run a command so that it can be ended with all that it starts, as a shell or `npx` starts a server."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

_POLL_SECONDS = 0.05
_WATCHDOG = """
while read -r target; do set -- "$target"; done
kill -s TERM -- "$1" && { command -p sleep 1; kill -s KILL -- "$1"; }
"""


class Watchdog:
    """Ends a process once a pipe closes, which the system does even for an owner that was killed.

    It is a shell in a session of its own, so it needs no help from its target and no signal to either reaches it.
    """

    def __init__(self) -> None:
        self._shell: subprocess.Popen[bytes] | None = None
        command = ["/bin/sh", "-c", _WATCHDOG, "toolwire-watchdog"]
        quiet = subprocess.DEVNULL
        with suppress(FileNotFoundError):  # Windows and bare containers have no shell.
            self._shell = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
            )

    def __bool__(self) -> bool:
        return self._shell is not None

    def watch_own_group(self) -> None:
        """For a new process to call before it runs its command, so that it is never unwatched."""
        if self._shell and self._shell.stdin:
            os.write(self._shell.stdin.fileno(), b"-%d\n" % os.getpid())

    def dismiss(self) -> None:
        if self._shell:
            with self._shell:
                self._shell.kill()


class ProcessGroup(subprocess.Popen[bytes]):
    """A command in a session of its own, which does not outlive this process. `options` go to `Popen`."""

    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        arguments = [shutil.which(command[0]) or command[0], *command[1:]]  # Finds npx.cmd on Windows.
        pipe = subprocess.PIPE
        self.watchdog = Watchdog()
        options["preexec_fn"] = self.watchdog.watch_own_group if self.watchdog else None
        try:
            super().__init__(arguments, stdin=pipe, stdout=pipe, start_new_session=True, **options)
        except OSError:
            self.watchdog.dismiss()
            raise

    def exits_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.wait(seconds)
        return self.returncode is not None

    def stop(self, grace: float = 0, number: int = signal.SIGTERM) -> None:
        """Send the group a signal, and kill what is left of it after `grace` seconds."""
        deadline = time.monotonic() + grace
        if sys.platform == "win32":
            self.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, number)
                while time.monotonic() < deadline:
                    time.sleep(_POLL_SECONDS)
                    self.poll()
                    os.killpg(self.pid, 0)  # Raises once the whole group is gone.
                os.killpg(self.pid, signal.SIGKILL)
        self.watchdog.dismiss()
        self.wait()
