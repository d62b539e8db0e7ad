"""One optimiser that a job tunes: its space, its default, and the choice of its winner."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.io.mappings import write_yaml
from paretune.io.secrets import runnable
from paretune.io.tables import write_table
from paretune.jobs.initial import head_start
from paretune.jobs.job import Job
from paretune.jobs.scoring import check_players
from paretune.optimisers.choice import FORMAT_VERSION
from paretune.optimisers.optimiser import Optimiser
from paretune.rating.contest import Contest
from paretune.rating.standings import Standings
from paretune.report.cells import listed
from paretune.report.ratings import settings_text
from paretune.tuning import history
from paretune.tuning.spaces.choice import check_space, create_space
from paretune.tuning.spaces.space import Configuration
from paretune.tuning.tuning import Target, Tuning
from paretune.workspace.plain import plain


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


def write_winner(target: Target, winner: Configuration, default: Configuration, folder: Path) -> None:
    best = {"format": FORMAT_VERSION, "optimiser": target.optimiser.having(winner), "default": default}
    folder.mkdir(parents=True, exist_ok=True)
    write_yaml(runnable(plain(best), target.space.names), folder / "best.yaml")


class Subject:
    """Making one checks the optimiser on all the problems, and its space on those that it is tuned on."""

    def __init__(
        self,
        job: Job,
        optimiser: Optimiser,
        space: Any,
        problems: Sequence[Problem],
        tests: Sequence[Problem],
        evaluations: int,
        initial: Sequence[Any] = (),
    ) -> None:
        self._problems, space = problems, create_space(space, optimiser, job.resolver.file, problems)
        self.default, self.guessed = space.default(optimiser.own_defaults())
        switches = {p.name: p.switch for p in space.parameters if p.switch is not None}
        optimiser = optimiser.declaring(switches).having(self.default)
        check_players([optimiser], [*problems, *tests], evaluations)
        check_space(space, optimiser, problems, evaluations)
        usual = {name: v for name, v in (optimiser.own_defaults() | space.defaults).items() if v is not None}
        known = head_start(initial, job.resolver, space, usual)
        self.target = Target(optimiser, space, evaluations, known)

    def in_words(self, parameters: Configuration) -> str:
        """To follow "The winner"."""
        design = self.target.optimiser.having(parameters).design(self._problems)
        return design or f"has {settings_text(parameters)}"

    def on_bounds(self, parameters: Configuration) -> str:
        """Sentences on the parameters at an end of their range, if there are any."""
        beyond, wider = self.target.space.on_bounds(parameters), []
        for name, value in beyond.items():
            with suppress(InputError):  # A probability of 1 is on a bound that cannot move.
                self.target.optimiser.having(parameters | {name: value})
                wider.append(name)
        sentences = f" It lies on a bound of the space in {listed(list(beyond))}." if beyond else ""
        return sentences + (f" A wider range of {listed(wider)} may do better." if wider else "")

    def on_guesses(self, whose: str = "The default") -> str:
        names = ", ".join(self.guessed)
        return f" {whose} takes midpoints and first levels for {names}, as space.defaults lacks them." * bool(
            names
        )

    def settings(self, parameters: Configuration) -> dict[str, Any]:
        return self.target.optimiser.having(parameters).settings()

    def choose(self, tuning: Tuning, folder: Path) -> Choice:
        """Let the repetitions' winners and the default meet on new seeds, and write files into `folder`."""
        finalists = tuning.finalists() | {"default": self.default}
        contest = tuning.meet(finalists, tuning.problems, tuning.plan.choice_runs, "choice", progress=False)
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
        write_winner(self.target, winner, self.default, folder)
