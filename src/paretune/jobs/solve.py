"""The command `solve`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.named_orders import show_middle_choice, write_test_orders
from paretune.jobs.machinery.outcome import Outcome
from paretune.jobs.machinery.scoring import Scored, Scoring, check_players
from paretune.problems.problem import Front, Problem
from paretune.rating.contest import Contest
from paretune.report.cells import counted
from paretune.report.contest import solve_report
from paretune.runs.optimiser_runs import Player


@dataclass(kw_only=True)
class Solved(Outcome):
    fronts: pd.DataFrame
    indicators: pd.DataFrame
    orders: pd.DataFrame  # the best test orders of all runs, by name


def _best_of_all_runs(contest: Contest) -> list[tuple[Problem, Front]]:
    best = []
    for scorer in contest.scorers:
        runs = contest.runs[scorer.problem.name, contest.players[0]].values()
        fronts = [run.front for run in runs if run.front and run.front.solutions.size]
        if scorer.problem.is_test_order and fronts:
            best.append((scorer.problem, Front.of(*map(np.vstack, zip(*fronts, strict=True)))))
    return best


@command
def solve(job: Job, keys: Scored, optimiser: Any) -> Solved:
    """Run one optimiser several times on each problem, and score its fronts."""
    chosen = job.optimiser(optimiser)
    problems = job.problems(keys.problems, keys.problem_options, [chosen])
    check_players([chosen], problems, keys.evaluations)
    scoring = Scoring(job, keys, problems)
    player = Player.of(chosen.label(), chosen)
    referee = scoring.open(keys.runs * len(problems))

    contest = referee.contest([player], problems, keys.evaluations, keys.runs, job.seed, "solve")
    tables = scoring.write(contest, None)
    orders = write_test_orders(job, _best_of_all_runs(contest))
    job.log(scoring.mean_indicators(tables.indicators, player.name))
    medians = (
        tables.indicators.groupby("problem", sort=False)[[*contest.indicator_names, "points"]]
        .median()
        .reset_index()
    )
    finding = f"{player.name} made {counted(keys.runs, 'run')} on {counted(len(problems), 'problem')}."
    finding += tables.caveats
    job.report(lambda: solve_report(finding, medians, tables, orders))
    outcome = Solved(
        finding=finding, overview=medians, fronts=tables.fronts, indicators=tables.indicators, orders=orders
    )
    if len(problems) == 1:
        show_middle_choice(outcome, orders)
    return outcome
