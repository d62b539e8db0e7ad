"""MOCRS-Tuning (Črepinšek, Ravber, Mernik and Kosar 2019): jDE, with ratings in place of fitness."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.tuning.search import Candidate, Request, TuningSearch
from paretune.tuning.tuners.tuner import Tuner

FIRST_F, FIRST_CR, REDRAW = 0.5, 0.9, 0.1
_TRIES_FOR_ALLOWED = 100


class Genes(NamedTuple):
    point: Floats
    f: float
    cr: float


def trial_genes(population: list[Genes], seat: int, rng: np.random.Generator) -> Genes:
    """rand/1/bin with self-adapted F and CR (Brest and others 2006)."""
    parent = population[seat]
    f = rng.uniform(0.1, 1) if rng.random() < REDRAW else parent.f
    cr = rng.random() if rng.random() < REDRAW else parent.cr
    others = rng.choice(np.delete(np.arange(len(population)), seat), 3, replace=False)
    base, plus, minus = (population[other].point for other in others)
    crossed = rng.random(len(base)) < cr
    crossed[rng.integers(len(base))] = True
    return Genes(np.where(crossed, base + f * (plus - minus), parent.point).clip(0, 1), f, cr)


def _allowed_trial(population: list[Genes], seat: int, search: TuningSearch) -> Genes:
    for _ in range(_TRIES_FOR_ALLOWED):
        trial = trial_genes(population, seat, search.rng)
        if search.space.allows(search.space.decode(trial.point)):
            return trial
    return population[seat]


def _trial_ratings(members: list[Candidate], trials: list[Candidate], search: TuningSearch) -> Floats:
    """Each trial takes its parent's seat in a tournament with the old population."""
    everyone, size = members + trials, len(members)
    seats = np.tile(np.arange(size), (len(trials), 1))
    seats[np.diag_indices(len(trials))] += size
    shares = search.shares(everyone, everyone)[seats[:, :, None], seats[:, None, :]]
    return search.rate("trial", [[everyone[at] for at in row] for row in seats], shares).diagonal()


class Jde(Tuner):
    """Self-adaptive differential evolution with chess ratings, as in the paper."""

    def search(self, search: TuningSearch) -> Iterator[list[Request]]:
        size = min(self.population, search.affordable())
        given = search.enter_first(min(size, len(search.head_start.initial)))
        drawn = [search.space.draw(search.rng) for _ in range(size - len(given))]
        members = given + [search.enter(search.space.decode(point)) for point in drawn]
        points = [search.point_of(member.parameters) for member in given] + drawn
        genes = [Genes(point, FIRST_F, FIRST_CR) for point in points]
        yield search.once_everywhere(members)
        ratings, revision = search.tournament("population", members), search.revision
        search.lead(members[ratings.argmax()])
        while count := min(self.population, search.affordable()):
            new_genes = [_allowed_trial(genes, seat, search) for seat in range(count)]
            trials = [search.enter(search.space.decode(gene.point)) for gene in new_genes]
            yield search.once_everywhere(trials)
            if revision != search.revision:
                ratings, revision = search.tournament("population", members), search.revision
            replaced = np.flatnonzero(_trial_ratings(members, trials, search) > ratings[:count])
            for seat in replaced:
                members[seat], genes[seat] = trials[seat], new_genes[seat]
            if len(replaced):
                ratings = search.tournament("population", members)
            search.lead(members[ratings.argmax()])
