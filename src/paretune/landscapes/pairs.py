"""Distances over all pairs of points, and each point's nearest neighbours, in memory linear in the points."""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step

_TILE = 128  # points that stay in the fastest cache while all later points are measured against them


class Spread(NamedTuple):
    """The mean and the largest distance over all pairs. Both are NaN without a pair."""

    average: float
    largest: float


class Neighbours(NamedTuple):
    """For each point, the rows of its nearest other points and their distances, nearest first."""

    rows: Array
    distances: Floats


@step
def _measure(tile: Floats, point: Floats, distances: Floats) -> None:
    """Squares are added in the variables' order, unfused, so that ties fall alike on every machine."""
    distances[:] = 0.0
    in_fours = len(point) - len(point) % 4
    for at in range(0, in_fours, 4):
        a, b, c, d = point[at], point[at + 1], point[at + 2], point[at + 3]
        for lane in range(_TILE):
            total = distances[lane] + (tile[at, lane] - a) ** 2 + (tile[at + 1, lane] - b) ** 2
            distances[lane] = total + (tile[at + 2, lane] - c) ** 2 + (tile[at + 3, lane] - d) ** 2
    for at in range(in_fours, len(point)):
        a = point[at]
        for lane in range(_TILE):
            distances[lane] += (tile[at, lane] - a) ** 2
    for lane in range(_TILE):
        distances[lane] = np.sqrt(distances[lane])


@step
def _precedes(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    return distance < other_distance or (distance == other_distance and row < other_row)


@step
def _offer(nearest: Neighbours, point: int, other: int, distance: float) -> float:
    """Put `other` among the point's neighbours if it belongs there. Returns the distance of the last."""
    rows, distances = nearest.rows[point], nearest.distances[point]
    at = last = np.uint64(len(rows) - 1)
    if _precedes(distance, other, distances[at], rows[at]):
        while at > 0:
            before = at - np.uint64(1)
            if not _precedes(distance, other, distances[before], rows[before]):
                break
            rows[at], distances[at] = rows[before], distances[before]
            at = before
        rows[at], distances[at] = other, distance
    return distances[last]


@step
def _offer_both_ways(nearest: Neighbours, reach: Floats, point: int, first: int, distances: Floats) -> None:
    own_reach, their_reach = reach[point], reach[first:]
    for lane in range(len(distances)):
        distance = distances[lane]
        if distance <= own_reach:
            own_reach = _offer(nearest, point, first + lane, distance)
        if distance <= their_reach[lane]:
            their_reach[lane] = _offer(nearest, first + lane, point, distance)
    reach[point] = own_reach


@kernel(allocates=False)
def _scan(points: Floats, tiles: Floats, nearest: Neighbours, reach: Floats, lanes: Floats) -> None:
    distances, totals, largest = lanes[0], lanes[1], lanes[2]
    # Going backwards, each point meets the rows near its own first. In a search, those are close by.
    for number in range(len(tiles) - 1, -1, -1):
        first = number * _TILE
        for point in range(first + 1, len(points)):
            _measure(tiles[number], points[point], distances)
            earlier = distances[: point - first]
            for lane in range(len(earlier)):
                totals[lane] += earlier[lane]
                largest[lane] = max(largest[lane], earlier[lane])
            if nearest.rows.size:
                _offer_both_ways(nearest, reach, point, first, earlier)


def scan_pairs(points: Floats, neighbours: int) -> tuple[Spread, Neighbours]:
    """One pass over all pairs. Among equally near neighbours, the earlier row comes first."""
    count, variables = points.shape
    nearest = Neighbours(np.full((count, neighbours), count), np.full((count, neighbours), np.inf))
    if count < 2:
        return Spread(np.nan, np.nan), nearest
    padded = np.zeros((count + -count % _TILE, variables))
    padded[:count] = points
    tiles = padded.reshape(-1, _TILE, variables).transpose(0, 2, 1).copy()
    _, totals, largest = lanes = np.zeros((3, _TILE))
    _scan(padded[:count], tiles, nearest, np.full(count, np.inf), lanes)
    return Spread(totals.sum() / (count * (count - 1) / 2), largest.max()), nearest


def spread(points: Floats) -> Spread:
    return scan_pairs(points, neighbours=0)[0]
