"""Tables as people read them, alike on the page and in LaTeX."""

from numbers import Integral, Real

import pandas as pd


def cell_text(value: object) -> str:
    """A number to four digits, or to whole units past that. A missing value is blank."""
    if pd.isna(value) is True:
        return ""
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(value) + 0.0  # Adding 0 turns -0 into 0.
        return f"{number:.0f}" if 1e3 <= abs(number) < 1e9 else f"{number:.4g}"
    return str(value)


def text_rows(frame: pd.DataFrame) -> list[list[str]]:
    return [[cell_text(value) for value in row] for row in frame.itertuples(index=False, name=None)]


def numeric_columns(frame: pd.DataFrame) -> list[bool]:
    return [kind.kind in "iuf" for kind in frame.dtypes]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
