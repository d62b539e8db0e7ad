"""A report, and the files made of it: one page that opens offline, and figures and tables for papers."""

import base64
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from paretune.report.cells import numeric_columns, text_rows
from paretune.report.explorer import Explorer, explorer_data, plotly_script
from paretune.report.glossary import terms_in
from paretune.report.images import save_figure
from paretune.report.latex import latex_table

ROWS_SHOWN = 100
_SHORT, _MEDIUM = 16, 32  # characters of a cell, which past these may wrap on a phone, and anywhere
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


Item = Chart | Gap | Table | Explorer


@dataclass(frozen=True)
class Section:
    """A heading, plain text with blank lines between its paragraphs, and then charts and tables."""

    title: str
    text: str = ""
    items: Sequence[Item] = ()


@dataclass(frozen=True)
class Report:
    title: str
    finding: str
    sections: Sequence[Section]


def _save_chart(chart: Chart, out: Path) -> dict[str, Any]:
    png = out / "figures" / f"{chart.name}.png"
    png.parent.mkdir(exist_ok=True)
    return {
        "texts": [chart.caption, *save_figure(chart.figure, png, png.with_suffix(".pdf"))],
        "png": base64.b64encode(png.read_bytes()).decode(),
        "inches": chart.figure.get_figwidth(),
    }


def _column_kinds(frame: pd.DataFrame, rows: list[list[str]]) -> list[str]:
    """The classes of page.css. The first column of text names the rows, and so stays in view."""
    longest = [max((len(row[at]) for row in rows), default=0) for at in range(frame.shape[1])]
    kinds = [
        "number" if numeric else "short" if length <= _SHORT else "medium" if length <= _MEDIUM else "long"
        for numeric, length in zip(numeric_columns(frame), longest, strict=True)
    ]
    key = 1 if kinds[:1] == ["number"] and kinds[1:2] not in ([], ["number"]) else 0
    return [kind + " key" * (at == key) for at, kind in enumerate(kinds)]


def _save_table(table: Table, out: Path) -> dict[str, Any]:
    tex = out / "tables" / f"{table.name}.tex"
    tex.parent.mkdir(exist_ok=True)
    tex.write_text(table.latex or latex_table(table.frame, table.caption), encoding="utf-8", newline="\n")
    header, length = list(map(str, table.frame.columns)), len(table.frame) - table.footer
    shown = np.r_[: min(length, ROWS_SHOWN), length : len(table.frame)]
    texts = text_rows(table.frame.iloc[shown])
    bold = np.zeros(table.frame.shape, bool) if table.bold is None else table.bold.to_numpy(bool)
    rows = [list(zip(*row, strict=True)) for row in zip(texts, bold[shown], strict=True)]
    kinds = _column_kinds(table.frame, texts)
    return {
        "texts": [table.caption, *header, *(cell for row in texts for cell in row)],
        "header": header,
        "kinds": kinds,
        "stacks": any(name.endswith("verdict") for name in header) or kinds[-1:] == ["long"],
        "rows": rows[: len(rows) - table.footer],
        "totals": rows[len(rows) - table.footer :],
        "length": length,
        "whole": f"{table.name}.csv" if (out / f"{table.name}.csv").exists() else f"tables/{tex.name}",
    }


def _save(item: Item, out: Path) -> tuple[Item, dict[str, Any]]:
    if isinstance(item, Table):
        return item, _save_table(item, out)
    try:
        if isinstance(item, Explorer):
            return item, {"designs": explorer_data(item), "library": plotly_script()}
        return item, _save_chart(item, out) if isinstance(item, Chart) else {}
    except OSError:
        raise
    except Exception as error:  # Most of the drawing happens only now.
        return Gap.left_by(error), {}


def _asset(name: str) -> Markup:
    return Markup(Path(__file__).with_name(name).read_text(encoding="utf-8"))


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html.jinja", globals={"asset": _asset})


def write_report(report: Report, out: Path, setup: Mapping[str, str] | None = None) -> None:
    """Write report.html, figures/ and tables/. The page ends with the meanings of the terms that it uses.

    Args:
        report: What to show. A long table is cut, and points to `<name>.csv` if `out` holds that, or else to
            its LaTeX.
        out: The folder.
        setup: What was run, as text by its label.
    """
    out.mkdir(parents=True, exist_ok=True)
    setup = setup or {}
    sections = [(section, [_save(item, out) for item in section.items]) for section in report.sections]
    texts = [report.finding, *setup.values()]
    for section, items in sections:
        texts += [
            section.title,
            section.text,
            *(text for _, shown in items for text in shown.get("texts", ())),
        ]
    page = _template().render(report=report, setup=setup, sections=sections, terms=terms_in("\n".join(texts)))
    (out / "report.html").write_text(page, encoding="utf-8", newline="\n")
