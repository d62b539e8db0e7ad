"""What every benchmark shares. A topic is a module here whose `measure()` yields Rows."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Row(NamedTuple):
    """One of our figures beside a baseline from the same run."""

    case: str
    ours: float
    baseline: float
    baseline_name: str
    unit: str = "CPU s"


def cpu_seconds(*contenders: Callable[[], object], repeats: int = 3) -> list[float]:
    """The least CPU time of each contender. They take turns, so a change in load hits all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(repeats):
        for index, contender in enumerate(contenders):
            start = time.process_time()
            contender()
            best[index] = min(best[index], time.process_time() - start)
    return best
