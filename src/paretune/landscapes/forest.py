"""A regression forest for small tables, for resampling loops that grow millions of trees.

It grows the trees of scikit-learn's RandomForestRegressor(max_features=1/3, min_samples_split=6), but keeps
none: the rows to predict travel down each tree as it grows. No node sorts. Each feature is sorted once,
and a node's rows become bits at their places in that order.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.rng import randint

FEWEST_TO_SPLIT = 6  # distinct rows
TRIED_SHARE = 1 / 3
_PLACE = 0xFFFF  # The last bits of a gain carry its place, so one branch-free maximum finds both.


class _Table(NamedTuple):
    columns: Floats  # feature × row, with the rows to predict last
    target: Floats
    order: Array  # feature × place: the training row at that place
    ordered: Floats  # feature × place: its value
    bits: Array  # feature × word × row: the row's place, as one bit in words of 64


class _Tree(NamedTuple):
    draws: Floats  # per training row: how often the bootstrap drew it
    residuals: Floats  # per training row: its draws times its target less the node's mean
    rows: Array  # a node owns a stretch of these
    queries: Array  # and a stretch of these rows to predict
    features: Array  # shuffled as they are drawn
    waiting: Array  # a stack of nodes: both ends of both stretches
    gains: Floats  # per feature


class Forest(NamedTuple):
    predictions: Floats
    importances: Floats


@step
def _bootstrap(tree: _Tree, state: Array) -> int:
    tree.draws[:] = 0.0
    for _ in range(len(tree.draws)):
        tree.draws[uint64(randint(state, len(tree.draws)))] += 1.0
    distinct = 0
    for row in range(len(tree.draws)):
        tree.rows[uint64(distinct)] = row
        distinct += tree.draws[row] > 0
    return distinct


@step
def _summarise(table: _Table, tree: _Tree, rows: Array) -> tuple[float, float, bool]:
    """A node's size, its mean, and whether its targets vary."""
    size, total, varies = 0.0, 0.0, False
    for row in rows:
        size += tree.draws[row]
        total += tree.draws[row] * table.target[row]
        varies |= table.target[row] != table.target[rows[0]]
    return size, total / size, varies


@step
def _best_cut(table: _Table, tree: _Tree, rows: Array, size: float, feature: int) -> int:
    """The largest fall in squared error over `size`, as bits that end in the first place right of the cut."""
    best, left_size, left_sum, previous = 0, 0.0, 0.0, np.inf
    for word in range(table.bits.shape[1]):
        places = uint64(0)
        for row in rows:
            places |= table.bits[feature, word, row]
        while places:
            place = uint64(64 * word) + trailing_zeros(places)
            places &= places - uint64(1)
            row, value = table.order[feature, place], table.ordered[feature, place]
            if value > previous:
                gain = np.float64(left_sum * left_sum / (left_size * (size - left_size)))
                best = max(best, int(gain.view(np.int64) & ~_PLACE | np.int64(place)))
            left_size += tree.draws[row]
            left_sum += tree.residuals[row]
            previous = value
    return best


@step
def _best_split(table: _Table, tree: _Tree, rows: Array, size: float, state: Array) -> tuple[int, int]:
    """The best feature and cut among a random share of the features, or among more if none of those cuts."""
    features, best_feature, best_cut = tree.features, uint64(0), 0
    tried = max(1, int(len(features) * TRIED_SHARE))
    for drawn in range(len(features)):
        if drawn >= tried and best_cut:
            break
        other = uint64(drawn + randint(state, len(features) - drawn))
        features[drawn], features[other] = features[other], features[drawn]
        cut = _best_cut(table, tree, rows, size, features[drawn])
        if cut & ~_PLACE > best_cut:
            best_feature, best_cut = features[drawn], cut
    return best_feature, best_cut


@step
def _midway_below(column: Floats, rows: Array, value: float) -> float:
    lower = -np.inf
    for row in rows:
        lower = max(lower, column[row] if column[row] < value else -np.inf)
    return (lower + value) / 2


