"""Optuna's TPE. It needs values that stay fixed, so trials are rated against the first population."""

import warnings
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np
import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.rating.games import rating_against_newcomers
from paretune.tuning.search import Candidate, Request, TuningSearch
from paretune.tuning.spaces.space import Configuration, Space
from paretune.tuning.tuners.tuner import Tuner

_TRIES_FOR_ALLOWED = 20


def _as_trial(space: Space, configuration: Configuration, value: float) -> Any:
    """A finished trial over the unit cube, whose axes are named by their numbers."""
    positions, distributions = {}, {}
    for axis, position in enumerate(space.encode(configuration).tolist()):
        if not np.isnan(position):
            positions[str(axis)], distributions[str(axis)] = position, _distribution(space, axis)
    return optuna.trial.create_trial(params=positions, distributions=distributions, value=value)


def _distribution(space: Space, axis: int) -> Any:
    parameter = space.parameters[axis]
    if parameter.type == "categorical":
        return CategoricalDistribution([parameter.position_of(level, {}) for level in parameter.values or ()])
    return FloatDistribution(0, 1)


def _ask(study: Any, search: TuningSearch) -> tuple[Any, Configuration]:
    """An allowed configuration, with its trial unless it had to be drawn at random."""
    space = search.space
    for _ in range(_TRIES_FOR_ALLOWED):
        trial = study.ask()

        def position_on(axis: int, trial: Any = trial) -> float:
            levels = getattr(_distribution(space, axis), "choices", None)
            return (
                trial.suggest_categorical(str(axis), levels)
                if levels
                else trial.suggest_float(str(axis), 0, 1)
            )

        if space.allows(configuration := space.choose(position_on)):
            return trial, configuration
        study.tell(trial, -np.inf)
    return None, space.decode(space.draw(search.rng))


def _against_panel(candidates: list[Candidate], panel: list[Candidate], search: TuningSearch) -> Floats:
    scores = search.shares(candidates, panel).mean(axis=1)
    ratings = rating_against_newcomers(scores, search.games_per_meeting * len(panel))
    search.record("panel", candidates, scores, ratings)
    return ratings


class Tpe(Tuner):
    """Optuna's TPE."""

    reference_growth: ClassVar[float] = 0.25

    batch: Annotated[
        int, key("configurations proposed at once; fixed, so that results don't depend on the workers", gt=0)
    ] = 4

    def runs_at_once(self, spent: int, problems: int) -> int:
        return problems * (self.batch if spent >= self.population * problems else self.population)

    def _new_study(self, search: TuningSearch, ratings: Floats) -> Any:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        with warnings.catch_warnings(action="ignore"):  # Optuna calls some of these settings experimental.
            seed = int(search.rng.integers(2**31))
            sampler = optuna.samplers.TPESampler(
                seed=seed, n_startup_trials=0, multivariate=True, group=True, constant_liar=True
            )
        study = optuna.create_study(direction="maximize", sampler=sampler)
        study.add_trials(
            [
                _as_trial(search.space, c.parameters, r)
                for c, r in zip(search.candidates, ratings, strict=True)
            ]
        )
        return study

    def _leader(self, search: TuningSearch, ratings: Floats) -> Candidate:
        """Several candidates may beat the whole panel, so those play each other."""
        best = [search.candidates[at] for at in np.flatnonzero(ratings == ratings.max())[-self.population :]]
        return best[search.tournament("tie", best).argmax()] if len(best) > 1 else best[0]

    def search(self, search: TuningSearch) -> Iterator[list[Request]]:
        panel = search.enter_first(min(self.population, search.affordable()))
        yield search.once_everywhere(panel)
        revision = None
        while True:
            if revision != search.revision:
                ratings, revision = _against_panel(search.candidates, panel, search), search.revision
                study = self._new_study(search, ratings)
            search.lead(self._leader(search, ratings))
            if not (count := min(self.batch, search.affordable())):
                return
            trials, configurations = zip(*(_ask(study, search) for _ in range(count)), strict=True)
            candidates = [search.enter(configuration) for configuration in configurations]
            yield search.once_everywhere(candidates)
            ratings = np.append(ratings, _against_panel(candidates, panel, search))
            for trial, rating in zip(trials, ratings[-count:], strict=True):
                if trial:
                    study.tell(trial, rating)
