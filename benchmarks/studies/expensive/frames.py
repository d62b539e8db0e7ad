"""Each problem's best known front, kept as its ideal, nadir and hypervolume, and the shortfall from it."""

import json
from functools import cache
from pathlib import Path

import moocore
import numpy as np

from benchmarks.studies.expensive.problems import PROBLEMS, problem_named
from paretune.core.front import Front
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser

FILE = Path(__file__).with_name("frames.json")
REFERENCE = 1.1
EVALUATIONS = 30_000  # of each of two algorithms


def _hypervolume(F, ideal, nadir):
    return moocore.hypervolume((F - ideal) / (np.array(nadir) - ideal), ref=REFERENCE) if len(F) else 0.0


def _thinned(front):
    return front[np.linspace(0, len(front) - 1, 1000).astype(int)]


def _front(problem):
    if copies := getattr(problem, "copies", None):  # The front of a mean is among the means of the fronts.
        total = one = _thinned(_front(copies[0]))
        for _ in copies[1:]:
            total = _thinned(Front.of((total[:, None] + one).reshape(-1, problem.objectives)).objectives)
        return total / len(copies)
    seeds = range(
        20 if problem.constraint_names else 1
    )  # One run often misses an end of a constrained front.
    fronts = [
        Optimiser.create({"kind": kind}).drive(Loop(problem, EVALUATIONS, archives=True), seed + 1).objectives
        for kind in ("nsga2", "sms_emoa")
        for seed in seeds
    ]
    return Front.of(np.vstack(fronts)).objectives


def _best_known(problem):
    front = _front(problem)
    corners = front.min(axis=0).tolist(), front.max(axis=0).tolist()
    return [*corners, _hypervolume(front, *corners)]


@cache
def frame(name):
    """Ideal, nadir and hypervolume. One that is not in the file is found, and added."""
    known = json.loads(FILE.read_text()) if FILE.exists() else {}
    if name not in known:
        known[name] = _best_known(problem_named(name))
        lines = (f"{json.dumps(one)}: {json.dumps(known[one])}" for one in PROBLEMS if one in known)
        FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return tuple(map(np.array, known[name]))


def shortfall(name, evaluation):
    """One less the share of the best known hypervolume that the feasible designs cover."""
    ideal, nadir, best = frame(name)
    feasible = evaluation.succeeded & (evaluation.violation <= 0)
    return float(1 - _hypervolume(evaluation.F[feasible], ideal, nadir) / best)
