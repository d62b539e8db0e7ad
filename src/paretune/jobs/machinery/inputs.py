"""The files that a job reads, of which it keeps a copy."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from paretune.base.digests import file_digest
from paretune.base.errors import InputError
from paretune.base.package import PACKAGE
from paretune.external.user_code import is_installed
from paretune.io.paths import expanded


def absolute(path: str | Path) -> Path:
    """Unlike `resolve`, this keeps a link's name, which may be the name of a problem."""
    return Path(os.path.abspath(expanded(path)))  # noqa: PTH100


class Inputs:
    def __init__(self) -> None:
        self.files: dict[Path, Path] = {}  # where the config expects each, and where it is
        self._spellings: dict[str, Path] = {}

    def add(self, given: str | Path, actual: Path | None = None) -> Path:
        """Note a file, or a folder whose files are noted one by one."""
        path = actual or expanded(given)
        if not path.exists():
            raise InputError(f"{given} does not exist.")
        self._spellings[str(given)] = absolute(given)
        if path.is_file():
            self.files[absolute(given)] = path
        return path

    def add_source(self, file: Path) -> None:
        """Note a file of code or data, unless it is part of an installed package."""
        installed = is_installed(absolute(file)) or file.resolve().is_relative_to(PACKAGE)
        if not installed and file.resolve() != Path(sys.executable).resolve():
            self.add(file)

    def copy_to(self, folder: Path) -> dict[str, Any]:
        """Copy the files into `folder`/inputs, and say what an audit needs to put them back."""
        copies = []
        for number, (expected, actual) in enumerate(sorted(self.files.items()), 1):
            copy = Path("inputs", f"{number}-{expected.name}")
            (folder / "inputs").mkdir(exist_ok=True)
            shutil.copyfile(actual, folder / copy)
            executable = os.access(actual, os.X_OK)
            sha256 = file_digest(folder / copy)
            copies.append(
                {"path": str(expected), "copy": copy.as_posix(), "sha256": sha256, "executable": executable}
            )
        roots = [absolute(place) for place in sys.path]
        return {
            "working_folder": str(Path.cwd()),
            "inputs": copies,
            "absolute_names": {
                name: str(path) for name, path in self._spellings.items() if expanded(name).is_absolute()
            },
            "import_folders": [
                str(root)
                for root in roots
                if any(file.suffix == ".py" and file.is_relative_to(root) for file in self.files)
            ],
        }
