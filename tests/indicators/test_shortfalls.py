import moocore
import numpy as np
import pytest

from paretune.indicators.shortfalls import mean_shortfall


def test_the_kernel_of_igd_plus_equals_moocores():
    rng = np.random.default_rng(0)
    for case in range(100):
        front, reference = (rng.random((count, 2 + case % 5)) for count in (1 + case % 17, 1 + 3 * case))
        expected = moocore.igd_plus(front, reference)
        assert mean_shortfall(front, reference.T.copy()) == pytest.approx(expected, rel=1e-14)
