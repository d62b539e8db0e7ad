"""RVEA (Cheng, Jin, Olhofer and Sendhoff 2016)."""

from paretune.operators.selection import Selection
from paretune.operators.survival import AdaptFreq, Alpha, AngleWeight, Survival
from paretune.operators.variation import Crossover, CrossoverIndex
from paretune.optimisers.evolution.evolutionary import Generational


class Rvea(Generational):
    """RVEA, compiled: one survivor per reference vector, by angle-penalised distance."""

    crossover: Crossover = 1.0
    crossover_index: CrossoverIndex = 30.0
    alpha: Alpha = 2.0
    angle_weight: AngleWeight = None
    adapt_freq: AdaptFreq = 0.1

    def parts(self) -> tuple[Selection, Survival]:
        survival = Survival(
            survival="angle_penalty",
            alpha=self.alpha,
            angle_weight=self.angle_weight,
            adapt_freq=self.adapt_freq,
        )
        return Selection(selection="shuffle"), survival
