"""Tables as LaTeX, for the booktabs package."""

from collections.abc import Iterable

import pandas as pd

from paretune.report.cells import numeric_columns, text_rows

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[*"}  # After \\, these would be read as options.
    | dict.fromkeys("\r\n\t", " ")
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # Signs that reports use and pdfLaTeX does not know.
        "−": "$-$",
        "≈": r"$\approx$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
    }
)


def escape(text: object) -> str:
    return str(text).translate(_ESCAPES)


def _line(cells: Iterable[object]) -> str:
    return " & ".join(map(escape, cells)) + r" \\"


def latex_table(frame: pd.DataFrame, caption: str) -> str:
    alignment = "".join("r" if numeric else "l" for numeric in numeric_columns(frame))
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _line(frame.columns),
        r"\midrule",
        *map(_line, text_rows(frame)),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
