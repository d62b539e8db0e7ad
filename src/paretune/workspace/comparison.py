"""How a logged job differs from its digests, from this machine, and from its repeat."""

import json
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from paretune.core.digests import file_digest
from paretune.io.mappings import read_mapping
from paretune.workspace.folder import DIGESTS, digests_of

_NOT_RESULTS = {"config.yaml", "failures.csv"}
_CHANGING_COLUMNS = {"runs.csv": "key", "models.csv": "model_uri"}


def altered_files(logged: Path, digest_of_digests: str | None) -> list[str]:
    """The files that were changed or removed since the job logged them."""
    if not (logged / DIGESTS).is_file() or file_digest(logged / DIGESTS) != digest_of_digests:
        return [DIGESTS]
    found = digests_of(logged)
    return [
        name
        for name, digest in json.loads((logged / DIGESTS).read_bytes()).items()
        if found.get(name) != digest
    ]


def environment_differences(then: dict[str, Any], now: dict[str, Any]) -> dict[str, dict[str, Any]]:
    before, after = ({**side, **side["packages"], "packages": None} for side in (then, now))
    keys = sorted(before.keys() | after.keys())
    return {
        key: {"logged": before.get(key), "now": after.get(key)}
        for key in keys
        if before.get(key) != after.get(key)
    }


def _lines(path: Path, mirror: Path) -> list[str]:
    if not path.exists():
        return []
    if path.parent.name == "evaluations":  # Its last column quotes errors, which may hold times and paths.
        return pd.read_csv(path, dtype=str, na_filter=False).iloc[:, :-1].to_csv(index=False).splitlines()
    if path.name in _CHANGING_COLUMNS:
        table = pd.read_csv(path, dtype=str).drop(columns=_CHANGING_COLUMNS[path.name])
        return table.to_csv(index=False).splitlines()
    if path.name == "best.yaml":
        # A command in it names the repeat's copies of its files, in other line breaks.
        return [f"{key}: {value}".replace(str(mirror), "") for key, value in read_mapping(path).items()]
    return path.read_text(encoding="utf-8").splitlines()


def result_files(*folders: Path) -> list[str]:
    names = {path.relative_to(folder).as_posix() for folder in folders for path in folder.rglob("*")}
    results = (
        name for name in names - _NOT_RESULTS if name.endswith((".csv", ".yaml", ".txt", "frame.json"))
    )
    # A run that differs is the cause, and the other tables are its effects.
    return sorted(
        (name for name in results if not name.startswith("inputs/")),
        key=lambda name: (name != "runs.csv", name),
    )


def first_difference(logged: Path, repeated: Path, name: str, mirror: Path) -> dict[str, Any] | None:
    for number, (before, after) in enumerate(
        zip_longest(_lines(logged / name, mirror), _lines(repeated / name, mirror)), 1
    ):
        if before != after:
            return {
                "file": name,
                "line": number,
                "logged": before and before[:500],
                "repeated": after and after[:500],
            }
    return None
