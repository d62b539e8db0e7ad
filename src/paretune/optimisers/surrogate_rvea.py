"""Surrogate-assisted search, for problems whose evaluations are expensive."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.digests import digest, file_digest
from paretune.core.errors import InputError, unknown
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.external.user_code import identity, source_files
from paretune.installation.package import choices
from paretune.installation.source import source_digest
from paretune.io.paths import expanded
from paretune.io.text import reading
from paretune.optimisers.optimiser import Optimiser
from paretune.optimisers.surrogate.archive import Archive
from paretune.optimisers.surrogate.exploration import Exploration
from paretune.optimisers.surrogate.initial_design import read_initial
from paretune.optimisers.surrogate.search import SurrogateSearch
from paretune.surrogates.choice import surrogate_of
from paretune.surrogates.gaussian_process import MOST_POINTS, GaussianProcess
from paretune.surrogates.surrogate import Surrogate

MOST_VARIABLES = MOST_IN_BATCH = 10_000
PAPER_START, LARGEST_START = 32, 10


class SurrogateRvea(Optimiser):
    """Surrogate-assisted search, for problems whose evaluations are expensive.

    It searches a model of the evaluations so far, and only a few of its points are truly evaluated. The
    default model is searched for its expected gain in hypervolume, and any other by RVEA.
    """

    saves_evaluations = True
    variable_types = ("real", "integer", "ordinal", "categorical", "binary")

    surrogate: Annotated[
        Any, key("a name in conf/surrogate, {kind: name, ...} with its settings, or module:object")
    ] = "gaussian_process"
    infill: Annotated[
        Literal["better_half", "gain", "expected_gain"] | None,
        key(
            "better_half, the paper's; gain or expected_gain, in hypervolume; by default the surrogate's own"
        ),
    ] = None
    start: Annotated[
        int | None,
        key(
            "points of the first sample, less those in `initial`; by default 3 to 10, or 32 with RVEA",
            ge=2,
            le=100_000,
        ),
    ] = None
    initial: Annotated[
        str | Path | None, key("a table of evaluations already made; they are outside the budget")
    ] = None
    objectives: Annotated[
        list[str] | None, key("its objectives' columns, if they are not named as in the problem")
    ] = None
    variables: Annotated[list[str] | None, key("its variables' columns in the problem's order, likewise")] = (
        None
    )
    batch: Annotated[int, key("points evaluated at once in each cycle", ge=1, le=MOST_IN_BATCH)] = 1
    region: Annotated[
        dict[str, float] | None, key("the worst value of interest in some objectives, such as {mass: 1700}")
    ] = None
    noisy: Annotated[bool, key("whether one design's values vary; a problem may also say so itself")] = False
    archive: Annotated[
        int | None, key("most points that the surrogate learns from: the best and the latest", ge=4)
    ] = None
    population: Annotated[
        int, key("RVEA's reference vectors, and its children per generation", ge=2, le=2_000)
    ] = 32
    surrogate_evaluations: Annotated[int, key("predictions in each cycle", ge=2, le=1_000_000)] = 2000
    alpha: Annotated[float, key("how late in a cycle RVEA starts to penalise angles", gt=0)] = 1e6

    def chosen_surrogate(self) -> Surrogate:
        return surrogate_of(self.surrogate)[1]

    def check(self, problem: Problem, evaluations: int) -> None:
        super().check(problem, evaluations)
        self.check_size(len(self.new_search(problem, evaluations, 0).archive) + evaluations)

    def check_size(self, evaluations: int) -> None:
        surrogate = self.chosen_surrogate()
        if min(evaluations, self.archive or evaluations) > surrogate.largest_archive():
            raise InputError(
                f"{surrogate.kind} can learn from at most {surrogate.largest_archive():,} points. "
                "Lower evaluations, or set optimiser.archive to that or less."
            )

    def new_search(self, problem: Problem, evaluations: int, seed: int) -> SurrogateSearch:
        if not (
            np.isfinite(problem.upper - problem.lower).all() and len(problem.variables) <= MOST_VARIABLES
        ):
            raise InputError(f"surrogate_rvea needs finite bounds, for at most {MOST_VARIABLES:,} variables.")
        if problem.objectives > self.population:
            raise InputError(
                f"surrogate_rvea needs from 2 to optimiser.population={self.population} "
                f"objectives, not {problem.objectives}."
            )
        surrogate = self.chosen_surrogate()
        search = SurrogateSearch(
            Archive(problem.variables, problem.objectives),
            surrogate.model(seed),
            Exploration(self.population, self.surrogate_evaluations, self.alpha),
            self.infill or surrogate.infill,
            self.start or PAPER_START,
            self.batch,
            self.archive,
            seed,
        )
        if search.infill == GaussianProcess.infill:
            search = self._bayesian(search, problem, evaluations)
        elif self.region or self.noisy:
            raise InputError("region and noisy need surrogate=gaussian_process, with its own infill.")
        if self.initial:
            search.begin_with(read_initial(expanded(self.initial), problem, self.objectives, self.variables))
        return search

    def _bayesian(self, plain: SurrogateSearch, problem: Problem, evaluations: int) -> SurrogateSearch:
        # SciPy takes a second to import, which the other surrogates don't need.
        from paretune.optimisers.surrogate.bayesian import BayesianSearch
        from paretune.optimisers.surrogate.models import Modeller

        if not isinstance(self.chosen_surrogate(), GaussianProcess):
            raise InputError(
                "infill=expected_gain needs surrogate=gaussian_process, which knows how sure it is."
            )
        size = self.start or min(len(problem.variables) + 2, LARGEST_START)
        whole_batches = math.ceil(size / self.batch) * self.batch
        affordable = max(2 * evaluations // 3, 2) if evaluations else whole_batches
        plain.initial_size = self.start or max(min(whole_batches, affordable), self.batch)
        return BayesianSearch(
            **vars(plain),
            modeller=Modeller(
                problem.variables, self.noisy or problem.noisy, min(self.archive or MOST_POINTS, MOST_POINTS)
            ),
            limits=self._limits(problem),
            hypercube_size=size,
        )

    def _limits(self, problem: Problem) -> Floats:
        """The worst value of interest in each minimised objective."""
        region = self.region or {}
        for name in region.keys() - problem.objective_names:
            raise unknown("objective in region", name, problem.objective_names)
        limits = problem.as_shown(np.array([region.get(name, np.nan) for name in problem.objective_names]))
        return np.where(np.isnan(limits), np.inf, limits)

    def own_defaults(self) -> dict[str, Any]:
        usual = LARGEST_START if isinstance(self.chosen_surrogate(), GaussianProcess) else PAPER_START
        return dict(self) | {"start": self.start or usual}

    def version(self) -> str:
        # Any built-in surrogate may be a candidate, or a level in a space.
        built_in = [source_digest(f"{Surrogate.package}.{name}") for name in choices(Surrogate.group)]
        with reading(Path(self.initial or "")):
            initial = self.initial and file_digest(expanded(self.initial))
        return digest(
            super().version(), built_in, list(map(identity, self.chosen_surrogate().user_code())), initial
        )

    def has_user_code(self) -> bool:
        return super().has_user_code() or bool(self.chosen_surrogate().user_code())

    def user_files(self) -> list[Path]:
        code = [file for code in self.chosen_surrogate().user_code() for file in source_files(code)]
        return super().user_files() + code + ([expanded(self.initial)] if self.initial else [])
