"""Checkpoints, anytime games, archives and front sizes, through the commands."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import paretune
from paretune.core.errors import RunError
from paretune.core.front import Front
from paretune.core.thinning import thinned_front
from paretune.io.printed_fronts import printed_fronts
from paretune.rating.rules import checkpoints_of
from paretune.report.page import Chart, Report, write_report
from paretune.report.progress import ProgressTables, progress_section

PLAYERS = [{"name": kind, "optimiser": kind, "population": 12} for kind in ("nsga2", "moead")]
SOLVER = """
seed=$1 lead=$2
[ "$lead" = none ] || printf 'at 10:\\nat 20: %s 0\\nat 20: 0 9\\nat 45: 0.5 0.5\\n' "0.$lead$seed"
echo "0.$3$seed 0.$3$seed"
"""


def program(name, arguments):
    Path("solver.sh").write_text(SOLVER)
    return {"name": name, "optimiser": "command", "command": f"sh solver.sh {{seed}} {arguments}"}


def test_the_key_gives_rising_counts_up_to_the_budget():
    assert checkpoints_of(True, 1000) == (10, 20, 30, 50, 100, 200, 300, 500, 700, 1000)
    assert checkpoints_of(True, 2) == (1, 2) and checkpoints_of([5, 2, 5], 9) == (2, 5, 9)
    assert checkpoints_of(False, 9) == checkpoints_of([], 9) == ()


def test_checkpoints_are_shorter_jobs_and_change_no_result(jobs):
    whole = jobs.rank(PLAYERS, "zdt1", 300, 4, checkpoints=[5, 101])
    plain, short = (jobs.rank(PLAYERS, "zdt1", budget, 4, checkpoints=False) for budget in (300, 101))
    for name in ("fronts.csv", "leaderboard.csv", "pairs.csv", "frame.json"):
        assert (whole.out / name).read_bytes() == (plain.out / name).read_bytes()
    assert not (plain.out / "progress.csv").exists()
    for count, stopped in ((300, plain), (101, short)):
        rows = whole.progress[whole.progress.evaluations == count].drop(columns="evaluations")
        assert rows.to_numpy().tolist() == stopped.indicators[list(rows)].to_numpy().tolist()


@pytest.mark.skipif(sys.platform == "win32", reason="The program is a shell script.")
def test_anytime_games_reward_a_programs_early_lead(jobs):
    players = [program("hare", "6 4 {checkpoints}"), program("tortoise", "9 1 {checkpoints}")]
    Path("best.csv").write_text("0,0\n")
    keys = {"checkpoints": [5, 10, 20, 30, 40, 50], "indicators": "epsilon", "reference_front": "best.csv"}
    ranked = jobs.rank(players, "plant", 60, 4, anytime=True, **keys)
    assert ranked.pairs.win_share[0] == pytest.approx(4.5 / 7)  # three wins, three draws and a loss
    assert ranked.pairs.player[0] == "hare"
    assert ranked.progress.epsilon[:7].fillna(-1).tolist() == pytest.approx(
        [-1, -1, 0.65, 0.65, 0.65, 0.5, 0.45], abs=0.05
    )


@pytest.mark.skipif(sys.platform == "win32", reason="The program is a shell script.")
def test_a_program_without_earlier_fronts_has_no_curve_and_plays_no_anytime_games(jobs):
    players = [program("silent", "none 1 {checkpoints}"), program("telling", "9 1 {checkpoints}")]
    counts = jobs.rank(players, "plant", 60, 1, checkpoints=[20]).progress.groupby("player").evaluations
    assert counts.agg(list).to_dict() == {"silent": [60], "telling": [20, 60]}
    with pytest.raises(paretune.JobError, match=r"silent on plant.* shows none"):
        jobs.rank(players, "plant", 60, 1, checkpoints=[20], anytime=True)
    with pytest.raises(paretune.InputError, match="A program must take"):
        jobs.rank([program("old", "none 1"), players[1]], "plant", 60, 1, anytime=True)
    with pytest.raises(paretune.InputError, match="cannot see"):
        jobs.rank(players, "plant", 60, 1, archive=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [("at 5: 1 2", "last front without"), ("at 5: 1 2 3\n1 2", "3 values"), ("at 5: 1 x\n1 2", "at 5:")],
)
def test_wrong_earlier_fronts_are_named(text, message):
    with pytest.raises(RunError, match=message):
        printed_fronts(text)


@pytest.mark.parametrize("tuner", ["jde", "race"])
def test_anytime_tuning_plays_other_games(jobs, tuner):
    keys = {"tuner": {"kind": tuner, "population": 6}, "budget": 16, "checkpoints": [20, 60]}
    late, whole = (jobs.tune("zdt1", 400, 2, anytime=anytime, **keys) for anytime in (False, True))
    assert late.history.panel_share[:6].tolist() != whole.history.panel_share[:6].tolist()
    assert set(pd.read_csv(whole.out / "progress.csv").evaluations) == {20, 60, 400}


def test_fronts_are_thinned_alike_in_runs_and_in_results(jobs):
    keys = {"archive": True, "checkpoints": False}
    full, thin = (jobs.rank(PLAYERS, "dtlz2", 300, 2, front_size=size, **keys) for size in (None, 9))
    assert full.indicators.points.min() > 12 and set(thin.indicators.points) == {9}
    again = jobs.rank(results=full.out, front_size=9)
    assert again.indicators.igd_plus.tolist() == pytest.approx(thin.indicators.igd_plus.tolist())


def test_a_function_that_evaluates_out_of_sight_has_no_archive(jobs, module):
    module("unseen", "def guess(problem, evaluations, seed):\n    return [[0.5, 0.5]]")
    with pytest.raises(paretune.JobError, match="cannot be scored"):
        jobs.rank([PLAYERS[0], "unseen:guess"], "zdt1", 20, 1, archive=True, workers=1)


@pytest.mark.parametrize("seed", range(5))
def test_thinning_depends_on_neither_units_nor_order(seed):
    rng = np.random.default_rng(seed)
    points = rng.dirichlet(np.ones(2 + seed), 200)
    moved, order = (
        (points + rng.normal(size=2 + seed)) * 10 ** rng.uniform(-6, 6, 2 + seed),
        rng.permutation(200),
    )
    names = np.arange(200)[:, None]
    first, second = Front.of(points, names), Front.of(moved[order], names[order])
    kept = [thinned_front(front, 20).solutions.tolist() for front in (first, second)]
    assert kept[0] == kept[1] and len(kept[0]) == 20


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"checkpoints": [0]}, "from 1 to"),
        ({"checkpoints": [101]}, "from 1 to"),
        ({"checkpoints": [0.5]}, "whole counts"),
        ({"checkpoints": "often"}, "whole counts"),
        ({"checkpoints": False, "anytime": True}, "needs checkpoints"),
        ({"front_size": 1}, "front_size"),
    ],
)
def test_bad_keys_are_refused(jobs, keys, message):
    with pytest.raises(paretune.InputError, match=message):
        jobs.solve("zdt1", 100, 1, **keys)


def test_a_median_counts_runs_without_a_front_as_the_worst():
    values = [np.nan, np.nan, 9.0, np.nan, 2.0, 4.0, 1.0, 2.0, 3.0]
    runs = pd.DataFrame(
        {"problem": "p", "player": "a", "evaluations": np.repeat([1, 5, 9], 3), "eps": values}
    )
    section = progress_section(ProgressTables(runs, pd.DataFrame(), None, ["a"], [], "eps", False, [1, 0.1]))
    (chart,) = section.items
    assert isinstance(chart, Chart)
    np.testing.assert_equal(chart.figure.axes[0].lines[0].get_ydata(), [np.nan, 4, 2])
    write_report(Report("", "", [section]), Path("out"))
