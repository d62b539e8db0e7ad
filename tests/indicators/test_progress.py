import numpy as np
import pytest

from paretune.indicators.progress import performance

IDEAL, NADIR = np.array([10.0, 0]), np.array([20.0, 100])


@pytest.mark.parametrize(
    ("objectives", "expected"),
    [
        ([[15, 50], [12, 80], [90, 0]], (0.25 + 0.3 * 0.2, 0)),
        ([[50, 500], [90, 0]], (0, 5)),
        ([[40, 50]], (0, 2)),
        ([], (0, np.inf)),
    ],
)
def test_hypervolume_inside_the_box_and_distance_outside(objectives, expected):
    assert performance(np.array(objectives, float), IDEAL, NADIR) == pytest.approx(expected)
