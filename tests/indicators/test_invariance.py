"""What must change no game between two players."""

import numpy as np
import pytest
from scipy import stats

from paretune.core.front import Front
from paretune.indicators.frame import Frame
from paretune.indicators.indicator import create_ensemble
from paretune.indicators.outliers import without_absurd_points
from paretune.indicators.scorer import Played, Scorer
from paretune.problems.own import Instance
from paretune.rating.caveats import caveats
from paretune.rating.contest import Contest

ENSEMBLE = create_ensemble(["igd_plus", "hypervolume", "r2", "spread", "epsilon"])
CASES = [(seed, objectives) for seed in range(6) for objectives in (2, 3)]


def runs_of(rng, objectives, shift, runs=8, points=12):
    directions = rng.dirichlet(np.ones(objectives), (runs, points)) ** 0.7
    return list(directions + shift + rng.random((runs, 1, 1)) / 10)


def two_players(seed, objectives):
    rng = np.random.default_rng(seed)
    return {"a": runs_of(rng, objectives, 0), "b": runs_of(rng, objectives, 0.03 * (seed % 3))}, rng


def contest_of(players, maximise=(), frame=None):
    problem = Instance("p", maximise=maximise)
    fronts = {name: [Front.of(problem.as_shown(run)) for run in runs] for name, runs in players.items()}
    scorer = Scorer(problem, ENSEMBLE, frame)
    scorer.admit([front.objectives for own in fronts.values() for front in own])
    contest = Contest(list(players), [scorer])
    for name, own in fronts.items():
        for front in own:
            contest.add(name, Played(scorer, front))
    return contest


def games(players, pair="ab", **options):
    """The result of each game between the first eight runs of two players."""
    contest = contest_of(players, **options)
    ours, theirs = (runs[:8] for runs in contest.only(list(pair)).losses(contest.scorers[0]))
    margins = ours[:, None] - theirs
    return (np.sign(margins) * (np.abs(margins) > 1e-7)).tolist()


@pytest.mark.parametrize(("seed", "objectives"), CASES)
def test_dominated_players_runs_and_penalties(seed, objectives):
    players, rng = two_players(seed, objectives)
    expected, a = games(players), players["a"]
    worse = [run + rng.random(objectives) * 10.0 ** rng.integers(-3, 6) for run in a]
    assert games(players | {"c": worse}) == expected
    assert games(players | {"a": [*a, *worse]}) == expected
    for penalty in (1e10, np.finfo(float).max):
        everywhere, in_one = np.full((1, objectives), penalty), np.zeros((1, objectives))
        in_one[0, -1] = penalty
        assert games(players | {"c": [everywhere], "a": [*a, everywhere]}) == expected
        assert games(players | {"c": [in_one]}) == expected
        assert (
            games(players | {"b": [np.vstack([run, everywhere, in_one]) for run in players["b"]]}) == expected
        )


@pytest.mark.parametrize(("seed", "objectives"), CASES)
def test_units_signs_names_and_orders(seed, objectives):
    players, rng = two_players(seed, objectives)
    expected, factors = games(players), 10.0 ** rng.integers(-12, 12, objectives)

    def converted(change):
        return {name: list(map(change, runs)) for name, runs in players.items()}

    assert games(converted(lambda run: (run + 273.15) * factors)) == expected
    assert games(converted(lambda run: run * [-1, *[1] * (objectives - 1)]), maximise=[1]) == expected
    assert games(converted(lambda run: run[::-1])) == expected
    renamed = {"z": players["b"][::-1], "y": players["a"]}
    assert games({"z": players["b"], "y": players["a"]}, "yz") == expected
    before, after = contest_of(players).standings().between("a", "b"), contest_of(renamed).standings()
    assert after.between("y", "z").equals(before)


@pytest.mark.parametrize("best", [0.0, 3.0])
def test_a_reference_of_one_point_has_no_units_either(best):
    rng = np.random.default_rng(0)
    players = {name: list(best + rng.random((8, 1, 2))) for name in "ab"} | {"c": [np.full((1, 2), best)]}
    scaled = {name: [run * [1e-11, 1e9] for run in runs] for name, runs in players.items()}
    assert games(scaled) == games(players) == games(players | {"d": [np.full((1, 2), 1e10)]})
    assert np.abs(games(players)).mean() > 0.7


@pytest.mark.parametrize(("seed", "objectives"), CASES)
@pytest.mark.parametrize("size", [50, 1e3, 1e9])
def test_a_barely_undominated_absurd_point_changes_no_verdict(seed, objectives, size):
    players, rng = two_players(seed, objectives)
    everything = np.vstack([*players["a"], *players["b"]])
    end = everything[everything[:, 0].argmin()]

    def absurd():
        return end + np.r_[-1e-4 * rng.random(), np.zeros(objectives - 2), size * (1 + rng.random())]

    expected = contest_of(players).standings().between("a", "b")
    for name in "ab":
        changed = players | {name: [np.vstack([run, absurd()]) for run in players[name]]}
        assert contest_of(changed).standings().between("a", "b").equals(expected)


