"""Our problems and variation settings in pymoo's terms."""

import copy
import inspect
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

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
from paretune.optimisers.meter import Meter
from paretune.problems.problem import Problem, RealProblem

Config.warnings["not_compiled"] = False
_WORSE_THAN_ANY = 1e12  # until an evaluation has succeeded
Signature = Mapping[str, inspect.Parameter]
VARIATION = {
    "crossover": ("crossover", "prob"),
    "mutation": ("mutation", "prob"),
    "crossover_index": ("crossover", "eta"),
    "mutation_index": ("mutation", "eta"),
}


class MeteredProblem(PymooBase):
    """pymoo's algorithms break on NaN and infinity, so a failed point becomes worse than all before it."""

    def __init__(self, meter: Meter) -> None:
        problem, self.meter = meter.problem, meter
        if isinstance(problem, RealProblem):
            shape = {"n_ieq_constr": int(problem.constrained), "xl": problem.lower, "xu": problem.upper}
            super().__init__(len(problem.lower), problem.objectives, **shape)
        else:
            super().__init__(problem.size, problem.objectives, xl=0, xu=problem.size - 1, vtype=int)
        self._best, self._worst = np.full((2, problem.objectives + 1), [[np.inf], [-np.inf]])

    def _evaluate(self, points: Array, out: dict[str, Any], *_: Any, **__: Any) -> None:
        first, second = self.meter.evaluate(points)
        values = np.column_stack([second, np.zeros(len(points))] if self.vtype is int else [first, second])
        succeeded = np.isfinite(values).all(axis=1, keepdims=True)
        self._best = np.minimum(self._best, values.min(axis=0, where=succeeded, initial=np.inf))
        self._worst = np.maximum(self._worst, values.max(axis=0, where=succeeded, initial=-np.inf))
        if not succeeded.all():
            spans = np.where(self._worst > self._best, self._worst - self._best, 1)
            if not np.isfinite(self._worst).all():
                spans = spans * _WORSE_THAN_ANY
            # Some algorithms divide by the range of their population, or by the distance between members.
            apart = 1 + 1e-3 * np.random.default_rng(self.meter.asked).random(values.shape)
            values = np.where(succeeded, values, np.nan_to_num(self._worst, neginf=0) + spans * apart)
        out["F"] = values[:, :-1]
        if self.n_ieq_constr:
            out["G"] = values[:, -1]


class _RepairOrders(Repair):
    def _do(self, problem: MeteredProblem, orders: Array, **_: Any) -> Array:
        return problem.meter.problem.evaluate(orders)[0]


def set_up(algorithm: Any, problem: MeteredProblem, seed: int) -> None:
    termination = ("n_eval", problem.meter.budget)
    if any(cls.__name__ == "RVEA" for cls in type(algorithm).__mro__):  # Its own count is a generation short.
        after_first = max(problem.meter.budget - algorithm.pop_size, 0)
        termination = ("n_gen", 1 + math.ceil(after_first / algorithm.n_offsprings))
    algorithm.setup(problem, termination=termination, seed=seed)


@contextmanager
def seeded_ties(seed: int) -> Iterator[None]:
    """Some of pymoo's operators break ties with a generator of their own, which they leave unseeded."""
    usual, ties = np.random.default_rng, np.random.default_rng([seed, 1])
    with patch.object(np.random, "default_rng", lambda seed=None: ties if seed is None else usual(seed)):
        yield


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
