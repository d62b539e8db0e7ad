"""Box plots of one indicator, with a panel per problem and a row per player."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from paretune.core.arrays import Floats
from paretune.rating.paper_table import Measured
from paretune.rating.samples import Samples
from paretune.report.indicator_names import direction_of, title_of
from paretune.report.latex import even_parts
from paretune.report.median_tables import scale_of
from paretune.report.page import Chart, Gap, dispensable
from paretune.report.sketch import LETTER, Sketch
from paretune.report.style import GREY, WIDTH, looks, shorten

MOST_PLAYERS = 12
MOST_PROBLEMS = 120
_HEIGHT = 9.0  # inches, which leaves a page room for the caption
_TITLE, _TICKS, _GAP = 0.24, 0.26, 0.26
_WHISKER = 1.5  # interquartile ranges
_LOGARITHMIC_FROM = 100  # times the least value


def _five_numbers(values: Floats) -> Floats:
    """The whiskers' ends and the quartiles, in rising order."""
    low, median, high = np.percentile(values, [25, 50, 75])
    reach = _WHISKER * (high - low)
    inside = values[(values >= low - reach) & (values <= high + reach)]
    return np.array([inside.min(initial=low), low, median, high, inside.max(initial=high)])


class _Axis:
    """It covers all whiskers, and the runs that lie within as much again beyond them."""

    def __init__(self, boxes: Floats, values: Floats, left: float, width: float) -> None:
        self.is_log = bool(boxes.min() > 0 and boxes.max() > _LOGARITHMIC_FROM * boxes.min())
        low, high = self._plain(boxes.min()), self._plain(boxes.max())
        plain, span = self._plain(values), (high - low) or np.inf
        near = plain[(plain >= low - span) & (plain <= high + span)]
        low, high = near.min(initial=low), near.max(initial=high)
        self._is_flat = high - low <= 1e-9 * abs(high)
        margin = (abs(high) or 1) if self._is_flat else 0.06 * (high - low)
        self._limits, self.ends = (low - margin, high + margin), (left, left + width)

    def _plain(self, values: Any) -> Any:
        return np.log10(np.maximum(values, 1e-300)) if self.is_log else values

    def place(self, values: Any) -> Any:
        """What lies beyond the axis is at its end."""
        return np.interp(self._plain(values), self._limits, self.ends)

    def ticks(self) -> dict[float, str]:
        """As many labels as fit, by their places."""
        low, high = self._limits
        for bins in (5, 4, 3, 2):
            ticks = np.array(
                MaxNLocator(bins, steps=[1, 2, 5, 10], integer=self.is_log).tick_values(low, high)
            )
            ticks = np.array([(low + high) / 2]) if self._is_flat else ticks[(ticks >= low) & (ticks <= high)]
            labels = [f"1e{tick:.0f}" if self.is_log else f"{tick + 0.0:.10g}" for tick in ticks]
            places = np.interp(ticks, self._limits, self.ends).tolist()
            room = 0.9 * LETTER * (max(map(len, labels)) + 1)
            if np.diff(places).min(initial=np.inf) >= room:
                return dict(zip(places, labels, strict=True))
        step = len(places) - 1 if places[-1] - places[0] >= room else len(places)
        return dict(zip(places[::step], labels[::step], strict=True))


