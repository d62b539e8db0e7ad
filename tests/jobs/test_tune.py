import json
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import paretune
from paretune.problems.catalogue import SETS
from paretune.tuning.problem_sets import by_size, problem_sets, size_finding
from tests.browser import check_page
from tests.jobs.support import SMALL_PLAN, SOLVER, children_of, client_of

FIRST, SECOND, THIRD = SETS["bundled"][:3]


@pytest.fixture(scope="module")
def tuned(common_store, tmp_path_factory):
    return paretune.tune(
        [FIRST, SECOND],
        test_problems=THIRD,
        evaluations=1500,
        runs=8,
        tuner=SMALL_PLAN | {"population": 6, "generations": 2},
        optimiser={"mutation": 0.1, "population": 500},
        tags={"project": "wing"},
        store=common_store,
        out=tmp_path_factory.mktemp("tuned"),
    )


def test_the_winner_beats_a_poor_default_on_seeds_that_did_not_choose_it(tuned):
    assert tuned.verdict == "better" and "on the test problems" in tuned.finding
    assert yaml.safe_load((tuned.out / "best.yaml").read_text())["optimiser"].items() >= tuned.best.items()
    assert len(tuned.history) == 2 * 6 * 3
    labels = (
        pd.read_csv(tuned.out / "runs.csv").run.str.extract(r"(?P<role>\w+).* seed (?P<seed>\d+)").dropna()
    )
    assert len(labels) == tuned.runs_executed + tuned.runs_reused == 72 + 3 * 8 * 2 + 2 * 8 * 3
    assert (labels[labels.role != "default"].groupby("seed").role.nunique() == 1).all()


def test_mlflow_has_the_job_its_repetitions_its_players_and_its_files(tuned, common_store):
    client = client_of(common_store)
    run = client.get_run(tuned.run_id)
    assert (run.info.status, run.data.tags["project"], run.data.params["tuner.population"]) == (
        "FINISHED",
        "wing",
        "6",
    )
    assert run.data.metrics["win_share_vs_default"] == tuned.pairs.win_share[0]
    assert {file.path for file in client.list_artifacts(tuned.run_id)} == {
        path.name for path in tuned.out.iterdir()
    }
    children = {child.info.run_name: child for child in children_of(common_store, tuned.run_id)}
    assert {child.info.status for child in children.values()} == {"FINISHED"}
    assert [
        point.step for point in client.get_metric_history(children["search 2"].info.run_id, "panel_share")
    ] == [0, 1, 2]
    assert children["default"].data.params["optimiser.population"] == "500"
    assert children["tuned"].data.metrics["igd_plus"] < children["default"].data.metrics["igd_plus"]


def test_the_report_leads_with_the_finding(tuned):
    assert tuned.finding in check_page(tuned.out / "report.html")


def test_a_finished_job_plays_by_its_run_id_in_its_own_frame(tuned, common_store):
    ranked = paretune.rank([tuned.run_id, "default"], FIRST, 1500, 6, frame=tuned.run_id, store=common_store)
    assert ranked.leaderboard.player.tolist() == [tuned.run_id[:8], "default"]
    (default,) = (
        child for child in children_of(common_store, ranked.run_id) if child.info.run_name == "default"
    )
    assert default.data.params["optimiser.population"] == "500"
    frames = [json.loads((job.out / "frame.json").read_text())["problems"][FIRST] for job in (tuned, ranked)]
    assert frames[0] == frames[1]
    assert paretune.audit(ranked.run_id, store=common_store).verdict == "passed"


