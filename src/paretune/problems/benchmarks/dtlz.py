"""The problems of Deb, Thiele, Laumanns and Zitzler (2005)."""

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.elementary import sin_turns
from paretune.kernels.simd import DOUBLES, load_at, store_at
from paretune.kernels.simd_maths import counting_from, if_less
from paretune.problems.benchmarks.distance import DTLZ_RASTRIGIN, LINEAR, SPHERE, TENTH_ROOT, distance_sum

SCRATCH = 64  # numbers after the first eight constants: two for each position variable


@step
def _fill_factors(
    number: int, x: Floats, positions: int, g: float, alpha: float, along: Floats, across: Floats
) -> None:
    """A position multiplies one objective by `across`, and all before it by `along`."""
    for position in range(positions if number == 4 else 0):
        along[position] = x[position] ** alpha
    for start in range(0, positions, DOUBLES):
        angles = load_at(along if number == 4 else x, start)  # in right angles
        if number == 5 or number == 6:
            angles = if_less(counting_from(float(start)), 0.5, angles, (angles * (2 * g) + 1.0) / (2 + 2 * g))
        if number == 1:
            store_at(along, start, angles)
            store_at(across, start, 1.0 - angles)
        elif number == 7:
            store_at(across, start, angles * (sin_turns(angles * 1.5) + 1.0))
        else:
            store_at(along, start, sin_turns((1.0 - angles) * 0.25))
            store_at(across, start, sin_turns(angles * 0.25))


@kernel(allocates=False)
def dtlz(rows: Floats, which: Array, first: int, constants: Floats) -> int:
    number, size, positions = int(constants[0]), int(constants[1]), int(constants[2]) - 1
    along, across = constants[DOUBLES:], constants[DOUBLES + SCRATCH // 2 :]
    is_multimodal = number == 1 or number == 3
    term = (
        DTLZ_RASTRIGIN if is_multimodal else TENTH_ROOT if number == 6 else LINEAR if number == 7 else SPHERE
    )
    for row in which:
        x, f = rows[row], rows[row][first:]
        g = distance_sum(term, x, positions, size)
        g = 100 * (size - positions + g) if is_multimodal else g
        _fill_factors(number, x, positions, g, constants[3], along, across)
        if number == 7:
            f[positions] = (2 + 9 * g / (size - positions)) * (positions + 1)
            for position in range(positions):
                f[position], f[positions] = x[position], f[positions] - across[position]
        else:
            radius = (1 + g) / 2 if number == 1 else 1 + g
            for position in range(positions):
                f[positions - position], radius = radius * across[position], radius * along[position]
            f[0] = radius
    return len(which)
