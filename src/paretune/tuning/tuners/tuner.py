"""The interface of every tuner, and the plan that they share."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import field_validator

from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.external.component import Component
from paretune.rating.standings import MAX_PLAYERS
from paretune.tuning.search import Request, TuningSearch

_SHARE_TO_CHOOSE = 0.2  # of a budget that has room for only one search


class Plan(NamedTuple):
    repetitions: int
    runs_each: int
    choice_runs: int  # of each finalist and of the default, on each problem
    problems: int

    @property
    def runs_to_choose(self) -> int:
        return (self.repetitions + 1) * self.choice_runs * self.problems

    @property
    def runs(self) -> int:
        return self.repetitions * self.runs_each + self.runs_to_choose

    @classmethod
    def of_one_search(cls, budget: int, problems: int, runs: int) -> "Plan":
        choice_runs = min(runs, max(1, int(_SHARE_TO_CHOOSE * budget / (2 * problems))))
        return cls(1, budget - 2 * choice_runs * problems, choice_runs, problems)


class Tuner(Component):
    """A way to search a space, with its settings as fields. A subclass defines `search`.

    Examples:
        >>> class OneRound(Tuner):
        ...     def search(self, search):
        ...         candidates = search.enter_first(search.affordable())
        ...         yield search.once_everywhere(candidates)
        ...         search.lead(candidates[search.tournament("all", candidates).argmax()])
        >>> OneRound(repetitions=1).plan(budget=100, problems=2, runs=5).runs_each
        80
    """

    group: ClassVar[str] = "tuner"
    package: ClassVar[str] = "paretune.tuning.tuners"
    # A tuner that scores all its runs again when a reference moves lets it move only after this much growth.
    reference_growth: ClassVar[float] = 0

    population: Annotated[int, key("configurations in a generation", ge=4, le=1000)] = 20
    generations: Annotated[int, key("after the first population", ge=0)] = 10
    repetitions: Annotated[
        int, key("independent searches, whose winners meet in a tournament", ge=1, lt=MAX_PLAYERS)
    ] = 3
    initial: Annotated[
        list[dict[str, Any] | str],
        key("configurations to start from: mappings, tables, irace's configurations files or earlier jobs"),
    ] = []

    @field_validator("initial", mode="before")
    @classmethod
    def _as_sources(cls, given: Any) -> list[Any]:
        if isinstance(given, list | tuple):
            return [source for part in given for source in cls._as_sources(part)]
        if hasattr(given, "columns"):  # a DataFrame
            return given.astype(object).where(given.notna(), None).to_dict("records")
        given = getattr(given, "out", given)  # what an earlier job returned
        return [] if given is None else [str(given) if isinstance(given, Path) else given]

    @abstractmethod
    def search(self, search: TuningSearch) -> Iterator[list[Request]]:
        """Yield batches of runs within the budget. Each has been played when the generator goes on.

        Call `search.lead` to end each generation; the last lead wins. Batches must not depend on the workers.
        """

    def runs_at_once(self, spent: int, problems: int) -> int:
        """How many workers one search keeps busy, once it has spent so many runs on so many problems."""
        return self.population * problems

    def plan(self, budget: int | None, problems: int, runs: int) -> Plan:
        """Fit the jDE plan to a budget: drop repetitions first, and let the generations take what is left."""
        one_population = self.population * problems
        whole_repetition = one_population * (self.generations + 1)
        if budget is None:
            return Plan(self.repetitions, whole_repetition, runs, problems)
        if budget < one_population:
            raise InputError(
                f"budget={budget} is below one population on every problem ({self.population} x {problems}). "
                f"Give at least {one_population}, or lower tuner.population."
            )
        for count in range(self.repetitions, 0, -1):
            plan = Plan(count, whole_repetition, runs, problems)
            if plan.runs <= budget:
                return plan._replace(runs_each=(budget - plan.runs_to_choose) // count)
        return Plan.of_one_search(budget, problems, runs)
