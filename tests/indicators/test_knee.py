import moocore
import numpy as np
import pytest

from paretune.indicators.knee import knee_of


@pytest.mark.parametrize("seed", range(10))
def test_the_knee_is_farthest_below_the_line_between_the_ends(seed):
    rng = np.random.default_rng(seed)
    x = np.r_[0, rng.random(40), 1]
    front = np.c_[x, 1 - x ** rng.uniform(0.1, 0.6)]
    line, offsets = front[-1] - front[0], front - front[0]
    below = offsets[:, 0] * line[1] - offsets[:, 1] * line[0]
    assert knee_of(front) == (below.argmax(), True)


@pytest.mark.parametrize("objectives", [2, 3, 8, 30])
@pytest.mark.parametrize("whole", [False, True])
def test_units_and_order_choose_no_other_knee(objectives, whole):
    rng = np.random.default_rng(objectives)
    for _ in range(10):
        points = rng.integers(0, 5, (40, objectives)) if whole else rng.random((40, objectives))
        front = moocore.filter_dominated(points.astype(float))
        units, order = 10 ** rng.uniform(-9, 9, objectives), rng.permutation(len(front))
        other = (front[order] + rng.uniform(-100, 100, objectives)) * units
        assert order[knee_of(other).row] == knee_of(front).row


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("objectives", [2, 3])
def test_a_flat_or_concave_front_gives_its_middle(power, objectives):
    weights = np.r_[
        np.eye(objectives), np.ones((1, objectives)), np.random.default_rng(0).random((50, objectives))
    ]
    assert knee_of(weights / np.linalg.norm(weights, power, axis=1)[:, None]) == (objectives, False)


def test_a_penalty_or_a_constant_does_not_move_the_knee():
    x = np.linspace(0.01, 1, 50)
    front = np.c_[x, 1 - x**0.5]
    assert knee_of(np.r_[front, [[0.00999, 1e12]]]) == knee_of(front) == knee_of(np.c_[front, 0 * x + 7])
    flat_tail = np.c_[np.r_[x, 1.01], np.r_[(1.01 - x) ** 4, 1e-30]]
    assert knee_of(flat_tail + np.array([1e9, 0])) == knee_of(flat_tail)
    assert knee_of(front[:1]).row == 0


def test_stragglers_do_not_make_a_corner_the_knee_of_a_concave_front():
    weights = np.r_[np.ones((1, 3)), np.eye(3) + 0.001, np.random.default_rng(0).random((50, 3))]
    front = np.r_[weights / np.linalg.norm(weights, axis=1)[:, None], 1.2 * np.eye(3)]
    assert knee_of(front) == (0, False)


def test_a_surface_that_bulges_has_its_knee_there():
    knee = [0.1, 0.2, 0.4]
    assert knee_of(np.r_[[knee, [0.3, 0.3, 0.3]], np.eye(3)]) == (0, True)
