from itertools import permutations
from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

from paretune.problems.ordering import bundled, feedback
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem
from paretune.problems.ordering.published import NAMES, fetch
from paretune.problems.ordering.system import System
from tests.problems.ordering.plain import costs, random_costs, random_system


def brute_force(system, objectives):
    places = np.array(list(permutations(range(system.size))))
    stubbed = places[:, system.edges[:, 1]] > places[:, system.edges[:, 0]]
    values = stubbed[~stubbed[:, system.hard].any(axis=1)] @ system.weights[:, :objectives]
    return sorted(moocore.filter_dominated(np.unique(values, axis=0)).tolist())


def assert_attained(problem, front):
    assert (problem.evaluate(front.solutions)[0] == front.solutions).all()
    values = [costs(problem.system, order)[: problem.objectives] for order in front.solutions]
    assert values == front.objectives.tolist() != []


@pytest.mark.parametrize("name", NAMES)
def test_published_fronts_are_proven_within_the_fixed_work(name, published_systems):
    table = pd.read_csv(Path(__file__).with_name("exact_fronts.csv")).query("problem == @name")
    front, proven = OrderProblem.from_file(fetch(name)).known_front()
    assert proven
    assert front.objectives.tolist() == table[["attributes", "methods"]].to_numpy().tolist()


@pytest.mark.parametrize("seed", range(24))
def test_small_fronts_equal_those_of_every_order(seed):
    system = random_system(seed, 7, [0, 14, 22, 30][seed % 4], heaviest=[9, 9, 9, 2, 5000][seed % 5])
    problem = OrderProblem(system, "small", 2 + seed % 3)
    front, proven = problem.known_front(60 if seed % 2 else None)
    assert proven
    assert front.objectives.tolist() == brute_force(system, problem.objectives)
    assert_attained(problem, front)


def test_the_fronts_of_components_add_up():
    weights = {(0, 1): [1, 4], (1, 0): [3, 0], (2, 3): [0, 3], (3, 2): [5, 1], (1, 2): [9, 9]}
    system = System.of("abcd", dict.fromkeys(weights, "Us"), {p: [*w, 0, 0] for p, w in weights.items()})
    assert OrderProblem(system, "two").known_front().front.objectives.tolist() == [[1, 7], [3, 3], [8, 1]]


@pytest.mark.parametrize(("size", "seconds"), [(3000, None), (300, 1e-9)])
def test_past_the_limit_the_front_is_valid_but_not_proven(size, seconds):
    problem = OrderProblem(generate_system(size, 1), "large")
    front, proven = problem.known_front(seconds)
    assert not proven
    assert_attained(problem, front)
    assert (front.objectives.max(axis=0) < random_costs(problem, 50, 1).min(axis=0)).all()


def test_fixed_work_keeps_the_points_found_and_never_reads_the_clock(monkeypatch):
    problem = OrderProblem(generate_system(30, 1), "medium")
    whole = set(map(tuple, problem.known_front().front.objectives.tolist()))
    monkeypatch.setattr(feedback, "_FIXED_WORK", 20_000)
    monkeypatch.setattr(feedback, "time", None)
    front, proven = problem.known_front()
    assert not proven
    assert 1 < len(whole & set(map(tuple, front.objectives.tolist()))) < len(whole)


@pytest.mark.parametrize("name", bundled.FILES)
def test_bundled_systems_have_proven_trade_offs_and_credit(name):
    front, proven = OrderProblem.from_file(bundled.FILES[name]).known_front()
    assert proven
    assert len(front.objectives) >= 5
    assert f"| `{name}` |" in bundled.FILES[name].with_name("README.md").read_text(encoding="utf-8")
