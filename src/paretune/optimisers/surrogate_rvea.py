"""Surrogate-assisted search, for problems whose evaluations are expensive."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from paretune.core.digests import digest, file_digest
from paretune.core.errors import InputError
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
from paretune.surrogates.surrogate import Surrogate

MOST_VARIABLES = MOST_IN_BATCH = 10_000


class SurrogateRvea(Optimiser):
    """Surrogate-assisted RVEA, for problems whose evaluations are expensive.

    RVEA searches a model of the evaluations so far, and only a few of its points are truly evaluated.
    """

    saves_evaluations = True
    variable_types = ("real", "integer", "ordinal", "categorical", "binary")

    surrogate: Annotated[
        Any, key("a name in conf/surrogate, {kind: name, ...} with its settings, or module:object")
    ] = "gaussian_process"
    infill: Annotated[
        Literal["better_half", "gain"] | None,
        key(
            "better_half, the paper's; or gain, in predicted hypervolume; by default gain for adaptive alone"
        ),
    ] = None
    start: Annotated[
        int,
        key("points of the initial Latin hypercube; those in `initial` take their place", ge=2, le=100_000),
    ] = 32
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
            self.start,
            self.batch,
            self.archive,
            seed,
        )
        if search.infill == "expected_gain":
            from paretune.optimisers.surrogate.bayesian import BayesianSearch, Modeller, K
            search = BayesianSearch(**vars(search), modeller=Modeller(problem.variables, problem.noisy, K("most", 128)))
            search.initial_size = min(len(problem.variables) + K("start", 2), K("startmax", 10))
        if self.initial:
            search.begin_with(read_initial(expanded(self.initial), problem, self.objectives, self.variables))
        return search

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
