"""The command `front`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

import pandas as pd

from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.config import JobConfig, Problems
from paretune.jobs.designs import show_knee_order, write_test_orders
from paretune.jobs.job import Job
from paretune.rating.contest import fronts_table
from paretune.report.cells import counted
from paretune.report.contest import front_report
from paretune.runs.optimiser_runs import known_fronts
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Fronts(Outcome):
    fronts: pd.DataFrame
    orders: pd.DataFrame  # the test orders behind the points, by name


@dataclass
class FrontConfig(JobConfig):
    problems: Annotated[
        Problems, key("names, sets (bundled, published), files, folders or module:object")
    ] = "bundled"
    problem_options: Annotated[Mapping[str, Any], key("for all of them, such as objectives")] = field(
        default_factory=dict
    )
    seconds: Annotated[float, key("per problem; a front that is not proven by then is marked so", gt=0)] = 60


@job_command(FrontConfig)
def front(job: Job, config: FrontConfig) -> Fronts:
    """Find the exact or known Pareto front.

    Examples:
        >>> front("zdt1").fronts.f1.between(0, 1).all().item()
        True
    """
    chosen = job.resolver.problems(config.problems, config.problem_options)
    for problem in chosen:
        if not problem.has_known_front():
            raise InputError(f"No Pareto front is known for {problem.name}. `solve` can approximate one.")
    job.start()

    found = [
        (p, known)
        for p, known in zip(chosen, known_fronts(chosen, job.runner, config.seconds), strict=True)
        if known
    ]
    summary = pd.DataFrame(
        [(problem.name, len(known.front.objectives), known.proven) for problem, known in found],
        columns=["problem", "points", "proven"],
    )
    fronts = fronts_table(
        (p, "exact" if known.proven else "not proven", 1, known.front) for p, known in found
    )
    job.output.table("fronts", fronts := fronts.merge(summary[["problem", "proven"]]))
    orders = write_test_orders(job.output, [(problem, known.front) for problem, known in found])
    job.output.log({"points": summary.points.sum(), "proven": summary.proven.sum()})
    finding = f"Found {counted(summary.points.sum(), 'point')} on {counted(len(chosen), 'front')}."
    if (unproven := summary.problem[~summary.proven]).size:
        finding += (
            f" Not proven within {config.seconds:g} s, and so only the best found: {', '.join(unproven)}."
        )
    job.output.report(lambda: front_report(finding, summary, fronts, orders, chosen))
    outcome = Fronts(finding=finding, overview=summary, fronts=fronts, orders=orders)
    if len(chosen) == 1 and len(orders):
        show_knee_order(outcome, chosen[0], found[0][1].front)
    return outcome
