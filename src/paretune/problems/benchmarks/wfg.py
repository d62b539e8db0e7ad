"""The problems of Huband, Hingston, Barone and While (2006), with the names of their tables X and XI."""

import math

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.simd import DOUBLES

_OPTIMUM = 0.35
_ROUNDING = 1e-10


@step
def _unit(value: float) -> float:
    """Rounding must not carry a value past 0 or 1."""
    return 0.0 if -_ROUNDING <= value < 0 else 1.0 if 1 < value <= 1 + _ROUNDING else value


@step
def _s_linear(y: float) -> float:
    return _unit((_OPTIMUM - y) / _OPTIMUM if y <= _OPTIMUM else (y - _OPTIMUM) / (1 - _OPTIMUM))


@step
def _s_decept(y: float) -> float:
    aperture, deceptive, gap = 0.001, 0.05, abs(y - _OPTIMUM)
    if gap <= aperture:
        return gap / aperture
    room = _OPTIMUM if y < _OPTIMUM else 1 - _OPTIMUM
    return _unit(1 - (1 - deceptive) * (gap - aperture) / (room - aperture))


@step
def _s_multi(y: float, hill: float) -> float:
    gap = (_OPTIMUM - y) / (2 * (_OPTIMUM if y <= _OPTIMUM else 1 - _OPTIMUM))
    return _unit((1 + math.cos(122 * math.pi * (0.5 - gap)) + 4 * hill * gap * gap) / (hill + 2))


@step
def _b_flat(y: float) -> float:
    return _unit(0.8 - 0.8 * (0.75 - y) / 0.75 if y < 0.75 else 0.8 + 0.2 * max(y - 0.85, 0.0) / 0.15)


@step
def _b_param(y: float, others: float) -> float:
    middle = 0.98 / 49.98
    return y ** (0.02 + 49.98 * (middle - (1 - 2 * others) * (middle if others <= 0.5 else 1 - middle)))


@step
def _r_nonsep(y: Floats) -> float:
    total, half = 0.0, (len(y) + 1) // 2
    for one in range(len(y)):
        total += y[one]
        for other in range(one):
            total += 2 * abs(y[one] - y[other])
    return _unit(total / (half * (1 + 2 * len(y) - 2 * half)))


@step
def _reduced(number: int, y: Floats, start: int, end: int) -> float:
    if number == 6 or number == 9:
        return _r_nonsep(y[start:end])
    total = weights = 0.0
    for at in range(start, end):
        weight = at + 1.0 if number == 1 else 1.0
        total, weights = total + weight * y[at], weights + weight
    return _unit(total / weights)


@step
def _bias(number: int, y: Floats, k: int) -> None:
    """By the mean of the variables before each, or after it."""
    total = 0.0
    for seen in range(len(y)):
        at = seen if number == 8 else len(y) - 1 - seen
        value = y[at]
        if seen and (number == 9 or (at >= k) == (number == 8)):
            y[at] = _b_param(value, total / seen)
        total += value


@step
def _transform(number: int, y: Floats, k: int) -> int:
    """All but the last reduction. Returns how many variables are left."""
    if number >= 7:
        _bias(number, y, k)
    for at in range(len(y)):
        if number == 5 or (number == 9 and at < k):
            y[at] = _s_decept(y[at])
        elif number == 4 or number == 9:
            y[at] = _s_multi(y[at], 10.0 if number == 4 else 95.0)
        elif at >= k:
            y[at] = _s_linear(y[at])
        if number == 1:
            y[at] = (_b_flat(y[at]) if at >= k else y[at]) ** 0.02
    if number != 2 and number != 3:
        return len(y)
    for pair in range((len(y) - k) // 2):
        y[k + pair] = _r_nonsep(y[k + 2 * pair : k + 2 * pair + 2])
    return k + (len(y) - k) // 2


@step
def _shape(number: int, x: float) -> tuple[float, float]:
    """What a position multiplies the earlier objectives by, and its own."""
    if number == 3:
        return x, 1 - x
    sine, cosine = math.sin(x * math.pi / 2), math.cos(x * math.pi / 2)
    return (1 - cosine, 1 - sine) if number <= 2 else (sine, cosine)


@kernel(allocates=False)
def wfg(rows: Floats, which: Array, first: int, constants: Floats) -> int:
    number, size, positions, k = (
        int(constants[0]),
        int(constants[1]),
        int(constants[2]) - 1,
        int(constants[3]),
    )
    y, group = constants[DOUBLES : DOUBLES + size], k // positions
    for row in which:
        f, product = rows[row][first:], 1.0
        for at in range(size):
            y[at] = rows[row, at] / (2 * at + 2)
        distance = _reduced(number, y, k, _transform(number, y, k))
        for position in range(positions):
            x = _reduced(number, y, position * group, (position + 1) * group)
            x = distance * (x - 0.5) + 0.5 if number == 3 and position else x
            along, across = _shape(number, x)
            if number == 1 and not position:
                across = 1 - x + math.sin(10 * math.pi * x) / (10 * math.pi)
            elif number == 2 and not position:
                across = 1 - x * math.cos(5 * math.pi * x) ** 2
            f[positions - position] = distance + 2 * (positions - position + 1) * _unit(product * across)
            product *= along
        f[0] = distance + 2 * _unit(product)
    return len(which)
