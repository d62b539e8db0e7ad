"""The operators that a pymoo algorithm gets for a problem's variables, with our variation settings."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.repair import Repair
from pymoo.core.sampling import Sampling
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.rnd import PermutationRandomSampling

from paretune.core.arrays import Array, Floats
from paretune.core.variables import Variables
from paretune.operators import sampling
from paretune.operators.variation import Variation

Signature = Mapping[str, inspect.Parameter]
VARIATION = {
    "crossover": ("crossover", "prob"),
    "mutation": ("mutation", "prob"),
    "crossover_index": ("crossover", "eta"),
    "mutation_index": ("mutation", "eta"),
}


def _varied(problem: Any, genes: Array, parents: Array, random_state: Any, **keys: float) -> Floats:
    variation = Variation(**{"order_crossover": "ox", "order_mutation": "insertion", **keys})  # type: ignore[arg-type]
    return variation.varied_genes(problem.genotype, genes, parents, random_state.integers(2**63))


class _MixedSampling(Sampling):
    def _do(self, problem: Any, count: int, *_: Any, random_state: Any, **__: Any) -> Floats:
        designs = sampling.Sampling().sample(problem.ours.variables, count, random_state.integers(2**63))
        return problem.genotype.genes(designs)


class _MixedCrossover(Crossover):
    eta = 15.0

    def _do(self, problem: Any, parents: Floats, *_: Any, random_state: Any, **__: Any) -> Floats:
        rows = np.arange(parents.shape[0] * parents.shape[1]).reshape(parents.shape[:2])
        pairs = np.column_stack([own[: self.n_offsprings].ravel() for own in (rows, rows[::-1])])
        keys = {"crossover": 1, "mutation": 0, "crossover_index": self.eta}
        children = _varied(problem, np.concatenate(parents), pairs, random_state, **keys)
        return children.reshape(self.n_offsprings, -1, problem.n_var)


class _MixedMutation(Mutation):
    eta = 20.0

    def _do(self, problem: Any, genes: Floats, *_: Any, random_state: Any, **__: Any) -> Floats:
        own = np.arange(len(genes))[:, None]
        return _varied(problem, genes, own, random_state, crossover=0, mutation=1, mutation_index=self.eta)


class _RepairOrders(Repair):
    def _do(self, problem: Any, orders: Array, **_: Any) -> Array:
        return problem.ours.repaired(orders).astype(np.int64)


def own_variation(signature: Signature) -> dict[str, float]:
    """The settings of an algorithm's default operators, under our keys."""
    found = {
        key: getattr(signature[role].default, setting, None)
        for key, (role, setting) in VARIATION.items()
        if role in signature
    }
    values = {key: getattr(value, "value", value) for key, value in found.items()}
    return {key: float(value) for key, value in values.items() if isinstance(value, int | float)}


def operators(variables: Variables, signature: Signature, variation: Mapping[str, float]) -> dict[str, Any]:
    """Constructor arguments for an algorithm. What `variation` leaves out stays the algorithm's own."""
    chosen: dict[str, Any] = {}
    if variables.permutations and len(variables.named) == 1:
        chosen = {"sampling": PermutationRandomSampling(), "repair": _RepairOrders()}
        chosen |= {"crossover": OrderCrossover(), "mutation": InversionMutation()}
    elif (variables.types != "real").any():
        children = getattr(getattr(signature.get("crossover"), "default", None), "n_offsprings", 2)
        chosen = {
            "sampling": _MixedSampling(),
            "crossover": _MixedCrossover(2, children),
            "mutation": _MixedMutation(),
        }
    for key, value in ((own_variation(signature) if chosen else {}) | dict(variation)).items():
        role, setting = VARIATION[key]
        own = signature[role].default if role in signature else None
        usual = SBX() if role == "crossover" else PM()
        setattr(
            chosen.setdefault(role, copy.deepcopy(own) if hasattr(own, "prob") else usual), setting, value
        )
    return chosen
