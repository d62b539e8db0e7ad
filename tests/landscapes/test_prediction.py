from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretune.landscapes.cases import Case, base_functions, cases_of
from paretune.landscapes.prediction import Protocol, count_tasks, score_cases
from paretune.landscapes.resampling import elimination_steps, random_split, score_splits
from paretune.landscapes.study import Study
from paretune.runs.executors.local import LocalPool
from paretune.runs.progress import Progress
from paretune.runs.runner import Runner
from paretune.runs.store import RunStore
from tests.landscapes.made_up import made_up_tables

PROBLEMS = [f"bbob-biobj-{number}" for number in range(1, 56)]
QUICK = Protocol(resamples=30, trees=80, keep=5, seed=0)


@pytest.fixture
def runner():
    runner = Runner(RunStore(Path("store")), lambda: LocalPool(1), 1, Progress("test", 0), reuse=True)
    yield runner
    runner.close()


def case(table, target, problems=PROBLEMS):
    return Case(
        "knn", "256", "both", pd.DataFrame(table, problems).add_prefix("x"), pd.Series(target, problems), []
    )


def median_scores(cases, runner):
    return pd.DataFrame([model.scores for model in score_cases(cases, QUICK, runner)]).median()


def test_on_noise_only_the_papers_protocol_sees_something(runner):
    rng = np.random.default_rng(0)
    scores = median_scores([case(rng.random((55, 56)), rng.random(55)) for _ in range(10)], runner)
    assert scores["r2_median"] < 0 and scores["r2_mean"] < 0 and scores["unseen_r2"] < 0
    assert -0.1 < scores["baseline_r2"] < 0.05 and -0.1 < scores["unseen_baseline_r2"] < 0.05
    assert scores["paper_r2_median"] > 0.1


def test_a_planted_signal_is_found(runner):
    table = np.random.default_rng(1).random((55, 56))
    cases = [case(table, 2 * table[:, 17] + table[:, 40])]
    (model,) = score_cases(cases, QUICK, runner)
    assert list(model.importances)[:2] == ["x17", "x40"] and len(model.importances) == 5
    assert model.scores["r2_median"] > 0.5 and model.scores["unseen_r2"] > 0.5
    assert runner.executed == count_tasks(cases, QUICK)


def test_features_that_only_name_the_base_functions_fail_on_a_new_one(runner):
    rng, cases = np.random.default_rng(2), []
    pairs = np.array([[min(bases), max(bases)] for bases in map(base_functions, PROBLEMS)])
    for _ in range(8):
        cases.append(case(np.hstack(rng.random((22, 3))[pairs.T]), rng.random(22)[pairs].sum(axis=1)))
    scores = median_scores(cases, runner)
    assert scores["r2_median"] > scores["unseen_r2"] + 0.2


def test_unknown_problems_have_no_unseen_score(runner):
    table = np.random.default_rng(3).random((12, 3))
    (model,) = score_cases([case(table, table[:, 0], [*PROBLEMS[:11], "wing"])], QUICK, runner)
    assert np.isnan(model.scores["unseen_r2"]) and len(model.importances) == 3


def test_held_out_targets_never_reach_the_choice_of_features():
    rng = np.random.default_rng(4)
    table, target, split = rng.random((55, 20)), rng.random(55), random_split(55, seed=1)
    changed = np.where(split.held_out, 9 * table[:, 3], target)
    before, after = (score_splits(table, each, [split], 5, 40) for each in (target, changed))
    assert split.held_out.sum() == 11
    assert np.array_equal(before["importances"], after["importances"])
    assert after["errors"] > before["errors"]


def test_elimination_steps():
    assert elimination_steps(56, 5) == [56, 28, 14, 10, 7, 5]
    assert elimination_steps(3, 5) == [3]
    assert elimination_steps(4, 1) == [4, 3, 2, 1]


def test_cases_and_what_is_skipped():
    features, performance = made_up_tables(20)
    features.loc[1, "f_cor"], features.loc[2, "dist_f_max"] = np.nan, 1e40
    cases, skipped = cases_of(Study.of(features, performance))
    by_label = {each.label: each for each in cases}
    assert len(cases) == 7 + 4
    assert by_label["knn, 256, both"].dropped == ["true_f_cor", "surrogate_dist_f_max"]
    assert by_label["knn, 512, both"].table.shape == (20, 14)
    final = performance.query("surrogate == 'knn' and evaluations == 512").set_index("problem")["hypervolume"]
    assert by_label["knn, static, true"].target.equals(final)
    assert skipped.values.tolist() == [
        ["idwr", "all", "all", "Its final hypervolume is 0 on 20 of 20 problems."]
    ]
