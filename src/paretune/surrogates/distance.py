"""The distance that settles every doubt: float64, by direct subtraction."""

from paretune.base.arrays import Floats
from paretune.base.compiled import step


@step
def squared_distance(first: Floats, second: Floats) -> float:
    a = b = c = d = 0.0  # Four sums keep the adders busy, and their order is the same on every machine.
    whole = len(first) // 4
    for block in range(whole):
        a += (first[4 * block] - second[4 * block]) ** 2
        b += (first[4 * block + 1] - second[4 * block + 1]) ** 2
        c += (first[4 * block + 2] - second[4 * block + 2]) ** 2
        d += (first[4 * block + 3] - second[4 * block + 3]) ** 2
    for variable in range(4 * whole, len(first)):
        a += (first[variable] - second[variable]) ** 2
    return (a + c) + (b + d)
