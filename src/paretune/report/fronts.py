"""Fronts beside their reference, as attainment surfaces or, beyond two objectives, parallel coordinates."""

from collections.abc import Mapping, Sequence
from typing import Any

import moocore
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from paretune.core.arrays import Floats
from paretune.indicators.frame import Frame
from paretune.report.page import Chart, dispensable
from paretune.report.style import Look, add_legend, looks, new_panels

PROBLEMS_DRAWN = 9
_LINES_DRAWN = 30  # per front
_VIEW = 10.0  # times as far out as the reference, or as a typical run
_REFERENCE = Look("#000000", ".", "")


def attainment_surfaces(runs: Sequence[Floats]) -> list[Floats]:
    """What the best run, half of the runs, and every run attained in two minimised objectives."""
    count = len(runs)
    points, sets = np.vstack(runs), np.repeat(np.arange(count) + 1, list(map(len, runs)))
    levels = [100 * (needed - 0.5) / count for needed in (1, (count + 1) // 2, count)]
    return [moocore.eaf(points, sets, percentiles=[level])[:, :2] for level in levels]


def _edge_of_view(frame: Frame, runs: Sequence[Floats]) -> Floats:
    """The worst scaled values to show. A penalty value would flatten everything else."""
    scaled = [frame.scale(run) for run in runs]
    typical = np.quantile([run.max(axis=1).min() for run in scaled] or [1], 0.5, method="lower")
    points = np.vstack([np.zeros_like(frame.near), *scaled])
    return points[points.max(axis=1) <= _VIEW * max(1, typical)].max(axis=0)


def _draw_surfaces(
    panel: Any, frame: Frame, edge: Floats, signs: Floats, players: Mapping[Look, list[Floats]]
) -> None:
    assert frame.reference is not None
    span = frame.far - frame.near
    worst = frame.near + edge * span
    panel.plot(*(frame.reference * signs).T, markersize=4, zorder=3, **_REFERENCE._asdict())
    shown = np.vstack([frame.reference, *(run for runs in players.values() for run in runs)])
    panel.update_datalim(np.minimum(shown, worst) * signs)
    panel.autoscale_view()
    panel.set_autoscale_on(False)
    for look, runs in players.items():
        near_enough = [np.minimum(run, worst + _VIEW * (edge + 1) * span) for run in runs]
        best, median, last = (surface * signs for surface in attainment_surfaces(near_enough))
        every = max(1, len(median) // 8)
        panel.plot(*median.T, drawstyle="steps-post", markersize=4, markevery=every, **look._asdict())
        for surface in (best, last) if len(players) <= 2 else ():
            panel.plot(
                *surface.T, drawstyle="steps-post", color=look.color, alpha=0.35, lw=0.8, marker=".", ms=2
            )
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=bool((frame.reference % 1 == 0).all()), min_n_ticks=1))


def _few(points: Floats) -> Floats:
    """Evenly many of a front's points, with its worst in each objective."""
    even = np.lexsort(points.T)[np.linspace(0, len(points) - 1, _LINES_DRAWN).astype(int)]
    return points[np.union1d(even, points.argmax(axis=0))]


def _draw_parallel(panel: Any, frame: Frame, edge: Floats, players: Mapping[Look, list[Floats]]) -> None:
    assert frame.reference is not None
    sample, places = _few(frame.scale(frame.reference)), np.arange(len(edge))
    top, bottom = max(1, edge.max()), 0.0
    panel.plot(places, sample.T, color=_REFERENCE.color, alpha=0.3, lw=0.5, marker=".", ms=3)
    for look, runs in players.items():
        scaled = [frame.scale(run) for run in runs]
        median = sorted(scaled, key=lambda run: moocore.igd_plus(run, sample))[len(runs) // 2]
        lines, bottom = np.minimum(_few(median), _VIEW**2 * top), min(bottom, median.min())
        panel.plot(places, lines.T, alpha=0.6, lw=0.7, ms=3, **look._asdict())
    panel.set(
        ylim=(bottom - 0.05 * top, 1.05 * top), ylabel="scaled; less is better" if players else "scaled"
    )


@dispensable
def fronts_chart(
    fronts: pd.DataFrame,
    players: Sequence[str],
    references: pd.DataFrame,
    maximised: Mapping[str, Sequence[int]],
    objective_names: Mapping[str, Sequence[str]] | None = None,
) -> Chart:
    """`references` has the form of `fronts`, and its players say what kind of reference each is."""
    problems = references.problem.unique()[:PROBLEMS_DRAWN]
    figure, panels = new_panels(problems, height=2.3 if len(problems) > 2 else 3.4)
    series, widths, is_cut = looks(players), set(), False
    for panel, problem in zip(panels, problems, strict=True):
        reference = references[references.problem == problem].filter(regex=r"^f\d+$").dropna(axis=1)
        if reference.empty:
            continue
        own, names = fronts[fronts.problem == problem], reference.columns
        signs = np.where(np.isin(np.arange(len(names)), maximised.get(problem, ())), -1.0, 1.0)
        best = reference.to_numpy(float) * signs
        drawn = {
            series[player]: [run[names].to_numpy(float) * signs for _, run in rows.groupby("run")]
            for player in players
            if len(rows := own[own.player == player])
        }
        frame, runs = Frame.of_front(best), [run for runs in drawn.values() for run in runs]
        edge = np.maximum(_edge_of_view(frame, runs), frame.scale(best).max(axis=0))
        is_cut |= any((frame.scale(run) > edge).any() for run in runs)
        widths.add(len(names))
        labels = [name[:24] for name in (objective_names or {}).get(problem) or names]
        if len(names) == 2:
            _draw_surfaces(panel, frame, edge, signs, drawn)
            panel.set(xlabel=labels[0], ylabel=labels[1])
        else:
            _draw_parallel(panel, frame, edge, drawn)
            every = -(-len(names) // 8)
            panel.set_xticks(
                range(0, len(names), every),
                labels[::every],
                rotation=30 * (len("".join(labels[::every])) > 24),
            )
    add_legend(figure, series | {" or ".join(references.player.unique()): _REFERENCE})
    sentences = {
        "With two objectives, each dot is a point of the reference.": 2 in widths and not players,
        "With two objectives, each line is what half of a player's runs attained.": 2 in widths and players,
        "Faint lines are what any run and every run attained.": 2 in widths and 0 < len(players) <= 2,
        f"With three or more objectives, each line is one of about {_LINES_DRAWN} points of a front, "
        "scaled so that the reference runs from 0 to 1.": widths - {2},
        "A player is shown by its median run in IGD+.": widths - {2} and players,
        "Points that lie far out are beyond the axes.": is_cut,
    }
    return Chart("fronts", " ".join(sentence for sentence, holds in sentences.items() if holds), figure)
