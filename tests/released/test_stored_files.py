"""What release 0.1.0 stored opens whole. write.py says how the archive was made."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import paretune
from paretune.runs.store import RunStore

BEAM = {"problem": "own:beam", "lower": 0, "upper": [1, 1], "maximise": [2]}
CASE = {"problem": "case", "maximise": [2]}


@pytest.fixture(autouse=True)
def released(monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr("paretune.workspace.output.Output.report", lambda *_: None)
    shutil.unpack_archive(Path(__file__).with_name("0.1.0.tar.xz"), filter="data")
    yield
    sys.modules.pop("own", None)


def test_every_stored_result_is_still_there():
    def results():
        with closing(sqlite3.connect("mlruns/runs.db")) as database:
            return database.execute("SELECT stored, kept_as, result FROM results ORDER BY rowid").fetchall()

    before = results()
    with closing(RunStore(Path("mlruns"))) as store:
        assert all(store.get(key) for key in pd.read_csv("ranked/runs.csv").key)
    assert results() == before and len(before) > 60


def test_costly_evaluations_can_be_exported_and_continued_from():
    paretune.store(export="exported")
    (table,) = Path("exported").glob("beam-*.csv")
    made = pd.read_csv(table)
    assert len(made) == 35 and made.f2.tolist() == pytest.approx((made.x1 - made.x2**2).tolist())
    Path("own.py").write_text("# A comment.\n" + Path("own.py").read_text())
    knn = {"kind": "surrogate_rvea", "surrogate": "knn"}
    paretune.solve(BEAM, 37, 1, optimiser=knn)
    assert len(Path("paid").read_text()) == 1 + 5  # a check, and those after the 32 of the initial design
    later = paretune.solve(BEAM, 1, 1, optimiser=knn | {"initial": str(table)})
    assert later.fronts.f1.min() <= made.f1.min()


def test_a_winner_runs_what_it_was_tuned_with():
    ranked = paretune.rank(["tuned", "default"], CASE, 1, 4)
    assert set(ranked.indicators.status) == {"ok"} and ranked.pairs.iloc[0].tolist()[:2] == [
        "tuned",
        "default",
    ]


def test_a_frame_keeps_its_meaning():
    fronts = pd.read_csv("solved/fronts.csv")
    again = paretune.rank(
        results=pd.concat([fronts, fronts.assign(player="second")]), frame="solved/frame.json"
    )
    pd.testing.assert_frame_equal(
        again.indicators[:2].astype({"run": int}), pd.read_csv("solved/indicators.csv")
    )


def test_a_job_can_be_repeated_into_its_old_folder_and_no_other_job_can():
    with pytest.raises(paretune.InputError, match="'anytime' differs"):
        paretune.solve("zdt1", 300, 2, anytime=True, out="solved")
    assert paretune.solve("zdt1", 300, 2, out="solved").out.name == "solved"


def test_a_jobs_tables_rank_the_same():
    again = paretune.rank(results="ranked/fronts.csv")
    pd.testing.assert_frame_equal(
        pd.read_csv(again.out / "indicators.csv"), pd.read_csv("ranked/indicators.csv")
    )
    assert again.leaderboard.rating.tolist() == pd.read_csv("ranked/leaderboard.csv").rating.tolist()


def test_an_audit_checks_the_files_and_names_the_version():
    audited = paretune.audit("solved")
    assert audited.details["altered_files"] == [] and audited.details["runs_repeated"] == 2
    assert "match their digests, but it was made by paretune 0.1.0" in audited.finding
    assert json.loads(Path("audited/audit.json").read_text()).keys() == audited.details.keys()


def test_an_ask_and_tell_file_goes_on():
    stored = json.loads(Path("search.json").read_text())
    search = paretune.AskTell("search.json", [0, 0], [1, 1], start=4)
    assert search.pending().tolist() == stored["pending"]
    search.tell(points := search.ask(2), points)
    told = search.evaluations()
    assert told[["x1", "x2"]][:6].to_numpy().tolist() == [one["point"] for one in stored["evaluations"]]
    assert len(told) == 8 and np.isnan(told.f1[5])
    assert search.switches().in_charge[0] == "rbf"  # It goes on with the surrogate that it was started with.
