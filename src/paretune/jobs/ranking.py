"""What `rank` and `compare` make of a contest."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import pandas as pd

from paretune.core.errors import unknown
from paretune.core.settings import key
from paretune.jobs.job import Job
from paretune.jobs.lineup import entrant
from paretune.jobs.protocol import protocol_of
from paretune.jobs.scoring import Scoring
from paretune.optimisers.optimiser import Optimiser
from paretune.rating.contest import Contest
from paretune.rating.friedman import rank_pairs_table, rank_test, ranks_table
from paretune.rating.paper_table import comparisons_table, each_indicator
from paretune.rating.standings import Standings
from paretune.report.cells import counted
from paretune.report.contest import fronts_section, tournament_sections
from paretune.report.indicator_sections import indicator_sections
from paretune.report.latex import write_tex
from paretune.report.manuscript import write_manuscript
from paretune.report.mean_ranks import ranks_sections
from paretune.report.median_tables import beside_best, beside_chosen
from paretune.report.methods import Entrant, methods_paragraph, methods_section
from paretune.report.page import Report, Section
from paretune.workspace.outcome import Outcome


@dataclass
class RankingKeys:
    against: Annotated[
        str | int | None, key("the player that the tables' marks refer to; the highest rated by default")
    ] = field(default=None, kw_only=True)


@dataclass(kw_only=True)
class Ranked(Outcome):
    """What `rank` returns. Each table is also the file of its name."""

    leaderboard: pd.DataFrame
    pairs: pd.DataFrame
    indicators: pd.DataFrame
    progress: pd.DataFrame
    table: pd.DataFrame
    comparisons: pd.DataFrame
    ranks: pd.DataFrame
    rank_pairs: pd.DataFrame


def check_against(against: str | int | None, players: Sequence[str]) -> None:
    """To be called before any run is made."""
    if against is not None and str(against) not in players:
        raise unknown("player in against", str(against), players)


def _finding(standings: Standings, contest: Contest) -> str:
    leader = standings.leaderboard.player[0]
    beaten = (standings.pairs.verdict[standings.pairs.player == leader] == "better").sum()
    leader = f"Player {leader}" if leader.isdigit() else leader
    others = {2: "the other player", 3: "both others"}.get(
        len(contest.players), f"all {len(contest.players) - 1} others"
    )
    if standings.leaderboard.rating.nunique() == 1:
        finding = "All players are rated alike, so none is shown to be better than another."
    elif standings.too_few_runs:
        finding = f"{leader} is rated highest, but there are too few runs for any verdict."
    elif beaten == len(contest.players) - 1:
        finding = f"{leader} is better than {others} on these problems."
    elif beaten:
        finding = (
            f"{leader} is rated highest, "
            f"and is shown to be better than {beaten} of the {len(contest.players) - 1} others."
        )
    else:
        finding = f"{leader} is rated highest, but is not shown to be better than any other player."
    for player, problems in contest.missing().items():
        finding += (
            f" {player} lacks {counted(len(problems), 'problem')} ({', '.join(problems[:10])}), "
            "and is rated on the rest."
        )
    return finding


def _as_run(optimiser: Optimiser, entered: Entrant) -> Mapping[str, Any]:
    """All its settings, with the population that it truly had."""
    settings = optimiser.settings()
    return settings | {"population": entered.population} if "population" in settings else settings


def write_ranking(
    job: Job,
    scoring: Scoring,
    contest: Contest,
    standings: Standings,
    optimisers: Mapping[str, Optimiser],
    *,
    against: str | int | None = None,
    copies: Collection[str] = (),
    title: str = "Tournament",
    remarks: str = "",
    tuning: str = "",
    sections: Callable[[], Sequence[Section]] = tuple,
) -> Ranked:
    """Write the tables, the MLflow runs, the report and the paper.

    Args:
        job: It has started, and its config is a `ScoringConfig`.
        scoring: What scored the contest.
        contest: All the runs.
        standings: The contest's.
        optimisers: By player. Results made elsewhere have none, and their fronts are not written again.
        against: The player that the tables' marks refer to, which `check_against` has passed.
        copies: Players that equal another. As they would bias the tests over problems, those leave them out.
        title: Of the page.
        remarks: Sentences for the finding, to follow its verdict.
        tuning: Sentences for the methods paragraph, on how the players were tuned. They may `cite`.
        sections: Makes more sections, to follow the ratings. It is called only if a report is wanted.
    """
    output = job.output
    scoring.write_standings(standings)
    tables = scoring.write(contest, standings, fronts=bool(optimisers))
    problems = [scorer.problem for scorer in contest.scorers]
    entrants = {name: entrant(optimiser, problems) for name, optimiser in optimisers.items()}
    settings = {name: _as_run(optimisers[name], entrants[name]) for name in optimisers}
    scoring.log_players(standings, tables.indicators, settings, "player")
    output.log({"top_win_share": standings.leaderboard.win_share[0]})
    finding = " ".join(filter(None, [_finding(standings, contest), remarks.strip()])) + tables.caveats

    players = standings.leaderboard.player.tolist()
    chosen = players[0] if against is None else str(against)
    measures = each_indicator(contest, tables.paper.measured)
    distinct = [player for player in contest.players if player not in copies]
    tests = {one.indicator.name: rank_test(distinct, one.samples) for one in measures}
    results = {
        "comparisons": comparisons_table(measures, chosen),
        "ranks": ranks_table(tests),
        "rank_pairs": rank_pairs_table(tests),
    }
    medians = [beside_chosen(one, results["comparisons"], chosen, players) for one in measures if one.samples]
    for name, table in (results | {f"tables/{one.name}": one.frame() for one in medians}).items():
        output.table(name, table)

    def report() -> Report:
        changes = {name: entered.changes for name, entered in entrants.items()}
        indicators = [one.indicator for one in measures]
        parts = [
            *tournament_sections(standings.leaderboard, standings.pairs, changes, tables.wins),
            *sections(),
            *indicator_sections(medians, measures[0], players, chosen),
            *ranks_sections(
                indicators,
                tests,
                [one for one in players if one in distinct],
                [problem.name for problem in problems],
            ),
            fronts_section(replace(tables, drawn=[one for one in tables.drawn if one in distinct])),
        ]
        parts = list(scoring.with_progress(Report(title, finding, parts)).sections)
        with output.extra("paper.tex"):
            methods = methods_paragraph(
                protocol_of(scoring, contest, tables.indicators, entrants, measures, tests, chosen, tuning)
            )
            write_manuscript(Report(title, finding, parts), methods, output.folder)
            parts.append(methods_section(methods))
            if tables.paper.measured.samples:
                write_tex(beside_best(tables.paper).latex(), output.folder / "tables" / "table.tex")
        return Report(title, finding, parts)

    output.report(report)
    return Ranked(
        finding=finding,
        overview=standings.leaderboard,
        leaderboard=standings.leaderboard,
        pairs=standings.pairs,
        indicators=tables.indicators,
        progress=scoring.progress,
        table=tables.table,
        comparisons=results["comparisons"],
        ranks=results["ranks"],
        rank_pairs=results["rank_pairs"],
    )
