"""What `race` does beyond the contract of all tuners, on made-up targets whose truth is known."""

from collections import Counter
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.gaussian_process.kernels import Matern

from paretune import Moead
from paretune.tuning.head_start import HeadStart, History
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.evidence import Evidence
from paretune.tuning.racing.model import Observations, StrengthModel
from paretune.tuning.search import TuningSearch
from paretune.tuning.spaces.choice import create_space
from paretune.tuning.tuners.tuner import Tuner

BOWL = {f"x{axis}": [0.0, 1.0] for axis in range(8)}
MIXED = {
    "mode": ["a", "b", "c"],
    "level": {"type": "ordinal", "values": [1, 2, 4], "condition": "mode == 'b'"},
    "size": {"type": "integer", "range": [1, 9], "log": True},
    "part": {"type": "integer", "range": [1, "size"]},
    "rate": {"type": "real", "range": [0, 1], "condition": "level > 1"},
}


def space_of(parameters, **rest):
    return create_space({"parameters": parameters, **rest}, Moead(), Path)


def tuner_of(kind="race"):
    return Tuner.create({"kind": kind, "population": 20, "generations": 10, "repetitions": 3})


def searched(space, loss, budget, problems=2, seed=0, kind="race", **known):
    """A search in which a run's one indicator is `loss(parameters, problem, rng)`, and its batches."""
    scorers = [SimpleNamespace(games=1, revision=0)] * problems
    search = TuningSearch(1, space, scorers, budget, np.random.default_rng(seed), HeadStart(**known))
    noise, batches = np.random.default_rng([seed, 1]), []
    for batch in tuner_of(kind).search(search):
        for candidate, problem in batch:
            losses = np.array([loss(candidate.parameters, problem, noise)], float)
            candidate.played[problem].append(SimpleNamespace(games=losses.copy))
        search.spent += len(batch)
        batches.append([(tuple(candidate.parameters.values()), problem) for candidate, problem in batch])
    return search, batches


def height(parameters):
    """Four of the eight parameters matter, and their optimum is inside the box."""
    return np.sum((np.array(list(parameters.values()))[:4] - [0.3, 0.7, 0.4, 0.6]) ** 2)


def noisy_bowl(parameters, problem, rng):
    return (problem + 1) * (height(parameters) + rng.normal(0, 0.05))


def winner(search):
    return search.leads[-1].candidate


def test_a_quarter_of_the_runs_beat_jde_and_random_search():
    def mean_height(kind, budget):
        searches = (searched(space_of(BOWL), noisy_bowl, budget, 4, seed, kind)[0] for seed in range(5))
        return np.mean([height(winner(search).parameters) for search in searches])

    assert mean_height("race", 100) < min(mean_height("jde", 400), mean_height("random", 400))


def test_a_lucky_run_does_not_win():
    def lottery(parameters, problem, rng):
        return -10 if rng.random() < 0.05 else noisy_bowl(parameters, problem, rng)

    search, _ = searched(space_of(BOWL), lottery, 200)
    assert height(winner(search).parameters) < 0.04  # A random configuration has 0.43 on average.


