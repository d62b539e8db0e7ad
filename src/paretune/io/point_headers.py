"""Which line of a file of points names its columns, and where its rows are."""

import re
from typing import NamedTuple

from paretune.io.rows import SHEET_ERROR, as_number, is_whole, split_rows
from paretune.io.tables import numbered, tidy_name

_STARTS_AS_NUMBER = re.compile(r"[-+]?[.,]?\d")
_NO_WORD = re.compile(r"[xg]_?\d+|cv|constraint_violation")
_WORD_OR_COLUMN = {"violation", "feasible", "generation"}


class Layout(NamedTuple):
    rows: dict[int, list[str]]  # by line
    starts: list[int]  # the number of rows before each gap
    header: list[str]  # a name for each cell of a row, or none
    hint: list[str]  # the words of a comment that may be the objectives' names


def _is_data(cells: list[str]) -> bool:
    """Anything else above the first such row is a title or a header."""
    filled = [cell for cell in cells if cell]
    numeric = [as_number(cell) is not None or bool(SHEET_ERROR.fullmatch(cell)) for cell in filled]
    is_damaged = len(filled) > 1 and sum(numeric) == len(filled) - 1 and _STARTS_AS_NUMBER.match(filled[-1])
    return bool(filled) and (
        all(numeric) or bool(is_damaged and "." in filled[-1]) or (numeric[0] and len(filled) <= 2)
    )


def _names_objectives(names: list[str], wanted: list[str]) -> bool:
    return set(wanted) <= set(names) if wanted else len(numbered(names, "f")) > 1


def _words(line: str) -> list[str]:
    """The names in a line whose separator need not be that of the rows."""
    line = line.strip("# \t").rpartition(":")[2].replace('"', "").strip()
    return [tidy_name(word) for word in re.split(r"[,;\t]" if re.search(r"[,;\t]", line) else r"\s+", line)]


def _has_row_names(header: list[str], line: str, rows: list[list[str]], wanted: list[str]) -> bool:
    """Whether a line that is one cell short is a header from R or pandas, or a title."""
    first = [cells[0] for cells in rows]
    if line.startswith('"'):
        return True
    if any(as_number(name) is not None for name in header):
        return False
    may_be_names = len(set(first)) == len(first) and all(is_whole(c) or as_number(c) is None for c in first)
    counts = any(first == [str(start + n) for n in range(len(first))] for start in (0, 1))
    is_named = _names_objectives(header, wanted)
    if may_be_names and (is_named or counts or line.startswith(" ") or re.search("[,;\t]", line)):
        return True
    if may_be_names or is_named:
        raise ValueError(
            f"'{line.strip()}' has one name less than the rows have cells. Name every column, as in id,f1,f2"
        )
    return False


def _from_comments(comments: list[str], width: int, wanted: list[str]) -> tuple[list[str], list[str]]:
    """The header and the hint. NumPy writes its header as a comment, but most comments are prose."""
    fitting = [names for names in map(_words, reversed(comments)) if len(names) == width]
    for names in fitting:
        if _names_objectives(names, wanted) or (width > 2 and any(map(_NO_WORD.fullmatch, names))):
            return names, []
    hint = next((names for names in fitting if all(name[:1].isalpha() for name in names)), [])
    if width > 2 and _WORD_OR_COLUMN.intersection(hint):
        raise ValueError(f"'# {' '.join(hint)}' may be a header or a comment. Remove the # or the line")
    return [], hint


def find_layout(text: str, wanted: list[str]) -> Layout:
    """`wanted` are the objectives' names, if the user gave them. ValueError says what is unclear."""
    rows: dict[int, list[str]] = {}
    header: list[str] = []
    starts, comments, header_line, lines = [], [], "", text.split("\n")
    for number, (line, cells) in enumerate(zip(lines, split_rows(text), strict=True), 1):
        if not cells:
            starts.append(len(rows))
            comments += [line] if cells is None and not rows else []
        elif not rows and (cells[0] == "" and cells[1:] == list(map(str, range(len(cells) - 1)))):
            header = ["", *(f"f{index}" for index in range(1, len(cells)))]
        elif not rows and all(re.fullmatch(":?-{2,}:?", cell) for cell in cells):
            continue
        elif (
            rows
            or _is_data(cells)
            or (_names_objectives(header, wanted) and sum(as_number(cell) is not None for cell in cells) > 1)
        ):
            if not header or list(map(tidy_name, cells)) != header:
                rows[number] = cells
        else:
            header, header_line = list(map(tidy_name, cells)), line
            if len(cells) == 1 and _names_objectives(_words(line), wanted):
                header = _words(line)
    if not rows:
        if text.strip() and not any(_names_objectives(n, wanted) for n in (header, *map(_words, comments))):
            raise ValueError("it holds no rows of numbers")
        return Layout({}, [], [], [])
    width = len(rows[min(rows)])
    if len(header) == width - 1 > 1 and _has_row_names(header, header_line, list(rows.values()), wanted):
        header = ["", *header]
    if len(header) == width > 1:
        return Layout(rows, starts, header, [])
    if width > 2 and re.fullmatch(r'"\d+"[^"]+', lines[min(rows) - 1]):  # R quotes only the row names.
        rows, width = {number: cells[1:] for number, cells in rows.items()}, width - 1
    return Layout(rows, starts, *_from_comments(comments, width, wanted))
