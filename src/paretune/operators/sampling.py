"""Where a search starts."""

from typing import Annotated, Literal

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError
from paretune.core.settings import Settings, key
from paretune.core.variables import Variables

MOST_SOBOL_VARIABLES = 21_201


def latin_hypercube(count: int, variables: int, seed: int) -> Floats:
    """Points in the unit box with one in each of `count` slices of every variable.

    scipy's would cost each worker a second to import.
    """
    rng = np.random.default_rng(seed)
    slices = rng.permuted(np.tile(np.arange(count), (variables, 1)), axis=1).T
    return (slices + rng.random((count, variables))) / count


def sobol(count: int, variables: int, seed: int) -> Floats:
    """The first points of a scrambled Sobol sequence in the unit box."""
    from scipy.stats import qmc

    if variables > MOST_SOBOL_VARIABLES:
        raise InputError(f"sampling=sobol takes at most {MOST_SOBOL_VARIABLES:,} variables.")
    return qmc.Sobol(variables, rng=seed).random_base2((count - 1).bit_length())[:count]


def _random(count: int, variables: int, seed: int) -> Floats:
    return np.random.default_rng(seed).random((count, variables))


class Sampling(Settings):
    """How the first designs are drawn.

    Examples:
        >>> variables = Variables.of({"teeth": [1, 4]})
        >>> sorted(Sampling(sampling="latin_hypercube").sample(variables, 4, seed=1)[:, 0].tolist())
        [1.0, 2.0, 3.0, 4.0]
    """

    sampling: Annotated[
        Literal["random", "latin_hypercube", "sobol"], key("random, latin_hypercube or sobol")
    ] = "random"

    def sample(self, variables: Variables, count: int, seed: int) -> Floats:
        """Valid designs, one per row, that are spread evenly on each variable's own scale.

        Args:
            variables: Such as a problem's `variables`.
            count: How many designs.
            seed: The same one always gives the same designs.
        """
        draw = {"random": _random, "latin_hypercube": latin_hypercube, "sobol": sobol}[self.sampling]
        lower, upper = variables.search_lower, variables.search_upper
        return variables.from_search(lower + draw(count, len(variables), seed) * (upper - lower))
