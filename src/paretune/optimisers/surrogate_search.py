"""The cycle of a surrogate-assisted run: fit the model, search it, and choose the points worth paying for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from paretune.base.arrays import Floats
from paretune.optimisers.rvea_search import Rvea
from paretune.optimisers.surrogate_archive import Archive, capped_rows
from paretune.optimisers.surrogate_infill import better_half, greatest_gain
from paretune.optimisers.surrogate_start import latin_hypercube
from paretune.surrogates.standing import best_first, ranks
from paretune.surrogates.surrogate import Model

RANDOM_TRIES = 1000
FEWEST_ELITE, MOST_ELITE = 32, 64
REACH = 3.0  # of a focused search beyond the front's points, in standard deviations of the elite


@dataclass
class Search:
    """Proposes points. What it proposes follows from the seed and the archive."""

    archive: Archive
    model: Model
    rvea: Rvea
    infill: str
    start: int
    cap: int | None
    seed: int
    pending: Sequence[Sequence[float]] = ()  # claimed points whose evaluations are still out
    sample: tuple[Floats, Floats] | None = None  # the last cycle's points and predictions

    def propose(self, count: int) -> Floats:
        """Claim `count` new points. There are fewer only if the box has no more."""
        chance = np.random.default_rng([self.seed, self.archive.claims])
        variables = len(self.archive.lower)
        random = (chance.random(variables) for _ in range(count + RANDOM_TRIES))
        wanted = self._start_sample() if self.is_starting() else self._cycle(chance)
        points = map(self.archive.to_points, chain(wanted, random))
        return np.array(list(islice(filter(self.archive.claim, points), count))).reshape(-1, variables)

    def is_starting(self) -> bool:
        return self.archive.claims < self.start or len(self.archive) < 2

    def _start_sample(self) -> Iterable[Floats]:
        return latin_hypercube(self.start, len(self.archive.lower), self.seed)

    def _cycle(self, chance: np.random.Generator) -> Iterator[Floats]:
        units, targets, objectives = self.archive.units, self.archive.targets(), self.archive.objectives
        rows = (
            capped_rows(targets, objectives, self.cap) if self.cap and len(units) > self.cap else slice(None)
        )
        self.model.fit(units[rows], targets[rows])
        seed = int(chance.integers(2**63))
        if self.infill == "gain":
            return self._focused_cycle(targets, seed, chance)
        children, predicted = self.rvea.explore(self.model.predict, units, targets, objectives, seed)
        self.sample = children, predicted
        return (children[row] for row in better_half(ranks(predicted, objectives), chance))

    def _focused_cycle(self, targets: Floats, seed: int, chance: np.random.Generator) -> Iterator[Floats]:
        """Search near the best points, with objectives scaled by theirs, for the greatest gain."""
        objectives = self.archive.objectives
        standing = ranks(targets, objectives)
        front = standing == standing.min()
        elite = best_first(standing)[: min(max(front.sum(), FEWEST_ELITE), MOST_ELITE)]
        scale, starts = np.ptp(targets[elite], axis=0), self.archive.units[elite]
        scale[scale == 0] = 1

        def predict(points: Floats) -> Floats:
            return self.model.predict(points) / scale

        rvea = self.rvea._replace(box=_box_around(self.archive.units[front], starts))
        children, scaled = rvea.explore(predict, starts, predict(starts), objectives, seed)
        self.sample, rank = (children, scaled * scale), ranks(scaled, objectives)
        promised = predict(self.archive.to_units(np.array(self.pending))) if self.pending else scaled[:0]
        found, held, promised = (
            values[:, :objectives] for values in (scaled, targets[front] / scale, promised)
        )
        gainful = greatest_gain(found, rank, held, promised, chance)
        return (children[row] for row in chain(gainful, better_half(rank, chance)))


def _box_around(front: Floats, elite: Floats) -> tuple[Floats, Floats]:
    """A variable on which the elite agree still gets half the usual reach, so that it can be revised."""
    variances = elite.var(axis=0)
    reach = REACH * np.sqrt(np.maximum(variances, variances.mean() / 4)) + 1e-9
    return np.maximum(front.min(axis=0) - reach, 0), np.minimum(front.max(axis=0) + reach, 1)
