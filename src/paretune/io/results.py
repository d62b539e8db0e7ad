"""Fronts that were made elsewhere, or by an earlier job."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from paretune.core.digests import file_digest
from paretune.core.errors import InputError
from paretune.io.mappings import read_mapping
from paretune.io.paths import natural_order
from paretune.io.result_folders import read_folder
from paretune.io.result_tables import Columns, Result, Results, read_results_table
from paretune.io.tables import labels, read_table

Note = Callable[[Path], Path]


def _with_job_files(results: Results, fronts: Path, note: Note) -> Results:
    """A job's fronts.csv is read with its frames and, unless it was edited, with its list of runs."""
    digests = read_mapping(note(fronts.with_name("digests.json")))
    is_unchanged = digests.get(fronts.name) == file_digest(fronts)
    frames: dict[str, Any] = read_mapping(note(fronts.with_name("frame.json")))
    for name, frame in list(frames["problems"].items()):
        corners = enumerate(zip(frame["near"], frame["far"], strict=True))
        results.maximised.setdefault(name, tuple(index for index, (near, far) in corners if near > far))
        if not is_unchanged and frame.get("found", True):  # Other fronts would have given another frame.
            del frames["problems"][name]
    if not is_unchanged:
        return results._replace(frames=frames)
    listed = read_table(note(fronts.with_name("indicators.csv")), lambda names: "status" in names, "status")
    columns = (labels(listed, key) for key in ("problem", "player", "run", "status"))
    found = {run[:3]: run for run in results.runs}
    runs = [found.get(row[:3]) or Result.without_front(*row) for row in zip(*columns, strict=True)]
    return results._replace(runs=runs, frames=frames)


def _check(runs: list[Result], path: Path) -> None:
    widths: dict[str, int] = {}
    seen = set()
    for run in runs:
        where = f"{path}: run {run.run} of {run.player} on {run.problem}"
        if run.objectives and widths.setdefault(run.problem, run.objectives) != run.objectives:
            raise InputError(
                f"{where} has {run.objectives} objectives, and others have {widths[run.problem]}."
            )
        if run[:3] in seen:
            raise InputError(f"{where} is there twice. Remove or rename one of the files.")
        seen.add(run[:3])
    if runs and not widths:
        raise InputError(f"{path} holds no fronts: each of its runs failed or has only infeasible points.")
    if not runs:
        raise InputError(f"{path} holds no fronts. Lay it out as player/problem/FILE, with one run per file.")


def read_results(path: Path, note: Note, columns: Columns | None = None) -> Results:
    """The runs in a table or a folder, in the order of their job or else of their names.

    `note` is told of each file that is read, and `columns` gives the headers that are not the usual ones.
    """
    table = path / "fronts.csv" if path.is_dir() else path
    is_of_job = table.name == "fronts.csv" and all(
        table.with_name(name).is_file()
        for name in (table.name, "digests.json", "frame.json", "indicators.csv")
    )
    if path.is_dir() and not is_of_job and (path / "digests.json").is_file():
        if (path / "evaluations").is_dir():
            raise InputError(f"{path} holds a search that has not finished, so it cannot be ranked.")
        raise InputError(
            f"{path} is the folder of a job without a fronts.csv. Give the results that it read."
        )
    if path.is_dir() and not is_of_job:
        results = read_folder(path, note, columns or Columns())
    else:
        results = read_results_table(note(table), columns or Columns())
    order = {name: natural_order(name) for name in {name for run in results.runs for name in run[:3]}}
    results.runs.sort(key=lambda run: [order[name] for name in run[:3]])
    results = _with_job_files(results, table, note) if is_of_job else results
    _check(results.runs, path)
    return results
