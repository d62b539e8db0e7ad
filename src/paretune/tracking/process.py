"""MLflow lives in a process of its own, so that its slow start overlaps the job's work."""

import os
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError, JobError
from paretune.external.child import Child
from paretune.io.secrets import redact
from paretune.tracking.location import QUIET_DEFAULTS, Location

_backends: dict[str, Any] = {}  # by job, in the tracking process


def _load(environment: dict[str, str]) -> type:
    os.environ.update(QUIET_DEFAULTS | environment)
    from paretune.tracking.backend import Backend

    return Backend


def _call(
    folder: Path, environment: dict[str, str], location: Location, job: str, method: str, arguments: tuple
) -> Any:
    try:
        os.chdir(folder)  # The one that this process began in may be gone.
        backend = _load(environment)
        if job not in _backends:
            _backends[job] = backend(location)
        return getattr(_backends.pop(job) if method == "finish" else _backends[job], method)(*arguments)
    except InputError:
        raise
    except Exception as error:  # MLflow's own exceptions would make the driver import it.
        raise JobError(redact(str(error).partition("\n")[0][:300])) from None


class TrackingProcess:
    def __init__(self) -> None:
        self._child, self._turn = Child(), threading.Lock()
        threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        with self._turn, suppress(Exception):
            self._child.call(lambda environment: bool(_load(environment)), dict(os.environ))

    def call(self, location: Location, job: str, method: str, *arguments: Any) -> Any:
        """Call a method of the job's Backend."""
        with self._turn:
            try:
                return self._child.call(_call, Path.cwd(), dict(os.environ), location, job, method, arguments)
            except RuntimeError as error:
                raise JobError(f"Cannot track to {location} ({error}).") from None

    def end(self) -> None:
        tracking_process.cache_clear()
        self._child.end()

    def is_alive(self) -> bool:
        return self._child.alive


@cache
def tracking_process() -> TrackingProcess:
    """One serves all of this process's jobs."""
    return TrackingProcess()
