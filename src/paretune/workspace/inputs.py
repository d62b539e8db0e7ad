"""The files that a job reads, of which it keeps a copy."""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paretune.core.digests import file_digest
from paretune.core.errors import InputError
from paretune.external.modules import is_installed
from paretune.io.paths import expanded
from paretune.io.text import read_text
from paretune.workspace.provenance import git_ignored

_HOLDS_SECRETS = re.compile(r".*\.(env|envrc|netrc|pgpass|pem|key)|\.env\..*", re.IGNORECASE)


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
        if not is_installed(absolute(file)) and file.resolve() != Path(sys.executable).resolve():
            self.add(file)

    def _withheld(self, config: str) -> set[Path]:
        """The files that git ignores, unless the settings name them or an ignored folder of theirs.

        Naming one such as .env does not make it any less secret.
        """
        ignored = git_ignored({place for file in self.files for place in (file, *file.parents)})
        described = (
            actual
            for file, actual in self.files.items()
            if file.suffix in (".yaml", ".yml") and file.name in config
        )
        settings = "\n".join([config, *map(read_text, described)]) if ignored else ""

        def is_named(path: Path) -> bool:
            module = (
                rf"|{re.escape(path.stem)}:\w|-m {re.escape(path.stem)}\b" if path.suffix == ".py" else ""
            )
            return bool(re.search(rf"(?<![\w-])(?:{re.escape(path.name)}(?![\w.-]){module})", settings))

        named = set(filter(is_named, ignored))
        return {
            file
            for file in ignored & self.files.keys()
            if _HOLDS_SECRETS.fullmatch(file.name) or named.isdisjoint((file, *file.parents))
        }

    def copy_to(self, folder: Path, config: Mapping[str, Any]) -> dict[str, Any]:
        """Copy the files into `folder`/inputs, and say what an audit needs to put them back."""
        copies, withheld = [], self._withheld(str(config))
        for number, (expected, actual) in enumerate(sorted(self.files.items()), 1):
            copy = None if expected in withheld else f"inputs/{number}-{expected.name}"
            if copy:
                (folder / "inputs").mkdir(exist_ok=True)
                shutil.copyfile(actual, folder / copy)
            sha256, executable = file_digest(folder / copy if copy else actual), os.access(actual, os.X_OK)
            copies.append({"path": str(expected), "copy": copy, "sha256": sha256, "executable": executable})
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
