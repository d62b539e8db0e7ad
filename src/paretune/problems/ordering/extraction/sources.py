"""The Python files of a folder, and the modules that they are."""

import ast
import os
import warnings
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from paretune.core.errors import InputError
from paretune.io.text import reading

_MOST_FILES = 20_000
_MOST_BYTES = 100_000_000


def python_files(source: Path, exclude: Sequence[str]) -> list[Path]:
    """Hidden files, virtual environments and whatever matches a pattern of `exclude` are left out."""
    if not source.is_dir():
        raise InputError(f"source={source} must be a folder of Python files.")

    def is_wanted(path: Path) -> bool:
        spellings = path.name, path.relative_to(source).as_posix()
        patterns = ".*", *(pattern.rstrip("/") for pattern in exclude)
        return not any(fnmatchcase(spelling, pattern) for spelling in spellings for pattern in patterns)

    files: list[Path] = []
    size = 0
    with reading(source):
        for parent, folders, names in os.walk(source):
            if "pyvenv.cfg" in names and parent != str(source):
                folders.clear()
                continue
            folders[:] = [folder for folder in folders if is_wanted(Path(parent, folder))]
            found = [Path(parent, name) for name in names if name.endswith(".py")]
            found = [file for file in found if is_wanted(file) and file.is_file()]
            files, size = files + found, size + sum(file.stat().st_size for file in found)
            if len(files) > _MOST_FILES or size > _MOST_BYTES:
                raise InputError(
                    f"source={source} has over {_MOST_FILES} Python files or {_MOST_BYTES // 10**6} MB of "
                    "them. Name one package, or add to exclude."
                )
    if not files:
        raise InputError(f"source={source} holds no .py file outside exclude={list(exclude)}.")
    return sorted(files, key=lambda file: file.parts)


def module_names(source: Path, files: Sequence[Path]) -> list[str]:
    """A name starts at the outermost package on a file's path. With none, it starts below `source`."""
    packages = {file.parent for file in files if file.name == "__init__.py"}
    names: dict[str, None] = {}
    for file in files:
        below = file.relative_to(source).with_suffix("").parts
        folders = [source.joinpath(*below[:depth]) for depth in range(len(below))]
        usual_start = 2 if below[0] == "src" and len(below) > 1 else 1
        start = next((depth for depth, folder in enumerate(folders) if folder in packages), usual_start)
        parts = (source.resolve().name, *below)[start:]
        name = ".".join(parts).removesuffix(".__init__")
        names[name if name not in names else file.relative_to(source).as_posix()] = None
    return list(names)


def parse(file: Path) -> ast.Module:
    with reading(file):
        code = file.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = f", line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        reason = getattr(error, "msg", None) or str(error) or "nested too deeply"
        raise InputError(
            f"{file}{line}: this Python cannot parse it ({reason}). Mend it, or add its name to exclude."
        ) from None
