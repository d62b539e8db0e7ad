"""Kriging as in K-RVEA: for each objective, a Gaussian process with a linear trend and a Gaussian kernel."""

from typing import Annotated

import numpy as np
from scipy import linalg
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.surrogates.surrogate import Model, Surrogate

FIRST_THETA, THETA_BOUNDS = 5.0, (1e-5, 100.0)
TREND_RIDGE = 1e-8  # makes the trend unique when there are few points, or they share coordinates


def _correlation(first: Floats, second: Floats, theta: Floats) -> Floats:
    squares = cdist(first * np.sqrt(theta), second * np.sqrt(theta), "sqeuclidean")
    # Correlations below e⁻⁶⁰ change nothing, but their products would be slow subnormal numbers.
    return np.exp(-np.minimum(squares, 60, out=squares), out=squares)


def _with_constant(points: Floats) -> Floats:
    return np.column_stack([np.ones(len(points)), points])


def _factorise(points: Floats, targets: Floats, theta: Floats, nugget: float) -> tuple[Floats, Floats]:
    """The Cholesky factor L of the correlations, and L⁻¹ [1, points, targets]."""
    correlations = _correlation(points, points, theta)
    correlations.flat[:: len(points) + 1] += nugget
    factor = linalg.cholesky(correlations.T, lower=True, overwrite_a=True, check_finite=False)
    columns = np.column_stack([_with_constant(points), targets])
    return factor, linalg.solve_triangular(factor, columns, lower=True, check_finite=False)


def _fit_trend(whitened: Floats) -> tuple[Floats, Floats]:
    """The trend by generalised least squares, and the whitened residuals."""
    terms = whitened.shape[1] - 1
    (upper,) = linalg.qr(np.vstack([whitened, np.sqrt(TREND_RIDGE) * np.eye(terms, terms + 1)]), mode="r")
    trend = linalg.solve_triangular(upper[:terms, :terms], upper[:terms, terms])
    return trend, whitened[:, -1] - whitened[:, :-1] @ trend


def deviance(log_theta: Floats, points: Floats, targets: Floats, nugget: float) -> tuple[float, Floats]:
    """Minus twice the concentrated log-likelihood, and its gradient."""
    theta = np.exp(log_theta)
    factor, whitened = _factorise(points, targets, theta, nugget)
    residuals = _fit_trend(whitened)[1]
    variance = residuals @ residuals / len(points) + 1e-20
    weights = linalg.solve_triangular(factor, residuals, lower=True, trans="T")
    inverse = linalg.cho_solve((factor, True), np.eye(len(points)))
    pull = (np.outer(weights, weights) / variance - inverse) * _correlation(points, points, theta)
    gradient = 2 * theta * (pull.sum(axis=1) @ points**2 - (points * (pull @ points)).sum(axis=0))
    return len(points) * np.log(variance) + 2 * np.log(factor.diagonal()).sum(), gradient


def _likeliest_theta(points: Floats, targets: Floats, theta: Floats, nugget: float) -> Floats:
    bounds, data = np.log(THETA_BOUNDS), (points, targets, nugget)
    # Where θ is too large the likelihood is flat, so scan its overall size before following gradients.
    starts = [np.log(np.clip(theta * 10.0**power, *THETA_BOUNDS)) for power in (0, -1, -2, -3, 1)]
    start = min(starts, key=lambda log_theta: deviance(log_theta, *data)[0])
    found = minimize(deviance, start, data, jac=True, bounds=[bounds] * len(theta), options={"maxfun": 25})
    return np.exp(found.x)


class Process:
    """One objective's process. Its factor is packed row after row, so a new point only appends to it."""

    def __init__(self, points: Floats, targets: Floats, theta: Floats, nugget: float, room: int) -> None:
        self.theta, self.nugget = theta, nugget
        factor, self.whitened = _factorise(points, targets, theta, nugget)
        self.packed = np.empty(room * (room + 1) // 2)
        for row in range(len(points)):
            self._set_row(factor[row, : row + 1])

    def _set_row(self, row: Floats) -> None:
        start = len(row) * (len(row) - 1) // 2
        self.packed[start : start + len(row)] = row

    def update(self, points: Floats, targets: Floats) -> None:
        for size in range(len(self.whitened), len(points)):
            correlations = _correlation(points[size : size + 1], points[:size], self.theta)[0]
            row = linalg.blas.dtpsv(size, self.packed, correlations, trans=1)
            pivot = np.sqrt(max(1 + self.nugget - row @ row, self.nugget))
            self._set_row(np.append(row, pivot))
            columns = np.concatenate([[1], points[size], [targets[size]]])
            self.whitened = np.vstack([self.whitened, (columns - row @ self.whitened) / pivot])
        self.points, (self.trend, residuals) = points, _fit_trend(self.whitened)
        self.weights = linalg.blas.dtpsv(len(points), self.packed, residuals)

    def predict(self, points: Floats) -> Floats:
        local = _correlation(points, self.points, self.theta) @ self.weights
        return self.trend[0] + points @ self.trend[1:] + local


class Processes(Model):
    """θ and the standardisation stay fixed until the archive has grown enough for the next refit."""

    def __init__(self, settings: "Kriging") -> None:
        self.settings, self.room, self.table = settings, 0, np.empty(0)
        self.processes: list[Process] = []

    def fit(self, points: Floats, values: Floats) -> None:
        table, self.variables = np.hstack([points, values]), points.shape[1]
        if len(table) > self.room or not np.array_equal(table[: len(self.table)], self.table):
            self._refit(table)
        self.table = table
        inputs, targets = self._standardise(table)
        for process, target in zip(self.processes, targets, strict=True):
            process.update(inputs, target)

    def _standardise(self, table: Floats) -> tuple[Floats, Floats]:
        standard = (table - self.mean) / self.deviation
        return standard[:, : self.variables], standard[:, self.variables :].T

    def _refit(self, table: Floats) -> None:
        self.mean, self.deviation = table.mean(axis=0), np.where(np.ptp(table, axis=0), table.std(axis=0), 1)
        self.room, nugget = int(len(table) * self.settings.growth), self.settings.nugget
        inputs, targets = self._standardise(table)
        thetas = [old.theta for old in self.processes] or [np.full(self.variables, FIRST_THETA)] * len(
            targets
        )
        rows = np.linspace(0, len(table) - 1, min(len(table), self.settings.likelihood_points)).astype(int)
        self.processes = []
        for target, theta in zip(targets, thetas, strict=True):
            theta = _likeliest_theta(inputs[rows], target[rows], theta, nugget)
            self.processes.append(Process(inputs, target, theta, nugget, self.room))

    def predict(self, points: Floats) -> Floats:
        inputs = (points - self.mean[: self.variables]) / self.deviation[: self.variables]
        standard = np.column_stack([process.predict(inputs) for process in self.processes])
        return self.mean[self.variables :] + self.deviation[self.variables :] * standard


class Kriging(Surrogate):
    """For each objective, a Gaussian process with a linear trend and a Gaussian kernel."""

    growth: Annotated[float, key("θ is refitted when the archive has grown by this factor", ge=1, le=2)] = (
        1.25
    )
    likelihood_points: Annotated[
        int, key("most points, spread evenly over the archive, that θ is fitted to", ge=8)
    ] = 256
    nugget: Annotated[float, key("added to the diagonal of the correlations", ge=1e-10)] = 1e-8

    def largest_archive(self) -> int:
        return 10_000

    def model(self, seed: int) -> Model:
        return Processes(self)
