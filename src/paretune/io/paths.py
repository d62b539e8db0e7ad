"""Paths and folders as users see them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from paretune.core.digests import digest


def expanded(path: str | Path) -> Path:
    """The path with ~ spelt out. Unlike Path.expanduser, this accepts a name such as ~draft.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_run_id(reference: object) -> bool:
    return isinstance(reference, str) and bool(re.fullmatch("[0-9a-f]{32}", reference))


def natural_order(name: object) -> list[Any]:
    """A sort key under which run2 comes before run10."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", str(name)))]


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    """The files that a user would see there, without hidden ones and backups."""
    found = (path for path in folder.glob(pattern) if path.is_file() and not path.name.endswith("~"))
    visible = (path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts))
    return sorted(visible, key=natural_order)


def file_name(text: object) -> str:
    """A name that no file system takes for a path."""
    return re.sub(r"[^\w.-]", "-", str(text))[:200]


def file_stems(names: Iterable[object]) -> list[str]:
    """A file name for each, which differ even where letter case does not count."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"^\.+$|^$", "-", file_name(name))
        stem += f"-{digest(str(name))[:6]}" if stem.casefold() in stems else ""
        stems[stem.casefold()] = stem
    return list(stems.values())
