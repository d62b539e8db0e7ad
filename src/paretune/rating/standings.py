"""A tournament's leaderboard and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.core.errors import InputError
from paretune.rating import games, resampling
from paretune.rating.glicko import Ratings
from paretune.rating.resampling import LEVEL, Field, Pair

MAX_PLAYERS = 200
MAX_RUNS_PER_PROBLEM = 20_000


@dataclass(frozen=True)
class Standings:
    """The result of a tournament.

    Attributes:
        leaderboard: Each player's rating with its interval, the best first.
        pairs: Each player's win share, p-value and verdict against each other.
        too_few_runs: Whether no results at all could give a verdict.
    """

    leaderboard: pd.DataFrame
    pairs: pd.DataFrame
    too_few_runs: bool

    def between(self, player: str, opponent: str) -> pd.Series:
        """The row of `pairs` for `player` against `opponent`."""
        return self.pairs.set_index(["player", "opponent"]).loc[player, opponent]


def check_size(players: int, runs_per_problem: int) -> None:
    if not 2 <= players <= MAX_PLAYERS:
        raise InputError(f"A tournament needs 2 to {MAX_PLAYERS} players, not {players}.")
    if runs_per_problem > MAX_RUNS_PER_PROBLEM:
        raise InputError(
            f"A tournament takes at most {MAX_RUNS_PER_PROBLEM:,} runs per problem, over all players."
        )


def _intervals(
    ratings: Floats, margins: Floats, unclear: Sequence[Pair], reach: Floats
) -> tuple[Floats, Floats]:
    """Margins around the ratings, widened until the intervals of every pair without a verdict overlap."""
    widened = margins.copy()
    for pair in map(list, unclear):
        shortfall = np.ptp(ratings[pair]) * 1.01 - margins[pair].sum()
        widened[pair] = np.maximum(widened[pair], margins[pair] + shortfall / 2)
    return np.maximum(ratings - widened, 1500 - reach), np.minimum(ratings + widened, 1500 + reach)


def _pair_table(
    names: Sequence[str], pairs: Sequence[Pair], shares: Floats, p_values: Floats
) -> pd.DataFrame:
    rows = []
    for pair, p_value in zip(pairs, p_values, strict=True):
        for player, opponent in (pair, pair[::-1]):
            share = shares[player, opponent]
            verdict = "unclear" if p_value > LEVEL else "better" if share > 0.5 else "worse"
            rows.append((names[player], names[opponent], share, p_value, verdict))
    return pd.DataFrame(rows, columns=["player", "opponent", "win_share", "p_value", "verdict"])


def _in_order_of_strength(names: Sequence[str], fields: Sequence[Field]) -> tuple[list[str], list[Field]]:
    """Players and problems in an order that their games decide, so that no name or order moves a p-value."""
    totals = np.nansum([games.win_shares(field) for field in fields], axis=(0, 2)).round(9)
    order = sorted(range(len(names)), key=lambda player: (-totals[player], names[player]))
    ordered = [[field[player][:, order] for player in order] for field in fields]
    ordered.sort(key=lambda field: np.nan_to_num(games.win_shares(field), nan=-1).round(9).tolist())
    return [names[player] for player in order], list(ordered)


class _Period(NamedTuple):
    shares: Floats  # [player, opponent]
    meetings: Floats  # likewise: the problems that both have played
    rated: Ratings
    reach: Floats  # how far winning every game would lift a rating
    errors: Floats  # of the ratings


def _period(fields: Sequence[Field], losses: Sequence[Sequence[Floats]]) -> _Period:
    by_problem = np.array([games.win_shares(field) for field in fields])
    shares = games.mean_where_played(by_problem)
    games_per_problem = losses[0][0].shape[1] * np.mean(
        [len(part) for runs in losses for part in runs if len(part)]
    )
    meetings = np.isfinite(by_problem).sum(axis=0) * (1 - np.eye(len(shares)))
    rated = games.tournament_ratings(shares, meetings * games_per_problem)
    # After one period among newcomers, a rating is as good as linear in the mean score.
    reach = games.tournament_ratings(np.ones_like(shares), meetings * games_per_problem).rating - 1500
    errors = 2 * reach * resampling.jackknife_errors(fields) / np.maximum(meetings.sum(axis=1), 1)
    return _Period(shares, meetings, rated, reach, errors)


def rating_intervals(losses: Sequence[Sequence[Floats]]) -> tuple[Floats, Floats, Floats]:
    """The players' ratings, with the ends of a plain interval around each. It takes what `standings` does."""
    period = _period([games.field_of(runs) for runs in losses], losses)
    margins = NormalDist().inv_cdf(1 - LEVEL / 2) * period.errors
    return period.rated.rating, *_intervals(period.rated.rating, margins, [], period.reach)


def standings(names: Sequence[str], losses: Sequence[Sequence[Floats]]) -> Standings:
    """`losses[problem][player]` has a row per run and a column per game. A player may have no rows."""
    names, fields = _in_order_of_strength(names, [games.field_of(runs) for runs in losses])
    shares, meetings, rated, reach, errors = _period(fields, losses)

    pairs: list[Pair] = list(combinations(range(len(names)), 2))
    p_values = resampling.holm(resampling.permutation_p_values(fields, pairs))
    too_few_runs = min(resampling.least_p_value(fields, pair) for pair in pairs) * len(pairs) > LEVEL

    met = np.maximum(meetings.sum(axis=1), 1)
    margins = 2 * reach if too_few_runs else NormalDist().inv_cdf(1 - LEVEL / 2 / len(pairs)) * errors
    unclear = [pair for pair, p_value in zip(pairs, p_values, strict=True) if p_value > LEVEL]
    low, high = _intervals(rated.rating, margins, unclear, reach)

    table = pd.DataFrame(
        {"player": names, "rating": rated.rating, "deviation": rated.deviation, "low": low, "high": high}
    )
    table = table.round(6).assign(win_share=(np.nansum(shares * meetings, axis=1) / met).round(10))
    table = table.sort_values("rating", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "rank", table.rating.rank(method="min", ascending=False).astype(int))
    place = {name: at for at, name in enumerate(table.player)}
    pair_table = _pair_table(names, pairs, shares.round(10), p_values.round(10))
    pair_table = pair_table.sort_values(
        ["player", "opponent"], key=lambda name: name.map(place), ignore_index=True
    )
    return Standings(table, pair_table, too_few_runs)
