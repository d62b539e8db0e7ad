"""What `tune` and `set-size` share: their keys, and one tuning from its search to its winner."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from paretune.base.errors import InputError
from paretune.base.files import write_yaml
from paretune.base.redaction import redact
from paretune.base.settings import Settings
from paretune.base.tables import write_table
from paretune.jobs.machinery.config import plain
from paretune.jobs.machinery.job import Count, Job
from paretune.jobs.machinery.scoring import Scored, Scoring, check_players
from paretune.optimisers.choice import FORMAT_VERSION
from paretune.rating.contest import Contest
from paretune.rating.standings import Standings, check_size
from paretune.tuning import history
from paretune.tuning.spaces.choice import check_space, create_space
from paretune.tuning.spaces.space import Configuration
from paretune.tuning.tuners.tuner import Tuner
from paretune.tuning.tuning import Target, Tuning


class Searched(Settings):
    """The keys of conf/search.yaml, and the groups that go with them."""

    optimiser: Any
    space: Any
    tuner: dict[str, Any]
    budget: Count | None
    test_problems: Any


@dataclass
class Choice:
    """A tuning's winner. With several repetitions, `contest` and `standings` are of their winners."""

    winner: Configuration
    history: pd.DataFrame
    leaders: pd.DataFrame
    runs_spent: int
    contest: Contest | None
    standings: Standings | None


class Setup:
    """Making one checks all the keys."""

    def __init__(self, job: Job, scored: Scored, searched: Searched) -> None:
        self.job, self.runs = job, scored.runs
        optimiser = job.optimiser(searched.optimiser)
        self.tuner = Tuner.create(searched.tuner)
        job.config["tuner"] = dict(self.tuner)
        check_size(max(2, self.tuner.repetitions), max(2, self.tuner.repetitions) * self.runs)
        self.problems = job.problems(scored.problems, scored.problem_options, [optimiser])
        tests = searched.test_problems
        self.tests = job.problems(tests, scored.problem_options, [optimiser]) if tests else []
        for test in self.tests:
            if any(
                test.name == problem.name or test.identity == problem.identity for problem in self.problems
            ):
                raise InputError(
                    f"{test.name} is in both problems and test_problems. A test problem must be unseen."
                )

        space = create_space(searched.space, optimiser, job.input)
        self.default, self.guessed = space.default(optimiser.own_defaults())
        switches = {p.name: p.switch for p in space.parameters if p.switch is not None}
        optimiser = optimiser.declaring(switches).having(self.default)
        check_players([optimiser], self.problems + self.tests, scored.evaluations)
        check_space(space, optimiser, self.problems, scored.evaluations)
        self.target = Target(optimiser, space, scored.evaluations)
        self.scoring = Scoring(job, scored, self.problems + self.tests)

    def settings(self, parameters: Configuration) -> dict[str, Any]:
        return self.target.optimiser.having(parameters).settings()

    def choose(self, tuning: Tuning, folder: Path) -> Choice:
        """Let the repetitions' winners meet on new seeds, and write the tuning's files into `folder`."""
        finalists = tuning.finalists()
        contest = tuning.meet(finalists, tuning.problems, self.runs, "choice") if len(finalists) > 1 else None
        standings = contest.standings(self.job.seed) if contest else None
        winner = finalists[standings.leaderboard.player[0] if standings else min(finalists)]
        tried = history.history_table(tuning.searches)
        leaders = history.leaders_table(tuning.searches, tried)
        write_table(tried, folder / "history.csv")
        write_table(leaders, folder / "leaders.csv")
        write_table(history.tournaments_table(tuning.searches), folder / "tournaments.csv")
        if standings:
            board = standings.leaderboard
            write_table(
                history.with_parameters(board, [finalists[p] for p in board.player]), folder / "finalists.csv"
            )
        best = {"format": FORMAT_VERSION, "optimiser": self.settings(winner), "default": self.default}
        write_yaml(redact(plain(best)), folder / "best.yaml")
        spent = sum(search.spent for search in tuning.searches) + tuning.plan.runs_to_choose
        return Choice(winner, tried, leaders, spent, contest, standings)
