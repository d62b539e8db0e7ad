"""What a finished job of `tune` was given, and what it found, read back from its files."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paretune.core.digests import file_digest
from paretune.core.errors import InputError
from paretune.io.mappings import read_mapping
from paretune.io.paths import expanded, is_run_id
from paretune.jobs.resolver import Resolver
from paretune.optimisers.choice import optimiser_settings, read_saved
from paretune.optimisers.external import parameters_in
from paretune.optimisers.optimiser import Optimiser
from paretune.tuning.spaces.choice import create_space
from paretune.tuning.spaces.space import Configuration, Space
from paretune.workspace.inputs import absolute
from paretune.workspace.plain import LIVE_OBJECT, plain


def _entries(problems: Any) -> list[Any]:
    return problems if isinstance(problems, list) else [problems]


def _loadable(key: str, value: Any) -> Any:
    if LIVE_OBJECT in str(value):
        raise InputError(
            f"The tuning's {key} had a Python object that cannot be imported by its name. "
            f"Give it again with {key}=..., as the object itself or as module:object."
        )
    return value


class FinishedTuning:
    """`reference` is its folder or its run id."""

    def __init__(self, resolver: Resolver, reference: str | Path) -> None:
        if expanded(reference).is_file() and Path(reference).name == "best.yaml":
            reference = Path(reference).parent
        self._resolver, self.reference = resolver, reference
        is_local = expanded(reference).exists() or not is_run_id(reference)
        refusal = InputError(f"tuned={reference} must be the folder or the run id of a finished job of tune.")
        if is_local and not all(
            (expanded(reference) / name).is_file() for name in ("config.yaml", "best.yaml")
        ):
            raise refusal
        self._best = read_saved(resolver.fetch(reference, "best.yaml"))
        self.keys = read_mapping(
            resolver.fetch(reference, "config.yaml"), yaml_1_1=self._best.get("format") == 1
        )
        if self.keys.get("command") != "tune":
            raise refusal
        if not all(isinstance(self._best.get(part), dict) for part in ("optimiser", "default")):
            raise InputError(
                f"The best.yaml of {reference} needs 'optimiser' and 'default', as tune wrote them."
            )
        origin = read_mapping(resolver.fetch(reference, "provenance.json"))
        self.working_folder = Path(origin["working_folder"])
        self._inputs = {Path(file["path"]): file for file in origin["inputs"]}

    def key(self, name: str, given: Any) -> Any:
        """What was given, or else what the tuning had."""
        return _loadable(name, self.keys[name]) if given is None else given

    def had(self, problems: Any, options: Mapping[str, Any]) -> bool:
        """Whether the tuning played all these, so that its frames hold for them."""
        played = [*_entries(self.keys["problems"]), *_entries(self.keys["test_problems"])]
        has_options = plain(options) == self.keys["problem_options"]
        return has_options and all(entry in played for entry in _entries(plain(problems)))

    def optimiser(self, changes: Mapping[str, Any]) -> Optimiser:
        """The one that was tuned, before its tuning. `changes` may give its code or some keys again."""
        changes = dict(changes)
        if (kind := changes.pop("kind", None)) is not None:
            own = (
                kind.settings()
                if isinstance(kind, Optimiser)
                else optimiser_settings(kind, self._resolver.fetch)
            )
            changes = own | changes
        return self._resolver.optimiser(_loadable("optimiser", self.keys["optimiser"] | changes))

    def _as_logged(self, name: str) -> Path:
        """The tuning's own copy of a file, since a space is often edited for the next tuning."""
        logged = self._inputs.get(absolute(self.working_folder / expanded(name)))
        if not logged or not logged["copy"]:
            return self._resolver.file(name)
        copy = Path(logged["copy"]).name
        folder = self._resolver.fetch(self.reference, "inputs")
        return self._resolver.inputs.add(Path(self.reference, "inputs", copy), folder / copy)

    def ends(self, optimiser: Optimiser) -> tuple[Space, Configuration, Configuration]:
        """The space that was searched, the default and the winner."""
        default, settings = self._best["default"], self._best["optimiser"]
        space = create_space(self.keys["space"], optimiser, self._as_logged).only(default)
        return (
            space,
            space.with_values(default),
            space.with_values(parameters_in(settings)),
        )

    def changed_files(self) -> list[str]:
        """Those that this job reads too, and that are no longer what the tuning read."""
        changed = []
        for path, actual in self._resolver.inputs.files.items():
            then = absolute(self.working_folder / os.path.relpath(path))
            logged = self._inputs.get(path) or self._inputs.get(then)
            if logged and logged["sha256"] != file_digest(actual):
                changed.append(path.name)
        return sorted(changed)
