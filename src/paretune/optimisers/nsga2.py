"""NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002)."""

from paretune.operators.selection import Selection
from paretune.operators.survival import Survival
from paretune.optimisers.evolution.evolutionary import Generational


class Nsga2(Generational):
    """NSGA-II, compiled: tournaments, and survival by rank and crowding distance."""

    def parts(self) -> tuple[Selection, Survival]:
        return Selection(selection="tournament"), Survival(survival="crowding")
