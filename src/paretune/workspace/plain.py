"""Settings as YAML and MLflow can hold them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from paretune.external import user_code
from paretune.external.component import Component

LIVE_OBJECT = "<python object>"


def plain(value: Any) -> Any:
    """An importable function or class becomes `module:object`."""
    if isinstance(value, Component):
        return plain(value.settings())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if user_code.is_importable(value):
        return user_code.import_name(value)
    return f"{LIVE_OBJECT} {user_code.name_of(value)}"
