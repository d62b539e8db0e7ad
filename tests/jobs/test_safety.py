"""Stored runs, kills, failures, clusters and audits, with real processes."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

import paretune
from paretune.external.child import end_process_tree
from paretune.problems.ordering import bundled
from paretune.runs.store import RunStore
from paretune.tracking.process import tracking_process
from paretune.tracking.ui import answers
from tests.jobs.support import SMALL_PLAN, client_of, dask_worker, result_tables, start, summary_of, wait_for

SYSTEM = next(iter(bundled.FILES))
posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX signals and limits.")

# It holds the fourth run for as long as the file 'hold' exists.
GATED = """
import os, time, numpy as np

def solve(problem, evaluations, seed, rate=0.5):
    with open("calls", "a") as calls:
        calls.write("x")
    while os.path.exists("hold") and os.path.getsize("calls") >= 4:
        time.sleep(0.02)
    return np.random.default_rng(seed).random((5, 2)) + rate
"""


@pytest.fixture(autouse=True)
def no_reports(monkeypatch):
    monkeypatch.setattr("paretune.workspace.output.Output.report", lambda *_: None)


def stored(store):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{store}/runs.db?mode=ro", uri=True)) as database,
    ):
        return database.execute("SELECT COUNT(*) FROM results").fetchone()[0]
    return 0


def statuses(store, name):
    client = client_of(store)
    experiment = client.get_experiment_by_name("paretune").experiment_id
    return [run.info.status for run in client.search_runs([experiment], f"attributes.run_name = '{name}'")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_stored_runs_serve_longer_jobs_and_other_indicators_but_never_an_edited_problem(common_store):
    shutil.copy(bundled.FILES[SYSTEM], "own.txt")

    def counts(**keys):
        job = paretune.solve(
            **{"problems": "own.txt", "evaluations": 300, "runs": 3, "store": common_store} | keys
        )
        return job.runs_executed, job.runs_reused

    assert [counts(), counts(runs=5, indicators="r2"), counts(reuse=False)] == [(3, 0), (2, 3), (3, 0)]
    estimate = paretune.solve("own.txt", 300, 9, dry_run=True, store=common_store, out="dry")
    assert (estimate.runs, estimate.runs_stored, estimate.seconds > 0, Path("dry").exists()) == (
        9,
        5,
        True,
        False,
    )
    shutil.copy(list(bundled.FILES.values())[1], "own.txt")
    assert counts() == (3, 0)


def test_failed_runs_lose_and_are_tried_again_and_edited_code_is_run_again(common_store, module, caplog):
    source = """
        import os, time
        def solve(problem, evaluations, seed):
            if problem != "fine" and not os.path.exists("mended"):
                {"crash": os._exit, "hang": time.sleep, "raise": len}[problem](60)
            return [[1, 2]]
    """
    module("flaky", source)
    keys = {"optimiser": {"kind": "flaky:solve", "timeout": 1}, "runs": 1, "store": common_store}
    problems = ["crash", "hang", "raise", "fine"]
    first = paretune.solve(problems, **keys, out="out")
    assert first.indicators.status.tolist() == ["failed"] * 3 + ["ok"]
    errors = pd.read_csv("out/failures.csv").error
    assert ["status 60" in errors[0], "time limit" in errors[1], "TypeError" in errors[2]] == [True] * 3
    with pytest.raises(paretune.JobError, match=r"(?s)Every run failed.*TypeError"):
        paretune.solve("raise", **keys | {"runs": 10**4}, name="hopeless")
    assert statuses(common_store, "hopeless") == ["FAILED"]
    Path("mended").touch()
    second = paretune.solve(problems, **keys, out="out", reuse=True)
    assert (second.runs_executed, second.runs_reused, Path("out/failures.csv").exists()) == (3, 1, False)
    module("flaky", source + "    EDITED = True")
    assert paretune.solve(problems, **keys, reuse=True).runs_reused == 0


def test_another_jobs_results_are_never_overwritten(common_store):
    keys = {"problems": SYSTEM, "evaluations": 200, "runs": 1, "store": common_store, "out": "out"}
    paretune.solve(**keys)
    before = result_tables("out")
    Path("out/notes.txt").write_text("mine")
    with pytest.raises(paretune.InputError, match="'seed' differs"):
        paretune.solve(**keys, seed=2)
    with pytest.raises(paretune.InputError, match="holds other files"):
        paretune.solve(**keys | {"out": "."})
    paretune.solve(**keys, workers=1)
    assert result_tables("out") == before and Path("out/notes.txt").exists()


def test_results_are_the_same_bytes_on_any_workers_even_if_one_is_killed(common_store, module):
    from distributed import LocalCluster

    module(
        "gated",
        GATED.replace('"calls"', repr(str(Path("calls").resolve()))).replace(
            '"hold"', repr(str(Path("hold").resolve()))
        ),
    )
    keys = {
        "problems": SYSTEM,
        "evaluations": 500,
        "runs": 4,
        "tuner": SMALL_PLAN,
        "reuse": False,
        "store": common_store,
    }
    own = keys | {"optimiser": "gated:solve", "space": {"rate": [0.0, 1.0]}, "problems": "p"}
    expected, expected_own = (result_tables(paretune.tune(**job, workers=1).out) for job in (keys, own))
    assert result_tables(paretune.tune(**keys, workers=2).out) == expected

    Path("calls").unlink()
    Path("hold").touch()
    Path("elsewhere").mkdir()
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        workers = [dask_worker(cluster, "--nthreads=1", cwd="elsewhere") for _ in range(2)]
        try:
            wait_for(lambda: len(cluster.scheduler.workers) == 2)
            executor = {"kind": "dask", "address": cluster.scheduler_address}
            assert result_tables(paretune.tune(**keys, executor=executor).out) == expected

            def kill_one():
                wait_for(lambda: Path("calls").exists() and Path("calls").stat().st_size >= 5)
                workers[0].kill()
                Path("hold").unlink()

            with ThreadPoolExecutor() as side:
                killing = side.submit(kill_one)
                assert result_tables(paretune.tune(**own, executor=executor).out) == expected_own
                killing.result()
        finally:
            for worker in workers:
                end_process_tree(worker.pid)


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_job_is_marked_killed_and_resumes(stop, common_store, module):
    module("gated", GATED)
    Path("hold").touch()
    keys = {"optimiser": "gated:solve", "problems": stop, "runs": 6, "workers": 1, "name": stop, "out": "out"}
    paretune.solve(SYSTEM, 200, 1, store=common_store)
    before = stored(common_store)
    job = start("solve", f"store={common_store}", *(f"{key}={value}" for key, value in keys.items()))
    wait_for(lambda: stored(common_store) == before + 3 and statuses(common_store, stop))
    paretune.solve(SYSTEM, 200, 1, store=common_store)
    assert statuses(common_store, stop) == ["RUNNING"]
    children = psutil.Process(job.pid).children(recursive=True)
    job.send_signal(getattr(signal, stop))
    assert "Traceback" not in job.communicate(timeout=60)[0]  # This waits for its children too.
    assert job.returncode and children
    Path("hold").unlink()
    resumed = paretune.solve(**keys, store=common_store)
    assert (resumed.runs_executed, resumed.runs_reused) == (3, 3)
    assert statuses(common_store, stop) == ["FINISHED", "KILLED"]
    assert result_tables("out") == result_tables(
        paretune.solve(**keys | {"out": "anew"}, reuse=False, store=common_store).out
    )


def test_jobs_that_create_a_store_at_once_all_finish_and_it_can_be_moved_audited_and_pruned(cli):
    Path("in put").mkdir()
    system = shutil.copy(bundled.FILES[SYSTEM], Path("in put/own.txt").resolve())
    jobs = [
        start("solve", f"problems={system}", "runs=2", "evaluations=300", f"seed={n}", f"out=out{n}")
        for n in range(2)
    ]
    assert [job.wait(300) for job in jobs] == [0] * 2, [job.stdout.read() for job in jobs]
    assert statuses("mlruns", "solve") == ["FINISHED"] * 2

    shutil.rmtree("in put")
    shutil.move("mlruns", moved := "moved 100% [é]")
    run_id = summary_of("out0")["run_id"]
    audited = paretune.audit(run_id, store=moved)
    assert (
        audited.verdict,
        audited.details["runs_repeated"],
        audited.details["environment_differences"],
    ) == ("passed", 2, {})
    assert not Path("mlruns").exists()

    with Path(moved, "artifacts", run_id, "artifacts/fronts.csv").open("a") as fronts:
        fronts.write("own,moead,1,0,0,\n")
    status, said = cli("audit", f"run={run_id}", f"store={moved}", "out=audit")
    assert status == 1 and json.loads(Path("audit/audit.json").read_text())["altered_files"] == [
        "fronts.csv"
    ], said

    assert paretune.store(moved, prune=1).overview["count"].sum() == 5
    assert paretune.store(moved, prune=0).overview.empty


def test_an_audit_shows_the_first_difference_of_a_job_that_does_not_repeat(common_store, module):
    module("unseeded", "import os\ndef solve(*_): return [[os.getpid(), 1]]")
    job = paretune.solve("p", optimiser="unseeded:solve", runs=1, store=common_store)
    with pytest.raises(paretune.InputError, match="import 'unseeded:solve'"):
        paretune.audit(job.run_id, store=common_store)
    audited = paretune.audit(job.run_id, trust=True, store=common_store)
    assert audited.details["first_difference"].items() >= {"file": "runs.csv", "line": 2}.items()
    assert client_of(common_store).get_run(job.run_id).data.tags["audit"] == "failed"


def test_a_tracking_server_and_one_that_cannot_be_reached(monkeypatch, common_store):
    from mlflow import MlflowClient

    paretune.solve(SYSTEM, 200, 1, store=common_store)
    shutil.copy(common_store / "mlflow.db", "server.db")  # which saves creating one
    with closing(sqlite3.connect("server.db")) as database, database:
        database.execute("UPDATE experiments SET name = name || '-old'")
    port = free_port()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://ann:hunter2@127.0.0.1:{port}")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    keys = {"problems": SYSTEM, "evaluations": 200, "runs": 2, "out": "out"}
    with pytest.raises(paretune.JobError, match=r"Cannot track to http://\*\*\*@127") as failure:
        paretune.solve(**keys)
    assert "hunter2" not in str(failure.value) and Path("out/fronts.csv").exists()

    options = ["--backend-store-uri=sqlite:///server.db", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    server = subprocess.Popen([sys.executable, "-m", "mlflow", "server", *options], env=environment)
    try:
        wait_for(lambda: answers(port), 240)
        job = paretune.solve(**keys)
        assert (job.runs_reused, Path("mlruns/mlflow.db").exists()) == (2, False)
        assert "fronts.csv" in [
            file.path for file in MlflowClient(f"http://127.0.0.1:{port}").list_artifacts(job.run_id)
        ]
        assert paretune.audit(job.run_id).verdict == "passed"
    finally:
        end_process_tree(server.pid)


@posix_only
def test_a_full_disk_is_explained_and_keeps_what_was_stored():
    script = """
