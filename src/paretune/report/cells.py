"""Tables as people read them, alike on the page and in LaTeX."""

import re
from collections.abc import Sequence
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


def listed(names: Sequence[str], most: int = 10) -> str:
    """As in "a, b and c", or past `most` names, "a, b and 7 more"."""
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def scientific(value: float, digits: int) -> str:
    """As in 8.712e-1, so that the cells of a column are equally wide."""
    return re.sub(r"(e[+-])0", r"\1", f"{value + 0.0:.{digits - 1}e}")
