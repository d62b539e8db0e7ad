"""From the names in a config to files, optimisers and problems, with a note of every file that is read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.external.component import Component
from paretune.io.paths import is_run_id
from paretune.optimisers.choice import create_optimiser
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.catalogue import Catalogue
from paretune.runs.user_files import UserFiles
from paretune.tracking.tracker import Tracker
from paretune.workspace.inputs import Inputs


class Resolver:
    def __init__(self, tracker: Tracker, scratch: Path) -> None:
        self.inputs, self.user_files = Inputs(), UserFiles()
        self.problem_sets: list[list[Problem]] = []  # what each call of `problems` gave
        self._tracker, self._scratch = tracker, scratch

    def file(self, path: object) -> Path:
        """A file or a folder that the job reads."""
        return self.inputs.add(str(path))

    def fetch(self, reference: str | Path, name: str) -> Path:
        """An input given as a file, or as the folder or run id of an earlier job that wrote `name`."""
        expected = Path(reference, name)
        if is_run_id(reference) and not Path(reference).exists():
            actual = self._scratch / expected
            self._tracker.download(str(reference), [name], actual.parent)
            if not actual.exists():
                raise InputError(f"The run {reference} has no {name}. Give the id of a job that wrote one.")
            self._tracker.parent.describe({}, {"input_run": reference})
            return self.inputs.add(expected, actual)
        given = self.file(reference)
        return self.file(expected) if given.is_dir() else given

    def note(self, *components: Component) -> None:
        """For tuners and indicators, which may be a user's own."""
        for file in (file for component in components for file in component.user_files()):
            self.inputs.add_source(file)

    def optimiser(self, given: Any) -> Optimiser:
        return create_optimiser(given, self.fetch)

    def problems(
        self, given: Any, options: Mapping[str, Any], optimisers: Sequence[Optimiser] = ()
    ) -> list[Problem]:
        """The problems that a user named, in the form that these optimisers take."""
        reads = bool(optimisers) and all(optimiser.reads_instances for optimiser in optimisers)
        only = reads and any(optimiser.takes_only_instances for optimiser in optimisers)
        problems = Catalogue(self.file, reads, only).resolve(given, options)
        for file in self.user_files.add(problems, optimisers):
            self.inputs.add_source(file)
        self.problem_sets.append(problems)
        return problems
