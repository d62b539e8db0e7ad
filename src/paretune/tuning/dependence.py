"""How the win share depends on each parameter that matters: partial dependence (Friedman 2001)."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from paretune.tuning.importance import SearchModel
from paretune.tuning.spaces.parameter import Parameter
from paretune.tuning.spaces.space import Configuration

COLUMNS = ["parameter", "value", "win_share", "low", "high"]
_LEAST_IMPORTANCE = 0.05
_CHANCE = 8  # Divided by the number of configurations, it is more than a model explains of pure luck.
_MOST_PARAMETERS = 6
_VALUES = 15  # along a range
_BACKGROUNDS = 40
_DEVIATIONS = 1.96


class Curve(NamedTuple):
    name: str
    scale: str  # linear, log or levels
    rows: pd.DataFrame  # its part of dependence.csv
    tried: list[tuple[Any, float]]  # the value and the win share of each configuration in which it is active


def _values(parameter: Parameter, tried: list[Configuration]) -> list[Any]:
    if parameter.values:
        return list(parameter.values)
    bounds = np.array([parameter.bounds(configuration) for configuration in tried])
    values = (np.geomspace if parameter.log else np.linspace)(bounds.min(), bounds.max(), _VALUES)
    if parameter.type == "integer":
        return np.unique(values.round().astype(int)).tolist()
    return np.unique([float(f"{value:.10g}") for value in values]).tolist()


def _curve(model: SearchModel, axis: int) -> Curve:
    """The other parameters are as in the configurations that were tried, since the model knows those best."""
    space, parameter = model.cube.space, model.cube.space.parameters[axis]
    active = [at for at, tried in enumerate(model.tried) if tried[parameter.name] is not None]
    chosen = active[:: -(-len(active) // _BACKGROUNDS) or 1]
    points = np.array([space.encode(model.tried[at]) for at in chosen])
    # A value may switch on children, of which nothing is to be assumed.
    points = np.where(np.isnan(points), model.cube.anywhere(len(points), np.random.default_rng(0)), points)
    rows = []
    for value in _values(parameter, [model.tried[at] for at in active]):
        points[:, axis] = [parameter.position_of(value, model.tried[at]) for at in chosen]
        if any(map(model.cube.allows, points)):
            share, deviation = model.mean_share(points)
            shares = np.clip(share + np.array([0, -1, 1]) * _DEVIATIONS * deviation, 0, 1).round(3)
            rows.append((parameter.name, value, *shares))
    table = pd.DataFrame(rows, columns=COLUMNS, dtype=object).astype(dict.fromkeys(COLUMNS[2:], float))
    scale = "levels" if parameter.values else "log" if parameter.log else "linear"
    return Curve(
        parameter.name, scale, table, [(model.tried[at][parameter.name], model.shares[at]) for at in active]
    )


def dependence_curves(model: SearchModel) -> list[Curve]:
    """Of the parameters that matter most. There are none if the model explains no more than luck might."""
    if model.importance.sum() < _CHANCE / len(model.tried):
        return []
    axes = [
        axis
        for axis in np.argsort(-model.importance, kind="stable")
        if model.importance[axis] >= _LEAST_IMPORTANCE
        and any(tried[model.cube.space.names[axis]] is not None for tried in model.tried)
    ]
    with threadpool_limits(1):  # Sums must not depend on the number of cores.
        return [_curve(model, axis) for axis in axes[:_MOST_PARAMETERS]]


def dependence_table(curves: list[Curve]) -> pd.DataFrame:
    return pd.concat([curve.rows for curve in curves]) if curves else pd.DataFrame(columns=COLUMNS)
