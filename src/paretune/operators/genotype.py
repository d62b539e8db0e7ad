"""How designs are laid out for the operators.

Genes are a design's columns on their search scales, sorted into reals, whole numbers, categories and
permutations. An individual is one row of a table: its genes, padded to whole vectors, then its violation,
its objectives, and perhaps its constraints.
"""

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.variables import Variables
from paretune.kernels.compiled import step
from paretune.kernels.simd import DOUBLES, aligned, load_at, padded, store_at

_REAL, _LOG_WHOLE, _WHOLE, _CATEGORY, _PERMUTATION = range(5)
_GROUPS = {"real": _REAL, "integer": _WHOLE, "ordinal": _WHOLE, "categorical": _CATEGORY, "binary": _CATEGORY}


class Genotype:
    """The map between designs and genes.

    Attributes:
        columns: The gene behind each column of a design.
        reals, logarithms, numbers, outside_permutations: Where the reals end, the logarithms of whole
            numbers, the other whole numbers, and the categories.
        orders: Where each permutation starts, and then where the last ends.
        violation_at: The column after the genes and their padding.
    """

    def __init__(self, variables: Variables) -> None:
        self.variables, self.size, self.violation_at = variables, len(variables), padded(len(variables))
        groups = np.array([_GROUPS.get(kind, _PERMUTATION) for kind in variables.types.tolist()])
        groups[variables.is_log & (groups == _WHOLE)] = _LOG_WHOLE
        self._order = np.argsort(groups, kind="stable")
        self.columns = np.argsort(self._order)
        ends = np.bincount(groups, minlength=5).cumsum().tolist()
        self.reals, self.logarithms, self.numbers, self.outside_permutations = ends[:_PERMUTATION]
        sizes = [columns.stop - columns.start for columns in variables.permutations]
        self.orders = np.cumsum([self.outside_permutations, *sizes])
        self.lower, self.upper = variables.search_lower[self._order], variables.search_upper[self._order]

    def designs(self, genes: Floats) -> Floats:
        """From rows that start with the genes."""
        if self.variables.are_plain:
            return genes[:, : self.size]
        return self.variables.from_search(genes[:, self.columns])

    def genes(self, designs: Floats) -> Floats:
        return self.variables.to_search(designs)[:, self._order]

    def new_rows(self, count: int, values: int = 0) -> Floats:
        """A table of individuals, with room for so many objectives and constraints."""
        return aligned((count, self.violation_at + padded(1 + values)), np.float64)


@step
def copy_row(source: Floats, target: Floats) -> None:
    for start in range(0, len(source), DOUBLES):
        store_at(target, start, load_at(source, start))
