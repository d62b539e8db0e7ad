from pathlib import Path

import pandas as pd
import pytest

import paretune
from tests.browser import check_page
from tests.landscapes.made_up import made_up_tables, write_study

QUICK = {"resamples": 5, "trees": 40, "max_features": 2}


@pytest.mark.reports
def test_a_logged_model_predicts_a_new_problem():
    import mlflow

    study = write_study("study", *made_up_tables(55, {"knn": (512,), "idwr": (512,)}))
    result = paretune.predict(study, out="out", workers=1, **QUICK)
    models = pd.read_csv("out/models.csv").set_index(["sample", "pool"])
    best = models.loc["512", "both"]
    assert best["features"].split()[0] == "true_nd_n"
    assert best["unseen_r2"] > 0.7 > 0.1 > models.at[("512", "surrogate"), "unseen_r2"]
    text = check_page("out/report.html")
    assert "new base function" in result.finding and "is 0 on 55 of 55 problems" in text

    mlflow.set_tracking_uri(f"sqlite:///{Path('mlruns/mlflow.db').resolve().as_posix()}")
    try:
        model = mlflow.pyfunc.load_model(best["model_uri"])
        run = mlflow.get_run(model.metadata.run_id)
    finally:
        mlflow.set_tracking_uri(None)
    assert model.metadata.get_input_schema().input_names() == best["features"].split()
    new = pd.DataFrame({"true_nd_n": [0.2, 0.8], best["features"].split()[1]: 0.5})
    assert model.predict(new) == pytest.approx([0.2, 0.8], abs=0.15)
    assert run.data.tags["mlflow.parentRunId"] == result.run_id
    assert run.data.metrics["unseen_r2"] == pytest.approx(best["unseen_r2"])
    assert run.data.metrics["importance.true_nd_n"] > 0.5

    again = paretune.predict(study, workers=2, executor="dask", reuse=False, log_models=False, **QUICK)
    assert again.models.drop(columns="model_uri").equals(result.models.drop(columns="model_uri"))


def test_a_small_study_gets_a_reason_and_no_number():
    result = paretune.predict(write_study("study", *made_up_tables(4)), out="out")
    assert (
        result.finding
        == "No model could be built. Take knn: it has 4 problems, and a model takes 10 to 5000."
    )
    assert pd.read_csv("out/models.csv").empty and len(result.skipped) == 3
