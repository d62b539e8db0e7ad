"""Figures that are laid out by hand, in inches, and drawn with a few artists."""

from collections.abc import Sequence
from typing import Any

from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

LETTER = 0.068  # inches, at 8 points


class Sketch:
    """A figure without axes, whose origin is at the top left. Fifty real axes would take seconds to draw."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width, height))
        self.inches = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + self.figure.transFigure

    def text(
        self, x: float, y: float, text: str, align: str = "center", size: float = 8, **style: Any
    ) -> None:
        self.figure.text(x, y, text, transform=self.inches, ha=align, va="center", size=size, **style)

    def lines(self, lines: Sequence[Any], colour: Any, width: float, **style: Any) -> None:
        """Each line is a sequence of points."""
        self.figure.add_artist(
            LineCollection(lines, colors=colour, linewidths=width, transform=self.inches, **style)
        )

    def shapes(self, outlines: Sequence[Any], colours: Any, **style: Any) -> None:
        self.figure.add_artist(PolyCollection(outlines, facecolors=colours, transform=self.inches, **style))

    def dots(self, points: Sequence[tuple[float, float]], marker: str, size: float, colour: str) -> None:
        if points:
            across, down = zip(*points, strict=True)
            style: dict[str, Any] = {"marker": marker, "markersize": size, "markeredgewidth": 0}
            self.figure.add_artist(Line2D(across, down, ls="", color=colour, transform=self.inches, **style))
