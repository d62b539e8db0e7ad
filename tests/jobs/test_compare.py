from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import paretune
from paretune import InputError

ALGORITHMS = """
import numpy as np

def aim(problem, evaluations, seed, reach=1.0, shift=0.0):
    points = np.random.default_rng(seed).random((evaluations, len(problem.lower)))
    points[:, 1:] **= reach
    return problem.evaluate(points)[0]

def line(x):
    return x[0], 1 - x[0] + x[1:].sum()

def curve(x):
    return x[0], 1 - x[0] ** 2 + x[1:].sum()
"""
KEYS = {
    "evaluations": 40,
    "runs": 8,
    "budget": 40,
    "problem_options": {"lower": 0, "upper": 1, "dimension": 4},
}
GOOD = {"name": "good", "optimiser": "own:aim", "space": {"reach": [1.0, 30.0]}}
IDLE = {"name": "Good", "optimiser": "own:aim", "reach": 3, "space": {"reach": [0.01, 0.5]}}


@pytest.fixture
def compare(module, common_store):
    module("own", ALGORITHMS)
    return lambda players, **keys: paretune.compare(
        players, "own:line", **KEYS | {"test_problems": "own:curve", "store": common_store} | keys
    )


@pytest.mark.reports
def test_each_player_is_tuned_as_if_alone_and_ranked_on_the_test_problems(compare, common_store):
    result = compare([IDLE, GOOD, {"name": "plain", "optimiser": "own:aim", "reach": 2}], against="good")
    assert result.leaderboard.player[0] == "good tuned" and set(result.indicators.problem) == {"curve"}
    assert len(result.leaderboard) == 5 and "plain had no space" in result.finding
    assert (
        result.tunings.verdict.tolist() == ["unclear", "better"]
        and result.tunings.winner[0] == "is the default."
    )
    assert result.tunings.runs_spent.tolist() == [40, 40] and set(result.comparisons.against) == {
        "good tuned"
    }
    assert "Good default" not in set(result.ranks.player) and "mean ranks count once" in result.finding
    runs = pd.read_csv(result.out / "runs.csv").run
    assert not runs[runs.str.contains("candidate|repetition")].str.contains("curve").any()
    assert "budget of 40 runs on 1 training problem (line)" in (result.out / "methods.md").read_text()

    alone = paretune.tune("own:line", optimiser="own:aim", space=GOOD["space"], store=common_store, **KEYS)
    assert alone.optimiser == result.winners["good"]
    assert (
        Path(alone.out, "history.csv").read_text()
        == next(result.out.glob("tuned/good-*/history.csv")).read_text()
    )
    assert paretune.audit(result.out, trust=True, store=common_store).verdict == "passed"
    assert np.isin(result.progress.evaluations, range(1, 41)).all()


@pytest.mark.parametrize(
    ("players", "keys", "message"),
    [
        ([GOOD], {"test_problems": None}, "needs test_problems"),
        ([GOOD], {"test_problems": "own:line"}, "must be unseen"),
        (["own:aim", {"optimiser": "nsga2", "space": False}], {}, "nothing to tune"),
        ([GOOD, {"optimiser": "nsga2", "space": {"speed": [1, 2]}}], {}, "The player nsga2: .*speed"),
        ([GOOD, {"name": "good tuned", "optimiser": "own:aim"}], {}, "another name"),
        ([GOOD], {"against": "bad"}, "against"),
    ],
)
def test_a_comparison_that_cannot_be_fair_is_refused_before_any_run(compare, players, keys, message):
    with pytest.raises(InputError, match=message):
        compare(players, out="out", **keys)
    assert not Path("out").exists()


def test_a_players_name_stays_true_of_its_winner(common_store):
    players = [
        {
            "optimiser": "moea",
            "population": 12,
            "survival": "nearest",
            "sampling": "random",
            "archive": "none",
        },
        {"optimiser": "nsga2", "population": 12, "space": {"population": [4, 8]}},
    ]
    result = paretune.compare(players, "zdt1", 60, 2, test_problems="zdt2", budget=24, store=common_store)
    (held, winner), (free, _) = result.winners.items()
    assert free == "nsga2" and all(f"{key}={winner[key]}" in held for key in ("population", "survival"))


def test_a_winner_on_a_bound_is_pointed_out(common_store):
    space = {"population": [20, 21], "crossover": {"type": "real", "range": [1, 1]}, "mutation": [0.0, 1.0]}
    space["defaults"] = {"mutation": 0, "crossover": 0}
    tuned = paretune.tune("zdt1", 300, 4, space=space, budget=40, store=common_store)
    assert "on a bound of the space in population" in tuned.finding
    assert "A wider range of population may do better" in tuned.finding
