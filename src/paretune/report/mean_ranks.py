"""Mean ranks over the problems: their table, their tests in words, and critical-difference diagrams."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from paretune.indicators.indicator import Indicator
from paretune.rating.friedman import RankTest, least_problems
from paretune.rating.resampling import LEVEL
from paretune.report.cells import counted, listed
from paretune.report.indicator_names import stem_of, title_of
from paretune.report.latex import latex_table
from paretune.report.page import Chart, Section, Table, dispensable
from paretune.report.sketch import LETTER, Sketch
from paretune.report.style import COLOURS, GREY, WIDTH, shorten

_MOST_PLAYERS = 50
_AXIS, _BAR, _ROW = 0.55, 0.07, 0.16  # inches down to the axis, and per bar and label
_LONGEST_NAME = 2.3  # inches


@dispensable
def _diagram(indicator: Indicator, test: RankTest) -> Chart:
    ranks, groups = test.mean_ranks.to_numpy(), test.groups()
    labels = [f"{shorten(player)} ({rank:.2f})" for player, rank in test.mean_ranks.items()]
    count, half, longest = len(ranks), (len(ranks) + 1) // 2, LETTER * max(map(len, labels))
    margin, first_label = min(longest, _LONGEST_NAME) + 0.25, _AXIS + 0.18 + _BAR * len(groups)
    sketch, size = Sketch(WIDTH, first_label + _ROW * half), 8 * min(1, _LONGEST_NAME / longest)
    unit = (WIDTH - 2 * margin) / max(count - 1, test.critical_difference)
    places, right = margin + (ranks - 1) * unit, margin + (count - 1) * unit

    reach = margin + test.critical_difference * unit
    scale = [[(margin, _AXIS), (right, _AXIS)], [(margin, 0.22), (reach, 0.22)]]
    scale += [[(x, 0.19), (x, 0.25)] for x in (margin, reach)]
    sketch.text(margin, 0.1, f"critical difference: {test.critical_difference:.2f}", "left")
    for rank in range(1, count + 1):
        x = margin + (rank - 1) * unit
        scale.append([(x, _AXIS - 0.05), (x, _AXIS)])
        if unit > 0.2 or rank == 1 or not rank % 5:
            sketch.text(x, _AXIS - 0.13, str(rank))
    sketch.lines(scale, "black", 0.8)

    leads = []
    for at, (x, label) in enumerate(zip(places, labels, strict=True)):
        is_left = at < half
        y, end = first_label + _ROW * min(at, count - 1 - at), margin - 0.1 if is_left else right + 0.1
        leads.append([(x, _AXIS), (x, y), (end, y)])
        sketch.text(end + (-0.04 if is_left else 0.04), y, label, "right" if is_left else "left", size)
    sketch.lines(leads, GREY, 0.8)
    heights = _AXIS + 0.1 + _BAR * np.arange(len(groups))
    bars = [[(places[a], y), (places[b], y)] for (a, b), y in zip(groups, heights, strict=True)]
    sketch.lines(bars, COLOURS[0], 2.5, capstyle="round")

    caption = (
        f"Mean ranks by {title_of(indicator)} over {len(test.problems)} problems; 1 is the best. "
        f"Friedman's test gives χ² = {test.statistic:.2f} with {count - 1} degrees of freedom, "
        f"p = {test.p_value:.2g}. "
    )
    if test.p_value > LEVEL:
        caption += "That shows no difference, so one bar joins all."
    else:
        caption += (
            "A bar joins those that are not shown to differ, as they are closer than Nemenyi's critical "
            "difference at 5%."
        )
    return Chart(f"ranks_{stem_of(indicator)}", caption, sketch.figure)


def _table(tests: Sequence[tuple[Indicator, RankTest]], players: Sequence[str]) -> Table:
    ranks = pd.concat([test.mean_ranks.reindex(players) for _, test in tests], axis=1)
    rows = [
        [player, *("" if np.isnan(rank) else f"{rank:.2f}" for rank in own)]
        for player, own in ranks.iterrows()
    ]
    totals: dict[str, tuple[str, list[float]]] = {
        "problems": ("{:.0f}", [len(test.problems) for _, test in tests]),
        "p-value": ("{:.2g}", [test.p_value for _, test in tests]),
        "critical difference": ("{:.2f}", [test.critical_difference for _, test in tests]),
    }
    footer = [
        [label, *("" if np.isnan(value) else form.format(value) for value in values)]
        for label, (form, values) in totals.items()
        if not np.isnan(values).all()
    ]
    header = ["player", *(title_of(indicator) for indicator, _ in tests)]
    bold = np.pad((ranks == ranks.min()).to_numpy(), ((0, len(footer)), (1, 0)))
    caption = "Mean ranks over the problems; 1 is the best, and each column's best is bold."
    if any(test.is_tested for _, test in tests):
        caption += f" The p-value is that of {'the sign' if len(players) == 2 else 'Friedman’s'} test."
    frame = pd.DataFrame(rows + footer, columns=header)
    latex = latex_table(frame, caption, bold=bold, footer=len(footer))
    return Table(
        "ranks", caption, frame, bold=pd.DataFrame(bold, columns=header), footer=len(footer), latex=latex
    )


def _explanation(tests: Sequence[RankTest], players: int, problems: Sequence[str]) -> str:
    ranked = (
        "On each problem the players are ranked by their medians. Equal medians share their mean rank, "
        "and a median run without a front comes last."
    )
    if left_out := [name for name in problems if any(name not in test.problems for test in tests)]:
        ranked += f" Problems on which a player has no values are left out: {listed(left_out)}."
    tested = [test for test in tests if test.is_tested]
    if not tested:
        most = counted(max(len(test.problems) for test in tests), "problem")
        return f"{ranked} A test of the ranks needs {least_problems(players)} problems, and this has {most}."
    if players == 2:
        method = "With two players, the exact sign test takes the place of Friedman's test and its diagram."
    else:
        method = (
            "Friedman's test asks whether any player differs. If so, Nemenyi's test tells apart those whose "
            "mean ranks are further apart than the critical difference; rank_pairs.csv has its p-values."
        )
        if all(test.critical_difference > players - 1 for test in tested):
            method += " Here the problems are too few for it to tell any pair apart."
    claim = (
        "This test treats the problems as a random sample, so it speaks of other problems like these, "
        "and it takes many problems to be sure. The verdicts of the ratings resample runs, so they speak of "
        "these very problems, and more runs make them surer. One can be clear where the other is not."
    )
    return f"{ranked} {method} Each indicator is tested on its own.\n\n{claim}"


def ranks_sections(
    indicators: Sequence[Indicator],
    tests: Mapping[str, RankTest],
    players: Sequence[str],
    problems: Sequence[str],
) -> list[Section]:
    """None for a single problem. `tests` is by the indicators' names."""
    if len(problems) < 2:
        return []
    own = [(indicator, tests[indicator.name]) for indicator in indicators]
    text = _explanation(list(tests.values()), len(players), problems)
    diagrams = [_diagram(*pair) for pair in own if pair[1].is_tested and 2 < len(players) <= _MOST_PLAYERS]
    text += f" Diagrams are drawn for up to {_MOST_PLAYERS} players." * (len(players) > _MOST_PLAYERS)
    return [Section("Ranks over problems", text, [_table(own, players), *diagrams])]
