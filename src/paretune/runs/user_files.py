"""The files of a user's behind a job's runs: which are watched for changes, and which go to the workers."""

from collections.abc import Sequence
from pathlib import Path

from paretune.core.problem import Problem
from paretune.external.programs import Program
from paretune.external.script_state import capture
from paretune.external.watch import Watch
from paretune.optimisers.optimiser import Optimiser
from paretune.runs.executors.executor import Shipment


class UserFiles:
    def __init__(self) -> None:
        self._read_by_runs: dict[Path, None] = {}
        self._programs: list[Program] = []

    def add(self, problems: Sequence[Problem], optimisers: Sequence[Optimiser]) -> list[Path]:
        """Note their files, and return them all."""
        of_optimisers = [file for optimiser in optimisers for file in optimiser.user_files()]
        read_later = (
            file for problem in problems if problem.costly or problem.reference for file in problem.sources
        )
        self._read_by_runs |= dict.fromkeys([*read_later, *of_optimisers])
        self._programs += filter(None, [*(p.program for p in problems), *(o.program() for o in optimisers)])
        return [*(file for problem in problems for file in problem.sources), *of_optimisers]

    def watch(self) -> Watch:
        others = {file for program in self._programs for file in program.other_files}
        executables = {program.executable for program in self._programs}
        return Watch(self._read_by_runs.keys() - others | executables, others)

    def shipment(self) -> Shipment:
        modules = [file for file in self._read_by_runs if file.suffix == ".py"]
        return Shipment(modules, capture(modules), [file for one in self._programs for file in one.scripts])
