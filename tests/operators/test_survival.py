"""Each rule against a brute-force version or a library."""

import moocore
import numpy as np
import pytest
from pymoo.algorithms.moo.nsga3 import associate_to_niches
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from scipy.spatial.distance import cdist

from paretune import InputError, Selection, Survival
from paretune.core.weights import even_weights

BY_RANK = ["crowding", "pruning", "nearest", "directions", "hypervolume"]


def sphere(count, objectives, seed=0):
    points = np.abs(np.random.default_rng(seed).normal(size=(count, objectives)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def scaled(points):
    return (points - points.min(axis=0)) / np.ptp(points, axis=0)


def survivors(name, points, keep, *more, **keys):
    return Survival(survival=name, **keys).survivors(points, keep, *more).tolist()


def greedily(points, keep, worth):
    rows = list(range(len(points)))
    while len(rows) > keep:
        del rows[worth(points[rows]).argmin()]
    return rows


@pytest.mark.parametrize("name", BY_RANK)
@pytest.mark.parametrize("objectives", [2, 3, 6])
@pytest.mark.parametrize(("count", "levels"), [(7, 2), (70, 4), (300, 10**9)])
def test_better_fronts_survive_first_then_less_violation_and_failures_last(name, objectives, count, levels):
    rng = np.random.default_rng(count)
    points = rng.integers(levels, size=(count, objectives)).astype(float)
    violations = rng.random(count) * (rng.random(count) < 0.3)
    points[1, 0], violations[:2] = np.nan, 0
    feasible = (violations == 0) & ~np.isnan(points[:, 0])
    standing = np.where(np.isnan(points[:, 0]), np.inf, count + violations)
    standing[feasible] = moocore.pareto_rank(points[feasible])
    for keep in (1, count // 3, count // 2, count - 1, count):
        kept = survivors(name, points, keep, violations)
        assert (
            len(set(kept)) == keep and np.sort(standing[kept]).tolist() == np.sort(standing)[:keep].tolist()
        )


@pytest.mark.parametrize(("count", "objectives"), [(30, 2), (150, 3), (40, 5)])
def test_crowding_equals_pymoos(count, objectives):
    points = sphere(count, objectives)
    assert survivors("crowding", points, 20) == sorted(np.argsort(-calc_crowding_distance(points))[:20])
    assert survivors("pruning", points, 20) == greedily(points, 20, calc_crowding_distance)


@pytest.mark.parametrize(("count", "objectives"), [(30, 2), (90, 3), (40, 8)])
def test_of_the_closest_pair_the_one_with_the_nearer_next_neighbour_goes(count, objectives):
    def worth(points):
        distances = np.sort(cdist(points, points))
        return np.lexsort([distances[:, 2], distances[:, 1]]).argsort()

    points = sphere(count, objectives)
    assert survivors("nearest", points, 10) == greedily(scaled(points), 10, worth)


@pytest.mark.parametrize(("count", "objectives"), [(40, 2), (80, 3), (40, 4)])
@pytest.mark.parametrize("offset", [0.1, 10])
def test_the_least_contribution_goes_as_in_moocore(count, objectives, offset):
    points = sphere(count, objectives)
    expected = greedily(scaled(points), 8, lambda rest: moocore.hv_contributions(rest, 1 + offset))
    assert survivors("hypervolume", points, 8, reference_offset=offset) == expected


@pytest.mark.parametrize("objectives", [5, 7])
def test_sampled_contributions_keep_nearly_the_hypervolume_of_exact_ones(objectives):
    points = scaled(sphere(30, objectives))
    exact = greedily(points, 12, lambda rest: moocore.hv_contributions(rest, 1.1))
    ours = survivors("hypervolume", points, 12, reference_offset=0.1)
    ours, exact, blind = (moocore.hypervolume(points[rows], 1.1) for rows in (ours, exact, range(12)))
    assert exact - ours < 0.1 * (exact - blind)


@pytest.mark.parametrize("name", ["pruning", "nearest", "hypervolume"])
@pytest.mark.parametrize("objectives", [2, 3, 5])
def test_copies_go_before_any_distinct_point(name, objectives):
    points = np.tile(sphere(12, objectives), (3, 1))
    assert len(np.unique(points[survivors(name, points, 12)], axis=0)) == 12


@pytest.mark.parametrize("objectives", [2, 3, 4])
def test_each_direction_keeps_its_closest_point_as_in_pymoo(objectives):
    points, directions = (
        np.vstack([np.eye(objectives), sphere(900, objectives)]),
        even_weights(10, objectives),
    )
    niches, distances, _ = associate_to_niches(
        points, directions.copy(), np.zeros(objectives), np.ones(objectives)
    )
    closest = [np.where(niches == niche, distances, np.inf).argmin() for niche in range(10)]
    assert survivors("directions", points, 10) == sorted(closest)


def test_each_vector_keeps_its_least_angle_penalised_distance():
    points = sphere(200, 3) * np.random.default_rng(1).uniform(1, 2, (200, 1))
    shifted, vectors = points - points.min(axis=0), even_weights(15, 3)
    angles = np.arccos(1 - cdist(shifted, vectors, "cosine"))
    gaps = np.sort(np.arccos((1 - cdist(vectors, vectors, "cosine")).clip(max=1)))[:, 1]
    distances = np.linalg.norm(shifted, axis=1, keepdims=True) * (1 + 3 * angles / gaps)
    own = np.where(angles == angles.min(axis=1, keepdims=True), distances, np.inf)
    assert survivors("angle_penalty", points, 15) == sorted(own.argmin(axis=0)[np.isfinite(own.min(axis=0))])


@pytest.mark.parametrize("name", BY_RANK)
@pytest.mark.parametrize("objectives", [2, 3])
def test_units_and_the_order_of_rows_change_nothing(name, objectives):
    points, order = sphere(60, objectives), np.random.default_rng(1).permutation(60)
    other = points[order] * [1e-12, 1e9, 3][:objectives] + [1e-11, -5, 70][:objectives]
    assert sorted(order[survivors(name, other, 15)]) == survivors(name, points, 15)


@pytest.mark.parametrize("name", [*BY_RANK, "angle_penalty"])
@pytest.mark.parametrize("objectives", [2, 3, 30])
def test_equal_points_and_huge_penalties_do_no_harm(name, objectives):
    assert survivors(name, np.ones((9, objectives)), 4)
    points = np.vstack(
        [sphere(20, objectives), np.full((5, objectives), 1e308), -np.eye(objectives) * 1e308 + 1]
    )
    assert not set(survivors(name, points, 6)) & set(range(20, 25))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_tournaments_prefer_feasible_members_and_then_better_ranks(size):
    chain, violations = np.arange(100)[:, None] * [1, 1], np.arange(100) >= 80
    by_rank, by_violation = (
        Selection(selection=name, tournament_size=size).parents(chain, 5000, 1, violations)
        for name in ("tournament", "feasibility")
    )
    assert (by_rank < 30).mean() == pytest.approx(1 - 0.7**size, abs=0.015)
    assert (by_violation >= 80).mean() == pytest.approx(0.2**size, abs=0.015)
    assert by_violation[by_violation < 80].mean() == pytest.approx(39.5, abs=1)


def test_random_mates_are_far_and_neighbours_near_in_any_units():
    line = np.column_stack([np.arange(200), -1e6 * np.arange(200)])

    def gap(**keys):
        return np.abs(np.diff(Selection(**keys).parents(line, 2000, 1, each=3))).mean()

    assert gap(selection="random") == pytest.approx(200 / 3, rel=0.05)
    assert gap(selection="neighbourhood", neighbours=10, mating=1) < 10


@pytest.mark.parametrize(("points", "keep"), [([1, 2, 3], 1), ([[1, 2], [3]], 1), ([[1, 2]], 2), ([], 1)])
def test_bad_arrays_are_refused(points, keep):
    with pytest.raises(InputError, match="objectives"):
        Survival().survivors(points, keep)
