"""python -m benchmarks.studies.tuners FOLDER: add the missing results to FOLDER, and report on them.

irace needs RSCRIPT or Rscript on PATH, and SMAC3 needs SMAC_PYTHON or to be installed for `python`.
"""

import argparse
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.studies.tuners.contestants import CONTESTANTS
from benchmarks.studies.tuners.report import report
from benchmarks.studies.tuners.scenarios import DEVELOPMENT, SCENARIOS, Arena


def compare(folder, scenarios, tuners, repeats):
    """A file per repeat, so that an interrupted study goes on where it stopped."""
    arenas = [Arena(name, (SCENARIOS | DEVELOPMENT)[name], folder) for name in scenarios]
    for repeat, arena, tuner in ((r, a, t) for r in range(1, repeats + 1) for a in arenas for t in tuners):
        if not (path := folder / f"result-{arena.name}-{tuner}-{repeat}.csv").exists():
            keys = {"scenario": arena.name, "tuner": tuner, "repeat": repeat}
            budgets = arena.scenario.budgets[0 if tuner == "race" else -1 :]
            rows = [
                keys | {"budget": budget} | arena.judge(configuration, repeat) | configuration
                for budget, configuration in CONTESTANTS[tuner](arena, budgets, repeat).items()
            ]
            pd.DataFrame(rows).to_csv(path, index=False)
            print(path.stem, [row["ensemble"] for row in rows], flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--scenarios", nargs="*", choices=SCENARIOS | DEVELOPMENT, default=list(SCENARIOS))
parser.add_argument("--tuners", nargs="*", choices=CONTESTANTS, default=list(CONTESTANTS))
parser.add_argument("--repeats", type=int, default=20)
arguments = parser.parse_args()
arguments.folder.mkdir(parents=True, exist_ok=True)
with threadpool_limits(1):
    compare(**vars(arguments))
report(arguments.folder)
