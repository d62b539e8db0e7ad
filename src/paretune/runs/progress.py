"""A progress bar with the time left. Where there is no terminal, a log line now and then."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from rich import progress
from rich.console import Console

_SECONDS_BETWEEN_LINES = 30


class Progress:
    def __init__(self, title: str, total: int) -> None:
        console = Console(stderr=True)
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), "runs, {task.fields[left]}"
        self._bar = progress.Progress(
            title,
            *columns,
            console=console,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
            disable=not console.is_terminal or not total,
        )
        self._task = self._bar.add_task(title, total=total, left="")
        self._total = total
        self.aside: Callable[[], str] = str  # more to say, such as the evaluations of a slow run
        self._start = self._last_line = time.monotonic()
        if not self._bar.disable:
            self._bar.start()

    def show(self, done: int, executed: int) -> None:
        """Stored runs take no time, so only executed ones set the pace."""
        now = time.monotonic()
        seconds = (now - self._start) / max(executed, 1) * max(self._total - done, 0)
        expected = f"about {timedelta(seconds=round(seconds))} left" * bool(executed)
        left = ", ".join(filter(None, [self.aside(), expected])) or "starting"
        self._bar.update(self._task, completed=done, left=left)
        if self._bar.disable and self._total and now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            logging.getLogger(__name__).info("%d of %d runs, %s", done, self._total, left)

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()
