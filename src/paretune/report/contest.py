"""The reports of `solve`, `front` and `rank`, and the sections that tuning reports share with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from paretune.core.problem import Problem
from paretune.rating.paper_table import PaperTable
from paretune.report.front_charts import front_charts
from paretune.report.median_tables import SCALING, beside_best
from paretune.report.page import Chart, Gap, Report, Section, Table
from paretune.report.ratings import rating_chart, wins_charts

PLAYERS_DRAWN = 6
Settings = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class ContestTables:
    fronts: pd.DataFrame
    references: pd.DataFrame
    indicators: pd.DataFrame
    table: pd.DataFrame
    paper: PaperTable  # what `table` was made of
    wins: pd.DataFrame | None
    maximised: Mapping[str, Sequence[int]]
    objective_names: Mapping[str, Sequence[str]]
    drawn: Sequence[str]  # the players whose fronts are drawn
    caveats: str  # sentences for the finding


def fronts_section(tables: ContestTables) -> Section:
    if tables.references.empty:
        return Section("Fronts", "No run found a feasible solution.")
    charts = front_charts(
        tables.fronts,
        tables.drawn,
        tables.references,
        tables.maximised,
        tables.objective_names,
    )
    return Section("Fronts", "", charts)


def front_sections(tables: ContestTables) -> list[Section]:
    printed = (
        [Section("Table for papers", SCALING, [beside_best(tables.paper).table()])]
        if len(tables.table)
        else []
    )
    return [fronts_section(tables), *printed]


def tournament_sections(
    leaderboard: pd.DataFrame, pairs: pd.DataFrame, settings: Settings, wins: pd.DataFrame | None
) -> list[Section]:
    method = (
        "On each problem, every run meets every run of every other player in one game per indicator, which "
        "the better value wins. A win share is the part of its games that a player won, with draws as half. "
        "A rating puts that on the Glicko-2 scale of chess, where 1500 is average.\n\n"
        "A verdict comes from a permutation test, which shuffles two players' runs within each problem and "
        "counts how often chance alone gives so uneven a win share. It holds only for the problems played."
    )
    leaders = (
        "The leaderboard. low and high bound a rating's 95% interval, from leaving out one run at a time; "
        "they are widened for the number of pairs, and until all pairs without a verdict overlap. deviation "
        "is Glicko-2's own uncertainty, which takes games as independent and so decides nothing."
    )
    verdicts = (
        "Each pair's verdict, for the player against the opponent. p_value is the permutation test's, with "
        "Holm's correction for the number of pairs. Above 0.05 the verdict is unclear, which is not equal."
    )
    rounded = leaderboard.round(dict.fromkeys(["rating", "deviation", "low", "high"], 0))
    place = {player: at for at, player in enumerate(leaderboard.player)}
    each_once = pairs[pairs.player.map(place) < pairs.opponent.map(place)]
    items = [
        Table("leaderboard", leaders, rounded),
        Table("pairs", verdicts, each_once),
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
