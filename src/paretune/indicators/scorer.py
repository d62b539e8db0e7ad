"""Scores one problem's fronts, and scores them again when its reference moves."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.thinning import thinned_rows
from paretune.indicators.frame import Frame
from paretune.indicators.indicator import Indicator


def _points_of(frame: Frame) -> Floats:
    return np.vstack([part for part in frame[:3] if part is not None])


class Scorer:
    """What the given `frame` lacks, the best of the job's own fronts provide.

    Games are played at a run's last so many `stages`: its checkpoints, or only its end.
    """

    def __init__(
        self, problem: Problem, indicators: Sequence[Indicator], frame: Frame | None, stages: int = 1
    ) -> None:
        self.stages, self.games = stages, stages * len(indicators)  # The latter are between two runs.
        self.problem, self.indicators, self.frame, self._given = problem, indicators, frame, frame
        self.objectives = problem.objectives or (len(frame.near) if frame else 0)
        self.revision = 0  # how often the frame has moved
        self.left_out = 0  # undominated points that are too absurd for the reference
        self.is_fixed = frame is not None and frame.reference is not None
        self._first: Floats | None = None
        self._fronts_differ = False
        self._union: Floats | None = None
        self._least_positive: Floats | float = np.inf
        self._waiting: list[Floats] = []
        self._merged = 0
        if frame and frame.reference is not None:
            self._reference = frame.scale(frame.reference)

    def admit(self, fronts: Sequence[Floats], min_growth: float = 0) -> None:
        """Take in a batch of fronts.

        The frame follows once their number has grown by the share `min_growth`.
        """
        fronts = [front for front in fronts if len(front)]
        if fronts and not self.objectives:
            self.objectives = Counter(front.shape[1] for front in fronts).most_common(1)[0][0]
        if not self.is_fixed:
            self._waiting += [front for front in fronts if front.shape[1] == self.objectives]
            if len(self._waiting) > min_growth * self._merged:
                self._move_frame()

    def _move_frame(self) -> None:
        first = self._first = self._waiting[0] if self._first is None else self._first
        self._fronts_differ = self._fronts_differ or any(not np.array_equal(first, f) for f in self._waiting)
        points = np.vstack(self._waiting if self._union is None else [self._union, *self._waiting])
        self._merged, self._waiting = self._merged + len(self._waiting), []
        self._union = Front.of(points).objectives
        # A reference that is 0 throughout an objective has no unit of its own.
        self._least_positive = np.minimum(
            self._least_positive, points.min(0, initial=np.inf, where=points > 0)
        )
        best = Frame.of_best_found(self._union, np.nan_to_num(self._least_positive, posinf=1.0))
        assert best.reference is not None
        self.left_out = len(self._union) - len(best.reference)
        reference = best.reference[thinned_rows(best.reference)]
        frame = (self._given or best)._replace(reference=reference, found=True)
        if not self.frame or not np.array_equal(_points_of(frame), _points_of(self.frame)):
            self.frame, self._reference, self.revision = frame, frame.scale(reference), self.revision + 1

    def is_self_referential(self, indicator: Indicator) -> bool:
        """Whether the indicator would only compare a front with itself, as the job has no other."""
        is_alone = self._first is not None and not self._fronts_differ
        return is_alone and (indicator.needs_reference_front or self._given is None)

    def unfounded_objectives(self) -> list[int]:
        """Those that are scaled by a reference with one value in them, or one but for a single point."""
        frame = self.frame
        if not frame or frame.reference is None or (self._given and not self.is_fixed):
            return []
        own = Frame.of_front(frame.reference, frame.far - frame.near)
        if frame.margin != own.margin or not np.allclose(frame.scale(own.far), 1):
            return []  # The corners have another source.
        apart = (self._reference > 1e-12).sum(axis=0)
        is_lone = frame.found and len(self._reference) > len(apart) + 1
        return np.flatnonzero(apart <= is_lone).tolist()

    def reference_front(self) -> Front:
        known = self.frame.reference if self.frame else None
        return Front.of(np.empty((0, 2)) if known is None else known)

    def losses(self, front: Floats | None) -> Floats:
        """What decides each indicator's game: less is better. Without a front, a run loses everything."""
        if front is None or not len(front) or not self.frame:
            return np.full(len(self.indicators), np.inf)
        scaled, far = self.frame.scale(front), self.frame.reference_point()
        return np.array([indicator.loss(scaled, self._reference, far) for indicator in self.indicators])

    def loss_of_reference(self, indicator: Indicator) -> float:
        assert self.frame
        return indicator.loss(self._reference, self._reference, self.frame.reference_point())

    def values(self, losses: Floats) -> Floats:
        """Rows of losses as the indicators' own values. They are missing where they would say nothing."""
        values = np.full(losses.shape, np.nan)
        for column, indicator in enumerate(self.indicators):
            if not self.is_self_referential(indicator):
                values[:, column] = indicator.values(losses[:, column]) + 0.0
        values[np.isposinf(losses).all(axis=1)] = np.nan
        return values


class Played:
    """A finished run. Its `front` is None if it failed, and empty if it found nothing feasible.

    `earlier` has the objectives of its front at each checkpoint before its end, if those are known.
    """

    __slots__ = ("_course", "_losses", "_revision", "earlier", "front", "scorer")

    def __init__(self, scorer: Scorer, front: Front | None, earlier: Sequence[Floats] | None = None) -> None:
        self.scorer, self.front, self.earlier, self._revision = scorer, front, earlier, -1
        self._course: Floats | None = None

    def losses(self) -> Floats:
        """Of its last front, by indicator."""
        if self._revision != self.scorer.revision:
            self._losses = self.scorer.losses(self.front.objectives if self.front else None)
            self._revision, self._course = self.scorer.revision, None
        return self._losses

    def course(self, checkpoints: int) -> Floats:
        """Its losses with a row for each checkpoint, the end included."""
        last = self.losses()
        if self._course is None:
            earlier = self.earlier if self.front and self.earlier else [None] * (checkpoints - 1)
            self._course = np.array([*map(self.scorer.losses, earlier), last])
        return self._course

    def games(self) -> Floats:
        """What decides each of its games against another run."""
        return self.losses() if self.scorer.stages == 1 else self.course(self.scorer.stages).ravel()
