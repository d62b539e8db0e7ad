"""A Gaussian process of strength against parameters (Rasmussen and Williams 2006, chapters 2 and 5).

In units of its problem's spread, a run's margin is the sum of:

- `additive`: a smooth curve per parameter, which few runs suffice to learn
- `joint`: a Matérn surface over all parameters, for their interactions
- `local`: another such surface per problem, for what helps only there
- `nugget`: whatever sets its candidate apart from the neighbours
- `noise`: the seed's doing

Strength is the mean over the problems, without noise. A candidate's runs make one observation.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular
from scipy.optimize import minimize

from paretune.core.arrays import Array, Floats
from paretune.tuning.racing.evidence import Evidence

# The medians of log-normal priors. The axes share the relevance (Hvarfner, Hellsten and Nardi 2024).
_VARIANCES = {"additive": 1.0, "joint": 0.6, "local": 0.15, "nugget": 0.01, "noise": 0.15}
_RELEVANCE, _RELEVANCE_DEVIATION = 8.0, 1.6
_PROBLEM_OFFSET = 0.02  # the variance of a problem's own mean margin
_LEAST_NOISE = 1e-3
_FITTING_STEPS = 24


class Observations(NamedTuple):
    """A row per candidate."""

    columns: Floats
    axes: Array  # the axis behind each column
    margins: Floats
    load: Floats  # how much of its strength shows in its margin; none, if its problems give only draws
    overlap: Floats  # how much of that it shares with each other candidate, problem by problem
    target_overlap: Floats  # the same, with a candidate that has played all problems alike
    target_self: float
    noise_share: Floats  # how much noise is left in its margin
    promises: bool  # whether the last column is an earlier estimate of strength

    @classmethod
    def of(cls, evidence: Evidence, columns: Floats, axes: Array, *, promises: bool = False) -> Self:
        unit = np.sqrt((evidence.spreads**2).mean()) or 1.0
        spreads, counts = evidence.spreads / unit, evidence.runs.sum(axis=1)
        loads, target = evidence.runs * spreads / counts[:, None], spreads / (spreads.sum() or 1)
        return cls(
            columns,
            axes,
            margins=evidence.margins / unit,
            load=loads.sum(axis=1),
            overlap=loads @ loads.T,
            target_overlap=loads @ target,
            target_self=float(target @ target),
            noise_share=loads @ spreads / counts + _LEAST_NOISE,
            promises=promises,
        )


def _matern(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The Matérn 5/2 correlation, and its derivative by the squared distance."""
    squares = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
    distance = np.sqrt(5 * np.maximum(squares, 0))
    decay = np.exp(-distance)
    near = (1 + distance) * decay
    return near + distance**2 / 3 * decay, -5 / 6 * near


def _prior(seen: Observations) -> tuple[Floats, Floats]:
    """The mean and deviation of the logarithms: each axis's relevance, and then the variances."""
    count = seen.axes[-1] + 1
    medians = [_RELEVANCE / count] * count + list(_VARIANCES.values())
    if seen.promises:  # It is expected to matter as much as all the parameters.
        medians[:count] = [_RELEVANCE / count / 2] * (count - 1) + [_RELEVANCE / 2]
    return np.log(medians), np.array([_RELEVANCE_DEVIATION] * count + [1.0] * len(_VARIANCES))


