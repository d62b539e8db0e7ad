"""python -m benchmarks.studies.kills [COUNT]: kill a tuning at random moments, and compare its end with a
calm one.

The first kill comes while the store is being created. A third of the others are SIGINT or SIGTERM.
"""

import contextlib
import signal
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.jobs.support import result_tables, start, wait_for

JOB = ("tune", "problems=[rich,jinja2]", "evaluations=60000", "tuner.repetitions=8", "tuner.generations=20")


def rows(database, query):
    with contextlib.closing(sqlite3.connect(database, uri=True)) as connection:
        return connection.execute(query).fetchall()


def stored():
    with contextlib.suppress(sqlite3.Error):
        return rows("file:mlruns/runs.db?mode=ro", "SELECT COUNT(*) FROM results")[0][0]
    return 0


def main(count):
    rng, slowest = np.random.default_rng(0), 0
    for kill in range(count):
        job, before = start(*JOB, "out=killed", "workers=1"), stored()
        if kill == 0:
            wait_for(lambda: list(Path("mlruns").glob(".new-*/draft.db")))
        elif kill % 4 == 0:  # during start-up
            time.sleep(rng.uniform(0.3, 3))
        else:
            wait_for(lambda before=before, job=job: stored() > before + 2 or job.poll() is not None)
            time.sleep(rng.uniform(0, 4))
        stop = {2: signal.SIGINT, 5: signal.SIGTERM}.get(kill % 6, signal.SIGKILL)
        running, sent = job.poll() is None, time.perf_counter()
        job.send_signal(stop)
        job.communicate()
        slowest = max(slowest, time.perf_counter() - sent)
        print(f"{stop.name if running else 'Too late'}: {stored()} results stored", flush=True)
    for arguments in (["out=killed"], ["out=calm", "reuse=false"]):
        job = start(*JOB, *arguments)
        print(job.communicate()[0].splitlines()[-3])
    print("Equal tables:", result_tables("killed") == result_tables("calm"))
    print(f"Slowest stop: {slowest:.2f} s")
    print("MLflow runs:", rows("mlruns/mlflow.db", "SELECT status, COUNT(*) FROM runs GROUP BY status"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main(int(sys.argv[1]) if sys.argv[1:] else 24)
