"""The finding and the report of `ablate`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from paretune.report.cells import cell_text, counted, listed
from paretune.report.page import Chart, Report, Section, Table, dispensable
from paretune.report.style import COLOURS, GREY, NARROW, Look, add_legend, new_figure, shorten

_STEPS_DRAWN = 15
_METHOD = """Each step gives one more parameter the winner's value: the one that gained most in a race on \
common seeds. The whole path was then played on further new seeds, which give every figure here.

The gain is measured by the indicators' values, since a win share stops rising once every game is won. Each \
indicator on each problem is scaled by the spread of the default's and the winner's runs. The default has 0% \
of the gain, and the winner has 100%. What a change adds may depend on those before it."""


def _percent(share: float) -> str:
    return f"{round(100 * share)}%"


def _figure(row: Any, name: str) -> str:
    """As in "80% (70% to 90%)"."""
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if pd.isna(value):
        return ""
    return _percent(value) + f" ({_percent(low)} to {_percent(high)})" * (_percent(low) != _percent(high))


def _change(row: Any) -> str:
    return f"{row['parameter']}={cell_text(row['value'])}" + f" (with {row['along_with']})" * bool(
        row["along_with"]
    )


def ablation_finding(table: pd.DataFrame, verdict: str, enough: int) -> str:
    """`enough` is the number of steps that the walk proposed to keep."""
    if verdict == "default":
        return "The tuning's best.yaml holds the default, so there is no change to explain."
    rows = table.to_dict("records")
    cut, changes = rows[enough - 1], listed([_change(row) for row in rows[:enough]])
    won = f"wins {_figure(rows[-1], 'win_share')} of its games against the default"
    few = f"{enough} of the winner's {counted(len(rows), 'change')}"
    if verdict == "worse":
        return f"There is no gain: here the winner is worse, and {won}. So best.yaml holds the default."
    if verdict == "no gain":
        return (
            f"These runs show no gain to explain. The winner {won}, and its indicators are not shown to be "
            "better. More runs may show one. best.yaml holds the winner unchanged."
        )
    if verdict == "unclear":
        return (
            f"The winner {won}, but these runs cannot tell which changes give most of its gain. "
            f"The best guess is {changes}, with {_figure(cut, 'gain')} of it. "
            "More runs may settle that. best.yaml holds the winner unchanged."
        )
    if verdict == "all" and len(rows) == 1:
        return f"All of the gain comes from one step: {changes}. The winner {won}, and best.yaml holds it."
    if verdict == "all":
        largest = max(rows, key=lambda row: row["step_gain"])
        return (
            f"No simpler configuration was found to keep enough of the gain, so best.yaml holds the winner, "
            f"with {changes}. It {won}. The largest step is {_change(largest)}, with "
            f"{_figure(largest, 'step_gain')} of the gain."
        )
    return (
        f"Most of the gain comes from {few}: {changes}. That gives {_figure(cut, 'gain')} of it, and "
        f"best.yaml holds this simpler configuration. It wins {_figure(cut, 'win_share')} of its games "
        f"against the default, and {_figure(cut, 'win_share_vs_winner')} against the whole winner."
    ) + " So the whole winner is still ahead." * (cut["win_share_vs_winner_high"] < 0.5)


def ablation_overview(table: pd.DataFrame) -> pd.DataFrame:
    """The table as people read it, with each interval in brackets."""
    headings = {"step_gain": "adds", "gain": "gain so far", "win_share": "win share"}
    rows = [
        {"step": row["step"], "change": _change(row)}
        | {heading: _figure(row, name) for name, heading in headings.items() if pd.notna(row[name])}
        | {"default": cell_text(row["default"])}
        for row in table.to_dict("records")
    ]
    return pd.DataFrame(rows)


@dispensable
def _path_chart(table: pd.DataFrame) -> Chart:
    has_gain = bool(table.gain.notna().any())
    name, start = ("gain", 0.0) if has_gain else ("win_share", 0.5)
    rows = table.to_dict("records")
    labels = [
        f"{shorten(row['parameter'], 24)}{' and more' * bool(row['along_with'])}\n"
        f"{shorten(cell_text(row['default']), 13)} → {shorten(cell_text(row['value']), 13)}"
        for row in rows
    ]
    if len(rows) > _STEPS_DRAWN:
        labels[_STEPS_DRAWN - 1 :] = [f"the other {len(rows) - _STEPS_DRAWN + 1}"]
        rows[_STEPS_DRAWN - 1 :] = rows[-1:]
    figure, axes = new_figure(width=NARROW, height=1.1 + 0.36 * (len(rows) + 1))
    values, places = [start, *(row[name] for row in rows)], np.arange(len(rows) + 1)
    axes.plot(values, places, color=GREY, linewidth=0.8)
    axes.plot(start, 0, "o", color="black", ms=5)
    kinds = {
        True: ("in best.yaml", Look(COLOURS[0], "o", "")),
        False: ("left out", Look(COLOURS[1], "s", "")),
    }
    for place, row in enumerate(rows, 1):
        look = kinds[row["kept"]][1]
        axes.hlines(place, row[f"{name}_low"], row[f"{name}_high"], color=look.color, linewidth=2)
        axes.plot(row[name], place, ms=5, **look._asdict())
    for level in (0, 1) if has_gain else (0.5,):
        axes.axvline(level, color=GREY, linewidth=0.6, linestyle=":")
    axes.set_yticks(places, ["default", *labels])
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    what = "share of the winner's gain" if has_gain else "win share against the default"
    axes.set(xlabel=f"{what}\nafter each change, with 95% interval", ylim=(len(rows) + 0.5, -0.5))
    add_legend(figure, dict(kinds[row["kept"]] for row in rows), lines=False)
    caption = "From the default to the winner. Each row adds one change to all those above it."
    return Chart("ablation", caption, figure)


def ablate_report(finding: str, table: pd.DataFrame) -> Report:
    if table.empty:
        return Report("Ablation", finding, [])
    caption = "Each step, with 95% intervals in brackets. The win share is against the default."
    if not table.raced.all():
        caption += f" From step {table.raced.sum() + 1} on, no race showed a gain, so the order means little."
    overview = Table("steps", caption, ablation_overview(table))
    sections = [Section("The path", "", [_path_chart(table), overview]), Section("The method", _METHOD)]
    return Report("Ablation", finding, sections)
