"""Surrogate-assisted search, for problems whose evaluations are expensive."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from paretune.base.arrays import Floats
from paretune.base.digests import digest, file_digest, source_digest
from paretune.base.errors import InputError, RunError
from paretune.base.files import reading
from paretune.base.settings import choices
from paretune.base.user_code import identity, source_files
from paretune.optimisers.optimiser import Optimiser
from paretune.optimisers.rvea_search import Rvea
from paretune.optimisers.surrogate_archive import Archive
from paretune.optimisers.surrogate_search import Search
from paretune.optimisers.surrogate_start import read_initial
from paretune.problems.problem import Front, Problem, RealProblem
from paretune.surrogates.regressor import Regressor
from paretune.surrogates.surrogate import Surrogate

MOST_VARIABLES = 10_000
FAILURES_BEFORE_STOP = 32  # in a run that has had no success


def evaluate_each(problem: RealProblem, points: Floats) -> tuple[Floats, Floats]:
    """A point whose evaluation raises gets NaN. A costly problem sees to that itself, for whole batches."""
    if problem.costly and len(points):
        return problem.evaluate(points)
    values, violations = np.full((len(points), problem.objectives), np.nan), np.zeros(len(points))
    for row in range(len(points)):
        with suppress(Exception):
            values[row : row + 1], violations[row : row + 1] = problem.evaluate(points[row : row + 1])
    return values, violations


class SurrogateRvea(Optimiser):
    """RVEA searches a model of the evaluations so far, and only a few of its points are truly evaluated."""

    saves_evaluations = True

    surrogate: Any
    start: int = Field(ge=2, le=100_000)
    initial: str | Path | None
    objectives: list[str] | None
    batch: int = Field(ge=1, le=10_000)
    archive: int | None = Field(ge=4)
    population: int = Field(ge=2, le=2_000)
    surrogate_evaluations: int = Field(ge=2, le=1_000_000)
    alpha: float = Field(gt=0)

    def _is_built_in(self) -> bool:
        return isinstance(self.surrogate, Mapping) or (
            isinstance(self.surrogate, str) and ":" not in self.surrogate
        )

    def chosen_surrogate(self) -> Surrogate:
        return Surrogate.create(self.surrogate) if self._is_built_in() else Regressor.of(self.surrogate)

    def surrogate_name(self) -> str:
        return self.chosen_surrogate().kind

    def check(self, problem: Problem, evaluations: int) -> None:
        if not isinstance(problem, RealProblem):
            raise InputError(f"surrogate_rvea needs real variables, which {problem.name} lacks. Use moead.")
        known = len(self.search_of(problem, seed=0).archive)
        surrogate = self.chosen_surrogate()
        if min(known + evaluations, self.archive or np.inf) > surrogate.largest_archive:
            raise InputError(
                f"{surrogate.kind} can learn from at most {surrogate.largest_archive:,} points. "
                "Lower evaluations, or set optimiser.archive to that or less."
            )

    def new_search(self, lower: Floats, upper: Floats, objectives: int, seed: int) -> Search:
        if not (np.isfinite(upper - lower).all() and len(lower) <= MOST_VARIABLES):
            raise InputError(f"surrogate_rvea needs finite bounds, for at most {MOST_VARIABLES:,} variables.")
        if not 2 <= objectives <= self.population:
            raise InputError(
                f"surrogate_rvea needs from 2 to optimiser.population={self.population} "
                f"objectives, not {objectives}."
            )
        rvea = Rvea(self.population, self.surrogate_evaluations, self.alpha)
        archive = Archive(lower, upper, objectives)
        return Search(archive, self.chosen_surrogate(), rvea, self.start, self.archive, seed)

    def search_of(self, problem: RealProblem, seed: int) -> Search:
        """A new search that knows the `initial` evaluations."""
        search = self.new_search(problem.lower, problem.upper, problem.objectives, seed)
        if self.initial:
            search.archive.add(*read_initial(Path(self.initial), self.objectives, problem))
        return search

    def cycles(self, problem: RealProblem, evaluations: int, seed: int) -> Iterator[tuple[int, Search]]:
        """Run, and show the evaluations spent and the search after each batch. Looking changes nothing."""
        search, spent = self.search_of(problem, seed), 0
        exhausted = False
        while spent < evaluations and not exhausted:
            count = max(self.start - search.archive.claims, 0) or self.batch
            points = search.propose(min(count, evaluations - spent))
            search.archive.add(points, *evaluate_each(problem, points))
            spent, exhausted = spent + len(points), not len(points)
            if not len(search.archive) and spent >= min(FAILURES_BEFORE_STOP, evaluations):
                raise RunError(
                    f"The first {spent} evaluations of {problem.name} all failed or were not finite."
                )
            yield spent, search

    def run(self, problem: RealProblem, evaluations: int, seed: int) -> Front:
        _, search = deque(self.cycles(problem, evaluations, seed), maxlen=1).pop()
        return search.archive.front()

    def version(self) -> str:
        built_in = [source_digest(f"{Surrogate.package}.{name}") for name in choices(Surrogate.group)]
        own = None if self._is_built_in() else identity(self.surrogate)
        with reading(Path(self.initial or "")):
            initial = self.initial and file_digest(Path(self.initial))
        return digest(super().version(), built_in, own, initial)

    def user_files(self) -> list[Path]:
        code = [] if self._is_built_in() else source_files(self.surrogate)
        return code + ([Path(self.initial)] if self.initial else [])
