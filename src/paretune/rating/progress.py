"""The tables of a contest's runs at their checkpoints."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.indicators.scorer import Scorer
from paretune.rating.contest import Contest
from paretune.rating.standings import rating_intervals

PRECISIONS = np.geomspace(1, 1e-3, 31)


class ContestProgress:
    """`checkpoints` ends with the budget. A run whose evaluations were out of sight has only that one."""

    def __init__(self, contest: Contest, checkpoints: Sequence[int]) -> None:
        self.contest, self.checkpoints = contest, np.array(checkpoints)
        # A failed run shows nothing of its player, and loses at every checkpoint.
        blind = {player for _, player, _, run in contest.each_run() if run.front and run.earlier is None}
        self.without_curves = [player for player in contest.players if player in blind]
        self.players = [player for player in contest.players if player not in blind]

    def table(self) -> pd.DataFrame:
        """The form of progress.csv."""
        keys, counts, values = [], [], []
        for scorer, player, run, played in self.contest.each_run():
            is_whole = played.earlier is not None or player in self.players
            losses = played.course(len(self.checkpoints)) if is_whole else played.losses()[None]
            keys += [(scorer.problem.name, player, run)] * len(losses)
            counts.append(self.checkpoints[-len(losses) :])
            values.append(scorer.values(losses))
        table = pd.DataFrame(keys, columns=["problem", "player", "run"])
        values_table = pd.DataFrame(np.vstack(values), columns=self.contest.indicator_names)
        return table.assign(evaluations=np.concatenate(counts)).join(values_table)

    def _courses(self, scorer: Scorer) -> list[Floats]:
        """For each player with curves, its losses by run, checkpoint and indicator."""
        shape = -1, len(self.checkpoints), len(scorer.indicators)
        runs = (self.contest.runs[scorer.problem.name, player].values() for player in self.players)
        return [np.reshape([played.course(shape[1]) for played in own], shape) for own in runs]

    def _reached(self, column: int) -> Iterator[Floats]:
        """For each problem with a reference, the share of its targets reached, by player and checkpoint."""
        for scorer in self.contest.scorers:
            indicator = scorer.indicators[column]
            if scorer.frame and not scorer.is_self_referential(indicator):
                targets = scorer.loss_of_reference(indicator) + PRECISIONS
                best = (np.minimum.accumulate(own[..., column], axis=1) for own in self._courses(scorer))
                yield np.array([(own[..., None] <= targets).mean(axis=(0, 2)) for own in best])

    def targets(self, column: int) -> pd.DataFrame:
        """Each player's share of targets reached by each checkpoint, as in COCO. It is empty without any.

        The targets lie at each of PRECISIONS from what the reference front itself scores on one indicator.
        """
        shares = list(self._reached(column))
        return self._by_player(share=np.mean(shares, axis=0)) if shares else pd.DataFrame()

    def ratings(self) -> pd.DataFrame:
        """The tournament among the players with curves, as it would be if every run ended at a checkpoint."""
        courses = [self._courses(scorer) for scorer in self.contest.scorers]
        rated = [
            rating_intervals([[own[:, at] for own in problem] for problem in courses])
            for at in range(len(self.checkpoints))
        ]
        rating, low, high = np.transpose(rated, (1, 2, 0))
        return self._by_player(rating=rating, low=low, high=high)

    def _by_player(self, **columns: Floats) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.players, self.checkpoints], names=["player", "evaluations"])
        return pd.DataFrame({name: column.ravel() for name, column in columns.items()}, index).reset_index()
