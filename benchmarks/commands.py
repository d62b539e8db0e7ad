"""Every command through the CLI and the Python API, on small, usual and ten times the usual input."""

import contextlib
import json
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

import paretune
from benchmarks.harness import Row, run_process, wall_seconds

SMALL_PLAN = {"population": 4, "generations": 1, "repetitions": 1}
OPEN_MLFLOW = "import mlflow; mlflow.MlflowClient('sqlite:///mlruns/mlflow.db').search_experiments()"


def write_results(path, players, problems, runs, points=100):
    rng, count = np.random.default_rng(0), players * problems * runs
    table = pd.MultiIndex.from_product(
        [range(problems), range(players), range(runs), range(points)]
    ).to_frame(index=False)
    table = table.iloc[:, :3].set_axis(["problem", "player", "run"], axis=1)
    share = rng.random(count * points)
    gap = np.repeat(rng.random(count), points) / 10 + table.player / 500
    pyarrow.csv.write_csv(pyarrow.table(table.assign(f1=share + gap, f2=1 - np.sqrt(share) + gap)), path)
    return path


def write_sample(path, rows):
    points = np.random.default_rng(0).random((rows, 20))
    table = pd.DataFrame(points, columns=[f"x{number}" for number in range(1, 21)])
    table.assign(f1=(points**2).sum(axis=1), f2=((points - 1) ** 2).sum(axis=1)).to_csv(path, index=False)
    return path


def cases():
    """Small, usual and ten times the usual keys of each command."""
    library = Path(pd.__file__).parent
    tiny = {"problems": "rich", "evaluations": 1000, "runs": 4}
    return {
        "solve": [tiny, {}, {"runs": 150}],
        "front": [{"problems": "rich"}, {}],
        "rank": [
            {"results": write_results(f"r{n}.csv", *size)}
            for n, size in enumerate([(2, 1, 5), (16, 16, 30), (50, 50, 30)])
        ],
        "tune": [tiny | {"tuner": SMALL_PLAN}, {}, {"evaluations": 1000, "budget": 40_000}],
        "set_size": [tiny | {"problems": ["rich", "jinja2"], "tuner": SMALL_PLAN}, {"evaluations": 2000}],
        "extract": [{"source": str(library / part)} for part in ("tseries", "io", "")],
        "features": [{"sample": write_sample(f"s{rows}.csv", rows)} for rows in (200, 2000, 20_000)],
        "landscape": [{"problems": "bbob-biobj-1", "evaluations": 64, "runs": 1}, {}],
        "analyse": [None, {}],
        "predict": [None, {}],
    }


def as_arguments(keys):
    for key, value in keys.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}={item}" for inner, item in value.items())
        else:
            yield f"{key}={json.dumps(value) if isinstance(value, list) else value}"


def measure():
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        cli = partial(run_process, "-m", "paretune")
        yield Row("--help", cli("tune", "--help")[0], run_process("-c", "pass")[0], "starting Python", "s")
        run_id = paretune.solve("rich", 1000, 4).run_id
        opening = min(run_process("-c", OPEN_MLFLOW)[0] for _ in range(2))
        yield Row("audit, small, CLI", cli("audit", f"run={run_id}")[0], opening, "opening MLflow", "s")
        for command, sizes in cases().items():
            for size, keys in zip(("small", "usual", "tenfold"), sizes, strict=False):
                if keys is None:
                    continue
                if size == "small":  # The first call compiles and imports.
                    call = partial(getattr(paretune, command), **keys, reuse=False)
                    call()
                    yield Row(f"{command}, small, Python", wall_seconds(call), opening, "opening MLflow", "s")
                seconds, megabytes = cli(command, *as_arguments(keys), "reuse=false")
                yield Row(
                    f"{command}, {size}, CLI ({megabytes:.0f} MB)", seconds, opening, "opening MLflow", "s"
                )
                shutil.rmtree("outputs")
