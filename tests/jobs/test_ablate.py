import json
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import paretune
from paretune.io.mappings import read_mapping, write_yaml
from tests.browser import check_page
from tests.jobs.support import SOLVER, result_tables

TARGET = """
import numpy as np

def made_up(problem, evaluations, seed, major="off", minor=1, idle=1, shift=0):
    share = np.linspace(0, 1, 3)
    miss = shift - (major == "on") - 0.4 * (major == "on" and minor == 2)
    return np.c_[share, 1 - share] + miss + np.random.default_rng(seed).random() / 50
"""
EARLY = """
import numpy as np

def best_first(problem, evaluations, seed, turn=0):
    best = np.c_[np.linspace(0, 1, 4), np.zeros((4, 29))]
    for points in (best, np.ones((4, 30)))[:: 1 if turn else -1]:
        values = problem.evaluate(points)[0]
    return values
"""
QUICK = {"runs": 4, "budget": 12, "evaluations": 1, "tuner": {"kind": "random", "population": 4}}


@pytest.fixture
def tune(jobs):
    return partial(jobs.tune, **QUICK, indicators="epsilon", out="tuned")


@pytest.fixture
def ablate(common_store):
    return partial(paretune.ablate, store=common_store)


def seeds(out):
    return set(pd.read_csv(Path(out, "runs.csv")).run.str.extract(r"seed (\d+)")[0])


@pytest.mark.reports
def test_a_tuning_is_explained_from_its_run_id_and_the_job_audits(
    module, tune, ablate, jobs, cli, common_store
):
    module("target", TARGET)
    space = {
        "idle": [2, 2],
        "major": ["on"],
        "minor": {"type": "integer", "range": [2, 2], "condition": "major == 'on'"},
    }
    write_yaml(space, Path("space.yaml"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("paretune.workspace.output.Output.report", lambda *_: None)
        tuned = tune("a", optimiser={"kind": "target:made_up", "shift": 5}, space="space.yaml")
    Path("space.yaml").unlink()
    estimate = ablate(tuned.run_id, dry_run=True)
    status, said = cli("ablate", f"tuned={tuned.run_id}", "out=simple", f"store={common_store}")
    assert status == 0 and "2 of the winner's 3 changes: major=on and minor=2." in said
    table = pd.read_csv("simple/ablation.csv")
    assert table.columns[:4].tolist() == ["step", "parameter", "value", "win_share"]
    assert table.step_gain.tolist() == pytest.approx([1 / 1.4, 0.4 / 1.4, 0], abs=0.01)
    assert (
        read_mapping(Path("simple/best.yaml"))["optimiser"].items()
        >= {"shift": 5, "minor": 2, "idle": 1}.items()
    )
    assert len(pd.read_csv("simple/runs.csv")) <= estimate.runs and not seeds("simple") & seeds("tuned")
    assert Path("simple/frame.json").read_text() == Path("tuned/frame.json").read_text()
    assert "major=on and minor=2" in check_page(Path("simple/report.html").resolve())
    Path("target.py").unlink()
    assert jobs.audit("simple", trust=True).verdict == "passed"


def test_python_objects_are_given_again_and_failed_runs_lose(tune, ablate, jobs):
    def own(problem, evaluations, seed, major=0, minor=0):
        assert minor <= major
        return np.eye(2) - major - 3 * minor + np.random.default_rng(seed).random() / 50

    tuned = tune("a", optimiser=own, space={"minor": [1, 1], "major": [1, 1]})
    with pytest.raises(paretune.InputError, match="Give it again with optimiser="):
        ablate(tuned)
    ablated = ablate(tuned, ["b", "c"], 3, optimiser=own)
    assert ablated.ablation.parameter.tolist() == ["major", "minor"] and ablated.optimiser["function"] is own
    assert json.loads((ablated.out / "summary.json").read_text())["runs_failed"] > 0
    assert pd.read_csv(ablated.out / "indicators.csv").groupby("problem").run.max().to_dict() == {
        "b": 3,
        "c": 3,
    }


def test_a_program_keeps_its_switches_and_an_edit_is_pointed_out(tune, ablate, jobs):
    Path("solver.py").write_text(SOLVER)
    Path("space.txt").write_text('level "--quality " r (0.69, 0.71)')
    command = f"{shlex.quote(sys.executable)} -S solver.py {{problem}} {{seed}} {{parameters}}"
    tune("a", optimiser={"kind": "command", "command": command, "level": 0}, space="space.txt")
    Path("solver.py").write_text(SOLVER + "print()")
    ablated = ablate("tuned/best.yaml", out="simple")
    assert ablated.ablation.win_share.tolist() == [1] and "solver.py changed" in ablated.finding
    assert jobs.rank(["simple", "default"], "a", 1, 2).pairs.iloc[0].tolist()[:2] == ["simple", "default"]
    with pytest.raises(paretune.InputError, match="finished job of tune"):
        ablate("simple")


def test_the_tunings_rules_hold_and_a_repeat_takes_stored_runs(module, jobs, ablate):
    module("early", EARLY)
    rules = {"anytime": True, "checkpoints": [4], "archive": True, "front_size": 2, "evaluations": 8}
    jobs.tune("zdt1", **QUICK | rules, optimiser="early:best_first", space={"turn": [1, 1]}, out="tuned")
    first = ablate("tuned", out="simple", indicators="epsilon")
    assert first.ablation.win_share.tolist() == [0.75]  # It wins at the checkpoint, and draws at the end.
    assert set(pd.read_csv("simple/indicators.csv").points) == {2}
    tables, again = result_tables("simple"), ablate("tuned", out="simple", indicators="epsilon", reuse=True)
    assert again.runs_executed == 0 and result_tables("simple") == tables


def test_a_winner_that_is_the_default_takes_no_runs(module, tune, ablate):
    module("target", TARGET)
    ablated = ablate(tune("a", optimiser="target:made_up", space={"idle": [1, 1]}))
    assert (ablated.verdict, ablated.runs_executed, ablated.best) == ("default", 0, {"idle": 1})
    assert pd.read_csv(ablated.out / "ablation.csv").empty


def test_a_tuning_of_the_last_release_is_explained(module, ablate, request):
    request.addfinalizer(lambda: sys.modules.pop("own", None))
    shutil.unpack_archive(Path(__file__).parents[1] / "released/0.1.0.tar.xz", filter="data")
    ablated = ablate("tuned")
    assert ablated.best == {"tolerance": "1e-3"} and ablated.ablation.win_share.tolist() == [1]
    for other in ("solved", "nowhere", "own.py"):
        with pytest.raises(paretune.InputError, match="finished job of tune"):
            ablate(other)
