"""The command `store`."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd

from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.core.variables import Variables
from paretune.io.paths import expanded, file_name
from paretune.io.tables import write_table
from paretune.jobs.command import command
from paretune.jobs.config import Config, File, JobConfig
from paretune.runs.journal import has_succeeded
from paretune.runs.store import RunStore
from paretune.workspace.outcome import Outcome


@dataclass
class StoreConfig(Config):
    store: Annotated[File, key("the folder of the store")] = JobConfig.store
    prune: Annotated[
        float | None,
        key(
            "delete the runs stored more than this many days ago; 0 for all. Costly evaluations stay",
            ge=0,
            strict=True,
        ),
    ] = None
    export: Annotated[File | None, key("a folder for the costly evaluations, as one table per problem")] = (
        None
    )


def _evaluations_table(runs: RunStore, series: str) -> pd.DataFrame:
    evaluations, columns = list(filter(has_succeeded, runs.kept(series))), runs.columns(series)
    if not evaluations:
        return pd.DataFrame()
    X, F, violation = (
        np.array([one[part] for one in evaluations]) for part in ("point", "objectives", "violation")
    )
    variables = (
        Variables.of(columns["variables"]) if "variables" in columns else Variables.box(0, 0, X.shape[1])
    )
    objectives = columns.get("objectives") or [f"f{number + 1}" for number in range(F.shape[1])]
    table = variables.cells(X) | dict(zip(objectives, F.T, strict=True))
    if all("constraints" in one for one in evaluations):
        table |= zip(
            columns.get("constraints", ()),
            np.transpose([one["constraints"] for one in evaluations]),
            strict=False,
        )
    return pd.DataFrame(table | {"violation": violation})


def _export(runs: RunStore, names: list[str], folder: Path) -> None:
    files = {name: folder / f"{file_name(name)}.csv" for name in names}
    if taken := [file for file in files.values() if file.exists()]:
        raise InputError(f"{taken[0]} exists already. Export to another folder.")
    for name, file in files.items():
        write_table(_evaluations_table(runs, name), file)


@command(StoreConfig)
def store(config: StoreConfig) -> Outcome:
    """Show the size of the store, prune its runs, or export costly evaluations."""
    folder, prune, export = expanded(config.store), config.prune, config.export
    if not (folder / "runs.db").exists():
        raise InputError(f"store={config.store} holds no runs. Name the store of an earlier job.")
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
