"""Slow and obvious versions of repair and cost, and random systems to try them on."""

from collections import deque

import numpy as np

from paretune.problems.ordering.system import System


def random_system(seed, size, dependencies, heaviest=9, hard_share=0.3):
    random = np.random.default_rng(seed)
    level, kinds, weights = random.permutation(size), {}, {}
    for unit, target in random.integers(size, size=(dependencies, 2)).tolist():
        hard = level[target] < level[unit] and random.random() < hard_share
        kinds[unit, target] = "I" if hard else "Us"
        weights[unit, target] = random.integers(heaviest + 1, size=4).tolist()
    return System.of([f"unit {unit}" for unit in range(size)], kinds, weights)


def prerequisites(system):
    needs = [set() for _ in system.names]
    for unit, target in system.edges[system.hard].tolist():
        needs[unit].add(target)
    return needs


def repair(needs, order):
    queue, placed = deque(order), {}
    while queue:
        unit = queue.popleft()
        if placed.keys() >= needs[unit]:
            placed[unit] = None
        else:
            queue.append(unit)
    return list(placed)


def costs(system, order):
    places = np.argsort(order)
    return system.weights[places[system.edges[:, 1]] > places[system.edges[:, 0]]].sum(axis=0).tolist()


def random_costs(problem, count, seed):
    orders = np.tile(np.arange(problem.size), (count, 1))
    return problem.evaluate(np.random.default_rng(seed).permuted(orders, axis=1))[1]
