"""Test orders are costed in whole numbers, so their fronts don't depend on the machine."""

import hashlib

import pytest

from paretune import Moead, make_problem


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
