"""How many evaluations of the user's own problems a job will make, and how many of them the store has."""

import logging
from collections.abc import Callable, Sequence

from paretune.runs.task import Task

log = logging.getLogger(__name__)


class TrueEvaluations:
    """It counts a job's first tasks, and says the numbers before any is paid for.

    Attributes:
        planned_runs, per_run: The job's runs, and the most true evaluations of one. They stand for the runs
            that come later, as in a tuning.
        runs: Those that it has counted.
        arrived: The evaluations that the job's runs have had, where each is stored by itself.
        is_dry: A dry run counts all the tasks that it meets, and says nothing until it ends.
    """

    def __init__(self, is_stored: Callable[[Task], bool], has_checks: bool) -> None:
        self._is_stored, self._has_checks = is_stored, has_checks
        self.planned_runs = self.per_run = self.stored = self.arrived = self._counted = self.runs = 0
        self.is_dry = False
        self._checks: dict[str | None, int] = {}  # evaluations to repeat, by the code that they check

    def count(self, tasks: Sequence[Task]) -> None:
        if self.runs and not self.is_dry:
            return
        for task in (task for task in tasks if task.true_evaluations):
            is_stored = self._is_stored(task)
            stored = task.true_evaluations if is_stored else task.replay() if task.replay else 0
            self._counted, self.stored = self._counted + task.true_evaluations, self.stored + stored
            if stored and task.repeats and self._has_checks:
                self._checks[task.user_code] = 1 if task.replay else stored
        self.runs += sum(task.is_run for task in tasks)
        if self.total and not self.is_dry:
            log.info("%s", self.sentence())

    @property
    def total(self) -> int:
        return self._counted + max(self.planned_runs - self.runs, 0) * self.per_run

    def progress(self) -> str:
        return f"{self.arrived:,} true evaluations so far" if self.arrived else ""

    def sentence(self) -> str:
        """It is empty if the job evaluates no problem of the user's."""
        if not self.total:
            return ""
        least = "at least " * (0 < self.runs < self.planned_runs)
        stored = f"{least}{self.stored:,} are stored and so free" if self.stored else "none is stored yet"
        checks = sum(self._checks.values())
        checked = f" To check the store, {checks:,} will be made again." * bool(checks)
        return f"True evaluations: up to {self.total:,}, of which {stored}.{checked}"
