"""Wrote 0.1.0.tar.xz: run with release 0.1.0 (commit c1d3550) in an empty folder, which is then packed."""

import textwrap
from pathlib import Path

from paretune.jobs.machinery.job import Job

import paretune

Job.report = lambda *_: None  # Figures would make the archive ten times as large.
Path("own.py").write_text(
    textwrap.dedent("""
    import numpy as np

    def beam(x):
        with open("paid", "a") as paid:
            paid.write("x")
        return x[0], x[0] - x[1] ** 2

    def steady(problem, evaluations, seed, tolerance="1e-1"):
        assert isinstance(tolerance, str)
        share = np.linspace(0, 1, 4)
        return np.c_[share, share] + np.array([1, -1]) * (float(tolerance) + np.random.default_rng(seed).random() / 50)

    def flaky(problem, evaluations, seed):
        assert seed % 3 == 0
        return steady(problem, evaluations, seed, "0")
    """)
)
Path("levels.txt").write_text('tolerance "--tolerance " c (1e-1, 1e-3)\n')
case = {"problem": "case", "maximise": [2]}
beam = {"problem": "own:beam", "lower": 0, "upper": [1, 1], "maximise": [2]}
paretune.tune(case, 1, 4, optimiser="own:steady", space="levels.txt", budget=20, out="tuned")
paretune.rank(["own:steady", "own:flaky"], case, 1, 12, out="ranked")
paretune.solve("zdt1", 300, 2, out="solved")
paretune.solve(beam, 35, 1, optimiser={"kind": "surrogate_rvea", "surrogate": "knn"}, out="costly")
paretune.audit("solved", out="audited")
search = paretune.AskTell("search.json", [0, 0], [1, 1], maximise=[2], start=4)
points = search.ask(6)
search.tell(points[:4], [[x, x - y] for x, y in points[:4]])
search.tell(points[3:5], [[0.5, 0.25], [float("nan")] * 2])
Path("paid").unlink()
