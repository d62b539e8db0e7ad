import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from paretune import AskTell, InputError

FILE = Path("state.json")
QUICK = {"dimension": 3, "surrogate": "adaptive", "start": 10, "surrogate_evaluations": 320}


def start(path=FILE, **settings):
    return AskTell(path, -2, 2, **QUICK | settings)


def spheres(points):
    return np.column_stack([(points**2).sum(axis=1), ((points - 1) ** 2).sum(axis=1)])


def test_reopening_changes_nothing_and_the_search_converges():
    kept = start("kept.json")
    start(maximise=[2])
    for _ in range(6):
        points, again = kept.ask(10), AskTell(FILE).ask(10)
        np.testing.assert_array_equal(points, again)
        kept.tell(points, spheres(points))
        AskTell(FILE).tell(again, spheres(again) * [1, -1])
    front = AskTell(FILE).front()
    assert list(front) == ["x1", "x2", "x3", "f1", "f2", "violation"]
    np.testing.assert_array_equal(front["f2"], -kept.front()["f2"])
    assert len(front) > 15
    assert np.median(np.sqrt(front["f1"]) + np.sqrt(-front["f2"])) < 1.02 * np.sqrt(3)
    assert kept.switches().iloc[0].tolist()[:3] == [10, "f1", "rbf"]


def test_answers_may_be_late_rounded_failed_repeated_or_unasked():
    search = start()
    first, second = search.ask(6), search.ask(4)
    assert (np.sort((np.vstack([first, second]) + 2) // 0.4, axis=0) == np.arange(10)[:, None]).all()
    search.tell(second.round(3), spheres(second))
    search.tell(second.round(3), spheres(second))
    search.tell(first[0], [np.nan, -9])
    search.tell([[0, 0, 0], [1, 1, 1]], [[0, 3], [-5, -5]], violations=[0, 2])
    np.testing.assert_array_equal(search.pending(), first[1:])
    assert search.evaluations()["f2"].isna().tolist() == [False] * 4 + [True, False, False]
    assert search.front()["f1"].min() == 0
    everything = np.vstack([first, second, search.ask(30), search.ask()])
    assert len(np.unique(everything, axis=0)) == 41


def test_callers_at_once_lose_nothing():
    start(start=40)

    def work(_):
        search = AskTell(FILE)
        points = search.ask(2)
        search.tell(points, spheres(points))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    assert len(start(start=40).evaluations().drop_duplicates()) == 16


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: AskTell("new.json"), "or the bounds"),
        (lambda: start("new.json", surrogate=Ridge()), "module:object"),
        (lambda: start("new.json", bach=3), "Did you mean 'batch'"),
        (lambda: start("new.json", seed=-1), "seed"),
        (lambda: start("state.json/inside.json"), "Cannot write"),
        (lambda: start(seed=9), "started with seed=1"),
        (lambda: AskTell(FILE, upper=3), "started with upper"),
        (lambda: start().ask(0), "1 to 10,000"),
        (lambda: start().tell([0, 0], [1, 1]), "rows of 3"),
        (lambda: start().tell([0, 0, 0], ["a", 1]), "rows of 2"),
        (lambda: start().tell([[0, 0, 0], [1, 1, 1]], [1, 1]), "2 points"),
        (lambda: start().tell([[0, 0, 0], [0, np.nan, 0]], [[1, 1]] * 2), "point 2: variable 2"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, message):
    start().ask(2)
    before = FILE.read_bytes()
    with pytest.raises(InputError, match=message):
        call()
    assert FILE.read_bytes() == before
    assert not Path("new.json").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 3, "more": 1}, "Upgrade"), ({"pending": [[0]]}, "wrong length"), ({"seed": "x"}, "seed")],
)
def test_a_damaged_or_newer_file_is_refused(change, message):
    start()
    FILE.write_text(json.dumps(json.loads(FILE.read_text()) | change))
    with pytest.raises(InputError, match=message):
        AskTell(FILE)


def test_the_file_alone_imports_no_code():
    start(surrogate="sklearn.linear_model:Ridge")
    with pytest.raises(InputError, match="Repeat surrogate="):
        AskTell(FILE)
    assert AskTell(FILE, surrogate="sklearn.linear_model:Ridge").ask().shape == (1, 3)


def test_tables_are_told_by_their_names_and_their_index():
    search = start(start=4)
    points = search.ask(3)
    table = pd.DataFrame(np.hstack([points, spheres(points)]), columns=["x1", "x2", "x3", "f1", "f2"]).assign(
        id="a"
    )
    table.loc[2, "f1"] = None
    search.tell(table[["x3", "id", "x1", "x2"]], table[["f2", "f1"]][::-1])
    told = search.evaluations()
    np.testing.assert_array_equal(told.iloc[:2, :5], table.iloc[:2, :5])
    assert told.f2.isna().tolist() == [False, False, True] and not len(search.pending())
    search.tell(table)
    assert search.evaluations().equals(told)
    with pytest.raises(InputError, match="columns x1, x2, x3"):
        search.tell(table.rename(columns={"x1": "span"}), spheres(points))


def test_a_correction_replaces_the_typo_and_loses_nothing():
    search = start()
    search.tell([[0, 0, 0], [1, 1, 1]], [[-30, -3], [3, 0]])
    search.tell([0, 0, 0], [0, 3])
    assert sorted(search.front()[["f1", "f2"]].to_numpy().tolist()) == [[0, 3], [3, 0]]
    assert json.loads(FILE.read_text())["corrected"][0]["values"] == [-30, -3]


def test_initial_evaluations_are_told_once_and_by_name():
    Path("made.csv").write_text("id;mass;c;b;a;cost\nA;3;0;0,5;1;7\nB;;1;1;1;\n")
    keys = {"initial": "made.csv", "objectives": ["cost", "mass"]}
    with pytest.raises(InputError, match="which variable is which"):
        start(**keys)
    search = start(**keys, variables=["a", "b", "c"])
    assert search.front().to_dict("records") == [
        {"a": 1, "b": 0.5, "c": 0, "cost": 7, "mass": 3, "violation": 0}
    ]
    search.tell({"c": 0, "a": 1, "b": 0.5}, {"mass": 4, "cost": 7})
    assert start(**keys).evaluations().mass.fillna(0).tolist() == [4, 0]
