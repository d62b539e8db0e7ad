"""The sections that show the indicators problem by problem: tables of medians, and box plots."""

from collections.abc import Sequence

from paretune.rating.paper_table import Measured
from paretune.report.box_plots import MOST_PLAYERS, MOST_PROBLEMS, box_charts
from paretune.report.median_tables import SCALING, MedianTable, totals_table
from paretune.report.page import Section


def indicator_sections(
    medians: Sequence[MedianTable], boxed: Measured, players: Sequence[str], chosen: str
) -> list[Section]:
    """`boxed` is the indicator of the box plots. `players` has the highest rated first."""
    if not medians:
        return []
    text = (
        f"Each mark compares a player's runs on one problem with those of {chosen}, by one indicator. Marks "
        f"are not corrected for the number of problems, so expect a few by chance. {SCALING}"
    )
    if all(samples.has_too_few_runs() for samples in boxed.samples.values()):
        text = f"There are too few runs for these tests, so a mark of = says nothing. Add runs.\n\n{text}"
    drawn = list(players[:MOST_PLAYERS])
    drawn[-1] = drawn[-1] if chosen in drawn else chosen
    notes = {
        f"These are {len(drawn)} of the {len(players)} players, from the highest rated.": drawn
        != list(players),
        f"These are the first {MOST_PROBLEMS} problems.": len(boxed.samples) > MOST_PROBLEMS,
    }
    note = " ".join(sentence for sentence, holds in notes.items() if holds)
    boxes = [Section("Box plots", note, charts)] if (charts := box_charts(boxed, drawn)) else []
    totals = [totals_table(medians)] if any(one.rows.problem.nunique() > 1 for one in medians) else []
    return [Section("Problem by problem", text, [*totals, *(one.table() for one in medians)]), *boxes]
