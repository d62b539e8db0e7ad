"""What chance alone could do to a tournament, found by resampling whole runs.

A `field` is one problem's placements, split by player: `field[i][r, j]` is the mean score of i's run r
against j's runs.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from paretune.core.arrays import Floats

LEVEL = 0.05
_LEAST_SHUFFLES = 10_000
_SHUFFLES_PER_PAIR = 60  # so that a clear win passes the correction three times over
_CELLS_AT_ONCE = 2**21

Field = Sequence[Floats]
Pair = tuple[int, int]


def _contributions(field: Field, first: int, second: int) -> Floats:
    """What each of two players' runs adds to a win share if it counts as the first player's.

    They add up to 0. Each player's are sorted, so that the order of runs cannot matter.
    """
    counts = np.array([len(field[first]), len(field[second])])
    parts = [np.sort((field[player][:, [first, second]] - 0.5) @ counts) for player in (first, second)]
    return np.concatenate(parts) / counts.prod()


def _strata(fields: Sequence[Field], pairs: Sequence[Pair]) -> list[tuple[int, list[int], Floats]]:
    """Per problem, the pairs with equal run counts: the first count, the pairs, and their contributions."""
    strata = []
    for field in fields:
        groups = defaultdict(list)
        for index, (first, second) in enumerate(pairs):
            groups[len(field[first]), len(field[second])].append(index)
        strata += [
            (counts[0], members, np.array([_contributions(field, *pairs[index]) for index in members]))
            for counts, members in groups.items()
            if all(counts)
        ]
    return strata


def permutation_p_values(fields: Sequence[Field], pairs: Sequence[Pair]) -> Floats:
    """For each pair, the p-value of a permutation test of their runs, stratified by problem."""
    strata = _strata(fields, pairs)
    observed = np.zeros(len(pairs))
    for own, members, contributions in strata:
        observed[members] += contributions[:, :own].sum(axis=1)
    threshold = (np.abs(observed) - 1e-5 * math.sqrt(len(fields)))[:, None]  # Ties count despite rounding.
    widest = max([len(pairs), *(contributions.shape[1] for *_, contributions in strata)])
    size = min(_LEAST_SHUFFLES, max(64, _CELLS_AT_ONCE // widest))
    rounds = math.ceil(max(_LEAST_SHUFFLES, _SHUFFLES_PER_PAIR * len(pairs)) / size)
    rng, as_clear = np.random.default_rng(0), np.zeros(len(pairs))  # No seed can buy a verdict.
    permutations: dict[tuple[int, int], Floats] = {}
    for _ in range(rounds):
        shuffled = np.zeros((len(pairs), size), np.float32)
        permutations.clear()
        for own, members, contributions in strata:
            # Shuffling is the slow part. Problems share a stock of permutations, each in an order of its own.
            shape = own, contributions.shape[1]
            if shape not in permutations:
                permutations[shape] = rng.permuted(np.tile(np.arange(shape[1]) < own, (size, 1)), axis=1)
            permutation = permutations[shape][rng.permutation(size)][:, rng.permutation(shape[1])].astype(
                np.float32
            )
            rows = slice(None) if len(members) == len(pairs) else members
            shuffled[rows] += contributions.astype(np.float32) @ permutation.T
        as_clear += (np.abs(shuffled) >= threshold).sum(axis=1)
    exact_floor = np.array([least_p_value(fields, pair) for pair in pairs])
    return np.maximum((as_clear + 1) / (rounds * size + 1), exact_floor)


def least_p_value(fields: Sequence[Field], pair: Pair) -> float:
    """The p-value of winning every game."""
    counts = [(len(field[pair[0]]), len(field[pair[1]])) for field in fields]
    permutations = math.prod(math.comb(first + second, first) for first, second in counts)
    mirrored = all(first == second or not first * second for first, second in counts)
    return min(1.0, (1 + mirrored) / permutations)


def holm(p_values: Floats) -> Floats:
    """Holm's correction: the chance of any false finding among them stays within the level."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def jackknife_errors(fields: Sequence[Field]) -> Floats:
    """The standard error of each player's summed scores, from leaving out one run at a time."""
    variances = np.zeros(len(fields[0]))
    for field in fields:
        for owner, placed in enumerate(field):
            if len(placed) > 1:
                influence = np.nan_to_num(placed)
                influence[:, owner] = influence.sum(axis=1) - influence[:, owner]
                variances += influence.var(axis=0, ddof=1) / len(placed)
    return np.sqrt(variances)
