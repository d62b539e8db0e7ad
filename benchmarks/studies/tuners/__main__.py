"""python -m benchmarks.studies.tuners FOLDER: add the missing rows to FOLDER/results.csv, and report on it.

irace needs RSCRIPT or Rscript on PATH, and SMAC3 needs SMAC_PYTHON or to be installed for `python`.
"""

import argparse
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.studies.tuners.contestants import CONTESTANTS
from benchmarks.studies.tuners.report import report
from benchmarks.studies.tuners.scenarios import DEVELOPMENT, MEASURES, SCENARIOS, Arena

COLUMNS = ["scenario", "tuner", "repeat", "budget", *MEASURES]
MOST_OF_RACE = 400


def compare(folder, scenarios, tuners, repeats):
    """Each repeat is added as it ends, so that an interrupted study goes on where it stopped."""
    if not (file := folder / "results.csv").exists():
        pd.DataFrame(columns=COLUMNS).to_csv(file, index=False)
    done = set(pd.read_csv(file)[COLUMNS[:3]].itertuples(index=False))
    arena_of = cache(lambda name: Arena(name, (SCENARIOS | DEVELOPMENT)[name], folder))
    for repeat, name, tuner in product(range(1, repeats + 1), scenarios, tuners):
        if (name, tuner, repeat) not in done:
            budgets = (arena := arena_of(name)).scenario.budgets
            asked = {"race": [b for b in budgets if b <= MOST_OF_RACE], "warm": budgets[:1]}.get(
                tuner, budgets[-1:]
            )
            rows = [
                [name, tuner, repeat, budget, *arena.judge(configuration, repeat).values()]
                for budget, configuration in CONTESTANTS[tuner](arena, asked, repeat).items()
            ]
            pd.DataFrame(rows).to_csv(file, mode="a", header=False, index=False)
            print(*rows, sep="\n", flush=True)
    return pd.read_csv(file)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--scenarios", nargs="*", choices=SCENARIOS | DEVELOPMENT, default=list(SCENARIOS))
parser.add_argument("--tuners", nargs="*", choices=CONTESTANTS, default=list(CONTESTANTS))
parser.add_argument("--repeats", type=int, default=15)
arguments = parser.parse_args()
arguments.folder.mkdir(parents=True, exist_ok=True)
with threadpool_limits(1):
    report(compare(**vars(arguments)), arguments.folder)
