"""Expected hypervolume improvement, summed over boxes that make up what a front does not dominate."""

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel

MOST_BOXES = 2048  # Past this the smallest are dropped, which only many objectives or a huge front need.
SCORES = np.linspace(-3.6, 3.6, 19)  # A prediction stands as its quantiles at these standard normal scores.
WEIGHTS = np.exp(-(SCORES**2) / 2) / np.exp(-(SCORES**2) / 2).sum()


@kernel(allocates=False)
def _cut(boxes: Array, count: int, points: Array, start: int) -> tuple[int, int]:
    """Remove what each point dominates, while there is room. Gives the count of boxes, and the next point."""
    objectives = points.shape[1]
    for at in range(start, len(points)):
        if count * (objectives + 1) > len(boxes):
            return count, at
        for box in range(count - 1, -1, -1):
            is_hit = True
            for axis in range(objectives):
                is_hit &= points[at, axis] < boxes[box, 1, axis]
            if not is_hit:
                continue
            for axis in range(objectives):
                if boxes[box, 0, axis] < points[at, axis]:
                    for other in range(objectives):
                        boxes[count, 0, other], boxes[count, 1, other] = (
                            boxes[box, 0, other],
                            boxes[box, 1, other],
                        )
                    boxes[count, 1, axis] = boxes[box, 0, axis] = points[at, axis]
                    count += 1
            count -= 1
            for axis in range(objectives):
                boxes[box, 0, axis], boxes[box, 1, axis] = boxes[count, 0, axis], boxes[count, 1, axis]
    return count, len(points)


@kernel(allocates=False)
def _sum_boxes(
    boxes: Array, edges: Floats, quantiles: Floats, weights: Floats, room: Floats, total: Floats
) -> None:
    """`room[axis, edge]` gets the expected length of the part below that edge which each candidate covers."""
    objectives, levels, candidates = quantiles.shape
    for axis in range(objectives):
        for edge in range(edges.shape[1]):
            lengths, end = room[axis, edge], edges[axis, edge]
            for candidate in range(candidates):
                lengths[candidate] = 0.0
            for level in range(levels):
                values, weight = quantiles[axis, level], weights[level]
                for candidate in range(candidates):
                    lengths[candidate] += weight * max(end - values[candidate], 0.0)
    volumes = room[0, -1]
    for box in range(len(boxes)):
        for candidate in range(candidates):
            volumes[candidate] = 1.0
        for axis in range(objectives):
            lower, upper = room[axis, boxes[box, 0, axis]], room[axis, boxes[box, 1, axis]]
            for candidate in range(candidates):
                volumes[candidate] *= upper[candidate] - lower[candidate]
        for candidate in range(candidates):
            total[candidate] += volumes[candidate]


class Undominated:
    """The part of the space below a reference point that a front does not dominate, as disjoint boxes.

    A box's corners are kept as places among the sorted values of each objective.
    """

    def __init__(self, front: Floats, reference: Floats) -> None:
        front, objectives = front[(front < reference).all(axis=1)], len(reference)
        front = front[np.argsort(front[:, 0], kind="stable")]
        self._edges = np.vstack([np.full(objectives, -np.inf), np.sort(front, axis=0), reference]).T.copy()
        places = np.column_stack([np.searchsorted(*pair) for pair in zip(self._edges, front.T, strict=True)])
        boxes = np.zeros((MOST_BOXES * (objectives + 1), 2, objectives), np.int64)
        boxes[0, 1], count, done = len(front) + 1, 1, 0
        while done < len(front):
            count, done = _cut(boxes, count, np.ascontiguousarray(places), done)
            if count > MOST_BOXES:
                count = len(kept := self._largest(boxes[:count]))
                boxes[:count] = kept
        self._boxes = boxes[:count].copy()

    def _largest(self, boxes: Array) -> Array:
        edges = self._edges.copy()
        edges[:, 0] = edges[:, 1] - 0.1 * (edges[:, -1] - edges[:, 1])
        corners = edges[np.arange(len(edges)), boxes]
        return boxes[
            np.argsort(-(corners[:, 1] - corners[:, 0]).prod(axis=1), kind="stable")[: MOST_BOXES * 3 // 4]
        ]

    def expected_improvement(self, quantiles: Floats) -> Floats:
        """For each candidate, from independent predictions by objective, score and candidate."""
        objectives, _, candidates = quantiles.shape
        room, total = np.empty((objectives, self._edges.shape[1] + 1, candidates)), np.zeros(candidates)
        _sum_boxes(self._boxes, self._edges, quantiles, WEIGHTS, room, total)
        return total
