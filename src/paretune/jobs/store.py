"""The command `store`."""

import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from paretune.base.errors import InputError
from paretune.base.settings import conf
from paretune.io.paths import expanded
from paretune.io.tables import write_table
from paretune.jobs.machinery.outcome import Outcome
from paretune.runs.store import RunStore

_DEFAULTS = conf("", "store")


def _export(runs: RunStore, names: list[str], folder: Path) -> None:
    files = {name: folder / f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)}.csv" for name in names}
    if taken := [file for file in files.values() if file.exists()]:
        raise InputError(f"{taken[0]} exists already. Export to another folder.")
    for name, file in files.items():
        evaluations = [one for one in runs.kept(name) if one]  # An empty one failed.
        parts = [
            pd.DataFrame(np.array([one[key] for one in evaluations])).rename(
                columns=lambda i, x=letter: f"{x}{i + 1}"
            )
            for key, letter in (("point", "x"), ("objectives", "f"))
        ]
        write_table(
            pd.concat(parts, axis=1).assign(violation=[float(one["violation"]) for one in evaluations]), file
        )


def store(
    store: str | Path = _DEFAULTS["store"],
    prune: float | None = _DEFAULTS["prune"],
    export: str | Path | None = _DEFAULTS["export"],
) -> Outcome:
    """Show what the store holds.

    `prune` deletes runs older than so many days; `export` writes costly evaluations.
    """
    folder = expanded(store)
    if not (folder / "runs.db").exists():
        raise InputError(f"store={store} holds no runs. Name the store of an earlier job.")
    if prune is not None and (type(prune) not in (int, float) or prune < 0):
        raise InputError(f"prune={prune} must be a number of days, or 0 for all runs.")
    with closing(RunStore(folder)) as runs:
        done = "" if prune is None else f"Deleted {runs.prune(prune)} stored runs. "
        contents = runs.contents()
        if export:
            _export(runs, kept := [name for name, *_ in contents if name], expanded(export))
            done += f"Wrote {len(kept)} tables of evaluations to {export}. "
    rows = [
        (f"evaluations of {name}" if name else "runs", count, size / 1e6) for name, count, size in contents
    ]
    total = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    finding = f"{done}The store takes {total / 1e6:.1f} MB, with MLflow's database and artifacts."
    return Outcome(finding=finding, overview=pd.DataFrame(rows, columns=["content", "count", "megabytes"]))
