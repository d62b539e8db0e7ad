"""From the arguments that people type to overrides that Hydra accepts."""

import os
import re
from collections.abc import Sequence

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException

from paretune.core.errors import InputError, unknown
from paretune.external.component import plug_ins
from paretune.installation.package import GROUPS, choices, conf
from paretune.io.paths import expanded, is_run_id

UNNAMED = "unnamed"  # an empty member of each group
_FLAGS_WITH_VALUE = {"--cfg", "-c", "--package", "-p", "--config-dir", "-cd", "--config-name", "-cn"}
_FLAGS = {"--multirun", "-m", "--resolve", "--info", "-i", "--hydra-help"}
_ALWAYS_TEXT = {"out", "run", "optimiser.command", "problem_options.program"}
_TEXT_UNLESS_SWEPT = {"name", "store"}


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _parses(value: str) -> bool:
    try:
        OverridesParser.create().parse_override(f"key={value}")
    except HydraException:
        return False
    return True


def _is_path(text: str) -> bool:
    # A folder named 2 must not turn seed=2 into text.
    return os.path.exists(expanded(text)) and not re.fullmatch(r"[\d.]+|true|false|null", text)  # noqa: PTH110


def _item(text: str) -> str:
    return quoted(text) if is_run_id(text) or _is_path(text) or not _parses(text) else text


def _value(key: str, value: str, sweeps: bool) -> str:
    if value == "null" or (re.fullmatch(r"'.*'|\".*\"", value, re.DOTALL) and _parses(value)):
        return value
    if (
        key in _ALWAYS_TEXT
        or value.startswith("{env:")
        or (key in _TEXT_UNLESS_SWEPT and not (sweeps and "," in value))
        or _is_path(value)
    ):
        return quoted(value)
    if re.fullmatch(r"\[[^{}'\"]+\]", value) and (not _parses(value) or "[" not in value[1:]):
        return f"[{','.join(_item(item.strip()) for item in value[1:-1].split(','))}]"
    if sweeps and not _parses(value):
        return ",".join(map(_item, value.split(",")))
    return _item(value)


def _group_choice(key: str, value: str) -> list[str] | None:
    """Overrides for what is given as a file, as code or as a plug-in, and so is not in conf/."""
    text = value.strip("'\"")
    if text in choices(key) or not (
        _is_path(text) or is_run_id(text) or re.search(r"[.:/]", text) or text in plug_ins(key)
    ):
        return None
    return (
        [f"++space.file={quoted(text)}"]
        if key == "space"
        else [f"{key}={UNNAMED}", f"++{key}.kind={quoted(text)}"]
    )


def _override(argument: str, keys: set[str], sweeps: bool, own_configs: bool) -> list[str]:
    key, equals, value = argument.partition("=")
    name = key.lstrip("+~")
    if name.startswith("hydra") or key.startswith("~"):
        return [argument]
    if not equals:
        raise InputError(f"'{argument}' is not of the form key=value.")
    if name.partition(".")[0] not in keys:
        raise unknown("key", name, keys)
    if (
        name in ("optimiser", "tuner", "space")
        and not value.startswith("{")
        and (overrides := _group_choice(name, value))
    ):
        return overrides
    if name in (*GROUPS, "space", "experiment") and not value.startswith("{"):
        for choice in value.split(","):
            if re.fullmatch(r"[\w-]+", choice) and choice not in (*choices(name), "null") and not own_configs:
                raise unknown(name, choice, [*choices(name), *plug_ins(name)])
        return [f"{name}={value}"]
    # Mappings are open, and the command checks their keys.
    return [f"{'++' if '.' in name or value.startswith('{') else ''}{name}={_value(name, value, sweeps)}"]


def split(command: str, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Hydra's flags and the overrides, apart, since Hydra refuses a flag between two overrides."""
    flags, settings = [], []
    remaining = iter(arguments)
    for argument in remaining:
        if argument in _FLAGS_WITH_VALUE:
            flags += [argument, next(remaining, "")]
        elif argument in _FLAGS or argument.partition("=")[0] in _FLAGS_WITH_VALUE:
            flags.append(argument)
        elif argument.startswith("-"):
            raise InputError(f"Unknown option {argument}. Write settings as key=value, without dashes.")
        else:
            settings.append(argument)
    keys = conf("", command)
    groups = [entry for entry in keys.pop("defaults", []) if isinstance(entry, dict)]
    keys |= {name.removeprefix("optional "): None for group in groups for name in group}
    sweeps = bool({"--multirun", "-m"} & set(flags))
    own_configs = any(flag.startswith(("--config-dir", "-cd")) for flag in flags)
    return flags, [
        override for setting in settings for override in _override(setting, set(keys), sweeps, own_configs)
    ]
