"""The interface of every optimiser."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, get_args

from paretune.core.errors import InputError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.variables import VariableType
from paretune.external.component import Component
from paretune.external.programs import Program
from paretune.installation.package import choices, conf
from paretune.optimisers.global_generators import seed_global_generators
from paretune.optimisers.loop import Loop, Search


class Optimiser(Component):
    """An algorithm with its parameters, which are its fields. A subclass defines `new_search`.

    Attributes:
        variable_types: The types of variable that it can search. Other problems are refused before any work.
        default_space: What `tune` searches unless it is given a space.

    Examples:
        >>> import numpy as np
        >>> import paretune
        >>> class Draws(paretune.Search):
        ...     def __init__(self, problem, batch, seed):
        ...         self.problem, self.batch, self.rng = problem, batch, np.random.default_rng(seed)
        ...
        ...     def ask(self, left):
        ...         shape = (min(self.batch, left), len(self.problem.lower))
        ...         return self.rng.uniform(self.problem.lower, self.problem.upper, shape)
        ...
        ...     def tell(self, evaluation):
        ...         pass
        >>> class RandomSearch(paretune.Optimiser):
        ...     batch: int = 10
        ...
        ...     def new_search(self, problem, evaluations, seed):
        ...         return Draws(problem, self.batch, seed)
        >>> front = RandomSearch(batch=25).run(paretune.make_problem("zdt1"), evaluations=100, seed=1)
        >>> front.solutions.shape[1]
        30
    """

    group: ClassVar[str] = "optimiser"
    package: ClassVar[str] = "paretune.optimisers"
    variable_types: ClassVar[tuple[str, ...]] = get_args(VariableType)
    default_space: ClassVar[Mapping[str, Any]] = {}
    saves_evaluations: ClassVar[bool] = False  # made for costly problems, so each evaluation is stored
    reads_instances: ClassVar[bool] = False  # opens a problem's file itself
    takes_only_instances: ClassVar[bool] = False  # cannot call a problem written in Python

    def new_search(self, problem: Problem, evaluations: int, seed: int) -> Search:
        """Begin a run. The same arguments must always give the same search.

        Args:
            problem: What to search. If the search evaluates it directly, that is charged to the budget too.
            evaluations: The run's budget.
            seed: The source of every random choice.
        """
        raise NotImplementedError(f"{self.label()} must define new_search.")

    def drive(self, loop: Loop, seed: int) -> Front:
        """One run in this loop. An optimiser that cannot be asked for designs calls `loop.evaluate` here."""
        search = self.new_search(loop.metered(), loop.budget, seed)
        for _ in loop.steps(search):
            pass
        return loop.front_of(search)

    def run(self, problem: Problem, evaluations: int, seed: int) -> Front:
        """One run in this process, with no job, folder or store.

        Args:
            problem: What to solve, such as `make_problem` gives.
            evaluations: The budget.
            seed: The same one always gives the same front.
        """
        if not evaluations >= 1 or evaluations % 1:
            raise InputError(f"evaluations={evaluations} must be a whole number from 1.")
        self.check(problem, evaluations := int(evaluations))
        seed_global_generators(seed)
        return self.drive(Loop(problem, evaluations), seed)

    def check(self, problem: Problem, evaluations: int) -> None:
        """Raise InputError if these settings cannot run on the problem with this budget."""
        if not len(problem.variables) and not self.reads_instances:
            raise InputError(
                f"{self.label()} needs a problem that it can evaluate, and {problem.name} is only a name."
            )
        if others := set(problem.variables.types.tolist()) - set(self.variable_types):
            raise InputError(
                f"{self.label()} cannot search the {min(others)} variables of {problem.name}. "
                "Use moead or nsga2."
            )
        if type(self).new_search is Optimiser.new_search and type(self).drive is Optimiser.drive:
            raise InputError(f"The optimiser {self.label()} must define new_search.")

    def inert(self, problem: Problem) -> set[str]:
        """The parameters of the shipped spaces that change nothing on this problem."""
        return set()

    def inert_on_all(self, problems: Sequence[Problem]) -> set[str]:
        """Those that change nothing on any of the problems. One problem of each kind is enough to ask."""
        kinds = {(frozenset(p.variables.types.tolist()), bool(p.constraint_names)): p for p in problems}
        return set.intersection(*map(self.inert, kinds.values())) if kinds else set()

    def design(self, problems: Sequence[Problem]) -> str:
        """What it does on these problems, to follow "The winner", if its parameters are hard to read."""
        return ""

    def has_user_code(self) -> bool:
        """If so, its runs may depend on things that we cannot see."""
        return not self.is_built_in()

    def shows_evaluations(self, problem: Problem) -> bool:
        """False if it evaluates out of our sight, so that `archive` cannot score all that it evaluated."""
        return problem.reference is None

    def shows_progress(self, problem: Problem) -> bool:
        """False if its runs cannot have checkpoints."""
        return self.shows_evaluations(problem)

    def program(self) -> Program | None:
        """The program that it runs, if any."""
        return None

    def needs_process(self, problem: Problem) -> bool:
        """False if a run holds the GIL so little, and ends so soon, that a thread will do."""
        return True

    def time_limit(self) -> float | None:
        """Seconds after which a run's process is ended."""
        return None

    def usual_space(self) -> Mapping[str, Any]:
        """In the form of the key `space`."""
        return conf("space", self.kind) if self.kind in choices("space") else self.default_space

    def declaring(self, switches: Mapping[str, str]) -> Self:
        """A copy that knows a space's parameters by their command-line switches."""
        return self

    def own_defaults(self) -> dict[str, Any]:
        """The value that each parameter has unless it is tuned, where one is known."""
        return dict(self)

    def having(self, parameters: Mapping[str, Any]) -> Self:
        """A copy with other parameters. None stands for an inactive one, which keeps its value."""
        active = {name: value for name, value in parameters.items() if value is not None}
        return self.checked(dict(self) | active, "optimiser.")
