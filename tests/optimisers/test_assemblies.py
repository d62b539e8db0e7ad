from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

import paretune
from paretune import InputError, Moea, Nsga2, Optimiser, make_problem, tournament
from paretune.kernels import linking
from paretune.optimisers.evolution import generations
from paretune.tuning.spaces.choice import create_space
from tests.operators.test_variation import VARIABLES
from tests.optimisers import peers
from tests.optimisers.test_moead import Recorded, line

KINDS = [make_problem("zdt3", dimension=10), make_problem("bnh"), peers.knapsack(30, 1), peers.tour(12, 1)]
POPULATION, EVALUATIONS, RUNS = 20, 400, 6


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", peers.ALGORITHMS)
def test_a_named_algorithm_is_as_good_as_pymoos_and_a_broken_one_is_not(name):
    def runs(solve):
        return {problem.name: [solve(problem, seed) for seed in range(RUNS)] for problem in KINDS}

    def ours(**changes):
        return runs(
            lambda p, seed: (
                peers.with_pymoos_settings(name, p, POPULATION, **changes)
                .run(p, EVALUATIONS, seed)
                .objectives
            )
        )

    theirs = runs(lambda problem, seed: peers.pymoos_front(name, problem, POPULATION, EVALUATIONS, seed))
    result = tournament({"ours": ours(), "pymoo": theirs}).between("ours", "pymoo")
    assert result.verdict != "worse" and result.win_share > 0.35
    broken = ours(
        crossover=0, mutation_index=1e4, mutated_genes=0.01
    )  # Children hardly differ from a parent.
    assert tournament({"ours": broken, "pymoo": theirs}).between("ours", "pymoo").verdict == "worse"


def mixed(order, level, count, rate, fixed, bits, other_order):
    if level == "c" and count < 0:
        raise ValueError("mine")
    return order[0] + count + rate, bits.sum() - count + other_order[0] * fixed, order[1] - rate, count - 1.5


def test_any_assembly_gives_a_true_front_within_its_budget_and_compiles_nothing_of_its_own():
    calls, rng = [], np.random.default_rng(1)
    problem = make_problem(
        lambda **design: calls.append(1) or mixed(**design), variables=VARIABLES, objectives=3, constraints=1
    )
    space = create_space(None, Moea(), Path, [problem])
    assert len(space) >= 25
    for _ in range(100):
        optimiser, budget = Moea().having(space.decode(space.draw(rng))), int(rng.integers(60, 200))
        calls.clear()
        front = optimiser.run(problem, budget, 1)
        assert len(calls) == budget and VARIABLES.are_valid(front.solutions).all()
        objectives, violations = problem.evaluate(front.solutions)
        assert len(objectives) and np.array_equal(objectives, front.objectives) and not violations.any()
        assert "{" not in optimiser.design([problem])
    assert {len(kernel.overloads) for kernel in (*linking._links, generations.evolve)} == {1}


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("nsga2", {}),
        ("sms_emoa", {"survival": "hypervolume"}),
        (
            "nsga3",
            {"survival": "directions", "selection": "feasibility", "crossover": 1, "crossover_index": 30},
        ),
    ],
)
def test_moea_spans_the_named_algorithms(name, keys):
    named, assembled = (
        one.run(make_problem("dtlz2"), 1500, 1) for one in (Optimiser.create(name), Moea(**keys))
    )
    assert np.array_equal(named.objectives, assembled.objectives)


@pytest.mark.parametrize("name", ["nsga2", "moead"])
def test_an_archive_with_room_holds_the_front_of_all_evaluations_and_leaves_the_search_alone(name):
    watched, plain = (Recorded(lambda x: line(x, x[0] - 0.8)) for _ in range(2))
    front = Optimiser.create({"kind": name, "population": 8, "archive": "nearest", "archive_size": 300}).run(
        watched, 777, 1
    )
    Optimiser.create({"kind": name, "population": 8}).run(plain, 777, 1)
    feasible = np.array([line(x)[:2] for x in plain.points if x[0] <= 0.8])
    assert front.objectives.tolist() == sorted(moocore.filter_dominated(feasible).tolist())
    assert (
        len(Nsga2(population=8, archive="hypervolume", archive_size=12).run(plain, 777, 1).objectives) == 12
    )


