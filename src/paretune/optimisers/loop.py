"""The one loop that evaluates. Its rules are the same for every optimiser.

A point counts if it was evaluated within the budget, lies within the bounds, is feasible and has finite
values. A run's front is made of the points that it returns and that count.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Self, cast

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import RunError
from paretune.core.front import Evaluation, Front
from paretune.core.problem import Problem
from paretune.optimisers.history import History

FAILURES_BEFORE_STOP = 32  # in a run that has had no success
_ENDLESS = 1000  # times the budget
Evaluate = Callable[[Any], Evaluation]


class Search(ABC):
    """An optimiser during one run. The loop asks it for designs, and tells it their values.

    Attributes:
        initial: Evaluations that it starts from, which count without being paid for.
    """

    initial: Evaluation | None = None

    @abstractmethod
    def ask(self, left: int) -> Floats:
        """The next designs, one per row, or none to end the run.

        Args:
            left: The evaluations left in the budget. Rows past those are answered with infinity.
        """

    @abstractmethod
    def tell(self, evaluation: Evaluation) -> None:
        """Take in the values of the designs that were asked for last."""

    def population(self) -> Evaluation | None:
        """What it would return if it stopped now. None stands for all that was evaluated."""
        return None


class _MeteredProblem:
    """A problem with all its attributes, whose evaluations go through a loop."""

    def __init__(self, problem: Problem, evaluate: Evaluate) -> None:
        self._problem, self.evaluate_batch = problem, evaluate

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_problem"), name)

    def evaluate(self, points: Any) -> tuple[Array, Floats]:
        return self._problem.as_pair(self.evaluate_batch(points))

    def __deepcopy__(self, _: object = None) -> Self:
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise RunError(
            "The problem cannot be pickled, as evaluations in another process would escape the budget. "
            "Evaluate in the run's own process or its threads; paretune spreads the runs over the cores."
        )


class Loop:
    """One run's budget, failures and history. `evaluate` may stand in for the problem's own, to save each."""

    def __init__(self, problem: Problem, budget: int, evaluate: Evaluate | None = None) -> None:
        self.problem, self.budget, self.asked = problem, budget, 0
        self.history = History(problem, budget)
        self.errors, self.first_error = 0, ""
        self._evaluate = evaluate or problem.evaluate_batch

    def metered(self) -> Problem:
        """The problem as optimisers get it."""
        return cast(Problem, _MeteredProblem(self.problem, self.evaluate))

    def evaluate(self, X: Any) -> Evaluation:
        """Past the budget the values are infinite, which cuts an elitist algorithm's last generation."""
        X = np.array(X, np.float64, ndmin=2, copy=None)
        self.asked += len(X)
        if len(X) and self.asked <= self.budget:
            return self._paid(X)
        left = max(self.budget - self.asked + len(X), 0)
        if self.asked > _ENDLESS * self.budget + 10**5:
            raise RunError(f"It kept asking for evaluations, far past its budget of {self.budget}.")
        widths = self.problem.objectives, len(self.problem.constraint_names)
        F, G = (np.full((len(X[left:]), width), np.inf) for width in widths)
        unpaid = Evaluation(X[left:].copy(), F, G, np.full(len(F), np.inf))
        return Evaluation.joined([self._paid(X[:left]), unpaid]) if len(X[:left]) else unpaid

    def _paid(self, X: Floats) -> Evaluation:
        evaluation = self._evaluate(X)
        self.history.add(evaluation)
        if evaluation.errors:
            self.errors, self.first_error = (
                self.errors + len(evaluation.errors),
                self.first_error or evaluation.errors[0],
            )
            if self.errors == self.history.size >= FAILURES_BEFORE_STOP:
                raise RunError(
                    f"The first {self.errors} evaluations all failed. The first said:\n{self.first_error}"
                )
        return evaluation

    def steps(self, search: Search) -> Iterator[int]:
        """Ask and tell until the budget is spent, and give the evaluations spent after each step."""
        if search.initial:
            self.history.add(search.initial, is_initial=True)
        while self.asked < self.budget and len(X := search.ask(self.budget - self.asked)):
            search.tell(self.evaluate(X))
            yield min(self.asked, self.budget)

    def front_of(self, search: Search) -> Front:
        """The run's front, if it ends here."""
        population = search.population()
        return (
            self._checked(self.history.front(), 1)
            if population is None
            else self.front(population.F, population.X)
        )

    def front(self, reported: Floats, solutions: Array | None) -> Front:
        """The front of what an optimiser returns: rows of objectives, and perhaps their solutions."""
        is_design = solutions is not None and solutions.shape[1] == len(self.problem.variables) > 0
        designs = cast(Array, solutions).astype(np.float64) if is_design else None
        if not self.asked and designs is None:
            return self._as_reported(reported, solutions)
        if not self.asked and designs is not None:  # It has its own copy of the problem.
            self.evaluate(designs[np.isfinite(designs).all(axis=1)][: self.budget])
            return self._checked(self.history.front(), len(reported))
        return self._checked(self.history.front_among(reported, designs), len(reported))

    def _as_reported(self, reported: Floats, solutions: Array | None) -> Front:
        """For an optimiser that evaluates out of our sight. Given a problem by name, it keeps its signs."""
        if len(reported) and not np.isfinite(reported).all(axis=1).any():
            raise RunError("It gave no point whose objective values are finite.")
        is_shown = len(reported) and self.problem.reference is not None
        return Front.of(self.problem.as_shown(reported) if is_shown else reported, solutions)

    def _checked(self, front: Front, returned: int) -> Front:
        """A run without a front has failed, unless it simply kept nothing feasible."""
        history = self.history
        if len(front.objectives) or not self.asked:
            return front
        if not history.succeeded:
            raise RunError(
                f"All {history.size} evaluations failed or were not finite.\n{self.first_error}".strip()
            )
        if not returned or (self.problem.constraint_names and not history.outside):
            return front
        cause = "Return objectives as evaluate gives them, or their solutions too."
        if self.asked > self.budget:
            cause = f"It asked for {self.asked} evaluations, and only the first {self.budget} count."
        elif history.outside:
            cause = f"{history.outside} of its points were outside the bounds."
        raise RunError(f"None of the points that it returned counts. {cause}")
