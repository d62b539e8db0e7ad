"""The interface of every tuner, and the plan that they share."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from paretune.base.errors import InputError
from paretune.base.settings import Component
from paretune.rating.standings import MAX_PLAYERS
from paretune.tuning.search import Request, Search


class Plan(NamedTuple):
    repetitions: int
    runs_each: int
    runs_to_choose: int  # among the repetitions' winners

    @property
    def runs(self) -> int:
        return self.repetitions * self.runs_each + self.runs_to_choose


class Tuner(Component):
    group: ClassVar[str] = "tuner"
    package: ClassVar[str] = "paretune.tuning.tuners"
    # A tuner that scores all its runs again when a reference moves lets it move only after this much growth.
    reference_growth: ClassVar[float] = 0

    population: Annotated[int, Field(ge=4, le=1000)]
    generations: Annotated[int, Field(ge=0)]
    repetitions: Annotated[int, Field(ge=1, le=MAX_PLAYERS)]

    @abstractmethod
    def search(self, search: Search) -> Iterator[list[Request]]:
        """Yield batches of runs within the budget. Each has been played when the generator goes on.

        Call `search.lead` to end each generation; the last lead wins. Batches must not depend on the workers.
        """

    def plan(self, budget: int | None, problems: int, runs: int) -> Plan:
        """Fit the jDE plan to a budget: drop repetitions first, and let the generations take what is left."""
        one_population = self.population * problems
        whole_repetition = one_population * (self.generations + 1)

        def to_choose(repetitions: int) -> int:
            return repetitions * runs * problems if repetitions > 1 else 0

        if budget is None:
            return Plan(self.repetitions, whole_repetition, to_choose(self.repetitions))
        if budget < one_population:
            raise InputError(
                f"budget={budget} is below one population on every problem ({self.population} x {problems}). "
                f"Give at least {one_population}, or lower tuner.population."
            )
        fitting = (
            count
            for count in range(self.repetitions, 1, -1)
            if count * whole_repetition + to_choose(count) <= budget
        )
        repetitions = next(fitting, 1)
        return Plan(repetitions, (budget - to_choose(repetitions)) // repetitions, to_choose(repetitions))
