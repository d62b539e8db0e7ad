"""How runs improved: convergence curves, the share of targets reached, and the rating over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker

from paretune.report.page import Chart, Gap, Section, dispensable
from paretune.report.style import GREY, Look, add_legend, looks, new_figure, new_panels

PLAYERS_DRAWN = 10
_PANELS, _FIGURES = 12, 5  # of the convergence curves
_PLAYERS_WITH_BANDS = 5
_MOST_MARKERS = 12
_WIDE_RANGE = 20  # Positive values that span this factor get a logarithmic axis.
_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class ProgressTables:
    """Each table has the columns `player` and `evaluations`."""

    runs: pd.DataFrame  # as in progress.csv
    targets: pd.DataFrame  # `share`; empty if there is no reference
    ratings: pd.DataFrame | None  # `rating`, `low` and `high`
    players: Sequence[str]  # those with curves, the best first
    without_curves: Sequence[str]
    indicator: str
    maximise: bool
    precisions: Sequence[float]


def _count_text(count: float, _: object = None) -> str:
    scale, unit = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{count / scale:g}{unit}"


def _spaced_ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers for a logarithmic axis. Fixed ones are also much quicker to draw."""
    decades = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        ticks = [digit * 10.0**power for power in decades for digit in digits]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) <= most:
            break
    return ticks[:: -(-len(ticks) // most)] if len(ticks) > 1 else [low, high]


def _evaluations_axis(panel: Any, counts: pd.Series, ticks: int) -> None:
    panel.set_xscale("log")
    panel.set_xticks(_spaced_ticks(counts.min(), counts.max(), ticks))
    panel.set_xlim(counts.min() / 1.1, counts.max() * 1.1)
    panel.xaxis.set_major_formatter(_count_text)
    panel.minorticks_off()


def _curve(panel: Any, counts: Any, middle: Any, band: Sequence[Any], look: Look) -> None:
    every = -(-len(counts) // _MOST_MARKERS)
    panel.plot(counts, middle, markersize=3, markevery=every, linewidth=1.1, **look._asdict())
    if len(band):
        panel.fill_between(counts, *band, color=look.color, alpha=0.15, linewidth=0)


def _quartiles(runs: pd.DataFrame, indicator: str, maximise: bool) -> pd.DataFrame:
    """By problem, player and checkpoint. A run without a front counts as the worst, and that is not drawn."""
    worst = -1e300 if maximise else 1e300
    groups = runs[indicator].fillna(worst).groupby([runs.problem, runs.player, runs.evaluations])
    quartiles = pd.concat([groups.quantile(share) for share in _QUARTILES], axis=1)
    return quartiles.where(quartiles.abs() < 1e290)


@dispensable
def _convergence_chart(
    tables: ProgressTables,
    quartiles: pd.DataFrame,
    problems: Sequence[str],
    series: Mapping[str, Look],
    name: str,
) -> Chart:
    figure, panels = new_panels(problems, columns=2 if len(problems) == 4 else 3, height=1.9)
    has_bands = len(series) <= _PLAYERS_WITH_BANDS or len(problems) == 1
    for panel, problem in zip(panels, problems, strict=True):
        own = quartiles.loc[problem]
        for player, look in series.items():
            low, median, high = own.loc[player].to_numpy().T
            _curve(panel, own.loc[player].index, median, [low, high] if has_bands else [], look)
        drawn = (own if has_bands else own.iloc[:, 1]).to_numpy()
        drawn = drawn[np.isfinite(drawn)]
        if len(drawn) and drawn.min() > 0 and drawn.max() > _WIDE_RANGE * drawn.min():
            panel.set_yscale("log")
            panel.set_yticks(_spaced_ticks(drawn.min(), drawn.max(), 5))
        else:
            panel.yaxis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.yaxis.set_major_formatter("{x:g}")
        _evaluations_axis(panel, tables.runs.evaluations, 8 if len(problems) == 1 else 4)
    figure.supxlabel("evaluations", fontsize=9)
    figure.supylabel(tables.indicator, fontsize=9)
    add_legend(figure, series)
    caption = (
        f"Convergence of {tables.indicator}, where {'more' if tables.maximise else 'less'} is better. "
        f"A line is the median over the runs{', and its band holds the middle half of them' * has_bands}."
    )
    caption += " A line is missing where half the runs have no feasible point." * bool(
        quartiles.loc[list(problems)].iloc[:, 1].isna().any()
    )
    return Chart(name, caption, figure)


def _players_figure(
    table: pd.DataFrame, columns: Sequence[str], series: Mapping[str, Look]
) -> tuple[Any, Any]:
    """A curve for each player from the first of the columns, with a band from any others."""
    figure, axes = new_figure(height=3.0)
    for player, look in series.items():
        middle, *band = (own := table[table.player == player])[list(columns)].to_numpy().T
        _curve(axes, own.evaluations.to_numpy(), middle, band, look)
    _evaluations_axis(axes, table.evaluations, 8)
    axes.set_xlabel("evaluations")
    add_legend(figure, series)
    return figure, axes


@dispensable
def _targets_chart(tables: ProgressTables, series: Mapping[str, Look]) -> Chart:
    figure, axes = _players_figure(tables.targets, ["share"], series)
    axes.set(ylabel="targets reached", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter("{x:.0%}")
    easiest, *_, hardest = tables.precisions
    caption = (
        "The share of targets reached so far, over all runs and problems, as in COCO's runtime "
        f"distributions. Each problem has {len(tables.precisions)} targets: to come within {easiest:g} "
        f"down to {hardest:g}, in even logarithmic steps, of the {tables.indicator} of its reference "
        "front, which is the Pareto front or else the best found. Higher is better. "
        "A front of few points cannot reach the last targets."
    )
    return Chart("targets", caption, figure)


@dispensable
def _ratings_chart(ratings: pd.DataFrame, series: Mapping[str, Look]) -> Chart:
    figure, axes = _players_figure(ratings, ["rating", "low", "high"], series)
    axes.axhline(1500, color=GREY, linewidth=0.6, zorder=0)
    axes.set_ylabel("rating")
    caption = (
        "The rating over time: at each checkpoint, the fronts of that moment hold a tournament of their "
        "own, on all problems and indicators. 1500 is average, so a line may fall while its player still "
        "improves. A band is a 95% interval from resampling runs, and no verdict."
    )
    return Chart("rating_over_time", caption, figure)


def progress_section(tables: ProgressTables) -> Section:
    series = looks(tables.players[:PLAYERS_DRAWN])
    runs = tables.runs[tables.runs.player.isin(list(series))]
    problems = runs.dropna(subset=tables.indicator).problem.unique().tolist()
    text = (
        "Each run was also scored at checkpoints: counts of evaluations, of which the last is the budget. "
        "progress.csv has every indicator at each."
    )
    if tables.without_curves:
        text += f" No curves are drawn for {', '.join(tables.without_curves)}, for lack of earlier fronts."
    if len(tables.players) > PLAYERS_DRAWN:
        text += f" The {PLAYERS_DRAWN} best players are drawn."
    if len(problems) > _PANELS * _FIGURES:
        text += f" Convergence is drawn for the first {_PANELS * _FIGURES} problems."
        problems = problems[: _PANELS * _FIGURES]
    charts: list[Chart | Gap] = []
    if tables.ratings is not None:
        charts.append(_ratings_chart(tables.ratings, series))
    if problems and len(tables.targets) and len(problems) * len(series) > 1:  # One curve says it all.
        charts.append(_targets_chart(tables, series))
    quartiles = _quartiles(runs, tables.indicator, tables.maximise)
    for start in range(0, len(problems), _PANELS):
        name = f"convergence_{start // _PANELS + 1}" if start else "convergence"
        charts.append(_convergence_chart(tables, quartiles, problems[start : start + _PANELS], series, name))
    return Section("Progress", text, charts)
