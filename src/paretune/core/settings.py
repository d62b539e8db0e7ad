"""Checked settings, whose fields carry their own defaults and descriptions."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from paretune.core.errors import InputError, unknown

STRICT = ConfigDict(extra="forbid", arbitrary_types_allowed=True, defer_build=True, allow_inf_nan=False)


def key(description: str, **limits: Any) -> Any:
    """The annotation of a field that users set. Its description is shown in --help, conf/ and docstrings."""
    return Field(description=description, **limits)


def explain(error: ValidationError, prefix: str, keys: list[str]) -> InputError:
    """The first thing that pydantic found wrong, in terms of the user's key."""
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ").rstrip(".")
    if not first["loc"]:
        return InputError(f"{prefix.rstrip('.')}: {message}.")
    name = f"{prefix}{first['loc'][0]}"
    if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return unknown("key", name, [prefix + known for known in keys])
    if first["type"] == "missing" or first["input"] is None:
        return InputError(f"{name} needs a value.")
    return InputError(f"{name}={first['input']!r} is not valid: {message[0].lower()}{message[1:]}.")


class Settings(BaseModel):
    """Checked, unchangeable settings."""

    model_config = STRICT | ConfigDict(frozen=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any], prefix: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise explain(error, prefix, list(cls.model_fields)) from None
