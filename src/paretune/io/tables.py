"""Tables as people save them, and as we write them."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from paretune.core.arrays import Floats
from paretune.core.errors import InputError
from paretune.io.rows import MISSING
from paretune.io.text import WORKBOOKS, read_bytes, read_sheets

PARQUET = {".parquet", ".pq"}
ROW_NAMES = ("", "unnamed:_0", "unnamed:_0.1", "index", "id", "row", "no", "no.", "nr", "#", "...1")
_HEADER_WITHIN = 100  # lines
_FORMULA = r"[=@\t\r]|[+-](?![\d\s.e+-]*$)"
_GROUPED = r"[+-]?[1-9]\d{0,2}(?:%s\d{3})+(?:%s\d*)?"
IsHeader = Callable[[list[str]], bool]


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def tidy_name(name: object) -> str:
    return re.sub(r"\s+", "_", unicodedata.normalize("NFC", str(name)).strip().lower())


def _cells(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=separator != "\t"), [])


def find_header(text: str, is_header: IsHeader) -> Header | None:
    """The first line whose tidy names satisfy `is_header`."""
    lines = [
        match[0] for match in itertools.islice(re.finditer(r"^.*", text, re.MULTILINE), _HEADER_WITHIN + 2)
    ]
    for (number, line), separator in itertools.product(enumerate(lines[:_HEADER_WITHIN], 1), ",;\t| "):
        if is_header(names := [tidy_name(cell) for cell in _cells(line.lstrip("# "), separator)]):
            below = next((row for row in lines[number:] if row.strip(f"{separator} ")), "")
            # R and pandas write row names without a header. R quotes them, and pandas aligns them.
            has_row_names = re.match(r'"\d+"|\d+ ', below) and len(_cells(below, separator)) == len(names) + 1
            return Header(number, separator, ["", *names] if has_row_names else names)
    return None


def _parse(content: bytes, path: Path, header: Header, skip: Collection[str]) -> pd.DataFrame:
    line, separator, names = header
    ragged: list[int] = []

    def check_row(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row.number)
        is_remark = row.text.startswith("#")
        return "error" if row.text.strip(separator + ' \t"-+:') and not is_remark else "skip"

    columns = [name or f" {index}" for index, name in enumerate(names)]
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(skip_rows=line, column_names=columns, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, invalid_row_handler=check_row
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(columns, pa.large_string()),
                include_columns=[name for name in names if name and name not in skip],
            ),
        ).to_pandas()
    except pa.ArrowInvalid:
        if not ragged:
            raise InputError(f"{path} has no rows below its header.") from None
        raise InputError(
            f"{path}, line {ragged[-1]}: expected {len(names)} cells, as in the header."
        ) from None
    cells.index = pd.RangeIndex(line + 1, line + 1 + len(cells) + len(ragged)).difference(ragged)
    return cells


def _without_filling(cells: pd.DataFrame) -> pd.DataFrame:
    """Without empty rows, ruled lines and repeated headers."""
    for name in cells:
        cells[name] = cells[name].str.strip()
    first = cells.iloc[:, 0]
    suspects = cells[
        (first == "") | first.str.contains("--", regex=False) | (first.str.len() == len(first.name))
    ]

    def is_filling(column: pd.Series) -> pd.Series:
        tidy = column.str.lower().str.replace(" ", "_")
        return tidy.isin(["", column.name]) | column.str.fullmatch(":?-{2,}:?")

    suspects = suspects[is_filling(suspects.iloc[:, 0])]
    filling = suspects.apply(is_filling).all(axis=1)
    return cells.drop(filling.index[filling]) if filling.any() else cells


def _as_bytes(text: str, header: Header) -> tuple[bytes, Header]:
    if header.separator != " ":
        return text.encode(), header
    width, lines = len(header.names), (_cells(line, " ") for line in text.split("\n"))
    rows = (row[:width] if row[width:] and row[width].startswith("#") else row for row in lines)
    csv.writer(tabbed := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return tabbed.getvalue().encode(), header._replace(separator="\t")


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        table = pd.read_parquet(pa.BufferReader(read_bytes(path)))
    except (pa.ArrowInvalid, OSError):
        raise InputError(f"{path} is not a valid Parquet file.") from None
    return table.reset_index(drop=not any(table.index.names)).rename(columns=tidy_name)


def read_table(path: Path, is_header: IsHeader, expected: str, skip: Collection[str] = ()) -> pd.DataFrame:
    """A text table, a workbook or a Parquet file under tidy column names, indexed by line.

    The header is the first line whose tidy names satisfy `is_header`; `expected` describes it to the user.
    Only Parquet has types, so other cells stay text. The columns in `skip` are not read.
    """
    if path.suffix.lower() in PARQUET:
        table, sheets = read_parquet(path), {}
        headers = {"": Header(0, "", list(table))} if is_header(list(table)) else {}
    else:
        sheets = read_sheets(path)
        headers = {name: found for name, text in sheets.items() if (found := find_header(text, is_header))}
    if not headers:
        raise InputError(f"{path} needs a header with {expected}.")
    if len(headers) > 1:
        raise InputError(
            f"{path} has such a table on each of the sheets {', '.join(headers)}. Put all rows on one."
        )
    sheet, header = headers.popitem()
    if twice := [name for name in header.names if name and header.names.count(name) > 1]:
        raise InputError(f"{path} has two columns named '{twice[0]}'.")
    if sheets:
        content, tabbed = _as_bytes(sheets.pop(sheet), header)
        table = _parse(content, path, tabbed, skip)
        del content
        table = _without_filling(table)
    else:
        table = table.drop(columns=list(skip), errors="ignore").set_axis(range(1, len(table) + 1))
    if table.empty:
        raise InputError(f"{path} has no rows below its header.")
    table.attrs = {"path": path, "separator": header.separator}
    return table


def cell_error(table: pd.DataFrame, column: str, where: "pd.Series[bool]", advice: str) -> InputError:
    line = where.idxmax()
    place = f"{table.attrs['path']}, {'line' if table.attrs['separator'] else 'row'} {line}"
    return InputError(f"{place}: {column} is '{table.at[line, column]}'. {advice}")


def _decimal_mark(table: pd.DataFrame, columns: list[str]) -> str:
    """One mark serves a whole file. A comma that may be a thousands mark proves nothing."""
    with_comma = {name: table[name][table[name].str.contains(",", regex=False)] for name in columns}
    if any(not cells.str.fullmatch(_GROUPED % (",", r"\.")).all() for cells in with_comma.values()):
        return ","
    for name, cells in with_comma.items():
        if len(cells) and not any(table[other].str.contains(".", regex=False).any() for other in columns):
            if table.attrs["separator"] == ";":
                return ","
            advice = "The comma may mark decimals or thousands. Save it with decimal points and no grouping."
            raise cell_error(table, name, cells != "", advice)
    return "."


def _with_decimal_points(table: pd.DataFrame, name: str, decimal: str) -> pd.Series:
    """A column of text, with its numbers as Python writes them."""
    cells, thousands = table[name], "." if decimal == "," else ","
    marked = cells[cells.str.contains(thousands, regex=False)]
    grouped = marked.str.fullmatch(_GROUPED % (re.escape(thousands), re.escape(decimal)))
    if not grouped.all():
        raise cell_error(table, name, ~grouped, "Use one decimal mark in the whole file.")
    for mark, meaning in {thousands: "", decimal: ".", "−": "-", "\u00a0": "", "\u202f": ""}.items():
        if mark != meaning and cells.str.contains(mark, regex=False).any():  # Each copy is large.
            cells = cells.str.replace(mark, meaning)
    blank = cells.isin(MISSING)
    return cells.mask(blank, "nan") if blank.any() else cells


def numbers(table: pd.DataFrame, columns: list[str], *, missing: bool | Collection[str] = False) -> Floats:
    """Columns as finite numbers. In those that may be `missing`, an empty cell, NA or NaN gives NaN."""
    texts = [name for name in columns if pd.api.types.is_string_dtype(table[name])]
    decimal = _decimal_mark(table, texts)
    values = np.empty((len(table), len(columns)))
    for index, name in enumerate(columns):
        cells = _with_decimal_points(table, name, decimal) if name in texts else table[name]
        try:
            values[:, index] = pa.array(cells).cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        except pa.ArrowException:
            unreadable = pd.to_numeric(cells, errors="coerce").isna() & (cells != "nan")
            raise cell_error(table, name, unreadable, "It must be a number.") from None
        may_lack = missing if isinstance(missing, bool) else name in missing
        wrong = np.isinf(values[:, index]) if may_lack else ~np.isfinite(values[:, index])
        if wrong.any():
            raise cell_error(table, name, pd.Series(wrong, table.index), "It must be a finite number.")
    return values


def labels(table: pd.DataFrame, column: str, *, numeric: bool = False) -> pd.Series:
    """A column of names, as categories. None may be empty. If `numeric`, 1.0 is the same name as 1."""
    cells = table[column].astype("str").fillna("")
    if (cells == "").any():
        advice = "Every row needs one, so unmerge any merged cells (in pandas, save with merge_cells=False)."
        is_workbook = table.attrs["path"].suffix.lower() in WORKBOOKS
        raise cell_error(table, column, cells == "", advice if is_workbook else "Every row needs one.")

    def as_meant(name: str) -> str:
        name = re.sub(r"^(\d+)[.,]0+$", r"\1", name) if numeric else name
        return unicodedata.normalize("NFC", re.sub(f"^'(?={_FORMULA})", "", name))

    return cells.astype("category").map(as_meant).astype("category")


def numbered(names: Collection[str], letter: str, path: Path | None = None) -> list[str]:
    """The columns such as f1, f2, ..., in the order of their numbers.

    Given their `path`, none may be missing.
    """
    found = sorted((int(m[1]), name) for name in names if (m := re.fullmatch(rf"{letter}_?(\d+)", name)))
    for (number, name), (following, other) in itertools.pairwise(found if path else ()):
        if following != number + 1:
            raise InputError(
                f"{path} has the columns {name} and {other}, which must be numbered one after another."
            )
    return [name for _, name in found]


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write tidy CSV. Text that a spreadsheet would take for a formula gets a leading apostrophe."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    safe = table.rename(columns=as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].astype(object).map(as_text)
    path.parent.mkdir(parents=True, exist_ok=True)
    safe.to_csv(path, index=False, lineterminator="\n")
