"""The problems of the study, in two halves. The split was fixed before the search was designed."""

from functools import cache
from math import nan, pi, sqrt

import numpy as np

from paretune import make_problem
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variables

NOISE = 0.05  # the standard deviation, as a share of the best known front's range
SHUFFLED_LEVELS = np.array([0.75, 0.0, 1.0, 0.25, 0.5])


class Formula(Problem):
    """`function` gives rows of objectives and then constraints."""

    def __init__(self, function, variables, objectives=2, constraints=0, noisy=False):
        super().__init__("formula", variables, objectives, constraints=constraints, noisy=noisy)
        self.function = function

    def values(self, X):
        values = np.array(self.function(X), float)
        return Evaluation.of(X, values[:, : self.objectives], values[:, self.objectives :])


def _values(problem, X):
    evaluation = problem.evaluate_batch(X)
    return np.hstack([evaluation.F, evaluation.G])


def _variant(base, function, variables=None, **keys):
    return Formula(function, variables or base.variables, base.objectives, len(base.constraint_names), **keys)


def jmetal(name):
    return make_problem(f"jmetal:{name}")


def pymoo(name, **options):
    from pymoo.problems import get_problem

    return make_problem(get_problem(name, **options))


def botorch(name):
    import torch
    from botorch.test_functions import multi_objective

    original = getattr(multi_objective, name)()

    def function(X):
        X = torch.tensor(X)
        return torch.hstack([original.evaluate_true(X), -original.evaluate_slack_true(X)]).numpy()

    box = Variables.box(*original.bounds.numpy())
    return Formula(function, box, original.num_objectives, original.num_constraints)


def vessel():
    """Cost against volume, with plates in sixteenths of an inch."""

    def function(X):
        shell, head, r, length = (X * [0.0625, 0.0625, 1, 1]).T
        cost = 0.6224 * shell * r * length + 1.7781 * head * r**2 + shell**2 * (3.1661 * length + 19.84 * r)
        volume = pi * r**2 * (length + 4 * r / 3)
        return np.column_stack([cost, -volume, 0.0193 * r - shell, 0.00954 * r - head])

    variables = {"shell": [1, 100], "head": [1, 100], "radius": [10.0, 200.0], "length": [10.0, 240.0]}
    return Formula(function, variables, constraints=2)


def failing_truss():
    """Volume against displacement. It fails on 19% of its box."""

    def one(a, b, c, d):
        if b > 2.3 and c < 2.1:
            return nan, nan
        return 200 * (2 * a + sqrt(2) * b + sqrt(c) + d), 0.02 * (1 / a + sqrt(2) / b - sqrt(2) / c + 1 / d)

    return Formula(lambda X: [one(*x) for x in X], Variables.box([1, 1.414, 1.414, 1], 3))


def failing(base):
    """It fails beyond a slanted plane, on a quarter of the box."""

    def function(X):
        unit = (X - base.lower) / (base.upper - base.lower)
        return np.where((unit[:, 0] - unit[:, 1] > 0.3)[:, None], nan, _values(base, X))

    return _variant(base, function)


def mixed(base):
    """Four variables become a category of shuffled levels, an integer, a switch and a logarithmic real."""
    rest = len(base.lower) - 4
    variables = {
        "kind": list("abcde"),
        "count": [0, 12],
        "switch": {"type": "binary"},
        "rate": {"type": "real", "range": [1e-3, 1.0], "log": True},
    } | {f"x{number}": [0.0, 1.0] for number in range(rest)}

    def function(X):
        first = SHUFFLED_LEVELS[X[:, 0].astype(int)], X[:, 1] / 12, X[:, 2], 1 + np.log10(X[:, 3]) / 3
        return _values(base, base.lower + np.column_stack([*first, X[:, 4:]]) * (base.upper - base.lower))

    return _variant(base, function, variables)


def noisy(base):
    """The study adds the noise, and judges the designs by their true values."""
    return _variant(base, lambda X: _values(base, X), noisy=True)


def twenty(base):
    """The mean of several copies, each with its own variables."""
    copies = 20 // len(base.lower)

    def function(X):
        return _values(base, X.reshape(len(X) * copies, -1)).reshape(len(X), copies, -1).mean(axis=1)

    problem = _variant(base, function, Variables.box(*np.tile([base.lower, base.upper], copies)))
    problem.copies = [base] * copies
    return problem


# Each name has its kind and its maker.
DEVELOPMENT = {
    "RE21": ("smooth", lambda: jmetal("RE21")),
    "RE37": ("smooth", lambda: jmetal("RE37")),
    "Ganesan2013": ("smooth", lambda: jmetal("Ganesan2013")),
    "Xu2020": ("smooth", lambda: jmetal("Xu2020")),
    "Vaidyanathan2004": ("smooth", lambda: jmetal("Vaidyanathan2004")),
    "RE22": ("kinked", lambda: jmetal("RE22")),
    "RE23": ("kinked", lambda: jmetal("RE23")),
    "RE31": ("kinked", lambda: jmetal("RE31")),
    "RE33": ("kinked", lambda: jmetal("RE33")),
    "vessel": ("constrained", vessel),
    "disc brake": ("constrained", lambda: botorch("DiscBrake")),
    "two-bar truss": ("constrained", lambda: pymoo("truss2d")),
    "TNK": ("constrained", lambda: pymoo("tnk")),
    "SRN": ("constrained", lambda: pymoo("srn")),
    "mixed RE37": ("mixed", lambda: mixed(jmetal("RE37"))),
    "failing truss": ("failing", failing_truss),
    "noisy RE21": ("noisy", lambda: noisy(jmetal("RE21"))),
    "RE21 in 20": ("20 variables", lambda: twenty(jmetal("RE21"))),
    "DTLZ2 in 20": ("20 variables", lambda: pymoo("dtlz2", n_var=20, n_obj=2)),
}
HELD_OUT = {
    "RE34": ("smooth", lambda: jmetal("RE34")),
    "Subasi2016": ("smooth", lambda: jmetal("Subasi2016")),
    "Padhi2016": ("smooth", lambda: jmetal("Padhi2016")),
    "RE24": ("kinked", lambda: jmetal("RE24")),
    "RE25": ("kinked", lambda: jmetal("RE25")),
    "RE35": ("kinked", lambda: jmetal("RE35")),
    "welded beam": ("constrained", lambda: pymoo("welded_beam")),
    "OSY": ("constrained", lambda: pymoo("osy")),
    "Branin-Currin": ("constrained", lambda: botorch("ConstrainedBraninCurrin")),
    "mixed Subasi2016": ("mixed", lambda: mixed(jmetal("Subasi2016"))),
    "failing Subasi2016": ("failing", lambda: failing(jmetal("Subasi2016"))),
    "noisy Subasi2016": ("noisy", lambda: noisy(jmetal("Subasi2016"))),
    "Subasi2016 in 20": ("20 variables", lambda: twenty(jmetal("Subasi2016"))),
}
PROBLEMS = DEVELOPMENT | HELD_OUT


@cache
def problem_named(name):
    return PROBLEMS[name][1]()
