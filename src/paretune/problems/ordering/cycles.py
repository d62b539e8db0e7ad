"""Which dependencies lie on cycles."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from paretune.core.arrays import Array


def adjacency(size: int, edges: Array) -> csr_array:
    return csr_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), (size, size))


def strong_components(size: int, edges: Array) -> Array:
    """A label for each edge that lies on a cycle, shared within its strong component, and -1 for the rest."""
    labels = connected_components(adjacency(size, edges), connection="strong")[1][edges]
    return np.where(labels[:, 0] == labels[:, 1], labels[:, 0], -1)
