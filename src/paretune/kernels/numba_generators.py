"""Keeps the state of the two generators that a user's compiled code draws from in this thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import _helperlib


@contextmanager
def numba_generators_kept() -> Iterator[None]:
    helpers: Any = _helperlib
    pointers = helpers.rnd_get_py_state_ptr(), helpers.rnd_get_np_state_ptr()
    states = [helpers.rnd_get_state(pointer) for pointer in pointers]
    try:
        yield
    finally:
        for pointer, state in zip(pointers, states, strict=True):
            helpers.rnd_set_state(pointer, state)
