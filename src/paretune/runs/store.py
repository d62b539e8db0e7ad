"""The run store: results by key in one SQLite file. docs/store.md gives the format."""

import json
import math
import sqlite3
import threading
import time
import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from paretune.core.digests import digest
from paretune.core.errors import JobError, check_format
from paretune.runs.task import Result

FORMAT_VERSION = 2
_FIRST_TABLE = """
CREATE TABLE results (key BLOB NOT NULL UNIQUE, stored REAL NOT NULL, kept_as TEXT, result BLOB NOT NULL)
"""
_TO_FORMAT_2 = [
    "ALTER TABLE results ADD COLUMN job TEXT",
    "CREATE INDEX by_series ON results (kept_as) WHERE kept_as IS NOT NULL",
    "CREATE TABLE unfinished (config TEXT PRIMARY KEY, job TEXT NOT NULL)",
    "CREATE TABLE series (kept_as TEXT PRIMARY KEY, problem TEXT NOT NULL, fingerprint TEXT, columns TEXT)",
    "INSERT INTO series SELECT kept_as, substr(kept_as, 1, length(kept_as) - 9), NULL, NULL FROM results "
    "WHERE kept_as IS NOT NULL GROUP BY kept_as ORDER BY max(stored)",
    "UPDATE OR IGNORE results SET key = coalesce(evaluation_key(kept_as, result), "
    "key) WHERE kept_as IS NOT NULL",
    f"PRAGMA user_version = {FORMAT_VERSION}",
]


class Entry(NamedTuple):
    key: str
    kept_as: str | None
    packed: bytes
    job: str | None = None  # the one that made it


def evaluation_key(series: str, point: np.ndarray) -> str:
    """No code is in this key, so that an evaluation outlives an upgrade."""
    return digest("evaluation", series, point.tolist())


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
                check_format(self.path, version or FORMAT_VERSION, FORMAT_VERSION)
                if version < FORMAT_VERSION:
                    self._upgrade(version)

    def _upgrade(self, version: int) -> None:
        def key_of(series: str, packed: bytes) -> bytes | None:
            result = _unpack(packed)
            return bytes.fromhex(evaluation_key(series, result["point"])) if result else None

        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.create_function("evaluation_key", 2, key_of)
        with self._database:
            for statement in ["BEGIN IMMEDIATE", *[_FIRST_TABLE] * (version == 0), *_TO_FORMAT_2]:
                self._database.execute(statement)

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

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained(), self._database:
            return self._database.execute(query, values).fetchall()

    def get(self, key: str, job: str | None = None) -> Result | None:
        """The result with this key, if it is there and, given a `job`, was made by that."""
        query = "SELECT result FROM results WHERE key = ?1 AND (?2 IS NULL OR job = ?2)"
        with self._explained():
            row = self._database.execute(query, [bytes.fromhex(key), job]).fetchone()
            return _unpack(row[0]) if row else None

    def put(self, entries: Sequence[Entry]) -> None:
        rows = [(bytes.fromhex(key), time.time(), *rest) for key, *rest in entries]
        with self._explained(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)", rows)

    def unfinished_job(self, config: str) -> str:
        """The job with this digest of its settings that has begun and not finished, or else a new one."""
        found = self._rows("SELECT job FROM unfinished WHERE config = ?", config)
        return found[0][0] if found else uuid.uuid4().hex[:16]

    def mark_job(self, config: str, job: str | None) -> None:
        """Note which job with these settings is unfinished, or that none is."""
        if job:
            self._rows("INSERT OR REPLACE INTO unfinished VALUES (?, ?)", config, job)
        else:
            self._rows("DELETE FROM unfinished WHERE config = ?", config)

    def series(self, problem: str) -> list[tuple[str, str | None]]:
        """The names and fingerprints of a problem's series of evaluations, the last used last."""
        return self._rows("SELECT kept_as, fingerprint FROM series WHERE problem = ? ORDER BY rowid", problem)

    def problems_with(self, fingerprint: str) -> list[str]:
        """The names of the problems that have a series from this code."""
        return [
            name for (name,) in self._rows("SELECT problem FROM series WHERE fingerprint = ?", fingerprint)
        ]

    def name_series(self, kept_as: str, problem: str, fingerprint: str, columns: dict[str, Any]) -> None:
        self._rows(
            "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?)",
            kept_as,
            problem,
            fingerprint,
            json.dumps(columns),
        )

    def columns(self, kept_as: str) -> dict[str, Any]:
        """What the numbers of a series stand for. The first format did not say."""
        found = self._rows("SELECT columns FROM series WHERE kept_as = ? AND columns IS NOT NULL", kept_as)
        return json.loads(found[0][0]) if found else {}

    def contents(self) -> list[tuple[str | None, int, int]]:
        """Count and bytes of the prunable results, under None, and of each kept group."""
        return self._rows("SELECT kept_as, COUNT(*), SUM(LENGTH(result)) FROM results GROUP BY kept_as")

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
