"""Tasks that were started before anything asked for their results."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace

from paretune.runs.task import Failure, Finished, Result, Task


class Ahead:
    """They count for a job only once it asks for them, so the order in which they end changes nothing."""

    def __init__(self) -> None:
        self._started: dict[str, tuple[Task, Future[Finished]]] = {}
        self._reported: set[str] = set()

    def __contains__(self, task: Task) -> bool:
        return task.key in self._started

    def add(self, task: Task, future: Future[Finished]) -> None:
        self._started[task.key] = task, future

    def take(self, task: Task) -> tuple[Task, Future[Finished]]:
        self._reported.discard(task.key)
        started, future = self._started.pop(task.key)
        return replace(started, label=task.label), future

    def new_results(self) -> Iterator[tuple[Task, Result]]:
        """Those that have arrived since the last call, to be stored in case the job is stopped."""
        for key, (task, future) in list(self._started.items()):
            if key not in self._reported and future.done() and not (future.cancelled() or future.exception()):
                self._reported.add(key)
                if not isinstance(outcome := future.result().outcome, Failure):
                    yield task, outcome

    def cancel(self) -> None:
        for _, future in self._started.values():
            future.cancel()
        self._started = {}
