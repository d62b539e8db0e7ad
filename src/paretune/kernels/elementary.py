"""Powers and sines of eight doubles at once, from series. The C library takes them one at a time."""

import math
from typing import Any

import numpy as np
from numba import uint64

from paretune.kernels.compiled import step
from paretune.kernels.simd import broadcast
from paretune.kernels.simd_maths import minimum, multiply_add, reinterpret, rint


def _series(logarithm_terms: int, exponential_terms: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Taylor coefficients, the highest first, of log2((1 + s) / (1 - s)) / s in s², and of 2^r in r."""
    return (
        tuple(2 / math.log(2) / (2 * n + 1) for n in reversed(range(logarithm_terms))),
        tuple(math.log(2) ** n / math.factorial(n) for n in reversed(range(exponential_terms))),
    )


ROUGH, PRECISE = _series(4, 7), _series(10, 14)  # to about 7 and 15 digits
_SINE = tuple((-1) ** n * math.tau ** (2 * n + 1) / math.factorial(2 * n + 1) for n in reversed(range(11)))
_MANTISSA = np.uint64(52)
_BITS_OF_ONE, _BITS_OF_ROOT, _BITS_OF_2_TO_52 = np.array([1, math.sqrt(0.5), 2.0**52]).view(np.uint64)
_BIASED = 2.0**52 + 1023  # Added to a number, it leaves that number's biased exponent in the low bits.


@step
def _polynomial(x: Any, coefficients: tuple[float, ...]) -> Any:
    value = broadcast(coefficients[0])
    for coefficient in coefficients[1:]:
        value = multiply_add(value, x, coefficient)
    return value


@step
def power(base: Any, exponent: Any, series: tuple) -> Any:
    """For a finite base from 0, which counts as 2^-1023. The result stays within 2^±1000."""
    biased = (reinterpret(base) + (_BITS_OF_ONE - _BITS_OF_ROOT)) >> _MANTISSA
    mantissa = reinterpret(reinterpret(base) + _BITS_OF_ONE - (biased << _MANTISSA))  # from √½ to √2
    s = (mantissa - 1.0) / (mantissa + 1.0)
    logarithm = multiply_add(
        s, _polynomial(s * s, series[0]), reinterpret(biased ^ _BITS_OF_2_TO_52) - _BIASED
    )
    scaled = max(minimum(logarithm * exponent, 1000.0), -1000.0)
    shifted = scaled + _BIASED
    return _polynomial(scaled - (shifted - _BIASED), series[1]) * reinterpret(
        reinterpret(shifted) << uint64(52)
    )


@step
def sin_turns(turns: Any) -> Any:
    """sin(2π turns)."""
    rest = turns - rint(turns)
    folded = max(minimum(rest, 0.5 - rest), -0.5 - rest)
    return folded * _polynomial(folded * folded, _SINE)


@step
def cos_turns(turns: Any) -> Any:
    return sin_turns(0.25 - (turns - rint(turns)))
