"""Charts of a tournament: ratings with their intervals, and where the games were won."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from paretune.report.cells import cell_text
from paretune.report.heat_maps import heat_map
from paretune.report.page import Chart, Gap, dispensable
from paretune.report.style import COLOURS, DIVERGING, GREY, new_figure, shorten

_COLUMNS_DRAWN = 60
_PARAMETERS_SHOWN = 6


def settings_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={cell_text(value)}" for key, value in settings.items() if value is not None)


def _labels(players: list[str], settings: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Each player's name, above those of its settings that neither its name nor all others have too."""
    labels = []
    for player in players:
        own, words = settings.get(player, {}), player.split()
        varied = [
            key
            for key, value in own.items()
            if value is not None
            and f"{key}={value}" not in words
            and any(other.get(key) != value for other in settings.values())
        ]
        shown = settings_text({key: own[key] for key in varied[:_PARAMETERS_SHOWN]})
        shown += ", …" if len(varied) > _PARAMETERS_SHOWN else ""
        labels.append("\n".join([shorten(player), *textwrap.wrap(shown, 52, max_lines=3, placeholder=" …")]))
    return labels


@dispensable
def rating_chart(leaderboard: pd.DataFrame, settings: Mapping[str, Mapping[str, Any]]) -> Chart:
    labels = _labels(leaderboard.player.tolist(), settings)
    lines = max(label.count("\n") + 1 for label in labels)
    figure, axes = new_figure(height=0.9 + len(labels) * (0.1 + 0.14 * lines))
    rows, rating = range(len(labels)), leaderboard.rating
    paper = 2 * leaderboard.deviation
    axes.hlines(rows, rating - paper, rating + paper, color=GREY, alpha=0.25, linewidth=7)
    axes.hlines(rows, leaderboard.low, leaderboard.high, color=COLOURS[0], linewidth=2)
    axes.plot(rating, rows, "o", color=COLOURS[0])
    axes.set_yticks(rows, labels)
    axes.set(xlabel="rating", ylim=(len(labels) - 0.5, -0.5))
    caption = (
        "Ratings. A line runs from low to high, the rating's interval from resampling runs. "
        "A grey band is two of Glicko-2's deviations each way, on which no verdict rests."
    )
    return Chart("ratings", caption, figure)


@dispensable
def share_map(shares: pd.DataFrame, name: str, caption: str) -> Chart:
    """Win shares, with a row per player."""
    shares = shares.iloc[:, :_COLUMNS_DRAWN]
    figure = heat_map(shares, DIVERGING, scale="win share")
    axes = figure.axes[0]
    if shares.shape[1] * max(len(str(column)) for column in shares) < 60:
        axes.tick_params(axis="x", rotation=0)
    for (row, column), share in np.ndenumerate(shares if shares.shape[1] <= 12 else np.empty((0, 0))):
        if not np.isnan(share):
            colour = "white" if abs(share - 0.5) > 0.3 else "black"
            axes.text(column + 0.5, row + 0.5, f"{share:.0%}", ha="center", va="center", size=7, c=colour)
    return Chart(name, caption, figure)


def wins_charts(wins: pd.DataFrame, players: list[str]) -> list[Chart | Gap]:
    return [
        share_map(
            wins.pivot_table("win_share", "player", by, sort=False, dropna=False).reindex(players),
            f"wins_by_{by}",
            f"Each player's share of its games, by {by}. A draw counts as half.",
        )
        for by in ("problem", "indicator")
    ]
