"""Telling live jobs from dead ones. A job holds a lock, which the system frees however the job ends."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from paretune.core.digests import digest
from paretune.tracking.location import Location


def _folder(location: Location) -> Path:
    return location.store / "live" / (digest(str(location))[:8] if location.server else "local")


class LivenessLock:
    def __init__(self, location: Location, token: str) -> None:
        self._marker = _folder(location) / f"{token}.job"
        self._lock = FileLock(self._marker.with_suffix(".lock"), thread_local=False)

    def take(self) -> None:
        self._marker.parent.mkdir(parents=True, exist_ok=True)
        self._lock.acquire(timeout=0)
        self._marker.touch()

    def release(self, *, settled: bool) -> None:
        """Unless the job's runs are `settled`, the next job will mark them."""
        if settled:
            self._marker.unlink(missing_ok=True)
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()


def dead_jobs(location: Location) -> Iterator[str]:
    """The token of each job that died unsettled. It is forgotten once the caller has dealt with it."""
    for marker in list(_folder(location).glob("*.job")):
        liveness_lock = LivenessLock(location, marker.stem)
        with suppress(Timeout):
            liveness_lock.take()
            yield marker.stem
            liveness_lock.release(settled=True)
