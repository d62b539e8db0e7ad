"""Lines of numbers, with any usual separator and either decimal mark."""

import csv
import re

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import RunError

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None")
SHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!)")
_COMMENT = re.compile(rf"(?!{SHEET_ERROR.pattern})#.*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+")


def _separator(lines: list[str]) -> str:
    """The one that the rows of numbers use. A comma may be a decimal mark, so it comes last."""
    numeric = [line for line in lines if re.match(r"[\s,;|\"]*[-+]?[.,]?\d", line)]
    rows = "\n".join(numeric[-50:] or [line for line in lines if line][-1:])  # Rows may start with text.
    if rows.startswith("|"):
        return "|"
    if ";" in rows or re.search(r"\S\t.*\d", rows):
        return ";" if ";" in rows else "\t"
    return " " if re.search(r"[^\s,] +[^\s,]", rows) or "," not in rows else ","


def split_rows(text: str) -> list[list[str] | None]:
    """Each line's cells. An empty line has none, and a comment is None."""
    lines = text.replace("−", "-").replace("\u00a0", " ").split("\n")
    bare = [_COMMENT.sub("", line).lstrip("[( ").rstrip("]), ") for line in lines]
    separator = _separator(bare)
    rows: list[list[str] | None] = []
    for line, content in zip(lines, bare, strict=True):
        content = (
            content.replace("\t", " ").strip() if separator == " " else content.rstrip(f"{separator} \t")
        )
        content = content.removeprefix("|") if separator == "|" else content
        if '"' in content:
            cells = next(csv.reader([content], delimiter=separator, skipinitialspace=True))
        else:
            cells = content.split() if separator == " " else content.split(separator) if content else []
        rows.append(None if _COMMENT.match(line.lstrip()) else [cell.strip() for cell in cells])
    return rows


def is_whole(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+", cell))


def as_number(cell: str) -> float | None:
    try:
        return float(cell)
    except ValueError:
        if _DECIMAL_COMMA.fullmatch(cell) or re.fullmatch(r"[-+]?[\d.]+[dD][-+]?\d+", cell):  # or Fortran's
            return float(cell.replace(",", ".").lower().replace("d", "e"))
        return np.nan if cell in MISSING else None


def as_numbers(rows: dict[int, list[str]]) -> Floats:
    """Rows by line number. ValueError names the line that is wrong."""
    try:
        return np.array(list(rows.values()), np.float64)
    except ValueError:
        width, values = len(next(iter(rows.values()))), []
    for line, cells in rows.items():
        values.append(list(map(as_number, cells)))
        if None in values[-1]:
            raise ValueError(f"line {line}: '{' '.join(cells)[:100]}' is not a row of numbers")
        if len(cells) != width:
            raise ValueError(f"line {line}: it has {len(cells)} numbers, where the first row has {width}")
    commas = [(line, cell) for line, cells in rows.items() for cell in cells if "," in cell]
    if commas and all(_GROUPED.fullmatch(cell) for _, cell in commas):
        raise ValueError(
            "line {}: the comma in {} may mark decimals or thousands. "
            "Use decimal points and no grouping".format(*commas[0])
        )
    for line, cell in ((line, c) for line, cells in rows.items() for c in cells if commas and "." in c):
        raise ValueError(
            f"line {line}: the point in {cell} may mark decimals or thousands, "
            f"as {commas[0][1]} has a comma. Use one decimal mark and no grouping"
        )
    return np.array(values)


def printed_rows(text: str) -> Floats:
    """What a program printed, where every line must be numbers or a comment."""
    rows = {line: cells for line, cells in enumerate(split_rows(text.replace("\r", "")), 1) if cells}
    if not rows:
        raise RunError("It printed no numbers.")
    try:
        return as_numbers(rows)
    except ValueError as error:
        raise RunError(f"It printed something else than rows of numbers ({error}).") from None
