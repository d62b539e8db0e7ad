import numpy as np
import pandas as pd
import pytest

from paretune.report.fronts import fronts_chart

LINE = np.c_[np.linspace(0, 1, 9), np.linspace(1, 0, 9)]


def table(player, *runs):
    return pd.DataFrame(
        {"problem": "p", "player": player, "run": run} | {f"f{at + 1}": f for at, f in enumerate(point)}
        for run, points in enumerate(runs)
        for point in points
    )


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("penalty", [1e10, np.finfo(float).max])
def test_a_penalty_does_not_set_the_axes(penalty, sign):
    run = np.r_[[[0, penalty]], LINE + 0.1] * [1, sign]
    maximised = {"p": [1]} if sign < 0 else {}
    chart = fronts_chart(table("a", run, run), ["a"], table("best", LINE * [1, sign]), maximised)
    assert sorted(np.multiply(chart.figure.axes[0].get_ylim(), sign)) == pytest.approx([0, 1.1], abs=0.1)
    assert "beyond the axes" in chart.caption


def test_a_point_that_is_bad_only_in_the_third_objective_looks_bad():
    runs = [[[0, 0, third]] for third in (4, 2, 3)]
    chart = fronts_chart(table("a", *runs), ["a"], table("best", np.eye(3)), {}, {"p": ["a", "$b", "c"]})
    (panel,) = chart.figure.axes
    assert [label.get_text() for label in panel.get_xticklabels()] == ["a", "$b", "c"]
    assert panel.lines[-1].get_ydata().tolist() == [0, 0, 3] and panel.get_ylim()[1] > 3
