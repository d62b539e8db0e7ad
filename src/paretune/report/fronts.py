"""Fronts beside their reference, drawn as attainment surfaces."""

from collections.abc import Mapping, Sequence
from typing import Any

import moocore
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from paretune.base.arrays import Floats
from paretune.report.page import Chart, dispensable
from paretune.report.style import Look, add_legend, looks, new_panels

PROBLEMS_DRAWN = 9
_REFERENCE = Look("#000000", ".", "")


def attainment_surfaces(fronts: pd.DataFrame, maximised: Sequence[int]) -> list[Floats]:
    """What the best run, half of the runs, and every run attained in the first two objectives."""
    signs = np.array([-1 if objective in maximised else 1 for objective in (0, 1)])
    runs, names = pd.factorize(fronts.run)
    order = np.argsort(runs, kind="stable")
    points, count = fronts[["f1", "f2"]].to_numpy()[order] * signs, len(names)
    levels = [100 * (needed - 0.5) / count for needed in (1, (count + 1) // 2, count)]
    return [moocore.eaf(points, runs[order] + 1, percentiles=[level])[:, :2] * signs for level in levels]


def _draw_player(
    panel: Any, fronts: pd.DataFrame, maximised: Sequence[int], look: Look, with_extremes: bool
) -> None:
    best, median, worst = attainment_surfaces(fronts, maximised)
    panel.plot(
        *median.T, drawstyle="steps-post", markersize=4, markevery=max(1, len(median) // 8), **look._asdict()
    )
    for surface in (best, worst) if with_extremes else ():
        panel.plot(
            *surface.T, drawstyle="steps-post", color=look.color, alpha=0.35, linewidth=0.8, marker=".", ms=2
        )


@dispensable
def fronts_chart(
    fronts: pd.DataFrame,
    players: Sequence[str],
    references: pd.DataFrame,
    maximised: Mapping[str, Sequence[int]],
) -> Chart:
    """`references` has the form of `fronts`, and its players say what kind of reference each is."""
    problems = references.problem.unique()[:PROBLEMS_DRAWN]
    figure, panels = new_panels(problems, height=2.3 if len(problems) > 2 else 3.4)
    series = looks(players)
    for panel, problem in zip(panels, problems, strict=True):
        reference, own = references[references.problem == problem], fronts[fronts.problem == problem]
        panel.plot(reference.f1, reference.f2, markersize=4, zorder=3, **_REFERENCE._asdict())
        for player in players:
            if len(runs := own[own.player == player]):
                _draw_player(panel, runs, maximised.get(problem, ()), series[player], len(players) <= 2)
        whole = (reference[["f1", "f2"]] % 1 == 0).all(axis=None)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=bool(whole), min_n_ticks=1))
    figure.supxlabel("f1", size=9)
    figure.supylabel("f2", size=9)
    add_legend(figure, series | {" or ".join(references.player.unique()): _REFERENCE})
    caption = "The first two objectives."
    if players:
        caption += " Each line is what half of a player's runs attained"
        caption += "; faint lines are what any run and every run attained." if len(players) <= 2 else "."
    return Chart("fronts", caption, figure)
