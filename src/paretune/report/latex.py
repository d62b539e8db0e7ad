"""Text and tables as LaTeX that pdfLaTeX can set, in floats that fit a journal's page."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from paretune.report.cells import numeric_columns, text_rows
from paretune.report.style import shorten

_ROWS_PER_FLOAT = 40
_HEADER_LETTERS = 18  # in a line
_NARROW = 80  # letters that fit the narrowest page, in the tables' small type
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_ESCAPES = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[*`"}  # These would start options or ligatures.
    | {
        chr(ord("α") + at): f"$\\{name}$"
        for at, name in enumerate(f"{_GREEK} upsilon phi chi psi omega".split())
    }
    | {letter: f"$\\{name}$" for letter, name in zip("ΓΔΘΛΞΠΣΦΨΩ", _CAPITALS.split(), strict=True)}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "ο": "o",
        "−": "$-$",
        "≈": r"$\approx$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "×": r"$\times$",
        "±": r"$\pm$",
        "²": "$^2$",
        "…": r"\dots{}",
    }
)
# What pdfLaTeX reads in any font encoding: ASCII, most accented Latin letters, dashes and quotes.
_KNOWN = re.compile(r"(?![ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])[ -~À-ÖØ-öø-ž–—‘’“”]")


def _escaped(character: str) -> str:
    if character in _ESCAPES or _KNOWN.match(character):
        return _ESCAPES.get(character, character)
    if character.isspace():
        return " "
    base = unicodedata.normalize("NFKD", character)[0]
    return _escaped(base) if base != character and base.isalnum() else f"{{[}}U+{ord(character):04X}]"


def escape(text: object) -> str:
    """A letter that pdfLaTeX lacks loses its accent, or else becomes its code point."""
    return re.sub("-(?=-)", "-{}", "".join(map(_escaped, unicodedata.normalize("NFC", str(text)))))


def header_cell(name: object) -> str:
    """A long name goes on several lines."""
    lines = list(map(escape, textwrap.wrap(shorten(name), _HEADER_LETTERS)))
    return r"\shortstack{" + r"\\".join(lines) + "}" if len(lines) > 1 else "".join(lines)


def even_parts(count: int, most: int) -> list[slice]:
    """As few slices as cover `count` things with at most `most` in each, and of like sizes."""
    edges = np.ceil(np.linspace(0, count, max(1, -(-count // most)) + 1)).astype(int).tolist()
    return list(map(slice, edges, edges[1:]))


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def tabulars(
    alignment: str,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    totals: Sequence[Sequence[str]] = (),
) -> list[str]:
    """Cells of LaTeX, in as many tabulars as their rows need. The totals end the last one."""
    bodies = [list(map(_line, rows[part])) for part in even_parts(len(rows), _ROWS_PER_FLOAT)]
    bodies[-1] += [r"\midrule", *map(_line, totals)] if totals else []
    top = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", _line(header), r"\midrule"]
    return ["\n".join([*top, *body, r"\bottomrule", r"\end{tabular}"]) for body in bodies]


def floats(parts: Sequence[str], caption: str, letters: int, label: str = "") -> str:
    """One table, with a float for each of its tabulars.

    Args:
        parts: The tabulars.
        caption: Plain text.
        letters: About how wide the widest is. A wide table spans both columns, and shrinks if it must.
        label: To refer to it by, after `tab:`.
    """
    is_wide = letters > _NARROW
    kind = "table*" if letters > _NARROW * 2 // 3 else "table"
    lines = [rf"% Needs \usepackage{{booktabs{',graphicx' * is_wide}}}."]
    for at, tabular in enumerate(parts):
        lines += [rf"\begin{{{kind}}}", r"\centering"]
        if at:
            lines += [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"]
        else:
            lines += [rf"\caption{{{escape(caption)}}}", *[rf"\label{{tab:{label}}}"] * bool(label)]
        if is_wide:
            tabular = (
                f"\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n{tabular}}}"
            )
        lines += [
            r"\smallskip\footnotesize" + r"\setlength{\tabcolsep}{3pt}" * is_wide,
            tabular,
            rf"\end{{{kind}}}",
        ]
    return "\n".join(lines) + "\n"


def latex_table(frame: pd.DataFrame, caption: str, *, bold: ArrayLike | None = None, footer: int = 0) -> str:
    """A frame without its index.

    Args:
        frame: The cells.
        caption: Plain text.
        bold: A mask of the cells to set in bold.
        footer: How many of the last rows are totals.
    """
    alignment = "".join("r" if numeric else "l" for numeric in numeric_columns(frame))
    header, rows = list(map(header_cell, frame.columns)), [list(map(escape, row)) for row in text_rows(frame)]
    names = [escape(name)[:_HEADER_LETTERS] for name in frame.columns]
    letters = sum(max(map(len, column)) + 2 for column in zip(names, *rows, strict=True))
    for row, column in () if bold is None else np.argwhere(bold):
        rows[row][column] = rf"\textbf{{{rows[row][column]}}}"
    body = len(rows) - footer
    return floats(tabulars(alignment, header, rows[:body], rows[body:]), caption, letters)


def write_tex(text: str, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
