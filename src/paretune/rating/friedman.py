"""Mean ranks over problems, with Friedman's test and Nemenyi's post-hoc test, as in Demšar (2006)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.rating.resampling import LEVEL
from paretune.rating.samples import Samples


def least_problems(players: int) -> int:
    """With fewer, the sign test cannot reach the level, and Friedman's statistic is far from chi-squared."""
    return 6 if players == 2 else 5


@dataclass(frozen=True)
class RankTest:
    """What a test could not give is NaN.

    Attributes:
        mean_ranks: By player, the best first. On each problem 1 is the best, and ties share their mean rank.
        problems: Those that were ranked, which every player has.
        statistic: Friedman's chi-squared, corrected for ties.
        p_value: Of that statistic, or for two players of the exact sign test.
        critical_difference: Nemenyi's, for three players or more.
    """

    mean_ranks: pd.Series
    problems: Sequence[str]
    statistic: float = math.nan
    p_value: float = math.nan
    critical_difference: float = math.nan

    @property
    def is_tested(self) -> bool:
        return not math.isnan(self.p_value)

    def groups(self) -> list[tuple[int, int]]:
        """The first and last place of each longest run of players that are not shown to differ."""
        ranks = self.mean_ranks.to_numpy()
        reach = self.critical_difference if self.p_value <= LEVEL else np.inf
        lasts = np.searchsorted(ranks, ranks + reach) - 1
        return [
            (first, int(last))
            for first, last in enumerate(lasts)
            if last > first and (not first or last > lasts[first - 1])
        ]

    def pairs(self) -> pd.DataFrame:
        """Each ordered pair. No pair has a verdict unless the test of all players found a difference."""
        names, ranks = self.mean_ranks.index, self.mean_ranks.to_numpy()
        own, other = np.nonzero(~np.eye(len(names), dtype=bool))
        differences = (ranks[own] - ranks[other]).round(10)
        p_values = np.full(len(own), self.p_value)
        if self.is_tested and len(names) > 2:
            p_values = _range_exceeds(np.abs(differences) / _unit(len(names), len(self.problems)), len(names))
        differ = (p_values <= LEVEL) & (self.p_value <= LEVEL)
        return pd.DataFrame(
            {
                "player": names[own],
                "opponent": names[other],
                "difference": differences,
                "p_value": p_values,
                "verdict": np.where(differ, np.where(differences < 0, "better", "worse"), "unclear"),
            }
        )


def _unit(players: int, problems: int) -> float:
    """The difference in mean rank that is a studentised range of 1."""
    return math.sqrt(players * (players + 1) / (12 * problems))


def _range_exceeds(ranges: Floats, players: int) -> Floats:
    from scipy.stats import studentized_range

    distinct, places = np.unique(ranges, return_inverse=True)  # Each takes an integral.
    return studentized_range.sf(distinct, players, np.inf)[places].round(10)


@cache
def _critical_range(players: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.isf(LEVEL, players, np.inf))


def rank_test(players: Sequence[str], samples: Mapping[str, Samples]) -> RankTest:
    """Rank the players by their medians on each problem, and test the ranks.

    Args:
        players: Their names.
        samples: By problem, with the players in that order. A problem that one of them lacks is left out.
    """
    from scipy.stats import binomtest, chi2, rankdata

    problems = [problem for problem, own in samples.items() if len(own.values) == len(players)]
    if not problems:
        return RankTest(pd.Series(np.nan, sorted(players)), problems)
    ranks = rankdata([samples[problem].median_losses() for problem in problems], axis=1)
    means = pd.Series(ranks.mean(axis=0), players).sort_index().sort_values(kind="stable")
    n, k = ranks.shape
    if n < least_problems(k):
        return RankTest(means, problems)
    centred = ranks - (k + 1) / 2
    statistic = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / ((centred**2).sum() or 1))
    if k == 2:  # Chi-squared would call four wins of four significant.
        wins, decided = int((centred[:, 0] < 0).sum()), np.count_nonzero(centred[:, 0])
        return RankTest(
            means, problems, statistic, float(binomtest(wins, decided).pvalue) if decided else 1.0
        )
    return RankTest(
        means, problems, statistic, float(chi2.sf(statistic, k - 1)), _critical_range(k) * _unit(k, n)
    )


def ranks_table(tests: Mapping[str, RankTest]) -> pd.DataFrame:
    """The form of ranks.csv, from each indicator's test."""
    rows = [
        (indicator, player, rank, len(test.problems), test.statistic, test.p_value, test.critical_difference)
        for indicator, test in tests.items()
        for player, rank in test.mean_ranks.items()
    ]
    columns = ["indicator", "player", "mean_rank", "problems", "statistic", "p_value", "critical_difference"]
    return pd.DataFrame(rows, columns=columns)


def rank_pairs_table(tests: Mapping[str, RankTest]) -> pd.DataFrame:
    """The form of rank_pairs.csv, likewise."""
    pairs = pd.concat({indicator: test.pairs() for indicator, test in tests.items()}, names=["indicator"])
    return pairs.reset_index(level=0).reset_index(drop=True)
