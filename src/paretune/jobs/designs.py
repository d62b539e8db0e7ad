"""The designs behind fronts, by name."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from paretune.core.digests import digest
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.io.paths import file_name
from paretune.rating.contest import Contest
from paretune.workspace.outcome import Outcome
from paretune.workspace.output import Output

Designs = tuple[Problem, list[object], Front]


def designs_of(contest: Contest) -> Iterator[Designs]:
    """Each problem with the rows of all its runs whose designs are known, and the run of each row."""
    for problem in (scorer.problem for scorer in contest.scorers):
        fronts = {
            run: played.front
            for run, played in contest.runs[problem.name, contest.players[0]].items()
            if played.front
            and played.front.solutions.size
            and played.front.solutions.shape[1] == len(problem.variables)
        }
        if fronts:
            runs = [run for run, front in fronts.items() for _ in front.objectives]
            yield problem, runs, Front(*map(np.vstack, zip(*fronts.values(), strict=True)))


def write_designs(output: Output, designs: Iterable[Designs]) -> dict[str, pd.DataFrame]:
    """Write designs/<problem>.csv. In the tables that are returned, a vector is a list and not text."""
    tables, taken = {}, set()
    for problem, runs, (objectives, solutions, constraints) in designs:
        values = dict(zip(problem.objective_names, problem.as_shown(objectives).T, strict=True))
        values |= zip(problem.constraint_names, constraints.T, strict=False)
        name = file_name(problem.name)
        taken.add((name := f"{name}-{digest(problem.name)[:6]}" if name.lower() in taken else name).lower())
        table = pd.DataFrame({"run": runs} | problem.variables.cells(solutions) | values)
        output.table(f"designs/{name}", table)
        is_named = problem.variables.named
        tables[problem.name] = table.assign(**problem.variables.lists(solutions)) if is_named else table
    return tables


def write_test_orders(output: Output, fronts: Iterable[tuple[Problem, Front]]) -> pd.DataFrame:
    """Write orders.csv for the test-order problems among these. Each point of a front is one choice."""
    rows = [row for problem, front in fronts for row in problem.order_rows(front)]
    table = pd.DataFrame(rows, columns=["problem", "choice", "costs", "position", "unit", "stubs"])
    if rows:
        output.table("orders", table)
    return table


def show_middle_choice(outcome: Outcome, orders: pd.DataFrame) -> None:
    """The terminal shows a whole order in place of the overview. `orders` are of one problem."""
    if orders.empty:
        return
    choices = orders.choice.unique()
    shown = orders[orders.choice == choices[len(choices) // 2]]
    stubs = [
        names if len(names) < 4 else [*names[:2], f"and {len(names) - 2} more"]
        for names in shown.stubs.str.split(", ")
    ]
    outcome.overview = shown[["position", "unit"]].assign(stubs=list(map(", ".join, stubs)))
    outcome.whole_overview = True
    outcome.finding += (
        f" Above is choice {shown.choice.iloc[0]} of {choices.max()}, with costs {shown.costs.iloc[0]}; "
        "orders.csv has them all."
    )
