"""Any assembly of the parts of the other evolutionary algorithms."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.operators.selection import Selection
from paretune.operators.survival import Survival
from paretune.optimisers.decomposition.decomposing import Decomposing
from paretune.optimisers.evolution.evolutionary import Generational
from paretune.optimisers.evolution.wording import in_words
from paretune.optimisers.loop import Loop


class Moea(Generational, Decomposing, Selection, Survival):
    """Any assembly of the compiled parts, so that `tune` designs an algorithm. By default it is NSGA-II."""

    survival: Annotated[
        Literal[
            "crowding", "pruning", "nearest", "directions", "angle_penalty", "hypervolume", "decomposition"
        ],
        key("crowding, pruning, nearest, directions, angle_penalty, hypervolume or decomposition"),
    ] = "crowding"  # type: ignore[assignment]

    def parts(self) -> tuple[Selection, Survival]:
        return self, self

    def own_defaults(self) -> dict[str, Any]:
        usual = 1 if self.survival == "decomposition" else self.population
        return super().own_defaults() | {"n_offsprings": self.n_offsprings or usual}

    def design(self, problems: Sequence[Problem]) -> str:
        return in_words(self.own_defaults(), self.inert_on_all(problems))

    def drive(self, loop: Loop, seed: int) -> Front:
        return (
            self.solve_subproblems(loop, seed)
            if self.survival == "decomposition"
            else super().drive(loop, seed)
        )
