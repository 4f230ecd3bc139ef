"""A cache of what was used last, with bounds on its entries and on their bytes."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    """It may be shared between threads."""

    def __init__(self, most_entries: int, most_bytes: int) -> None:
        self._most_entries, self._most_bytes = most_entries, most_bytes
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def items(self) -> list[tuple[K, V]]:
        """The latest first."""
        with self._lock:
            return [(key, value) for key, (value, _) in reversed(self._entries.items())]

    def get(self, key: K) -> V | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: K, value: V, size: int) -> None:
        with self._lock:
            self._remove(key)
            if size > self._most_bytes:
                return
            self._entries[key] = value, size
            self._bytes += size
            while len(self._entries) > self._most_entries or self._bytes > self._most_bytes:
                self._remove(next(iter(self._entries)))

    def discard(self, key: K) -> None:
        with self._lock:
            self._remove(key)

    def _remove(self, key: K) -> None:
        if key in self._entries:
            self._bytes -= self._entries.pop(key)[1]
