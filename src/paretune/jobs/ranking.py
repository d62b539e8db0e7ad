"""What `rank` and `compare` make of a contest."""

from dataclasses import dataclass

import pandas as pd

from paretune.jobs.job import Job
from paretune.jobs.scoring import Scoring
from paretune.rating.contest import Contest
from paretune.rating.standings import Standings
from paretune.report.cells import counted
from paretune.report.contest import Settings, rank_report
from paretune.workspace.outcome import Outcome


@dataclass(kw_only=True)
class Ranked(Outcome):
    """What `rank` returns. Each table is also the file of its name."""

    leaderboard: pd.DataFrame
    pairs: pd.DataFrame
    indicators: pd.DataFrame
    table: pd.DataFrame


def _finding(standings: Standings, contest: Contest) -> str:
    leader = standings.leaderboard.player[0]
    beaten = (standings.pairs.verdict[standings.pairs.player == leader] == "better").sum()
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


def write_ranking(
    job: Job, scoring: Scoring, contest: Contest, settings: Settings, *, fronts: bool = True
) -> Ranked:
    """Write the tables, the MLflow runs and the report. `settings` has those of each player that ran here."""
    standings = contest.standings()
    scoring.write_standings(standings)
    tables = scoring.write(contest, standings, fronts=fronts)
    scoring.log_players(standings, tables.indicators, settings, "player")
    job.output.log({"top_win_share": standings.leaderboard.win_share[0]})
    finding = _finding(standings, contest) + tables.caveats
    job.output.report(lambda: rank_report(finding, standings.leaderboard, standings.pairs, settings, tables))
    return Ranked(
        finding=finding,
        overview=standings.leaderboard,
        leaderboard=standings.leaderboard,
        pairs=standings.pairs,
        indicators=tables.indicators,
        table=tables.table,
    )
