"""The model of one output: a Gaussian process on the encoding that suits it best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.surrogates.gaussian.covariance import EXACT, FLAG, NOISY, Prior, most_probable
from paretune.surrogates.gaussian.inputs import Encoding, Inputs
from paretune.surrogates.gaussian.posterior import Posterior, censored_rows, warps_of

STEPS_AFRESH, STEPS_ONWARDS = 25, 5
MOST_FOR_FULL_TRIAL, STEPS_ON_TRIAL = 64, 8  # With more points, only the encoding that leads gets all steps.


class Hyperparameters(NamedTuple):
    encoding: Encoding
    theta: Floats


def _prior(values: Floats, noisy: bool) -> Prior:
    return FLAG if len(np.unique(values)) == 2 else NOISY if noisy else EXACT


def choose_hyperparameters(
    encodings: Sequence[Encoding], points: Floats, values: Floats, noisy: bool
) -> Hyperparameters:
    """The most probable, searched from the prior's mean."""
    censored, prior = censored_rows(values), _prior(values, noisy)
    warps, fits = warps_of(values, censored), []
    trial_steps = STEPS_AFRESH if len(values) <= MOST_FOR_FULL_TRIAL else STEPS_ON_TRIAL
    for encoding in encodings:
        inputs = Inputs(encoding, points).known[~censored]
        fits.append(
            (
                *most_probable(prior.means(inputs.shape[1]), inputs, warps, prior, trial_steps),
                inputs,
                encoding,
            )
        )
    _, theta, inputs, encoding = min(fits, key=lambda fit: fit[0])
    if steps := STEPS_AFRESH - trial_steps:
        theta = most_probable(theta, inputs, warps, prior, steps)[1]
    return Hyperparameters(encoding, theta)


class Output:
    """Predicts at points of the unit box.

    Args:
        chosen: Hyperparameters, which may have been chosen for earlier values.
        points: A row for each value.
        values: The output.
        noisy: Whether they are known to be.
        steps: How far the hyperparameters are moved on, to suit these values.
    """

    def __init__(
        self, chosen: Hyperparameters, points: Floats, values: Floats, noisy: bool, steps: int
    ) -> None:
        self._inputs, theta, censored = Inputs(chosen.encoding, points), chosen.theta, censored_rows(values)
        if steps:
            theta = most_probable(
                theta, self._inputs.known[~censored], warps_of(values, censored), _prior(values, noisy), steps
            )[1]
        self.posterior = Posterior(theta, self._inputs.known, values, censored)

    def quantiles(self, points: Floats, scores: Floats) -> Floats:
        """A row of values for each of these standard normal scores, with a column for each point."""
        mean, deviation = self.posterior.predict(self._inputs(points))
        return self.posterior.values_at(mean + np.outer(scores, deviation))

    def median(self, points: Floats) -> Floats:
        return self.quantiles(points, np.zeros(1))[0]

    def margin(self, points: Floats) -> Floats:
        """By how many standard deviations a value is expected to be below 0."""
        mean, deviation = self.posterior.predict(self._inputs(points))
        return (self.posterior.warp.forward(0.0) - mean) / np.hypot(deviation, self.posterior.noise)

    def believe(self, point: Floats) -> None:
        self.posterior.believe(self._inputs(point[None])[0])
