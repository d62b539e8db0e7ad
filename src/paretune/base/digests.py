"""Content digests, and the seeds derived from them."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

import numpy as np

_SOURCE_ROOT = Path(__file__).resolve().parents[2]
_OWN_IMPORT = re.compile(r"^\s*from (paretune[\w.]*) import (\w+)", re.MULTILINE)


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


@cache
def source_digest(module: str) -> str:
    """The digest of one of our modules and of all that it imports from us, however indirectly."""
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _SOURCE_ROOT.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and path.is_file():
            sources[name] = path.read_text(encoding="utf-8")
            for origin, first_name in _OWN_IMPORT.findall(sources[name]):
                waiting += [origin, f"{origin}.{first_name}"]
    return digest(sources)
