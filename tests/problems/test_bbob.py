import pickle
from pathlib import Path

import cocoex
import numpy as np
import pytest

from paretune.core.errors import InputError
from paretune.problems.bbob import INSTANCES, PAIRS, BbobProblem

PUBLISHED = np.genfromtxt(Path(__file__).with_name("bbob_biobj_20d.csv"), delimiter=",", names=True)


def test_all_functions_match_the_table():
    assert len(PUBLISHED) == 55
    for function, first, second, *corners, _, at_zero_1, at_zero_2 in PUBLISHED.tolist():
        problem = BbobProblem(int(function))
        assert PAIRS[problem.function - 1] == (first, second)
        np.testing.assert_allclose(np.concatenate(problem.corners()), corners)
        np.testing.assert_allclose(problem.evaluate(np.zeros((1, 20)))[0], [[at_zero_1, at_zero_2]])


@pytest.mark.parametrize("instance", INSTANCES)
def test_the_corners_of_two_spheres_are_reached_at_their_optima(instance):
    problem = BbobProblem(1, 2, instance)
    east, west, north, south, centre = problem.evaluate(
        np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1], [0, 0]])
    )[0]
    optima = np.column_stack([west - east, south - north]) / 4
    ends, (ideal, nadir) = problem.evaluate(optima)[0], problem.corners()
    np.testing.assert_allclose([ends.min(axis=0), ends.max(axis=0)], [ideal, nadir])
    assert (centre >= ideal).all()


def test_a_pickled_problem_evaluates_like_cocos_own():
    problem = pickle.loads(pickle.dumps(BbobProblem(20, 5, 3)))
    suite, point = cocoex.Suite("bbob-biobj", "", ""), np.linspace(-90, 70, 5)
    own = suite.get_problem_by_function_dimension_instance(20, 5, 3)
    np.testing.assert_array_equal(problem.evaluate(point[None])[0][0], own(point))
    assert (problem.name, BbobProblem(20).name) == ("bbob-biobj-20-d5-i3", "bbob-biobj-20")


@pytest.mark.parametrize("arguments", [(0,), (56,), (1, 7), (1, 20, 0), (1, 20, 16)])
def test_what_coco_lacks_is_refused(arguments):
    with pytest.raises(InputError, match="bbob-biobj has"):
        BbobProblem(*arguments)
