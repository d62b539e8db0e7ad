"""What every benchmark shares. A topic is a module here whose `measure()` yields Rows."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Row(NamedTuple):
    """One of our figures beside a baseline from the same run."""

    case: str
    ours: float
    baseline: float
    baseline_name: str
    unit: str = "CPU s"


def wall_seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_process(*arguments: object, **options) -> tuple[float, float]:
    """The seconds that `python *arguments` takes, and the most megabytes that it and its children hold."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, **options)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
            )
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{arguments} ended with status {process.returncode}.")
    return time.perf_counter() - start, peak / 1e6


def cpu_seconds(*contenders: Callable[[], object], repeats: int = 3) -> list[float]:
    """The least CPU time of each contender. They take turns, so a change in load hits all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(repeats):
        for index, contender in enumerate(contenders):
            start = time.process_time()
            contender()
            best[index] = min(best[index], time.process_time() - start)
    return best
