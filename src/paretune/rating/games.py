"""Games between runs. A run is a row of losses, one for each game: an indicator at a checkpoint."""

from collections.abc import Sequence

import numpy as np

from paretune.core.arrays import Floats
from paretune.rating.glicko import Ratings, rate

DRAW_WITHIN = 1e-7
LEAST_DEVIATION = 50.0
_PAIRS_AT_ONCE = 2**22


def placements(runs: Floats, opponents: Sequence[Floats]) -> Floats:
    """Each run's mean score against each opponent's runs: 1 for a win, a half for a draw.

    NaN if it has none.
    """
    counts = np.array([len(theirs) for theirs in opponents])
    pooled, present = np.vstack(opponents), counts > 0
    margins = np.full((len(runs), len(opponents)), np.nan)
    rows = max(1, _PAIRS_AT_ONCE // max(len(pooled), 1))
    for start in range(0, len(runs) if present.any() else 0, rows):
        block = runs[start : start + rows]
        net = np.zeros((len(block), len(pooled)), np.int16 if runs.shape[1] < 2**15 else np.int32)
        for ours, theirs in zip(block.T[:, :, None], pooled.T, strict=True):
            net += ours < theirs - DRAW_WITHIN
            net -= theirs < ours - DRAW_WITHIN
        sums = np.add.reduceat(net, (np.cumsum(counts) - counts)[present], axis=1, dtype=np.int64)
        margins[start : start + rows, present] = sums / (counts[present] * runs.shape[1])
    return (1 + margins) / 2


def field_of(players: Sequence[Floats], opponents: Sequence[Floats] | None = None) -> list[Floats]:
    """The placements of each player's runs, against the opponents or else against all players."""
    placed = placements(np.vstack(players), opponents or players)
    return np.split(placed, np.cumsum([len(runs) for runs in players])[:-1])


def win_shares(field: Sequence[Floats]) -> Floats:
    """Each player's mean score against each opponent, over all pairs of their runs on one problem."""
    counts = np.array([len(placed) for placed in field])
    sums = np.array([placed.sum(axis=0) for placed in field])
    return sums / np.where(counts, counts, np.nan)[:, None]


def mean_where_played(shares: Sequence[Floats] | Floats) -> Floats:
    """The mean over the first axis, without what was not played."""
    played = np.isfinite(shares).sum(axis=0)
    return np.nansum(shares, axis=0) / np.where(played, played, np.nan)


def tournament_ratings(shares: Floats, games: Floats | float) -> Ratings:
    """One period in which newcomers all play each other, `games` times."""
    met = np.isfinite(shares) & ~np.eye(shares.shape[-1], dtype=bool)
    after = rate(Ratings.of_newcomers(shares.shape[:-1]), np.where(met, games, 0.0), np.nan_to_num(shares))
    return after._replace(deviation=np.maximum(after.deviation, LEAST_DEVIATION))


def rating_against_newcomers(share: Floats, games: float) -> Floats:
    """The rating that a newcomer gets for this mean score in so many games against other newcomers."""
    shares = np.full((*np.shape(share), 2, 2), 0.5)
    shares[..., 0, 1] = share
    return tournament_ratings(shares, games).rating[..., 0]
