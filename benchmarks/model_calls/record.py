"""Answers by the digest of their question, so that each is asked once and a run can stop and go on."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import Any


class Record:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._asking: defaultdict[str, Lock] = defaultdict(Lock)
        self._execute("CREATE TABLE IF NOT EXISTS answers_v1 (digest TEXT PRIMARY KEY, answer TEXT)")

    def answer(self, question: Any, ask: Callable[[], Any]) -> Any:
        # Keys are not sorted, since the model sees their order.
        digest = hashlib.sha256(json.dumps(question).encode()).hexdigest()
        with self._asking[digest]:
            if row := self._execute("SELECT answer FROM answers_v1 WHERE digest = ?", digest):
                return json.loads(row[0])
            answer = ask()
            self._execute("INSERT OR REPLACE INTO answers_v1 VALUES (?, ?)", digest, json.dumps(answer))
            return answer

    def _execute(self, statement: str, *values: str) -> Any:
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            return database.execute(statement, values).fetchone()