def test_children_differ_from_all_members_and_siblings_unless_duplicates_are_welcome():
    def first_two_generations(**keys):
        problem = Recorded(line)
        Nsga2(population=40, crossover=0.2, mutation=0.3, **keys).run(problem, 80, 1)
        return len(np.unique(problem.points, axis=0))

    assert first_two_generations(eliminate_duplicates=False) < 70 < 80 == first_two_generations()


def test_integers_on_a_logarithmic_scale_count_as_duplicates_too():
    seen, integer = [], {"type": "integer", "range": [1, 64], "log": True}
    problem = make_problem(
        lambda a, b: seen.append((a, b)) or (a + b / 99, 1 / a), variables={"a": integer, "b": integer}
    )
    Nsga2(population=20).run(problem, 1e3, 1)
    assert len(set(seen[-20:])) == 20


def test_a_space_with_four_designs_still_ends():
    variables = {"a": {"type": "binary"}, "b": {"type": "binary"}}
    problem = make_problem(lambda a, b: (a + b, -a - 2 * b), variables=variables)
    assert Nsga2().run(problem, 500, 1).objectives.tolist() == [[0, 0], [1, -2], [2, -3]]


def test_leniency_lets_a_search_cross_an_infeasible_band():
    def banded(x):
        distance = x[1:].mean()
        return x[0] + distance, 1 - x[0] + distance, 0.08 - abs(distance - 0.3)

    def reached(**keys):
        runs = (Nsga2(population=20, **keys).run(Recorded(banded, 12), 3000, seed) for seed in range(3))
        return max(front.objectives.sum(axis=1).min() for front in runs)

    assert reached(lenient_until=0.7) < 1.3 < 1.7 < reached()


@pytest.mark.parametrize("name", ["nsga2", "moead"])
def test_given_designs_come_first_from_a_list_or_a_table(name):
    seen = []
    problem = make_problem(
        lambda size, metal: seen.append((size, metal)) or (size, -size),
        variables={"size": [0.0, 9.0], "metal": ["tin", "iron"]},
    )
    Path("start.csv").write_text("My designs\n\nrun;Metal;SIZE\n1;iron;2,5\n1;tin;7\n")
    rows = [{"metal": "iron", "size": 2.5}, {"size": 7, "metal": "tin"}]
    for initial in ("start.csv", rows, pd.DataFrame(rows)):
        seen.clear()
        Optimiser.create({"kind": name, "population": 5, "initial": initial}).run(problem, 9, 1)
        assert seen[:2] == [(2.5, "iron"), (7, "tin")] and len(set(seen[:5])) == 5
    version = Nsga2(initial="start.csv").version()
    Path("start.csv").write_text("size,metal\n10,tin\n")
    assert Nsga2(initial="start.csv").version() != version
    with pytest.raises(InputError, match="size is 10"):
        Nsga2(initial="start.csv").check(problem, 100)


def test_a_winner_that_was_tuned_with_pymoo_still_runs_pymoo(common_store):
    Path("best.yaml").write_text("format: 1\noptimiser: {kind: pymoo, algorithm: nsga2, population: 10}\n")
    solved = paretune.solve("zdt1", 40, 1, optimiser="best.yaml", store=common_store)
    assert set(solved.fronts.player) == {"pymoo_nsga2"}
    with pytest.raises(InputError, match=r"optimiser=pymoo optimiser\.algorithm=nsga2"):
        Optimiser.create({"kind": "nsga2", "pop_size": 10})


def test_a_design_is_put_in_one_sentence_with_only_the_parts_that_act():
    keys = {"population": 30, "survival": "decomposition", "real_crossover": "de", "archive": "hypervolume"}
    assert Moea(**keys).design([make_problem("zdt1")]) == (
        "starts 30 members from a random sample; breeds 1 at a time from parents chosen from 20 neighbours "
        "90% of the time; crosses 90% of them by DE/current/1/bin (F 0.5, CR 1); mutates 90% by polynomial "
        "steps (index 20), in about 1 of the variables; "
        "keeps to the bounds by clipping; chooses survivors by tchebycheff subproblems, "
        "where a child replaces at most 2; and returns an archive of 100, thinned by hypervolume "
        "contribution"
    )
    assert "LOX" in (sentence := Moea().design([peers.tour(5, 1)])) and "SBX" not in sentence
