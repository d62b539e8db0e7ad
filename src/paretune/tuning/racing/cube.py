"""A space's unit cube, handled many points at a time, since decoding each one would be slow."""

from functools import lru_cache

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.tuning.spaces.parameter import Parameter
from paretune.tuning.spaces.space import Space

_MOST_STEPS = 100  # An integer with more values is as good as a real.
_REMEMBERED = 4096
_LEAST_AXES_MOVED = 1.5  # on average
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
    def __init__(self, space: Space) -> None:
        self.space, parameters = space, space.parameters
        self._steps = {axis: np.array(steps) for axis, p in enumerate(parameters) if (steps := _steps(p))}
        self._is_categorical = np.array([p.type == "categorical" for p in parameters])
        widths = [len(p.values or ()) if p.type == "categorical" else 1 for p in parameters]
        self.axes = np.repeat(np.arange(len(space)), widths)  # the axis behind each of the model's columns
        self._widths = np.repeat(widths, widths)
        self._levels = np.concatenate([np.arange(width) for width in widths])
        self._parents = sorted({space.names.index(name) for p in parameters for name in p.needs()})
        self._active = lru_cache(_REMEMBERED)(self._active_given)

    def _active_given(self, parents: tuple[float, ...]) -> Array:
        point = np.full(len(self.space), 0.5)
        point[self._parents] = parents
        return np.array([value is not None for value in self.space.decode(point).values()])

    def _snapped(self, points: Floats) -> Floats:
        for axis, steps in self._steps.items():
            points[:, axis] = steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, points[:, axis])]
        return points

    def columns(self, points: Floats) -> Floats:
        """What the model sees: a centred column per ordered axis or category, which is 0 where inactive."""
        active = np.array([self._active(tuple(row)) for row in points[:, self._parents].tolist()])
        positions = points[:, self.axes]
        flags = np.where(np.floor(positions * self._widths) == self._levels, 0.25, -0.25)
        return np.where(self._is_categorical[self.axes], flags, positions - 0.5) * active[:, self.axes]

    def allows(self, point: Floats) -> bool:
        return self.space.allows(self.space.decode(point))

    def anywhere(self, count: int, rng: np.random.Generator) -> Floats:
        return self._snapped(rng.random((count, len(self.space))))

    def near(self, points: Floats, count: int, reach: float, rng: np.random.Generator) -> Floats:
        """Copies of some of the points, each moved along a few axes or along many."""
        starts = points[rng.integers(len(points), size=count)]
        share = np.maximum(rng.random((count, 1)) ** 2, _LEAST_AXES_MOVED / len(self.space))
        stepped = rng.normal(starts, reach).clip(0, 1)
        redrawn = np.where(rng.random(starts.shape) < _NEW_CATEGORY, rng.random(starts.shape), starts)
        moved = np.where(self._is_categorical, redrawn, stepped)
        return self._snapped(np.where(rng.random(starts.shape) < share, moved, starts))
