"""Small, usual and ten times the usual keys of each command. Their files go into the working folder."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

from paretune.landscapes.study import FILES, shipped_study
from paretune.problems.ordering import bundled
from paretune.problems.ordering.files import write_system
from paretune.problems.ordering.generated import generate_system

SMALL_PLAN = {"population": 4, "generations": 1, "repetitions": 1}
TINY = {"problems": "rich", "evaluations": 1000, "runs": 4}


def write_results(players, problems, runs, points=100):
    rng, count, path = np.random.default_rng(0), players * problems * runs, f"results-{players}.csv"
    table = pd.MultiIndex.from_product(
        [range(problems), range(players), range(runs), range(points)]
    ).to_frame(index=False)
    table = table.iloc[:, :3].set_axis(["problem", "player", "run"], axis=1)
    share = rng.random(count * points)
    gap = np.repeat(rng.random(count), points) / 10 + table.player / 500
    pyarrow.csv.write_csv(pyarrow.table(table.assign(f1=share + gap, f2=1 - np.sqrt(share) + gap)), path)
    return path


def write_sample(rows):
    points, path = np.random.default_rng(0).random((rows, 20)), f"sample-{rows}.csv"
    table = pd.DataFrame(points, columns=[f"x{number}" for number in range(1, 21)])
    table.assign(f1=(points**2).sum(axis=1), f2=((points - 1) ** 2).sum(axis=1)).to_csv(path, index=False)
    return path


def write_systems(count, size=30):
    (folder := Path("systems")).mkdir(exist_ok=True)
    for seed in range(count):
        write_system(generate_system(size, seed), folder / f"system{seed}.txt")
    return str(folder)


def write_study(problems, keep="evaluations >= 0"):
    """The rows of the shipped study that `keep` selects, with noisy copies for as many problems as asked."""
    (folder := Path(f"study-{problems}")).mkdir(exist_ok=True)
    study, rng = shipped_study("paper"), np.random.default_rng(0)
    for name, table in zip(FILES, study, strict=True):
        by_problem = [rows for _, rows in table.query(keep).groupby("problem", sort=False)]
        table = pd.concat(by_problem[at % len(by_problem)].assign(problem=f"p{at}") for at in range(problems))
        values = table.select_dtypes(float)
        table.assign(**values * rng.lognormal(0, 0.1, values.shape)).to_csv(folder / name, index=False)
    return str(folder)


ONE_SAMPLE = "surrogate == 'knn' and evaluations == 1792"
SIZES = ("small", "usual", "tenfold")
CASES = {
    "solve": lambda: [TINY, {}, {"runs": 150}],
    "front": lambda: [{"problems": "rich"}, {}, {"problems": write_systems(10 * len(bundled.FILES))}],
    "rank": lambda: [{"results": write_results(*size)} for size in [(2, 1, 5), (16, 16, 30), (50, 50, 30)]],
    "tune": lambda: [TINY | {"tuner": SMALL_PLAN}, {}, {"evaluations": 1000, "budget": 40_000}],
    "set_size": lambda: [
        TINY | {"problems": ["rich", "jinja2"], "tuner": SMALL_PLAN},
        {"evaluations": 2000},
        {"evaluations": 200, "orders": 10, "tuner": {"generations": 15}},
    ],
    "extract": lambda: [{"source": str(Path(pd.__file__).parent / part)} for part in ("tseries", "io", "")],
    "features": lambda: [{"sample": write_sample(rows)} for rows in (200, 2000, 20_000)],
    "landscape": lambda: [
        {"problems": "bbob-biobj-1", "surrogates": "knn", "evaluations": 64},
        {},
        {"evaluations": 128, "runs": 10},
    ],
    "analyse": lambda: [{"landscape": write_study(12, ONE_SAMPLE)}, {}, {"landscape": write_study(550)}],
    "predict": lambda: [
        {"landscape": write_study(12, ONE_SAMPLE), "resamples": 10, "trees": 50, "log_models": False},
        {},
        {"landscape": write_study(550, ONE_SAMPLE), "resamples": 10},
    ],
}
