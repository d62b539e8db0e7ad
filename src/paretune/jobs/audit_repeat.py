"""Repeating a logged job from its own copies of its inputs. This happens in a process of its own."""

import importlib
import json
import logging
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from paretune.core.digests import file_digest
from paretune.core.errors import InputError, JobError
from paretune.external import user_code
from paretune.external.child import Child
from paretune.external.script_state import has_script
from paretune.installation.package import COMMANDS
from paretune.io.mappings import read_mapping
from paretune.jobs.command import new_job
from paretune.jobs.job import Job
from paretune.runs import true_evaluations
from paretune.runs.progress import Progress
from paretune.runs.runner import OutOfTimeError, Runner
from paretune.runs.store import RunStore
from paretune.runs.task import Failure, Result, Task
from paretune.workspace.outcome import Outcome
from paretune.workspace.output import Output
from paretune.workspace.recorder import write_ledger


class Orders(NamedTuple):
    """What the auditor asks for."""

    logged: Path  # the job's artifacts
    scratch: Path
    store: Path
    sample: int | None
    trust: bool
    seed: int
    workers: int
    executor: dict[str, Any]


class _Replay(Runner):
    """Runs a sample of the logged runs again, or all, and takes the others from the original store."""

    def follow(self, orders: Orders) -> None:
        self._stop_after = json.loads((orders.logged / "summary.json").read_bytes()).get("stopped_after")
        self._trusted: dict[str, set[str]] = {}
        if orders.sample is not None and (orders.logged / "runs.csv").exists():
            ledger = pd.read_csv(orders.logged / "runs.csv", dtype=str)
            runs = ledger[~ledger.run.str.startswith("the front of")]
            again = runs.index[np.random.default_rng(orders.seed).permutation(len(runs))[: orders.sample]]
            self._trusted = runs.drop(again).groupby("run").key.agg(set).to_dict()
            self._trusted_keys = set(runs.drop(again).key)
            self._original = RunStore(orders.store)

    def _look_up(self, task: Task) -> Result | None:
        if self._trusted:  # After an upgrade the keys differ, and the label finds the logged run.
            keys = {task.key} & self._trusted_keys or self._trusted.get(task.label, set())
            if len(keys) == 1 and (result := self._original.get(min(keys))) is not None:
                return result
        return super()._look_up(task)

    def gather(self, tasks: Any) -> list[Result | Failure]:
        if self.asked == self._stop_after and any(task.is_run for task in tasks):
            self._stop_after = None
            raise OutOfTimeError("The logged job reached its time limit here.")
        return super().gather(tasks)


class _Repeat(Job):
    """A job that leaves no record but its files."""

    def __init__(self, orders: Orders, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._orders = orders

    def _open_output(self, logged: dict[str, Any]) -> Output:
        (folder := self._orders.scratch / "repeat").mkdir()
        return Output(folder, self.tracker, has_report=False)  # Only tables are compared.

    def _new_runner(self, progress: Progress) -> Runner:
        replay = _Replay(
            RunStore(self._orders.scratch / "store"),
            self._open_pool,
            self.workers,
            progress,
            reuse="unchecked",
        )
        replay.follow(self._orders)
        return replay

    def finish(self, outcome: Outcome) -> None:
        self.runner.close()
        write_ledger(self.runner, self.output.folder)
        outcome.runs_executed, outcome.runs_reused = self.runner.executed, self.runner.reused


def _mirrored(path: str, root: Path) -> Path:
    """Where a file of the logged job's machine goes. No logged path can lead out of `root`."""
    return root.joinpath(*(part for part in PurePath(path.replace("\\", "/")).parts[1:] if part != ".."))


def _restore_inputs(logged: Path, root: Path, trust: bool) -> dict[str, str]:
    """Put the inputs back around a new working folder, and return the new form of each absolute name."""
    provenance = json.loads((logged / "provenance.json").read_bytes())
    for file in provenance["inputs"]:
        target = _mirrored(file["path"], root)
        target.parent.mkdir(parents=True, exist_ok=True)
        source = logged / "inputs" / PurePath(file["copy"]).name if file["copy"] else Path(file["path"])
        if not (file["copy"] or (source.is_file() and file_digest(source) == file["sha256"])):
            raise JobError(
                f"It needs {source} as it was then. Git ignored that file, so only its digest was logged."
            )
        shutil.copyfile(source, target)
        target.chmod(0o755 if file["executable"] else 0o644)
        if re.fullmatch(r"O[AO]_\w+\.txt", target.name):  # a published system
            os.environ["PARETUNE_DATA"] = str(target.parent)
    (working := _mirrored(provenance["working_folder"], root)).mkdir(parents=True, exist_ok=True)
    os.chdir(working)
    sys.path[:] = [place for place in sys.path if place]
    if trust:
        sys.path[:0] = [
            str(working),
            *(str(_mirrored(place, root)) for place in provenance["import_folders"]),
        ]
    return {name: str(_mirrored(path, root)) for name, path in provenance["absolute_names"].items()}


def _renamed(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    if not isinstance(value, str) or not names:
        return value
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<![\w./])(?:{pattern})(?![\w.-])", lambda match: names[match[0]], value)


def _repeat(orders: Orders, log_level: int) -> tuple[int, int]:
    true_evaluations.log.setLevel(log_level)
    true_evaluations.log.addHandler(logging.StreamHandler())
    user_code.allowed.set(orders.trust)
    has_script.set(False)
    config = read_mapping(orders.logged / "config.yaml")
    name = str(config.pop("command", None))
    if name.replace("_", "-") not in COMMANDS or name in ("audit", "store", "ui"):
        raise InputError(f"A job of the command '{name}' cannot be repeated.")
    config = _renamed(config, _restore_inputs(orders.logged, orders.scratch / "files", orders.trust))
    own = {"store": orders.scratch / "store", "workers": orders.workers, "executor": orders.executor}
    own |= {"out": None, "time_limit": None, "dry_run": False, "reuse": True}
    new_job.set(partial(_Repeat, orders))
    outcome = getattr(importlib.import_module(f"paretune.jobs.{name}"), name)(**config | own)
    return outcome.runs_executed, outcome.runs_reused


def _import_usual_libraries() -> None:
    for module in ("jobs.solve", "optimisers.moead", "problems.ordering.exact"):
        importlib.import_module(f"paretune.{module}")


class Repeater:
    """The process that repeats a job. It gets ready while MLflow loads and fetches the log."""

    def __init__(self) -> None:
        self._child, self._calls = Child(), ThreadPoolExecutor(1)
        self._calls.submit(self._child.call, _import_usual_libraries)

    def repeat(self, orders: Orders) -> tuple[int, int]:
        """Write the results to `scratch`/repeat. Returns the runs executed, and those from the store."""
        log_level = true_evaluations.log.getEffectiveLevel()
        return self._calls.submit(self._child.call, _repeat, orders, log_level).result()

    def close(self) -> None:
        self._child.end()
        self._calls.shutdown()
