"""From what users write in `tuner.initial` to a head start for the search."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError
from paretune.io.configurations import RUNS, SCORE, read_configurations
from paretune.io.mappings import read_mapping
from paretune.io.paths import expanded, is_run_id
from paretune.jobs.resolver import Resolver
from paretune.optimisers.choice import read_saved
from paretune.optimisers.external import parameters_in
from paretune.tuning.head_start import HeadStart, History
from paretune.tuning.spaces.given import exactly, nearest
from paretune.tuning.spaces.space import Configuration, Space

log = logging.getLogger(__name__)


class _Sources:
    def __init__(self, resolver: Resolver, space: Space, usual: Mapping[str, Any]) -> None:
        self._resolver, self._space, self._usual = resolver, space, usual
        self.configurations: list[Configuration] = []
        self.histories: list[History] = []

    def add(self, source: Any) -> None:
        if isinstance(source, Mapping):
            self._add_values(source, "tuner.initial")
        elif expanded(source).is_dir() or (is_run_id(source) and not expanded(source).exists()):
            self._add_winner(self._resolver.fetch(source, "best.yaml"))
            self._add_table(self._resolver.fetch(source, "history.csv"), with_best=False)
        elif (path := self._resolver.file(source)).suffix.lower() not in (".yaml", ".yml", ".json"):
            self._add_table(path, with_best=True)
        elif isinstance((content := read_mapping(path)).get("optimiser"), Mapping):
            self._add_winner(path)
        else:
            self._add_values(content, path)

    def _add_values(self, values: Mapping[str, Any], place: object) -> None:
        try:
            self.configurations.append(exactly(self._space, values, self._usual))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None

    def _add_winner(self, path: Path) -> None:
        """Its job may have had another space, so it is moved into this one."""
        values = parameters_in(read_saved(path).get("optimiser") or {})
        if values.keys().isdisjoint(self._space.names):
            raise InputError(f"tuner.initial: {path} has no parameter of this space.")
        if winner := nearest(self._space, values, self._usual):
            self.configurations.append(winner)
        else:
            log.info("The space forbids the winner in %s, so the search does not start from it.", path)

    def _add_table(self, path: Path, *, with_best: bool) -> None:
        rows, scores = read_configurations(path, self._space.parameters)
        if scores.columns.empty:
            for line, values in rows.items():
                self._add_values(values, f"{path}, line {line}")
            return
        fitted = {line: nearest(self._space, rows[line], self._usual) for line in scores.dropna().index}
        allowed = {line: configuration for line, configuration in fitted.items() if configuration}
        if not allowed:
            raise InputError(f"tuner.initial: {path} has no configuration that this space allows.")
        shares, runs = scores.loc[list(allowed), [SCORE, RUNS]].to_numpy().T
        self.histories.append(history := History(list(allowed.values()), shares, runs.clip(1)))
        self.configurations += [history.configurations[shares.argmax()]] * with_best


def head_start(
    sources: Sequence[Any], resolver: Resolver, space: Space, usual: Mapping[str, Any]
) -> HeadStart:
    """`usual` has the default's values, and the optimiser's own for what is inactive there."""
    found = _Sources(resolver, space, usual)
    for source in sources:
        found.add(source)
    distinct = {tuple(configuration.values()): configuration for configuration in found.configurations}
    return HeadStart(nearest(space, {}, usual), list(distinct.values()), found.histories)
