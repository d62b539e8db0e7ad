"""Crossover and mutation for any mix of variables. Each type of gene gets the operators that suit it."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError
from paretune.core.settings import Settings, key
from paretune.core.variables import Variables
from paretune.kernels.compiled import kernel, step
from paretune.kernels.linking import UNLINKED, Link, call, link
from paretune.kernels.rng import new_state, random_bits, uniform
from paretune.kernels.simd import LANES, aligned
from paretune.operators import categorical, orders, real
from paretune.operators.genotype import Genotype
from paretune.operators.mating import MATING, PARENTS
from paretune.operators.mutation_rate import Rate

RealCrossover = Annotated[
    Literal["sbx", "unbounded_sbx", "de", "de_rand", "blend"],
    key("sbx, unbounded_sbx, de, de_rand or blend, for reals and whole numbers"),
]
OrderCrossover = Annotated[Literal["pmx", "ox", "lox"], key("pmx, ox or lox, for permutations")]
OrderMutation = Annotated[
    Literal["swap", "insertion", "inversion"], key("swap, insertion or inversion, for permutations")
]
Crossover = Annotated[float, key("probability that parents are crossed rather than copied", ge=0, le=1)]
CrossoverIndex = Annotated[float, key("SBX's distribution index", ge=0)]
_NUMBER_KEYS = {
    *("real_crossover", "crossover_index", "de_scale", "de_rate", "blend_alpha"),
    *("real_mutation", "mutation_index", "mutation_width", "repair"),
}


class Breeder(NamedTuple):
    """A Variation in compiled form. A type of gene that the problem lacks has no link."""

    numbers: real.NumberOperators
    categories: categorical.CategoryOperators
    orders: orders.OrderOperators
    links: tuple[Link, Link, Link]
    crossover: float
    parents: int


@step
def vary(breeder: Breeder, rows: Floats, matings: Array) -> None:
    """Write each mating's child into its row."""
    if breeder.links[0][0]:
        call(breeder.links[0], (breeder.numbers, rows, matings))
    if breeder.links[1][0]:
        call(breeder.links[1], (breeder.categories, rows, matings))
    if breeder.links[2][0]:
        call(breeder.links[2], (breeder.orders, rows, matings))


@step
def draw_variation(state: Array, breeder: Breeder, mating: np.void) -> None:
    mating["is_crossed"] = uniform(state) < breeder.crossover
    mating["crossover_seed"], mating["mutation_seed"] = random_bits(state), random_bits(state)


@kernel(allocates=False)
def _draw_and_vary(state: Array, breeder: Breeder, rows: Floats, matings: Array) -> None:
    for mating in matings:
        draw_variation(state, breeder, mating)
    vary(breeder, rows, matings)


