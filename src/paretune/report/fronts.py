"""Fronts beside their reference, as attainment surfaces or, beyond two objectives, parallel coordinates."""

from collections.abc import Mapping, Sequence
from typing import Any

import moocore
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from paretune.core.arrays import Floats
from paretune.report.page import Chart, dispensable
from paretune.report.scenes import PROBLEMS_DRAWN, VIEW, Scene, scenes_of
from paretune.report.style import Look, add_legend, looks, new_panels

_LINES_DRAWN = 30  # per front
_REFERENCE = Look("#000000", ".", "")


def attainment_surfaces(runs: Sequence[Floats]) -> list[Floats]:
    """What the best run, half of the runs, and every run attained in two minimised objectives."""
    count = len(runs)
    points, sets = np.vstack(runs), np.repeat(np.arange(count) + 1, list(map(len, runs)))
    levels = [100 * (needed - 0.5) / count for needed in (1, (count + 1) // 2, count)]
    return [moocore.eaf(points, sets, percentiles=[level])[:, :2] for level in levels]


def _draw_surfaces(panel: Any, scene: Scene, series: Mapping[str, Look]) -> None:
    signs, (best, worst) = scene.signs, scene.corners()
    panel.plot(*(scene.reference * signs).T, markersize=4, zorder=3, **_REFERENCE._asdict())
    panel.update_datalim(np.array([best, worst]) * signs)
    panel.autoscale_view()
    panel.set_autoscale_on(False)
    far_out = worst + VIEW * (scene.edge + 1) * (scene.frame.far - scene.frame.near)
    for player, runs in scene.runs.items():
        near_enough = [np.minimum(run, far_out) if len(run) else far_out[None] for run in runs]
        first, median, last = (surface * signs for surface in attainment_surfaces(near_enough))
        look, every = series[player], max(1, len(median) // 8)
        panel.plot(*median.T, drawstyle="steps-post", markersize=4, markevery=every, **look._asdict())
        for surface in (first, last) if len(scene.runs) <= 2 else ():
            panel.plot(
                *surface.T, drawstyle="steps-post", color=look.color, alpha=0.35, lw=0.8, marker=".", ms=2
            )
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=bool((scene.reference % 1 == 0).all()), min_n_ticks=1))
    panel.set(xlabel=scene.labels[0], ylabel=scene.labels[1])


def _few(points: Floats) -> Floats:
    """Evenly many of a front's points, with its worst in each objective."""
    even = np.lexsort(points.T)[np.linspace(0, len(points) - 1, _LINES_DRAWN).astype(int)]
    return points[np.union1d(even, points.argmax(axis=0))]


def _draw_lines(panel: Any, points: Floats, **style: Any) -> None:
    """As one line with gaps, which is drawn many times faster than a line for each point."""
    places = np.tile(np.r_[: points.shape[1], np.nan], len(points))
    panel.plot(places, np.c_[points, np.full(len(points), np.nan)].ravel(), ms=3, **style)


def _draw_parallel(panel: Any, scene: Scene, series: Mapping[str, Look]) -> None:
    top, bottom = max(1, scene.edge.max()), 0.0
    _draw_lines(panel, _few(scene.frame.scale(scene.reference)), color="k", alpha=0.3, lw=0.5, marker=".")
    for player in scene.runs:
        if len(median := scene.median_run(player)):
            lines, bottom = np.minimum(_few(median), VIEW**2 * top), min(bottom, median.min())
            _draw_lines(panel, lines, alpha=0.6, lw=0.7, **series[player]._asdict())
    panel.set(ylim=(bottom - 0.05 * top, 1.05 * top), ylabel="scaled; less is better")
    every = -(-len(scene.labels) // 8)
    labels = scene.labels[::every]
    panel.set_xticks(range(0, len(scene.labels), every), labels, rotation=30 * (len("".join(labels)) > 24))


@dispensable
def fronts_chart(
    fronts: pd.DataFrame,
    players: Sequence[str],
    references: pd.DataFrame,
    maximised: Mapping[str, Sequence[int]],
    objective_names: Mapping[str, Sequence[str]] | None = None,
) -> Chart:
    """A panel for each problem. It takes what `front_charts` does."""
    scenes, series = scenes_of(fronts, players, references, maximised, objective_names), looks(players)
    problems = references.problem.unique()[:PROBLEMS_DRAWN]
    figure, panels = new_panels(problems, height=2.3 if len(problems) > 2 else 3.4)
    for scene in scenes:
        draw = _draw_surfaces if len(scene.labels) == 2 else _draw_parallel
        draw(panels[list(problems).index(scene.problem)], scene, series)
    add_legend(figure, series | {" or ".join(references.player.unique()): _REFERENCE})
    widths = {len(scene.labels) for scene in scenes}
    sentences = {
        "With two objectives, each dot is a point of the reference.": 2 in widths and not players,
        "With two objectives, each line is what half of a player's runs attained.": 2 in widths and players,
        "Faint lines are what any run and every run attained.": 2 in widths and 0 < len(players) <= 2,
        f"With three or more objectives, each line is one of about {_LINES_DRAWN} points of a front, "
        "scaled so that the reference runs from 0 to 1.": widths - {2},
        "A player is shown by its median run in IGD+.": widths - {2} and players,
        "Points that lie far out are beyond the axes.": any(scene.is_cut() for scene in scenes),
        f"At most the first {PROBLEMS_DRAWN} problems are drawn.": len(problems) == PROBLEMS_DRAWN,
    }
    return Chart("fronts", " ".join(sentence for sentence, holds in sentences.items() if holds), figure)
