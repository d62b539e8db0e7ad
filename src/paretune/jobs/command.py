"""The decorators that turn a function of a config into a command of the Python API."""

import inspect
import tempfile
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast, get_args

import pandas as pd

from paretune.core.digests import digest
from paretune.core.errors import InputError, JobError
from paretune.io.paths import expanded
from paretune.jobs.config import AConfig, Config, JobConfig, checked, compose, keys_of
from paretune.jobs.estimate import estimate
from paretune.jobs.job import Job
from paretune.runs.dry_run import DryRunEnd
from paretune.workspace.outcome import Outcome

Keys = ParamSpec("Keys")
Returned = TypeVar("Returned")
AJobConfig = TypeVar("AJobConfig", bound=JobConfig)
AnOutcome = TypeVar("AnOutcome", bound=Outcome)
# An audit repeats a job in its own way.
new_job: ContextVar[Callable[..., Job]] = ContextVar("new_job", default=Job)
CONFIGS: dict[str, type[Config]] = {}  # of the commands that were imported


def _tables_as_files(config: JobConfig) -> None:
    """A DataFrame becomes an input file like any other, so that it is logged and can be audited."""
    for key, table in vars(config).items():
        if isinstance(table, pd.DataFrame):
            content = table.rename(columns=str).to_parquet(index=False)
            file = expanded(config.store) / "tables" / f"{key}-{digest(content.hex())[:16]}.parquet"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            setattr(config, key, file)


def _carry_out(job: Job, work: Callable[[], Outcome]) -> Outcome:
    try:
        outcome = work()
        if job.config.dry_run:
            raise DryRunEnd(0)
        job.finish(outcome)
    except DryRunEnd as end:
        job.runner.close()
        return estimate(job, end.seconds_per_run)
    except BaseException as error:
        job.abort(error)
        if isinstance(error, OSError):
            raise JobError(f"{error}. Mend that and repeat the command: finished runs are stored.") from error
        raise
    return outcome


def command(
    config: Callable[Keys, AConfig],
) -> Callable[[Callable[[AConfig], Returned]], Callable[Keys, Returned]]:
    """The function gets a checked `config`, and its callers pass that class's fields as arguments."""
    cls = cast(type[AConfig], config)
    signature, keys = inspect.signature(cls), keys_of(cls)
    in_order = [name for name, one in signature.parameters.items() if one.kind != one.KEYWORD_ONLY]

    def decorate(function: Callable[[AConfig], Returned]) -> Callable[Keys, Returned]:
        @wraps(function)
        def run(*positional: Any, **arguments: Any) -> Returned:
            if len(positional) > len(in_order) or arguments.keys() & in_order[: len(positional)]:
                raise InputError(
                    f"{run.__name__} takes each of {', '.join(in_order)} once, in this order or by name."
                )
            return function(
                checked(cls, compose(cls, dict(zip(in_order, positional, strict=False)) | arguments))
            )

        shown = [
            one.replace(
                annotation=get_args(one.annotation)[0],
                default=one.default if one.default is one.empty else keys[name].default,
            )
            for name, one in signature.parameters.items()
        ]
        returns = inspect.signature(function).return_annotation
        vars(run)["__signature__"] = signature.replace(parameters=shown, return_annotation=returns)
        purpose, examples, rest = inspect.cleandoc(function.__doc__ or "").partition("\n\nExamples:")
        described = "".join(f"\n    {name}: {one.description}" for name, one in keys.items())
        run.__doc__ = f"{purpose}\n\nArgs:{described}{examples}{rest}"
        CONFIGS[run.__name__] = cls
        return run

    return decorate


def job_command(
    config: Callable[Keys, AJobConfig],
) -> Callable[[Callable[[Job, AJobConfig], AnOutcome]], Callable[Keys, AnOutcome]]:
    """A command that is also a job, with a folder and an MLflow run."""

    def decorate(function: Callable[[Job, AJobConfig], AnOutcome]) -> Callable[Keys, AnOutcome]:
        @wraps(function)
        def run(own: AJobConfig) -> AnOutcome:
            _tables_as_files(own)
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                job = new_job.get()(function.__name__, own, Path(scratch).resolve())
                return cast(AnOutcome, _carry_out(job, lambda: function(job, own)))

        return command(config)(cast(Callable[[AJobConfig], AnOutcome], run))

    return decorate
