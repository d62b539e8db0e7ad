"""One number for a run that, unlike a win share, still rises once every game is won."""

from collections.abc import Callable

import numpy as np

from paretune.core.arrays import Floats
from paretune.rating.contest import Contest
from paretune.rating.games import DRAW_WITHIN
from paretune.tuning.spaces.space import Configuration

Meet = Callable[[dict[str, Configuration], int, str], Contest]  # entrants, runs, and the seeds' purpose
_ENDS = (0.1, 0.9)  # quantiles, so that a wild run does not set the scale
_FAILED = -2.0  # Any front scores above -1.


def scaled(losses: Floats, yardstick: Floats) -> Floats:
    """Losses as scores, from 0 at the yardstick's worse end to 1 at its better one.

    Beyond those ends the scale flattens, towards -1 and 2, so that no single run outweighs many.
    """
    finite = yardstick[np.isfinite(yardstick)]
    best, worst = np.quantile(finite, _ENDS) if len(finite) else (0.0, 1.0)
    has_front = losses < np.inf
    places = np.nan_to_num((worst - np.where(has_front, losses, worst)) / max(worst - best, DRAW_WITHIN))
    beyond = places - places.clip(0, 1)
    return np.where(has_front, places.clip(0, 1) + beyond / (1 + np.abs(beyond)), _FAILED)


class Scale:
    """Scores runs by the spread of the default's and the winner's, for each problem and game apart."""

    def __init__(self, ends: Contest) -> None:
        self.ends = ends

    def scores(self, contest: Contest) -> Floats:
        """By player, problem and seed: the mean over a run's games."""
        by_problem = []
        for scorer in contest.scorers:  # Nothing is kept, as a frame may have moved.
            losses, yardstick = np.array(contest.games(scorer)), np.vstack(self.ends.games(scorer))
            games = [scaled(losses[..., game], yardstick[:, game]) for game in range(scorer.games)]
            by_problem.append(np.mean(games, axis=0))
        return np.stack(by_problem, axis=1)
