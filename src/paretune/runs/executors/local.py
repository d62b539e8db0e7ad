"""Tasks on this machine's cores."""

import queue
import threading
from concurrent.futures import Future
from functools import partial

from paretune.external.script_state import restore
from paretune.runs.executors.executor import Executor, Performer, Pool, Shipment
from paretune.runs.task import Finished, Task


class LocalPool(Pool):
    """Unlike ThreadPoolExecutor's, these threads don't hold up the exit while a kernel runs."""

    def __init__(self, size: int, state: bytes = b"") -> None:
        self._size = size
        self._waiting: queue.SimpleQueue[tuple[Task, Future] | None] = queue.SimpleQueue()
        self._performer = Performer(partial(restore, state) if state else None)
        self._closed = False
        for _ in range(size):
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while (item := self._waiting.get()) and not self._closed:
            task, future = item
            if future.set_running_or_notify_cancel():
                future.set_result(self._performer.perform(task))
        self._performer.close()

    def submit(self, task: Task) -> "Future[Finished]":
        future: Future[Finished] = Future()
        self._waiting.put((task, future))
        return future

    def close(self) -> None:
        self._closed = True
        for _ in range(self._size):
            self._waiting.put(None)
        self._performer.close()


class Local(Executor):
    """This machine's cores."""

    def open(self, workers: int, shipment: Shipment) -> Pool:
        return LocalPool(workers, shipment.state)
