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
from paretune.io.result_tables import Columns, Result
from paretune.io.results import read_results
from paretune.jobs.command import job_command
from paretune.jobs.config import Problems, Table
from paretune.jobs.job import Job
from paretune.jobs.lineup import players_of
from paretune.jobs.ranking import Ranked, RankingKeys, check_against, write_ranking
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig, check_players
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.own import Instance
from paretune.rating.contest import Contest
from paretune.rating.standings import check_size
from paretune.report.cells import counted

log = logging.getLogger(__name__)


@dataclass
class _Players:
    players: Annotated[
        Sequence[Optimisers] | None,
        SkipValidation,
        key("default, optimiser names, best.yaml files, run ids, or {name: ..., optimiser: ..., key: value}"),
    ] = None


@dataclass
class RankConfig(RankingKeys, ScoringConfig, _Players):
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


def _play(job: Job, config: RankConfig, given: list[Any]) -> tuple[Scoring, Contest, dict[str, Optimiser]]:
    check_size(len(given), len(given) * config.runs)
    players = players_of(given, job)
    check_against(config.against, [player.name for player in players])
    optimisers = [player.optimiser for player in players]
    problems = job.resolver.problems(
        config.problems or ScoringConfig.problems, config.problem_options, optimisers
    )
    check_players(optimisers, problems, config.evaluations)
    scoring = Scoring(job, config, problems, optimisers=optimisers)
    referee = scoring.open(len(players) * len(problems) * config.runs)
    contest = referee.contest(players, problems, config.evaluations, config.runs, job.config.seed, "rank")
    return scoring, contest, {player.name: player.optimiser for player in players}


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


def _read(job: Job, config: RankConfig) -> tuple[Scoring, Contest, dict[str, Optimiser]]:
    path, columns = Path(str(config.results)), Columns.checked(config.columns or {}, "columns.")
    if strange := config.problem_options.keys() - {"maximise"}:
        raise InputError(f"Results have no problem_options.{min(strange)}; they have only 'maximise'.")
    results = read_results(job.resolver.file(path), job.resolver.file, columns)
    _announce(results.runs, results.left_out, path)
    players = _chosen(config.players, (run.player for run in results.runs), "player")
    names = _chosen(config.problems, (run.problem for run in results.runs), "problem")
    runs = [run for run in results.runs if run.player in players and run.problem in names]
    check_size(len(players), max(Counter(run.problem for run in runs).values(), default=0))
    check_against(config.against, players)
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
    scoring = Scoring(job, config, list(problems.values()), frames, optimisers=[])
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
    if config.results is not None:
        scoring, contest, optimisers = _read(job, config)
    elif isinstance(config.players, list | tuple):
        scoring, contest, optimisers = _play(job, config, list(config.players))
    else:
        raise InputError("rank needs a list of players, such as 'players=[default,nsga2]', or results=FILE.")
    return write_ranking(job, scoring, contest, contest.standings(), optimisers, against=config.against)
