"""The reports of `solve`, `front` and `rank`, and the sections that tuning reports share with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from paretune.core.problem import Problem
from paretune.report.cells import cell_text
from paretune.report.front_charts import front_charts
from paretune.report.page import Chart, Gap, Report, Section, Table
from paretune.report.ratings import rating_chart, wins_charts

PLAYERS_DRAWN = 6
_WIDEST_TABLE = 4
_MARKS = {"best": " *", "similar": " =", "worse": "", "": ""}
Settings = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class ContestTables:
    fronts: pd.DataFrame
    references: pd.DataFrame
    indicators: pd.DataFrame
    table: pd.DataFrame
    wins: pd.DataFrame | None
    maximised: Mapping[str, Sequence[int]]
    objective_names: Mapping[str, Sequence[str]]
    drawn: Sequence[str]  # the players whose fronts are drawn
    caveats: str  # sentences for the finding


def _printed_table(table: pd.DataFrame) -> Table:
    """A column per player, or per problem, or else a row for each pair: whichever fits a page."""
    several = table.player.nunique() > 1
    cells = [
        f"{'~' * estimated}{cell_text(median)} ({cell_text(iqr) or '?'}){_MARKS[mark] * several}"
        if cell_text(median)
        else "none"
        for median, iqr, mark, estimated in table[["median", "iqr", "mark", "estimated"]].to_numpy()
    ]
    frame = table[["problem", "player"]].assign(value=cells)
    for rows, columns in (("problem", "player"), ("player", "problem")):
        if frame[columns].nunique() <= _WIDEST_TABLE:
            wide = frame.pivot_table("value", rows, columns, aggfunc="first", sort=False)
            frame = wide.rename_axis(columns=None).reset_index(allow_duplicates=True)
            break
    caption = f"Median (interquartile range) of {table.indicator[0]}."
    if several:
        caption += (
            " * marks a problem's best median, and = those not shown to differ from it (Wilcoxon-Holm, 5%)."
        )
    caption += " ~ marks estimates, which are good to about 1%." * bool(table.estimated.any())
    return Table("table", caption, frame)


def front_sections(tables: ContestTables) -> list[Section]:
    if tables.references.empty:
        return [Section("Fronts", "No run found a feasible solution.")]
    charts = front_charts(
        tables.fronts,
        tables.drawn,
        tables.references,
        tables.maximised,
        tables.objective_names,
    )
    note = "Indicators are scaled as frame.json says, unless the table was given a reference point or front."
    return [
        Section("Fronts", "", charts),
        Section("Table for papers", note, [_printed_table(tables.table)] if len(tables.table) else []),
    ]


def tournament_sections(
    leaderboard: pd.DataFrame, pairs: pd.DataFrame, settings: Settings, wins: pd.DataFrame | None
) -> list[Section]:
    method = (
        "Every run meets every other player's runs, once per indicator. "
        "Verdicts come from a permutation test of whole runs, corrected for the number of pairs, "
        "and hold only for the problems played."
    )
    rounded = leaderboard.round(dict.fromkeys(["rating", "deviation", "low", "high"], 0))
    place = {player: at for at, player in enumerate(leaderboard.player)}
    each_once = pairs[pairs.player.map(place) < pairs.opponent.map(place)]
    items = [
        Table("leaderboard", "The leaderboard.", rounded),
        Table("pairs", "Each pair's verdict.", each_once),
    ]
    sections = [Section("Ratings", method, [rating_chart(leaderboard, settings), *items])]
    if wins is not None:
        sections.append(
            Section("Where the games were won", "", wins_charts(wins, leaderboard.player.tolist()))
        )
    return sections


def _orders_sections(orders: pd.DataFrame) -> list[Section]:
    if orders.empty:
        return []
    stubs = orders.stubs.str.count(", ") + (orders.stubs != "")
    choices = (
        orders.assign(stubs=stubs)
        .groupby(["problem", "choice", "costs"], sort=False)
        .stubs.sum()
        .reset_index()
    )
    text = "orders.csv lists each choice's units in order, by name, with the stubs that each unit needs."
    return [
        Section(
            "Test orders", text, [Table("choices", "The choices, and how many stubs each needs.", choices)]
        )
    ]


def solve_report(finding: str, medians: pd.DataFrame, tables: ContestTables, orders: pd.DataFrame) -> Report:
    summary = Section(
        "Indicators", "", [Table("medians", "Medians over the runs, in each problem's frame.", medians)]
    )
    return Report("Solve", finding, [*front_sections(tables), summary, *_orders_sections(orders)])


def front_report(
    finding: str,
    summary: pd.DataFrame,
    fronts: pd.DataFrame,
    orders: pd.DataFrame,
    problems: Sequence[Problem],
) -> Report:
    items: list[Chart | Gap | Table] = [
        *front_charts(
            fronts,
            [],
            fronts,
            {p.name: p.maximised for p in problems},
            {p.name: p.objective_names for p in problems},
        ),
        Table("summary", "The fronts' sizes.", summary),
    ]
    return Report("Pareto fronts", finding, [Section("Fronts", "", items), *_orders_sections(orders)])


def rank_report(
    finding: str, leaderboard: pd.DataFrame, pairs: pd.DataFrame, settings: Settings, tables: ContestTables
) -> Report:
    sections = [*tournament_sections(leaderboard, pairs, settings, tables.wins), *front_sections(tables)]
    return Report("Tournament", finding, sections)
