"""What the jobs that score fronts share: their keys, and the files and MLflow runs made of a contest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
import pandas as pd
from pydantic import SkipValidation

from paretune.core.arrays import Floats
from paretune.core.errors import InputError, unknown
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.settings import Settings, key
from paretune.indicators.frame import Frame, frames_from
from paretune.indicators.indicator import DEFAULT_ENSEMBLE, Indicator, create_ensemble, create_indicator
from paretune.indicators.scorer import Scorer
from paretune.io.mappings import read_mapping, write_json
from paretune.io.point_sets import read_points
from paretune.jobs.config import Count, File, JobConfig, Problems
from paretune.jobs.job import Job
from paretune.optimisers.optimiser import Optimiser
from paretune.rating.caveats import caveats
from paretune.rating.contest import Contest, fronts_table
from paretune.rating.paper_table import paper_table
from paretune.rating.referee import Referee
from paretune.rating.standings import Standings
from paretune.report.contest import PLAYERS_DRAWN, ContestTables
from paretune.report.fronts import PROBLEMS_DRAWN

_Indicator: TypeAlias = str | Mapping[str, Any] | Callable[..., Any] | Indicator
Optimisers: TypeAlias = File | Mapping[str, Any] | Callable[..., Any] | Optimiser


class TableKeys(Settings):
    indicator: Annotated[Any, key("any that `indicators` takes")] = "hypervolume"
    reference_point: Annotated[
        list[float] | dict[str, list[float]] | None, key("in raw objectives: one list, or one per problem")
    ] = None
    reference_front: Annotated[
        Path | dict[str, Path] | None, key("in raw objectives: a file of points, or one per problem")
    ] = None


@dataclass
class ScoringConfig(JobConfig):
    problems: Annotated[
        Problems | None,
        key(
            "names, sets (bundled, published, zdt, dtlz, wfg, bbob-biobj), jmetal:NAME, files, module:object"
        ),
    ] = "bundled"
    evaluations: Annotated[Count, key("per run")] = 60_000
    runs: Annotated[Count, key("per player and problem in a tournament")] = 15
    problem_options: Annotated[
        Mapping[str, Any],
        key("for all of them, such as objectives, dimension, instance, lower, upper or maximise"),
    ] = field(default_factory=dict)
    indicators: Annotated[
        _Indicator | Sequence[_Indicator],
        SkipValidation,
        key("or module:function or module:Class; each is one game"),
    ] = DEFAULT_ENSEMBLE
    frame: Annotated[
        Mapping[str, Any] | File | None,
        key("an earlier job's frame.json, folder or run id, or {problem: {near: [...], far: [...]}}"),
    ] = None
    table: Annotated[Mapping[str, Any], key("the table for papers")] = field(
        default_factory=lambda: dict(TableKeys())
    )
    reference_front: Annotated[
        File | Mapping[str, File] | None,
        key("a file of points that scales a problem and serves as its Pareto front; or one per problem"),
    ] = field(default=None, kw_only=True)


def check_players(optimisers: Sequence[Optimiser], problems: Sequence[Problem], evaluations: int) -> None:
    for optimiser in optimisers:
        for problem in problems:
            optimiser.check(problem, evaluations)


def _by_problem(given: Any, where: str, problems: Sequence[Problem], read: Any) -> dict[str, Floats]:
    """A setting for all problems, or for some by name, as minimised points."""
    named = {problem.name: problem for problem in problems}
    points = {}
    for name, value in (
        given if isinstance(given, Mapping) else dict.fromkeys(named if given else (), given)
    ).items():
        if name not in named:
            raise unknown(f"problem in {where}", name, named)
        values = np.asarray(read(value))
        if named[name].objectives not in (0, values.shape[-1]):
            raise InputError(
                f"{where} has {values.shape[-1]} objectives, and {name} has {named[name].objectives}."
            )
        points[name] = named[name].as_shown(values)
    return points


class Scoring:
    """Making one checks the keys. `open` starts the job."""

    referee: Referee

    def __init__(
        self,
        job: Job,
        config: ScoringConfig,
        problems: Sequence[Problem],
        frames: Mapping[str, Frame] | None = None,
    ) -> None:
        """`frames` came with the results, and give way to the keys."""
        self.job, self.problems = job, list(problems)
        self.indicators = create_ensemble(config.indicators)
        table = TableKeys.checked(config.table, "table.")
        self._tabled = create_indicator(table.indicator)
        job.resolver.note(*self.indicators, self._tabled)
        frame = (
            config.frame
            if isinstance(config.frame, Mapping | None)
            else read_mapping(job.resolver.fetch(config.frame, "frame.json"))
        )

        @cache  # One file may serve every problem.
        def points_in(file: Path) -> Floats:
            return read_points(job.resolver.file(file))

        given = _by_problem(config.reference_front, "reference_front", problems, points_in)
        self._references = {name: Front.of(points).objectives for name, points in given.items()}
        self._frames = {name: one for name, one in (frames or {}).items() if name not in given}
        self._frames |= frames_from(frame, self.problems) if frame else {}
        self.given_frames, self.given_fronts = self._frames, self._references
        self._points = _by_problem(table.reference_point, "table.reference_point", problems, list)
        self._fronts = _by_problem(table.reference_front, "table.reference_front", problems, points_in)

    def open(self, runs: int, tuned: Sequence[str] = (), **resolved: Any) -> Referee:
        """It takes what `Job.start` does."""
        self.job.start(runs, tuned, **resolved)
        self.referee = Referee(
            self.problems, self.indicators, self._frames, self.job.runner, self._references
        )
        return self.referee

    def _reference_name(self, scorer: Scorer) -> str:
        if scorer.problem.name in self._references:
            return "reference front"
        return "best found" if not scorer.frame or scorer.frame.found else "Pareto front"

    def write(
        self, contest: Contest, standings: Standings | None, *, fronts: bool = True, tests: Sequence[str] = ()
    ) -> ContestTables:
        """Write a contest's tables, and return those that its report is drawn from."""
        write_json(self.referee.frames(), self.job.output.folder / "frame.json", indent=None)
        best = standings.leaderboard.player.tolist() if standings else contest.players
        drawn = contest.only(best[:PLAYERS_DRAWN], [s.problem.name for s in contest.scorers[:PROBLEMS_DRAWN]])
        references = [
            (scorer.problem, self._reference_name(scorer), 1, scorer.reference_front())
            for scorer in drawn.scorers
        ]
        table = paper_table(contest, self._tabled, self._points, self._fronts, tests)
        tables = ContestTables(
            fronts=contest.fronts() if fronts else drawn.fronts(),
            references=fronts_table(references),
            indicators=contest.indicators(),
            table=table.rows,
            paper=table,
            wins=contest.wins() if standings else None,
            maximised={scorer.problem.name: scorer.problem.maximised for scorer in drawn.scorers},
            objective_names={scorer.problem.name: scorer.problem.objective_names for scorer in drawn.scorers},
            drawn=drawn.players,
            caveats=caveats(contest, table.no_volume, list(self._points)),
        )
        for name in ("fronts", "indicators", "table", "wins")[0 if fronts else 1 :]:
            if getattr(tables, name) is not None:
                self.job.output.table(name, getattr(tables, name))
        return tables

    def write_standings(self, standings: Standings, prefix: str = "") -> None:
        self.job.output.table(f"{prefix}leaderboard", standings.leaderboard)
        self.job.output.table(f"{prefix}pairs", standings.pairs)

    def mean_indicators(self, indicators: pd.DataFrame, player: str) -> dict[str, float]:
        own = indicators[indicators.player == player]
        return (
            own.groupby("problem")[[indicator.name for indicator in self.indicators]].mean().mean().to_dict()
        )

    def log_players(
        self,
        standings: Standings,
        indicators: pd.DataFrame,
        settings: Mapping[str, Mapping[str, Any]],
        role: str,
        run_names: Mapping[str, str] | None = None,
    ) -> None:
        """A child run per player, with its settings, its rating and its mean indicators."""
        for row in standings.leaderboard.to_dict("records"):
            player = row.pop("player")
            child = self.job.output.child(
                (run_names or {}).get(player, player), {"optimiser": settings.get(player, {})}, role
            )
            child.log(row | self.mean_indicators(indicators, player))
