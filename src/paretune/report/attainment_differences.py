"""Where in objective space one player does better than another (López-Ibáñez, Paquete and Stützle 2010)."""

from collections.abc import Mapping, Sequence

import moocore
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from paretune.core.arrays import Floats
from paretune.report.page import Chart, dispensable
from paretune.report.scenes import Scene
from paretune.report.style import Look, add_colour_bar, new_panels, shorten

_PIXELS = 240  # along each axis


def _with_sets(runs: Sequence[Floats]) -> Floats:
    return np.vstack([np.c_[run, np.full(len(run), number)] for number, run in enumerate(runs)])


def _differences(left: Sequence[Floats], right: Sequence[Floats], pixels: int) -> Floats:
    """Between equally many runs, whose points are the numbers of pixels."""
    # moocore fails where there is no difference at all, so there is one outside the picture.
    left = [np.vstack([[-1, pixels + 1], left[0]]), *left[1:]]
    found = moocore.eafdiff(_with_sets(left), _with_sets(right), rectangles=True)
    x0, y0, x1, y1 = found[:, :4].clip(0, pixels).astype(int).T
    steps = np.zeros((pixels + 1, pixels + 1))
    for x, y, sign in ((x0, y0, 1), (x1, y0, -1), (x0, y1, -1), (x1, y1, 1)):
        np.add.at(steps, (y, x), sign * found[:, 4])
    return steps.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] / len(left)


def attainment_differences(
    left: Sequence[Floats], right: Sequence[Floats], best: Floats, worst: Floats, pixels: int = _PIXELS
) -> Floats:
    """The share of `left`'s runs that attain each pixel's centre, less that of `right`'s.

    Args:
        left, right: The runs of two players, in two minimised objectives. A run may have no points.
        best, worst: The corners of the picture, whose rows go up the second objective.
        pixels: Along each axis.
    """
    beyond = np.full((1, 2), float(pixels))

    def on_grid(run: Floats) -> Floats:
        """That leaves far fewer rectangles, and changes nothing at the centres."""
        places = np.ceil((np.minimum(run, worst) - best) / (worst - best) * pixels - 0.5).clip(0)
        return moocore.filter_dominated(np.vstack([places, beyond]))

    left, right = ([on_grid(run) for run in runs] for runs in (left, right))
    if len(left) == len(right):
        return _differences(left, right, pixels)
    # moocore takes half of all the runs for each side, so each side meets runs that attain nothing.
    first, second = (_differences(runs, [beyond] * len(runs), pixels) for runs in (left, right))
    return first - second


@dispensable
def differences_chart(scenes: Sequence[Scene], pair: Mapping[str, Look]) -> Chart:
    """For problems of two objectives that both players of `pair` played."""
    (first, first_look), (second, second_look) = pair.items()
    figure, panels = new_panels([scene.problem for scene in scenes], height=2.3 if len(scenes) > 2 else 3.2)
    figure.set_figheight(figure.get_figheight() + 0.7)
    colours = LinearSegmentedColormap.from_list("", [second_look.color, "white", first_look.color], 255)
    for panel, scene in zip(panels, scenes, strict=True):
        best, worst = scene.corners()
        margin = 0.03 * np.where(worst > best, worst - best, scene.frame.far - scene.frame.near)
        best, worst = best - margin, worst + margin
        shares = attainment_differences(scene.runs[first], scene.runs[second], best, worst)
        extent = (np.array([best, worst]) * scene.signs).T
        image = panel.imshow(
            shares,
            colours,
            vmin=-1,
            vmax=1,
            aspect="auto",
            interpolation="none",
            origin="lower",
            extent=extent.ravel(),
        )
        panel.set(
            xlim=sorted(extent[0]), ylim=sorted(extent[1]), xlabel=scene.labels[0], ylabel=scene.labels[1]
        )
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator(4))
    add_colour_bar(
        figure,
        image,
        panels,
        f"← {shorten(second)} attains it more often      {shorten(first)} does →",
        location="bottom",
        shrink=0.6,
        aspect=35,
        ticks=[-1, -0.5, 0, 0.5, 1],
        format=lambda share, _: f"{abs(share):.0%}",
    )
    caption = (
        f"Where {first} and {second} differ. The colour is the difference between the shares of their runs "
        "that attain each place, and white is no difference. This describes the runs and tests nothing."
    )
    return Chart("attainment_differences", caption, figure)
