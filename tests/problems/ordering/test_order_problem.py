import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretune.core.errors import InputError
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem
from paretune.problems.ordering.published import NAMES, fetch
from paretune.problems.ordering.system import COSTS, System
from tests.problems.ordering.plain import costs, prerequisites, random_costs, random_system, repair

SHOP = System.of(
    ["Cart", "Base", "Price list"],
    {(0, 1): "I", (1, 2): "Us", (2, 0): "As"},
    {(1, 2): [3, 1, 0, 0], (2, 0): [1, 2, 0, 5]},
)


def assert_agrees_with_plain(system, objectives, count=19):
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(system.size), (count, 1)), axis=1)
    before, needs = orders.copy(), prerequisites(system)
    repaired, values = OrderProblem(system, "system", objectives).evaluate(orders)
    assert repaired.tolist() == [repair(needs, order) for order in before.tolist()]
    assert values.tolist() == [costs(system, order)[:objectives] for order in repaired]
    assert (orders == before).all()


@pytest.mark.parametrize("name", NAMES)
def test_repairs_and_costs_equal_the_reference_table(name, published_systems):
    table = pd.read_csv(Path(__file__).with_name("order_costs.csv")).query("problem == @name")
    problem = OrderProblem.from_file(fetch(name), objectives=4)
    repaired, values = problem.evaluate(np.array([order.split() for order in table["order"]], int) - 1)
    assert problem.solution_texts(repaired) == table["repaired"].tolist() != []
    assert values.tolist() == table[list(COSTS)].to_numpy().tolist()


@pytest.mark.parametrize("seed", range(36))
def test_random_systems_cost_what_a_plain_queue_says(seed):
    size = [2, 3, 15, 16, 17, 32, 33, 64, 100][seed % 9]
    heaviest = [9, 2**16 - 1, 10**6, 0][seed % 4]
    assert_agrees_with_plain(random_system(seed, size, seed % 5 * size, heaviest), objectives=2 + seed % 3)


@pytest.mark.parametrize("size", [256, 257])
def test_the_longest_chain_of_inheritance_fits_its_keys(size):
    kinds = {(unit + 1, unit): "I" for unit in range(size - 1)} | {(0, size - 1): "Us"}
    system = System.of(list(map(str, range(size))), kinds, {(0, size - 1): [1, 2, 3, 4]})
    assert_agrees_with_plain(system, 2, count=2)
    repaired, _ = OrderProblem(system, "chain").evaluate(np.arange(size)[None, ::-1])
    assert repaired.tolist() == [list(range(size))]


@pytest.mark.parametrize("size", [3000, 5000])
def test_large_generated_systems(size):
    assert_agrees_with_plain(generate_system(size, 1), 4, count=2)


def test_the_generator_follows_its_seed():
    first, again, other = (OrderProblem(generate_system(50, seed), "g").identity for seed in (1, 1, 2))
    assert first == again != other
    assert generate_system(2, 0).size == 2
    with pytest.raises(InputError, match="size=1"):
        generate_system(1, 0)


def test_describe_names_the_stubs_of_the_repaired_order():
    assert OrderProblem(SHOP, "shop").describe([0, 2, 1]) == [
        (1, "Price list", {"Cart": (1, 2)}),
        (2, "Base", {}),
        (3, "Cart", {}),
    ]


def test_identity_follows_what_decides_the_costs():
    def identity(weights, kind="Us", names="abc", objectives=2):
        system = System.of(names, {(0, 1): kind, (1, 2): "I"}, {(0, 1): weights})
        return OrderProblem(system, names, objectives).identity

    assert identity([1, 2, 3, 4]) == identity([1, 2, 0, 0], kind="As", names="xyz")
    different = [identity([1, 2, 3, 4], **change) for change in ({}, {"kind": "Ag"}, {"objectives": 3})]
    assert len({*different, identity([2, 1, 3, 4]), identity([1, 2, 3, 4], names="abcd")}) == 5


def test_a_pickled_problem_gives_the_same_values():
    problem = OrderProblem(generate_system(40, 1), "g")
    copy = pickle.loads(pickle.dumps(problem))
    assert (random_costs(copy, 20, 3) == random_costs(problem, 20, 3)).all()


@pytest.mark.parametrize("orders", [[[0, 1]], [[0, 1, 1]], [[1, 2, 3]], [0, 1, 2], [[0, 0.5, 2]]])
def test_what_is_not_an_order_is_refused(orders):
    with pytest.raises(InputError, match="0 to 2, once each"):
        OrderProblem(SHOP, "shop").evaluate(orders)


@pytest.mark.parametrize("objectives", [1, 5])
def test_there_are_two_to_four_costs(objectives):
    with pytest.raises(InputError, match="2, 3 or 4 costs"):
        OrderProblem(SHOP, "shop", objectives)
