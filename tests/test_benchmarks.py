"""The benchmarks are too slow to run here, but must not be left behind by the code that they time."""

import importlib
from pathlib import Path

import pytest

from paretune import Moead

ROOT = Path(__file__).resolve().parents[1]
MODULES = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts)
    for file in sorted(ROOT.glob("benchmarks/*.py"))
    if file.stem != "__main__"
]


@pytest.mark.parametrize("name", MODULES)
def test_a_benchmark_can_be_imported(name):
    assert importlib.import_module(name).__doc__


def test_the_tuner_study_runs_the_products_own_moead():
    from benchmarks.studies.tuners.functions import CompiledProblem, QuickMoead

    problem = CompiledProblem("zdt1")
    quick, usual = (kind(population=20).run(problem, 400, 1).objectives for kind in (QuickMoead, Moead))
    assert quick == pytest.approx(usual)
