"""MOEA/D for test orders as the literature words it, one child at a time."""

import random

from tests.problems.ordering.plain import costs, prerequisites, repair


def pmx(first, second, low, high):
    segment, child = second[low : high + 1], []
    for position, unit in enumerate(first):
        while not low <= position <= high and unit in segment:
            unit = first[second.index(unit)]
        child.append(second[position] if low <= position <= high else unit)
    return child


def ox(first, second, low, high):
    segment, after = first[low : high + 1], len(first) - high - 1
    rest = [unit for unit in second[high + 1 :] + second[: high + 1] if unit not in segment]
    return rest[after:] + segment + rest[:after]


def moead(system, evaluations, seed, population, crossover, mutation, neighbours, mating, replacements):
    """The costs of the last population."""
    rng, needs, units = random.Random(seed), prerequisites(system), range(system.size)
    everyone = list(range(population))
    weights = [(i / (population - 1) or 1e-4, 1 - i / (population - 1) or 1e-4) for i in everyone]
    nearest = [sorted(everyone, key=lambda j, i=i: abs(i - j))[:neighbours] for i in everyone]
    orders = [repair(needs, rng.sample(units, len(units))) for _ in everyone]
    values = [costs(system, order)[:2] for order in orders]
    ideal, visits = list(map(min, *values)), []

    def tchebycheff(member, value):
        return max(w * (v - z) for w, v, z in zip(weights[member], value, ideal, strict=True))

    for _ in range(evaluations - population):
        visits = visits or rng.sample(everyone, population)
        subproblem = visits.pop()
        pool = nearest[subproblem] if rng.random() < mating else everyone
        first, second = (orders[parent] for parent in rng.sample(pool, 2))
        cuts = sorted(rng.sample(units, 2))
        child = pmx(first, second, *cuts) if rng.random() < crossover else list(first)
        if rng.random() < mutation:
            i, j = rng.sample(units, 2)
            child[i], child[j] = child[j], child[i]
        child = repair(needs, child)
        value = costs(system, child)[:2]
        ideal = list(map(min, ideal, value))
        shuffled = rng.sample(pool, len(pool))
        for member in [m for m in shuffled if tchebycheff(m, value) < tchebycheff(m, values[m])][
            :replacements
        ]:
            orders[member], values[member] = child, value
    return values
