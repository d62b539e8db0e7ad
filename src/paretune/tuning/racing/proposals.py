"""From the model to decisions: which candidate leads, and what is run next."""

from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.model import StrengthModel

_CONTENDERS, _LEADERS = 20, 5
_OPTIMISM, _CAUTION = 3.5, 1.0  # in standard deviations; each turn draws its optimism around the first
_CLIMBING_REACHES, _CLIMBERS, _STEPS_TRIED = (0.4, 0.25, 0.15, 0.07), 4, 60
_REACH, _LEAST_OPTIONS = 0.3, 50  # options around each of three kinds of point
_ELSEWHERE = 0.28  # of a range: how far a rival region begins from the leader
# The turns go round: the model's optimum, a rival region's, a leader again, or the highest upper bound.
_OPTIMUM, _RIVAL, _LEADER, _BOUND = range(4)
_ROUND = (_OPTIMUM, _RIVAL, _BOUND, _LEADER, _BOUND, _RIVAL, _BOUND, _BOUND)


def contenders(model: StrengthModel) -> Array:
    """The strongest candidates, best first. The others have dropped out, unless later runs speak for them."""
    return np.argsort(-model.strengths().round(9), kind="stable")[:_CONTENDERS]


def safest(model: StrengthModel, among: Array) -> int:
    """The candidate to recommend: a little doubt counts against it."""
    mean, covariance = model.belief(among, model.seen.columns[:0])
    return among[(mean - _CAUTION * np.sqrt(covariance.diagonal())).round(9).argmax()]


class Proposer:
    """Chooses the points that are run next."""

    def __init__(self, cube: Cube, rng: np.random.Generator) -> None:
        self._cube, self._rng, self._turns = cube, rng, count()

    def _summits(self, worth: Callable[[Floats], Floats], points: Floats) -> Floats:
        """Climb from allowed points to the allowed ones whose columns are worth most, best first."""
        cube = self._cube
        for reach in _CLIMBING_REACHES:
            points = np.vstack([points, cube.near(points, _STEPS_TRIED, reach, self._rng)])
            order = np.argsort(-worth(cube.columns(points)).round(9), kind="stable")
            points = np.array(list(islice(filter(cube.allows, points[order]), _CLIMBERS)))
        return points

    def _rival_summits(self, model: StrengthModel, leader: Floats, starts: Floats) -> Floats:
        """The best points that differ much from the leader in one parameter that matters.

        A search that keeps near its leader never learns that another value is better once the rest suits it.
        """
        cube = self._cube
        chances = model.relevance()[: len(leader)] ** 2 * cube.active(leader[None])[0]
        own = cube.axes == self._rng.choice(len(leader), p=chances / chances.sum())
        held = cube.columns(leader[None])[0, own]

        def worth(columns: Floats) -> Floats:
            is_near = (np.abs(columns[:, own] - held) < _ELSEWHERE).all(axis=1)
            return np.where(is_near, -np.inf, model.expected(columns))

        return self._summits(worth, starts)

    def points(self, model: StrengthModel, tried: Floats, out: Floats, wanted: int, runs: int) -> Floats:
        """So many points that will each get `runs` runs, given those that were tried and those still out.

        Upper bounds shrink around each point as if it had been run (Desautels, Krause and Burdick 2014).
        """
        cube, rng, among = self._cube, self._rng, contenders(model)
        leaders, each = among[:_LEADERS], max(_LEAST_OPTIONS, wanted)
        summits = self._summits(model.expected, tried[leaders])
        rivals = self._rival_summits(model, summits[0], np.vstack([summits, tried]))
        around = [
            cube.near(some, each, _REACH, rng, reflect=True) for some in (summits, tried[among], rivals)
        ]
        parts = {
            _LEADER: tried[leaders],
            _OPTIMUM: summits[:1],
            _RIVAL: rivals[:1],
            _BOUND: np.vstack(around),
        }
        options = np.vstack([*parts.values(), out])
        kinds = np.repeat(list(parts), [len(part) for part in parts.values()])
        mean, covariance = model.belief(leaders, cube.columns(options[len(leaders) :]))
        is_open, chosen = np.ones(len(kinds), bool), []

        def as_if_run(option: int, runs: int) -> None:
            last = covariance[option].copy()
            covariance[:] -= np.outer(last, last) / (last[option] + model.run_variance / runs)

        def best_first(kind: int) -> Iterator[int]:
            optimism = 1 if kind == _LEADER else _OPTIMISM * rng.exponential()
            bounds = (mean + optimism * np.sqrt(covariance.diagonal()))[: len(kinds)].round(9)
            is_wanted = (kinds == kind) & is_open
            for option in np.lexsort((-bounds, ~is_wanted * (kind != _BOUND))):
                if is_open[option] and cube.allows(options[option]):
                    yield option
                is_open[option] = False

        for option in range(len(kinds), len(options)):
            as_if_run(option, 1)
        for turn in islice(self._turns, wanted):
            chosen.append(option := next(best_first(_ROUND[turn % len(_ROUND)])))
            as_if_run(option, runs)
            is_open[option] = kinds[option] == _LEADER
        return options[chosen]