SHARE = np.linspace(0, 1, 60)
ANGLES = np.linspace(0, np.pi / 2, 8)
TRUE_FRONTS = {
    "steep": np.c_[SHARE, 1 - SHARE**0.1],
    "over three orders of magnitude": np.c_[10 ** (3 * SHARE), 10 ** (3 - 3 * SHARE)][8:-8],
    "in two pieces": np.r_[np.c_[SHARE, 100 - SHARE], [[90, 0.5], [100, 0]]],
    "crowded at its flat end": np.array([(x, (1 - x) ** 2) for x in [0, 0.3, 0.6, *(1 - SHARE * 1e-5)]]),
    "with a count that is mostly 0": np.r_[np.c_[SHARE, 1 - SHARE, 0 * SHARE], [[0.4, 0.4, 3]]],
    "crowded at its steep end": np.r_[
        np.c_[0.2 + SHARE[:9] / 25, 5.6 - 36 * SHARE[:9]], [[0.55, 0.56], [0.69, 0.45], [0.97, 0.2]]
    ],
    "with a tail over many decades": np.r_[[[0, 5], [1e-14, 3], [1e-9, 1]], np.c_[SHARE, 1 - SHARE][1:]],
    "with an edge that is 0 but for rounding": np.array(
        [(np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)) for a in ANGLES for b in ANGLES]
    ),
}


@pytest.mark.parametrize("shape", TRUE_FRONTS)
def test_an_unusual_front_keeps_its_ends(shape):
    assert np.array_equal(without_absurd_points(TRUE_FRONTS[shape]), TRUE_FRONTS[shape])


@pytest.mark.parametrize("objectives", [2, 3])
@pytest.mark.parametrize("weight", [1e7, 1e10])
def test_a_graded_penalty_is_left_out_though_most_points_have_it(objectives, weight):
    rng = np.random.default_rng(0)
    points = rng.dirichlet(np.ones(objectives), 4000)
    real, penalised = points[points[:, 0] >= 0.2][:60], points[points[:, 0] < 0.2]
    penalised[:, -1] += weight * (0.2 - penalised[:, 0])
    for factors in (1, 10.0 ** rng.integers(-12, 12, objectives)):
        kept = without_absurd_points((np.r_[penalised, real] + 273.15) * factors)
        assert np.array_equal(kept, (real + 273.15) * factors)


def jittered(*points):
    return [np.array(points, float) * (1 + run / 1000) for run in range(8)]


@pytest.mark.parametrize(
    "front",
    [[(1, 2)], [(1, 5), (2, 3), (4, 2)], [(1, 5, 0), (2, 3, 0), (4, 2, 0)], [(1, 5, 7), (4, 2, 7)] * 2],
)
def test_penalties_change_no_game_on_a_small_or_flat_front(front):
    shift = [0.5, 0.5, 0][: len(front[0])]
    players = {"a": jittered(*front), "b": jittered(*np.add(front, shift))}
    penalised = [
        np.vstack([run, [0.999 - 1e-4 * at, *front[0][1:-1], 1e10 * (1 + at * (len(shift) == 2))]])
        for at, run in enumerate(players["b"])
    ]
    assert games(players | {"b": penalised}) == games(players)
    assert "left out" in caveats(contest_of(players | {"b": penalised}), [], [])
    assert "left out" not in caveats(contest_of(players), [], [])


def test_the_finding_says_when_a_scale_is_arbitrary():
    def is_arbitrary(players, frame=None):
        return "arbitrary" in caveats(contest_of(players, frame=frame), [], [])

    one_best = {"a": jittered((2, 30)), "b": jittered((6, 21)), "c": jittered((1, 20))}
    assert is_arbitrary(one_best) and is_arbitrary(one_best, Frame.of_front(np.array([[1.0, 20]])))
    assert not is_arbitrary(one_best, Frame(np.zeros(2), np.array([10.0, 40])))
    assert not is_arbitrary(one_best, Frame.reaching(np.array([[1.0, 20]]), np.array([10.0, 40])))
    flat = {name: [np.c_[run, 0 * run[:, 0]] for run in runs] for name, runs in two_players(0, 2)[0].items()}
    assert not is_arbitrary(flat) and is_arbitrary(flat | {"c": [np.array([[0, 0, 1e10]])]})


def test_identical_players_with_wild_runs_get_few_verdicts():
    rng, verdicts, trials = np.random.default_rng(1), 0, 200
    for _ in range(trials):
        players = {
            name: [run * (1e6 if rng.random() < 0.1 else 1) for run in runs_of(rng, 2, 0, 10, 5)]
            for name in "abc"
        }
        verdicts += (contest_of(players).standings().pairs.verdict != "unclear").any()
    assert verdicts <= stats.binom.ppf(0.9, trials, 0.05)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_front_that_ends_at_a_rounded_zero_is_kept_whole(offset):
    x = np.linspace(0, 1, 50)
    front = np.column_stack([x + offset, (1 - x) ** 4 + 1e-30])
    assert len(without_absurd_points(front)) == 50
