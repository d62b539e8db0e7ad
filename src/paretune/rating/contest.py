"""Several players' runs on several problems, and the tables made of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.indicators.scorer import Played, Scorer
from paretune.rating import games
from paretune.rating.resampling import jackknife_errors
from paretune.rating.standings import Standings, standings


def status_of(front: Front | None) -> str:
    return "failed" if front is None else "ok" if len(front.objectives) else "infeasible"


def fronts_table(fronts: Iterable[tuple[Problem, str, object, Front | None]]) -> pd.DataFrame:
    """The form of fronts.csv, from each front with its problem, player and run.

    So that the table can be ranked again, a run without a front has one row with its `status`, and maximised
    objectives are named in `maximise`. Each of these columns is left out where no row needs it.
    """
    rows = []
    for problem, player, run, front in fronts:
        status, maximise = status_of(front), " ".join(f"f{index + 1}" for index in problem.maximised)
        points: Iterable[tuple[list[float], str]] = [([np.nan] * 2, "")]
        if front and status == "ok":
            solutions = problem.solution_texts(front.solutions)
            points = zip(problem.as_shown(front.objectives).tolist(), solutions, strict=True)
        rows += [(problem.name, player, run, *point, status, maximise) for point in points]
    table = pd.DataFrame(
        rows, columns=["problem", "player", "run", "values", "solution", "status", "maximise"]
    )
    objectives = pd.DataFrame(table["values"].tolist()).rename(columns=lambda index: f"f{index + 1}")
    needed = [name for name, usual in (("status", "ok"), ("maximise", "")) if (table[name] != usual).any()]
    return pd.concat([table.iloc[:, :3], objectives, table[["solution", *needed]]], axis=1)


class Contest:
    def __init__(self, players: Sequence[str], scorers: Sequence[Scorer]) -> None:
        self.players, self.scorers = list(players), list(scorers)
        self.indicator_names = [indicator.name for indicator in scorers[0].indicators]
        self.runs: dict[tuple[str, str], dict[object, Played]] = defaultdict(dict)  # by problem and player

    def add(self, player: str, played: Played, run: object = None) -> None:
        runs = self.runs[played.scorer.problem.name, player]
        runs[len(runs) + 1 if run is None else run] = played

    def only(self, players: Sequence[str] | None = None, problems: Sequence[str] | None = None) -> "Contest":
        scorers = [scorer for scorer in self.scorers if problems is None or scorer.problem.name in problems]
        part = Contest(players or self.players, scorers)
        part.runs = self.runs
        return part

    def each_run(self) -> list[tuple[Scorer, str, object, Played]]:
        return [
            (scorer, player, run, played)
            for scorer in self.scorers
            for player in self.players
            for run, played in self.runs[scorer.problem.name, player].items()
        ]

    def losses(self, scorer: Scorer) -> list[Floats]:
        """The last fronts of each player's runs on one problem, by indicator."""
        runs = (self.runs[scorer.problem.name, player].values() for player in self.players)
        return [np.reshape([played.losses() for played in own], (-1, len(scorer.indicators))) for own in runs]

    def games(self, scorer: Scorer) -> list[Floats]:
        """The same, with a column per game. If `anytime`, each checkpoint has a set of the indicators."""
        runs = (self.runs[scorer.problem.name, player].values() for player in self.players)
        return [np.reshape([played.games() for played in own], (-1, scorer.games)) for own in runs]

    def standings(self) -> Standings:
        return standings(self.players, [self.games(scorer) for scorer in self.scorers])

    def share(self, player: str, opponent: str) -> tuple[float, float]:
        """The player's win share against the opponent, and its standard error."""
        pair = self.only([player, opponent])
        fields = [games.field_of(pair.games(scorer)) for scorer in self.scorers]
        return float(np.mean([field[0][:, 1].mean() for field in fields])), jackknife_errors(fields)[0] / len(
            fields
        )

    def missing(self) -> dict[str, list[str]]:
        """The problems that each player lacks, if any."""
        lacks = {
            p: [s.problem.name for s in self.scorers if not self.runs[s.problem.name, p]]
            for p in self.players
        }
        return {player: problems for player, problems in lacks.items() if problems}

    def fronts(self) -> pd.DataFrame:
        return fronts_table((s.problem, player, run, p.front) for s, player, run, p in self.each_run())

    def indicators(self) -> pd.DataFrame:
        values = (row for s in self.scorers for runs in self.losses(s) for row in s.values(runs))
        rows = [
            (s.problem.name, player, run, *row, len(p.front.objectives) if p.front else 0, status_of(p.front))
            for (s, player, run, p), row in zip(self.each_run(), values, strict=True)
        ]
        return pd.DataFrame(
            rows, columns=["problem", "player", "run", *self.indicator_names, "points", "status"]
        )

    def wins(self) -> pd.DataFrame:
        """Each player's share of its games against all others, per problem and indicator."""
        rows = []
        for scorer in self.scorers:
            losses, step = self.games(scorer), len(self.indicator_names)
            for column, indicator in enumerate(self.indicator_names):
                shares = games.win_shares(games.field_of([runs[:, column::step] for runs in losses]))
                np.fill_diagonal(shares, np.nan)
                means = games.mean_where_played(shares.T).round(10)
                rows += [
                    (scorer.problem.name, indicator, *row) for row in zip(self.players, means, strict=True)
                ]
        return pd.DataFrame(rows, columns=["problem", "indicator", "player", "win_share"])
