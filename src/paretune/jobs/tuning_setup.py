"""What `tune` and `set-size` share: their keys, and one tuning from its search to its winner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import SkipValidation

from paretune.core.errors import InputError
from paretune.core.settings import Settings, key
from paretune.io.mappings import write_yaml
from paretune.io.secrets import runnable
from paretune.io.tables import write_table
from paretune.jobs.config import Count, File, Problems
from paretune.jobs.job import Job
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig, check_players
from paretune.optimisers.choice import FORMAT_VERSION
from paretune.problems.catalogue import name_apart
from paretune.rating.contest import Contest
from paretune.rating.referee import Referee
from paretune.rating.standings import Standings, check_size
from paretune.tuning import history
from paretune.tuning.spaces.choice import check_space, create_space
from paretune.tuning.spaces.space import Configuration
from paretune.tuning.tuners.tuner import Tuner
from paretune.tuning.tuning import Target, Tuning
from paretune.workspace.plain import plain


class SpaceKeys(Settings):
    file: Annotated[
        str | None, key("YAML or irace's parameter format, in place of the optimiser's usual space")
    ] = None
    defaults: Annotated[
        dict[str, Any], key("the player 'default', where it differs from the optimiser's own values")
    ] = {}


@dataclass
class TuneConfig(ScoringConfig):
    optimiser: Annotated[Optimisers, SkipValidation, key("or module:function or module:Class")] = "moead"
    space: Annotated[File | Mapping[str, Any] | None, key("or a YAML or irace file")] = field(
        default_factory=lambda: dict(SpaceKeys())
    )
    tuner: Annotated[
        str | Mapping[str, Any] | Tuner | type[Tuner], SkipValidation, key("or module:Class")
    ] = "jde"
    budget: Annotated[
        Count | None, key("most runs for the search; by default, what the tuner's plan takes")
    ] = None
    test_problems: Annotated[Problems | None, key("on which the winner also meets the default")] = None


@dataclass
class Choice:
    """A tuning's winner, from the `contest` among its repetitions' winners and the default."""

    winner: Configuration
    finalists: dict[str, Configuration]
    history: pd.DataFrame
    leaders: pd.DataFrame
    runs_spent: int
    contest: Contest
    standings: Standings


def _chosen(standings: Standings) -> str:
    """The highest rated finalist that is both rated above the default and ahead in their own games."""
    board = standings.leaderboard.set_index("player")
    above = board.index[board.rating > board.rating["default"]]
    return next((name for name in above if standings.between(name, "default").win_share > 0.5), "default")


class Setup:
    """Making one checks all the keys."""

    def __init__(self, job: Job, config: TuneConfig) -> None:
        self.job, self.runs = job, config.runs
        optimiser = self._given = job.resolver.optimiser(config.optimiser)
        self.tuner = Tuner.create(config.tuner)
        job.resolver.note(self.tuner)
        check_size(self.tuner.repetitions + 1, (self.tuner.repetitions + 1) * self.runs)
        self.problems = job.resolver.problems(config.problems, config.problem_options, [optimiser])
        tests = config.test_problems
        self.tests = job.resolver.problems(tests, config.problem_options, [optimiser]) if tests else []
        seen = {problem.identity for problem in self.problems}
        for test in (test for test in self.tests if test.identity in seen):
            raise InputError(
                f"{test.name} is in both problems and test_problems. A test problem must be unseen."
            )
        name_apart(self.problems + self.tests)

        space = create_space(config.space, optimiser, job.resolver.file, self.problems)
        self.default, self.guessed = space.default(optimiser.own_defaults())
        switches = {p.name: p.switch for p in space.parameters if p.switch is not None}
        optimiser = optimiser.declaring(switches).having(self.default)
        check_players([optimiser], self.problems + self.tests, config.evaluations)
        check_space(space, optimiser, self.problems, config.evaluations)
        self.target = Target(optimiser, space, config.evaluations)
        self.scoring = Scoring(job, config, self.problems + self.tests)

    def open(self, runs: int) -> Referee:
        """Start the job."""
        return self.scoring.open(runs, self.target.space.names, optimiser=self._given, tuner=self.tuner)

    def settings(self, parameters: Configuration) -> dict[str, Any]:
        return self.target.optimiser.having(parameters).settings()

    def choose(self, tuning: Tuning, folder: Path) -> Choice:
        """Let the repetitions' winners and the default meet on new seeds, and write files into `folder`."""
        finalists = tuning.finalists() | {"default": self.default}
        contest = tuning.meet(finalists, tuning.problems, tuning.plan.choice_runs, "choice")
        standings = contest.standings()
        winner = finalists[_chosen(standings)]
        self.write_best(winner, folder)
        tried = history.history_table(tuning.searches)
        leaders = history.leaders_table(tuning.searches, tried)
        write_table(tried, folder / "history.csv")
        write_table(leaders, folder / "leaders.csv")
        write_table(history.tournaments_table(tuning.searches), folder / "tournaments.csv")
        board = standings.leaderboard
        write_table(
            history.with_parameters(board, [finalists[p] for p in board.player]), folder / "finalists.csv"
        )
        spent = sum(search.spent for search in tuning.searches) + tuning.plan.runs_to_choose
        return Choice(winner, finalists, tried, leaders, spent, contest, standings)

    def write_best(self, winner: Configuration, folder: Path) -> None:
        best = {"format": FORMAT_VERSION, "optimiser": self.settings(winner), "default": self.default}
        folder.mkdir(parents=True, exist_ok=True)
        write_yaml(runnable(plain(best), self.target.space.names), folder / "best.yaml")
