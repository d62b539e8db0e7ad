"""The interface of every executor, and the way that each of them does one task."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import ClassVar, NamedTuple

from paretune.core.errors import RunError
from paretune.external.child import Child
from paretune.external.component import Component
from paretune.runs.task import Failure, Finished, Task, attempt


class Shipment(NamedTuple):
    """What workers need of the user's."""

    modules: Sequence[Path] = ()
    state: bytes = b""  # their globals, from script_state.capture
    scripts: Sequence[Path] = ()  # of programs, which each machine must have itself


class Pool(ABC):
    @abstractmethod
    def submit(self, task: Task) -> "Future[Finished]": ...

    @abstractmethod
    def close(self) -> None:
        """Stop at once, dropping unfinished tasks."""


class Executor(Component):
    group: ClassVar[str] = "executor"
    package: ClassVar[str] = "paretune.runs.executors"

    @abstractmethod
    def open(self, workers: int, shipment: Shipment) -> Pool: ...


class Performer:
    """Gives each thread a process of its own, so that a crash or a hang costs only that task."""

    def __init__(self, prepare: Callable[[], object] | None = None) -> None:
        self._prepare = prepare  # called in each new process
        self._children: dict[int, Child] = {}

    def _child(self, thread: int) -> Child:
        if thread not in self._children or not self._children[thread].alive:
            child = self._children[thread] = Child()
            try:
                if self._prepare:
                    child.call(self._prepare)
            except Exception:
                if child.alive:
                    child.end()
                raise
        return self._children[thread]

    def perform(self, task: Task, *, is_retry: bool = False) -> Finished:
        if task.asks_for_tasks or not task.needs_process:
            return attempt(task.function, task.arguments)
        thread = threading.get_ident()
        try:
            return self._child(thread).call(attempt, task.function, task.arguments, seconds=task.seconds)
        except RunError as error:
            if self._children[thread].was_killed and not is_retry:  # That was not the run's own fault.
                return self.perform(task, is_retry=True)
            return Finished(Failure(str(error)), task.seconds or 0)
        except Exception as error:
            return Finished(Failure(f"It cannot be sent to a worker process: {error!r}"), 0)

    def close(self) -> None:
        for child in list(self._children.values()):
            child.end()
