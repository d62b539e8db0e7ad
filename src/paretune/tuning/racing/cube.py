"""A space's unit cube, handled many points at a time, since decoding each one would be slow."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.tuning.spaces.parameter import Parameter
from paretune.tuning.spaces.space import Configuration, Space

_MOST_STEPS = 100  # An integer with more values is as good as a real.
_REMEMBERED = 4096
_LEAST_AXES_MOVED = 1.5  # on average
_FLAG = 0.33  # Two categories are as far apart as the ends of a range, nearly.
_NEW_CATEGORY = 0.4  # the chance that a move along a categorical axis draws its level again


def _steps(parameter: Parameter) -> list[float]:
    """The positions of its values, if they are few and fixed."""
    if parameter.values:
        return [parameter.position_of(value, {}) for value in parameter.values]
    if parameter.type != "integer" or any(isinstance(bound, str) for bound in parameter.range or ()):
        return []
    low, high = map(int, parameter.bounds({}))
    values = range(low, high + 1) if high - low < _MOST_STEPS else ()
    return [parameter.position_of(value, {}) for value in values]


class Cube:
    promises = False  # whether its last column is an earlier estimate of strength

    def __init__(self, space: Space) -> None:
        self.space, parameters = space, space.parameters
        self._steps = {axis: np.array(steps) for axis, p in enumerate(parameters) if (steps := _steps(p))}
        self._is_categorical = np.array([p.type == "categorical" for p in parameters])
        widths = [len(p.values or ()) if p.type == "categorical" else 1 for p in parameters]
        # The axis behind each of the model's columns.
        self.axes = self._sources = np.repeat(np.arange(len(space)), widths)
        self._widths = np.repeat(widths, widths)
        self._levels = np.concatenate([np.arange(width) for width in widths])
        self._conditional = {axis: self._ancestors(p) for axis, p in enumerate(parameters) if p.needs()}
        self._is_active = lru_cache(_REMEMBERED)(self._is_active_given)

    def _ancestors(self, parameter: Parameter) -> list[int]:
        parents = [self.space.names.index(name) for name in parameter.needs()]
        return sorted(set(parents).union(*(self._ancestors(self.space.parameters[at]) for at in parents)))

    def _is_active_given(self, axis: int, *ancestors: float) -> bool:
        point = np.full(len(self.space), 0.5)
        point[self._conditional[axis]] = ancestors
        return self.space.decode(point)[self.space.names[axis]] is not None

    def active(self, points: Floats) -> Array:
        active = np.ones(points.shape, bool)
        for axis, ancestors in self._conditional.items():
            active[:, axis] = [self._is_active(axis, *row) for row in points[:, ancestors].tolist()]
        return active

    def points_of(self, configurations: Sequence[Configuration]) -> Floats:
        """Inactive parameters lie in the middle, where `columns` ignores them."""
        return np.nan_to_num([self.space.encode(one) for one in configurations], nan=0.5)

    def _snapped(self, points: Floats) -> Floats:
        for axis, steps in self._steps.items():
            points[:, axis] = steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, points[:, axis])]
        return points

    def columns(self, points: Floats) -> Floats:
        """What the model sees: a centred column per ordered axis or category, which is 0 where inactive."""
        active = self.active(points)
        positions = points[:, self._sources]
        flags = np.where(np.floor(positions * self._widths) == self._levels, _FLAG, -_FLAG)
        return (
            np.where(self._is_categorical[self._sources], flags, positions - 0.5) * active[:, self._sources]
        )

    def allows(self, point: Floats) -> bool:
        return self.space.allows_all or self.space.allows(self.space.decode(point))

    def anywhere(self, count: int, rng: np.random.Generator) -> Floats:
        return self._snapped(rng.random((count, len(self.space))))

    def near(
        self, points: Floats, count: int, reach: float, rng: np.random.Generator, *, reflect: bool = False
    ) -> Floats:
        """Copies of some of the points, each moved along a few axes or along many.

        A move past a bound ends on it, unless it is to `reflect`.
        """
        starts = points[rng.integers(len(points), size=count)]
        share = np.maximum(rng.random((count, 1)) ** 2, _LEAST_AXES_MOVED / len(self.space))
        stepped = starts + reach * rng.standard_normal(starts.shape)
        stepped = (1 - np.abs(1 - np.abs(stepped)) if reflect else stepped).clip(0, 1)
        redrawn = np.where(rng.random(starts.shape) < _NEW_CATEGORY, rng.random(starts.shape), starts)
        moved = np.where(self._is_categorical, redrawn, stepped)
        return self._snapped(np.where(rng.random(starts.shape) < share, moved, starts))
