"""NSGA-III (Deb and Jain 2014)."""

from paretune.operators.selection import Selection
from paretune.operators.survival import Survival
from paretune.operators.variation import Crossover, CrossoverIndex
from paretune.optimisers.evolution.evolutionary import Generational


class Nsga3(Generational):
    """NSGA-III, compiled: survival by rank, and then along reference directions."""

    crossover: Crossover = 1.0
    crossover_index: CrossoverIndex = 30.0

    def parts(self) -> tuple[Selection, Survival]:
        return Selection(selection="feasibility"), Survival(survival="directions")
