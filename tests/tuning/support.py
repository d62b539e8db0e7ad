"""Searches without a job, a store or workers."""

import numpy as np

from paretune.core.errors import RunError
from paretune.indicators.indicator import create_ensemble
from paretune.indicators.scorer import Played, Scorer
from paretune.tuning.search import TuningSearch
from paretune.tuning.tuners.tuner import Tuner


def searched(tuner, space, problem, play, budget, seed=0, population=20):
    """`play(parameters, seed)` gives a run's front."""
    scorer = Scorer(problem, create_ensemble(["igd_plus", "hypervolume", "spread", "epsilon"]), None)
    search = TuningSearch(1, space, [scorer], budget, np.random.default_rng(seed))
    plan = {"population": population, "generations": 1, "repetitions": 1}
    for batch in Tuner.create({"kind": tuner, **plan}).search(search):
        for candidate, _ in batch:
            search.spent += 1
            try:
                front = play(candidate.parameters, 1000 * seed + search.spent)
                scorer.admit([front.objectives])
            except RunError:
                front = None
            candidate.played[0].append(Played(scorer, front))
            candidate.runs_spent = candidate.runs_spent or search.spent
    return search
