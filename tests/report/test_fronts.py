import numpy as np
import pandas as pd
import pytest

from paretune.report.attainment_differences import attainment_differences
from paretune.report.front_charts import front_charts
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
    assert panel.lines[-1].get_ydata()[:3].tolist() == [0, 0, 3] and panel.get_ylim()[1] > 3


def test_a_run_behind_the_front_in_space_is_coloured_by_how_far():
    corners, signs = np.eye(3), [1, -1, 1]
    fronts = pd.concat([table("on", corners * signs), table("behind", 1.5 * corners * signs)])
    _, chart = front_charts(fronts, ["on", "behind"], table("best", corners * signs), {"p": [1]})
    (panel, _) = chart.figure.axes
    assert sorted(panel.collections[-1].get_array()) == [0, 0, 0, 0.5, 0.5, 0.5]
    assert {"p\nbehind", "f2\n0 to\n-1.5"} <= {text.get_text() for text in panel.texts}


@pytest.mark.parametrize("counts", [(1, 1), (4, 4), (3, 5), (7, 2)])
def test_attainment_differences_equal_a_count_of_runs(counts):
    rng = np.random.default_rng(counts)
    centres = np.stack(np.meshgrid(*[(np.arange(20) + 0.5) / 20] * 2), axis=2)
    for _ in range(10):
        sides = [[rng.uniform(-0.1, 1.2, (rng.integers(6), 2)) for _ in range(count)] for count in counts]
        left, right = (
            np.mean([(run <= centres[:, :, None]).all(axis=3).any(axis=2) for run in runs], axis=0)
            for runs in sides
        )
        assert attainment_differences(*sides, np.zeros(2), np.ones(2), 20) == pytest.approx(left - right)


@pytest.mark.parametrize("signs", [[1, 1], [1, -1], [-1, 1]])
def test_differences_are_drawn_in_the_users_signs_and_count_failed_runs(signs):
    runs = {"a": [LINE, [[np.nan] * 2]], "b": [LINE + 0.5], "c": [LINE + 0.4]}
    fronts = pd.concat(table(name, *(np.multiply(run, signs) for run in own)) for name, own in runs.items())
    given = fronts, ["a", "c"], table("best", LINE * signs), {"p": np.flatnonzero(np.less(signs, 0))}
    assert "Where a and c differ" in front_charts(*given)[-1].caption
    panel = front_charts(*given, pair=["b", "a"])[-1].figure.axes[0]
    image = panel.images[0]
    left, right, bottom, top = image.get_extent()
    for place, difference in {(0.1, 0.3): 0, (0.6, 0.9): -0.5, (1.4, 1.2): 0.5}.items():
        x, y = (np.multiply(place, signs) - [left, bottom]) / [right - left, top - bottom] * image.get_size()
        assert image.get_array()[int(y), int(x)] == difference
    assert not (panel.xaxis_inverted() or panel.yaxis_inverted())
