"""An AskTell's corrections, its table, its page and its MLflow run."""

import json
import subprocess
import sys
from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

import paretune
from paretune import AskTell, InputError
from tests.browser import opened
from tests.jobs.support import client_of

SHAPE = {"objectives": ["cost", "lift"], "maximise": ["lift"], "constraints": ["stress"], "start": 40}
WORKER = """
import sys, time, paretune
search = paretune.AskTell("wing.json")
asked = [search.ask(1) for _ in range(8)]
while len(search.pending()) + len(search.evaluations()) < 32:
    time.sleep(0.05)
for point in asked[::-1]:
    search.tell(point, [[point.sum(), float(sys.argv[1]), -1]])
assert not {"mlflow", "matplotlib"} & set(sys.modules)
"""


def start(path="wing.json", **keys):
    return AskTell(path, [0, 0], [1, 1], variables=["span", "chord"], **SHAPE | keys)


def values(points):
    return np.column_stack([points.sum(axis=1), points[:, 0] ** 0.5, points[:, 1] - 0.8])


@pytest.fixture
def search():
    search = start()
    points = search.ask(24)
    search.tell(points[:20], values(points[:20]))
    search.fail(points[20], "the <b>mesh</b> broke")
    return search


def test_four_processes_keep_32_evaluations_out_at_once():
    search = start()
    workers = [subprocess.Popen([sys.executable, "-c", WORKER, str(number)]) for number in range(4)]
    try:
        assert [worker.wait(120) for worker in workers] == [0] * 4
    finally:
        for worker in workers:
            worker.kill()
    table = search.evaluations()
    assert table.lift.value_counts().tolist() == [8] * 4 and not len(search.pending())
    assert (table.cost == table.span + table.chord).all() and not table.duplicated(["span", "chord"]).any()


def test_results_in_any_order_with_cancels_and_corrections_end_as_a_plain_record_would():
    search, rng, out, record = start(start=8), np.random.default_rng(0), [], {}
    for _ in range(3):
        out += list(search.ask(32 - len(out)))
        rng.shuffle(out)
        search.cancel(out.pop())
        for point in [out.pop() for _ in range(6)]:
            search.tell(point, [9, 9, 9])
            record[tuple(point)] = [9, 9, 9]
        for point in rng.permutation(list(record))[:4]:
            record[tuple(point)] = values(point[None])[0].tolist()
            search.tell([float(f"{number:.15g}") for number in point], record[tuple(point)])
    assert search.evaluations().iloc[:, :5].to_numpy().tolist() == [[*x, *f] for x, f in record.items()]
    assert sorted(search.pending().tolist()) == sorted(np.array(out).tolist())


def test_a_rounded_point_is_corrected_as_it_was_asked_and_a_mistyped_one_is_withdrawn():
    search = start()
    (point,) = search.ask(1)
    search.tell([point.round(4), [0.5, 0.5]], [[-7, 1, 0], [-9, 9, 0]])
    search.tell(point, [7, 1, 0])
    search.withdraw(search.evaluations()[1:])
    assert search.front().to_numpy().tolist() == [[*point.round(4), 7, 1, 0, 0]]
    assert [one["values"][0] for one in json.loads(search.path.read_text())["corrected"]] == [-7, -9]
    with pytest.raises(InputError, match="not told"):
        search.withdraw([0.5, 0.5])


def test_its_table_says_what_failed_and_starts_another_search(search):
    table = search.evaluations()
    assert list(table) == ["span", "chord", "cost", "lift", "stress", "violation", "status", "reason"]
    assert table.status[:20].tolist() == ["infeasible" if chord > 0.8 else "ok" for chord in table.chord[:20]]
    assert table.iloc[20, -2:].tolist() == ["failed", "the <b>mesh</b> broke"]
    pd.testing.assert_frame_equal(start("other.json", initial=table).evaluations(), table)


@pytest.mark.reports
def test_its_page_has_the_explorer_and_spoils_no_other_folder(search):
    page = search.report()
    table = pd.read_csv(page.parent / "evaluations/wing.csv", engine="pyarrow").fillna({"reason": ""})
    pd.testing.assert_frame_equal(table.iloc[:, 2:], search.evaluations())
    with opened(page) as shown:
        assert "21 evaluations, of which 1 failed, and waits for 3 more" in shown.inner_text(".finding")
        assert "chord" in shown.inner_text("#design") and "the <b>mesh</b> broke" in shown.inner_text("body")
        assert f"of {len(search.front())} pass the filters" in shown.inner_text("body")
    assert not Path("mlruns").exists()
    with pytest.raises(InputError, match="holds other files"):
        search.report(".")
    with pytest.raises(InputError, match="no evaluations yet"):
        start("empty.json").report()


def test_it_logs_to_mlflow_on_request(search, common_store):
    run_id, client = search.log(common_store, tags={"project": "x"}), client_of(common_store)
    run, table = client.get_run(run_id), search.evaluations()
    assert (run.info.status, run.info.run_name, run.data.tags["project"]) == ("FINISHED", "wing", "x")
    assert run.data.params["objectives"] == "cost, lift"
    counts = {"evaluations": 21, "failed": 1, "pending": 3, "infeasible": (table.stress > 0).sum()}
    assert run.data.metrics.items() >= counts.items()
    assert [one.path for one in client.list_artifacts(run_id, "evaluations")] == ["evaluations/wing.csv"]

    front = search.front()[["cost", "lift"]].to_numpy() * [1, -1]
    reference = front.max(axis=0) + 0.1 * np.ptp(front, axis=0)
    early = table[:5].query("stress <= 0")[["cost", "lift"]].to_numpy() * [1, -1]
    shares = {one.step: one.value for one in client.get_metric_history(run_id, "hypervolume_share")}
    assert shares[5] == pytest.approx(
        moocore.hypervolume(early, reference) / moocore.hypervolume(front, reference)
    )


def two_told(**keys):
    space = {"variables": {"x": [0.0, 1.0], "y": [0.0, 1.0]}, "objectives": ["a", "b"], "constraints": ["c"]}
    study = paretune.AskTell("two.json", **space, **keys)
    study.tell((asked := study.ask(2)).assign(a=[0, 2.0], b=[0, 2.0], c=[5, -1.0]))
    return study, asked


def test_a_correction_may_be_copied_from_a_printed_table_but_not_keep_a_stale_status():
    study, asked = two_told()
    with pytest.raises(paretune.InputError, match="row 1 has the status 'infeasible'"):
        study.tell(study.evaluations().assign(c=-5))
    study.tell(asked[:1].round(6).assign(a=9, b=1, c=-5))
    assert study.evaluations().a.tolist() == [9, 2] and len(study.front()) == 2


def test_repeated_measurements_of_a_noisy_design_add_up():
    study, asked = two_told(noisy=True)
    for _ in range(2):
        study.tell(asked[1:].assign(a=3, b=2, c=-1))
    assert study.evaluations().a.tolist() == [0, 2, 3]
