"""A runner for dry runs. It replays what is stored, and stops at the first runs that are not."""

import time
from collections.abc import Sequence
from contextlib import suppress
from statistics import mean

import numpy as np

from paretune.runs.runner import Runner
from paretune.runs.task import Failure, Result, Task

FIRST_RUN_SECONDS = 60
_SAMPLE_SECONDS = 10
_MEASURED_RUNS = 24


class DryRunEnd(Exception):
    def __init__(self, seconds_per_run: float | None) -> None:
        self.seconds_per_run = seconds_per_run


class DryRunner(Runner):
    def _check(self, task: Task, stored: Result) -> None:
        """Nothing is built on them."""

    def start(self, tasks: Sequence[Task]) -> None:
        """Nothing is run ahead."""

    def _execute(self, tasks: list[Task]) -> dict[str, Result | Failure]:
        runs = [task for task in tasks if task.is_run]
        if any(task.asks_for_tasks for task in tasks):
            raise DryRunEnd(None)  # Measuring would spend a costly problem's evaluations.
        if not runs:
            return super()._execute(tasks)
        raise DryRunEnd(self._measure(runs))

    def _measure(self, runs: list[Task]) -> float | None:
        sample = [runs[index] for index in np.random.default_rng(0).permutation(len(runs))[:_MEASURED_RUNS]]
        # Each worker's first run may also compile, so it counts only if no other finishes.
        first = self._seconds_of(sample[:1] * self.workers, FIRST_RUN_SECONDS)
        seconds = first and (self._seconds_of(sample, _SAMPLE_SECONDS) or first)
        return mean(seconds) if seconds else None

    def _seconds_of(self, tasks: list[Task], within: float) -> list[float]:
        end, seconds = time.monotonic() + within, []
        with suppress(TimeoutError):
            for future in [self._submit(task) for task in tasks]:
                seconds.append(future.result(end - time.monotonic()).seconds)
        return seconds
