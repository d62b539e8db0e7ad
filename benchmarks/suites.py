"""Whole jobs on ZDT, DTLZ and WFG, beside the time that they may take."""

import shutil
import subprocess
import time
from unittest.mock import patch

import paretune
from benchmarks.commands import cli, in_new_folder
from benchmarks.harness import Row, wall_seconds
from paretune.runs.task import attempt

TUNING = {"optimiser": "nsga2", "problems": "zdt", "evaluations": 25_000, "reuse": False}
RANKING = {"players": "[nsga2,nsga3,sms_emoa,rvea,moead]", "problems": "[zdt,dtlz,wfg]"}
RANKING |= {"evaluations": 25_000, "runs": 30, "out": "study"}


def cpu_outside_the_runs():
    """Scoring, storing, rating and drawing, and the whole. The runs are in threads of this process."""
    inside = []

    def timed(*arguments):
        start, finished = time.thread_time(), attempt(*arguments)
        inside.append(time.thread_time() - start)
        return finished

    with patch("paretune.runs.executors.executor.attempt", timed):
        start = time.process_time()
        paretune.tune(**TUNING)
        whole = time.process_time() - start
    return whole - sum(inside), whole


def compile_paper():
    for program in ("pdflatex", "bibtex", "pdflatex", "pdflatex"):
        subprocess.run([program, "paper"], cwd="study", check=True, capture_output=True, input=b"")


def measure():
    with in_new_folder():
        cli("rank", RANKING | {"evaluations": 200, "runs": 2, "out": "warm"})  # It compiles the kernels.
        seconds, megabytes = cli("tune", TUNING)
        yield Row(f"tune nsga2 on ZDT ({megabytes:.0f} MB)", seconds, 120, "the limit", "s")
        yield Row("The same, all but the runs", *cpu_outside_the_runs(), "the whole job")
        seconds, megabytes = cli("rank", RANKING)
        seconds += wall_seconds(compile_paper) if shutil.which("pdflatex") else 0
        yield Row(
            f"rank five algorithms on 21 problems, to a PDF ({megabytes:.0f} MB)",
            seconds,
            180,
            "the limit",
            "s",
        )
