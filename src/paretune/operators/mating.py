"""A mating holds all that chance has decided about one child, so that variation is a pure function of it."""

import numpy as np

PARENTS = ("first", "second", "third", "fourth")  # Only differential evolution needs the last two.
MATING = np.dtype(
    [
        ("child", np.uint32),
        *((parent, np.uint32) for parent in PARENTS),
        ("is_crossed", np.bool_),
        # Two siblings share this, with their parents exchanged. Each then gets what the other leaves.
        ("crossover_seed", np.uint64),
        ("mutation_seed", np.uint64),
    ],
    align=True,
)
