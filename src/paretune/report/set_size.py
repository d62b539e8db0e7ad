"""The report of `set-size`."""

import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from paretune.report.contest import ContestTables, Settings, front_sections, tournament_sections
from paretune.report.page import Chart, Report, Section, Table, dispensable
from paretune.report.style import (
    COLOURS,
    GREY,
    add_legend,
    looks,
    new_panels,
)


@dispensable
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
