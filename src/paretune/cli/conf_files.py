"""Writes the files of conf/ that Hydra and --help read, from the fields of the configs and components."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from paretune.core.settings import Settings
from paretune.external.component import Component
from paretune.indicators.indicator import Indicator
from paretune.installation.package import COMMANDS, CONF, GROUPS
from paretune.jobs.command import CONFIGS
from paretune.jobs.config import Key, keys_of
from paretune.jobs.scoring import TableKeys
from paretune.jobs.tuning_setup import SpaceKeys
from paretune.optimisers.optimiser import Optimiser
from paretune.runs.executors.executor import Executor
from paretune.surrogates.surrogate import Surrogate
from paretune.tuning.tuners.tuner import Tuner
from paretune.workspace.plain import plain

_NESTED: dict[str, type[Settings]] = {"table": TableKeys, "space": SpaceKeys}


def _purpose(documented: Any) -> str:
    return f"# {(inspect.getdoc(documented) or '').splitlines()[0]}"


def _line(name: str, value: Any, description: str = "") -> str:
    text = yaml.safe_dump([plain(value)], default_flow_style=True, sort_keys=False, width=1000).strip()[1:-1]
    return f"{name}: {text} # {description}".removesuffix(" # ")


def _field_lines(cls: type[Settings]) -> list[str]:
    """A class's own fields come before those that it inherits."""
    fields = sorted(cls.model_fields.items(), key=lambda item: item[0] not in inspect.get_annotations(cls))
    return [
        _line(
            name,
            None if one.is_required() else one.get_default(call_default_factory=True),
            one.description or "",
        )
        for name, one in fields
    ]


def _command_lines(keys: Mapping[str, Key]) -> Iterator[str]:
    if "experiment" in keys:
        yield "defaults:"
        for name in (name for name in keys if name in (*GROUPS, "space")):
            choice = (
                "optional space: ${optimiser}"
                if name == "space"
                else f"{name}: {keys[name].default or 'null'}"
            )
            yield f"  - {choice} # {keys[name].description}"
        yield from ("  - _self_", f"  - experiment: null # {keys['experiment'].description}", "")
    for name, (default, description) in keys.items():
        if name in _NESTED:
            yield f"{name}: # {description}"
            yield from (f"  {line}" for line in _field_lines(_NESTED[name]))
        elif name in GROUPS and default is None:
            yield _line(name, {})  # Without a choice, Hydra would have no such key.
        elif name not in (*GROUPS, "experiment"):
            yield _line(name, default, description)


def _group_files(base: type[Component]) -> Iterator[tuple[str, list[str]]]:
    for module in pkgutil.iter_modules(importlib.import_module(base.package).__path__):
        if (cls := base.built_in(module.name)) and not inspect.isabstract(cls):
            yield module.name, [_purpose(cls), _line("kind", module.name), *_field_lines(cls)]


def conf_files() -> dict[str, str]:
    """Each file's text, by its path in conf/. Spaces and experiments are written by hand."""
    files = {}
    for name in (command.replace("-", "_") for command in COMMANDS):
        function = getattr(importlib.import_module(f"paretune.jobs.{name}"), name)
        files[name] = [_purpose(function), *_command_lines(keys_of(CONFIGS[name]))]
    for base in (Optimiser, Tuner, Executor, Surrogate, Indicator):
        files |= {f"{base.group}/{name}": lines for name, lines in _group_files(base)}
    return {f"{name}.yaml": "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for path, text in conf_files().items():
        (CONF / path).write_text(text, encoding="utf-8")
