"""The ways in which a job is stopped before its end."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from paretune.runs.runner import OutOfTimeError


def cause_of(error: BaseException) -> str:
    """To follow "was stopped"."""
    if isinstance(error, OutOfTimeError):
        return "at its time_limit"
    return "by an error" if isinstance(error, Exception) else "by Ctrl-C or a signal"


@contextmanager
def exit_on_sigterm() -> Iterator[None]:
    """In a script, SIGTERM would end Python without any cleaning up. A handler of the script's own stays."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
