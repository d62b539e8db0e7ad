"""Small jobs, and what they leave behind."""

import json
import subprocess
import sys
import time
from pathlib import Path

SMALL_PLAN = {"population": 4, "generations": 1, "repetitions": 2}

# A solver of a noisy two-objective problem, whose fronts are best at quality=0.7.
SOLVER = """
import random, sys
options = dict(zip(sys.argv[3::2], sys.argv[4::2]))
random.seed(sys.argv[2])
gap = abs(float(options.get("--quality", 0)) - 0.7)
for share in (0, 0.5, 1):
    print(share + gap + random.random() / 50, 1 - share + gap + random.random() / 50)
"""


def client_of(store):
    from mlflow import MlflowClient

    return MlflowClient(f"sqlite:///{Path(store).resolve() / 'mlflow.db'}")


def children_of(store, run_id):
    client = client_of(store)
    experiment = client.get_run(run_id).info.experiment_id
    return client.search_runs([experiment], f"tags.mlflow.parentRunId = '{run_id}'")


def result_tables(out):
    tables = {path.name: path.read_bytes() for path in Path(out).glob("*.csv")}
    assert tables
    return tables


def summary_of(out):
    return json.loads(Path(out, "summary.json").read_text())


def start(*arguments, **options):
    command = [sys.executable, "-m", "paretune", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def wait_for(condition, seconds=120):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.05)
    return result


def dask_worker(cluster, *flags, **options):
    """A worker in a process of its own, on loopback."""
    command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--no-nanny"]
    command += [*flags, "--no-dashboard", "--host=127.0.0.1"]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
