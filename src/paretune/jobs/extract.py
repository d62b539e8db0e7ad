"""paretune extract: a test-order system from Python source."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import pandas as pd

from paretune.core.settings import key
from paretune.jobs.command import job_command
from paretune.jobs.config import File, JobConfig
from paretune.jobs.job import Job
from paretune.problems.ordering.cycles import strong_components
from paretune.problems.ordering.extraction.dependencies import Unit, extract_system
from paretune.problems.ordering.extraction.sources import python_files
from paretune.problems.ordering.files import write_system
from paretune.problems.ordering.system import COSTS, System
from paretune.workspace.outcome import Outcome

_NOT_THE_PRODUCT = ("tests", "test_*.py", "*_test.py", "conftest.py", "site-packages", "node_modules")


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


@dataclass
class ExtractConfig(JobConfig):
    source: Annotated[File, key("a folder of Python files")]
    unit: Annotated[Unit, key("class or module")] = "class"
    exclude: Annotated[Sequence[str], key("patterns of names, or of paths below source")] = _NOT_THE_PRODUCT


@job_command(ExtractConfig)
def extract(job: Job, config: ExtractConfig) -> Extraction:
    """Make a test-order system from Python source, without running it."""
    folder = job.resolver.file(config.source)
    files = [job.resolver.file(file) for file in python_files(folder, list(config.exclude))]
    system = extract_system(folder, files, config.unit)
    job.start()
    table = _dependency_table(system)
    write_system(system, job.output.folder / "system.txt")
    job.output.table("dependencies", table)
    counts = {"files": len(files), "units": system.size, "dependencies": len(table)}
    counts |= {"inherited": int(system.hard.sum()), "on_cycles": int(table["on_cycle"].sum())}
    job.output.log(counts)
    finding = (
        "Found {units} units with {dependencies} dependencies in {files} files. Of these, {inherited} are "
        "inheritance, and {on_cycles} lie on cycles, where some need stubs."
    ).format(**counts)
    return Extraction(finding=finding, dependencies=table)
