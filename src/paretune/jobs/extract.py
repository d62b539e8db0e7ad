"""paretune extract: a test-order system from Python source."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from paretune.jobs.machinery.command import command
from paretune.jobs.machinery.job import Job
from paretune.jobs.machinery.outcome import Outcome
from paretune.problems.ordering.cycles import strong_components
from paretune.problems.ordering.extraction.dependencies import Unit, extract_system
from paretune.problems.ordering.extraction.sources import python_files
from paretune.problems.ordering.files import write_system
from paretune.problems.ordering.system import COSTS, System


@dataclass(kw_only=True)
class Extraction(Outcome):
    dependencies: pd.DataFrame = field(repr=False)

    @property
    def system(self) -> Path:
        """The system's file, which `problems` takes."""
        return Path(self.out or "", "system.txt")


def _dependency_table(system: System) -> pd.DataFrame:
    units, targets = ([system.names[number] for number in column] for column in system.edges.T)
    columns = {"unit": units, "target": targets, "kind": system.kinds}
    columns |= dict(zip(COSTS, system.weights.T, strict=True))
    return pd.DataFrame(columns | {"on_cycle": strong_components(system.size, system.edges) >= 0})


@command
def extract(job: Job, source: Path, unit: Unit, exclude: list[str]) -> Extraction:
    """Read Python source, without running it, into a system whose test order can be optimised."""
    folder = job.input(source)
    files = [job.input(file) for file in python_files(folder, exclude)]
    system = extract_system(folder, files, unit)
    job.start()
    table = _dependency_table(system)
    write_system(system, job.folder / "system.txt")
    job.table("dependencies", table)
    counts = {"files": len(files), "units": system.size, "dependencies": len(table)}
    counts |= {"inherited": int(system.hard.sum()), "on_cycles": int(table["on_cycle"].sum())}
    job.log(counts)
    finding = (
        "Found {units} units with {dependencies} dependencies in {files} files. Of these, {inherited} are "
        "inheritance, and {on_cycles} lie on cycles, where some need stubs."
    ).format(**counts)
    return Extraction(finding=finding, dependencies=table)
