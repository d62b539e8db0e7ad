"""The time that the tuner race itself takes, on made-up losses."""

import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from benchmarks.harness import Row
from benchmarks.studies.tuners.contestants import PLAN
from paretune import Moead
from paretune.installation.package import conf
from paretune.tuning.search import TuningSearch
from paretune.tuning.spaces.choice import create_space
from paretune.tuning.tuners.tuner import Tuner

PROBLEMS, INDICATORS, MARKS, LIMIT = 4, 5, (100, 1000, 10_000), 10.0


def _space():
    """Forty parameters: those of `moea`, and eight more."""
    more = {f"more{number}": [0.0, 1.0] for number in range(8)}
    return create_space(conf("space", "moea")["parameters"] | more, Moead(), Path)


def measure():
    space, noise = _space(), np.random.default_rng(0)
    scorers = [SimpleNamespace(games=INDICATORS, revision=0)] * PROBLEMS
    search = TuningSearch(1, space, scorers, MARKS[-1], np.random.default_rng(1))
    batches, marks, seconds = Tuner.create({"kind": "race", **PLAN}).search(search), list(MARKS), 0.0
    while marks:
        start = time.process_time()
        batch = next(batches, [])
        seconds += time.process_time() - start
        if search.spent >= marks[0]:
            each = 1000 * seconds / search.spent
            yield Row(
                f"race, {len(space)} parameters, {marks.pop(0):,} runs",
                each,
                LIMIT,
                "the limit",
                "CPU ms per run",
            )
        for candidate, problem in batch:
            height = np.nansum((space.encode(candidate.parameters) - 0.4) ** 2)
            losses = noise.normal(height, 0.1, INDICATORS)
            candidate.played[problem].append(SimpleNamespace(games=losses.view))
        search.spent += len(batch)
