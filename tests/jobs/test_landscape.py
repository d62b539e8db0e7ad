from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import paretune
from paretune.core.digests import derive_seed
from paretune.indicators.progress import performance
from paretune.io.samples import read_sample
from paretune.landscapes.feature_names import FEATURES
from paretune.landscapes.features import compute_features
from paretune.landscapes.observation import Plan, Sampling
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.bbob import BbobProblem
from paretune.report.switches import reigns

SMALL = {"optimiser": {"surrogate_evaluations": 200}, "static_points": 100, "workers": 1, "evaluations": 80}
OWN = """
def spheres(x):
    with open({log!r}, "a") as log:
        print(*x, file=log)
    if x[0] > 0.9:
        raise ValueError("out of range")
    return sum(x**2), sum((x - 1) ** 2)
"""


def test_observing_changes_no_run_and_counts_within_batches():
    problem = BbobProblem(2, 5)
    optimiser = Optimiser.create({"kind": "surrogate_rvea", "surrogate": "no_structure", "batch": 7})
    plan = Plan(90, (40, 41, 90), True, Sampling(True, False))
    seen = plan.drive(optimiser, Loop(problem, 90), problem.evaluate_batch, seed=5)
    np.testing.assert_array_equal(seen["solutions"], optimiser.run(problem, 90, 5).solutions)
    for mark in (40, 41, 56):
        so_far = seen["history"][seen["history"][:, 0] <= mark, 1:]
        shorter = optimiser.run(problem, mark, 5).objectives
        corners = problem.corners()[0], 100 * shorter.max(axis=0)
        assert performance(so_far, *corners) == performance(shorter, *corners)


def test_a_study_writes_its_tables_samples_and_child_runs():
    keys = SMALL | {"problems": [{"problem": "bbob-biobj-1", "dimension": 3}, "zdt1"], "runs": 2}
    keys |= {
        "surrogates": ["knn", {"kind": "lr_knn", "name": "wide", "neighbours": 40}],
        "checkpoints": [40, 60],
    }
    study = paretune.landscape(**keys, keep_samples=True, out="out")
    features = pd.read_csv("out/features.csv")
    assert list(features) == ["problem", "surrogate", "run", "evaluations", "landscape", *FEATURES]
    assert features["landscape"].value_counts().to_dict() == {"surrogate": 16, "true": 16, "static": 4}
    assert (features["surrogate"].isna() == (features["evaluations"] == 0)).all()
    assert study.performance["evaluations"].tolist() == [40, 60, 80] * 8

    problem = BbobProblem(1, 3)
    points, values, *_ = read_sample(Path("out/samples/bbob-biobj-1-d3_wide_2_60_true.csv"))
    np.testing.assert_array_equal(values, problem.evaluate(points)[0])
    assert len(points) == len(np.unique(points, axis=0))
    row = features.set_index(list(features)[:5]).loc[problem.name, "wide", 2, 60, "true"]
    expected = compute_features(points, values, True, (problem.lower, problem.upper))
    np.testing.assert_allclose(row, list(expected.values()))
    alone = Optimiser.create({"kind": "surrogate_rvea", "surrogate": "knn"} | SMALL["optimiser"])
    front = alone.run(problem, 80, derive_seed(1, problem.name, 1))
    assert tuple(study.performance.iloc[2, 4:]) == performance(front.objectives, *problem.corners())

    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{Path('mlruns/mlflow.db').resolve()}")
    experiment = client.get_run(study.run_id).info.experiment_id
    children = client.search_runs([experiment], f"tags.mlflow.parentRunId = '{study.run_id}'")
    assert len(children) == 4
    child = children[0].info.run_id
    assert sorted(metric.step for metric in client.get_metric_history(child, "true.f_cor")) == [40, 60]
    assert {file.path for file in client.list_artifacts(child)} == {"features.csv", "performance.csv"}

    again = paretune.landscape(**keys, keep_samples=True, out="again")
    assert (again.runs_executed, again.runs_reused) == (0, 8)
    assert Path("again/features.csv").read_bytes() == Path("out/features.csv").read_bytes()


@pytest.mark.reports
def test_switches_are_logged_with_evidence_and_drawn():
    problem = {"problem": "bbob-biobj-28", "dimension": 5}
    study = paretune.landscape(problem, ["adaptive", "knn"], **SMALL, out="out")
    switches = pd.read_csv("out/switches.csv")
    pd.testing.assert_frame_equal(switches, study.switches, check_dtype=False)
    assert switches.iloc[:2, 1:6].to_numpy().tolist() == [
        ["adaptive", 1, 32, name, "rbf"] for name in ("f1", "f2")
    ]
    later = switches[2:]
    assert len(later)
    assert (later.filter(like="accuracy_").idxmax(axis=1) == "accuracy_" + later["in_charge"]).all()
    assert reigns(switches, 80).groupby("objective")["length"].sum().tolist() == [48, 48]
    assert "Switches" in Path("out/report.html").read_text(encoding="utf-8")


def test_an_own_problem_pays_only_its_budget_and_only_once(tmp_path, monkeypatch):
    log = tmp_path / "calls.txt"
    Path("landscape_own.py").write_text(OWN.format(log=str(log)))
    monkeypatch.syspath_prepend(tmp_path)
    problem = {"problem": "landscape_own:spheres", "lower": 0, "upper": 1, "dimension": 3}
    keys = SMALL | {"problems": problem, "surrogates": "idw", "batch": 4}
    study = paretune.landscape(**keys | {"evaluations": 40})
    assert len(np.loadtxt(log)) == 40
    assert set(study.features["landscape"]) == {"surrogate"}
    assert study.performance["hypervolume"].iloc[-1] > 0
    paretune.landscape(**keys | {"evaluations": 48})
    calls = np.loadtxt(log)
    succeeded = calls[calls[:, 0] <= 0.9]  # A new job tries failures again.
    assert len(np.unique(calls, axis=0)) == 48
    assert len(np.unique(succeeded, axis=0)) == len(succeeded) - 1 < 48  # One is repeated as a check.


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"checkpoints": [40, 81]}, "81 is past the budget"),
        ({"checkpoints": 32}, "from 33 to evaluations=80"),
        ({"evaluations": 20}, "33 or more"),
        ({"problems": "dtlz2"}, "exactly two objectives"),
        ({"problems": "bundled"}, "permutation variables"),
        ({"surrogates": ["knn", "knn"]}, "twice"),
        ({"surrogates": ["kn"]}, "Did you mean 'knn'"),
        ({"surrogates": []}, "at least one"),
        ({"static_points": 20}, "static_points=20"),
        ({"optimiser": "moead"}, "surrogate_rvea"),
        ({"optimiser": {"surrogate": "idw"}}, "key 'surrogates'"),
        ({"initial": "absent.csv"}, "absent.csv"),
    ],
)
def test_bad_input_is_refused(keys, message):
    with pytest.raises(paretune.InputError, match=message):
        paretune.landscape(**SMALL | keys)
