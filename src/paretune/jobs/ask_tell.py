"""`AskTell`: the search of optimisers/ask_tell.py, with the page of `solve` and a way into MLflow."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from paretune.core.errors import InputError
from paretune.io.paths import expanded
from paretune.optimisers import ask_tell
from paretune.optimisers.ask_tell_state import State

if TYPE_CHECKING:
    from paretune.jobs.ask_tell_report import Snapshot


class AskTell(ask_tell.AskTell):
    """A search whose state is a file. Each call reads and writes it, under a lock.

    A new file needs `variables`, or `lower` and `upper`. An existing file needs nothing but its path, and
    refuses settings that differ from its own.

    Args:
        path: The file.
        lower: The least value of each variable.
        upper: The greatest.
        dimension: The number of variables, where the bounds are single numbers.
        variables: Named variables as in a problem, or a name for each one between `lower` and `upper`.
        objectives: Their names, or how many there are. Two by default.
        constraints: Their names, or how many there are. Each holds at 0 or below.
        maximise: The objectives to maximise, by name or by number from 1.
        initial: A table of evaluations to tell, unless the file has their points already.
        seed: Fixes every random choice.
        **settings: The keys of the optimiser surrogate_rvea.

    Examples:
        >>> variables = {"width": [1.0, 4.0], "bends": [0, 5]}
        >>> search = AskTell("pipe.json", variables=variables, objectives=["cost", "loss"])
        >>> designs = search.ask(4)
        >>> search.tell(designs.assign(cost=designs.width + designs.bends, loss=1 / designs.width))
        >>> list(search.front())
        ['width', 'bends', 'cost', 'loss', 'violation']
    """

    # What these need is slow to import, and a process that only asks and tells does without it.

    def report(self, out: str | Path | None = None) -> Path:
        """Write the page of `solve` for all that was told, with its tables. Returns the page's path.

        Args:
            out: A new folder, or that of an earlier report. For wing.json it is wing-report by default.
        """
        from paretune.jobs.ask_tell_report import publish

        folder = expanded(out) if out else self.path.with_name(f"{self.path.stem}-report")
        with FileLock(self.path.with_name(f".{self.path.name}.report.lock")):
            return publish(self._snapshot(), folder) / "report.html"

    def log(
        self, store: str | Path = "mlruns", name: str | None = None, tags: Mapping[str, Any] | None = None
    ) -> str:
        """Log the search as it is now as one MLflow run, and return its id. Nothing else here uses MLflow.

        Args:
            store: The folder of the MLflow database, unless MLFLOW_TRACKING_URI names a server.
            name: The run's name; the file's by default.
            tags: Its tags, such as `{"project": "wing"}`.
        """
        from paretune.jobs.ask_tell_report import track

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            return track(self._snapshot(), Path(scratch), store, name, tags or {})

    def _snapshot(self) -> "Snapshot":
        from paretune.jobs.ask_tell_report import Snapshot

        if not (state := State.read(self.path)).evaluations:
            raise InputError(f"{self.path} has no evaluations yet. Tell it some first.")
        return Snapshot(self.path, state, self._front(state))
