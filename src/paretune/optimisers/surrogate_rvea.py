"""Surrogate-assisted search, for problems whose evaluations are expensive."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
from pydantic import Field

from paretune.base.arrays import Floats
from paretune.base.digests import digest, file_digest
from paretune.base.errors import InputError, RunError
from paretune.base.settings import choices, conf
from paretune.base.source import source_digest
from paretune.external.user_code import identity, source_files
from paretune.io.paths import expanded
from paretune.io.text import reading
from paretune.optimisers.meter import Meter
from paretune.optimisers.optimiser import Optimiser, Returned
from paretune.optimisers.rvea_search import Rvea
from paretune.optimisers.surrogate_archive import Archive
from paretune.optimisers.surrogate_search import Search
from paretune.optimisers.surrogate_start import read_initial
from paretune.problems.problem import Problem, RealProblem
from paretune.surrogates.choice import surrogate_of
from paretune.surrogates.surrogate import Surrogate

MOST_VARIABLES = MOST_IN_BATCH = 10_000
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
    infill: Literal["better_half", "gain"] | None
    start: int = Field(ge=2, le=100_000)
    initial: str | Path | None
    objectives: list[str] | None
    variables: list[str] | None
    batch: int = Field(ge=1, le=MOST_IN_BATCH)
    archive: int | None = Field(ge=4)
    population: int = Field(ge=2, le=2_000)
    surrogate_evaluations: int = Field(ge=2, le=1_000_000)
    alpha: float = Field(gt=0)

    def chosen_surrogate(self) -> Surrogate:
        return surrogate_of(self.surrogate)[1]

    def check(self, problem: Problem, evaluations: int) -> None:
        if not isinstance(problem, RealProblem):
            raise InputError(f"surrogate_rvea needs real variables, which {problem.name} lacks. Use moead.")
        self.check_size(len(self.search_of(problem, seed=0).archive) + evaluations)

    def check_size(self, evaluations: int) -> None:
        surrogate = self.chosen_surrogate()
        if min(evaluations, self.archive or evaluations) > surrogate.largest_archive():
            raise InputError(
                f"{surrogate.kind} can learn from at most {surrogate.largest_archive():,} points. "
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
        archive, surrogate = Archive(lower, upper, objectives), self.chosen_surrogate()
        infill = self.infill or surrogate.infill
        return Search(archive, surrogate.model(seed), rvea, infill, self.start, self.archive, seed)

    def search_of(self, problem: RealProblem, seed: int) -> Search:
        """A new search that knows the `initial` evaluations."""
        search = self.new_search(problem.lower, problem.upper, problem.objectives, seed)
        if self.initial:
            points, values, violations = read_initial(
                Path(self.initial), self.objectives, self.variables, problem
            )
            for point in points:
                search.archive.claim(point)
            search.archive.add(points, values, violations)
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

    def search(self, meter: Meter, seed: int) -> Returned:
        if self.initial:
            meter.record(*read_initial(Path(self.initial), self.objectives, self.variables, meter.problem))
        _, search = deque(self.cycles(cast(RealProblem, meter), meter.budget, seed), maxlen=1).pop()
        return search.archive.front()

    def version(self) -> str:
        configs = [conf(Surrogate.group, name) for name in choices(Surrogate.group)]
        built_in = [(config, source_digest(f"{Surrogate.package}.{config['kind']}")) for config in configs]
        own = [identity(code) for code in self.chosen_surrogate().user_code()]
        with reading(Path(self.initial or "")):
            initial = self.initial and file_digest(expanded(self.initial))
        return digest(super().version(), built_in, own, initial)

    def has_user_code(self) -> bool:
        return bool(self.chosen_surrogate().user_code())

    def user_files(self) -> list[Path]:
        code = [file for code in self.chosen_surrogate().user_code() for file in source_files(code)]
        return code + ([expanded(self.initial)] if self.initial else [])
