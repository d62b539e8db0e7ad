"""A report, and the files made of it: one page that opens offline, and figures and tables for papers."""

import base64
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import jinja2
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from paretune.report.cells import numeric_columns, text_rows
from paretune.report.images import save_figure
from paretune.report.latex import latex_table

ROWS_SHOWN = 100
Given = ParamSpec("Given")


@dataclass(frozen=True)
class Chart:
    """A figure. `name` is the stem of its files, so it is ours and never a user's text."""

    name: str
    caption: str
    figure: Figure


@dataclass(frozen=True)
class Gap:
    """Stands where a chart could not be drawn."""

    caption: str

    @classmethod
    def left_by(cls, error: Exception) -> "Gap":
        logging.getLogger(__name__).warning(
            "A figure could not be made (%r). The results are complete.", error
        )
        return cls(f"A figure is missing here, as drawing it failed: {error!r}")


def dispensable(draw: Callable[Given, Chart]) -> Callable[Given, Chart | Gap]:
    """For functions that draw, so that a failure costs only their own chart."""

    @wraps(draw)
    def guarded(*arguments: Given.args, **keywords: Given.kwargs) -> Chart | Gap:
        try:
            return draw(*arguments, **keywords)
        except Exception as error:
            return Gap.left_by(error)

    return guarded


@dataclass(frozen=True)
class Table:
    """A table without its index.

    Args:
        name: The stem of its files, so it is ours and never a user's text.
        caption: Plain text.
        frame: Its cells.
        bold: Which cells are bold, by position. It has the shape of `frame`.
        footer: How many of the last rows are totals. They are shown even if the table is cut.
        latex: What to write in place of `latex_table`'s LaTeX.
    """

    name: str
    caption: str
    frame: pd.DataFrame
    bold: pd.DataFrame | None = None
    footer: int = 0
    latex: str | None = None


@dataclass(frozen=True)
class Section:
    """A heading, plain text with blank lines between its paragraphs, and then charts and tables."""

    title: str
    text: str = ""
    items: Sequence[Chart | Gap | Table] = ()


@dataclass(frozen=True)
class Report:
    title: str
    finding: str
    sections: Sequence[Section]


def _save_chart(chart: Chart, out: Path) -> dict[str, Any]:
    png = out / "figures" / f"{chart.name}.png"
    png.parent.mkdir(exist_ok=True)
    save_figure(chart.figure, png, png.with_suffix(".pdf"))
    return {"png": base64.b64encode(png.read_bytes()).decode(), "inches": chart.figure.get_figwidth()}


def _save_table(table: Table, out: Path) -> dict[str, Any]:
    tex = out / "tables" / f"{table.name}.tex"
    tex.parent.mkdir(exist_ok=True)
    tex.write_text(table.latex or latex_table(table.frame, table.caption), encoding="utf-8", newline="\n")
    length = len(table.frame) - table.footer
    bold = np.zeros(table.frame.shape, bool) if table.bold is None else table.bold.to_numpy(bool)

    def cells(rows: slice) -> list[list[tuple[str, bool]]]:
        texts = text_rows(table.frame.iloc[rows])
        return [list(zip(*row, strict=True)) for row in zip(texts, bold[rows], strict=True)]

    return {
        "header": list(table.frame.columns),
        "numeric": numeric_columns(table.frame),
        "rows": cells(slice(min(length, ROWS_SHOWN))),
        "totals": cells(slice(length, None)),
        "length": length,
        "whole": f"{table.name}.csv" if (out / f"{table.name}.csv").exists() else f"tables/{tex.name}",
    }


def _save(item: Chart | Gap | Table, out: Path) -> tuple[Chart | Gap | Table, dict[str, Any]]:
    if isinstance(item, Table):
        return item, _save_table(item, out)
    try:
        return item, _save_chart(item, out) if isinstance(item, Chart) else {}
    except OSError:
        raise
    except Exception as error:  # Most of the drawing happens only now.
        return Gap.left_by(error), {}


def write_report(report: Report, out: Path) -> None:
    """Write report.html, figures/ and tables/ into `out`.

    A long table is cut on the page, which points to `<name>.csv` if `out` holds that, or else to the LaTeX.
    """
    out.mkdir(parents=True, exist_ok=True)
    shown = [[_save(item, out) for item in section.items] for section in report.sections]
    template = jinja2.Template(
        Path(__file__).with_name("page.html.jinja").read_text(encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = template.render(report=report, sections=list(zip(report.sections, shown, strict=True)))
    (out / "report.html").write_text(page, encoding="utf-8", newline="\n")
