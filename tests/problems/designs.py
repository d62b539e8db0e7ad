"""Problems with each type of variable, as users would write them."""

import numpy as np

ALLOYS = {"iron": (1.0, 1.0), "bronze": (2.5, 1.3), "steel": (1.6, 1.5)}
WEIGHTS, WORTH = np.random.default_rng(1).integers(1, 20, (2, 12))
TOWNS = np.random.default_rng(2).random((2, 7, 2))


def pump(stages, speed, alloy, seal, cooled):
    assert type(stages) is int and type(cooled) is bool and seal in (2, 5, 9)
    price, strength = ALLOYS[alloy]
    return {
        "noise": np.log(speed) + stages / 4 - seal / 9 - 7,
        "head": stages * strength * np.sqrt(speed) * (1.1 if cooled else 1),
        "cost": stages * price + speed / 500 + seal / 10 + cooled,
    }


def knapsack(packed):
    return WORTH @ packed, WEIGHTS @ packed, packed.sum() - 6


def route(order):
    return [np.linalg.norm(towns[order] - towns[np.roll(order, 1)], axis=1).sum() for towns in TOWNS]


PUMP = {
    "problem": f"{__name__}:pump",
    "variables": {
        "stages": {"type": "integer", "range": [1, 8]},
        "speed": {"type": "real", "range": [10, 3000], "log": True},
        "alloy": {"type": "categorical", "values": list(ALLOYS)},
        "seal": {"type": "ordinal", "values": [2, 5, 9]},
        "cooled": {"type": "binary"},
    },
    "objectives": ["cost", "head"],
    "maximise": ["head"],
    "constraints": ["noise"],
}
KNAPSACK = {
    "problem": f"{__name__}:knapsack",
    "variables": {"packed": {"type": "binary", "size": 12}},
    "objectives": ["worth", "weight"],
    "maximise": ["worth"],
    "constraints": ["items"],
}
ROUTE = {
    "problem": f"{__name__}:route",
    "variables": {"order": {"type": "permutation", "size": 7}},
    "objectives": ["length", "toll"],
}
