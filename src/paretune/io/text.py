"""The text of a user's file, however it was compressed or encoded."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paretune.core.errors import InputError

MAX_BYTES = 2**32
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_COMPRESSED = {".gz", ".bz2", ".xz", ".zip"}


def uncompressed(path: Path) -> Path:
    """The path without an ending such as .gz."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The file's uncompressed content, if that has at most `limit` bytes."""
    from pandas.io.common import get_handle

    too_large = InputError(f"{path} is larger than the limit of {limit / 2**20:,.0f} MB.")
    with reading(path):
        if path.stat().st_size > limit:
            raise too_large
        try:
            with get_handle(path.absolute(), "rb", compression="infer", is_text=False) as opened:
                content = io.BytesIO()
                while chunk := opened.handle.read(2**20):
                    if content.write(chunk) and content.tell() > limit:
                        raise too_large
        except ValueError as error:  # such as an archive of several files
            raise error if error is too_large else InputError(f"Cannot read {path}: {error}.") from None
    return content.getvalue()


def decoded(content: bytes) -> str:
    """Bytes in UTF-8, in UTF-16 with its mark as from PowerShell, or in Windows-1252 as from Excel."""
    from bs4 import UnicodeDammit

    return (
        str(UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup)
        if content
        else ""
    )


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """The file's text, with every line break as a line feed."""
    text = decoded(read_bytes(path, limit))
    if "\0" in text:
        raise InputError(f"{path} is not text. Save it as UTF-8, or give it the ending of its format.")
    # On Windows, Python's csv.writer doubles the carriage return.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_sheets(path: Path) -> dict[str, str]:
    """Each filled sheet of a workbook, as text with tabs between its cells. Any other file is one sheet."""
    if uncompressed(path).suffix.lower() not in WORKBOOKS:
        return {"": read_text(path)}
    import pandas as pd
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(
            io.BytesIO(read_bytes(path)), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except CalamineError as error:
        raise InputError(f"{path} is not a workbook that can be read ({error}).") from None
    return {
        name: sheet.to_csv(sep="\t", header=False, index=False, lineterminator="\n")
        for name, sheet in sheets.items()
        if len(sheet)
    }
