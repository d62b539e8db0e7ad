"""The designs of a front as data for the page, where explorer.js lets a reader choose among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paretune.core.arrays import Array
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.thinning import thinned_rows
from paretune.indicators.knee import Knee
from paretune.problems.ordering.problem import OrderProblem

MOST_PROBLEMS = 100
MOST_DESIGNS = 2000  # per problem
MOST_COLUMNS = 1000  # of variables, and again of constraints
MOST_VALUES = 300_000  # on a page, which is 6 MB
_FEWEST_DESIGNS = 64  # enough for both ends of 30 objectives


class BestDesigns(NamedTuple):
    """The non-dominated designs of all a problem's runs.

    Attributes:
        front: Their values. Design n is its row n - 1, and is also choice n of orders.csv.
        runs: The run that found each.
        file: The table that holds them all, if their variables are known.
        lines: Each one's line in that file.
    """

    problem: Problem
    front: Front
    knee: Knee
    runs: Array
    file: str
    lines: Array


@dataclass(frozen=True)
class Explorer:
    """Stands in a section for the fronts that can be explored. A page has at most one."""

    problems: Sequence[BestDesigns]


def plotly_script() -> str:
    """Read as a file, since none of plotly's Python is needed."""
    file = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return Path(str(file)).read_text(encoding="utf-8")


def _column(name: str, role: str, values: Array, **more: Any) -> dict[str, Any]:
    """JSON has no infinity, so that becomes the largest number. A missing value becomes null."""
    numbers = np.nan_to_num(values.astype(float), nan=np.nan) + 0.0
    listed = [
        None if value != value else int(value) if _is_whole(value) else value for value in numbers.tolist()
    ]
    return {"name": name, "role": role, "values": listed} | more


def _is_whole(value: float) -> bool:
    return value.is_integer() and abs(value) < 2**53


def _variable_columns(problem: Problem, X: Array) -> Iterator[dict[str, Any]]:
    """A column for each number of a design, but one for a whole permutation."""
    if not problem.variables.named:
        for name, values in zip(problem.variables.names, X.T, strict=True):
            yield _column(name, "variable", values)
    for variable, own in problem.variables.named:
        if variable.type == "permutation":
            items = problem.system.names if isinstance(problem, OrderProblem) else range(variable.size or 0)
            orders = X[:, own][:, :MOST_COLUMNS].astype(int).tolist()
            yield {"name": variable.name, "role": "variable", "values": orders, "items": list(items)}
            continue
        levels = [False, True] if variable.type == "binary" else variable.values
        for at, values in enumerate(X[:, own].T):
            name = f"{variable.name}[{at}]" if variable.size else variable.name
            yield _column(
                name, "variable", values, log=variable.log, levels=levels and list(map(str, levels))
            )


def _problem_data(best: BestDesigns, most_values: int) -> dict[str, Any]:
    problem, (F, X, G) = best.problem, best.front
    width = F.shape[1] + min(X.shape[1], MOST_COLUMNS) + min(G.shape[1], MOST_COLUMNS)
    count = min(max(most_values // width, _FEWEST_DESIGNS), MOST_DESIGNS)
    rows = np.union1d(thinned_rows(F, count - 1), best.knee.row) if len(F) > count else np.arange(len(F))
    names = problem.objective_names or [f"f{at + 1}" for at in range(F.shape[1])]
    objectives = [
        _column(name, "objective", values, maximised=at in problem.maximised)
        for at, (name, values) in enumerate(zip(names, problem.as_shown(F[rows]).T, strict=True))
    ]
    margins = [
        _column(name, "margin", -values)
        for name, values in zip(problem.constraint_names[:MOST_COLUMNS], G[rows].T, strict=False)
    ]
    variables = list(islice(_variable_columns(problem, X[rows]), MOST_COLUMNS)) if X.size else []
    notes = {
        f"These are {len(rows)} of the {len(F)} designs, evenly spread.": len(rows) < len(F),
        f"Only the first {MOST_COLUMNS} variables are shown.": X.shape[1] > MOST_COLUMNS,
        f"Only the first {MOST_COLUMNS} constraints are shown.": G.shape[1] > MOST_COLUMNS,
        "The optimiser gave no variables.": not X.size,
        "This front does not bulge, so the knee is its most balanced design.": not best.knee.bulges,
    }
    return {
        "name": problem.name,
        "note": " ".join(note for note, holds in notes.items() if holds),
        "file": best.file,
        "numbers": (rows + 1).tolist(),
        "runs": best.runs[rows].tolist(),
        "lines": best.lines[rows].tolist(),
        "knee": int(np.searchsorted(rows, best.knee.row)),
        "columns": [*objectives, *margins, *variables],
    }


def explorer_data(explorer: Explorer) -> list[dict[str, Any]]:
    """What explorer.js reads, within the limits of a page."""
    shown = explorer.problems[:MOST_PROBLEMS]
    return [_problem_data(best, MOST_VALUES // len(shown)) for best in shown]
