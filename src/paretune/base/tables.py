"""Tables as people save them, and as we write them."""

import csv
import itertools
import re
import unicodedata
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.base.files import reading

MAX_BYTES = 2**32
_HEADER_WITHIN = 100  # lines
_FORMULA = r"[=@\t\r]|[+-](?![\d\s.e+-]*$)"
_GROUPED = r"[+-]?[1-9]\d{0,2}(?:%s\d{3})+(?:%s\d*)?"


def tidy_name(name: object) -> str:
    return re.sub(r"\s+", "_", str(name).strip().lower())


def _find_header(path: Path, is_header: Callable[[list[str]], bool]) -> tuple[int, str, list[str]] | None:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(itertools.islice(file, _HEADER_WITHIN), 1):
            for separator in ",;\t| ":
                cells = next(csv.reader([line[:100_000].replace("\0", "")], delimiter=separator), [])
                if is_header(names := [tidy_name(cell) for cell in cells]):
                    return number, separator, names
    return None


def _read_cells(
    path: Path, line: int, separator: str, names: list[str], skip: Collection[str]
) -> pd.DataFrame:
    ragged: list[int] = []

    def check_row(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row.number)
        return "error" if row.text.strip(separator + ' \t"') else "skip"

    columns = [name or f" {index}" for index, name in enumerate(names)]
    try:
        cells = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(skip_rows=line, column_names=columns, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, invalid_row_handler=check_row
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(columns, pa.large_string()),
                include_columns=[name for name in names if name and name not in skip],
            ),
        ).to_pandas()
    except pa.ArrowInvalid as error:
        if "UTF8" in str(error):
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        if not ragged:
            raise InputError(f"{path} has no rows below its header.") from None
        raise InputError(
            f"{path}, line {ragged[-1]}: expected {len(names)} cells, as in the header."
        ) from None
    cells.index = pd.RangeIndex(line + 1, line + 1 + len(cells) + len(ragged)).difference(ragged)
    for name in cells:
        cells[name] = cells[name].str.strip()
    filled = (cells != "").any(axis=1) & (cells.iloc[:, 0].str.lower() != cells.columns[0])
    repeats = cells[~filled].apply(lambda column: column.str.lower().isin(["", column.name])).all(axis=1)
    return cells.drop(repeats.index[repeats]) if repeats.any() else cells


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], expected: str, skip: Collection[str] = ()
) -> pd.DataFrame:
    """A CSV or Parquet file under tidy column names, indexed by line. Cells of a CSV file stay text.

    The header is the first line whose tidy names satisfy `is_header`; `expected` describes it to the user.
    """
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GB.")
        if path.suffix.lower() in {".parquet", ".pq"}:
            try:
                table = pd.read_parquet(path).rename(columns=tidy_name)
            except pa.ArrowInvalid:
                raise InputError(f"{path} is not a valid Parquet file.") from None
            header = (0, "", list(table)) if is_header(list(table)) else None
        else:
            header = _find_header(path, is_header)
        if header is None:
            raise InputError(f"{path} needs a header with {expected}.")
        line, separator, names = header
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise InputError(f"{path} has two columns named '{twice[0]}'.")
        if separator:
            table = _read_cells(path, line, separator, names, skip)
        else:
            table = table.drop(columns=list(skip), errors="ignore").set_axis(range(1, len(table) + 1))
    if table.empty:
        raise InputError(f"{path} has no rows below its header.")
    table.attrs = {"path": path, "separator": separator}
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
    blank = cells.isin(["", "NA", "N/A", "n/a", "#N/A"])
    return cells.mask(blank, "nan") if blank.any() else cells


def numbers(table: pd.DataFrame, columns: list[str], *, missing: bool = False) -> Floats:
    """Columns as finite numbers. With `missing`, an empty cell, NA or NaN gives NaN."""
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
        wrong = np.isinf(values[:, index]) if missing else ~np.isfinite(values[:, index])
        if wrong.any():
            raise cell_error(table, name, pd.Series(wrong, table.index), "It must be a finite number.")
    return values


def labels(table: pd.DataFrame, column: str, *, numeric: bool = False) -> pd.Series:
    """A column of names, as categories. None may be empty. If `numeric`, 1.0 is the same name as 1."""
    cells = table[column].astype("str").fillna("")
    if (cells == "").any():
        raise cell_error(table, column, cells == "", "Every row needs one.")

    def as_meant(name: str) -> str:
        name = re.sub(r"^(\d+)[.,]0+$", r"\1", name) if numeric else name
        return unicodedata.normalize("NFC", re.sub(f"^'(?={_FORMULA})", "", name))

    return cells.astype("category").map(as_meant).astype("category")


def numbered(names: Collection[str], letter: str) -> list[str]:
    """The columns such as f1, f2, ..., in the order of their numbers."""
    found = [name for name in names if re.fullmatch(rf"{letter}_?\d+", name)]
    return sorted(found, key=lambda name: int(name.lstrip(letter + "_")))


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write tidy CSV. Text that a spreadsheet would take for a formula gets a leading apostrophe."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    safe = table.rename(columns=as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].astype(object).map(as_text)
    path.parent.mkdir(parents=True, exist_ok=True)
    safe.to_csv(path, index=False, lineterminator="\n")
