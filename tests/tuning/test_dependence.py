import math
from pathlib import Path

import numpy as np
import pytest

from paretune.core.front import Front
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.own import Instance
from paretune.report.dependence import dependence_chart
from paretune.tuning.dependence import dependence_curves, dependence_table
from paretune.tuning.importance import SearchModel
from paretune.tuning.spaces.choice import create_space
from tests.faults import cases
from tests.tuning.support import searched


def curves_of(entries, miss, budget, seed=0):
    space = create_space(entries, Optimiser.create("moead"), Path)
    search = searched(
        "random", space, Instance("p"), lambda c, s: Front.of(cases._line(miss(s, **c), s)), budget, seed
    )
    return {curve.name: curve for curve in dependence_curves(SearchModel([search]))}


def test_curves_follow_log_scales_categories_and_conditions():
    child = {"type": "real", "range": [1e-4, 1], "log": True, "condition": 'mode == "fancy"'}
    entries = {"idle": [0.0, 1.0], "mode": ["plain", "fancy"], "step": child}
    curves = curves_of(entries, lambda _, idle, mode, step: abs(math.log10(step) + 3) if step else 2.5, 80)
    assert curves.keys() == {"mode", "step"}
    mode, step = (curves[name].rows.set_index("value") for name in ("mode", "step"))
    assert mode.low["fancy"] > mode.high["plain"]
    assert 3e-4 < step.win_share.idxmax() < 3e-3 and np.diff(np.log(step.index.tolist())).std() < 1e-4
    assert 20 < len(curves["step"].tried) < 60 and len(curves["mode"].tried) == 80

    chart = dependence_chart(
        [curves["mode"], curves["step"]], {"mode": "none"}, {"mode": "fancy", "step": 0.002}
    )
    levels, scale = chart.figure.axes
    assert [label.get_text() for label in levels.get_xticklabels()] == ["plain", "fancy", "none"]
    assert [round(line.get_xdata()[0]) for line in levels.lines[1:]] == [2, 1]
    assert scale.get_xscale() == "log" and [line.get_xdata()[0] for line in scale.lines[1:]] == [0.002]


def test_a_curve_is_in_win_shares_and_skips_what_is_forbidden():
    (curve,) = curves_of({"a": [0.0, 1.0], "forbidden": ["a > 0.9"]}, lambda _, a: a, 60).values()
    values, shares = np.array(sorted(curve.tried)).T
    assert curve.rows.value.max() <= 0.9
    assert curve.rows.win_share.tolist() == pytest.approx(
        np.interp(curve.rows.value.tolist(), values, shares), abs=0.1
    )


@pytest.mark.parametrize("miss", [lambda seed, **_: np.random.default_rng(seed).random(), lambda *_, **__: 0])
def test_nothing_is_claimed_of_luck(miss):
    for seed in range(3):
        assert curves_of({"a": [0.0, 1.0], "b": ["x", "y", "z"]}, miss, 40, seed) == {}
    assert dependence_table([]).empty
