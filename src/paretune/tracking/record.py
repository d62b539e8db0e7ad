"""What is to be logged for one MLflow run. It is plain data, so making one never waits for MLflow."""

import math
import re
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paretune.io.secrets import redact

_LONGEST_KEY, _LONGEST_VALUE = 250, 6000


def _legal_key(key: str) -> str:
    return re.sub(r"[^\w. -]", "_", key.replace("+", "_plus")).replace("..", "._").strip(".")[:_LONGEST_KEY]


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value not in (None, []):
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            yield _legal_key(f"{prefix}{key}"), text[:_LONGEST_VALUE]


@dataclass
class Record:
    name: str
    parameters: dict[str, str] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    metrics: list[tuple[str, float, int]] = field(default_factory=list)
    files: list[tuple[Path, str | None]] = field(default_factory=list)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def describe(self, parameters: Mapping[str, Any], tags: Mapping[str, Any] | None = None) -> None:
        """Nested keys are joined by dots. A parameter cannot change once it is logged."""
        self.parameters |= _flattened(redact(dict(parameters)))
        self.tags |= _flattened(redact(dict(tags or {})))

    def log(self, metrics: Mapping[str, Any], step: int = 0) -> None:
        """Missing and infinite values are left out, since MLflow would show them as numbers."""
        finite = {key: value for key, value in metrics.items() if value is not None and math.isfinite(value)}
        self.metrics += [(_legal_key(key), float(value), int(step)) for key, value in finite.items()]

    def attach(self, path: Path, folder: str | None = None) -> None:
        """Log a file, or a folder's contents. It must exist until the job ends."""
        self.files.append((path, folder))
