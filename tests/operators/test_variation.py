import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.stats import qmc

from paretune import InputError, Sampling, Variables, Variation

VARIABLES = Variables.of(
    {
        "order": {"type": "permutation", "size": 9},
        "level": ["a", "b", "c"],
        "count": [-2, 3],
        "rate": {"type": "real", "range": [1e-4, 1], "log": True},
        "fixed": {"type": "real", "range": [2, 2]},
        "bits": {"type": "binary", "size": 3},
        "other_order": {"type": "permutation", "size": 3},
    }
)
SAMPLINGS = ["random", "latin_hypercube", "sobol"]
FOURS = np.arange(2000).reshape(-1, 4)


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_samples_are_even_on_each_variables_own_scale(sampling):
    columns = VARIABLES.columns(Sampling(sampling=sampling).sample(VARIABLES, 3000, 1))
    for values, levels in ((columns["level"], 3), (columns["count"], 6), (columns["order"][:, 0], 9)):
        counts = np.unique(values, return_counts=True)[1]
        assert len(counts) == levels and stats.chisquare(counts).pvalue > 0.001
    assert stats.kstest(np.log10(columns["rate"]), "uniform", (-4, 4)).pvalue > 0.001


def test_each_sampling_is_more_even_than_the_one_before():
    samples = (Sampling(sampling=name).sample(Variables.box(0, 1, 3), 128, 1) for name in SAMPLINGS)
    random, hypercube, sobol = map(qmc.discrepancy, samples)
    assert random > 2 * hypercube > 4 * sobol


@pytest.mark.parametrize("turn", range(15))
def test_any_operators_give_valid_children_and_a_mutation_always_changes_a_category(turn):
    choices = {
        "real_crossover": ["sbx", "unbounded_sbx", "de", "de_rand", "blend"],
        "real_mutation": ["polynomial", "gaussian", "uniform"],
        "repair": ["clip", "reflect", "bounce", "random"],
        "category_crossover": ["uniform", "one_point", "two_point"],
        "order_crossover": ["pmx", "ox", "lox"],
        "order_mutation": ["swap", "insertion", "inversion"],
    }
    keys = {name: levels[turn % len(levels)] for name, levels in choices.items()} | {"mutated_genes": 99}
    designs = Sampling().sample(VARIABLES, FOURS.size, turn)
    crossed, mutated = (
        Variation(**keys, mutation=rate).children(VARIABLES, designs, FOURS, 1) for rate in (0, 1)
    )
    assert VARIABLES.are_valid(crossed).all() and VARIABLES.are_valid(mutated).all()
    parents, crossed, mutated = map(VARIABLES.columns, (designs, crossed, mutated))
    assert ((crossed["level"] == parents["level"][::4]) | (crossed["level"] == parents["level"][1::4])).all()
    assert (mutated["level"] != crossed["level"]).all() and (mutated["bits"] != crossed["bits"]).all()
    assert (mutated["order"] != crossed["order"]).any(axis=1).all()
    assert (mutated["count"] != crossed["count"]).all()


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(("parent", "nearest"), [(1, {2}), (3, {2, 4}), (20, {19})])
def test_the_smallest_mutation_of_an_integer_is_a_whole_step(log, parent, nearest):
    integer = {"type": "integer", "range": [1, 20], "log": log}
    found, _ = outcomes(integer, [[parent]] * 2, crossover=0, mutation=1, mutated_genes=2, mutation_index=1e4)
    assert {value for (value,) in found} == nearest


def outcomes(variable, designs, **keys):
    variables, pairs = Variables.of({"x": variable}), np.tile([0, 1], (6000, 1))
    rows, counts = np.unique(
        Variation(**keys).children(variables, designs, pairs, 1), axis=0, return_counts=True
    )
    return set(map(tuple, rows.tolist())), counts


@pytest.mark.parametrize(("name", "switches"), [("uniform", None), ("one_point", 1), ("two_point", 2)])
def test_a_crossover_of_bits_gives_each_of_its_patterns_equally_often(name, switches):
    bits = {"type": "binary", "size": 5}
    found, counts = outcomes(bits, [[0] * 5, [1] * 5], crossover=1, mutation=0, category_crossover=name)
    patterns = itertools.product([0, 1], repeat=5)
    assert found == {
        one for one in patterns if not switches or (np.abs(np.diff(one)).sum(), one[0]) == (switches, 0)
    }
    assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("name", ["swap", "insertion", "inversion"])
def test_a_move_reaches_just_the_orders_of_its_definition(name):
    def moved(i, j):
        order = list(range(5))
        if name == "swap":
            order[i], order[j] = j, i
        elif name == "insertion":
            order.insert(j, order.pop(i))
        else:
            order[min(i, j) : max(i, j) + 1] = range(max(i, j), min(i, j) - 1, -1)
        return tuple(order)

    order = {"type": "permutation", "size": 5}
    found, _ = outcomes(order, [range(5)] * 2, crossover=0, mutation=1, order_mutation=name)
    assert found == set(itertools.starmap(moved, itertools.permutations(range(5), 2)))


@pytest.mark.parametrize(
    ("designs", "parents", "message"),
    [
        ([[0.5], [2]], [[0, 1, 1]], "valid values"),
        ([[0.5], [1]], [[0, 1]], "3 row numbers"),
        ([[0.5], [1]], [[0, 1, 2]], "3 row numbers"),
    ],
)
def test_bad_parents_are_refused(designs, parents, message):
    with pytest.raises(InputError, match=message):
        Variation(real_crossover="de").children(Variables.box(0, 1, 1), designs, parents, 1)
