import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretune.core.errors import InputError
from paretune.landscapes import features
from paretune.landscapes.features import FEATURES, PAPER_FEATURES, compute_features
from tests.landscapes.plain_features import plain_features

DATA = Path(__file__).with_name("data")
pytestmark = pytest.mark.filterwarnings("error", "default::pytest.PytestWarning")


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("name", ["f01", "f01_tied", "f20", "f55"])
def test_reference_samples(name):
    sample = np.loadtxt(DATA / f"{name}.csv", delimiter=",", skiprows=1)
    expected = pd.read_csv(DATA / "expected_features.csv", index_col="feature")[name].to_dict()
    found = compute_features(sample[:, :-2], sample[:, -2:], scale=False)
    assert list(found) == list(expected) == list(FEATURES)
    assert found == close_to(expected)


def test_the_papers_features_leave_out_hypervolume():
    assert len(set(PAPER_FEATURES) & set(FEATURES)) == 28
    assert not any("hv" in name for name in PAPER_FEATURES)


@pytest.mark.parametrize("seed", range(24))
def test_random_and_tied_samples_match_the_definitions(seed):
    rng = np.random.default_rng(seed)
    variables = rng.integers(1, 12)
    count = variables + 1 + rng.choice([0, 1, 30, 127 - variables, 200])
    points = rng.normal(size=(count, variables))
    values = np.column_stack([np.square(points - 1).sum(axis=1), np.square(points + 1).sum(axis=1)])
    if seed % 2:
        points = points.round()
    if seed % 3 == 1:
        values = rng.integers(0, 6, (count, 2)).astype(float)
    elif seed % 3 == 2:
        values = (values / 3).round()
    before = points.copy(), values.copy()
    assert compute_features(points, values, scale=False) == close_to(plain_features(points, values))
    assert np.array_equal(points, before[0]) and np.array_equal(values, before[1])


@pytest.mark.parametrize(
    ("points", "values"),
    [
        (np.ones((9, 3)), np.ones((9, 2))),
        (np.ones((9, 3)), np.arange(18.0).reshape(9, 2)),
        (np.arange(150.0)[:, None], np.arange(150.0).repeat(2).reshape(-1, 2)),
        (np.arange(40.0).reshape(20, 2), np.column_stack([np.arange(20.0), -np.arange(20.0)])),
        (90 + 1e-9 * np.random.default_rng(0).random((60, 5)), np.random.default_rng(1).random((60, 2))),
    ],
    ids=["one point", "noisy copies", "one long walk", "straight front", "converged"],
)
def test_degenerate_samples(points, values):
    assert compute_features(points, values, scale=False) == close_to(plain_features(points, values))


def test_scaling_removes_units_and_keeps_constant_columns():
    rng = np.random.default_rng(0)
    points, values = rng.random((50, 3)) * [1, 1, 0], rng.random((50, 2))
    stretched = points * [1000, 0.01, 1] + 7
    bounds = np.full(3, 7), np.array([1007, 7.01, 7])
    assert compute_features(stretched, values, True, bounds) == close_to(plain_features(points, values))
    by_range = (points - points.min(axis=0)) / [*np.ptp(points[:, :2], axis=0), 1]
    assert compute_features(stretched, values, True) == close_to(plain_features(by_range, values))


def test_overflow_gives_missing_values():
    rng = np.random.default_rng(0)
    found = compute_features(rng.random((30, 2)) * 1e200, rng.random((30, 2)) * 1e200, scale=False)
    assert np.isnan(found["dist_x_avg"]) and np.isnan(found["hv"])
    assert 0 < found["nd_n"] < 1


def test_a_huge_front_is_thinned_for_fdc_alone(monkeypatch):
    points = np.random.default_rng(0).random((600, 2))
    values = np.column_stack([points[:, 0], -points[:, 0]])
    exact = compute_features(points, values, scale=False)
    monkeypatch.setattr(features, "FDC_POINTS", 300)
    thinned = compute_features(points, values, scale=False)
    assert 0 < abs(thinned.pop("fdc") - exact.pop("fdc")) < 0.03
    assert thinned == close_to(exact)


def test_memory_grows_with_the_points_and_not_the_pairs():
    rng = np.random.default_rng(0)
    compute_features(rng.random((30, 20)), rng.random((30, 2)), scale=True)
    tracemalloc.start()
    compute_features(rng.random((20_000, 20)), rng.random((20_000, 2)), scale=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize(
    ("points", "values", "message"),
    [
        (np.zeros((5, 2)), np.zeros((5, 3)), "exactly two objectives, not 3"),
        (np.zeros((5, 5)), np.zeros((5, 2)), "at least 6 points, not 5"),
        (np.zeros((5, 2)), np.zeros((4, 2)), "one row of variables"),
        (np.zeros((3, 1)), [[0, 0], [0, np.inf], [0, 0]], "Point 2 has a missing or infinite"),
        (np.zeros((200_001, 1)), np.zeros((200_001, 2)), "at most 200,000 points"),
    ],
)
def test_bad_samples(points, values, message):
    with pytest.raises(InputError, match=message):
        compute_features(points, values, scale=True)
