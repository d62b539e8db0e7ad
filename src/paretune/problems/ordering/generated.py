"""Random systems of any size, with the proportions of the published ones."""

import numpy as np

from paretune.core.errors import InputError
from paretune.problems.ordering.system import MOST_UNITS, System

_USES_PER_UNIT = 4
_UPWARD_SHARE = 0.15  # of uses; only these close cycles
_REACH = 20  # the mean distance from a unit to what it uses
_INHERITING_SHARE = 0.5
_MEAN_WEIGHTS = np.array([6.0, 2.0, 0.7, 0.9])


def generate_system(size: int, seed: int) -> System:
    """A layered system: units inherit from lower ones, and mostly use nearby lower ones."""
    if not 2 <= size <= MOST_UNITS:
        raise InputError(f"size={size} is not valid: a system has from 2 to {MOST_UNITS} units.")
    random, uses = np.random.default_rng(seed), size * _USES_PER_UNIT
    users = random.integers(size, size=uses)
    direction = np.where(random.random(uses) < _UPWARD_SHARE, 1, -1)
    used = np.abs(users + direction * random.geometric(1 / _REACH, uses)) % size
    heirs = 1 + np.flatnonzero(random.random(size - 1) < _INHERITING_SHARE)
    bases = random.integers(heirs)

    number = random.permutation(size)  # so that the numbers do not give the layers away
    soft = list(map(tuple, number[np.column_stack([users, used])[users != used]].tolist()))
    hard = list(map(tuple, number[np.column_stack([heirs, bases])].tolist()))
    weights = random.geometric(1 / (1 + _MEAN_WEIGHTS), (len(soft), len(_MEAN_WEIGHTS))) - 1
    return System.of(
        [f"Unit{unit + 1}" for unit in range(size)],
        dict.fromkeys(soft, "Us") | dict.fromkeys(hard, "I"),
        dict(zip(soft, weights.tolist(), strict=True)),
    )
