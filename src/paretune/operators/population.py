"""The individuals that selection and survival work on."""

from typing import Any, NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError

MOST_MEMBERS = 10_000
BEST_FITNESS = -(2.0**20)
LARGEST = 1e150  # Objectives count only up to this size, so that a penalty of 1e308 can still be squared.


class Population(NamedTuple):
    """Survival reorders `members`, and no row is ever moved.

    Less `fitness` is better. It is below 0 for a feasible member, and is the violation of any other.
    """

    rows: Floats
    members: Array  # the rows of the survivors, then those of their children, and then the free ones
    fitness: Floats  # of each row
    violation_at: int  # The objectives follow this column. A failed individual has infinity in it.
    objectives: int


def new_population(rows: Floats, violation_at: int, objectives: int) -> Population:
    return Population(rows, np.arange(len(rows)), np.zeros(len(rows)), violation_at, objectives)


def population_of(objectives: Any, violations: Any = None) -> Population:
    """Individuals without genes, from a user's arrays."""
    try:
        objectives = np.array(objectives, float)
        rows = np.column_stack(
            [np.broadcast_to(0 if violations is None else violations, len(objectives)), objectives]
        )
    except (TypeError, ValueError):
        rows = np.empty((0, 0))
    if not (0 < len(rows) <= 2 * MOST_MEMBERS and rows.shape[1] > 2):
        raise InputError(
            f"objectives must be 1 to {2 * MOST_MEMBERS:,} rows of two or more numbers, "
            "and any violations one number per row."
        )
    rows[:, 0] = np.where(np.isfinite(rows).all(axis=1), rows[:, 0].clip(min=0), np.inf)
    return new_population(np.ascontiguousarray(rows), 0, rows.shape[1] - 1)
