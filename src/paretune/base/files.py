"""Opening a user's text and YAML files, with errors that name them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from paretune.base.errors import InputError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def read_text(path: Path) -> str:
    with reading(path):
        return path.read_text(encoding="utf-8-sig")


def read_mapping(path: Path) -> dict[str, Any]:
    """A YAML or JSON file that holds keys and values."""
    try:
        content = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold lines of the form 'key: value'.")
    return content


def write_yaml(content: object, path: Path) -> None:
    path.write_text(yaml.safe_dump(content, sort_keys=False, allow_unicode=True), "utf-8", newline="\n")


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
