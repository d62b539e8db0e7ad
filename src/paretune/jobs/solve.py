"""The command `solve`."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import pandas as pd
from pydantic import SkipValidation

from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.config import Count
from paretune.jobs.designs import (
    Fronts,
    best_designs,
    designs_of,
    fronts_by_run,
    knee_sentence,
    show_knee_order,
    write_designs,
    write_test_orders,
)
from paretune.jobs.evaluations import NONE_FEASIBLE, evaluated_by, write_evaluations, write_so_far
from paretune.jobs.job import Job
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig, check_players
from paretune.report.cells import counted, listed
from paretune.report.contest import solve_report
from paretune.report.evaluations import Evaluated, counts_table
from paretune.report.page import Report
from paretune.report.solve import unscored_report, with_evaluations, with_explorer
from paretune.runs.optimiser_runs import Player
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Solved(Outcome):
    """What `solve` returns.

    Attributes:
        fronts: Every run's front, as in fronts.csv.
        designs: By problem, each run's designs with their objectives and constraints by name.
        evaluations: By problem, every evaluation in order, where the optimiser stores them.
        indicators: Each run's values.
        progress: The same at each checkpoint.
        orders: The best test orders of all runs, by name.
    """

    fronts: pd.DataFrame
    designs: dict[str, pd.DataFrame]
    evaluations: dict[str, pd.DataFrame]
    indicators: pd.DataFrame
    progress: pd.DataFrame
    orders: pd.DataFrame


@dataclass
class SolveConfig(ScoringConfig):
    runs: Annotated[
        Count | None, key("on each problem; 15, but 1 for surrogate_rvea on a problem of your own")
    ] = None  # type: ignore[assignment]
    optimiser: Annotated[
        Optimisers,
        SkipValidation,
        key("or module:function, module:Class, or a tuning job's best.yaml, folder or run id"),
    ] = "moead"


def _paid(evaluated: Sequence[Evaluated]) -> int:
    return sum(len(own.X) for one in evaluated for own in one.runs.values())


def _write_stopped(job: Job, player: str, cause: str) -> str:
    """Write what was evaluated so far, and return the finding. That is empty if there is nothing."""
    counter = job.runner.true_evaluations
    # Until they are counted, an earlier attempt has written more evaluations than this one has seen.
    if not (counter.runs and (evaluated := evaluated_by(job.runner))):
        return ""
    spent = f"{_paid(evaluated):,} of its {counter.total:,} true evaluations"
    finding = f"This job was stopped {cause} after {spent}, so these results are not final."
    fronts = {one.problem: {run: one.front(run) for run in one.runs} for one in evaluated}
    return write_so_far(job.output, evaluated, fronts, player, "Solve (stopped)", finding, stopped=True)


def _add_failed_runs(fronts: Fronts, evaluated: Sequence[Evaluated]) -> str:
    """What a failed run paid for is still worth choosing from. Returns a sentence for the finding."""
    failed = [(one, run) for one in evaluated for run in one.runs if run not in fronts[one.problem]]
    for one, run in failed:
        fronts[one.problem] = dict(sorted((fronts[one.problem] | {run: one.front(run)}).items()))
    named = listed([f"run {run} on {one.problem.name}" for one, run in failed], 3)
    return f" The designs include those of {named}, which stopped early and went unscored." * bool(failed)


@job_command(SolveConfig)
def solve(job: Job, config: SolveConfig) -> Solved:
    """Run one optimiser, and choose among the designs that it finds.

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
    is_costly = chosen.saves_evaluations and any(problem.costly for problem in problems)
    runs = config.runs = config.runs or (1 if is_costly else ScoringConfig.runs)
    scoring = Scoring(job, config, problems, optimisers=[chosen])
    player = Player.of(chosen.label(), chosen)
    referee = scoring.open(runs * len(problems), optimiser=chosen)

    with job.if_stopped(partial(_write_stopped, job, player.name)) if is_costly else nullcontext():
        contest = referee.contest([player], problems, config.evaluations, runs, job.config.seed, "solve")
    tables = scoring.write(contest, None)
    fronts, evaluated = fronts_by_run(contest), evaluated_by(job.runner)
    unfinished = _add_failed_runs(fronts, evaluated)
    found, evaluations = list(designs_of(fronts)), write_evaluations(job.output, evaluated)
    orders = write_test_orders(job.output, [(problem, rows) for problem, _, rows in found])
    designs = write_designs(job.output, found)
    job.output.log(scoring.mean_indicators(tables.indicators, player.name))
    medians = (
        tables.indicators.groupby("problem", sort=False)[[*contest.indicator_names, "points"]]
        .median()
        .reset_index()
    )
    finding = f"{player.name} made {counted(runs, 'run')} on {counted(len(problems), 'problem')}"
    finding += f", with {counted(_paid(evaluated), 'true evaluation')}." if is_costly else "."
    best = list(best_designs(fronts, found))
    only = best[0] if len(best) == len(problems) == 1 else None
    finding += knee_sentence(only) if only and orders.empty else ""
    # One run on a simulator has nothing to be measured against, and needs no excuse for that.
    is_scored = not is_costly or runs > 1 or medians[contest.indicator_names].notna().any(axis=None)
    finding += unfinished + (tables.caveats if is_scored else "" if best else NONE_FEASIBLE)

    def report() -> Report:
        if not is_scored:
            return unscored_report("Solve", finding, evaluated, best, tables.fronts, tables.references)
        scored = scoring.with_progress(solve_report(finding, medians, tables, orders))
        return with_explorer(with_evaluations(scored, evaluated), best)

    job.output.report(report)
    outcome = Solved(
        finding=finding,
        overview=medians if is_scored else counts_table(evaluated),
        fronts=tables.fronts,
        indicators=tables.indicators,
        progress=scoring.progress,
        orders=orders,
        designs=designs,
        evaluations=evaluations,
    )
    if only and len(orders):
        show_knee_order(outcome, only.problem, only.front)
    return outcome
