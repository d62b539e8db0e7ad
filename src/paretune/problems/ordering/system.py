"""A software system: units, and the dependencies between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np

from paretune.core.arrays import Array
from paretune.core.errors import InputError

COSTS = ("attributes", "methods", "return_types", "parameter_types")
HARD_KINDS = ("I", "It", "Ag")  # inheritance, inter-type declaration, aggregation
SOFT_KINDS = ("Us", "As", "Ad")  # use, association, advice
MOST_UNITS = 50_000
MOST_WEIGHT = 2**31 - 1  # of one cost, summed over the system

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class System:
    """Units count from 0. Each of the arrays has one row per dependency."""

    names: tuple[str, ...]
    edges: Array  # the unit that depends, and its target
    kinds: Array
    weights: Array  # one column for each of COSTS

    @classmethod
    def of(
        cls, names: Sequence[str], kinds: Mapping[Pair, str], weights: Mapping[Pair, Sequence[int]]
    ) -> "System":
        """Build a system, and check that it has a valid order. Weights with no dependency are dropped."""
        if not 2 <= len(names) <= MOST_UNITS:
            raise InputError(f"A system needs from 2 to {MOST_UNITS} units, not {len(names)}.")
        pairs, free = sorted(kinds), [0] * len(COSTS)
        system = cls(
            tuple(names),
            np.array(pairs, np.int64).reshape(-1, 2),
            np.array([kinds[pair] for pair in pairs], "U2"),
            np.array([weights.get(pair, free) for pair in pairs], np.int64).reshape(-1, len(COSTS)),
        )
        if system.weights.sum(axis=0).max() > MOST_WEIGHT:
            raise InputError(f"The weights of one cost may add up to {MOST_WEIGHT} at most.")
        system.depths()
        return system

    @property
    def size(self) -> int:
        return len(self.names)

    @property
    def hard(self) -> Array:
        """Which dependencies cannot be stubbed."""
        return np.isin(self.kinds, HARD_KINDS)

    def costly(self, objectives: int) -> Array:
        """Which dependencies can need a stub that adds to one of the first `objectives` costs."""
        return ~self.hard & self.weights[:, :objectives].any(axis=1) & (self.edges[:, 0] != self.edges[:, 1])

    def depths(self) -> Array:
        """For each unit, the length of the longest chain of hard dependencies that starts there."""
        needs: dict[int, list[int]] = {}
        for unit, target in self.edges[self.hard].tolist():
            needs.setdefault(unit, []).append(target)
        depths = [0] * self.size
        try:
            for unit in TopologicalSorter(needs).static_order():
                depths[unit] = max((depths[target] + 1 for target in needs.get(unit, ())), default=0)
        except CycleError as error:
            cycle = " -> ".join(self._label(unit) for unit in reversed(error.args[1]))
            raise InputError(
                f"The hard dependencies {cycle} form a cycle, so no order is valid. "
                f"Remove one, or give it a kind that can be stubbed: {', '.join(SOFT_KINDS)}."
            ) from None
        return np.array(depths)

    def _label(self, unit: int) -> str:
        number = str(unit + 1)
        return number if self.names[unit] == number else f"{number} ({self.names[unit]})"
