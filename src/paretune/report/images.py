"""Saving a figure for the screen and for print."""

import warnings
from pathlib import Path

import matplotlib as mpl
from matplotlib import ticker
from matplotlib.figure import Figure
from matplotlib.text import Text

from paretune.report.fonts import font_names

DOTS_PER_INCH = 150


class _PlainLogFormatter(ticker.LogFormatter):
    """Labels the ticks that matplotlib would, without mathtext."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.4g}" if super().__call__(x, pos) else ""


def _restyle_text(figure: Figure) -> None:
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
    for text in figure.findobj(Text):
        text.set_parse_math(False)
        text.set_usetex(False)
        text.set_fontfamily(font_names())


def save_figure(figure: Figure, png: Path, pdf: Path) -> None:
    """Lay the figure out once, and draw it once for each file. Equal figures give equal bytes."""
    settings = {
        "text.parse_math": False,
        "text.usetex": False,
        "font.family": font_names(),
        "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
        "savefig.bbox": None,
        "figure.autolayout": False,
        "figure.constrained_layout.use": False,
    }
    with mpl.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        _restyle_text(figure)
        figure.set_dpi(DOTS_PER_INCH)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(png, dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        figure.savefig(pdf, dpi=2 * DOTS_PER_INCH, metadata={"CreationDate": None})
