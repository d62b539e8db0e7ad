"""The command `solve`."""

from dataclasses import dataclass
from typing import Annotated

import pandas as pd
from pydantic import SkipValidation

from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.designs import (
    best_designs,
    designs_of,
    knee_sentence,
    show_knee_order,
    write_designs,
    write_test_orders,
)
from paretune.jobs.job import Job
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig, check_players
from paretune.report.cells import counted
from paretune.report.contest import solve_report
from paretune.report.solve import with_explorer
from paretune.runs.optimiser_runs import Player
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Solved(Outcome):
    """What `solve` returns.

    Attributes:
        fronts: Every run's front, as in fronts.csv.
        designs: By problem, each run's designs with their objectives and constraints by name.
        indicators: Each run's values.
        progress: The same at each checkpoint.
        orders: The best test orders of all runs, by name.
    """

    fronts: pd.DataFrame
    designs: dict[str, pd.DataFrame]
    indicators: pd.DataFrame
    progress: pd.DataFrame
    orders: pd.DataFrame


@dataclass
class SolveConfig(ScoringConfig):
    optimiser: Annotated[
        Optimisers,
        SkipValidation,
        key("or module:function, module:Class, or a tuning job's best.yaml, folder or run id"),
    ] = "moead"


@job_command(SolveConfig)
def solve(job: Job, config: SolveConfig) -> Solved:
    """Run one optimiser several times.

    Examples:
        >>> def pipe(width, metal):
        ...     return {"cost": width * {"iron": 1, "steel": 3}[metal], "flow": width**2}
        >>> variables = {"width": [1.0, 4.0], "metal": ["iron", "steel"]}
        >>> options = {"variables": variables, "objectives": ["cost", "flow"], "maximise": ["flow"]}
        >>> list(solve(pipe, evaluations=1000, runs=2, problem_options=options).designs["pipe"])
        ['run', 'width', 'metal', 'cost', 'flow']
    """
    chosen = job.resolver.optimiser(config.optimiser)
    problems = job.resolver.problems(config.problems, config.problem_options, [chosen])
    check_players([chosen], problems, config.evaluations)
    scoring = Scoring(job, config, problems, optimisers=[chosen])
    player = Player.of(chosen.label(), chosen)
    referee = scoring.open(config.runs * len(problems), optimiser=chosen)

    contest = referee.contest([player], problems, config.evaluations, config.runs, job.config.seed, "solve")
    tables = scoring.write(contest, None)
    found = list(designs_of(contest))
    orders = write_test_orders(job.output, [(problem, rows) for problem, _, rows in found])
    designs = write_designs(job.output, found)
    job.output.log(scoring.mean_indicators(tables.indicators, player.name))
    medians = (
        tables.indicators.groupby("problem", sort=False)[[*contest.indicator_names, "points"]]
        .median()
        .reset_index()
    )
    finding = f"{player.name} made {counted(config.runs, 'run')} on {counted(len(problems), 'problem')}."
    best = list(best_designs(contest, found))
    only = best[0] if len(best) == len(problems) == 1 else None
    finding += knee_sentence(only) if only and orders.empty else ""
    finding += tables.caveats
    job.output.report(
        lambda: with_explorer(scoring.with_progress(solve_report(finding, medians, tables, orders)), best)
    )
    outcome = Solved(
        finding=finding,
        overview=medians,
        fronts=tables.fronts,
        indicators=tables.indicators,
        progress=scoring.progress,
        orders=orders,
        designs=designs,
    )
    if only and len(orders):
        show_knee_order(outcome, only.problem, only.front)
    return outcome
