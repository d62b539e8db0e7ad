"""Problems that compiled code evaluates without Python."""

from typing import Any, NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.kernels.linking import Link, link


class Native(NamedTuple):
    """A kernel `(rows, which, first, constants)` that evaluates the listed rows of a table.

    A row starts with the genes, padded with zeros to whole vectors. The kernel writes its objectives and
    constraints from the column `first` on. It stops at a row that it cannot do, and says how many it did.
    """

    link: Link
    constants: Floats  # and scratch, so they serve one run
    kernel: Any


def native(kernel: Any, constants: Any = ()) -> Native:
    constants = np.array(constants, float)
    return Native(link(kernel, np.empty((2, 2)), np.arange(2), 0, constants), constants, kernel)
