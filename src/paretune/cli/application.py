"""A command as a Hydra application, run once or as a sweep."""

import importlib
import os
import sys
import time
import uuid
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import copy_context
from pathlib import Path
from typing import Any

import hydra
from filelock import FileLock
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from paretune.cli import terminal
from paretune.cli.arguments import UNNAMED, quoted, split
from paretune.core.errors import InputError, JobError
from paretune.external.script_state import has_script
from paretune.installation.package import CONF, GROUPS
from paretune.io.paths import expanded
from paretune.io.secrets import redact
from paretune.jobs.job import Sweep, current_sweep

_SEVERAL_HOSTS = (
    "A sweep over several hosts cannot share a store, because SQLite is not safe across hosts. Set "
    "MLFLOW_TRACKING_URI to a tracking server, "
    "and give each job a run store with 'store=stores/${hydra:job.num}'."
)


class RefuseSharedStore(Callback):
    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        if not any(name in config.hydra.launcher._target_ for name in ("Basic", "Joblib", "LocalLauncher")):
            store = OmegaConf.to_container(config)["store"]  # type: ignore[index, call-overload]
            if "${hydra:job." not in str(store) or not os.environ.get("MLFLOW_TRACKING_URI", "").startswith(
                "http"
            ):
                sys.exit(terminal.show_error(InputError(_SEVERAL_HOSTS)))  # Hydra would swallow an exception.


def _share_of_cores(run: Any) -> tuple[int | None, AbstractContextManager]:
    """The workers of one job of a sweep, and the turn that it must wait for."""
    from joblib import cpu_count

    if "Joblib" in run.launcher._target_:
        at_once = (
            run.launcher.n_jobs if run.launcher.n_jobs > 0 else max(1, cpu_count() + 1 + run.launcher.n_jobs)
        )
        return max(1, cpu_count() // at_once), nullcontext()
    if "LocalLauncher" in run.launcher._target_:  # It starts all jobs at once.
        return 1, FileLock(Path(run.sweep.dir, f"core-{run.job.num % cpu_count()}.lock"))
    return None, nullcontext()


class Application:
    """The function that Hydra calls for each job, in this process or in a launcher's."""

    def __init__(self, command: str, sweep: str, overrides: Sequence[str]) -> None:
        self.command, self.sweep, self.status = command, sweep, 0
        parsed = OverridesParser.create().parse_overrides(list(overrides))
        self.swept = {override.key_or_group for override in parsed if override.is_sweep_override()}

    def _call(self, arguments: dict[str, Any]) -> Any:
        function = getattr(importlib.import_module(f"paretune.jobs.{self.command}"), self.command)
        run = HydraConfig.get()
        has_script.set(False)
        if run.mode != RunMode.MULTIRUN or "out" not in arguments:
            return function(**arguments)
        workers, turn = _share_of_cores(run)
        out = Path(arguments["out"] or f"outputs/{self.sweep}", str(run.job.num))
        settings = (override.lstrip("+") for override in run.overrides.task)
        varied = redact(" ".join(setting for setting in settings if setting.partition("=")[0] in self.swept))
        print(f"\nJob {run.job.num}: {varied}", flush=True)
        current_sweep.set(Sweep(self.sweep, varied))
        with turn:
            return function(**arguments | {"out": out, "workers": arguments["workers"] or workers})

    def _status(self, config: DictConfig) -> int:
        terminal.show_log()
        try:
            arguments: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
            outcome = copy_context().run(self._call, arguments)
        except OmegaConfBaseException as error:
            return terminal.show_error(InputError(str(error).partition("\n")[0]))
        except (InputError, JobError) as error:
            return terminal.show_error(error)
        terminal.show_outcome(outcome)
        return 0 if outcome.succeeded else 1

    def __call__(self, config: DictConfig) -> None:
        if HydraConfig.get().mode == RunMode.MULTIRUN:  # It holds the overrides, secrets and all.
            Path(HydraConfig.get().sweep.dir, "multirun.yaml").unlink(missing_ok=True)
        # Hydra passes on no result, and answers an exception by printing the overrides, secrets and all.
        self.status = self._status(config)
        if self.status and HydraConfig.get().mode == RunMode.MULTIRUN:
            Path(HydraConfig.get().sweep.dir, f"status.{self.status}").touch()


def run(command: str, arguments: Sequence[str]) -> int:
    """The exit status."""
    sweep = f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{command}_{uuid.uuid4().hex[:6]}"
    try:
        flags, overrides = split(command, arguments)
        out = next(
            (a[4:].strip("'\"") for a in arguments if a.startswith("out=") and "${" not in a), "outputs"
        )
        records = expanded(out) / ".sweeps" / sweep
        own = [
            *("hydra.run.dir=.", "hydra.output_subdir=null", "hydra.job.chdir=false", "hydra.sweep.subdir=."),
            *("hydra/job_logging=none", "hydra/hydra_logging=none", f"hydra.job.name={command}"),
            f"hydra.sweep.dir={quoted(str(records))}",
            f"+hydra.callbacks.hosts._target_={__name__}.RefuseSharedStore",
        ]
        sys.argv[1:] = [*flags, *own, *overrides]
        os.environ["HYDRA_FULL_ERROR"] = "1"
        for group in GROUPS:
            ConfigStore.instance().store(UNNAMED, {}, group=group)
        application = Application(command, sweep, overrides)
        hydra.main(str(CONF), command, version_base="1.3")(lambda config: application(config))()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except InputError as error:
        return terminal.show_error(error)
    except (HydraException, OmegaConfBaseException) as error:
        return terminal.show_error(InputError(str(error).partition("\n\nConfig search path")[0]))
    return max([application.status, *(int(file.suffix[1:]) for file in records.glob("status.*"))])
