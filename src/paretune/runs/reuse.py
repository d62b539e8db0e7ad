"""When a stored result may stand in for work. docs/store.md gives the rules."""

from typing import Literal

import numpy as np

from paretune.core.errors import JobError
from paretune.runs.task import Failure, Result, without_remarks

Reuse = bool | Literal["unchecked"] | None


class StaleError(JobError):
    """Stored results differ from what the code gives now."""

    def __init__(self, what: str, repeated: Result | Failure, aside: str = "") -> None:
        outcome = (
            f"failed: {repeated.message}\n" if isinstance(repeated, Failure) else "gave another result. "
        )
        super().__init__(
            f"The stored {what} was repeated as a check, "
            f"and {outcome}Something that decides it may have changed, "
            "such as a data file or a library. Add reuse=false to start afresh, "
            "or reuse=unchecked to go on with "
            f"what is stored, as for a solver that never repeats exactly.{aside}"
        )


def agree(stored: Result, repeated: Result | Failure) -> bool:
    """Whether they are the same but for rounding."""

    def same(one: np.ndarray, other: np.ndarray) -> bool:
        if one.shape != other.shape or one.dtype.kind != "f":
            return np.array_equal(one, other)
        return np.allclose(one, other, rtol=1e-12, atol=0, equal_nan=True)

    stored = without_remarks(stored)
    if isinstance(repeated, Failure) or stored.keys() - repeated.keys() or bool(stored) != bool(repeated):
        return False
    return all(same(stored[name], np.asarray(repeated[name])) for name in stored)
