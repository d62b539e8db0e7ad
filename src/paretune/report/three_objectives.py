"""Fronts of three objectives as points in space.

They are projected here, onto one pair of axes, since a grid of matplotlib's 3D axes takes seconds to draw.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize

from paretune.core.arrays import Floats
from paretune.core.thinning import thinned_rows
from paretune.report.cells import cell_text, counted
from paretune.report.page import Chart, dispensable
from paretune.report.scenes import Scene
from paretune.report.style import (
    MOST_VECTOR_POINTS,
    SEQUENTIAL,
    WIDTH,
    add_colour_bar,
    new_figure,
    shorten,
)

# From a unit cube to right, up and towards the reader, who looks down at the ideal from beyond the nadir.
_CAMERA = np.array([[-0.707, -0.299, 0.641], [0.707, -0.299, 0.641], [0.0, 0.906, 0.423]])
_CELL = np.array([2.05, -2.4])  # one view's size, in those units
_MOST_PLAYERS, _MOST_ROWS = 4, 3  # so that the figure fits a page
_POINTS_DRAWN, _REFERENCE_DRAWN = 300, 200
_LEAST_SCALE = 0.2  # The gaps between a reference's points must not look like a fault of a run.
_AXES = np.eye(3)
# Of the floor and the two walls that meet at the ideal.
_EDGES = np.array([(a * on, a * on + b) for a, b, on in product(_AXES, _AXES, (0, 1)) if not a @ b])


def shortfalls(points: Floats, reference: Floats) -> Floats:
    """Each point's distance to the nearest reference point, counting only where it is worse, as in GD+."""
    return np.linalg.norm(np.maximum(points[:, None] - reference, 0), axis=2).min(axis=1)


def _draw_box(panel: Any, scene: Scene, origin: Floats, title: str) -> None:
    def write(place: Any, text: str, size: int = 7, **style: Any) -> None:
        panel.text(*(origin + place), text, size=size, in_layout=False, **{"ha": "center"} | style)

    lines = np.vstack([_EDGES, [(0 * axis, 1.15 * axis) for axis in _AXES]]) @ _CAMERA[:, :2] + origin
    colours = ["#DDDDDD"] * len(_EDGES) + ["k"] * len(_AXES)
    panel.add_collection(LineCollection(lines, colors=colours, lw=0.6, zorder=0))
    write((0, 1.2), title, 8, va="bottom")
    ends = np.array(scene.corners()) * scene.signs
    names = [
        f"{label}\n{cell_text(best)} to\n{cell_text(worst)}"
        for label, best, worst in zip(scene.labels, *ends, strict=True)
    ]
    write((-0.9, -0.4), names[0], ha="left", va="top")
    write((0.9, -0.4), names[1], ha="right", va="top")
    write((0.3, 0.95), names[2], ha="left", va="center")


@dispensable
def three_objectives_chart(scenes: Sequence[Scene]) -> Chart:
    """A view of each player's median run on each problem. Without players, it shows the reference."""
    most = min(max(len(scene.runs) for scene in scenes), _MOST_PLAYERS)
    columns = 4 if most in (2, 4) else 3
    drawn = scenes[: _MOST_ROWS * columns // max(most, 1)]
    views = [(scene, player) for scene in drawn for player in [*scene.runs][:most] or [""]]
    columns = min(columns, len(views))
    rows, side = -(-len(views) // columns), min(WIDTH / columns, 4.0)
    figure, panel = new_figure(width=max(side * columns, 4), height=side * rows * 1.15 + 0.6 * bool(most))
    backdrop, dots = [], [np.empty((0, 4))]
    for at, (scene, player) in enumerate(views):
        origin = _CELL * (at % columns, at // columns)
        title = "\n".join(shorten(name, int(15 * side)) for name in (scene.problem, player) if name)
        _draw_box(panel, scene, origin, title)
        low, reference = scene.frame.scale(scene.corners()[0]), scene.frame.scale(scene.reference)
        size = np.where(scene.edge > low, scene.edge - low, 1)
        shown = reference[thinned_rows(reference, _REFERENCE_DRAWN if player else 1000)]
        backdrop.append((shown - low) / size @ _CAMERA[:, :2] + origin)
        if player:
            run = scene.median_run(player)
            run = run[(run <= scene.edge).all(axis=1)]
            run = run[thinned_rows(run, _POINTS_DRAWN)]
            dots.append(np.c_[(run - low) / size @ _CAMERA + [*origin, 0], shortfalls(run, reference)])
    right, up, depth, shortfall = np.vstack(dots).T
    many = len(views) * _POINTS_DRAWN > MOST_VECTOR_POINTS
    panel.plot(*np.vstack(backdrop).T, ".", color="#C4C4C4" if most else "k", ms=2, zorder=1, rasterized=many)
    caption = "Three objectives in space. Each axis runs from its best value, where they meet, to its worst."
    if most:
        order, scale = np.argsort(depth), Normalize(0, shortfall.max(initial=_LEAST_SCALE))
        coloured = panel.scatter(
            right[order], up[order], 9, shortfall[order], cmap=SEQUENTIAL, norm=scale, lw=0, rasterized=many
        )
        label = "distance behind the reference, scaled"
        add_colour_bar(figure, coloured, panel, label, location="bottom", shrink=0.6, aspect=30, pad=0.02)
        caption += (
            " Grey dots are the reference, and the others a player's median run in IGD+. A flat picture "
            "hides how far a point lies behind the reference, so its colour shows that."
        )
    if len(views) < sum(len(scene.runs) or 1 for scene in scenes):
        caption += f" There is room for only {counted(len(drawn), 'problem')}"
        caption += f" and the {most} best players." if most > 1 else "."
    panel.set(xlim=(-1.1, _CELL[0] * columns - 1.1), ylim=(_CELL[1] * rows + 1.6, 1.6), xticks=[], yticks=[])
    panel.set_axis_off()
    return Chart("fronts_3d", caption, figure)
