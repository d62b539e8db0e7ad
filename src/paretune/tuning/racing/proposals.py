"""From the model to decisions: which candidate leads, and what is run next."""

from itertools import islice

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.model import StrengthModel

_CONTENDERS, _LEADERS = 20, 5
_OPTIMISM, _CAUTION = 3.0, 0.5  # in standard deviations
_CLIMBING_REACHES, _CLIMBERS, _STEPS_TRIED = (0.3, 0.15, 0.07), 4, 60
_REACH, _LEAST_OPTIONS = 0.25, 64  # options of each of three kinds
_RERUN_EVERY = 8


def contenders(model: StrengthModel) -> Array:
    """The strongest candidates, best first. The others have dropped out, unless later runs speak for them."""
    return np.argsort(-model.strengths().round(9), kind="stable")[:_CONTENDERS]


def safest(model: StrengthModel, among: Array) -> int:
    """The candidate to recommend: a little doubt counts against it."""
    mean, covariance = model.belief(among, model.seen.columns[:0])
    return among[(mean - _CAUTION * np.sqrt(covariance.diagonal())).round(9).argmax()]


def _summits(model: StrengthModel, cube: Cube, points: Floats, rng: np.random.Generator) -> Floats:
    """Climb from allowed points to the allowed ones that the model expects most of, best first."""
    for reach in _CLIMBING_REACHES:
        points = np.vstack([points, cube.near(points, _STEPS_TRIED, reach, rng)])
        order = np.argsort(-model.expected(cube.columns(points)).round(9), kind="stable")
        points = np.array(list(islice(filter(cube.allows, points[order]), _CLIMBERS)))
    return points


def propose(
    model: StrengthModel,
    cube: Cube,
    points: Floats,
    among: Array,
    count: int,
    runs: int,
    rng: np.random.Generator,
) -> Floats:
    """`count` points that will each get `runs` runs, given the candidates' points and the contenders.

    The first is the model's optimum, and some are leaders again. The rest have the highest upper bounds,
    which shrink around each choice as if it had been run (Desautels, Krause and Burdick 2014).
    """
    leaders, each = among[:_LEADERS], max(_LEAST_OPTIONS, count)
    summits = _summits(model, cube, points[leaders], rng)
    around = [cube.near(starts, each, _REACH, rng) for starts in (summits, points[among])]
    untried = np.vstack([summits[:1], *around, cube.anywhere(each, rng)])
    options = np.vstack([points[leaders], untried])
    mean, covariance = model.belief(leaders, cube.columns(untried))
    is_open, chosen = np.ones(len(options), bool), [len(leaders)]
    for turn in range(1, count):
        last = covariance[chosen[-1]]
        covariance = covariance - np.outer(last, last) / (last[chosen[-1]] + model.run_variance / runs)
        is_open[chosen[-1]] = chosen[-1] < len(leaders)
        deviation = np.sqrt(covariance.diagonal())
        if turn % _RERUN_EVERY == 3:
            chosen.append(int((mean + deviation)[: len(leaders)].round(9).argmax()))
            continue
        for option in np.argsort(-(mean + _OPTIMISM * deviation).round(9), kind="stable"):
            if is_open[option] and cube.allows(options[option]):
                chosen.append(option)
                break
            is_open[option] = False
    return options[chosen]
