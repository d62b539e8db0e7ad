"""The command `set-size`."""

from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd

from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.job import Job
from paretune.jobs.tuning_setup import Setup, TuneConfig, note_parallelism
from paretune.jobs.tuning_subject import Choice
from paretune.rating.contest import Contest
from paretune.rating.standings import Standings, check_size
from paretune.report.set_size import set_size_report
from paretune.tuning.history import with_parameters
from paretune.tuning.problem_sets import by_size, problem_sets, size_finding
from paretune.tuning.tuning import Tuning
from paretune.workspace.outcome import Outcome

_LEADING = ["set", "problem", "ranking"]


@dataclass(kw_only=True)
class SetSizes(Outcome):
    sets: pd.DataFrame
    leaderboard: pd.DataFrame
    pairs: pd.DataFrame


class _Rankings:
    """The study's tournaments. Each is a child run, and a part of two long tables."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._held: list[tuple[dict[str, Any], Standings]] = []

    def add(self, name: str, standings: Standings, **keys: str) -> None:
        self._held.append((dict.fromkeys(_LEADING) | keys, standings))
        board = standings.leaderboard
        child = self._job.output.child(name, keys | {"leader": board.player[0]}, "ranking")
        child.log(
            {f"rating.{player}": rating for player, rating in zip(board.player, board.rating, strict=True)}
        )

    def write(self, table: str) -> pd.DataFrame:
        joined = pd.concat(
            [getattr(held, table).assign(**keys) for keys, held in self._held], ignore_index=True
        )
        self._job.output.table(table, joined)
        return joined


def _versus_default(contest: Contest, player: str, problems: list[str], prefix: str) -> dict[str, Any]:
    if not problems:
        return dict.fromkeys([f"{prefix}share", f"{prefix}verdict"])
    result = contest.only([player, "default"], problems).standings().between(player, "default")
    return {f"{prefix}share": result.win_share, f"{prefix}verdict": result.verdict}


def _sets_table(
    sets: dict[str, list[str]], choices: dict[str, Choice], contest: Contest, overall: Standings
) -> pd.DataFrame:
    everything = [scorer.problem.name for scorer in contest.scorers]
    largest = f"set {max(sets, key=lambda name: len(sets[name]))}"
    board, rows = overall.leaderboard.set_index("player"), []
    for name, members in sets.items():
        player, unseen = f"set {name}", [problem for problem in everything if problem not in members]
        share, error = contest.share(player, largest) if player != largest else (0.5, 0.0)
        row = {
            "set": name,
            "size": len(members),
            "problems": " ".join(members),
            "runs_spent": choices[name].runs_spent,
        }
        row |= board.loc[player, ["rating", "low", "high"]].to_dict()
        row |= _versus_default(contest, player, everything, "")
        row |= _versus_default(contest, player, members, "seen_")
        row |= _versus_default(contest, player, unseen, "unseen_")
        rows.append(row | {"share_vs_largest": round(share, 6), "error_vs_largest": round(error, 6)})
    return with_parameters(pd.DataFrame(rows), [choice.winner for choice in choices.values()])


@dataclass
class SetSizeConfig(TuneConfig):
    orders: Annotated[int, key("the problems' own order, and then random ones", ge=1, le=100)] = 1
    subsets: Annotated[
        dict[Any, Any] | list[Any] | None,
        key("in place of nested sets: lists of problem names, or a mapping from a set's name to its list"),
    ] = None


@job_command(SetSizeConfig)
def set_size(job: Job, config: SetSizeConfig) -> SetSizes:
    """Tune on growing sets of problems, and compare the winners."""
    setup = Setup(job, config)
    scoring, named = setup.scoring, {problem.name: problem for problem in setup.problems}
    sets = problem_sets(list(named), config.orders, config.subsets, job.config.seed)
    check_size(len(sets) + 1, (len(sets) + 1) * config.runs)
    plans = {name: setup.plan(config, len(members)) for name, members in sets.items()}
    note_parallelism(job, setup.tuner, list(plans.values()))
    closing_runs = (len(sets) + 1) * config.runs * len(scoring.problems)
    referee = setup.open(sum(plan.runs for plan in plans.values()) + closing_runs)

    rankings, choices, children = _Rankings(job), {}, {}
    for number, (name, members) in enumerate(sets.items(), 1):
        problems = [named[member] for member in members]
        tuning = Tuning(
            setup.target, problems, setup.tuner, plans[name], referee, job.config.seed, f"set {name} "
        )
        tuning.search(may_stop=False)
        choice = choices[name] = setup.choose(tuning, job.output.folder / "sets" / str(number))
        parameters = {"set": name, "size": len(members), "problems": members, "best": choice.winner}
        children[name] = job.output.child(f"set {name}", parameters, "set")
        if tuning.plan.repetitions > 1:
            among = choice.contest.only(list(tuning.finalists())).standings()
            rankings.add(f"repetitions of set {name}", among, ranking="repetitions", set=name)

    rivals = {f"set {name}": choice.winner for name, choice in choices.items()} | {"default": setup.default}
    contest = tuning.meet(rivals, scoring.problems, config.runs, "closing")
    for problem in scoring.problems:
        standings = contest.only(problems=[problem.name]).standings()
        rankings.add(f"winners on {problem.name}", standings, ranking="winners", problem=problem.name)
    scoring.write_standings(overall := contest.standings(), "overall_")
    tables = scoring.write(contest, overall)
    leaderboard, pairs = rankings.write("leaderboard"), rankings.write("pairs")

    job.output.table("sets", table := _sets_table(sets, choices, contest, overall))
    job.output.table("sizes", sizes := by_size(table))
    for row in table.to_dict("records"):
        shares = {"win_share_vs_default": row["share"], "unseen_win_share_vs_default": row["unseen_share"]}
        means = scoring.mean_indicators(tables.indicators, f"set {row['set']}")
        children[row["set"]].log(shares | means | {"rating": row["rating"], "search_runs": row["runs_spent"]})
    job.output.log({"win_share_vs_default": table.share.mean()})
    finding = size_finding(sizes, contest.only(contest.players[:2]).standings().too_few_runs)
    finding += tables.caveats
    job.output.report(
        lambda: set_size_report(
            finding, table, sizes, leaderboard, overall.leaderboard, overall.pairs, rivals, tables
        )
    )
    overview = table[
        ["set", "size", "runs_spent", "rating", "share", "verdict", "unseen_share", "unseen_verdict"]
    ]
    return SetSizes(finding=finding, overview=overview, sets=table, leaderboard=leaderboard, pairs=pairs)
