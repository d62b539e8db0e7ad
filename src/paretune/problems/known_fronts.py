"""The Pareto fronts of pymoo's benchmarks. The tests hold each against feasible samples and long runs.

A problem that is missing here has no known front. pymoo's own sample is wrong or incomplete for several,
such as SRN, C3-DTLZ1 and DC1-DTLZ1.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.thinning import MAX_REFERENCE_POINTS, thinned_rows
from paretune.core.weights import even_weights

_CANDIDATES = 20_000
_LINE = np.linspace(0, 1, _CANDIDATES + 1)


def from_pymoo(problem: Any) -> Floats | None:
    """The front that the problem's own class states."""
    takes = inspect.signature(problem._calc_pareto_front).parameters
    sizes = dict.fromkeys({"n_points", "n_pareto_points"} & set(takes), MAX_REFERENCE_POINTS)
    return problem._calc_pareto_front(
        **{"ref_dirs": _simplex(problem).copy()} if "ref_dirs" in takes else sizes
    )


def _simplex(problem: Any) -> Floats:
    return even_weights(MAX_REFERENCE_POINTS, problem.n_obj)


def _sphere(problem: Any) -> Floats:
    return _simplex(problem) / np.linalg.norm(_simplex(problem), axis=1, keepdims=True)


def _positions(objectives: int) -> Floats:
    """Points of the unit cube that a front's shape maps from, with its corners and many on its faces."""
    if objectives == 2:
        return _LINE[:, None].copy()
    inside = np.random.default_rng(0).uniform(-0.1, 1.1, (_CANDIDATES, objectives - 1)).clip(0, 1)
    return np.vstack([np.tri(objectives, objectives - 1, -1), inside])


def _on_records(positions: Floats, values: Floats) -> Floats:
    """Positions moved to the stretches of [0, 1] where `values` is lower than anywhere before."""
    records = _LINE[np.append(True, values[1:] < np.minimum.accumulate(values)[:-1])]
    return records[np.rint(positions * (len(records) - 1)).astype(int)]


def _even(points: Floats) -> Floats:
    return points[thinned_rows(points)]


def _dtlz5(problem: Any) -> Floats | None:
    """From four objectives on, the front is more than this curve (Ishibuchi, Masuda and Nojima 2016)."""
    angle = np.linspace(0, np.pi / 2, MAX_REFERENCE_POINTS)
    shared = [np.cos(angle) / np.sqrt(problem.n_obj - 1)] * (problem.n_obj - 1)
    return np.column_stack([*shared, np.sin(angle)]) if problem.n_obj <= 3 else None


def _dtlz7(problem: Any) -> Floats:
    def saving(f: Floats) -> Floats:
        return f * (1 + np.sin(3 * np.pi * f))

    first = _on_records(_positions(problem.n_obj), -saving(_LINE))
    return _even(np.column_stack([first, 2 * problem.n_obj - saving(first).sum(axis=1)]))


def _convex_wfg(problem: Any, last_shape: Callable[[Floats], Floats]) -> Floats:
    """The convex shape of Huband and others (2006, table X), with another for the last objective."""
    x = _positions(problem.n_obj)
    x[:, 0] = _on_records(x[:, 0], last_shape(_LINE))
    products = np.cumprod(1 - np.cos(x * np.pi / 2), axis=1)
    middle = (products[:, :-1] * (1 - np.sin(x[:, 1:] * np.pi / 2)))[:, ::-1]
    return _even(np.column_stack([products[:, -1], middle, last_shape(x[:, 0])]).clip(0, 1) * problem.S)


def _wfg3(problem: Any) -> Floats | None:
    """From three objectives on, the front is more than a line (Ishibuchi, Masuda and Nojima 2016)."""
    return _simplex(problem) * problem.S if problem.n_obj == 2 else None


_FRONTS: dict[str, Callable[[Any], Floats | None]] = {
    **dict.fromkeys(["ZDT1", "ZDT2", "ZDT3", "ZDT4", "ZDT6", "BNH", "Truss2D"], from_pymoo),
    **dict.fromkeys(["MW1", "MW2", "MW3", "MW4", "MW6", "MW8", "MW12", "C2DTLZ2"], from_pymoo),
    "C3DTLZ4": lambda problem: from_pymoo(problem) if problem.k >= 4 else None,  # Fewer cannot reach it.
    **dict.fromkeys(["DTLZ1", "C1DTLZ1", "DC2DTLZ1"], lambda problem: _simplex(problem) / 2),
    **dict.fromkeys(["DTLZ2", "DTLZ3", "DTLZ4", "C1DTLZ3", "DC2DTLZ3"], _sphere),
    **dict.fromkeys(["ConvexDTLZ2", "ConvexDTLZ4"], lambda p: _sphere(p) ** p.get_power(p.n_obj)),
    "ScaledDTLZ1": lambda p: _simplex(p) / 2 * p.get_scale(p.n_obj, p.scale_factor),
    "DTLZ5": _dtlz5,
    "DTLZ6": _dtlz5,
    "DTLZ7": _dtlz7,
    "WFG1": lambda p: _convex_wfg(p, lambda x: 1 - x + np.sin(10 * np.pi * x) / (10 * np.pi)),
    "WFG2": lambda p: _convex_wfg(p, lambda x: 1 - x * np.cos(5 * np.pi * x) ** 2),
    "WFG3": _wfg3,
    **{f"WFG{number}": lambda problem: _sphere(problem) * problem.S for number in range(4, 10)},
}


def benchmark_front(problem: Any) -> Floats | None:
    """Up to about 1000 evenly spread points of the front of one of pymoo's own problems."""
    formula = _FRONTS.get(type(problem).__name__)
    return formula(problem) if formula else None
