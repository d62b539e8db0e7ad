"""What the jobs that score fronts share: their keys, and the files and MLflow runs made of a contest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, SkipValidation, StrictBool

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
from paretune.rating.progress import PRECISIONS, ContestProgress
from paretune.rating.referee import Referee
from paretune.rating.rules import Rules, checkpoints_of
from paretune.rating.standings import Standings
from paretune.report.contest import PLAYERS_DRAWN, ContestTables
from paretune.report.fronts import PROBLEMS_DRAWN
from paretune.report.page import Report
from paretune.report.progress import ProgressTables, progress_section

_Indicator: TypeAlias = str | Mapping[str, Any] | Callable[..., Any] | Indicator
Indicators: TypeAlias = _Indicator | Sequence[_Indicator]
Optimisers: TypeAlias = File | Mapping[str, Any] | Callable[..., Any] | Optimiser


class TableKeys(Settings):
    indicator: Annotated[Any, key("any that `indicators` takes")] = "hypervolume"
    reference_point: Annotated[
        list[float] | dict[str, list[float]] | None, key("in raw objectives: one list, or one per problem")
    ] = None
    reference_front: Annotated[
        Path | dict[str, Path] | None, key("in raw objectives: a file of points, or one per problem")
    ] = None


def _checked_counts(given: Any) -> Any:
    counts = np.asarray(given)
    if counts.dtype.kind not in "biuf" or counts.ndim > 1 or (counts % 1).any():
        raise ValueError("give true, false, or whole counts of evaluations such as [500,2000]")
    return counts.tolist()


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
        Indicators,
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
    checkpoints: Annotated[
        StrictBool | int | Sequence[int],
        BeforeValidator(_checked_counts),
        key("evaluations at which runs are scored too, such as [500,2000]; true: a spread; false: none"),
    ] = field(default=True, kw_only=True)
    anytime: Annotated[bool, key("play games at every checkpoint, and not only at the end")] = field(
        default=False, kw_only=True
    )
    archive: Annotated[bool, key("score the front of all that a run evaluated, not what it returns")] = field(
        default=False, kw_only=True
    )
    front_size: Annotated[int | None, key("thin every front evenly to at most so many points", ge=2)] = field(
        default=None, kw_only=True
    )


def _rules(config: ScoringConfig, optimisers: Sequence[Optimiser], problems: Sequence[Problem]) -> Rules:
    """Without `optimisers`, the fronts were made elsewhere."""
    if not optimisers:
        given = {"anytime": config.anytime, "archive": config.archive}
        given["checkpoints"] = config.checkpoints is not True and bool(config.checkpoints)
        for name in filter(given.get, given):
            raise InputError(f"{name} needs runs that are made here, as results hold only their last fronts.")
        return Rules(front_size=config.front_size)
    checkpoints = checkpoints_of(config.checkpoints, config.evaluations)
    if config.anytime and len(checkpoints) < 2:
        raise InputError(f"anytime=true needs checkpoints below evaluations={config.evaluations}.")
    rules = Rules(checkpoints, config.anytime, config.archive, config.front_size)
    for optimiser in optimisers:
        for problem in problems:
            rules.check(optimiser, problem)
    return rules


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
    progress: pd.DataFrame  # as in progress.csv, once a contest is written; empty without checkpoints

    def __init__(
        self,
        job: Job,
        config: ScoringConfig,
        problems: Sequence[Problem],
        frames: Mapping[str, Frame] | None = None,
        *,
        optimisers: Sequence[Optimiser],
    ) -> None:
        """`optimisers` will be run, and results have none. Their `frames` give way to the keys."""
        self.rules = _rules(config, optimisers, problems)
        self.job, self.problems = job, list(problems)
        self._true_evaluations = config.evaluations * any(problem.costly for problem in problems)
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
        self.given_fronts = {name: Front.of(points).objectives for name, points in given.items()}
        self.given_frames = {name: one for name, one in (frames or {}).items() if name not in given}
        self.given_frames |= frames_from(frame, self.problems) if frame else {}
        self._points = _by_problem(table.reference_point, "table.reference_point", problems, list)
        self._fronts = _by_problem(table.reference_front, "table.reference_front", problems, points_in)

    def open(self, runs: int, tuned: Sequence[str] = (), **resolved: Any) -> Referee:
        """It takes what `Job.start` does."""
        self.job.start(runs, tuned, **resolved)
        self.job.runner.true_evaluations.per_run = self._true_evaluations
        self.referee = self.new_referee(self.problems)
        return self.referee

    def new_referee(self, problems: Sequence[Problem]) -> Referee:
        """Its frames follow only the runs that it has played itself."""
        return Referee(
            problems, self.indicators, self.given_frames, self.job.runner, self.given_fronts, self.rules
        )

    def _reference_name(self, scorer: Scorer) -> str:
        if scorer.problem.name in self.given_fronts:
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
            caveats=caveats(contest, table.no_volume, list(self._points)) + self._on_rules(standings),
        )
        self._write_progress(contest, best)
        for name in ("fronts", "indicators", "table", "wins")[0 if fronts else 1 :]:
            if getattr(tables, name) is not None:
                self.job.output.table(name, getattr(tables, name))
        return tables

    def _on_rules(self, standings: Standings | None) -> str:
        """Sentences for the finding, where the usual rules were changed."""
        checkpoints, anytime, archive, size = self.rules
        sentences = {
            f" Games were played at each of {len(checkpoints)} checkpoints.": anytime and standings,
            " A run's front is that of all that it evaluated.": archive,
            f" Fronts were thinned to at most {size} points.": size,
        }
        return "".join(sentence for sentence, applies in sentences.items() if applies)

    def _write_progress(self, contest: Contest, best_first: Sequence[str]) -> None:
        self._progress, self._best_first = ContestProgress(contest, self.rules.checkpoints), best_first
        self.progress = self._progress.table() if self.rules.checkpoints else pd.DataFrame()
        if self.rules.checkpoints:
            self.job.output.table("progress", self.progress)

    def with_progress(self, report: Report) -> Report:
        """The report, with a second section on the progress of the written contest, if it has any."""
        progress, indicator = self._progress, self.indicators[0]
        if len(self.rules.checkpoints) < 2 or not progress.players:
            return report
        tables = ProgressTables(
            runs=self.progress,
            targets=progress.targets(0),
            ratings=progress.ratings() if len(progress.players) > 1 else None,
            players=[player for player in self._best_first if player in progress.players],
            without_curves=progress.without_curves,
            indicator=indicator.name,
            maximise=indicator.maximise,
            precisions=PRECISIONS.tolist(),
        )
        first, *others = report.sections
        return replace(report, sections=[first, progress_section(tables), *others])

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
