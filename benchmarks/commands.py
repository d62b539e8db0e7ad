"""Every command through the CLI and the Python API, on small, usual and ten times the usual input."""

import contextlib
import json
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

import paretune
from benchmarks.command_inputs import CASES, SIZES
from benchmarks.harness import Row, run_process, wall_seconds

OPEN_MLFLOW = "import mlflow; mlflow.MlflowClient('sqlite:///mlruns/mlflow.db').search_experiments()"
AUDITED = "solve"


def as_arguments(keys):
    for key, value in keys.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}={item}" for inner, item in value.items())
        else:
            yield f"{key}={json.dumps(value) if isinstance(value, list) else value}"


def cli(command, keys, **options):
    return run_process("-m", "paretune", command, *as_arguments(keys), **options)


@contextlib.contextmanager
def in_new_folder():
    """Its store exists already."""
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        paretune.front("rich")
        yield


def timings(command, size, keys):
    """Each case with its seconds. A small job is timed three times, and its first call compiles."""
    keys, repeats = keys | {"reuse": False, "out": "out"}, 3 if size == "small" else 1
    if size == "small":
        call = partial(getattr(paretune, command), **keys | {"out": None})
        yield f"{command}, small, Python", min(wall_seconds(call) for _ in range(repeats))
    seconds, megabytes = min(cli(command, keys) for _ in range(repeats))
    yield f"{command}, {size}, CLI ({megabytes:.0f} MB)", seconds
    run_id = json.loads(Path("out/summary.json").read_bytes())["run_id"]
    shutil.rmtree("out")
    if command == AUDITED:
        yield from timings("audit", size, {"run": run_id})


def measure():
    with in_new_folder():
        seconds = run_process("-m", "paretune", "tune", "--help")[0]
        yield Row("--help", seconds, run_process("-c", "pass")[0], "starting Python", "s")
        opening = min(run_process("-c", OPEN_MLFLOW)[0] for _ in range(3))
        for command, cases in CASES.items():
            for size, keys in zip(SIZES, cases(), strict=True):
                for case, seconds in timings(command, size, keys):
                    yield Row(case, seconds, opening, "opening MLflow", "s")
