"""The cycle of a surrogate-assisted run: fit the model, search it, and choose the points worth paying for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import RunError
from paretune.core.front import Evaluation
from paretune.operators.sampling import latin_hypercube
from paretune.optimisers.loop import FAILURES_BEFORE_STOP, Search
from paretune.optimisers.surrogate.archive import Archive, capped_rows
from paretune.optimisers.surrogate.exploration import Exploration
from paretune.optimisers.surrogate.infill import better_half, by_hypervolume_improvement
from paretune.surrogates.standing import best_first, ranks
from paretune.surrogates.surrogate import Model

RANDOM_TRIES = 1000
FEWEST_ELITE, MOST_ELITE = 32, 64
REACH = 3.0  # of a focused search beyond the front's points, in standard deviations of the elite


@dataclass
class SurrogateSearch(Search):
    """Proposes points. What it proposes follows from the seed and the archive."""

    archive: Archive
    model: Model
    rvea: Exploration
    infill: str
    initial_size: int
    batch: int
    cap: int | None
    seed: int
    pending: Sequence[Sequence[float]] = ()  # claimed points whose evaluations are still out
    sample: tuple[Floats, Floats] | None = None

    def begin_with(self, initial: Evaluation) -> None:
        """Take in evaluations that were made before."""
        self.initial = initial
        for point in initial.X:
            self.archive.claim(point)
        self.archive.add(initial)

    def ask(self, left: int) -> Floats:
        paid = self.archive.claims - (len(self.initial.X) if self.initial else 0)
        if not len(self.archive) and paid >= FAILURES_BEFORE_STOP:
            raise RunError(f"The first {paid} evaluations all failed or were not finite.")
        return self.propose(min(max(self.initial_size - self.archive.claims, 0) or self.batch, left))

    def tell(self, evaluation: Evaluation) -> None:
        self.archive.add(evaluation)

    def population(self) -> Evaluation:
        return self.archive.successes()

    def estimates(self) -> Floats:
        """The objectives of every evaluation, as well as they are known."""
        return self.archive.told().F

    def last_sample(self) -> tuple[Floats, Floats] | None:
        """The last cycle's points, in the unit box, and their predictions."""
        return self.sample

    def returns_all(self) -> bool:
        return True

    def propose(self, count: int) -> Floats:
        """Claim `count` new points. There are fewer only if the box has no more."""
        rng = np.random.default_rng([self.seed, self.archive.claims])
        variables = len(self.archive.variables)
        random = (rng.random(variables) for _ in range(count + RANDOM_TRIES))
        wanted = self._initial_design() if self.is_sampling() else self._cycle(rng)
        points = map(self.archive.to_points, chain(wanted, random))
        return np.array(list(islice(filter(self.archive.claim, points), count))).reshape(-1, variables)

    def is_sampling(self) -> bool:
        return self.archive.claims < self.initial_size or len(self.archive) < 2

    def _initial_design(self) -> Iterable[Floats]:
        return latin_hypercube(self.initial_size, len(self.archive.variables), self.seed)

    def _cycle(self, rng: np.random.Generator) -> Iterator[Floats]:
        normalised, targets, objectives = (
            self.archive.normalised,
            self.archive.targets(),
            self.archive.objectives,
        )
        rows = (
            capped_rows(targets, objectives, self.cap)
            if self.cap and len(normalised) > self.cap
            else slice(None)
        )
        self.model.fit(normalised[rows], targets[rows])
        seed = int(rng.integers(2**63))
        if self.infill == "gain":
            return self._focused_cycle(targets, seed, rng)
        children, predicted = self.rvea.explore(self.model.predict, normalised, targets, objectives, seed)
        self.sample = children, predicted
        return (children[row] for row in better_half(ranks(predicted, objectives), rng))

    def _focused_cycle(self, targets: Floats, seed: int, rng: np.random.Generator) -> Iterator[Floats]:
        """Search near the best points, with objectives scaled by theirs, for the greatest gain."""
        objectives = self.archive.objectives
        standing = ranks(targets, objectives)
        front = standing == standing.min()
        elite = best_first(standing)[: min(max(front.sum(), FEWEST_ELITE), MOST_ELITE)]
        scale, starts = np.ptp(targets[elite], axis=0), self.archive.normalised[elite]
        scale[scale == 0] = 1

        def predict(points: Floats) -> Floats:
            return self.model.predict(points) / scale

        rvea = self.rvea._replace(box=box_around(self.archive.normalised[front], starts))
        children, scaled = rvea.explore(predict, starts, predict(starts), objectives, seed)
        self.sample, rank = (children, scaled * scale), ranks(scaled, objectives)
        promised = predict(self.archive.normalise(np.array(self.pending))) if self.pending else scaled[:0]
        found, held, promised = (
            values[:, :objectives] for values in (scaled, targets[front] / scale, promised)
        )
        improving = by_hypervolume_improvement(found, rank, held, promised, rng)
        return (children[row] for row in chain(improving, better_half(rank, rng)))


def box_around(front: Floats, elite: Floats) -> tuple[Floats, Floats]:
    """A variable on which the elite agree still gets half the usual reach, so that it can be revised."""
    variances = elite.var(axis=0)
    reach = REACH * np.sqrt(np.maximum(variances, variances.mean() / 4)) + 1e-9
    return np.maximum(front.min(axis=0) - reach, 0), np.minimum(front.max(axis=0) + reach, 1)
