"""The reports of `tune` and `set-size`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from paretune.report.contest import ContestTables, Settings, front_sections, tournament_sections
from paretune.report.page import Chart, Report, Section, Table
from paretune.report.style import (
    COLOURS,
    GREY,
    SEQUENTIAL,
    add_legend,
    looks,
    new_figure,
    new_panels,
    shorten,
)

_PARAMETERS_DRAWN = 12


@dataclass(frozen=True)
class SearchTables:
    history: pd.DataFrame
    leaders: pd.DataFrame
    importance: pd.DataFrame
    best: Mapping[str, Any]
    logarithmic: Sequence[str]


def _progress_chart(leaders: pd.DataFrame) -> Chart:
    figure, axes = new_figure(height=2.8)
    series = looks(f"repetition {number}" for number in leaders.repetition)
    for (_, own), look in zip(leaders.groupby("repetition"), series.values(), strict=True):
        every = max(1, len(own) // 10)
        axes.plot(
            own.runs_spent, own.panel_rating, drawstyle="steps-post", ms=4, markevery=every, **look._asdict()
        )
    axes.set(xlabel="runs spent by the repetition", ylabel="rating of its best")
    if 1 < len(series) <= 12:
        add_legend(figure, series)
    caption = (
        "Each repetition's best configuration, rated against the random ones that the search began with. "
        "The runs that chose it flatter it; the verdict above uses new ones."
    )
    return Chart("progress", caption, figure)


def _visits_chart(search: SearchTables) -> Chart:
    names = search.importance.parameter.head(_PARAMETERS_DRAWN).tolist()
    figure, panels = new_panels(names, height=2.2, sharey=True)
    history = search.history
    for panel, name in zip(panels, names, strict=True):
        column = history.get(f"parameter_{name}", history[name]).dropna().infer_objects()
        tried, best = history.loc[column.index], search.best.get(name)
        if column.dtype.kind in "iuf" or column.empty:
            places = column.to_numpy(float)
            panel.set_xscale("log" if name in search.logarithmic and len(places) else "linear")
        else:
            codes, levels = pd.factorize(column.astype(str), sort=True)
            places = codes + np.random.default_rng(0).uniform(-0.25, 0.25, len(codes))
            panel.set_xticks(
                range(len(levels)), map(shorten, levels), rotation=30 * (len("".join(levels)) > 20)
            )
            best = None if best is None else levels.get_loc(str(best))
        dots = panel.scatter(
            places,
            tried.panel_share,
            c=tried.runs_spent,
            cmap=SEQUENTIAL,
            s=7,
            linewidths=0,
            rasterized=True,
            vmin=0,
            vmax=history.runs_spent.max(),
        )
        if best is not None:
            panel.axvline(best, color=COLOURS[1], linewidth=1)
    figure.supylabel("win share against the first ones", size=9)
    figure.colorbar(dots, ax=panels, label="runs spent", aspect=30).ax.tick_params(labelsize=8)
    return Chart(
        "visits", "Where the search looked. Each dot is a configuration, and the line is the winner.", figure
    )


def _importance_chart(importance: pd.DataFrame) -> Chart:
    shown = importance.head(2 * _PARAMETERS_DRAWN)
    figure, axes = new_figure(height=0.7 + 0.25 * len(shown))
    axes.barh(range(len(shown)), shown.importance.fillna(0), color=COLOURS[0])
    axes.set_yticks(range(len(shown)), map(shorten, shown.parameter))
    axes.set(xlabel="importance", ylim=(len(shown) - 0.5, -0.5))
    caption = (
        "Which parameters matter: "
        "how strongly each sets the best configurations apart from the rest (PED-ANOVA)."
    )
    return Chart("importance", caption, figure)


def tune_report(
    finding: str,
    leaderboard: pd.DataFrame,
    pairs: pd.DataFrame,
    settings: Settings,
    tables: ContestTables,
    search: SearchTables,
) -> Report:
    charts = [_progress_chart(search.leaders), _visits_chart(search), _importance_chart(search.importance)]
    ratings = tournament_sections(leaderboard, pairs, settings, tables.wins)
    return Report("Tuning", finding, [*ratings, Section("The search", "", charts), *front_sections(tables)])


def _size_chart(sets: pd.DataFrame, sizes: pd.DataFrame) -> Chart:
    figure, (left, right) = new_panels(["against the default", "against the largest set's winner"], height=3)
    kinds = {
        "on all problems": "share",
        "on those it was tuned on": "seen_share",
        "on the others": "unseen_share",
    }
    series = looks(kinds)
    for label, column in kinds.items():
        shares = sets[column].astype(float)
        left.plot(shares.groupby(sets["size"]).mean(), **series[label]._asdict())
        left.plot(sets["size"], shares, ".", color=series[label].color, alpha=0.5)
    right.fill_between(sizes["size"], sizes.low, sizes.high, color=COLOURS[0], alpha=0.2, linewidth=0)
    right.plot(sizes["size"], sizes.share, **series["on all problems"]._asdict())
    for panel in (left, right):
        panel.axhline(0.5, color=GREY, linewidth=0.8)
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.set(xlabel="problems tuned on", ylabel="win share")
    add_legend(figure, series)
    return Chart(
        "set_size", "Quality against set size, on new seeds. Each edge of the band is a 95% bound.", figure
    )


def set_size_report(
    finding: str,
    sets: pd.DataFrame,
    sizes: pd.DataFrame,
    rankings: pd.DataFrame,
    leaderboard: pd.DataFrame,
    pairs: pd.DataFrame,
    settings: Settings,
    tables: ContestTables,
) -> Report:
    columns = ["set", "problems", "runs_spent", "share", "verdict", "unseen_share", "unseen_verdict"]
    summary = Table(
        "sets",
        "Each set's winner against the default, on all problems and on the unseen ones.",
        sets[columns],
    )
    on_each = rankings[rankings.ranking == "winners"]
    best = (
        on_each[on_each["rank"] == 1]
        .groupby("problem", sort=False)
        .player.agg(", ".join)
        .reset_index(name="best")
    )
    within = rankings[rankings.ranking == "repetitions"].groupby("set", sort=False).rating.agg(["min", "max"])
    items = [Table("best_by_problem", "The highest rated winner on each problem.", best)]
    if len(within):
        items.append(
            Table(
                "repetitions",
                "The ratings of each set's repetition winners, on that set.",
                within.reset_index(),
            )
        )
    return Report(
        "Set size",
        finding,
        [
            Section("Quality against set size", "", [_size_chart(sets, sizes), summary]),
            *tournament_sections(leaderboard, pairs, settings, tables.wins),
            Section("The paper's two rankings", "leaderboard.csv and pairs.csv hold both in full.", items),
            *front_sections(tables),
        ],
    )
