"""RVEA as the search on a surrogate, with PlatEMO's settings.

Points lie in the unit box. A column of values after the objectives is a constraint, met at or below 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.variables import Variables
from paretune.operators.genotype import Genotype
from paretune.operators.selection import Selection
from paretune.optimisers.evolution.evaluator import new_evaluator
from paretune.optimisers.evolution.generations import evolve, new_generations
from paretune.optimisers.rvea import Rvea

_PLATEMO = Rvea(real_crossover="unbounded_sbx", crossover_index=20, mutation=1)


def _go_on(_: int) -> None:
    pass


class Exploration(NamedTuple):
    """The settings of the search."""

    population: int
    evaluations: int
    alpha: float
    box: tuple[Floats | float, Floats | float] = (0.0, 1.0)  # the part of the unit box that is searched

    def explore(
        self, predict: Callable[[Floats], Floats], points: Floats, values: Floats, objectives: int, seed: int
    ) -> tuple[Floats, Floats]:
        """Evolve from the given points, which may all be parents. Gives all children and their values."""
        (known, size), rvea = (
            points.shape,
            _PLATEMO.model_copy(update={"alpha": float(self.alpha), "angle_weight": float(objectives)}),
        )
        genotype = Genotype(Variables.box(*self.box, size))
        at, is_constrained = genotype.violation_at, values.shape[1] > objectives
        rows = genotype.new_rows(max(known, self.population) + self.population, objectives)
        questions, children, predictions = genotype.new_rows(self.population, objectives), [], []

        def fill(target: Floats, given: Floats) -> None:
            target[:, at + 1 : at + 1 + objectives] = given[:, :objectives]
            if is_constrained:
                target[:, at] = given[:, objectives]

        def answer(count: int) -> None:
            children.append(questions[:count, :size].copy())
            predictions.append(predict(children[-1]))
            fill(questions[:count], predictions[-1])

        rows[:known, :size] = points
        fill(rows[:known], values)
        parts = Selection(selection="random"), rvea, rvea.parts()[1]
        run = new_generations(
            rows, genotype, objectives, parts, self.population, self.population, False, seed
        )
        evolve(
            run,
            new_evaluator(questions, at, np.ones(objectives), answer, _go_on),
            known,
            True,
            self.evaluations,
            0.0,
        )
        return np.concatenate(children), np.concatenate(predictions)
