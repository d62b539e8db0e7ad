"""What the terminal shows when a job ends."""

import logging
import re
import sys
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from paretune.core.errors import InputError
from paretune.io.secrets import redact

_ROWS_SHOWN = 40


def _harmless(text: object) -> str:
    """Users' text must not carry control codes to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", str(text))


class _HarmlessFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _harmless(redact(super().format(record)))


def show_log() -> None:
    logger = logging.getLogger("paretune")
    if not logger.handlers:
        logger.addHandler(handler := logging.StreamHandler())
        handler.setFormatter(_HarmlessFormatter())
        logger.setLevel(logging.INFO)
        logger.propagate = False


def _cell(value: Any) -> Text:
    if isinstance(value, float):
        return Text("" if value != value else f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.4g}")
    return Text(_harmless("" if value is None else value))


def show_outcome(outcome: Any) -> None:
    if outcome.overview is not None and len(outcome.overview):
        shown = outcome.overview if outcome.whole_overview else outcome.overview.head(_ROWS_SHOWN)
        table = Table(box=box.SIMPLE_HEAD)
        for name, kind in shown.dtypes.items():
            table.add_column(_cell(name), justify="right" if kind.kind in "iuf" else "left", overflow="fold")
        for row in shown.itertuples(index=False):
            table.add_row(*map(_cell, row))
        if len(shown) < len(outcome.overview):
            table.caption = f"and {len(outcome.overview) - len(shown)} more rows"
        Console(width=None if sys.stdout.isatty() else 200).print(table)
    print(_harmless(redact(outcome.finding)))
    if outcome.out:
        if outcome.runs_executed or outcome.runs_reused:
            print(f"Runs: {outcome.runs_executed} executed, {outcome.runs_reused} reused")
        print(f"Files: {_harmless(outcome.out)}\nMLflow run: {outcome.run_id}")
    sys.stdout.flush()


def show_error(error: BaseException) -> int:
    """Print its message, and return the exit status that goes with it."""
    print(f"Error: {_harmless(redact(str(error)))}", file=sys.stderr, flush=True)
    return 2 if isinstance(error, InputError) else 1
