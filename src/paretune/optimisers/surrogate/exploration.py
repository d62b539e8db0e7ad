"""RVEA as the search on a surrogate, with PlatEMO's settings.

Points lie in the unit box. A column of values after the objectives is a constraint, met at or below 0.
"""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.variables import Variables
from paretune.operators.genotype import Genotype
from paretune.operators.selection import Selection
from paretune.optimisers.evolution.evaluator import new_evaluator
from paretune.optimisers.evolution.generations import evolve, new_generations, restart
from paretune.optimisers.rvea import Rvea

Predict = Callable[[Floats], Floats]
_PLATEMO = Rvea(real_crossover="unbounded_sbx", crossover_index=20, mutation=1)


class _Search:
    """The compiled RVEA for one shape of problem. Setting it up takes as long as a short search."""

    def __init__(self, variables: int, objectives: int, population: int, alpha: float, room: int) -> None:
        genotype = Genotype(Variables.box(0, 1, variables))
        rvea = _PLATEMO.model_copy(update={"alpha": alpha, "angle_weight": float(objectives)})
        parts = Selection(selection="random"), rvea, rvea.parts()[1]
        rows, questions = (genotype.new_rows(count, objectives) for count in (room + population, population))
        self._run = new_generations(rows, genotype, objectives, parts, population, population, False, 0)
        at, self._objectives, self._spent = genotype.violation_at, objectives, 0
        self._starts, self._questions = (
            (table[:, :variables], table[:, at + 1 : at + 1 + objectives], table[:, at])
            for table in (rows, questions)
        )
        self._callbacks = self._answer, lambda _: None
        self._evaluator = new_evaluator(questions, at, np.ones(objectives), *self._callbacks)

    def _fill(self, target: tuple[Floats, Floats, Floats], values: Floats) -> None:
        if values.shape[1] > self._objectives:
            target[1][: len(values)], target[2][: len(values)] = values[:, :-1], values[:, -1]
        else:
            target[1][: len(values)], target[2][: len(values)] = values, 0

    def _answer(self, count: int) -> None:
        rows = slice(self._spent, self._spent + count)
        self._children[rows], self._spent = self._questions[0][:count], rows.stop
        self._values[rows] = values = self._predict(self._children[rows])
        self._fill(self._questions, values)

    def explore(
        self, settings: "Exploration", predict: Predict, points: Floats, values: Floats, seed: int
    ) -> tuple[Floats, Floats]:
        self._children, self._values = (
            np.empty((settings.evaluations, one.shape[1])) for one in (points, values)
        )
        self._predict, self._spent, bounds = (
            predict,
            0,
            self._run.breeder.numbers.bounds[:, : points.shape[1]],
        )
        restart(self._run, seed)
        (bounds[0], bounds[1]), self._starts[0][: len(points)] = settings.box, points
        self._fill(self._starts, values)
        evolve(self._run, self._evaluator, len(points), True, settings.evaluations, 0.0)
        del self._predict  # It would keep the model alive.
        return self._children, self._values


@lru_cache(maxsize=16)
def _search(thread: int, *shape: Any) -> _Search:
    return _Search(*shape)


class Exploration(NamedTuple):
    """The settings of the search."""

    population: int
    evaluations: int
    alpha: float
    box: tuple[Floats | float, Floats | float] = (0.0, 1.0)  # the part of the unit box that is searched

    def explore(
        self, predict: Predict, points: Floats, values: Floats, objectives: int, seed: int
    ) -> tuple[Floats, Floats]:
        """Evolve from the given points, which may all be parents. Gives all children and their values."""
        room = 2 ** max(len(points), self.population).bit_length()
        shape = points.shape[1], objectives, self.population, float(self.alpha), room
        return _search(threading.get_ident(), *shape).explore(self, predict, points, values, seed)
