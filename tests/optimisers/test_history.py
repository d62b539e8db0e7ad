import itertools

import numpy as np
import pytest

from paretune import make_problem
from paretune.optimisers.loop import Loop


@pytest.mark.parametrize(("levels", "size"), [(2, 14), (4, 7)])
def test_each_returned_design_is_found_among_all_of_a_discrete_space(levels, size):
    designs = np.array(list(itertools.product(range(levels), repeat=size)), float)
    variables = {"x": {"type": "integer", "range": [0, levels - 1], "size": size}}

    def number(x):
        value = x @ levels ** np.arange(x.shape[1])
        return value, -value

    loop = Loop(make_problem(number, variables=variables, vectorised=True), len(designs))
    loop.evaluate(designs)
    assert len(loop.front(np.ones((len(designs), 2)), designs).objectives) == len(designs)
