"""Test orders are costed in whole numbers, so their fronts don't depend on the machine."""

import hashlib

import pytest

from paretune import Moead, make_problem
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem


def digest_of(front):
    return hashlib.sha256(repr([front.objectives.tolist(), front.solutions.tolist()]).encode()).hexdigest()[
        :12
    ]


@pytest.mark.parametrize(
    ("settings", "of_release_0_1_0"),
    [
        ({}, "0aa7744d71e9"),
        (
            {"population": 20, "order_crossover": "ox", "order_mutation": "insertion", "mutation": 1},
            "4108486d91cb",
        ),
    ],
)
def test_moead_gives_the_fronts_of_the_first_release(settings, of_release_0_1_0):
    assert digest_of(Moead(**settings).run(make_problem("rich"), 3000, 1)) == of_release_0_1_0


@pytest.mark.parametrize(
    ("settings", "of_waiting_for_the_parents"),
    [
        ({"population": 2}, "4977cfc49b81"),
        ({"population": 10, "mutation": 1, "crossover": 0.5}, "0d42f84b3bb4"),
        ({"population": 600}, "6bf23327094c"),
        (
            {"normalise": True, "scalarising": "pbi", "order_crossover": "ox", "order_mutation": "insertion"},
            "bff096526b7c",
        ),
        ({"replacements": 100, "mating": 0}, "8d106183a2b7"),
    ],
)
def test_speculation_gives_the_fronts_of_breeding_one_child_at_a_time(settings, of_waiting_for_the_parents):
    problem = OrderProblem(generate_system(24, 1), "small")
    assert digest_of(Moead(**settings).run(problem, 1500, 1)) == of_waiting_for_the_parents