@pytest.mark.reports
def test_a_program_is_tuned_from_an_irace_file_and_its_failures_lose(common_store, cli):
    Path("my instances [1]").mkdir()
    Path("my instances [1]/é.dat").write_text("1")
    Path("solver.py").write_text(SOLVER + "\nif options['--mode'] == 'bad': sys.exit('no such mode')")
    Path("parameters.txt").write_text('quality "--quality " r (0, 1)\nmode "--mode " c (good, bad)')
    command = (
        f"{shlex.quote(sys.executable)} -S {Path('solver.py').resolve()} {{problem}} {{seed}} {{parameters}}"
    )
    status, said = cli(
        *(
            "tune",
            "optimiser=command",
            f"optimiser.command={command}",
            "space.file=parameters.txt",
            "budget=40",
        ),
        *("problems=my instances [1]", "tuner.population=8", "runs=5", "out=out", f"store={common_store}"),
    )
    assert status == 0, said
    best = yaml.safe_load(Path("out/best.yaml").read_text())["optimiser"]
    assert best["mode"] == "good" and best["quality"] == pytest.approx(0.7, abs=0.15)
    assert "midpoints and first levels for quality, mode" in Path("out/report.html").read_text()
    assert pd.read_csv("out/failures.csv").error.str.contains("no such mode").all()

    audit = (
        "audit",
        f"run={json.loads(Path('out/summary.json').read_text())['run_id']}",
        f"store={common_store}",
    )
    Path("solver.py").write_text("open('ran', 'w')")
    status, said = cli(*audit)
    assert status == 2 and "trust=true" in said
    assert cli(*audit, "trust=true")[0] == 0
    assert not Path("ran").exists()


def test_a_time_limit_closes_with_the_best_so_far_and_still_audits(common_store):
    keys = {"evaluations": 700, "runs": 4, "tuner": SMALL_PLAN | {"repetitions": 1}, "store": common_store}
    short = paretune.tune(FIRST, **keys, budget=14)
    tuned = paretune.tune(FIRST, **keys, budget=10**6, time_limit=1e-6)  # Stored runs take no time.
    assert "time limit ended the search after 20 of" in tuned.finding and tuned.best == short.best
    assert (
        paretune.audit(tuned.run_id, sample=5, store=common_store).details.items()
        >= {"verdict": "passed", "runs_repeated": 5}.items()
    )


@pytest.mark.reports
def test_set_size_makes_both_rankings_and_rates_winners_on_unseen_problems(common_store):
    study = paretune.set_size([FIRST, SECOND], 800, 5, tuner=SMALL_PLAN, store=common_store)
    assert study.sets.runs_spent.tolist() == [2 * 8 + 15, 2 * (2 * 8 + 15)]
    assert study.sets.unseen_share.isna().tolist() == [False, True]
    board = study.leaderboard
    assert board.dropna(subset="set").groupby("set").size().to_dict() == {"1": 2, "2": 2}
    assert set(board[board.problem == SECOND].player) == {"set 1", "set 2", "default"}
    roles = sorted(child.data.tags["role"] for child in children_of(common_store, study.run_id))
    assert roles == ["ranking"] * 4 + ["set"] * 2
    assert study.finding in check_page(study.out / "report.html")


def test_sets_come_from_orders_or_by_name():
    sets = problem_sets(list("abcd"), 5, None, 1)
    assert list(sets.values())[:4] == [list("abcd"[:size]) for size in (1, 2, 3, 4)]
    assert len(set(map(frozenset, sets.values()))) == len(sets) > 6
    assert problem_sets(list("abc"), 1, {"x": "a", "y": ["b", "c"]}, 1) == {"x": ["a"], "y": ["b", "c"]}


@pytest.mark.parametrize(
    ("shares", "error", "sentence"),
    [
        ([0.3, 0.5, 0.49], 0.01, "stop helping from a set of 2 on"),
        ([0.5, 0.3, 0.5], 0.01, "stop helping from a set of 3 on"),
        ([0.2, 0.3, 0.4], 0.01, "still helped"),
        ([0.5, 0.5, 0.5], 0.1, "can't tell"),
    ],
)
def test_the_sentence_about_size_needs_evidence(shares, error, sentence):
    sets = pd.DataFrame({"size": [1, 2, 3, 4], "share_vs_largest": [*shares, 0.5], "error_vs_largest": error})
    assert sentence in size_finding(by_size(sets), too_few_runs=False)
