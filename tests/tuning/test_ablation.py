from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from benchmarks.studies.ablation import TARGETS, Arena, MadeUp, ablated, trial
from paretune.optimisers.optimiser import Optimiser
from paretune.report.ablate import ablate_report, ablation_finding
from paretune.report.page import write_report
from paretune.tuning.ablation.changes import Changes
from paretune.tuning.ablation.estimates import mean_of, ratio_of, share_of
from paretune.tuning.ablation.scores import scaled
from paretune.tuning.ablation.walk import most_runs
from paretune.tuning.spaces.choice import create_space

CHOICE = {
    "mode": ["plain", "fancy"],
    "boost": {"type": "real", "range": [0, 9], "condition": 'mode == "fancy"'},
}


def changes_of(space, default, winner, usual=(), **options):
    space = create_space(space, Optimiser.create("moead"), Path)
    return Changes(space, space.with_values(default), space.with_values(winner), dict(usual), **options)


def finding(found):
    return ablation_finding(found.table, found.verdict, found.enough)


@pytest.mark.parametrize("name", [name for name in TARGETS if name != "no gain"])
def test_the_right_parameters_are_named_in_the_right_order_within_the_stated_cost(name):
    target = TARGETS[name]
    for seed in range(1 if target.idle > 9 else 3):
        result = trial(target, 0.05, seed)
        assert result["right order"] and result["exactly those"] and abs(result["bias"]) < 0.05
        assert result["runs"] <= most_runs(len(target.changes(seed).names), 2, 15)
    every_change_at_every_step = 30 * 31 // 2 * 2 * 15
    assert result["runs"] < every_change_at_every_step / 4


def test_steps_are_told_apart_where_every_game_is_won():
    target = TARGETS["additive"]
    table = ablated(target.changes(0), Arena(target.gain_of, 0.001, 0)).table
    assert (table.win_share == 1).all() and (table.win_share_low < 1).all()
    assert table.step_gain.tolist() == pytest.approx([0.55, 0.3, 0.15, 0, 0, 0], abs=0.005)


def test_the_indicators_unit_changes_nothing():
    target = TARGETS["only together"]
    first, second = (
        ablated(target.changes(0), Arena(lambda c, unit=unit: unit * target.gain_of(c), 0.1 * unit, 0)).table
        for unit in (1, 1000)
    )
    assert first.equals(second)


def test_choosing_the_best_of_equal_changes_does_not_flatter_it():
    target = MadeUp(lambda **changes: sum(changes.values()) / 6, ["abcdef"], 0)
    arenas = [Arena(target.gain_of, 0.3, seed, problems=1) for seed in range(25)]
    firsts = [ablated(target.changes(0), arena).table.gain[0] for arena in arenas]
    assert np.mean(firsts) == pytest.approx(1 / 6, abs=0.055)  # The race's own figure is near 0.3.
    assert all(arena.purposes.count(arena.purposes[-1]) == 1 for arena in arenas)


@pytest.mark.parametrize(
    ("gain", "noise", "verdict", "kept", "words"),
    [
        (lambda a, b: 0, 0.1, "no gain", 3, "show no gain"),
        (lambda a, b: 0, 0, "no gain", 3, "wins 50%"),
        (lambda a, b: -a, 0.1, "worse", 0, "holds the default"),
        (lambda a, b: a, 1.2, "unclear", 3, "cannot tell"),
        (lambda a, b: a + 0.05 * b, 0.01, "fewer", 1, "whole winner is still ahead"),
        (lambda a, b: 0 if a else np.nan, 0.1, "fewer", 1, "1 of the winner's 3 changes: a=1."),
        (lambda a, b: np.nan if a > b else 2 * a + b, 0.1, "fewer", 2, "b=1 and a=1."),
    ],
)
def test_it_says_what_the_runs_show_and_simplifies_only_then(gain, noise, verdict, kept, words):
    target = MadeUp(gain, ["a", "b"], 1)
    found = ablated(target.changes(0), Arena(target.gain_of, noise, 1))
    assert (found.verdict, found.table.kept.sum(), sum(found.simpler.values())) == (verdict, kept, kept)
    assert words in finding(found)
    assert found.table.gain.isna().all() == (verdict in ("no gain", "worse"))


def test_changes_that_all_matter_are_all_kept():
    target = MadeUp(lambda a, b: 0.6 * a + 0.4 * b, ["a", "b"], 0)
    found = ablated(target.changes(0), Arena(target.gain_of, 0.01, 0))
    assert found.verdict == "all" and "The largest step is a=1, with 60%" in finding(found)


