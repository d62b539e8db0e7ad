"""Settings without Hydra. Every default lives in conf/; classes and functions give only the types."""

import copy
import importlib
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from paretune.base.errors import InputError, unknown
from paretune.base.package import CONF, choices


@cache
def _read_conf(group: str, name: str) -> dict[str, Any]:
    if name not in choices(group):
        raise unknown(group, name, choices(group))
    return yaml.safe_load((CONF / group / f"{name}.yaml").read_text(encoding="utf-8"))


def conf(group: str, name: str) -> dict[str, Any]:
    """The contents of conf/<group>/<name>.yaml."""
    return copy.deepcopy(_read_conf(group, name))


def explain(error: ValidationError, prefix: str, keys: list[str]) -> InputError:
    """The first thing that pydantic found wrong, in terms of the user's key."""
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ").rstrip(".")
    if not first["loc"]:
        return InputError(f"{prefix.rstrip('.')}: {message}.")
    key = f"{prefix}{first['loc'][0]}"
    if first["type"] == "extra_forbidden":
        return unknown("key", key, [prefix + known for known in keys])
    if first["type"] == "missing" or first["input"] is None:
        return InputError(f"{key} needs a value.")
    return InputError(f"{key}={first['input']!r} is not valid: {message[0].lower()}{message[1:]}.")


class Settings(BaseModel):
    """Checked, unchangeable settings."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True, allow_inf_nan=False
    )

    @classmethod
    def checked(cls, values: Mapping[str, Any], prefix: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise explain(error, prefix, list(cls.model_fields)) from None


class Component(Settings):
    """One choice of a config group. Its `kind` names the module of `package` that implements it."""

    group: ClassVar[str]
    package: ClassVar[str]

    kind: str

    @classmethod
    def create(cls, choice: str | Mapping[str, Any]) -> Self:
        """Build from a config's name, or from a mapping of `kind` and changes to that config."""
        changes = {"kind": choice} if isinstance(choice, str) else dict(choice)
        if "kind" not in changes:
            raise InputError(f"{cls.group} needs a 'kind', one of: {', '.join(choices(cls.group))}.")
        values = conf(cls.group, str(changes.pop("kind"))) | changes
        values = conf(cls.group, values["kind"]) | values  # A config may be a preset of another.
        module = importlib.import_module(f"{cls.package}.{values['kind']}")
        (implementation,) = (
            member
            for member in vars(module).values()
            if isinstance(member, type) and issubclass(member, cls) and member.__module__ == module.__name__
        )
        return implementation.checked(values, f"{cls.group}.")
