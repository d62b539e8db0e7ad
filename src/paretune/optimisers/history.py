"""The evaluations of one run that count, and the way to find a returned point among them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.front import Evaluation, Front
from paretune.core.problem import Problem
from paretune.optimisers.running_front import RunningFront

_ROUNDING = 1e-7  # of a bound, which single precision stays within
_DOUBLE = np.dtype(np.float64)
_CELLS_WAITING = 2**18
_MOST_CELLS_KEPT = 2**24  # Past this, only each design's hash is kept.


def _row_keys(rows: Array) -> Array:
    """A 64-bit hash of each row's numbers."""
    bits = np.ascontiguousarray(rows + 0.0, np.float64).view(np.uint64)
    mixed = bits + np.arange(bits.shape[1], dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # Small whole numbers differ in few bits.
        mixed ^= mixed >> np.uint64(32)
        mixed *= np.uint64(factor)
    return (mixed ^ (mixed >> np.uint64(32))).sum(axis=1)


def _single(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _roundings(reported: Floats) -> list[Callable[..., Any]]:
    """What may have been done to these values on their way back: single precision, or so many decimals."""
    ordinary = reported[np.abs(reported) < 1e9]
    decimals = [count for count in range(2, 13) if (ordinary.round(count) == ordinary).all()][:1]
    return [_single, *(partial(np.round, decimals=count) for count in decimals)]


def _find(keys: Array, among: Array) -> Array:
    """The first place of each key, or -1."""
    order = np.argsort(among, kind="stable")
    places = order[np.searchsorted(among, keys, sorter=order).clip(max=len(among) - 1)]
    return np.where(among[places] == keys, places, -1)


class History:
    """Evaluations are judged many at a time, which is quicker. Those that count also go to any `archive`."""

    def __init__(self, problem: Problem, budget: int, archive: RunningFront | None = None) -> None:
        self._archive = archive
        self._problem, self._keeps_designs = problem, budget * len(problem.variables) <= _MOST_CELLS_KEPT
        self.size = self.succeeded = self.outside = self._judged = self._initial = self._initial_failed = 0
        self._widths = len(problem.variables), problem.objectives, len(problem.constraint_names)
        self._waiting: list[tuple[bytes, ...]] = []
        self._counted: list[Evaluation] = []
        self._keys: list[Array] = []
        self._numbers: list[Array] = []  # of each counted evaluation among the paid ones, from 1

    def add(self, evaluation: Evaluation, *, is_initial: bool = False) -> None:
        X, F, G, violation, _ = evaluation
        if not X.dtype is F.dtype is G.dtype is violation.dtype is _DOUBLE:
            X, F, G, violation = (part.astype(_DOUBLE) for part in evaluation[:4])
        # The optimiser gets these arrays too, and may change them. Bytes are the quickest copy.
        self._waiting.append((X.tobytes(), F.tobytes(), G.tobytes(), violation.tobytes()))
        self.size += len(X)
        if is_initial:
            self._initial += len(X)
            self._initial_failed += (~evaluation.succeeded).sum()
        if (self.size - self._judged) * self._widths[0] > _CELLS_WAITING:
            self.judge()

    def judge(self) -> None:
        if not self._waiting:
            return
        *parts, violation = (np.frombuffer(b"".join(part)) for part in zip(*self._waiting, strict=True))
        X, F, G = (
            part.reshape(len(violation), width) for part, width in zip(parts, self._widths, strict=True)
        )
        batch, self._waiting, self._judged = Evaluation(X, F, G, violation), [], self.size
        lower, upper, succeeded = self._problem.lower, self._problem.upper, batch.succeeded
        slack = _ROUNDING * np.maximum(np.abs(lower), np.abs(upper))
        inside = ((lower - slack <= batch.X) & (upper + slack >= batch.X)).all(axis=1)
        self.succeeded, self.outside = self.succeeded + succeeded.sum(), self.outside + (~inside).sum()
        rows = np.flatnonzero(succeeded & inside & (batch.violation <= 0))
        counted = batch.rows(rows)
        self._keys.append(_row_keys(counted.X))
        self._numbers.append(rows + self.size - len(batch.X) + 1 - self._initial)
        if self._archive:
            self._archive.add(self._numbers[-1], counted.F, counted.X, counted.G)
        self._counted.append(counted if self._keeps_designs else counted._replace(X=np.empty((len(rows), 0))))

    def failed(self) -> int:
        """How many of the paid evaluations raised, or gave values that are not finite."""
        self.judge()
        return int(self.size - self.succeeded - self._initial_failed)

    def _all(self, evaluations: int | None = None) -> Evaluation:
        """Those that count, or those among the first so many."""
        self.judge()
        if not self._counted:
            return Evaluation.of(np.empty((0, 0)), np.empty((0, self._problem.objectives)))
        if len(self._counted) > 1:
            self._counted = [Evaluation.joined(self._counted)]
        end = None if evaluations is None else (np.concatenate(self._numbers) <= evaluations).sum()
        return self._counted[0].rows(slice(end))

    def _front(self, chosen: Evaluation) -> Front:
        front = Front.of(chosen.F, chosen.X, chosen.G)
        return front._replace(solutions=self._problem.variables.compact(front.solutions))

    def front(self, evaluations: int | None = None) -> Front:
        """The front of all that was evaluated, or as it was at a checkpoint of so many evaluations."""
        return self._front(self._all(evaluations))

    def fronts(self, checkpoints: Sequence[int]) -> list[Floats]:
        """The objectives of that front at each of these rising checkpoints."""
        running, counted = RunningFront(self._problem.objectives, checkpoints), self._all()
        if len(counted.F):
            running.add(np.concatenate(self._numbers), counted.F)
        return running.at_checkpoints()

    def front_among(self, reported: Floats, designs: Floats | None, evaluations: int | None = None) -> Front:
        """The front of those reported rows that count, with the values that were really measured."""
        counted = self._all(evaluations)
        if not len(counted.F) or not len(reported):
            return self._front(counted.rows(slice(0)))
        places = _find(_row_keys(reported), _row_keys(counted.F))
        if designs is not None:  # Objectives may be alike, or may have been rounded, averaged or penalised.
            designs = self._problem.variables.snapped(designs)
            own = _find(_row_keys(designs), np.concatenate(self._keys)[: len(counted.F)])
            places = np.where(
                (places < 0) | ((own >= 0) & (counted.F[own] == reported).all(axis=1)), own, places
            )
        for rounded in _roundings(reported) if (places < 0).any() else ():
            places = np.where(
                places < 0, _find(_row_keys(rounded(reported)), _row_keys(rounded(counted.F))), places
            )
        chosen = counted.rows(places[places >= 0])
        return self._front(
            chosen if self._keeps_designs or designs is None else chosen._replace(X=designs[places >= 0])
        )