class _Boxes:
    """Gathers the strokes of all panels, so that each kind is one artist."""

    def __init__(self, sketch: Sketch, players: Sequence[str], row: float, width: float) -> None:
        self._sketch, self._looks, self._row, self._width = sketch, looks(players), row, width
        self._strokes: dict[str, list[Any]] = defaultdict(list)
        self.notes: set[str] = set()

    def add_panel(self, samples: Samples, left: float, top: float) -> None:
        strokes, bottom = self._strokes, top + self._row * len(self._looks)
        runs = {player: samples.values.get(player, np.empty(0)) for player in self._looks}
        finite = {player: own[np.isfinite(own)] for player, own in runs.items()}
        boxes = {player: _five_numbers(own) for player, own in finite.items() if len(own)}
        strokes["axes"].append([(left, bottom), (left + self._width, bottom)])
        lacking = {player: len(own) - len(finite[player]) for player, own in runs.items()}
        if boxes:
            width = self._width - 4 * LETTER * any(lacking.values())
            axis = _Axis(np.array(list(boxes.values())), np.concatenate(list(finite.values())), left, width)
            self.notes |= {"log"} if axis.is_log else set()
            for x, label in axis.ticks().items():
                strokes["grid"].append([(x, top), (x, bottom)])
                strokes["axes"].append([(x, bottom), (x, bottom + 0.03)])
                self._sketch.text(x, bottom + 0.11, label, size=7)
        for at, player in enumerate(self._looks):
            y = top + (at + 0.5) * self._row
            strokes["grid"].append([(left, y), (left + self._width, y)])
            if player in boxes:
                self._add_box(player, boxes[player], finite[player], axis, y)
            if lacking[player]:
                self.notes.add("lacking")
                self._sketch.text(left + self._width, y, f"×{lacking[player]}", "right", 7)

    def _add_box(self, player: str, box: Floats, values: Floats, axis: _Axis, y: float) -> None:
        strokes, (first, low, median, high, last) = self._strokes, axis.place(box)
        above, below = y - 0.36 * self._row, y + 0.36 * self._row
        strokes["whiskers"] += [[(first, y), (low, y)], [(high, y), (last, y)]]
        strokes["boxes"].append([(low, above), (high, above), (high, below), (low, below)])
        strokes["colours"].append(self._looks[player].color)
        strokes["medians"].append([(median, above), (median, below)])
        for x in np.unique(axis.place(values[(values < box[0]) | (values > box[-1])])):
            marker = "<" if x <= axis.ends[0] else ">" if x >= axis.ends[1] else "o"
            strokes[marker].append((x, y))
            self.notes.add("beyond" if marker != "o" else "")

    def draw(self) -> None:
        sketch, strokes = self._sketch, self._strokes
        sketch.lines(strokes["grid"], "#E6E6E6", 0.5, zorder=0)
        sketch.lines(strokes["axes"], GREY, 0.7)
        sketch.shapes(strokes["boxes"], strokes["colours"], edgecolors=strokes["colours"], alpha=0.55, lw=0.6)
        sketch.lines(strokes["whiskers"], "#333333", 0.7)
        sketch.lines(strokes["medians"], "black", 1.2)
        for marker, size in (("o", 2.2), ("<", 4), (">", 4)):
            sketch.dots(strokes[marker], marker, size, "#333333")


class _Layout:
    def __init__(self, players: Sequence[str], problems: Sequence[str]) -> None:
        self.names = list(map(shorten, players))
        self.left = 0.2 + LETTER * max(map(len, self.names))
        least = max(1.25, LETTER * max(len(shorten(problem)) for problem in problems))
        self.columns = int(np.clip((WIDTH - self.left) // (least + _GAP), 1, len(problems)))
        self.stride = (WIDTH - self.left) / self.columns
        self.row = 0.26 if len(problems) <= self.columns and len(players) <= 6 else 0.135
        self.height = _TITLE + self.row * len(players) + _TICKS
        rows = even_parts(-(-len(problems) // self.columns), int(_HEIGHT // self.height))
        self.pages = [problems[part.start * self.columns : part.stop * self.columns] for part in rows]


@dispensable
def _page(measured: Measured, players: Sequence[str], layout: _Layout, number: int) -> Chart:
    problems, indicator = layout.pages[number], measured.indicator
    height = layout.height * -(-len(problems) // layout.columns) + 0.2
    sketch, width = Sketch(WIDTH, height), layout.stride - _GAP
    boxes = _Boxes(sketch, players, layout.row, width)
    for at, problem in enumerate(problems):
        row, column = divmod(at, layout.columns)
        left, top = layout.left + column * layout.stride, row * layout.height + _TITLE
        sketch.text(left + width / 2, top - 0.1, shorten(problem))
        boxes.add_panel(measured.samples[problem], left, top)
        for place, name in enumerate(() if column else layout.names):
            sketch.text(left - 0.1, top + (place + 0.5) * layout.row, name, "right")
    boxes.draw()
    label = f"{shorten(title_of(indicator))} ({direction_of(indicator)})"
    sketch.text((layout.left + WIDTH - _GAP) / 2, height - 0.12, label, size=9)
    sentences = {
        f"Box plots of {title_of(indicator)} over the runs, on {scale_of(measured)}"
        f"{f' (part {number + 1} of {len(layout.pages)})' * (len(layout.pages) > 1)}. "
        "A box spans the quartiles, with a line at the median. Whiskers reach the last run within "
        f"{_WHISKER} box widths, and dots are the runs beyond.": True,
        "Triangles are runs beyond the axis.": "beyond" in boxes.notes,
        "An axis in powers of ten is logarithmic.": "log" in boxes.notes,
        "× counts the runs without a front, which the boxes leave out.": "lacking" in boxes.notes,
    }
    caption = " ".join(sentence for sentence, holds in sentences.items() if holds)
    return Chart(f"boxes_{number + 1}" if number else "boxes", caption, sketch.figure)


def box_charts(measured: Measured, players: Sequence[str]) -> list[Chart | Gap]:
    """A figure for each page that the problems fill. `players` are those to draw, from the top."""
    if not measured.samples:
        return []
    layout = _Layout(players, list(measured.samples)[:MOST_PROBLEMS])
    return [_page(measured, players, layout, number) for number in range(len(layout.pages))]
