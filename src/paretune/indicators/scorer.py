"""Scores one problem's fronts, and scores them again when its reference moves."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from paretune.base.arrays import Array, Floats
from paretune.indicators.frame import Frame
from paretune.indicators.indicator import Indicator
from paretune.problems.problem import Front, Problem

MAX_REFERENCE_POINTS = 1000


def _thinned(points: Floats) -> Array:
    """The rows to keep: the best in each objective, and then always the farthest from those chosen."""
    if len(points) <= MAX_REFERENCE_POINTS:
        return np.arange(len(points))
    extremes = points.argmin(axis=0).tolist()
    gaps, chosen = np.full(len(points), np.inf), []
    columns = np.ascontiguousarray(points.T)
    for turn in range(MAX_REFERENCE_POINTS):
        chosen.append(extremes[turn] if turn < len(extremes) else gaps.argmax())
        np.minimum(gaps, ((columns - columns[:, chosen[-1], None]) ** 2).sum(axis=0), out=gaps)
    return np.unique(chosen)


class Scorer:
    def __init__(self, problem: Problem, indicators: Sequence[Indicator], frame: Frame | None) -> None:
        self.problem, self.indicators, self.frame = problem, indicators, frame
        self.objectives = problem.objectives or (len(frame.near) if frame else 0)
        self.revision = 0  # how often the reference has moved
        self.is_fixed = frame is not None and frame.reference is not None
        self._signs = np.array([-1.0 if indicator.maximise else 1.0 for indicator in indicators])
        self._union: Floats | None = None
        self._waiting: list[Floats] = []
        self._merged = 0
        if frame and frame.reference is not None:
            self._reference = frame.scale(frame.reference)

    def admit(self, fronts: Sequence[Floats], min_growth: float = 0) -> None:
        """Take in a batch of fronts. The first one freezes the frame if the problem has none.

        The reference follows once the fronts so far have grown by the share `min_growth`.
        """
        fronts = [front for front in fronts if len(front)]
        if fronts and not self.objectives:
            self.objectives = Counter(front.shape[1] for front in fronts).most_common(1)[0][0]
        if not self.is_fixed:
            self._waiting += [front for front in fronts if front.shape[1] == self.objectives]
            if len(self._waiting) > min_growth * self._merged:
                self._move_reference()

    def _move_reference(self) -> None:
        points = np.vstack(self._waiting if self._union is None else [self._union, *self._waiting])
        self._merged, self._waiting = self._merged + len(self._waiting), []
        frame, union = self.frame or Frame.around(points), Front.of(points).objectives
        if self._union is None or not np.array_equal(union, self._union):
            self._union, self.revision = union, self.revision + 1
            kept = _thinned(frame.scale(union))
            self.frame = frame._replace(reference=union[kept])
            self._reference = frame.scale(union[kept])

    def reference_front(self) -> Front:
        known = self.frame.reference if self.frame else None
        return Front.of(np.empty((0, 2)) if known is None else known)

    def losses(self, front: Floats | None) -> Floats:
        """Each indicator's value, signed so that less is better. Without a front, a run loses everything."""
        if front is None or not len(front) or not self.frame:
            return np.full(len(self.indicators), np.inf)
        scaled, far = self.frame.scale(front), np.ones(self.objectives)
        return self._signs * [
            indicator.measure(scaled, self._reference, far) for indicator in self.indicators
        ]

    def values(self, losses: Floats) -> Floats:
        """Losses as the indicators' own values, and missing for a run without a front."""
        return np.where(np.isposinf(losses).all(axis=-1, keepdims=True), np.nan, losses * self._signs) + 0.0


class Played:
    """A finished run. Its `front` is None if it failed, and empty if it found nothing feasible."""

    __slots__ = ("_losses", "_revision", "front", "scorer")

    def __init__(self, scorer: Scorer, front: Front | None) -> None:
        self.scorer, self.front, self._revision = scorer, front, -1

    def losses(self) -> Floats:
        if self._revision != self.scorer.revision:
            self._losses = self.scorer.losses(self.front.objectives if self.front else None)
            self._revision = self.scorer.revision
        return self._losses