def test_repeated_runs_go_to_strong_candidates():
    search, _ = searched(space_of(BOWL), noisy_bowl, 200)
    ordered = sorted(search.candidates, key=lambda candidate: height(candidate.parameters))
    runs = [sum(map(len, candidate.played)) for candidate in ordered]
    repeats = np.array(runs) - 1
    assert repeats.sum() >= 20 and repeats[: len(runs) // 2].sum() >= 0.8 * repeats.sum()


def test_a_problem_of_draws_gets_few_runs():
    _, batches = searched(space_of(BOWL), lambda *run: noisy_bowl(*run) if run[1] else 0, 200, problems=3)
    runs = Counter(problem for batch in batches for _, problem in batch)
    assert 5 < runs[0] < 20 and abs(runs[1] - runs[2]) < 10


def test_a_larger_budget_repeats_the_runs_of_a_smaller_one():
    short, long = (searched(space_of(BOWL), noisy_bowl, budget)[1] for budget in (63, 100))
    assert list(chain(*short)) == list(chain(*long))[:63]
    assert sum(map(len, long)) == 100


def test_long_searches_keep_candidates_and_generations_few():
    search, _ = searched(space_of(BOWL), noisy_bowl, 1000)
    assert search.spent == 1000 and len(search.candidates) < 500 and len(search.leads) < 100
    assert height(winner(search).parameters) < 0.02


@pytest.mark.parametrize("constant", [0, np.inf])
@pytest.mark.parametrize("problems", [1, 7])
def test_nothing_but_draws_or_failures_still_gives_a_winner(constant, problems):
    with np.errstate(all="raise", under="ignore"):
        search, _ = searched(space_of(MIXED), lambda *_: constant, 20 * problems + 9, problems)
    assert search.spent == search.budget and any(winner(search).played)


def test_a_tiny_space_is_raced_and_its_forbidden_optimum_is_never_run():
    space = space_of({"a": [1, 3], "b": ["x", "y"]}, forbidden=["a == 3 & b == 'y'"])
    search, batches = searched(space, lambda p, _, rng: -p["a"] - (p["b"] == "y") * 2 + rng.normal(), 150)
    assert winner(search).parameters == {"a": 2, "b": "y"}
    assert all(values != (3, "y") for batch in batches for values, _ in batch)
    assert len(search.candidates) <= 20 + 5


def test_what_is_known_plays_first_and_a_given_configuration_plays_three_problems():
    default, given = dict.fromkeys(BOWL, 0.9), dict.fromkeys(BOWL, 0.1)
    _, (opening, *_) = searched(space_of(BOWL), noisy_bowl, 80, 4, default=default, initial=[given])
    assert len({problem for values, problem in opening if values == (0.1,) * 8}) == 3
    assert (0.9,) * 8 in dict(opening)


def test_a_history_of_like_problems_saves_runs_and_a_misleading_one_is_outgrown():
    space, rng = space_of(BOWL), np.random.default_rng(0)
    tried = [space.decode(point) for point in rng.random((120, 8))]
    strengths = rng.normal([-height(parameters) for parameters in tried], 0.05)

    def mean_height(budget, *signs):
        histories = [History(tried, sign * strengths, np.ones(120)) for sign in signs]
        searches = (searched(space, noisy_bowl, budget, 1, seed, histories=histories)[0] for seed in range(4))
        return np.mean([height(winner(search).parameters) for search in searches])

    assert mean_height(28, 1) < 0.8 * mean_height(28)
    assert mean_height(80, -1) < 0.05


def test_one_search_gets_the_whole_budget():
    assert tuner_of().plan(None, 4, 15).runs == tuner_of("jde").plan(None, 4, 15).runs
    assert tuner_of().plan(9001, 4, 15)[:3] == (1, 9001 - 2 * 15 * 4, 15)


def test_columns_agree_with_decoding_each_point():
    space, rng = space_of(MIXED), np.random.default_rng(0)
    cube = Cube(space)
    points = cube.near(cube.anywhere(50, rng), 300, 0.3, rng)
    for point, columns in zip(points, cube.columns(points), strict=True):
        chosen = space.decode(point)
        level, size, _, rate = np.nan_to_num(space.encode(chosen)[1:] - 0.5)
        flags = [0.33 if chosen["mode"] == mode else -0.33 for mode in "abc"]
        assert columns[[0, 1, 2, 3, 4, 6]] == pytest.approx([*flags, level, size, rate], abs=1e-5)


@pytest.fixture
def observed():
    rng = np.random.default_rng(0)
    runs = rng.multinomial(1, [0.5, 0.3, 0.2], 30) + rng.poisson(0.3, (30, 3))
    evidence = Evidence(runs, None, rng.normal(0, 0.2, 30), np.array([0.3, 0.2, 0.05]), None)
    seen = Observations.of(evidence, rng.uniform(-0.5, 0.5, (30, 4)), np.array([0, 1, 1, 2]))
    return evidence, seen, rng.normal(-0.5, 0.5, 3 + 5)


def test_the_gradient_agrees_with_finite_differences(observed):
    _, seen, logs = observed
    numeric = approx_fprime(logs, lambda at: StrengthModel(seen, at).negative_log_posterior()[0], 1e-6)
    assert StrengthModel(seen, logs).negative_log_posterior()[1] == pytest.approx(numeric, abs=1e-4)


def test_the_belief_agrees_with_conditioning_every_candidate_on_every_problem(observed):
    evidence, seen, logs = observed
    logs[3] = -50  # without the additive part, so that scikit-learn's kernel is the whole shape
    joint, local, nugget, noise = np.exp(logs[4:])
    untried = np.random.default_rng(1).uniform(-0.5, 0.5, (4, 4))
    near = Matern(np.exp(-logs[seen.axes] / 2), nu=2.5)(np.vstack([seen.columns, untried]))
    shared = 1 + joint * near + nugget * np.eye(34)
    truth = np.kron(shared, np.ones((3, 3))) + np.kron(0.02 + local * near, np.eye(3))
    spreads, counts = evidence.spreads / np.sqrt(np.mean(evidence.spreads**2)), evidence.runs.sum(axis=1)
    observe = np.kron(np.eye(30, 34), spreads) * np.tile(evidence.runs / counts[:, None], 34)
    target = np.kron(np.eye(34), spreads / spreads.sum())
    noise_share = np.diag(noise * (evidence.runs @ spreads**2 / counts**2 + 1e-3))
    gain = target @ truth @ observe.T @ np.linalg.inv(observe @ truth @ observe.T + noise_share)
    mean, covariance = StrengthModel(seen, logs).belief(np.arange(30), untried)
    assert mean == pytest.approx(gain @ seen.margins)
    assert covariance == pytest.approx((target - gain @ observe) @ truth @ target.T, abs=1e-8)
    assert StrengthModel(seen, logs).strengths() == pytest.approx(mean[:30])
