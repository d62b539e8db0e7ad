"""Which genes of a child mutate."""

from paretune.core.arrays import Array
from paretune.kernels.compiled import step
from paretune.kernels.rng import random_lanes, uniform_lanes
from paretune.kernels.simd import DOUBLES, less_bits

Rate = tuple[float, float]  # the probability that a child mutates at all, and that a gene then does
GENES_AT_ONCE = 56


@step
def mutated_genes(state: Array, rate: Rate, left: int) -> int:
    """A bit for each of the next GENES_AT_ONCE genes, of which there are `left`."""
    count, bits = min(left, GENES_AT_ONCE), 0
    for start in range(0, count, DOUBLES):
        bits |= less_bits(uniform_lanes(random_lanes(state)), rate[1]) << start
    return bits & ((1 << count) - 1)
