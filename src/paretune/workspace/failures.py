"""How many of a job's runs failed, and how many evaluations within its runs."""

from typing import NamedTuple

from paretune.report.cells import counted
from paretune.runs.runner import Runner
from paretune.runs.task import Failure


def failures_of(runner: Runner) -> list[tuple[str, Failure]]:
    """Each with its label. A costly evaluation is listed once, though its run's result names it too."""
    noted = list(runner.failures.values())
    evaluations = {label: failure for label, failure in noted if failure.evaluations}
    return [*(one for one in noted if not one[1].evaluations), *evaluations.items()]


class Failures(NamedTuple):
    runs: int
    evaluations: int

    @classmethod
    def of(cls, runner: Runner) -> "Failures":
        counts = [failure.evaluations for _, failure in failures_of(runner)]
        return cls(counts.count(0), sum(counts))

    def sentence(self) -> str:
        """It is empty if nothing failed."""
        parts = [
            counted(count, noun) for count, noun in zip(self, ("run", "evaluation"), strict=True) if count
        ]
        return f"{' and '.join(parts)} failed; failures.csv says why." if parts else ""
