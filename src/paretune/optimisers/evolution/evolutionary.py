"""What every evolutionary algorithm has: a first population, variation, and perhaps an archive."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import field_validator

from paretune.core.arrays import Floats
from paretune.core.digests import digest, file_digest
from paretune.core.errors import InputError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.io.paths import expanded
from paretune.io.text import reading
from paretune.operators.population import MOST_MEMBERS
from paretune.operators.sampling import Sampling
from paretune.operators.selection import Selection
from paretune.operators.survival import Survival
from paretune.operators.variation import Variation
from paretune.optimisers.evolution.evaluations import Evaluations
from paretune.optimisers.evolution.generations import evolve, new_generations
from paretune.optimisers.evolution.stopping import survivors_up_to
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser

_MOST_GENES = 100_000_000  # in one population
Size = Annotated[int, key("members, and any reference directions", ge=2, le=MOST_MEMBERS)]


class Evolutionary(Optimiser, Variation, Sampling):
    population: Size = 100
    n_offsprings: Annotated[
        int | None,
        key("children per generation; by default the population, and 1 for MOEA/D", ge=1, le=MOST_MEMBERS),
    ] = None
    initial: Annotated[
        str | Path | list[Any] | None,
        key("designs to start from: a table with a column per variable, or a list"),
    ] = None
    archive: Annotated[
        Literal["none", "pruning", "nearest", "hypervolume"],
        key("none; or return the best of all evaluations, thinned by pruning, nearest or hypervolume"),
    ] = "none"
    archive_size: Annotated[int, key("most points in that archive", ge=2, le=MOST_MEMBERS)] = 100
    timeout: Annotated[float | None, key("seconds after which a run is ended, and loses its games", gt=0)] = (
        None
    )

    @field_validator("initial", mode="before")
    @classmethod
    def _as_plain_data(cls, given: Any) -> Any:
        """A DataFrame or an array becomes a list, which can be logged."""
        if hasattr(given, "columns"):
            return given.to_dict("records")
        return given.tolist() if hasattr(given, "tolist") else given

    @classmethod
    def checked(cls, values: Mapping[str, Any], prefix: str) -> Self:
        try:
            return super().checked(values, prefix)
        except InputError as error:
            name, strange = cls.__module__.rpartition(".")[2], values.keys() - cls.model_fields.keys()
            if parts := strange & {*Selection.model_fields, *Survival.model_fields}:
                raise InputError(
                    f"{cls.__name__} has no key '{min(parts)}'. optimiser=moea has all parts."
                ) from None
            if name not in ("nsga2", "nsga3", "rvea", "sms_emoa") or not strange:
                raise
            raise InputError(
                f"{error} pymoo's own keys need optimiser=pymoo optimiser.algorithm={name}."
            ) from None

    @abstractmethod
    def drive(self, loop: Loop, seed: int) -> Front: ...

    def check(self, problem: Problem, evaluations: int) -> None:
        super().check(problem, evaluations)
        most = _MOST_GENES // (len(problem.variables) + len(problem.constraint_names))
        sizes = {"population": self.population, "n_offsprings": self.n_offsprings or 0}
        for name, size in (
            sizes | ({} if self.archive == "none" else {"archive_size": self.archive_size})
        ).items():
            if size > most:
                raise InputError(f"optimiser.{name} may be at most {most} on {problem.name}.")
        self.first_designs(problem, 1, 0)

    def first_designs(self, problem: Problem, count: int, seed: int) -> Floats:
        """The given ones, and then a sample."""
        designs = self.sample(problem.variables, count, seed)
        if self.initial is None:
            return designs
        from paretune.io.evaluations import initial_designs  # Most workers never need pandas.

        given = initial_designs(self.initial, problem)
        if len(given) > self.population:
            raise InputError(
                f"optimiser.initial has {len(given)} designs. Give fewer, or raise the population."
            )
        designs[: len(given)] = given[:count]
        return designs

    def evaluations_in(self, loop: Loop, batch: int) -> Evaluations:
        archive = None if self.archive == "none" else (Survival(survival=self.archive), self.archive_size)
        return Evaluations(loop, batch, archive)

    def inert(self, problem: Problem) -> set[str]:
        return self.inert_keys(problem.variables)

    def needs_process(self, problem: Problem) -> bool:
        return not (self.is_built_in() and problem.is_compiled and self.timeout is None)

    def time_limit(self) -> float | None:
        return self.timeout

    def _initial_files(self) -> list[Path]:
        return [expanded(self.initial)] if isinstance(self.initial, str | Path) else []

    def user_files(self) -> list[Path]:
        return super().user_files() + self._initial_files()

    def version(self) -> str:
        with reading(Path(str(self.initial))):
            return digest(super().version(), list(map(file_digest, self._initial_files())))


class Generational(Evolutionary):
    """An assembly of a selection and a survival, which a subclass gives in `parts`.

    Examples:
        >>> import paretune
        >>> class Spea(paretune.Generational):
        ...     def parts(self):
        ...         return paretune.Selection(tournament_size=2), paretune.Survival(survival="nearest")
        >>> len(Spea(population=20).run(paretune.make_problem("dtlz2"), 2000, seed=1).objectives)
        20
    """

    eliminate_duplicates: Annotated[bool, key("breed again where a child equals a member or a sibling")] = (
        True
    )
    lenient_until: Annotated[
        float, key("share of the run in which a shrinking violation still counts as feasible", ge=0, le=1)
    ] = 0.0

    @abstractmethod
    def parts(self) -> tuple[Selection, Survival]: ...

    def inert(self, problem: Problem) -> set[str]:
        return super().inert(problem) | (set() if problem.constraint_names else {"lenient_until"})

    def drive(self, loop: Loop, seed: int) -> Front:
        # A population beyond the budget is cut to it, which makes the run a random search.
        problem, size, (selection, survival) = loop.problem, min(self.population, loop.budget), self.parts()
        offspring = self.n_offsprings or size
        evaluations = self.evaluations_in(loop, max(size, offspring))
        genotype, rows = evaluations.genotype, evaluations.new_rows(size + offspring)
        rows[:size, : genotype.size] = genotype.genes(self.first_designs(problem, size, seed))
        parts = selection, self, survival
        run = new_generations(
            rows, genotype, problem.objectives, parts, size, offspring, self.eliminate_duplicates, seed
        )
        evaluations.stop_for(lambda spent, row: survivors_up_to(run, row, spent <= size))
        kept = evolve(run, evaluations.evaluator, size, False, loop.budget - size, self.lenient_until)
        return evaluations.front(rows[run.population.members[:kept]])
