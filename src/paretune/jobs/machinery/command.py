"""The decorator that turns a function of a Job into a command of the Python API."""

import inspect
import tempfile
from collections.abc import Callable
from contextvars import ContextVar
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from pydantic import create_model

from paretune.base.digests import digest
from paretune.base.errors import InputError, JobError
from paretune.base.settings import Settings
from paretune.io.paths import expanded
from paretune.jobs.machinery.config import compose, defaults
from paretune.jobs.machinery.job import Common, Job
from paretune.jobs.machinery.outcome import Estimate, Outcome
from paretune.runs.rehearsal import FIRST_RUN_SECONDS, RehearsalEnd

AnOutcome = TypeVar("AnOutcome", bound=Outcome)
# An audit repeats a job in its own way.
new_job: ContextVar[Callable[..., Job]] = ContextVar("new_job", default=Job)


def _estimate(job: Job, seconds_per_run: float | None) -> Estimate:
    runs, stored = max(job.planned_runs, job.runner.reused), job.runner.reused
    seconds = None if seconds_per_run is None else seconds_per_run * (runs - stored) / job.workers
    if seconds is None:
        expected = f"unknown, as a run has costly evaluations or takes over {FIRST_RUN_SECONDS} s"
    else:
        expected = f"about {timedelta(seconds=round(seconds))} on {job.workers} workers, plus start-up"
    finding = f"Runs: {runs}, with {stored} stored already. The expected time is {expected}."
    return Estimate(finding=finding, runs=runs, runs_stored=stored, seconds=seconds)


def _tables_as_files(config: dict[str, Any], common: Common) -> None:
    """A DataFrame becomes an input file like any other, so that it is logged and can be audited."""
    for key, table in config.items():
        if isinstance(table, pd.DataFrame):
            content = table.rename(columns=str).to_parquet(index=False)
            config[key] = expanded(common.store) / "tables" / f"{key}-{digest(content.hex())[:16]}.parquet"
            config[key].parent.mkdir(parents=True, exist_ok=True)
            config[key].write_bytes(content)


def _carry_out(job: Job, work: Callable[[], Outcome]) -> Outcome:
    try:
        outcome = work()
        if job.common.dry_run:
            raise RehearsalEnd(0)
        job.finish(outcome)
    except RehearsalEnd as end:
        job.runner.close()
        return _estimate(job, end.seconds_per_run)
    except BaseException as error:
        job.abort(error)
        if isinstance(error, OSError):
            raise JobError(f"{error}. Mend that and repeat the command: finished runs are stored.") from error
        raise
    return outcome


def _is_bundle(annotation: Any) -> bool:
    return inspect.isclass(annotation) and issubclass(annotation, Settings)


def command(function: Callable[..., AnOutcome]) -> Callable[..., AnOutcome]:
    """`function` takes a Job and the keys of conf/<its name>.yaml, whose values its annotations check.

    A parameter that is annotated with a Settings class takes all the keys that are fields of that class.
    """
    name = function.__name__
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    bundles = {p.name: p.annotation for p in parameters if _is_bundle(p.annotation)}
    own = [key for p in parameters for key in (p.annotation.model_fields if p.name in bundles else [p.name])]
    single: dict[str, Any] = {p.name: (p.annotation, ...) for p in parameters if p.name not in bundles}
    singles = create_model(name, __base__=Settings, **single)

    @wraps(function)
    def run(*positional: Any, **arguments: Any) -> Any:
        if len(positional) > len(own) or arguments.keys() & own[: len(positional)]:
            raise InputError(f"{name} takes each of {', '.join(own)} once, in this order or by name.")
        config = compose(name, dict(zip(own, positional, strict=False)) | arguments)

        def checked(keys: Any) -> Any:
            settings = keys.checked({key: config[key] for key in keys.model_fields}, "")
            config.update(settings)
            return settings

        common = checked(Common)
        _tables_as_files(config, common)
        values = dict(checked(singles)) | {parameter: checked(keys) for parameter, keys in bundles.items()}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            job = new_job.get()(name, config, common, Path(scratch).resolve())
            return _carry_out(job, lambda: function(job, **values))

    shown, key = defaults(name) | {"experiment": None}, inspect.Parameter
    run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [key(name, key.POSITIONAL_OR_KEYWORD, default=shown[name]) for name in own]
        + [key(name, key.KEYWORD_ONLY, default=value) for name, value in shown.items() if name not in own]
    )
    return run
