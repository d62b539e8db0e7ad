"""What the games so far say about each candidate and each problem."""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.rating.games import DRAW_WITHIN, placements
from paretune.tuning.search import TuningSearch

_OPPONENTS = 200
_EARLY_RUNS = 5


class Evidence(NamedTuple):
    runs: Array  # [candidate, problem]
    shares: Floats  # each candidate's mean win share
    margins: Floats  # the same, less the mean of each problem that it played
    spreads: Floats  # of the runs' win shares on each problem; 0 where every game is a draw
    decisive: Floats  # the share of each problem's later games that were no draw


def _opponents(losses: Floats) -> Floats:
    """Each doubling of the runs gives equally many, so that neither weak nor strong ones set the scale."""
    turns = np.geomspace(_EARLY_RUNS, _EARLY_RUNS + len(losses), _OPPONENTS, endpoint=False)
    return losses[turns.astype(int) - _EARLY_RUNS]


def _decisive_share(losses: Floats) -> float:
    later = losses[-max(len(losses) // 2, _EARLY_RUNS) :]
    return 1 - np.isclose(later[1:], later[:-1], rtol=0, atol=DRAW_WITHIN).mean()


def weigh(search: TuningSearch) -> Evidence:
    """Let every run play other runs on its problem. Nothing is kept, as a reference may have moved."""
    tried = [candidate for candidate in search.candidates if any(candidate.played)]
    runs = np.array([[len(played) for played in c.played] for c in tried])
    wins, (means, spreads, decisive) = np.zeros(len(runs)), np.zeros((3, runs.shape[1]))
    for problem, counts in enumerate(runs.T):
        losses = np.array([run.games() for c in tried for run in c.played[problem]])
        shares = placements(losses, [_opponents(losses)])[:, 0]
        wins += np.bincount(np.repeat(np.arange(len(runs)), counts), shares, len(runs))
        means[problem], spreads[problem] = shares.mean(), shares.std()
        decisive[problem] = _decisive_share(losses)
    totals = runs.sum(axis=1)
    return Evidence(runs, wins / totals, (wins - runs @ means) / totals, spreads, decisive)
