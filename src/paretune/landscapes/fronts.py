"""Fronts, convex hulls and hypervolumes of many small groups of points in two objectives.

A group is a row of indices into `values`, in lexicographic order of those values.
"""

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step


@step
def _lies_above(values: Floats, left: int, middle: int, right: int) -> bool:
    rise = (values[middle, 1] - values[left, 1]) * (values[right, 0] - values[left, 0])
    return rise > (values[right, 1] - values[left, 1]) * (values[middle, 0] - values[left, 0])


@step
def _same(values: Floats, one: int, other: int) -> bool:
    return values[one, 0] == values[other, 0] and values[one, 1] == values[other, 1]


@step
def _mark_group(values: Floats, group: Array, on_front: Array, on_hull: Array, hull: Array) -> None:
    """Andrew's monotone chain over the distinct non-dominated points. Copies then follow their original."""
    size, lowest = 0, np.inf
    for at, point in enumerate(group):
        if values[point, 1] < lowest:
            lowest = values[point, 1]
            while size > 1 and _lies_above(values, group[hull[size - 2]], group[hull[size - 1]], point):
                size -= 1
                on_hull[hull[size]] = False
            hull[size], on_front[at], on_hull[at] = at, True, True
            size += 1
    for at in range(1, len(group)):
        if _same(values, group[at - 1], group[at]):
            on_front[at], on_hull[at] = on_front[at - 1], on_hull[at - 1]


@kernel(allocates=False)
def _mark_groups(values: Floats, groups: Array, on_front: Array, on_hull: Array, hull: Array) -> None:
    for number in range(len(groups)):
        _mark_group(values, groups[number], on_front[number], on_hull[number], hull)


def front_and_hull(values: Floats, groups: Array) -> tuple[Array, Array]:
    """Which members are non-dominated within their group, and which of those are supported."""
    on_front, on_hull = np.zeros((2, *groups.shape), bool)
    _mark_groups(values, groups, on_front, on_hull, np.empty(groups.shape[1], np.int64))
    return on_front, on_hull


@kernel(allocates=False)
def _sweep_groups(values: Floats, groups: Array, reference: Floats, volumes: Floats) -> None:
    for number in range(len(groups)):
        ceiling = reference[1]
        for point in groups[number]:
            floor = min(ceiling, values[point, 1])
            volumes[number] += (reference[0] - values[point, 0]) * (ceiling - floor)
            ceiling = floor


def hypervolumes(values: Floats, groups: Array, reference: Floats) -> Floats:
    volumes = np.zeros(len(groups))
    _sweep_groups(values, groups, reference, volumes)
    return volumes