import resource, numpy as np
from pathlib import Path
from paretune.runs.store import Entry, RunStore, pack, serialise
store = RunStore(Path("store"))
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
for number in range(100):
    noise = np.random.default_rng(number).random(2000)
    store.put([Entry(f"{number:02x}", None, pack(serialise({"a": noise})))])
    print(number)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "JobError: Cannot use the run store" in done.stderr and "disk has space" in done.stderr
    with closing(RunStore(Path("store"))) as store:
        assert done.stdout and all(store.get(f"{int(number):02x}") for number in done.stdout.split())


def test_a_store_of_a_later_format_is_refused():
    RunStore(Path("store")).close()
    with closing(sqlite3.connect("store/runs.db")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(paretune.InputError, match="format 3"):
        RunStore(Path("store"))


def test_costly_evaluations_outlive_pruning_and_can_be_exported(common_store, module):
    source = """
        import os
        def beam(x):
            with open("paid", "a") as paid:
                paid.write("x")
            assert os.path.getsize("paid") != 33  # fails once
            return x[0], 1 - x[0] + x[1]
    """
    module("costly", source)
    problem = {"problem": "costly:beam", "lower": 0, "upper": [1, 1], "maximise": [2]}
    keys = {"optimiser": {"kind": "surrogate_rvea", "surrogate": "knn"}, "runs": 1, "store": common_store}
    paretune.solve(problem, 35, **keys, workers=1)
    paretune.store(common_store, prune=0, export="exported")
    paretune.solve(problem, 37, **keys)
    assert len(Path("paid").read_text()) == 37 + 1  # One was repeated as a check.
    table = pd.read_csv(next(Path("exported").glob("beam-*.csv")))
    assert len(table) == 34 and table.f2.tolist() == pytest.approx((1 - table.x1 + table.x2).tolist())


def test_a_landscape_job_repeats_on_a_local_dask_cluster(common_store):
    keys = {"evaluations": 40, "checkpoints": [40], "static_points": 100, "store": common_store}
    job = paretune.landscape("bbob-biobj-1", ["knn"], **keys)
    assert paretune.audit(job.run_id, executor="dask", workers=1, store=common_store).verdict == "passed"


def test_analyses_take_a_run_id_and_repeat_from_their_own_copy(common_store):
    common = {"store": common_store, "workers": 1}
    problems = [f"bbob-biobj-{function}" for function in range(1, 7)]
    study = paretune.landscape(problems, "no_structure", 40, 40, static_points=100, **common)
    for command, keys in ((paretune.analyse, {"epochs": 20}), (paretune.predict, {})):
        by_id = command(study.run_id, "nd_n", **keys, **common)
        assert client_of(common_store).get_run(by_id.run_id).data.tags["input_run"] == study.run_id
        assert result_tables(by_id.out) == result_tables(command(study.out, "nd_n", **keys, **common).out)
        assert paretune.audit(by_id.run_id, **common).verdict == "passed"


def test_no_job_leaves_temporary_files(common_store, monkeypatch):
    (folder := Path("temporary").resolve()).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    paretune.solve(SYSTEM, 200, 2, store=common_store, dry_run=True)
    with pytest.raises(paretune.InputError) as _traceback_that_holds_the_job:
        paretune.solve("no such problem", store=common_store)
    assert not list(folder.iterdir())


@posix_only
def test_a_job_is_tracked_after_the_folder_of_the_first_one_is_gone(monkeypatch, tmp_path):
    tracking_process().end()
    Path("first").mkdir()
    monkeypatch.chdir("first")
    paretune.solve(SYSTEM, 200, 1)
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("first")
    paretune.solve(SYSTEM, 200, 1)
    assert statuses("mlruns", "solve") == ["FINISHED"]
