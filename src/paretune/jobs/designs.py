"""The designs behind fronts, by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.indicators.knee import knee_of
from paretune.io.paths import file_stems
from paretune.rating.contest import Contest
from paretune.report.cells import cell_text
from paretune.report.explorer import BestDesigns
from paretune.workspace.outcome import Outcome
from paretune.workspace.output import Output

Designs = tuple[Problem, list[object], Front]
Fronts = dict[Problem, dict[Any, Front]]  # by run
_ORDER_COLUMNS = ["problem", "choice", "costs", "position", "unit", "stubs"]


def fronts_by_run(contest: Contest) -> Fronts:
    """Those of its first player, without its failed runs."""
    runs = {one.problem: contest.runs[one.problem.name, contest.players[0]] for one in contest.scorers}
    return {
        problem: {run: played.front for run, played in own.items() if played.front}
        for problem, own in runs.items()
    }


def _stacked(fronts: Mapping[object, Front]) -> tuple[list[object], Front]:
    runs = [run for run, front in fronts.items() for _ in front.objectives]
    return runs, Front(*map(np.vstack, zip(*fronts.values(), strict=True)))


def designs_of(every: Fronts) -> Iterator[Designs]:
    """Each problem with the rows of all its runs whose designs are known, and the run of each row."""
    for problem, own in every.items():
        fronts = {
            run: front
            for run, front in own.items()
            if front.solutions.size and front.solutions.shape[1] == len(problem.variables)
        }
        if fronts:
            yield problem, *_stacked(fronts)


def _design_files(designs: Sequence[Designs]) -> dict[str, str]:
    names = [problem.name for problem, _, _ in designs]
    return {name: f"designs/{stem}" for name, stem in zip(names, file_stems(names), strict=True)}


def write_designs(output: Output, designs: Sequence[Designs]) -> dict[str, pd.DataFrame]:
    """Write designs/<problem>.csv. In the tables that are returned, a vector is a list and not text."""
    tables, files = {}, _design_files(designs)
    for problem, runs, (objectives, solutions, constraints) in designs:
        values = dict(zip(problem.objective_names, problem.as_shown(objectives).T, strict=True))
        values |= zip(problem.constraint_names, constraints.T, strict=False)
        table = pd.DataFrame({"run": runs} | problem.variables.cells(solutions) | values)
        output.table(files[problem.name], table)
        is_named = problem.variables.named
        tables[problem.name] = table.assign(**problem.variables.lists(solutions)) if is_named else table
    return tables


def best_designs(every: Fronts, designs: Sequence[Designs]) -> Iterator[BestDesigns]:
    """Each problem's front over all runs. Where no run gave its designs, it has only objectives."""
    known, files = {one[0].name: one[1:] for one in designs}, _design_files(designs)
    for problem, own in every.items():
        if problem.name in known:
            runs, found = known[problem.name]
        elif fronts := {
            run: Front.of(front.objectives) for run, front in own.items() if front.objectives.size
        }:
            runs, found = _stacked(fronts)
        else:
            continue
        rows = Front.of(found.objectives, np.arange(len(runs))).solutions
        front = Front(*(part[rows] for part in found))
        file = f"{files[problem.name]}.csv" if problem.name in files else ""
        yield BestDesigns(problem, front, knee_of(front.objectives), np.array(runs)[rows], file, rows + 2)


def write_test_orders(output: Output, fronts: Iterable[tuple[Problem, Front]]) -> pd.DataFrame:
    """Write orders.csv for the test-order problems among these. Each point of a front is one choice."""
    rows = [row for problem, front in fronts for row in problem.order_rows(front)]
    table = pd.DataFrame(rows, columns=_ORDER_COLUMNS)
    if rows:
        output.table("orders", table)
    return table


def knee_sentence(best: BestDesigns) -> str:
    """For the finding of a job with one problem."""
    problem, row, count = best.problem, best.knee.row, len(best.front.objectives)
    values = zip(problem.objective_names, problem.as_shown(best.front.objectives[row]), strict=False)
    which = "The knee" if best.knee.bulges else "The most balanced"
    which = f"{which} of its {count} best designs" if count > 1 else "Its one best design"
    has = f" has {_some([f'{name}={cell_text(value)}' for name, value in values], 6)}"
    place = f", and is on line {best.lines[row]} of {best.file}" if best.file else ""
    return f" {which}{has}{place}." if problem.objective_names else ""


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(
        names if len(names) <= most else [*names[: most - 1], f"and {len(names) - most + 1} more"]
    )


def show_knee_order(outcome: Outcome, problem: Problem, front: Front) -> None:
    """For a test order, the terminal shows the whole order at the front's knee in place of the overview."""
    row = knee_of(front.objectives).row
    shown = pd.DataFrame(problem.order_rows(Front(*(part[[row]] for part in front))), columns=_ORDER_COLUMNS)
    if shown.empty:
        return
    stubs = [_some(names, 3) for names in shown.stubs.str.split(", ")]
    outcome.overview = shown[["position", "unit"]].assign(stubs=stubs)
    outcome.whole_overview = True
    outcome.finding += (
        f" Above is choice {row + 1} of {len(front.objectives)}, at the knee, with costs {shown.costs[0]}; "
        "orders.csv has them all."
    )
