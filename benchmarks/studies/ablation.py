"""How often `ablate` names the right parameters in the right order, on made-up targets with known effects.

python -m benchmarks.studies.ablation [REPEATS]
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from paretune.core.digests import derive_seed
from paretune.indicators.indicator import create_ensemble
from paretune.indicators.scorer import Scorer
from paretune.problems.own import Instance
from paretune.rating.contest import Contest
from paretune.tuning.ablation.changes import Changes
from paretune.tuning.ablation.measurement import Measurement, measure
from paretune.tuning.ablation.walk import Walk
from paretune.tuning.spaces.parameter import Parameter
from paretune.tuning.spaces.space import Configuration, Space


class MadeUp(NamedTuple):
    """Each parameter is 0 in the default and 1 in the winner. Those that `order` lacks do nothing."""

    gain: Callable[..., float]  # of the parameters in `order`; NaN for a run that fails
    order: list[str]  # the letters of an entry may come in any order
    idle: int
    conditions: tuple[tuple[str, str], ...] = ()

    def changes(self, seed: int) -> Changes:
        """The parameters are shuffled, so that their order in the space gives nothing away."""
        names = [*"".join(self.order), *(f"idle{number}" for number in range(self.idle))]
        entry = {"type": "integer", "range": [0, 1]}
        space = Space(
            [
                Parameter.of(name, entry | {"condition": dict(self.conditions).get(name)}, "")
                for name in np.random.default_rng(seed).permutation(names).tolist()
            ]
        )
        zeros, ones = dict.fromkeys(names, 0), dict.fromkeys(names, 1)
        return Changes(space, space.with_values(zeros), space.with_values(ones), zeros)

    def gain_of(self, configuration: Configuration) -> float:
        return self.gain(**{name: configuration[name] or 0 for name in "".join(self.order)})

    def is_in_order(self, named: list[str]) -> bool:
        names = iter(named)
        return all({next(names) for _ in group} == set(group) for group in self.order)


TARGETS = {
    "additive": MadeUp(lambda a, b, c: 0.55 * a + 0.3 * b + 0.15 * c, ["a", "b", "c"], 3),
    "conditional": MadeUp(
        lambda a, b, c: 0.5 * a + 0.35 * b + 0.15 * c, ["a", "b", "c"], 3, (("b", "a == 1"),)
    ),
    "child saves parent": MadeUp(lambda a, b: 1.3 * b - 0.3 * a, ["a", "b"], 4, (("b", "a == 1"),)),
    "only together": MadeUp(lambda a, b, c: 0.4 * a + 0.6 * b * c, ["a", "bc"], 3),
    "30 changes": MadeUp(lambda a, b, c: 0.55 * a + 0.3 * b + 0.15 * c, ["a", "b", "c"], 27),
    "no gain": MadeUp(lambda: 0.0, [], 6),
}


class _Run(NamedTuple):
    scorer: Scorer
    loss: float

    def games(self) -> list[float]:
        return [self.loss]


class Arena:
    """Plays without a job. Each configuration has noise of its own, so common seeds are of no help."""

    def __init__(
        self, gain: Callable[[Configuration], float], noise: float, seed: int, problems: int = 2
    ) -> None:
        self._gain, self._noise, self._seed = gain, noise, seed
        self._scorers = [
            Scorer(Instance(f"p{at}"), create_ensemble("epsilon"), None) for at in range(problems)
        ]
        self.runs, self.purposes = 0, []

    def __call__(self, entrants: dict[str, Configuration], runs: int, purpose: str) -> Contest:
        contest = Contest(list(entrants), self._scorers)
        self.runs += len(entrants) * runs * len(self._scorers)
        self.purposes.append(purpose)
        for name, configuration in entrants.items():
            rng = np.random.default_rng(derive_seed(self._seed, purpose, configuration))
            for scorer in self._scorers:
                losses = rng.normal(-self._gain(configuration), self._noise, runs)
                for loss in np.where(np.isnan(losses), np.inf, losses).tolist():
                    contest.add(name, _Run(scorer, loss))
        return contest


def ablated(changes: Changes, arena: Arena, runs: int = 15) -> Measurement:
    return measure(changes, Walk(changes, arena, runs).path(0.9), arena, runs)


def trial(target: MadeUp, noise: float, seed: int) -> dict[str, Any]:
    changes, arena = target.changes(seed), Arena(target.gain_of, noise, seed)
    found = ablated(changes, arena)
    named, cut = found.table.parameter.tolist(), found.table.iloc[found.enough - 1]
    truth = target.gain_of(changes.after(frozenset(named[: found.enough])))
    is_interval = found.enough < len(named) and pd.notna(cut.gain)
    return {
        "right order": target.is_in_order(named),
        "simpler": found.verdict == "fewer",
        "exactly those": set(found.table.parameter[found.table.kept]) == set("".join(target.order)),
        "no gain": found.verdict in ("no gain", "worse"),
        "covered": float(cut.gain_low <= truth <= cut.gain_high) if is_interval else np.nan,
        "bias": cut.gain - truth if target.order else np.nan,
        "runs": arena.runs,
    }


def main(repeats: int = 100) -> None:
    rows = {
        (name, noise): pd.DataFrame(map(partial(trial, target, noise), range(repeats))).mean()
        for name, target in TARGETS.items()
        for noise in (0.1, 0.4)
    }
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
