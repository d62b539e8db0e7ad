"""Who becomes a parent."""

import math
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError
from paretune.core.settings import Settings, key
from paretune.kernels.compiled import kernel, step
from paretune.kernels.rng import new_state, randint, uniform
from paretune.operators.mating import MATING, PARENTS
from paretune.operators.population import MOST_MEMBERS, Population, population_of
from paretune.operators.survival import Survival

Neighbours = Annotated[int, key("size of a neighbourhood", ge=2, le=MOST_MEMBERS)]
Mating = Annotated[float, key("probability that mates come from the neighbourhood", ge=0, le=1)]


class Selector(NamedTuple):
    state: Array
    deck: Array  # the members, of which the first `dealt[0]` have had their turn
    dealt: Array
    spreads: Floats  # of each objective among the members that succeeded
    entrants: int  # of a tournament; with none, parents are drawn with replacement
    floor: float  # Any better fitness counts as this.
    neighbours: int
    mating: float


@step
def gather_deck(selector: Selector, population: Population, size: int) -> None:
    selector.dealt[0] = 0
    for member in range(size):
        selector.deck[member] = population.members[member]
    for objective in range(population.objectives if selector.mating else 0):
        low, high = math.inf, -math.inf
        for row in selector.deck[:size]:
            if population.rows[row, population.violation_at] < math.inf:
                value = population.rows[row, population.violation_at + 1 + objective]
                low, high = min(low, value), max(high, value)
        selector.spreads[objective] = high - low if high > low else 1.0


@step
def _deal(selector: Selector, size: int) -> int:
    """As in Deb's code, nobody enters a second tournament before everyone has entered one."""
    deck, dealt = selector.deck, selector.dealt[0] if selector.dealt[0] < size else 0
    drawn = dealt + randint(selector.state, size - dealt)
    deck[dealt], deck[drawn], selector.dealt[0] = deck[drawn], deck[dealt], dealt + 1
    return deck[dealt]


@step
def _winner(selector: Selector, population: Population, size: int) -> int:
    if not selector.entrants:
        return selector.deck[randint(selector.state, size)]
    winner = _deal(selector, size)
    best = max(population.fitness[winner], selector.floor)
    for _ in range(selector.entrants - 1):
        rival = _deal(selector, size)
        fitness = max(population.fitness[rival], selector.floor)
        winner, best = rival if fitness < best else winner, min(fitness, best)
    return winner


@step
def _neighbour(selector: Selector, population: Population, size: int, member: int) -> int:
    """The nearest of a few random members is on average as near as the `neighbours`-th."""
    rows, nearest, least = population.rows, member, math.inf
    for _ in range(max(size // selector.neighbours, 1)):
        other, distance = selector.deck[randint(selector.state, size)], 0.0
        for objective, spread in enumerate(selector.spreads):
            column = population.violation_at + 1 + objective
            distance += ((rows[other, column] - rows[member, column]) / spread) ** 2
        if distance < least and other != member:
            nearest, least = other, distance
    return nearest


@step(forceinline=False)
def select_parents(
    selector: Selector, population: Population, size: int, count: int, mating: np.void
) -> None:
    first = mating["first"] = _winner(selector, population, size)
    is_local = selector.mating > 0 and uniform(selector.state) < selector.mating
    for _ in range(count - 1):
        mating["fourth"], mating["third"] = mating["third"], mating["second"]
        mating["second"] = (
            _neighbour(selector, population, size, first) if is_local else _winner(selector, population, size)
        )


@kernel(allocates=False)
def _select_all(selector: Selector, population: Population, count: int, matings: Array) -> None:
    gather_deck(selector, population, len(population.rows))
    for mating in matings:
        select_parents(selector, population, len(population.rows), count, mating)


class Selection(Settings):
    """How parents are chosen.

    Examples:
        >>> Selection().parents([[1, 1], [2, 2]], children=1, seed=1).tolist()
        [[0, 0]]
    """

    selection: Annotated[
        Literal["tournament", "feasibility", "shuffle", "random", "neighbourhood"],
        key("tournament, feasibility (a tournament on violation alone), shuffle, random or neighbourhood"),
    ] = "tournament"
    tournament_size: Annotated[int, key("entrants of each tournament", ge=1, le=1000)] = 2
    neighbours: Neighbours = 20
    mating: Mating = 0.9

    def parents(
        self, objectives: Any, children: int, seed: int, violations: Any = None, each: int = 2
    ) -> Array:
        """Row numbers of parents. A tournament goes by violation, then rank, and then crowding distance.

        Args:
            objectives: A row per member, all to be minimised.
            children: How many rows to give.
            seed: The same one always gives the same parents.
            violations: Each member's total violation, which is 0 if it is feasible.
            each: Parents per child, from 2 to 4.
        """
        if each not in range(2, len(PARENTS) + 1) or children < 0:
            raise InputError(f"Each of 0 or more children can have 2 to {len(PARENTS)} parents.")
        population, matings = population_of(objectives, violations), np.zeros(children, MATING)
        size, state = len(population.rows), new_state(seed)
        Survival().apply(population, size, state)
        _select_all(self.selector(population, state), population, each, matings)
        return np.column_stack([matings[name] for name in PARENTS[:each]]).astype(np.int64)

    def selector(self, population: Population, state: Array) -> Selector:
        return Selector(
            state,
            deck=np.zeros(len(population.rows), np.int64),
            dealt=np.zeros(1, np.int64),
            spreads=np.ones(population.objectives),
            entrants={"random": 0, "shuffle": 1}.get(self.selection, self.tournament_size),
            floor=0.0 if self.selection == "feasibility" else -math.inf,
            neighbours=self.neighbours,
            mating=self.mating if self.selection == "neighbourhood" else 0.0,
        )
