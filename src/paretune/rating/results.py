"""Reading fronts that were produced elsewhere."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.base.files import files_in, natural_order, read_text
from paretune.base.tables import cell_error, labels, numbered, numbers, read_table

_KEYS = ["problem", "player", "run"]
_OTHER_NAMES = {"algorithm": "player", "instance": "problem", "seed": "run"}
_NOT_FRONTS = re.compile(r"VAR|TIME|README|(BEST|MEDIAN)_.*", re.IGNORECASE)


class Result(NamedTuple):
    problem: str
    player: str
    run: str
    points: Floats


def _objectives(table: pd.DataFrame, rows: np.ndarray, values: Floats, columns: list[str]) -> int:
    """How many objectives these rows of one problem have. Problems with fewer leave the last cells empty."""
    filled = ~np.isnan(values[rows])
    count = max(2, int(np.flatnonzero(filled.any(axis=0)).max(initial=0)) + 1)
    if not filled[:, :count].all():
        column = int(np.argmin(filled.all(axis=0)))
        gaps = pd.Series(~filled[:, column], table.index[rows])
        raise cell_error(table, columns[column], gaps, f"This problem needs {count} numbers in every row.")
    return count


def _from_table(path: Path) -> Iterator[Result]:
    def is_header(names: list[str]) -> bool:
        return (
            set(_KEYS) <= {_OTHER_NAMES.get(name, name) for name in names} and len(numbered(names, "f")) > 1
        )

    table = read_table(path, is_header, "problem, player, run, f1, f2 and so on", skip=["solution"])
    table = table.rename(columns={other: key for other, key in _OTHER_NAMES.items() if key not in table})
    columns = numbered(list(table), "f")
    values = numbers(table, columns, missing=True)
    pyarrow.default_memory_pool().release_unused()
    keys = pd.DataFrame({key: labels(table, key, numeric=key == "run") for key in _KEYS})
    for key in _KEYS[:2]:
        spellings = pd.Series(keys[key].cat.categories)
        folded = spellings.str.normalize("NFKC").str.casefold().str.rstrip(".")
        if (alike := spellings[folded.duplicated(keep=False)]).size:
            raise InputError(
                f"{path} has each of {alike.tolist()} as a {key}. Spell it one way, or rename one."
            )
    by_problem = keys.groupby("problem", observed=True).indices
    counts = {problem: _objectives(table, rows, values, columns) for problem, rows in by_problem.items()}
    del table
    pyarrow.default_memory_pool().release_unused()
    for (problem, player, run), rows in keys.groupby(_KEYS, observed=True).indices.items():
        yield Result(problem, player, run, values[rows, : counts[problem]])


def read_point_sets(path: Path) -> list[Floats]:
    """Rows of numbers, with empty lines or comments between sets, as moocore and jMetal write them."""
    sets: list[list[list[float]]] = [[]]
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = line.partition("#")[0].strip().strip(",;")
        # Beside another separator, a comma with digits on both sides is a decimal mark.
        if re.search(r"\d[\s;]+[-+\d]", line) and "." not in line:
            line = re.sub(r"(?<=\d),(?=\d)", ".", line)
        try:
            row = [float(word.strip('"')) for word in re.split(r"[\s,;]+", line) if word]
        except ValueError:
            if any(sets) or re.match(r"[-+.]?\d", line):
                raise InputError(f"{path}, line {number}: '{line[:60]}' is not a row of numbers.") from None
            continue  # a title or a header
        if not row:
            sets.append([])
        elif (
            len(row) < 2 or not np.isfinite(row).all() or len(row) != len(next(filter(None, sets), [row])[0])
        ):
            raise InputError(f"{path}, line {number}: each row needs the same two or more finite objectives.")
        else:
            sets[-1].append(row)
    if not any(sets):
        raise InputError(f"{path} holds no rows of numbers.")
    return [np.array(rows) for rows in sets if rows]


def _from_folder(folder: Path, note: Callable[[Path], Path]) -> Iterator[Result]:
    """player/problem/FILE holds one run. player/problem.EXT, or player.EXT for one problem, holds several."""
    files = [
        file
        for file in files_in(folder, "**/*")
        if not _NOT_FRONTS.fullmatch(re.sub(r"[\d.].*", "", file.name))
    ]
    if jmetal := [file for file in files if file.name.upper().startswith("FUN")]:
        files = jmetal
    for file in files:
        *above, last = file.relative_to(folder).parts
        sets = read_point_sets(note(file))
        if len(above) > 1 or (
            above and (jmetal or re.fullmatch(r"(run|seed)?[_-]?\d+", file.stem, re.IGNORECASE))
        ):
            player, problem = above[-2:] if len(above) > 1 else (above[0], folder.resolve().name)
            yield Result(problem, player, last, np.vstack(sets))
        else:
            player, problem = (above[0], file.stem) if above else (file.stem, folder.resolve().name)
            yield from (Result(problem, player, str(run), points) for run, points in enumerate(sets, 1))


def read_results(path: Path, note: Callable[[Path], Path]) -> list[Result]:
    """The runs in a table or a folder, in an order that their names alone decide."""
    results = list(_from_folder(path, note) if path.is_dir() else _from_table(path))
    if not results:
        raise InputError(f"{path} holds no fronts. Lay it out as player/problem/FILE, with one run per file.")
    widths: dict[str, int] = {}
    seen = set()
    for result in results:
        where = f"{path}: run {result.run} of {result.player} on {result.problem}"
        if widths.setdefault(result.problem, result.points.shape[1]) != result.points.shape[1]:
            raise InputError(
                f"{where} has {result.points.shape[1]} objectives, and others have {widths[result.problem]}."
            )
        if result[:3] in seen:
            raise InputError(f"{where} is there twice. Remove or rename one of the files.")
        seen.add(result[:3])
    order = {name: natural_order(name) for name in {name for key in seen for name in key}}
    return sorted(results, key=lambda result: [order[name] for name in result[:3]])
