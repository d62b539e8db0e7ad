"""The run store: results by key in one SQLite file. docs/store.md gives the format."""

import json
import math
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from paretune.base.errors import JobError, check_format
from paretune.runs.task import Result

FORMAT_VERSION = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE results (key BLOB NOT NULL UNIQUE, stored REAL NOT NULL, kept_as TEXT, result BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Entry(NamedTuple):
    key: str
    kept_as: str | None
    packed: bytes


def serialise(result: Result) -> bytes:
    """A line of JSON with each array's name, type and shape, then their bytes."""
    arrays = {name: np.asarray(result[name]) for name in sorted(result)}
    if any(array.dtype.hasobject for array in arrays.values()):
        raise TypeError("A result can hold only arrays of numbers or text.")
    header = json.dumps([[name, array.dtype.str, array.shape] for name, array in arrays.items()])
    return b"".join([header.encode(), b"\n", *(array.tobytes() for array in arrays.values())])


def pack(serialised: bytes) -> bytes:
    return zlib.compress(serialised, 1)


def _unpack(packed: bytes) -> Result:
    header, _, body = zlib.decompress(packed).partition(b"\n")
    result, offset = {}, 0
    for name, kind, shape in json.loads(header):
        result[name] = np.frombuffer(body, kind, math.prod(shape), offset).reshape(shape).copy()
        offset += result[name].nbytes
    return result


class RunStore:
    """Threads may share one. Processes on one host may each open the same folder."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "runs.db"
        self._turn = threading.Lock()
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "runs.lock"):
                self._database = sqlite3.connect(self.path, timeout=600, check_same_thread=False)
                (version,) = self._database.execute("PRAGMA user_version").fetchone()
                if version == 0:
                    self._database.executescript(_SCHEMA)
        check_format(self.path, version or FORMAT_VERSION, FORMAT_VERSION)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._turn:
                yield
        except (sqlite3.Error, OSError, zlib.error) as error:
            raise JobError(
                f"Cannot use the run store {self.path} ({error}). Check that the disk has space and can be "
                "written, then repeat the command: it goes on from the runs that were stored."
            ) from error

    def get(self, key: str) -> Result | None:
        with self._explained():
            query = "SELECT result FROM results WHERE key = ?"
            row = self._database.execute(query, [bytes.fromhex(key)]).fetchone()
            return _unpack(row[0]) if row else None

    def put(self, entries: Sequence[Entry]) -> None:
        rows = [(bytes.fromhex(key), time.time(), kept_as, packed) for key, kept_as, packed in entries]
        with self._explained(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)

    def contents(self) -> list[tuple[str | None, int, int]]:
        """Count and bytes of the prunable results, under None, and of each kept group."""
        with self._explained():
            query = "SELECT kept_as, COUNT(*), SUM(LENGTH(result)) FROM results GROUP BY kept_as"
            return self._database.execute(query).fetchall()

    def kept(self, name: str) -> list[Result]:
        with self._explained():
            rows = self._database.execute(
                "SELECT result FROM results WHERE kept_as = ? ORDER BY rowid", [name]
            )
            return [_unpack(packed) for (packed,) in rows]

    def prune(self, days: float) -> int:
        """Delete the results stored more than so many days ago, except the kept ones."""
        with self._explained():
            with self._database:
                query = "DELETE FROM results WHERE kept_as IS NULL AND stored <= ?"
                deleted = self._database.execute(query, [time.time() - days * 86_400]).rowcount
            self._database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
        return deleted

    def close(self) -> None:
        with self._turn:
            self._database.close()