@step
def _partition(rows: Array, column: Floats, threshold: float) -> Any:
    """Move the rows at or below the threshold to the front, and count them."""
    left = uint64(0)
    for at in range(len(rows)):
        row = rows[at]
        rows[at], rows[left] = rows[left], row
        left += uint64(column[row] <= threshold)
    return np.int64(left)


@step
def _push(tree: _Tree, top: int, first: int, last: int, first_query: int, last_query: int) -> int:
    """Stack a node, unless it will neither split nor predict."""
    node = tree.waiting[uint64(top)]
    node[0], node[1], node[2], node[3] = first, last, first_query, last_query
    return top + ((last - first >= FEWEST_TO_SPLIT) | (last_query > first_query))


@step
def _grow_tree(table: _Table, tree: _Tree, predictions: Floats, state: Array) -> None:
    tree.gains[:] = 0.0
    top = _push(tree, 0, 0, _bootstrap(tree, state), 0, len(tree.queries))
    while top:
        top -= 1
        first, last, first_query, last_query = tree.waiting[top]
        rows, queries = tree.rows[first:last], tree.queries[first_query:last_query]
        size, mean, varies = _summarise(table, tree, rows)
        feature, cut = uint64(0), 0
        if varies and len(rows) >= FEWEST_TO_SPLIT:
            for row in rows:
                tree.residuals[row] = tree.draws[row] * (table.target[row] - mean)
            feature, cut = _best_split(table, tree, rows, size, state)
        if not cut:
            for row in queries:
                predictions[row] += mean
            continue
        tree.gains[feature] += size * np.int64(cut).view(np.float64)
        column = table.columns[feature]
        threshold = _midway_below(column, rows, table.ordered[feature, cut & _PLACE])
        middle = first + _partition(rows, column, threshold)
        middle_query = first_query + _partition(queries, column, threshold)
        top = _push(tree, top, first, middle, first_query, middle_query)
        top = _push(tree, top, middle, last, middle_query, last_query)


@kernel(allocates=False)
def _grow_trees(table: _Table, tree: _Tree, sums: Forest, trees: int, state: Array) -> None:
    for _ in range(trees):
        _grow_tree(table, tree, sums.predictions, state)
        total = 0.0
        for gain in tree.gains:
            total += gain
        for feature in range(len(tree.gains) if total else 0):
            sums.importances[feature] += tree.gains[feature] / total


def _sorted_table(training: Floats, target: Floats, queries: Floats) -> _Table:
    count, features = training.shape
    # Single precision, as in scikit-learn. It also keeps the midpoint of two values strictly between them.
    columns = np.vstack([training, queries]).T.astype(np.float32).astype(np.float64, order="C")
    order = columns[:, :count].argsort(axis=1, kind="stable").astype(np.uint64)
    feature, place = np.arange(features)[:, None], np.arange(count, dtype=np.uint64)
    bits = np.zeros((features, -(-count // 64), count), np.uint64)
    bits[feature, place // 64, order] = 1 << place % 64
    return _Table(columns, np.array(target, np.float64), order, columns[feature, order], bits)


def grow_forest(training: Floats, target: Floats, queries: Floats, trees: int, state: Array) -> Forest:
    """Predictions for the rows of `queries`, and each feature's share of the fall in squared error."""
    count, features = training.shape
    tree = _Tree(
        draws=np.empty(count),
        residuals=np.empty(count),
        rows=np.empty(count, np.uint64),
        queries=np.arange(count, count + len(queries), dtype=np.uint64),
        features=np.arange(features, dtype=np.uint64),
        waiting=np.empty((count + 1, 4), np.int64),
        gains=np.empty(features),
    )
    sums = Forest(np.zeros(count + len(queries)), np.zeros(features))
    _grow_trees(_sorted_table(training, target, queries), tree, sums, trees, state)
    return Forest(sums.predictions[count:] / trees, sums.importances / (sums.importances.sum() or 1))