class Variation(Settings):
    """How children are made from parents.

    Examples:
        >>> variables = Variables.of({"x": [0.0, 9.0]})
        >>> de = Variation(real_crossover="de", crossover=1, mutation=0)
        >>> de.children(variables, [[1.0], [8.0], [2.0]], parents=[[0, 1, 2]], seed=1).tolist()
        [[4.0]]
    """

    crossover: Crossover = 0.9
    mutation: Annotated[float, key("probability that a child mutates", ge=0, le=1)] = 0.9
    mutated_genes: Annotated[
        float, key("how many variables of such a child mutate on average, apart from permutations", ge=0)
    ] = 1.0
    real_crossover: RealCrossover = "sbx"
    crossover_index: CrossoverIndex = 15.0
    de_scale: Annotated[float, key("differential evolution's F", ge=0, le=10)] = 0.5
    de_rate: Annotated[float, key("differential evolution's CR", ge=0, le=1)] = 1.0
    blend_alpha: Annotated[float, key("how far blend reaches past the parents", ge=0, le=10)] = 0.5
    real_mutation: Annotated[
        Literal["polynomial", "gaussian", "uniform"], key("polynomial, gaussian or uniform")
    ] = "polynomial"
    mutation_index: Annotated[float, key("polynomial mutation's distribution index", ge=0)] = 20.0
    mutation_width: Annotated[
        float, key("gaussian's deviation, or uniform's largest step, as a share of the range", gt=0, le=10)
    ] = 0.1
    repair: Annotated[
        Literal["clip", "reflect", "bounce", "random"],
        key("clip, reflect, bounce or random, for a value outside its bounds"),
    ] = "clip"
    category_crossover: Annotated[
        Literal["uniform", "one_point", "two_point"],
        key("uniform, one_point or two_point, for bits and categories"),
    ] = "uniform"
    order_crossover: OrderCrossover = "lox"
    order_mutation: OrderMutation = "inversion"

    def children(self, variables: Variables, designs: Any, parents: Any, seed: int) -> Floats:
        """A valid design for each row of `parents`.

        Args:
            variables: Such as a problem's `variables`.
            designs: Valid designs, one per row.
            parents: For each child, row numbers of `designs`. It takes two, or three for `de` and four for
                `de_rand`. A child that is not crossed is a copy of the first.
            seed: The same one always gives the same children.
        """
        genotype, designs, parents = Genotype(variables), np.array(designs, float), np.asarray(parents)
        if designs.shape[1:] != variables.lower.shape or not variables.are_valid(designs).all():
            raise InputError(f"designs must be rows of {len(variables)} valid values.")
        needed = self.parents_needed(genotype)
        if parents.ndim != 2 or parents.shape[1] < needed or not np.isin(parents, range(len(designs))).all():
            raise InputError(f"parents needs {needed} row numbers of designs for each child.")
        return genotype.designs(self.varied_genes(genotype, genotype.genes(designs), parents, seed))

    def varied_genes(self, genotype: Genotype, genes: Floats, parents: Array, seed: int) -> Floats:
        rows, matings = genotype.new_rows(len(genes) + len(parents)), np.zeros(len(parents), MATING)
        rows[: len(genes), : genotype.size], matings["child"] = genes, range(len(genes), len(rows))
        for name, column in zip(PARENTS, parents.T, strict=False):
            matings[name] = column
        _draw_and_vary(new_state(seed), self.breeder(genotype), rows, matings)
        return rows[len(genes) :, : genotype.size].copy()

    def parents_needed(self, genotype: Genotype) -> int:
        return {"de": 3, "de_rand": 4}.get(self.real_crossover, 2) if genotype.numbers else 2

    def mutation_rates(self, genes: int) -> Rate:
        """The probability that a child mutates outside its permutations, and that a gene then does."""
        return self.mutation, self.mutated_genes / max(genes, 2)

    def inert_keys(self, variables: Variables) -> set[str]:
        """The keys that none of these variables has a use for."""
        genotype = Genotype(variables)
        inert = set() if genotype.numbers else set(_NUMBER_KEYS)
        inert |= set() if genotype.outside_permutations > genotype.numbers else {"category_crossover"}
        inert |= set() if genotype.outside_permutations else {"mutated_genes"}
        return inert if variables.permutations else inert | {"order_crossover", "order_mutation"}

    def breeder(self, genotype: Genotype) -> Breeder:
        state, end = np.zeros(1, np.uint64), genotype.numbers
        rate = self.mutation_rates(max(genotype.outside_permutations, 1))
        bounds = aligned((3, genotype.violation_at), np.float64)
        bounds[:2, :end] = genotype.lower[:end], genotype.upper[:end]
        spreads = {"de": self.de_scale, "de_rand": self.de_scale, "blend": self.blend_alpha}
        of_numbers = real.NumberOperators(
            bounds,
            state,
            genotype.reals,
            genotype.logarithms,
            end,
            crossover=real.CROSSOVERS.index(self.real_crossover),
            spread=spreads.get(self.real_crossover, self.crossover_index),
            de_rate=self.de_rate,
            mutation=real.MUTATIONS.index(self.real_mutation),
            width=self.mutation_index if self.real_mutation == "polynomial" else self.mutation_width,
            rate=rate,
            repair=real.REPAIRS.index(self.repair),
        )
        levels = (genotype.upper - genotype.lower)[end : genotype.outside_permutations].astype(np.int64)
        of_categories = categorical.CategoryOperators(
            levels, state, end, categorical.CROSSOVERS.index(self.category_crossover), rate
        )
        longest = -(-np.diff(genotype.orders).max(initial=0) // LANES) * LANES
        of_orders = orders.OrderOperators(
            genotype.orders,
            aligned((4, longest), np.uint32),
            np.zeros(longest, np.int64),
            state,
            orders.CROSSOVERS.index(self.order_crossover),
            orders.MUTATIONS.index(self.order_mutation),
            self.mutation,
        )
        example = bounds, np.empty(0, MATING)
        links = (
            link(real.vary_numbers, of_numbers, *example) if end else UNLINKED,
            link(categorical.vary_categories, of_categories, *example) if len(levels) else UNLINKED,
            link(orders.vary_orders, of_orders, *example) if longest else UNLINKED,
        )
        return Breeder(
            of_numbers, of_categories, of_orders, links, self.crossover, self.parents_needed(genotype)
        )
