"""Cases in which a job could name the wrong winner."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import paretune
from paretune.jobs import tuning_subject
from tests.browser import check_page

pytestmark = pytest.mark.usefixtures("faults")
RESULT_TABLES = ("leaderboard.csv", "pairs.csv", "indicators.csv", "wins.csv", "table.csv", "frame.json")


def tables_of(job):
    return {name: (job.out / name).read_text() for name in RESULT_TABLES}


def best_of(job):
    return yaml.safe_load((job.out / "best.yaml").read_text())["optimiser"]


def test_a_dominated_players_wild_run_changes_no_game(jobs):
    shares = [
        jobs.rank(players, results="results/outlier.csv").pairs.iloc[0].tolist()[:3]
        for players in (None, ["A", "B"])
    ]
    assert shares[0] == shares[1] == ["A", "B", pytest.approx(0.85, abs=0.01)]


def test_a_penalty_value_does_not_decide_a_tuning(jobs):
    tuned = jobs.tune("case", runs=10, optimiser="cases:diverging", space={"step": [0.0, 1.0]}, budget=200)
    assert tuned.best["step"] == pytest.approx(0.2, abs=0.05) and tuned.verdict == "better"


def test_runs_far_from_a_known_front_have_no_hypervolume_and_are_still_told_apart(jobs):
    def far(total):
        return lambda problem, evaluations, seed: total * np.eye(3) + seed % 7 / 100

    players = [{"name": str(total), "optimiser": far(total)} for total in (23, 24)]
    ranked = jobs.rank(players, "dtlz1", runs=4, indicators="hypervolume")
    assert ranked.indicators.hypervolume.tolist() == [0] * 8 and ranked.table["median"].tolist() == [0, 0]
    assert ranked.pairs.iloc[0].tolist()[:3] == ["23", "24", 1]
    assert set(ranked.table["mark"]) == {""} and "outside the box" in ranked.finding


def test_nobody_gains_from_infeasible_points_or_a_larger_budget(jobs):
    ranked = jobs.rank(["cases:honest", "cases:careless", "cases:greedy"], "tnk", 200, 8)
    assert set(ranked.pairs.win_share) == {0.5} and "rated alike" in ranked.finding


@pytest.mark.parametrize(
    ("players", "problems"),
    [
        (["cases:narrow", "cases:flaky"], ["case", {"problem": "other", "maximise": [2]}]),
        (["moead", "cases:honest"], ["zdt1", "tnk", "bbob-biobj-1", "mw1"]),
    ],
)
def test_a_jobs_own_tables_rank_the_same_again(jobs, players, problems):
    first = jobs.rank(players, problems, 100, 10, seed=5)
    assert first.indicators.status.nunique() == 2
    assert tables_of(jobs.rank(results=first.out / "fronts.csv")) == tables_of(first)
    assert tables_of(jobs.rank(results=first.out)) == tables_of(first)
    if "case" in problems:  # Without known fronts, the table alone is enough.
        alone = jobs.rank(results=shutil.copy(first.out / "fronts.csv", "copy.csv"))
        assert alone.pairs.equals(first.pairs) and alone.leaderboard.equals(first.leaderboard)


def test_an_edited_jobs_table_keeps_known_fronts_and_finds_the_others_anew(jobs):
    first = jobs.rank(["moead", "cases:honest"], ["zdt1", "tnk"], 100, 4)
    fronts = pd.read_csv(first.out / "fronts.csv")
    better = fronts[fronts.player == "moead"].assign(player="new", f2=fronts.f2 / 2)
    pd.concat([fronts, better]).to_csv(first.out / "fronts.csv", index=False)
    before, after = (
        json.loads((job.out / "frame.json").read_text())["problems"]
        for job in (first, jobs.rank(results=first.out))
    )
    assert after["zdt1"] == before["zdt1"] and after["tnk"]["near"][1] < before["tnk"]["near"][1]


def test_the_table_has_exact_hypervolumes_in_twelve_objectives_or_marks_estimates(jobs):
    keys = {"results": "results/twelve_objectives.csv", "table": {"reference_point": list(range(3, 26, 2))}}
    row = jobs.rank(**keys).table.iloc[0]
    assert (row["median"], row.estimated) == (pytest.approx(2378715340059.02, rel=1e-12), False)
    front = pd.read_csv(keys["results"])
    padded = pd.concat([front, front.assign(f1=front.f1 + 1e-9, f2=front.f2 - 1e-9)])
    row = jobs.rank(**keys | {"results": padded}).table.iloc[0]
    assert (row["median"], row.estimated) == (pytest.approx(2378715340059.02, rel=0.02), True)


@pytest.mark.reports
def test_a_figure_that_would_mean_nothing_gives_way_to_its_cause(common_store):
    ranked = paretune.rank(
        results="results/outlier.csv", table={"reference_point": [0, 0]}, store=common_store
    )
    assert ranked.table["median"].isna().all() and set(ranked.table["mark"]) == {""}
    assert "table.reference_point" in check_page(ranked.out / "report.html")
    solved = paretune.solve(["tnk", "zdt1", "bbob-biobj-1"], 200, 1, store=common_store)
    assert solved.indicators[["igd_plus", "hypervolume"]].notna().to_numpy().tolist() == [
        [0, 0],
        [1, 1],
        [0, 1],
    ]
    assert "compare it with itself" in check_page(solved.out / "report.html")


def test_a_reference_front_from_a_file_scales_and_scores(jobs):
    Path("front.csv").write_text("f1;f2\n0;2\n2;0\n")
    solved = jobs.solve("p", runs=1, optimiser=lambda *_: [[1, 1]], reference_front="front.csv")
    assert solved.indicators.loc[0, ["igd_plus", "hypervolume"]].tolist() == pytest.approx([0.5, 0.6**2])
    beyond = jobs.solve("p", runs=1, optimiser=lambda *_: [[-1, -1]], reference_front={"p": "front.csv"})
    assert "beats the whole reference front" in beyond.finding


def test_surrogates_are_compared_under_one_infill(jobs):
    keys = {
        "problems": "bbob-biobj-1",
        "evaluations": 36,
        "checkpoints": 36,
        "static": False,
        "true_landscape": False,
    }
    mixed, alone = (
        jobs.landscape(surrogates=["adaptive", "knn"], **keys),
        jobs.landscape(surrogates="adaptive", **keys),
    )
    named = jobs.landscape(surrogates="adaptive", optimiser={"infill": "better_half"}, **keys)
    assert "infill better_half" in mixed.finding and "infill gain" in alone.finding
    assert mixed.features[:1].equals(named.features) and not alone.features.equals(named.features)


@pytest.mark.reports
def test_a_search_that_reaches_the_top_of_a_logarithmic_range_ends_with_its_report(common_store):
    space = {"population": {"type": "integer", "range": [10, 11]}}
    space |= {"crossover_index": {"type": "real", "range": [2, 100], "log": True, "digits": 0}}
    tuned = paretune.tune("zdt1", 30, 2, optimiser="nsga2", space=space, budget=64, store=common_store)
    assert tuned.history.crossover_index.max() == 100 and tuned.finding in check_page(
        tuned.out / "report.html"
    )


@pytest.mark.extras_fail
@pytest.mark.reports
def test_a_failing_extra_costs_only_itself(common_store, monkeypatch, caplog):
    monkeypatch.setattr("paretune.jobs.tune.importance_table", lambda _: 1 / 0)
    monkeypatch.setattr("paretune.report.fronts.attainment_surfaces", lambda *_: 1 / 0)
    tuned = paretune.tune(
        "case", runs=2, optimiser="cases:narrow", space={"a": [0.0, 1.0]}, budget=20, store=common_store
    )
    assert best_of(tuned) and "importance.csv could not be made" in caplog.text
    assert "A figure is missing" in (tuned.out / "report.html").read_text()
    assert (tuned.out / "figures/ratings.png").exists()


@pytest.mark.parametrize("tuner", ["jde", "race", "optuna", "random"])
def test_the_default_is_returned_where_nothing_is_better(jobs, tuner):
    space = {"a": [0.0, 1.0], "b": [0.0, 1.0]}
    tuned = jobs.tune("case", runs=6, optimiser="cases:narrow", space=space, budget=40, tuner=tuner)
    assert tuned.best == {"a": 0.5, "b": 0.5} and best_of(tuned).items() >= tuned.best.items()
    assert "Nothing better than the default" in tuned.finding and tuned.verdict == "unclear"
    assert pd.read_csv(tuned.out / "finalists.csv").player[0] == "default"
    assert tuned.runs_executed <= 40 + 6


def test_a_lucky_finalist_that_is_shown_to_be_worse_is_not_returned(jobs, monkeypatch):
    monkeypatch.setattr(tuning_subject, "_chosen", lambda _: "repetition 1")
    tuned = jobs.tune("case", runs=6, optimiser="cases:narrow", space={"a": [0.6, 1.0]}, budget=20)
    assert (tuned.verdict, tuned.best, best_of(tuned)["a"]) == ("worse", {"a": 0.5}, 0.5)


def test_a_small_logarithmic_range_keeps_its_digits(jobs):
    keys = {"runs": 4, "optimiser": "cases:tolerant", "budget": 60}
    assert 3e-7 < jobs.tune("case", **keys, space="small_log.txt").best["tolerance"] < 3e-6
    assert jobs.tune("case", **keys, space="exponents.yaml").history.tolerance.nunique() > 20
    Path("four.txt").write_text(Path("small_log.txt").read_text() + "[global]\ndigits = 4")
    with pytest.raises(paretune.InputError, match="need more than digits=4"):
        jobs.tune("case", **keys, space="four.txt")


def test_a_parameter_that_is_named_like_a_secret_reaches_later_jobs(jobs):
    space = {"sort_key": ["cost", "crowding", "age"]}
    tuned = jobs.tune("case", runs=4, optimiser="cases:sorting", space=space, budget=40)
    assert best_of(tuned)["sort_key"] == "crowding"
    assert jobs.rank([tuned.out, "default"], "case", runs=4).pairs.win_share[0] > 0.8


def test_a_usual_space_has_only_parameters_that_act(cli, common_store):
    keys = ["problems=zdt1", "evaluations=40", "runs=1", "budget=20", "out=out", f"store={common_store}"]
    assert cli("tune", "optimiser=pymoo", "optimiser.algorithm=gde3", *keys)[0] == 0
    assert set(pd.read_csv("out/importance.csv").parameter) == {"population", "CR", "variant"}


def test_files_of_one_name_in_two_folders_are_two_problems(jobs):
    for folder in ("train", "test"):
        Path(folder).mkdir()
        Path(folder, "inst00.dat").write_text(folder)
    keys = {"runs": 1, "optimiser": "cases:narrow", "space": {"a": [0.0, 1.0]}, "budget": 20}
    tuned = jobs.tune("train", test_problems="test", **keys)
    assert set(pd.read_csv(tuned.out / "indicators.csv").problem) == {"train/inst00", "test/inst00"}
    with pytest.raises(paretune.InputError, match="must be unseen"):
        jobs.tune("train", test_problems="train/inst00.dat", **keys)
