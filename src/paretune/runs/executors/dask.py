"""Tasks on a Dask cluster. Workers need paretune installed, but no shared disk."""

import io
import logging
import pickle
import sys
import threading
import uuid
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import cloudpickle

from paretune.core.errors import InputError, JobError
from paretune.core.settings import key
from paretune.external.modules import code_digest
from paretune.external.script_state import restore
from paretune.io.secrets import redact
from paretune.runs.executors.executor import Executor, Performer, Pool, Shipment
from paretune.runs.task import Finished, Task

try:
    from distributed import Client, get_worker
except ModuleNotFoundError:
    raise InputError(
        "executor=dask needs Dask. Install paretune with its extra, as 'paretune[dask]'."
    ) from None

_per_thread = threading.local()


def _archive(files: Sequence[Path]) -> bytes:
    """The user's importable modules, as a zip file whose bytes follow from theirs."""
    roots = sorted({Path(folder).resolve() for folder in sys.path}, key=lambda root: len(root.parts))
    modules = [file.resolve() for file in files if file.suffix == ".py"]
    places = {file: file.relative_to(root) for file in modules for root in roots if file.is_relative_to(root)}
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for folder in sorted({folder for place in places.values() for folder in place.parents[:-1]}):
            archive.writestr(zipfile.ZipInfo(f"{folder.as_posix()}/"), b"")
        for file, place in places.items():
            archive.writestr(zipfile.ZipInfo(place.as_posix()), file.read_bytes())
    return content.getvalue()


def _call_with_modules(call: bytes, archive: str) -> Any:
    sys.path.insert(0, archive)
    function, arguments = cloudpickle.loads(call)
    return function(*arguments)


def _perform(pickled_task: bytes, shipped: tuple[bytes, bytes, dict[str, str]]) -> Finished:
    """Runs in a worker's thread.

    Only that thread's child imports the user's modules, and only one version.
    """
    archive, state, scripts = shipped
    for name in (name for name, content in scripts.items() if _digest_here(Path(name)) != content):
        raise JobError(f"The Dask worker {get_worker().address} lacks {name}, or has another version of it.")
    if getattr(_per_thread, "shipped", None) != shipped:
        if hasattr(_per_thread, "performer"):
            _per_thread.performer.close()
        _per_thread.file = Path(get_worker().local_directory, f"{uuid.uuid4().hex}.zip")
        _per_thread.file.write_bytes(archive)
        prepare = partial(_call_with_modules, cloudpickle.dumps((restore, (state,))), str(_per_thread.file))
        _per_thread.shipped, _per_thread.performer = shipped, Performer(prepare if state else None)
    task = cloudpickle.loads(pickled_task)
    if task.needs_process:
        task = replace(task, arguments=(*task.arguments, str(_per_thread.file)))
    return _per_thread.performer.perform(task)


def _digest_here(file: Path) -> str | None:
    return code_digest(file) if file.is_file() else None


def _checked_entry() -> Callable[..., Finished]:
    """What each task enters a worker by. It travels as code, since the worker's own paretune is in doubt."""

    def versions() -> list[str]:
        from importlib.metadata import version

        from paretune.installation.package import package_digest

        return [package_digest(), version("pymoo"), version("coco-experiment")]

    ours = versions()

    def enter(*arguments: Any) -> Finished:
        worker = get_worker()
        if "paretune_versions" not in vars(worker):
            worker.paretune_versions = versions()
        if worker.paretune_versions != ours:
            raise JobError(
                f"The Dask worker {worker.address} has another version of paretune, "
                "pymoo or coco-experiment. "
                "Install the same ones there."
            )
        from paretune.runs.executors.dask import _perform

        return _perform(*arguments)

    return enter


class DaskPool(Pool):
    def __init__(self, address: str | None, workers: int, shipment: Shipment) -> None:
        own_cluster: dict[str, Any] = {
            "n_workers": workers,
            "threads_per_worker": 1,
            "host": "127.0.0.1",
            "dashboard_address": "127.0.0.1:0",
            "scheduler_kwargs": {"dashboard": False},
            "silence_logs": logging.CRITICAL,
        }
        try:
            self._client = Client(
                address, timeout=15, set_as_default=False, **({} if address else own_cluster)
            )
        except (OSError, ValueError) as error:
            raise JobError(redact(f"Cannot reach the Dask scheduler at {address}: {error}")) from error
        self._enter = _checked_entry()
        scripts = {str(file): code_digest(file) for file in shipment.scripts} if address else {}
        self._shipped = self._client.submit(
            pickle.loads, pickle.dumps((_archive(shipment.modules), shipment.state, scripts))
        )

    def submit(self, task: Task) -> "Future[Finished]":
        if task.needs_process:
            call = cloudpickle.dumps((task.function, task.arguments))
            task = replace(task, function=_call_with_modules, arguments=(call,))
        remote = self._client.submit(
            self._enter, cloudpickle.dumps(task), self._shipped, pure=False, retries=3
        )
        future: Future[Finished] = Future()

        def deliver(done: Any) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(done.result())
                except JobError as error:
                    future.set_exception(error)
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
    """A Dask cluster."""

    address: Annotated[
        str | None, key("an existing scheduler, such as tcp://127.0.0.1:8786; a local cluster by default")
    ] = None

    def open(self, workers: int, shipment: Shipment) -> Pool:
        return DaskPool(self.address, workers, shipment)
