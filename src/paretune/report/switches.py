"""Which model of an adaptive surrogate was in charge when, beside the run's progress."""

from collections.abc import Sequence

import pandas as pd

from paretune.report.page import Chart, Section, Table, dispensable
from paretune.report.style import COLOURS, add_legend, looks, new_figure, shorten

RUNS_SHOWN = 6
_RUN = ["problem", "surrogate", "run"]


def reigns(switches: pd.DataFrame, evaluations: int) -> pd.DataFrame:
    """The switches, with the number of evaluations for which each held."""
    ends = switches.groupby([*_RUN, "objective"])["evaluations"].shift(-1, fill_value=evaluations)
    return switches.assign(length=ends - switches["evaluations"])


@dispensable
def _timeline(held: pd.DataFrame, progress: pd.DataFrame, surrogates: Sequence[str]) -> Chart:
    runs = list(held.sort_values("run", kind="stable").groupby(_RUN, sort=False))[:RUNS_SHOWN]
    every_look = looks([*surrogates, *held["in_charge"]])
    series = {name: every_look[name]._replace(marker="s") for name in held["in_charge"].unique()}
    figure, grid = new_figure(len(runs), 3, height=0.9 + 1.3 * len(runs), squeeze=False, sharex=True)
    for panels, (keys, own) in zip(grid, runs, strict=True):
        course = progress[(progress[_RUN] == list(keys)).all(axis=1)]
        for panel, measure in zip(panels, ("distance", "hypervolume"), strict=False):
            panel.plot(course["evaluations"], course[measure], color=COLOURS[-1], linewidth=1)
            panel.set_ylabel(measure)
        panels[0].set_yscale("symlog", linthresh=1)
        panels[0].set_ylim(bottom=-0.1)
        panels[1].set_ylim(-0.03, 1)
        panels[1].set_title(shorten("{}, {}, run {}".format(*keys)), fontsize=9)
        # Each model keeps its own height within an objective's band, so colour is not the only cue.
        objectives = sorted(set(own["objective"]))
        heights = own["objective"].map(objectives.index) + own["in_charge"].map(
            list(series).index
        ) * 0.7 / len(series)
        colours = [series[name].color for name in own["in_charge"]]
        panels[2].barh(
            heights, own["length"], 0.7 / len(series), own["evaluations"], color=colours, align="edge"
        )
        panels[2].set_yticks([at + 0.35 for at in range(len(objectives))], objectives)
        panels[2].set(ylabel="in charge", ylim=(len(objectives) - 0.2, -0.1))
    figure.supxlabel("true evaluations", fontsize=9)
    add_legend(figure, series, lines=False)
    return Chart("switches", f"The first runs, at most {RUNS_SHOWN}. switches.csv has them all.", figure)


def switches_section(switches: pd.DataFrame, progress: pd.DataFrame, surrogates: Sequence[str]) -> Section:
    """From the tables switches.csv and progress.csv. `surrogates` keep the colours of this order."""
    held = reigns(switches, progress["evaluations"].max())
    lengths = held.groupby(["surrogate", "in_charge"], sort=False)["length"].sum()
    shares = (lengths / lengths.groupby("surrogate").transform("sum")).rename("share").reset_index()
    return Section(
        "Switches",
        "Each objective is predicted by the candidate that best ranked the recent points before it saw them. "
        "switches.csv gives every candidate's rank accuracy at each switch.",
        [
            _timeline(held, progress, surrogates),
            Table("in_charge", "Each model's share of the predictions.", shares),
        ],
    )
