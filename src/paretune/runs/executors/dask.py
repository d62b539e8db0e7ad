"""Tasks on a Dask cluster. Workers need paretune installed, but no shared disk."""

import importlib.util
import logging
import sys
import tempfile
import threading
import zipfile
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import cloudpickle
from pydantic import model_validator

from paretune.base.digests import digest, file_digest
from paretune.base.errors import JobError
from paretune.base.package import package_digest
from paretune.base.redaction import redact
from paretune.runs.executors.executor import Executor, Performer, Pool
from paretune.runs.task import Finished, Task

_performer = Performer()
_modules_seen: list[str] = []


def _perform(pickled_task: bytes, modules: str) -> Finished:
    # A process that has imported another job's version of the user's modules must not serve this one.
    if _modules_seen != [modules]:
        _modules_seen[:] = [modules]
        _performer.close()
    return _performer.perform(cloudpickle.loads(pickled_task))


def _call_pickled(call: bytes) -> Any:
    function, arguments = cloudpickle.loads(call)
    return function(*arguments)


class DaskPool(Pool):
    def __init__(self, address: str | None, workers: int, user_files: Sequence[Path]) -> None:
        from distributed import Client

        own_cluster = {"n_workers": workers, "threads_per_worker": 1, "host": "127.0.0.1"}
        own_cluster |= {"dashboard_address": None, "silence_logs": logging.CRITICAL}
        try:
            self._client = Client(
                address, timeout=15, set_as_default=False, **({} if address else own_cluster)
            )
        except (OSError, ValueError) as error:
            raise JobError(
                redact(f"Cannot reach the Dask scheduler executor.address={address}: {error}")
            ) from error
        if address and set(self._client.run(package_digest).values()) - {package_digest()}:
            self.close()
            raise JobError("The Dask workers have another version of paretune. Install this one there.")
        self.size = sum(self._client.nthreads().values()) or workers
        self._modules = self._upload([file.resolve() for file in user_files if file.suffix == ".py"])

    def _upload(self, files: list[Path]) -> str:
        """Send the user's importable modules, and return their digest."""
        roots = sorted({Path(folder).resolve() for folder in sys.path}, key=lambda root: -len(root.parts))
        modules = {
            file: file.relative_to(root)
            for file in files
            for root in roots[::-1]
            if file.is_relative_to(root)
        }
        name = digest([[str(place), file_digest(file)] for file, place in modules.items()])
        if modules:
            with tempfile.TemporaryDirectory() as folder:
                with zipfile.ZipFile(Path(folder, f"{name}.zip"), "w", strict_timestamps=False) as archive:
                    for file, place in modules.items():
                        archive.write(file, place)
                self._client.upload_file(str(Path(folder, f"{name}.zip")), load=False)
        return name

    def submit(self, task: Task) -> "Future[Finished]":
        if task.needs_process:  # Only the worker's own child may import the user's modules.
            call = cloudpickle.dumps((task.function, task.arguments))
            task = Task(task.key, task.label, _call_pickled, (call,), seconds=task.seconds)
        remote = self._client.submit(_perform, cloudpickle.dumps(task), self._modules, pure=False, retries=3)
        future: Future[Finished] = Future()

        def deliver(done: Any) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(done.result())
                except BaseException as error:
                    future.set_exception(JobError(f"Dask could not finish '{task.label}': {error!r}"))

        remote.add_done_callback(deliver)
        future.add_done_callback(lambda _: remote.cancel() if future.cancelled() else None)
        return future

    def close(self) -> None:
        def shut() -> None:
            with suppress(Exception):
                self._client.close()

        closing = threading.Thread(target=shut, daemon=True)
        closing.start()
        closing.join(0.5 if sys.exception() else 10)  # An interrupted job has no time to wait.


class Dask(Executor):
    address: str | None

    @model_validator(mode="after")
    def _is_installed(self) -> Self:
        if not importlib.util.find_spec("distributed"):
            raise ValueError("Dask is not installed. Install paretune with its extra, as 'paretune[dask]'")
        return self

    def open(self, workers: int, user_files: Sequence[Path]) -> Pool:
        return DaskPool(self.address, workers, user_files)
