"""How many of a job's runs failed, and how many evaluations within runs that went on."""

import re
from typing import NamedTuple

from paretune.report.cells import counted
from paretune.runs.runner import Runner


class Failures(NamedTuple):
    runs: int
    evaluations: int

    @classmethod
    def of(cls, runner: Runner) -> "Failures":
        """A costly evaluation is a task of its own. Others are counted in a remark on their run."""
        runs = evaluations = 0
        for key, (label, failure) in runner.failures.items():
            if key == label and (remark := re.match(r"(\d+) of its evaluations failed", failure.message)):
                evaluations += int(remark[1])
            elif re.match(r"evaluation [0-9a-f]{12} of ", label):
                evaluations += 1
            else:
                runs += 1
        return cls(runs, evaluations)

    def sentence(self) -> str:
        """It is empty if nothing failed."""
        parts = [
            counted(count, noun) for count, noun in zip(self, ("run", "evaluation"), strict=True) if count
        ]
        return f"{' and '.join(parts)} failed; failures.csv says why." if parts else ""
