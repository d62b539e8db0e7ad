"""How busy a tuning keeps 32 workers, on a program that sleeps for times that vary tenfold."""

import tempfile
from pathlib import Path

import numpy as np

import paretune
from benchmarks.harness import Row

WORKERS, TARGET = 32, 0.85
# It sleeps for 0.5 to 5 s, evenly on a logarithmic scale, and notes when.
PROGRAM = """
set -- $(awk "BEGIN { srand($1 % 99991 + $2 * 1e6); print 10 ^ rand() / 2, ($2 - 0.3) ^ 2 + rand() / 50 }")
start=$(date +%s.%N); sleep $1; echo "$start $(date +%s.%N)" >> "$0.log"
echo "$2 1"; echo "1 $2"
"""


def _busy_share(tuner, budget):
    """From the start of the first run to the end of the last, the choice and the verdict included."""
    with tempfile.TemporaryDirectory() as folder:
        (program := Path(folder, "program.sh")).write_text(PROGRAM)
        paretune.tune(
            ["a", "b", "c", "d"],
            optimiser={"kind": "command", "command": f"sh {program} {{seed}} {{rate}}"},
            space={"rate": [0.0, 1.0]},
            tuner=tuner,
            budget=budget,
            workers=WORKERS,
            store=Path(folder, "store"),
            out=Path(folder, "out"),
        )
        spans = np.loadtxt(f"{program}.log")
    return np.diff(spans).sum() / np.ptp(spans) / WORKERS


def measure():
    busy = _busy_share({"kind": "race", "batch": WORKERS}, 1000)
    yield Row("race, batch=32, 1000 runs", 1 - busy, 1 - TARGET, "the limit", "idle share")
