"""Our problems and variation settings in pymoo's terms."""

import copy
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pymoo.config import Config
from pymoo.core.problem import Problem as PymooBase
from pymoo.core.repair import Repair
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.rnd import PermutationRandomSampling

from paretune.base.arrays import Array
from paretune.problems.problem import Front, Problem, RealProblem

Config.warnings["not_compiled"] = False
Signature = Mapping[str, inspect.Parameter]
VARIATION = {
    "crossover": ("crossover", "prob"),
    "mutation": ("mutation", "prob"),
    "crossover_index": ("crossover", "eta"),
    "mutation_index": ("mutation", "eta"),
}


class _Reals(PymooBase):
    def __init__(self, problem: RealProblem) -> None:
        constraints = int(problem.constrained)
        super().__init__(
            len(problem.lower), problem.objectives, constraints, xl=problem.lower, xu=problem.upper
        )
        self.ours = problem

    def _evaluate(self, points: Array, out: dict[str, Any], *_: Any, **__: Any) -> None:
        objectives, violation = self.ours.evaluate(points)
        out["F"] = np.where(np.isnan(objectives), np.inf, objectives)
        if self.n_ieq_constr:
            out["G"] = violation


class _Orders(PymooBase):
    def __init__(self, problem: Any) -> None:
        super().__init__(problem.size, problem.objectives, xl=0, xu=problem.size - 1, vtype=int)
        self.ours = problem

    def _evaluate(self, orders: Array, out: dict[str, Any], *_: Any, **__: Any) -> None:
        out["F"] = self.ours.evaluate(orders)[1]


class _RepairOrders(Repair):
    def _do(self, problem: _Orders, orders: Array, **_: Any) -> Array:
        return problem.ours.evaluate(orders)[0]


def as_pymoo_problem(problem: Problem) -> PymooBase:
    if hasattr(problem, "original") and not problem.maximised:
        return problem.original
    return _Reals(problem) if isinstance(problem, RealProblem) else _Orders(problem)


def own_variation(signature: Signature) -> dict[str, float]:
    """The settings of an algorithm's default operators, under our keys."""
    found = {
        key: getattr(signature[role].default, setting, None)
        for key, (role, setting) in VARIATION.items()
        if role in signature
    }
    values = {key: getattr(value, "value", value) for key, value in found.items()}
    return {key: float(value) for key, value in values.items() if isinstance(value, int | float)}


def operators(problem: Problem, signature: Signature, variation: Mapping[str, float]) -> dict[str, Any]:
    """Constructor arguments for an algorithm. What `variation` leaves out stays the algorithm's own."""
    chosen: dict[str, Any] = {}
    if not isinstance(problem, RealProblem):
        chosen = {"sampling": PermutationRandomSampling(), "repair": _RepairOrders()}
        chosen |= {"crossover": OrderCrossover(), "mutation": InversionMutation()}
        variation = own_variation(signature) | dict(variation)
    for key, value in variation.items():
        role, setting = VARIATION[key]
        own = signature[role].default if role in signature else None
        usual = SBX() if role == "crossover" else PM()
        setattr(
            chosen.setdefault(role, copy.deepcopy(own) if hasattr(own, "prob") else usual), setting, value
        )
    return chosen


def population_front(members: Sequence[Any]) -> Front:
    objectives, solutions, violation = (np.array([m.get(key) for m in members]) for key in ("F", "X", "CV"))
    return Front.of(objectives, solutions, violation[:, 0])
