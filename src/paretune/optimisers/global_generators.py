"""The random generators that a user's code may draw from without being given one."""

import random
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if "numba" in sys.modules:
        from paretune.kernels.rng import seed_numba

        seed_numba(seed)


@contextmanager
def global_generators_kept() -> Iterator[None]:
    """Whatever is drawn in here is drawn again afterwards."""
    kept: AbstractContextManager[None] = nullcontext()
    if "numba" in sys.modules:
        from paretune.kernels.numba_generators import numba_generators_kept

        kept = numba_generators_kept()
    ties = np.random.default_rng().bit_generator  # During a run of pymoo, this one is shared.
    states = random.getstate(), np.random.get_state(), ties.state  # noqa: NPY002
    try:
        with kept:
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002
        ties.state = states[2]
