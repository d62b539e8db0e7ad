"""The command `rank`."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import SkipValidation

from paretune.core.errors import InputError, unknown
from paretune.core.front import Front
from paretune.core.settings import key
from paretune.indicators.frame import Frame, plain_frames
from paretune.io.paths import is_run_id
from paretune.io.result_tables import Columns, Result
from paretune.io.results import read_results
from paretune.jobs.command import job_command
from paretune.jobs.config import Problems, Table
from paretune.jobs.job import Job
from paretune.jobs.ranking import Ranked, write_ranking
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig, check_players
from paretune.optimisers.choice import is_saved, saved_default
from paretune.problems.own import Instance
from paretune.rating.contest import Contest
from paretune.rating.standings import check_size
from paretune.report.cells import counted
from paretune.runs.optimiser_runs import Player

log = logging.getLogger(__name__)


@dataclass
class _Players:
    players: Annotated[
        Sequence[Optimisers] | None,
        SkipValidation,
        key("default, optimiser names, best.yaml files, run ids, or {name: ..., optimiser: ..., key: value}"),
    ] = None


@dataclass
class RankConfig(ScoringConfig, _Players):
    problems: Annotated[Problems | None, key("as in solve; the bundled ones, or all that `results` has")] = (
        None
    )
    results: Annotated[
        Table | None, key("or fronts made elsewhere: a table, a folder of runs, or an earlier job's folder")
    ] = None
    columns: Annotated[
        Mapping[str, Any] | None,
        key("the table's headers for problem, player, run, objectives and violation, and those to ignore"),
    ] = field(default_factory=dict, kw_only=True)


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
        choice = (
            next((saved_default(job.resolver.fetch(winner, "best.yaml")) for winner in winners), None)
            or "moead"
        )
        name = name or (None if changes else "default")
    optimiser = job.resolver.optimiser({"kind": choice, **changes})
    usual = _saved_name(choice) if is_saved(choice) else optimiser.label()
    return Player.of(
        str(name or " ".join([usual, *(f"{setting}={value}" for setting, value in changes.items())])),
        optimiser,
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


def _play(job: Job, config: RankConfig, given: list[Any]) -> tuple[Scoring, Contest, dict[str, Any]]:
    check_size(len(given), len(given) * config.runs)
    players = _players(given, job)
    optimisers = [player.optimiser for player in players]
    problems = job.resolver.problems(
        config.problems or ScoringConfig.problems, config.problem_options, optimisers
    )
    check_players(optimisers, problems, config.evaluations)
    scoring = Scoring(job, config, problems)
    referee = scoring.open(len(players) * len(problems) * config.runs)
    contest = referee.contest(players, problems, config.evaluations, config.runs, job.config.seed, "rank")
    return scoring, contest, {player.name: player.optimiser.settings() for player in players}


def _chosen(wanted: Any, present: Iterable[str], what: str) -> list[str]:
    known = list(dict.fromkeys(present))
    names = set(map(str, wanted if isinstance(wanted, list | tuple) else [wanted])) if wanted else set(known)
    if strange := names - set(known):
        raise unknown(f"{what} of the results", min(strange), known)
    return [name for name in known if name in names]


def _announce(runs: Sequence[Result], left_out: Sequence[str], path: Path) -> None:
    """Say how the files were understood, so that a wrong layout shows."""
    found = pd.DataFrame(
        [(*run[:2], run.objectives) for run in runs], columns=["problem", "player", "objectives"]
    )
    players = [
        f"{name} ({counted(count, 'run')})" for name, count in found.player.value_counts(sort=False).items()
    ]
    widths = found.groupby("problem", sort=False).objectives.max()
    problems = [f"{name} ({counted(count, 'objective')})" for name, count in widths.items()]
    lines = [f"Read {path}.", f"Players: {', '.join(players)}", f"Problems: {', '.join(problems)}"]
    if empty := int((found.objectives == 0).sum()):
        lines.append(f"Runs without a front, which lose their games: {empty}")
    log.info("%s", "\n".join([*lines, *(f"Left out: {item}" for item in left_out)]))


def _read(job: Job, config: RankConfig) -> tuple[Scoring, Contest, dict[str, Any]]:
    path, columns = Path(str(config.results)), Columns.checked(config.columns or {}, "columns.")
    if strange := config.problem_options.keys() - {"maximise"}:
        raise InputError(f"Results have no problem_options.{min(strange)}; they have only 'maximise'.")
    results = read_results(job.resolver.file(path), job.resolver.file, columns)
    _announce(results.runs, results.left_out, path)
    players = _chosen(config.players, (run.player for run in results.runs), "player")
    names = _chosen(config.problems, (run.problem for run in results.runs), "problem")
    runs = [run for run in results.runs if run.player in players and run.problem in names]
    check_size(len(players), max(Counter(run.problem for run in runs).values(), default=0))
    widths = {run.problem: run.objectives for run in results.runs if run.objectives}
    problems = {}
    for name in dict.fromkeys(run.problem for run in runs):
        options = {"maximise": [index + 1 for index in results.maximised.get(name, ())]} | dict(
            config.problem_options
        )
        problems[name] = Instance(name, name, widths.get(name, 0), **options)
    stored = plain_frames(results.frames or {})
    frames = {
        name: Frame.from_plain(stored[name], problem)
        for name, problem in problems.items()
        if name in stored and problem.maximised == results.maximised[name]
    }
    scoring = Scoring(job, config, list(problems.values()), frames)
    referee = scoring.open(0)

    def front_of(run: Result) -> Front | None:
        if run.points is None:
            return None
        return Front.of(problems[run.problem].as_shown(run.points) if run.objectives else run.points)

    contest = Contest(players, list(referee.scorers.values()))
    for run, played in zip(runs, referee.admit([(run.problem, front_of(run)) for run in runs]), strict=True):
        contest.add(run.player, played, run.run)
    return scoring, contest, {}


@job_command(RankConfig)
def rank(job: Job, config: RankConfig) -> Ranked:
    """Rate players in a tournament.

    They are optimisers that are run here, or the makers of fronts that were made elsewhere.

    Examples:
        >>> blind = {"name": "blind", "crossover": 0, "mutation": 0}
        >>> rank(["default", blind], "zdt1", evaluations=5000, runs=6).finding
        'default is better than the other player on these problems.'
    """
    if has_results := config.results is not None:
        scoring, contest, settings = _read(job, config)
    elif isinstance(config.players, list | tuple):
        scoring, contest, settings = _play(job, config, list(config.players))
    else:
        raise InputError("rank needs a list of players, such as 'players=[default,nsga2]', or results=FILE.")
    return write_ranking(job, scoring, contest, settings, fronts=not has_results)
