"""The tables that tell how a search went."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.rating.games import mean_where_played, rating_against_newcomers
from paretune.tuning.search import Candidate, TuningSearch
from paretune.tuning.spaces.space import Configuration

_PANEL_SIZE = 100


def with_parameters(table: pd.DataFrame, configurations: Sequence[Configuration]) -> pd.DataFrame:
    """The table with a column per parameter. One that is named like another column gets a prefix."""
    columns = pd.DataFrame(list(configurations), index=table.index, dtype=object)
    return table.join(columns.rename(columns=lambda name: f"parameter_{name}" if name in table else name))


def panel_of(searches: Sequence[TuningSearch]) -> list[Candidate]:
    """Random configurations from the start. Unlike a population, they make a standard that stays put."""
    first = [c for search in searches for c in search.candidates if c.generation == 0 and c.runs_spent]
    drawn = [candidate for candidate in first if not candidate.is_given]
    return (drawn if 2 * len(drawn) >= len(first) else first)[:_PANEL_SIZE]


def panel_shares(search: TuningSearch, candidates: Sequence[Candidate], panel: Sequence[Candidate]) -> Floats:
    return mean_where_played(search.shares(candidates, panel).T)


def history_table(searches: Sequence[TuningSearch]) -> pd.DataFrame:
    """One row per configuration that was tried."""
    panel, tables = panel_of(searches), []
    for search in searches:
        tried = [candidate for candidate in search.candidates if candidate.runs_spent]
        shares = panel_shares(search, tried, panel)
        table = {
            "repetition": search.number,
            "generation": [candidate.generation for candidate in tried],
            "candidate": [candidate.number for candidate in tried],
            "runs": [sum(map(len, candidate.played)) for candidate in tried],
            "runs_spent": [candidate.runs_spent for candidate in tried],
            "rating": np.round([candidate.rating for candidate in tried], 2),
            "panel_share": shares.round(6),
            "panel_rating": rating_against_newcomers(shares, search.games_per_meeting * len(panel)).round(2),
        }
        tables.append(with_parameters(pd.DataFrame(table), [candidate.parameters for candidate in tried]))
    return pd.concat(tables, ignore_index=True)


def leaders_table(searches: Sequence[TuningSearch], history: pd.DataFrame) -> pd.DataFrame:
    """Each generation's best configuration."""
    rows = [
        (s.number, lead.generation, lead.runs_spent, lead.candidate.number)
        for s in searches
        for lead in s.leads
    ]
    table = pd.DataFrame(rows, columns=["repetition", "generation", "runs_spent", "candidate"])
    return table.merge(history[["repetition", "candidate", "panel_share", "panel_rating"]], how="left")


def tournaments_table(searches: Sequence[TuningSearch]) -> pd.DataFrame:
    """One row per player of every tournament."""
    held = [
        (search.number, number, t) for search in searches for number, t in enumerate(search.tournaments, 1)
    ]
    keys = pd.DataFrame(
        [(repetition, number, t.generation, t.purpose) for repetition, number, t in held],
        columns=["repetition", "tournament", "generation", "purpose"],
    )
    return keys.loc[keys.index.repeat([len(t.players) for *_, t in held])].assign(
        candidate=np.concatenate([t.players for *_, t in held]),
        score=np.concatenate([t.scores for *_, t in held]).round(6),
        rating=np.concatenate([t.ratings for *_, t in held]).round(2),
    )
