"""The command `front`."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from pydantic import PositiveFloat

from paretune.base.errors import InputError
from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.named_orders import show_middle_choice, write_test_orders
from paretune.jobs.machinery.outcome import Outcome
from paretune.rating.contest import fronts_table
from paretune.report.cells import counted
from paretune.report.contest import front_report
from paretune.runs.optimiser_runs import known_fronts


@dataclass(kw_only=True)
class Fronts(Outcome):
    fronts: pd.DataFrame
    orders: pd.DataFrame  # the test orders behind the points, by name


@command
def front(job: Job, problems: Any, problem_options: dict[str, Any], seconds: PositiveFloat) -> Fronts:
    """Find each problem's exact or known Pareto front."""
    chosen = job.problems(problems, problem_options)
    for problem in chosen:
        if not problem.is_test_order and not problem.known_front():
            raise InputError(f"No Pareto front is known for {problem.name}. `solve` can approximate one.")
    job.start()

    found = [
        (p, known)
        for p, known in zip(chosen, known_fronts(chosen, job.runner, seconds), strict=True)
        if known
    ]
    summary = pd.DataFrame(
        [(problem.name, len(known.front.objectives), known.proven) for problem, known in found],
        columns=["problem", "points", "proven"],
    )
    fronts = fronts_table(
        (p, "exact" if known.proven else "not proven", 1, known.front) for p, known in found
    )
    job.table("fronts", fronts := fronts.merge(summary[["problem", "proven"]]))
    orders = write_test_orders(job, [(problem, known.front) for problem, known in found])
    job.log({"points": summary.points.sum(), "proven": summary.proven.sum()})
    finding = f"Found {counted(summary.points.sum(), 'point')} on {counted(len(chosen), 'front')}."
    if (unproven := summary.problem[~summary.proven]).size:
        finding += f" Not proven within {seconds:g} s, and so only the best found: {', '.join(unproven)}."
    job.report(lambda: front_report(finding, summary, fronts, orders))
    outcome = Fronts(finding=finding, overview=summary, fronts=fronts, orders=orders)
    if len(chosen) == 1:
        show_middle_choice(outcome, orders)
    return outcome
