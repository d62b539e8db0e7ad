"""The command `tune`."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from paretune.jobs.command import job_command
from paretune.jobs.job import Job
from paretune.jobs.tuning_setup import Setup, TuneConfig, note_parallelism
from paretune.rating.standings import Standings
from paretune.report.ratings import settings_text
from paretune.report.tuning import SearchTables, tune_report
from paretune.tuning import history
from paretune.tuning.dependence import dependence_curves, dependence_table
from paretune.tuning.importance import SearchModel, importance_table
from paretune.tuning.tuning import Tuning
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Tuned(Outcome):
    """What `tune` returns. Each table is also the file of its name.

    Attributes:
        best: The active parameters of the winner, which is the default if nothing beat that.
        optimiser: All its settings, ready for `solve` or `rank`.
        verdict: Against the default: better, worse or unclear.
    """

    best: dict[str, Any]
    optimiser: dict[str, Any]
    verdict: str
    history: pd.DataFrame
    leaderboard: pd.DataFrame
    pairs: pd.DataFrame


class _Repetitions:
    """A child run per repetition, which gains a step of metrics with each generation."""

    def __init__(self, job: Job, tuning: Tuning) -> None:
        self._searches = tuning.searches
        self._children = [
            job.output.child(f"search {s.number}", {"repetition": s.number}, "repetition")
            for s in self._searches
        ]
        self._logged = [0] * len(self._searches)

    def log_new_generations(self) -> None:
        panel = history.panel_of(self._searches)
        for at, (search, child) in enumerate(zip(self._searches, self._children, strict=True)):
            for lead in search.leads[self._logged[at] :]:
                (share,) = history.panel_shares(search, [lead.candidate], panel)
                values = {
                    f"best.{name}": v
                    for name, v in lead.candidate.parameters.items()
                    if isinstance(v, int | float)
                }
                child.log(
                    {
                        "panel_share": share,
                        "best_rating": lead.candidate.rating,
                        "runs_spent": lead.runs_spent,
                    }
                    | values,
                    lead.generation,
                )
            self._logged[at] = len(search.leads)


def _verdict(standings: Standings, where: str) -> str:
    result = standings.between("tuned", "default")
    share = f"It wins {result.win_share:.0%} of its games {where}"
    if standings.too_few_runs:
        return (
            f"{share}, but with too few runs for any verdict it is not shown to be better than the default."
        )
    if result.verdict == "unclear":
        return f"{share}, and is not shown to be better than the default (p = {result.p_value:.2g})."
    return f"{share}, and is {result.verdict} than the default (p = {result.p_value:.2g})."


def _against_default(standings: Standings, prefix: str = "") -> dict[str, float]:
    result = standings.between("tuned", "default")
    return {f"{prefix}win_share_vs_default": result.win_share, f"{prefix}p_value_vs_default": result.p_value}


@job_command(TuneConfig)
def tune(job: Job, config: TuneConfig) -> Tuned:
    """Search an optimiser's parameters.

    The winner is then tested against the default, on new seeds.

    Examples:
        >>> tuned = tune("zdt1", evaluations=2000, runs=5, tuner="race", budget=100)
        >>> sorted(tuned.best)
        ['crossover', 'mutation', 'population']
    """
    setup = Setup(job, config)
    scoring, space = setup.scoring, setup.target.space
    plan = setup.plan(config, len(setup.problems))
    note_parallelism(job, setup.tuner, [plan])
    closing_runs = 2 * config.runs * len(scoring.problems)
    tuning = Tuning(
        setup.target, setup.problems, setup.tuner, plan, setup.open(plan.runs + closing_runs), job.config.seed
    )

    repetitions, default = _Repetitions(job, tuning), {"default": setup.default}

    def after_batch() -> None:
        repetitions.log_new_generations()
        if tuning.has_asked_all():
            tuning.foresee(default, setup.problems, plan.choice_runs, "choice", progress=False)

    with job.runner.leaving_time_for(lambda: (plan.runs_to_choose + closing_runs) * tuning.has_leaders()):
        tuning.search(after_batch)
    tuning.foresee(tuning.finalists() | default, setup.problems, plan.choice_runs, "choice", progress=False)
    tuning.foresee(default, scoring.problems, config.runs, "closing")
    choice = setup.choose(tuning, job.output.folder)
    finalists = {name: setup.settings(parameters) for name, parameters in choice.finalists.items()}
    named = {"default": "default as a finalist"}
    scoring.log_players(choice.standings, choice.contest.indicators(), finalists, "finalist", named)

    rivals = {"tuned": choice.winner, "default": setup.default}
    contest = tuning.meet(rivals, scoring.problems, config.runs, "closing")
    standings = contest.only(problems=[problem.name for problem in setup.problems]).standings()
    scoring.write_standings(standings)
    tables = scoring.write(contest, standings, tests=[problem.name for problem in setup.tests])
    seen = tables.indicators[tables.indicators.problem.isin([problem.name for problem in setup.problems])]
    scoring.log_players(standings, seen, {name: setup.settings(rivals[name]) for name in rivals}, "player")
    verdict, share = standings.between("tuned", "default")[["verdict", "win_share"]]
    returned = setup.default if share < 0.5 else choice.winner
    setup.write_best(returned, job.output.folder)
    best = {name: value for name, value in returned.items() if value is not None}
    job.output.log(
        _against_default(standings)
        | scoring.mean_indicators(seen, "tuned")
        | {"search_runs": choice.runs_spent}
    )
    job.tracker.parent.describe({"best": best}, {"verdict": verdict})
    is_default = choice.winner == setup.default
    if is_default:
        finding = f"Nothing better than the default was found, so best.yaml holds it: {settings_text(best)}."
    else:
        finding = f"The winner {setup.in_words(choice.winner)}. {_verdict(standings, 'on new seeds')}"
        finding += " So best.yaml holds the default instead." * int(share < 0.5)
    if setup.tests:
        unseen = contest.only(problems=[problem.name for problem in setup.tests]).standings()
        scoring.write_standings(unseen, "test_")
        job.output.log(_against_default(unseen, "test_"))
        finding += "" if is_default else f" {_verdict(unseen, 'on the test problems')}"
    finding += "" if is_default or share < 0.5 else setup.on_bounds(choice.winner)
    finding += setup.on_guesses()
    if tuning.cut_short:
        finding += f" The time limit ended the search after {choice.runs_spent} of {plan.runs} runs."
    finding += tables.caveats

    importance = pd.DataFrame({"parameter": space.names, "importance": float("nan")})
    curves = []
    with job.output.extra("importance.csv"):
        model = SearchModel(tuning.searches)
        job.output.table("importance", importance := importance_table(tuning.searches, model))
        job.output.table("dependence", dependence_table(curves := dependence_curves(model)))
    logarithmic = [parameter.name for parameter in space.parameters if parameter.log]
    search = SearchTables(choice.history, choice.leaders, importance, best, logarithmic, curves)
    job.output.report(
        lambda: scoring.with_progress(
            tune_report(finding, standings.leaderboard, standings.pairs, rivals, tables, search)
        )
    )
    return Tuned(
        finding=finding,
        overview=standings.leaderboard,
        best=best,
        optimiser=setup.settings(returned),
        verdict=verdict,
        history=choice.history,
        leaderboard=standings.leaderboard,
        pairs=standings.pairs,
    )