def test_a_child_is_a_step_of_its_own_only_if_it_has_a_usual_value():
    ends = {"mode": "plain"}, {"mode": "fancy", "boost": 7.0}
    apart, together = changes_of(CHOICE, *ends, {"boost": 2.0}), changes_of(CHOICE, *ends)
    assert apart.moves(frozenset()) == together.moves(frozenset()) == [("mode",)]
    made = frozenset(["mode"])
    assert apart.after(made) == {"mode": "fancy", "boost": 2.0} and apart.moves(made) == [("boost",)]
    assert together.after(made) == together.winner and together.moves(made) == []
    assert [one.along_with(("mode",), frozenset()) for one in (apart, together)] == [{}, {"boost": 7.0}]
    assert changes_of(CHOICE, *ends[::-1]).names == ["mode"]


@pytest.mark.parametrize("obstacle", ["bound", "rule", "optimiser"])
def test_a_change_that_is_not_allowed_alone_takes_along_only_what_it_needs(obstacle):
    near = {"type": "integer", "range": [1, "size" if obstacle == "bound" else 99]}
    space = {
        "near": near,
        "idle": [0, 9],
        "size": [1, 99],
        "forbidden": ["near > size"] * (obstacle == "rule"),
    }
    changes = changes_of(
        space,
        {"near": 5, "idle": 20, "size": 10},
        {"near": 50, "idle": 1, "size": 90},
        accepts=lambda c: obstacle != "optimiser" or c["near"] <= c["size"],
    )
    assert changes.moves(frozenset()) == [("near", "size"), ("idle",), ("size",)]
    played = []
    found = ablated(changes, Arena(lambda c: played.append(c) or c["near"], 1, 0))
    assert all(c["near"] <= c["size"] for c in played)
    assert found.table[["parameter", "along_with"]].to_numpy().tolist() == [["near", "size=90"], ["idle", ""]]


def test_any_walk_through_a_tangled_space_stays_allowed_and_ends_at_the_winner():
    entries = CHOICE | {
        "depth": {"type": "integer", "range": [0, "size"], "condition": "boost > 4"},
        "size": [1, 5],
        "shape": {"type": "categorical", "values": ["x", "y"], "condition": 'mode == "plain" & size > 2'},
        "forbidden": ['shape == "y" & size == 4', "depth == 1"],
    }
    space, rng = create_space(entries, Optimiser.create("moead"), Path), np.random.default_rng(0)
    for default, winner in combinations([space.decode(space.draw(rng)) for _ in range(16)], 2):
        changes, made = Changes(space, default, winner, {"boost": 5.0, "depth": 1}), frozenset()
        assert changes.after(made) == default
        while moves := changes.moves(made):
            before, made = changes.after(made), made.union(moves[rng.integers(len(moves))])
            now = changes.after(made)
            assert now != before and space.allows(now) and (now["depth"] or 0) <= now["size"]
        assert changes.after(made) == winner


def test_scores_keep_the_order_of_losses_and_no_run_outweighs_many():
    scores = scaled(np.array([-1e9, 0, 1, 5, 9, 20, 1e9, np.inf]), np.append(np.arange(11.0), np.inf))
    assert (np.diff(scores) < 0).all() and scores[2:5].tolist() == [1, 0.5, 0] and np.abs(scores).max() <= 2


def test_the_intervals_are_those_of_scipy_and_cover_the_truth():
    rng = np.random.default_rng(0)
    sample = rng.normal(1, 1, (1, 9))
    assert mean_of(sample)[1:] == pytest.approx(stats.ttest_1samp(sample[0], 0).confidence_interval())
    for won in (0, 17, 20):
        assert share_of(won / 20, 20)[1:] == pytest.approx(stats.binomtest(won, 20).proportion_ci())
    default, part, whole = rng.normal(0, [[0.1], [0.5]], (3, 1000, 2, 8)) + np.reshape(
        [0, 0.6, 1], (3, 1, 1, 1)
    )
    intervals = np.array(list(map(ratio_of, part - default, whole - default)))
    assert ((intervals[:, 1] < 0.6) & (intervals[:, 2] > 0.6)).mean() == pytest.approx(0.95, abs=0.02)


def test_a_long_path_with_awkward_names_is_drawn():
    names = {f"p{number}": ["<b>$x", "$\\frac_"] for number in range(17)}
    changes = changes_of(names, dict.fromkeys(names, "<b>$x"), dict.fromkeys(names, "$\\frac_"))
    found = ablated(changes, Arena(lambda c: c["p9"] != "<b>$x", 0.01, 0, problems=1), runs=4)
    report = ablate_report(finding(found), found.table)
    write_report(report, Path())
    labels = [label.get_text() for label in report.sections[0].items[0].figure.axes[0].get_yticklabels()]
    assert (labels[1], labels[-1]) == ("p9\n<b>$x → $\\frac_", "the other 3")
    assert "<b>$x" not in Path("report.html").read_text(encoding="utf-8")
