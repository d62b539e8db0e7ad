"""The one loop that evaluates. Its rules are the same for every optimiser.

A point counts if it was evaluated within the budget, lies within the bounds, is feasible and has finite
values. A run's front is made of the points that it returns and that count.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NoReturn, Self, cast

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import RunError
from paretune.core.front import Evaluation, Front
from paretune.core.problem import Problem
from paretune.optimisers.copying import independent_copy
from paretune.optimisers.global_generators import global_generators_kept
from paretune.optimisers.history import History
from paretune.optimisers.running_front import RunningFront

FAILURES_BEFORE_STOP = 32  # in a run that has had no success
NOTHING_TO_ARCHIVE = "archive=true scores all that a run evaluated, and it never called problem.evaluate."
_ENDLESS = 1000  # times the budget
Evaluate = Callable[[Any], Evaluation]


class Search(ABC):
    """An optimiser during one run. The loop asks it for designs, and tells it their values.

    At a checkpoint, a deep copy is told the values up to there, and is asked for its `population`.

    Attributes:
        initial: Evaluations that it starts from, which count without being paid for.
        has_pure_population: Whether `population` changes nothing, so that it needs no copy between steps.
    """

    initial: Evaluation | None = None
    has_pure_population: ClassVar[bool] = False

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

    def returns_all(self) -> bool:
        """Whether its `population` is always all that was evaluated."""
        return type(self).population is Search.population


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
    """One run's budget, failures, history and checkpoints.

    Args:
        problem: What is evaluated.
        budget: The most evaluations.
        evaluate: It may stand in for the problem's own, to save each.
        checkpoints: Rising counts of evaluations below the budget, at which the front is wanted too.
        archives: Whether the run's fronts are those of all that it evaluated.
    """

    def __init__(
        self,
        problem: Problem,
        budget: int,
        evaluate: Evaluate | None = None,
        checkpoints: Sequence[int] = (),
        archives: bool = False,
    ) -> None:
        self.problem, self.budget, self.asked = problem, budget, 0
        self.archive = RunningFront(problem.objectives, checkpoints) if archives else None
        self.history = History(problem, budget, self.archive)
        self.checkpoints = checkpoints
        self.stops = () if archives else checkpoints  # those at which the optimiser must say what it has
        self.noted: dict[int, Floats] = {}  # and the objectives of that front
        self._is_stopped = self._is_unseen = False
        self.errors, self.first_error = 0, ""
        self.on_initial: Callable[[Evaluation], None] | None = None  # gets those that a search starts from
        self._evaluate = evaluate or problem.evaluate_batch

    def metered(self) -> Problem:
        """The problem as optimisers get it."""
        return cast(Problem, _MeteredProblem(self.problem, self.evaluate))

    def evaluate(self, X: Any) -> Evaluation:
        """Past the budget the values are infinite, which cuts an elitist algorithm's last generation."""
        X = np.array(X, np.float64, ndmin=2, copy=None)
        if self._is_stopped:
            raise RunError("A search that is stopped at a checkpoint cannot evaluate.")
        self.asked += len(X)
        if len(X) and self.asked <= self.budget:
            return self._paid(X)
        left = max(self.budget - self.asked + len(X), 0)
        if self.asked > _ENDLESS * self.budget + 10**5:
            raise RunError(f"It kept asking for evaluations, far past its budget of {self.budget}.")
        unpaid = self._unpaid(X[left:])
        return Evaluation.joined([self._paid(X[:left]), unpaid]) if len(X[:left]) else unpaid

    def _unpaid(self, X: Floats) -> Evaluation:
        widths = self.problem.objectives, len(self.problem.constraint_names)
        F, G = (np.full((len(X), width), np.inf) for width in widths)
        return Evaluation(X.copy(), F, G, np.full(len(F), np.inf))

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
            if self.on_initial:
                self.on_initial(search.initial)
        stops = [] if search.returns_all() else list(self.stops)
        while self.asked < self.budget and len(X := search.ask(self.budget - self.asked)):
            before, evaluation = self.asked, self.evaluate(X)
            while stops and stops[0] < self.asked + (not search.has_pure_population):
                if (paid := (stop := stops.pop(0)) - before) > 0:  # Else its own evaluations went past it.
                    cut = [evaluation.rows(slice(paid)), self._unpaid(evaluation.X[paid:])]
                    self._note_search(stop, search, Evaluation.joined(cut))
            search.tell(evaluation)
            if stops and stops[0] == self.asked:
                self._note_search(stops.pop(0), search, None)
            yield min(self.asked, self.budget)

    def _note_search(self, stop: int, search: Search, last: Evaluation | None) -> None:
        """Note what the search would return, if it were told these values and then stopped."""
        self._is_stopped = True
        try:
            with global_generators_kept():
                if last is not None or not search.has_pure_population:
                    search = independent_copy(search, shared=[self, self.problem])
                if last is not None:
                    search.tell(last)
                population = search.population()
        except Exception:  # It cannot be copied or stopped here, which must not cost it the run.
            return
        finally:
            self._is_stopped = False
        if population is not None:
            self.noted[stop] = self.history.front_among(population.F, population.X, stop).objectives

    def progress(self, last: Front) -> list[Floats] | None:
        """The objectives of the front at each checkpoint, if they can be known.

        Where the optimiser could not be asked, it is the front of all that was evaluated by then.
        """
        if self.archive:
            return self.archive.at_checkpoints()
        if self._is_unseen and not self.noted:
            return None
        missed = [stop for stop in self.stops if stop not in self.noted and stop < self.asked]
        known = self.noted | (dict(zip(missed, self.history.fronts(missed), strict=True)) if missed else {})
        return [known.get(stop, last.objectives) for stop in self.stops]

    def archived(self) -> Front:
        """The front of all that was evaluated, in a loop that `archives`."""
        assert self.archive
        self.history.judge()
        front = self.archive.front
        return front._replace(solutions=self.problem.variables.compact(front.solutions))

    def front_of(self, search: Search) -> Front:
        """The run's front, if it ends here."""
        if self.archive:
            return self._checked(self.archived(), 1)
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
        self._is_unseen = not self.asked
        if self.archive and self._is_unseen:
            raise RunError(NOTHING_TO_ARCHIVE)
        if self.archive:
            return self._checked(self.archived(), 1)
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
