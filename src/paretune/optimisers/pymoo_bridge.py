"""Our problems and our loop in pymoo's terms."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np
from pymoo.config import Config
from pymoo.core.problem import Problem as PymooBase

from paretune.core.arrays import Array, Floats
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.operators.genotype import Genotype
from paretune.optimisers.loop import Search

Config.warnings["not_compiled"] = False
_WORSE_THAN_ANY = 1e12  # until an evaluation has succeeded


class _Bridge(PymooBase):
    """pymoo's algorithms break on NaN and infinity, so a failed point becomes worse than all before it."""

    def __init__(self, problem: Problem) -> None:
        self.ours, self.genotype = problem, Genotype(problem.variables)
        bounds = {"xl": self.genotype.lower, "xu": self.genotype.upper}
        super().__init__(
            len(problem.variables), problem.objectives, int(bool(problem.constraint_names)), **bounds
        )
        self.told: tuple[Array, Evaluation] | None = None  # genes whose values the loop has given
        self._best, self._worst = np.full((2, problem.objectives + 1), [[np.inf], [-np.inf]])
        self._rng = np.random.default_rng(0)

    def designs(self, genes: Array) -> Floats:
        return self.genotype.designs(np.array(genes, np.float64, ndmin=2))

    def _evaluate(self, genes: Array, out: dict[str, Any], *_: Any, **__: Any) -> None:
        told, self.told = self.told, None
        is_told = told is not None and np.array_equal(told[0], genes)
        evaluation = told[1] if told and is_told else self.ours.evaluate_batch(self.designs(genes))
        values, succeeded = (
            np.column_stack([evaluation.F, evaluation.violation]),
            evaluation.succeeded[:, None],
        )
        self._best = np.minimum(self._best, values.min(axis=0, where=succeeded, initial=np.inf))
        self._worst = np.maximum(self._worst, values.max(axis=0, where=succeeded, initial=-np.inf))
        if not succeeded.all():
            spans = np.where(self._worst > self._best, self._worst - self._best, 1)
            spans = spans if np.isfinite(self._worst).all() else spans * _WORSE_THAN_ANY
            # Some algorithms divide by the range of their population, or by the distance between members.
            apart = 1 + 1e-3 * self._rng.random(values.shape)
            values = np.where(succeeded, values, np.nan_to_num(self._worst, neginf=0) + spans * apart)
        out["F"] = values[:, :-1]
        if self.n_ieq_constr:
            out["G"] = values[:, -1]


class PymooSearch(Search):
    has_pure_population = True

    def __init__(self, algorithm: Any, problem: Problem, evaluations: int, seed: int) -> None:
        self._algorithm, self._bridge = algorithm, _Bridge(problem)
        termination = ("n_eval", evaluations)
        if any(
            cls.__name__ == "RVEA" for cls in type(algorithm).__mro__
        ):  # Its own count is a generation short.
            after_first = max(evaluations - algorithm.pop_size, 0)
            termination = ("n_gen", 1 + math.ceil(after_first / algorithm.n_offsprings))
        algorithm.setup(self._bridge, termination=termination, seed=seed)

    def ask(self, left: int) -> Floats:
        self._children = self._algorithm.ask() if self._algorithm.has_next() else None
        if self._children is None:
            return np.empty((0, 0))
        self._genes = np.atleast_2d(self._children.get("X"))
        return self._bridge.designs(self._genes)

    def tell(self, evaluation: Evaluation) -> None:
        self._bridge.told = self._genes, evaluation
        self._algorithm.tell(
            self._algorithm.evaluator.eval(self._bridge, self._children, algorithm=self._algorithm)
        )

    def population(self) -> Evaluation:
        members = [*self._algorithm.pop, *self._algorithm.opt]
        genes, objectives = (np.array([member.get(part) for member in members]) for part in "XF")
        return Evaluation.of(self._bridge.designs(genes), objectives)


@contextmanager
def seeded_ties(seed: int) -> Iterator[None]:
    """Some of pymoo's operators break ties with a generator of their own, which they leave unseeded."""
    usual, ties = np.random.default_rng, np.random.default_rng([seed, 1])
    with patch.object(np.random, "default_rng", lambda seed=None: ties if seed is None else usual(seed)):
        yield