class StrengthModel:
    """`logs` are its hyperparameters, in the order of `_prior`."""

    def __init__(self, seen: Observations, logs: Floats) -> None:
        self.seen, self.logs = seen, logs
        self._relevance = np.exp(logs[seen.axes])
        self._additive, self._joint, self._local, self._nugget, noise = np.exp(logs[-len(_VARIANCES) :])
        self.run_variance = noise + self._local  # of one more run, about its candidate's strength
        self._scaled, self._curves = self._features(seen.columns)
        self._near, self._slope = _matern(self._scaled, self._scaled)
        self._loads, self._noise = np.outer(seen.load, seen.load), noise * seen.noise_share
        covariance = self._covariance(self._near, self._curves @ self._curves.T, self._loads, seen.overlap)
        covariance[np.diag_indices_from(covariance)] += self._nugget * seen.load**2 + self._noise
        self._cholesky = cholesky(covariance, lower=True, check_finite=False)
        self._weights = cho_solve((self._cholesky, True), seen.margins, check_finite=False)

    @classmethod
    def fitted(cls, seen: Observations, start: Floats | None, steps: int = _FITTING_STEPS) -> Self:
        """With the most probable hyperparameters, rounded so that a machine's last digits don't matter."""
        centre, prior_deviation = _prior(seen)
        found = minimize(
            lambda logs: cls(seen, logs).negative_log_posterior(),
            centre if start is None else start,
            jac=True,
            method="L-BFGS-B",
            bounds=np.column_stack([centre - 4 * prior_deviation, centre + 3 * prior_deviation]),
            options={"maxfun": steps, "ftol": 1e-3 if steps <= _FITTING_STEPS else 1e-6},
        )
        return cls(seen, found.x.round(1))

    def relevance(self) -> Floats:
        """Of each axis."""
        return np.exp(self.logs[: -len(_VARIANCES)])

    def _features(self, columns: Floats) -> tuple[Floats, Floats]:
        """Columns scaled by their relevance, and a rise, a hump and a wave along each."""
        angles = np.pi * columns
        shapes = [columns + np.sin(angles) / 2, 0.6 * np.cos(2 * angles), np.sin(3 * angles) / 4]
        curves = np.stack(shapes, axis=2) * np.sqrt(self._relevance / self._relevance.sum())[:, None]
        return columns * np.sqrt(self._relevance), curves.reshape(len(columns), -1)

    def _covariance(
        self, near: Floats, alike: Floats, loads: Floats | float, overlap: Floats | float
    ) -> Floats:
        shared = 1 + self._additive * alike + self._joint * near
        return shared * loads + (_PROBLEM_OFFSET + self._local * near) * overlap

    def negative_log_posterior(self) -> tuple[float, Floats]:
        """The negative log posterior of the hyperparameters, and its gradient (equations 5.8 and 5.9)."""
        seen, scaled, inverse = self.seen, self._scaled, lapack.dpotri(self._cholesky, lower=True)[0]
        pull = (inverse + np.tril(inverse, -1).T - np.outer(self._weights, self._weights)) / 2
        joint, local = self._joint * pull * self._loads, self._local * pull * seen.overlap
        tug, loaded = (joint + local) * self._slope, self._curves * seen.load[:, None]
        by_distance = 2 * (tug.sum(axis=1) @ scaled**2 - (scaled * (tug @ scaled)).sum(axis=0))
        by_curve = self._additive * (loaded * (pull @ loaded)).sum(axis=0).reshape(len(seen.axes), -1).sum(1)
        by_column = by_distance + by_curve - by_curve.sum() * self._relevance / self._relevance.sum()
        by_variance = [
            by_curve.sum(),
            np.vdot(joint, self._near),
            np.vdot(local, self._near),
            self._nugget * pull.diagonal() @ seen.load**2,
            pull.diagonal() @ self._noise,
        ]
        centre, prior_deviation = _prior(seen)
        z_scores = (self.logs - centre) / prior_deviation
        value = (seen.margins @ self._weights + z_scores @ z_scores) / 2 + np.log(
            self._cholesky.diagonal()
        ).sum()
        return value, np.append(np.bincount(seen.axes, by_column), by_variance) + z_scores / prior_deviation

    def _with_observations(self, columns: Floats) -> Floats:
        scaled, curves = self._features(columns)
        near = _matern(scaled, self._scaled)[0]
        return self._covariance(near, curves @ self._curves.T, self.seen.load, self.seen.target_overlap)

    def expected(self, columns: Floats) -> Floats:
        """The expected strength of untried configurations."""
        return self._with_observations(columns) @ self._weights

    def strengths(self) -> Floats:
        """The expected strength of each candidate."""
        return self.expected(self.seen.columns) + self._nugget * self.seen.load * self._weights

    def belief(self, tried: Array, untried: Floats) -> tuple[Floats, Floats]:
        """The mean and covariance of strength: of some candidates by index, and then of further columns."""
        columns = np.vstack([self.seen.columns[tried], untried])
        cross, (scaled, curves) = self._with_observations(columns), self._features(columns)
        cross[np.arange(len(tried)), tried] += self._nugget * self.seen.load[tried]
        before = self._covariance(_matern(scaled, scaled)[0], curves @ curves.T, 1.0, self.seen.target_self)
        before[np.diag_indices_from(before)] += self._nugget
        explained = solve_triangular(self._cholesky, cross.T, lower=True, check_finite=False)
        return cross @ self._weights, before - explained.T @ explained
