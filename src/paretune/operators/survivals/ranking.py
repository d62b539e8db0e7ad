"""Survival of the best fronts, with feasible candidates first (Deb, Pratap, Agarwal and Meyarivan 2002)."""

from numba import uint64

from paretune.kernels.compiled import kernel, step
from paretune.kernels.linking import call
from paretune.kernels.simd import DOUBLES, broadcast, load_at, store_at
from paretune.kernels.simd_maths import if_less, min_of_lanes, minimum
from paretune.kernels.sorting import argsort
from paretune.operators.population import BEST_FITNESS, LARGEST, Population
from paretune.operators.survivals.feasibility import put_feasible_first
from paretune.operators.survivals.pool import LISTED, Pool, is_repeat

_SORTED, _RANKS, _ENDS = range(2, 5)  # rows of `indices`, of which the rules use the others


@step
def _precedes(population: Population, row: int, other: int) -> bool:
    for column in range(population.violation_at + 1, population.violation_at + 1 + population.objectives):
        own, others = min(population.rows[row, column], LARGEST), min(population.rows[other, column], LARGEST)
        if own != others:
            return own < others
    return False


@step
def _sort_lexicographically(population: Population, pool: Pool, count: int) -> None:
    """Put the listed rows in order, and their objectives in `scaled`."""
    listed, ordered, keys = pool.indices[LISTED], pool.indices[_SORTED], pool.sorter.keys
    for item in range(count):
        keys[0, item] = min(population.rows[listed[item], population.violation_at + 1], LARGEST)
    argsort(pool.sorter, count)
    for item in range(count):
        row, place = listed[pool.sorter.places[1, item]], item
        while (
            place and keys[1, place - 1] == keys[1, item] and _precedes(population, row, ordered[place - 1])
        ):
            ordered[place], place = ordered[place - 1], place - 1
        ordered[place] = row
    for objective in range(population.objectives):
        column, values = uint64(population.violation_at + 1 + objective), pool.scaled[objective]
        for item in range(count):
            values[item] = max(min(population.rows[ordered[item], column], LARGEST), -LARGEST)


@step
def _rank_in_plane(pool: Pool, item: int, fronts: int) -> int:
    """A front dominates the point if its latest member does, and those members are in order (Jensen 2003)."""
    latest, value, rank = pool.numbers[0], pool.scaled[1, item], 0
    while fronts:
        half = fronts // 2
        is_dominated = latest[uint64(rank + half)] <= value
        rank, fronts = rank + (half + 1) * is_dominated, fronts - half - 1 if is_dominated else half
    latest[rank] = value
    return rank


@step
def _rank_in_space(pool: Pool, item: int) -> int:
    """One more than the worst rank among the earlier points that are nowhere worse."""
    below, worst, width = pool.numbers[0], broadcast(0.0), pool.scaled.shape[1]
    for block in range(0, item, DOUBLES):
        ranks = load_at(below, block)
        for objective in range(1, len(pool.scaled)):
            others = load_at(pool.scaled, objective * width + block)
            ranks = if_less(pool.scaled[uint64(objective), uint64(item)], others, 0.0, ranks)
        worst = minimum(worst, ranks)
    below[item] = min_of_lanes(worst) - 1  # negated, with 0 for the points that are yet to come
    return -1 - int(below[item])


@step
def _sort_into_fronts(pool: Pool, count: int) -> int:
    """Fill `points` and `rows`, and count the fronts."""
    ranks, ends, fronts = pool.indices[_RANKS], pool.indices[_ENDS], 0
    for block in range(0, count, DOUBLES):
        store_at(pool.numbers, block, broadcast(0.0))
    for item in range(count):
        if item and is_repeat(pool.scaled, item):
            ranks[item] = ranks[item - 1]
        else:
            ranks[item] = (
                _rank_in_plane(pool, item, fronts) if len(pool.scaled) == 2 else _rank_in_space(pool, item)
            )
        fronts = max(fronts, ranks[item] + 1)
    for front in range(fronts + 1):
        ends[front] = 0
    for rank in ranks[:count]:
        ends[rank + 1] += 1
    for front in range(fronts):
        ends[front + 1] += ends[front]
    for item in range(count):
        place = ends[ranks[item]]
        ends[ranks[item]], pool.rows[place], pool.kept[place] = place + 1, pool.indices[_SORTED, item], True
        for objective in range(len(pool.scaled)):
            pool.points[objective, place] = pool.scaled[objective, item]
    return fronts


@kernel(allocates=False)
def by_rank(
    population: Population, pool: Pool, count: int, keep: int, progress: float, tolerance: float
) -> int:
    """Move at most `keep` of the first `count` members to the start, and say how many those are."""
    feasible, members = put_feasible_first(population, pool, count, tolerance), population.members
    _sort_lexicographically(population, pool, feasible)
    fronts, start, survivors, dropped = _sort_into_fronts(pool, feasible), 0, 0, feasible
    for front in range(fronts):
        end = pool.indices[_ENDS, front] + 0  # as a signed integer
        is_needed = start < keep and (pool.keeps_dominated or not front)
        if is_needed:
            call(pool.thin, (pool, start, end, keep))
        for place in range(uint64(start), uint64(end)):
            survives, row = is_needed & pool.kept[place], pool.rows[place]
            dropped -= not survives
            members[uint64(survivors if survives else dropped)], survivors = row, survivors + survives
            population.fitness[row] = BEST_FITNESS + front + 1 / (2 + pool.sparsity[place])
        start = end
    return min(keep, count) if pool.keeps_dominated else survivors
