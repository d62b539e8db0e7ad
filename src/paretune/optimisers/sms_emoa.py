"""SMS-EMOA (Beume, Naujoks and Emmerich 2007)."""

from paretune.operators.selection import Selection
from paretune.operators.survival import ReferenceOffset, Survival
from paretune.optimisers.evolution.evolutionary import Generational


class SmsEmoa(Generational):
    """SMS-EMOA, compiled: survival by rank, and then by hypervolume contribution."""

    reference_offset: ReferenceOffset = 10.0

    def parts(self) -> tuple[Selection, Survival]:
        survival = Survival(survival="hypervolume", reference_offset=self.reference_offset)
        return Selection(selection="tournament"), survival
