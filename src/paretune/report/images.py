"""Saving a figure for the screen and for print."""

import warnings
from pathlib import Path

import matplotlib as mpl
from matplotlib import ticker
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from paretune.report.fonts import fonts_for

DOTS_PER_INCH = 150


class _PlainLogFormatter(ticker.LogFormatter):
    """Labels the ticks that matplotlib would, without mathtext."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.4g}" if super().__call__(x, pos) else ""


def _labels(axis: Axis) -> list[str]:
    return axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))


def _restyle_text(figure: Figure) -> list[str]:
    for panel in figure.axes:
        # Placing a text automatically measures every tick at each drawing, even if the text is empty.
        panel.set_title(panel.get_title(), y=1, fontsize=9)
        for axis in (panel.xaxis, panel.yaxis):
            if not axis.get_label_text():
                axis.set_label_coords(0.5, 0.5)
            if isinstance(axis.get_major_formatter(), ticker.LogFormatterMathtext):
                axis.set_major_formatter(_PlainLogFormatter())
            if isinstance(axis.get_minor_formatter(), ticker.LogFormatterMathtext):
                axis.set_minor_formatter(_PlainLogFormatter())
    texts = figure.findobj(Text)
    words = [text.get_text() for text in texts]
    # A tick gets its label only when it is drawn, but then a user's words are known to its formatter.
    words += [
        label for panel in figure.axes for axis in (panel.xaxis, panel.yaxis) for label in _labels(axis)
    ]
    fonts = fonts_for("".join(words))
    for text in texts:
        text.set_parse_math(False)
        text.set_usetex(False)
        text.set_fontfamily(fonts)
    return words


def _pin_labels(figure: Figure) -> None:
    """Keep the axes' labels where a drawing put them, which saves the next from measuring every tick."""
    for axis in (axis for panel in figure.axes for axis in (panel.xaxis, panel.yaxis)):
        place = axis.label.get_transform().transform(axis.label.get_position())
        axis.set_label_coords(*axis.axes.transAxes.inverted().transform(place))


def save_figure(figure: Figure, png: Path, pdf: Path) -> list[str]:
    """Lay it out once, draw it once for each file, and give its texts. Equal figures give equal bytes."""
    settings = {
        "text.parse_math": False,
        "text.usetex": False,
        "font.family": fonts_for(""),
        "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
        "savefig.bbox": None,
        "figure.autolayout": False,
        "figure.constrained_layout.use": False,
    }
    with mpl.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        texts = _restyle_text(figure)
        FigureCanvasAgg(figure)  # Its one renderer measures each text once, for the layout and the PNG.
        figure.set_dpi(DOTS_PER_INCH)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(png, dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        _pin_labels(figure)
        figure.savefig(pdf, dpi=2 * DOTS_PER_INCH, metadata={"CreationDate": None})
    return texts
