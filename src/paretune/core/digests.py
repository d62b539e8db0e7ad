"""Content digests, and the seeds derived from them."""

import hashlib
import json
from pathlib import Path

import numpy as np

DEFAULT_SEED = 1


def _array_as_json(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]


def digest(*parts: object) -> str:
    """The SHA-256 of JSON values and NumPy arrays."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_array_as_json).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def derive_seed(*labels: object) -> int:
    """A seed that depends on the labels alone. It has 31 bits, which any solver accepts."""
    return int(digest(*labels)[:8], 16) >> 1
