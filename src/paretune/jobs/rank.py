"""The command `rank`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from paretune.base.errors import InputError, unknown
from paretune.base.files import is_run_id, natural_order
from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.config import defaults
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.outcome import Outcome
from paretune.jobs.machinery.scoring import Scored, Scoring, check_players
from paretune.optimisers.choice import create_optimiser, is_saved, saved_default
from paretune.problems.own import Instance
from paretune.problems.problem import Front
from paretune.rating.contest import Contest
from paretune.rating.results import read_results
from paretune.rating.standings import Standings, check_size
from paretune.report.cells import counted
from paretune.report.contest import rank_report
from paretune.runs.optimiser_runs import Player


@dataclass(kw_only=True)
class Ranked(Outcome):
    leaderboard: pd.DataFrame
    pairs: pd.DataFrame
    indicators: pd.DataFrame
    table: pd.DataFrame


def _saved_name(reference: Any) -> str:
    path = Path(reference)
    if is_run_id(str(reference)):
        return str(reference)[:8]
    return path.parent.name if path.stem == "best" and path.parent.name else path.stem


def _player(given: Any, others: list[Any], job: Job) -> Player:
    changes = dict(given) if isinstance(given, Mapping) else {"optimiser": given}
    name, choice = changes.pop("name", None), changes.pop("optimiser", None) or changes.pop("kind", "default")
    if choice == "default":  # Beside tuned winners, it is the default that they were tuned against.
        winners = (other for other in others if is_saved(other))
        choice = next((saved_default(job.fetch(winner, "best.yaml")) for winner in winners), None) or "moead"
        name = name or (None if changes else "default")
    optimiser = create_optimiser({"kind": choice, **changes}, job.fetch)
    usual = _saved_name(choice) if is_saved(choice) else optimiser.label()
    return Player.of(
        str(name or " ".join([usual, *(f"{key}={value}" for key, value in changes.items())])), optimiser
    )


def _players(given: list[Any], job: Job) -> list[Player]:
    players = [_player(entry, given, job) for entry in given]
    counts = Counter(player.name for player in players)
    for at, (entry, player) in enumerate(zip(given, players, strict=True)):
        if counts[player.name] > 1 and is_saved(entry) and given.count(entry) == 1:
            players[at] = player._replace(name="/".join(Path(entry).parts[-3:]))
    name, count = Counter(player.name for player in players).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"Two players are named '{name}'. Give each its own, as in {{name: a, optimiser: moead}}."
        )
    return players


def _play(job: Job, keys: Scored, given: list[Any]) -> tuple[Scoring, Contest, dict[str, Any]]:
    check_size(len(given), len(given) * keys.runs)
    players = _players(given, job)
    optimisers = [player.optimiser for player in players]
    problems = job.problems(keys.problems or defaults("scored")["problems"], keys.problem_options, optimisers)
    check_players(optimisers, problems, keys.evaluations)
    scoring = Scoring(job, keys, problems)
    referee = scoring.open(len(players) * len(problems) * keys.runs)
    contest = referee.contest(players, problems, keys.evaluations, keys.runs, job.seed, "rank")
    return scoring, contest, {player.name: player.optimiser.settings() for player in players}


def _chosen(wanted: Any, present: set[str], what: str) -> list[str]:
    names = list(map(str, wanted if isinstance(wanted, list | tuple) else [wanted])) if wanted else present
    if strange := set(names) - present:
        raise unknown(f"{what} of the results", min(strange), present)
    return sorted(set(names), key=natural_order)


def _read(job: Job, keys: Scored, given: Any, path: Path) -> tuple[Scoring, Contest, dict[str, Any]]:
    results = read_results(job.input(path), job.input)
    players = _chosen(given, {result.player for result in results}, "player")
    names = _chosen(keys.problems, {result.problem for result in results}, "problem")
    results = [result for result in results if result.player in players and result.problem in names]
    check_size(len(players), max(Counter(result.problem for result in results).values(), default=0))
    if strange := keys.problem_options.keys() - {"maximise"}:
        raise InputError(f"Results have no problem_options.{min(strange)}; they have only 'maximise'.")
    widths = {result.problem: result.points.shape[1] for result in results}
    problems = {
        name: Instance(name, name, widths[name], **keys.problem_options) for name in names if name in widths
    }
    scoring = Scoring(job, keys, list(problems.values()))
    referee = scoring.open(0)
    fronts = [
        (result.problem, Front.of(problems[result.problem].as_shown(result.points))) for result in results
    ]
    contest = Contest(players, list(referee.scorers.values()))
    for result, played in zip(results, referee.admit(fronts), strict=True):
        contest.add(result.player, played, result.run)
    return scoring, contest, {}


def _finding(standings: Standings, contest: Contest) -> str:
    leader = standings.leaderboard.player[0]
    beaten = (standings.pairs.verdict[standings.pairs.player == leader] == "better").sum()
    others = {2: "the other player", 3: "both others"}.get(
        len(contest.players), f"all {len(contest.players) - 1} others"
    )
    if standings.too_few_runs:
        finding = f"{leader} is rated highest, but there are too few runs for any verdict."
    elif beaten == len(contest.players) - 1:
        finding = f"{leader} is better than {others} on these problems."
    elif beaten:
        finding = (
            f"{leader} is rated highest, "
            f"and is shown to be better than {beaten} of the {len(contest.players) - 1} others."
        )
    else:
        finding = f"{leader} is rated highest, but is not shown to be better than any other player."
    for player, problems in contest.missing().items():
        finding += (
            f" {player} lacks {counted(len(problems), 'problem')} ({', '.join(problems[:10])}), "
            "and is rated on the rest."
        )
    return finding


@command
def rank(job: Job, players: Any, keys: Scored, results: Path | None) -> Ranked:
    """Rate players in a tournament, or rate fronts that were made elsewhere."""
    if results:
        scoring, contest, settings = _read(job, keys, players, results)
    elif isinstance(players, list | tuple):
        scoring, contest, settings = _play(job, keys, list(players))
    else:
        raise InputError("rank needs a list of players, such as 'players=[default,nsga2]', or results=FILE.")

    standings = contest.standings(job.seed)
    scoring.write_standings(standings)
    tables = scoring.write(contest, standings, fronts=not results)
    scoring.log_players(standings, tables.indicators, settings, "player")
    job.log({"top_win_share": standings.leaderboard.win_share[0]})
    finding = _finding(standings, contest)
    job.report(rank_report(finding, standings.leaderboard, standings.pairs, settings, tables))
    return Ranked(
        finding=finding,
        overview=standings.leaderboard,
        leaderboard=standings.leaderboard,
        pairs=standings.pairs,
        indicators=tables.indicators,
        table=tables.table,
    )
