from pathlib import Path

import numpy as np
import pytest

from paretune.core.front import Front
from paretune.installation.package import choices
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.own import Instance
from paretune.tuning.importance import importance_table
from paretune.tuning.spaces.choice import create_space
from tests.faults import cases
from tests.tuning.support import searched

TARGETS = {  # Each space lists its parameters by their true effect.
    "categories": ({"a": ["x", "y"], "b": ["p", "q", "r"]}, lambda a, b: (a != "y") + 0.5 * (b != "q")),
    "reals": ({"a": [0.0, 1.0], "b": [0.0, 1.0]}, lambda a, b: 2 * (a - 0.8) ** 2 + 0.3 * b),
    "only together": ({"a": ["x", "y"], "b": ["x", "y"]}, lambda a, b: a != b),
}


@pytest.mark.parametrize("tuner", choices("tuner"))
@pytest.mark.parametrize("target", TARGETS)
def test_a_parameter_that_does_nothing_is_last(tuner, target):
    entries, miss = TARGETS[target]
    space = create_space({"idle": [0.0, 1.0], **entries}, Optimiser.create("moead"), Path)

    def play(parameters, seed):
        return Front.of(cases._line(miss(parameters["a"], parameters["b"]), seed))

    for seed in range(3):
        table = importance_table([searched(tuner, space, Instance("p"), play, 60, seed)])
        assert table.parameter.iloc[-1] == "idle" and table.importance.iloc[-1] < 0.1
        assert target == "only together" or table.parameter[0] == "a"
        assert 0.3 < table.importance.sum() <= 1


@pytest.mark.parametrize("tuner", ["jde", "race"])
def test_luck_is_credited_to_no_parameter(tuner):
    space = create_space({"a": [0.0, 1.0], "b": ["x", "y", "z"]}, Optimiser.create("moead"), Path)

    def play(_, seed):
        return Front.of(cases._line(np.random.default_rng(seed).random(), seed))

    for seed in range(3):
        assert importance_table([searched(tuner, space, Instance("p"), play, 60, seed)]).importance[0] < 0.1


def test_nothing_matters_where_every_game_is_a_draw():
    space = create_space({"a": [0.0, 1.0]}, Optimiser.create("moead"), Path)
    search = searched("jde", space, Instance("p"), lambda *_: Front.of(np.ones((1, 2))), 20)
    assert importance_table([search]).importance.tolist() == [0]
