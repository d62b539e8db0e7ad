"""Test orders by name, with the stubs that each needs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

import pandas as pd

from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.outcome import Outcome
from paretune.problems.problem import Front, Problem

if TYPE_CHECKING:
    from paretune.problems.ordering.problem import OrderProblem

_MOST_ROWS = 200_000


def write_test_orders(job: Job, fronts: Iterable[tuple[Problem, Front]]) -> pd.DataFrame:
    """Write orders.csv for the test-order problems among these. Each point of a front is one choice."""
    rows = []
    for problem, front in fronts:
        if problem.is_test_order and front.solutions.size:
            stride = -(-front.solutions.size // _MOST_ROWS)
            for choice, (costs, order) in list(enumerate(zip(*front, strict=True), 1))[::stride]:
                total = " ".join(f"{cost:.0f}" for cost in costs)
                rows += [
                    (problem.name, choice, total, stage.position, stage.unit, ", ".join(stage.stubs))
                    for stage in cast("OrderProblem", problem).describe(order)
                ]
    table = pd.DataFrame(rows, columns=["problem", "choice", "costs", "position", "unit", "stubs"])
    if rows:
        job.table("orders", table)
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
