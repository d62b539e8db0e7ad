"""The Gaussian processes of a run: one for each objective and constraint, and one for failures."""

from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from paretune.core.arrays import Array, Floats
from paretune.core.front import Evaluation
from paretune.core.variables import Variables
from paretune.surrogates.gaussian.inputs import Encoding
from paretune.surrogates.gaussian.output import STEPS_ONWARDS, Hyperparameters, Output, choose_hyperparameters
from paretune.surrogates.gaussian.posterior import censored_rows
from paretune.surrogates.standing import best_and_latest, ranks

MOST_CONSTRAINTS = 32  # More are learned as one.
GROWTH, LONGEST_WAIT = 0.15, 24  # of the evaluations, before hyperparameters are chosen afresh
SIGNIFICANT_BITS = 36
RECURRING_PENALTY, LONE_PENALTY, FEWEST_OTHER_VALUES = 100, 1e8, 3
CAUTION = 3  # the power of the probability of success; a failure teaches nothing about the objectives


def measured(told: Evaluation) -> Array:
    """The rows that succeeded, and in which no objective is a penalty that stands for a failure.

    A penalty is a greatest value which recurs far beyond the range of the others, or lies absurdly far off.
    """
    kept = told.succeeded
    for column in told.F.T:
        if len(values := np.unique(column[told.succeeded])) > FEWEST_OTHER_VALUES:
            is_top = column == values[-1]
            factor = RECURRING_PENALTY if is_top.sum() > 1 else LONE_PENALTY
            kept = kept & ~(is_top & (values[-1] - values[-2] > factor * (values[-2] - values[0])))
    return kept if kept.sum() > 1 else told.succeeded


def units_of(values: Floats) -> Floats:
    largest = np.abs(values).max(axis=0, initial=0)
    return np.where(largest > 0, largest, 1.0)


def unit_free(values: Floats, units: Floats) -> Floats:
    """Without their last bits, rescaled values give the very same numbers, and so the same search."""
    fractions, exponents = np.frexp(values / units)
    return np.ldexp(
        np.rint(fractions * 2.0**SIGNIFICANT_BITS), np.maximum(exponents, -200) - SIGNIFICANT_BITS
    )


class Data(NamedTuple):
    """Evaluations without their units. All but `failed` have a row for each that succeeded."""

    points: Floats
    objectives: Floats
    constraints: Floats
    failed: Floats
    units: Floats  # of the objectives

    @classmethod
    def of(cls, told: Evaluation) -> "Data":
        """`told.X` is in the unit box."""
        good = told.rows(succeeded := measured(told))
        G, units = good.G, units_of(good.F)
        if not (0 < G.shape[1] <= MOST_CONSTRAINTS and np.isfinite(G).all()):
            G = good.violation[:, None]
        elif (unexplained := (good.violation > 0) & (G <= 0).all(axis=1)).any():
            G = np.column_stack([G, np.where(unexplained, 1.0, -1.0)])
        G = unit_free(G, units_of(G))[:, G.any(axis=0)]
        # One that rests at 0, and says too little elsewhere, only tells the two sides apart.
        for column in G.T:
            if column.min() == 0 and not censored_rows(column).any():
                column[column == 0] = -1
        return cls(good.X, unit_free(good.F, units), G, told.X[~succeeded], units)

    @property
    def violation(self) -> Floats:
        return self.constraints.clip(0).sum(axis=1)

    def ranks(self) -> Array:
        return ranks(np.column_stack([self.objectives, self.violation]), self.objectives.shape[1])

    def samples(self, most: int) -> list[tuple[Floats, Floats]]:
        """The points and values that each model learns from: the best and the latest."""
        rows = best_and_latest(self.ranks(), most // 2, most)
        samples = [(self.points[rows], column[rows]) for column in (*self.objectives.T, *self.constraints.T)]
        if len(failed := self.failed[-most:]):
            samples.append(
                (np.vstack([self.points[rows], failed]), np.repeat([-1.0, 1.0], [len(rows), len(failed)]))
            )
        return samples


class Models(NamedTuple):
    objectives: list[Output]
    constraints: list[Output]
    failure: list[Output]  # none until an evaluation has failed

    def log_feasibility(self, points: Floats) -> Floats:
        """Of the probability that an evaluation succeeds and meets every constraint."""
        total = np.zeros(len(points))
        for outputs, power in ((self.constraints, 1), (self.failure, CAUTION)):
            for output in outputs:
                total += power * log_ndtr(output.margin(points))
        return total

    def medians(self, points: Floats) -> Floats:
        return np.column_stack([output.median(points) for output in self.objectives])


def last_refit(evaluations: int) -> int:
    """The latest count at which hyperparameters are chosen afresh."""
    count = 1
    while (following := count + min(max(int(GROWTH * count), 1), LONGEST_WAIT)) <= evaluations:
        count = following
    return count


class Modeller:
    """Fits the models. They follow from the evaluations alone: what is kept between fits only saves time."""

    def __init__(self, variables: Variables, noisy: bool, most_points: int) -> None:
        plain, logarithmic = Encoding(variables, False), Encoding(variables, True)
        self._encodings = [plain, logarithmic] if len(logarithmic.logged) else [plain]
        self.noisy, self._most_points = noisy, most_points
        self._chosen: tuple[int, list[Hyperparameters]] = 0, []

    def fit(self, told: Evaluation) -> tuple[Data, Models]:
        count = last_refit(len(told.X))
        data, earlier = Data.of(told), Data.of(told.rows(slice(count)))
        shapes = [
            (one.constraints.shape[1], len(one.failed) > 0, len(one.points) > 1) for one in (data, earlier)
        ]
        if shapes[0] != shapes[1]:
            count, earlier = len(told.X), data
        if self._chosen[0] != count:
            samples = earlier.samples(self._most_points)
            chosen = [choose_hyperparameters(self._encodings, *one, self.noisy) for one in samples]
            self._chosen = count, chosen
        steps = STEPS_ONWARDS if count < len(told.X) <= self._most_points else 0
        outputs = [
            Output(chosen, *sample, self.noisy, steps)
            for chosen, sample in zip(self._chosen[1], data.samples(self._most_points), strict=True)
        ]
        first, last = data.objectives.shape[1], data.objectives.shape[1] + data.constraints.shape[1]
        return data, Models(outputs[:first], outputs[first:last], outputs[last:])
