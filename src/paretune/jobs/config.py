"""The keys of every job, and how a command's config is composed: defaults, an experiment, the arguments."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Protocol, TypeAlias, TypeVar, get_args

import pandas as pd
from pydantic import BeforeValidator, SkipValidation, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from paretune.core.digests import DEFAULT_SEED
from paretune.core.errors import unknown
from paretune.core.settings import STRICT, explain, key
from paretune.installation.package import GROUPS, conf
from paretune.runs.executors.executor import Executor
from paretune.runs.reuse import Reuse

AConfig = TypeVar("AConfig", bound="Config")


class Evaluates(Protocol):
    """A Problem, or a problem of pymoo or jMetalPy."""

    @property
    def evaluate(self) -> Callable[..., Any]: ...


File: TypeAlias = str | Path
Table: TypeAlias = str | Path | pd.DataFrame
Count: TypeAlias = Annotated[int, key("", gt=0, le=2**40)]
_Problem: TypeAlias = File | Mapping[str, Any] | Callable[..., Any] | Evaluates
# What has SkipValidation is checked by its own reader, which knows better what to say.
Problems: TypeAlias = Annotated[_Problem | Sequence[_Problem], SkipValidation]


def _as_text(given: Any) -> Any:
    return str(given) if isinstance(given, int | float) else given


@dataclass(kw_only=True)
class Config:
    """A command's keys are the fields of its config.

    They are also its function's arguments, and its file in conf/.
    """

    __pydantic_config__ = STRICT


@dataclass(kw_only=True)
class JobConfig(Config):
    seed: Annotated[int, key("fixes every random choice", ge=0)] = DEFAULT_SEED
    workers: Annotated[int | None, key("cores to use; all by default", gt=0, le=4096)] = None
    out: Annotated[File | None, key("the job's folder; a new one under outputs/ by default")] = None
    name: Annotated[str | None, BeforeValidator(_as_text), key("the MLflow run's name")] = None
    tags: Annotated[Mapping[str, Any] | list[Any] | str, key("its tags, such as tags.project=wing")] = field(
        default_factory=dict
    )
    store: Annotated[File, key("the folder of the MLflow database, the artifacts and the stored runs")] = (
        "mlruns"
    )
    executor: Annotated[str | Mapping[str, Any] | Executor, SkipValidation, key("where runs are made")] = (
        "local"
    )
    reuse: Annotated[
        Reuse,
        key(
            "stored runs of built-in code, and of yours to resume a job; true: all of yours too; "
            "unchecked: without repeating one; false: none"
        ),
    ] = None
    dry_run: Annotated[bool, key("only count the runs and estimate the time")] = False
    time_limit: Annotated[
        float | None, key("seconds after which the job stops; tune then closes with its best so far", gt=0)
    ] = None
    experiment: Annotated[str | None, key("a file of conf/experiment, whose keys replace the defaults")] = (
        None
    )


class Key(NamedTuple):
    default: Any  # None if it is required
    description: str


def keys_of(config: type[Config]) -> dict[str, Key]:
    """A command's own keys, and then those of every job."""
    keys = {}
    for one in sorted(dataclasses.fields(config), key=lambda one: one.name in JobConfig.__dataclass_fields__):
        default = one.default_factory() if callable(one.default_factory) else one.default
        described = [part.description for part in get_args(one.type) if isinstance(part, FieldInfo)]
        keys[one.name] = Key(None if default is dataclasses.MISSING else default, described[-1] or "")
    return keys


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        if name in GROUPS and not isinstance(value, Mapping):
            value = {"kind": value}
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(name), Mapping)
        merged[name] = {**base[name], **value} if both_mappings else value
    return merged


def compose(config: type[Config], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Every key's value, with each group's choice as a mapping of its `kind`."""
    keys, experiment = keys_of(config), arguments.get("experiment")
    overlay = conf("experiment", experiment) if experiment else {}
    for name in [*overlay, *arguments]:
        if name not in keys:
            raise unknown("key", name, keys)
    defaults = _merged({}, {name: one.default for name, one in keys.items()})
    return _merged(_merged(defaults, overlay), arguments)


def checked(config: type[AConfig], values: Mapping[str, Any]) -> AConfig:
    try:
        return TypeAdapter(config).validate_python(values)
    except ValidationError as error:
        raise explain(error, "", list(values)) from None
