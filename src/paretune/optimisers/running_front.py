"""The front of all that a run has evaluated, kept up to date without keeping the rest."""

from collections.abc import Sequence

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.front import Front


class RunningFront:
    """It also notes its objectives at each of the rising `checkpoints`."""

    def __init__(self, objectives: int, checkpoints: Sequence[int]) -> None:
        self.front, self._checkpoints = Front.of(np.empty((0, objectives))), checkpoints
        self._noted: list[Floats] = []

    def add(self, numbers: Array, *parts: Array) -> None:
        """Take in points that count: their objectives, solutions and constraints.

        `numbers` says which evaluation each was, from 1, and only ever rises.
        """
        start = 0
        for checkpoint in self._checkpoints[len(self._noted) :]:
            end = int(np.searchsorted(numbers, checkpoint, side="right"))
            if end == len(numbers):
                break
            self._merge([part[start:end] for part in parts])
            self._noted.append(self.front.objectives)
            start = end
        self._merge([part[start:] for part in parts])

    def _merge(self, parts: Sequence[Array]) -> None:
        if len(self.front.objectives):
            parts = [np.concatenate(pair) for pair in zip(self.front, parts, strict=False)]
        self.front = Front.of(*parts)

    def at_checkpoints(self) -> list[Floats]:
        return self._noted + [self.front.objectives] * (len(self._checkpoints) - len(self._noted))
