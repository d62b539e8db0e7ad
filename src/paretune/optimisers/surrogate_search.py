"""The cycle of a surrogate-assisted run: fit the model, search it, and choose the points worth paying for."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from paretune.base.arrays import Floats
from paretune.optimisers.rvea_search import Rvea
from paretune.optimisers.surrogate_archive import Archive, capped_rows, ranks
from paretune.optimisers.surrogate_start import latin_hypercube
from paretune.surrogates.surrogate import Surrogate

RANDOM_TRIES = 1000


class Search:
    """Proposes points. What it proposes follows from the seed and the archive."""

    def __init__(
        self, archive: Archive, surrogate: Surrogate, rvea: Rvea, start: int, cap: int | None, seed: int
    ) -> None:
        self.archive, self.rvea, self.start, self.cap, self.seed = archive, rvea, start, cap, seed
        self.model = surrogate.model(seed)
        self.sample: tuple[Floats, Floats] | None = None  # the last cycle's points and predictions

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
        children, predicted = self.sample = self.rvea.explore(
            self.model.predict, units, targets, objectives, seed
        )
        # The noise settles ties at the median rank without reordering different ranks.
        standing = ranks(predicted, objectives) + 1e-6 * chance.random(len(children))
        half = (len(children) + 1) // 2
        better = standing <= np.partition(standing, half - 1)[half - 1]
        for part in (better, ~better):
            yield from (children[row] for row in chance.permutation(np.flatnonzero(part)))
