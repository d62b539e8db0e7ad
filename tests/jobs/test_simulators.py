"""What a user of a slow simulator gets from a job. The simulator's own log is the truth."""

import json
import os
import signal
import uuid
from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

import paretune
from paretune import InputError, JobError
from paretune.io.evaluation_table import evaluations_table
from paretune.io.evaluations import read_evaluations
from paretune.io.tables import write_table
from tests.jobs.support import client_of, result_tables, summary_of

# Call number n does what the file 'script.json' says under n.
OWN = """
import json, os, sqlite3, time
import numpy as np
import paretune

def tank(radius, metal):
    with open("calls", "a") as calls:
        print(repr(radius), metal, file=calls)
    deed = json.load(open("script.json")).get(str(len(open("calls").readlines())))
    if deed == "raise":
        raise ValueError("no mesh, at all")
    if isinstance(deed, int):  # a signal, once the job has taken in the earlier calls
        store, name = open("place").read().splitlines()
        query = f"SELECT count(*) FROM results WHERE kept_as LIKE '{name}-%'"
        while sqlite3.connect(store).execute(query).fetchone()[0] < len(open("calls").readlines()) - 1:
            time.sleep(0.02)
        os.kill(os.getppid(), deed)
    if deed not in (None, "nan"):
        time.sleep(60)
    return radius * len(metal), radius**2, float("nan") if deed else radius - 4

class Draws(paretune.Search):
    def __init__(self, problem, seed):
        self.problem, self.rng = problem, np.random.default_rng(seed)

    def ask(self, left):
        if json.load(open("script.json")).get("left") == left and not os.path.exists("raised"):
            open("raised", "w").close()
            raise ArithmeticError("singular")
        return self.rng.uniform(self.problem.lower, self.problem.upper, (min(4, left), 2))

    def tell(self, evaluation):
        pass

class Blind(paretune.Optimiser):
    saves_evaluations = True

    def new_search(self, problem, evaluations, seed):
        return Draws(problem, seed)
"""
TANK = {
    "problem": "own:tank",
    "variables": {"radius": [1.0, 5.0], "metal": ["iron", "steel"]},
    "objectives": ["cost", "volume"],
    "maximise": ["volume"],
    "constraints": ["stress"],
}


def script(**deeds):
    Path("script.json").write_text(json.dumps({key.lstrip("_"): deed for key, deed in deeds.items()}))


def calls():
    return [(float(line.split()[0]), line.split()[1]) for line in Path("calls").read_text().splitlines()]


def designs(table):
    return list(zip(table.radius, table.metal, strict=True))


def read(path):
    return pd.read_csv(path, engine="pyarrow", dtype={"reason": str}).replace(
        {"": np.nan}
    )  # to the last digit


def best_of(table):
    feasible = table[table.stress <= 0]
    return feasible[moocore.is_nondominated(feasible[["cost", "volume"]], maximise=[False, True])]


@pytest.fixture
def solve(jobs, module, common_store):
    module("own", OWN)
    script()
    name = uuid.uuid4().hex[:8]  # Tests share a store, whose evaluations go by the problem's name.
    Path("place").write_text(f"{common_store / 'runs.db'}\n{name}")
    options = {"problem_options": {"name": name}, "workers": 1}

    def run(evaluations=12, **keys):
        return jobs.solve(TANK, evaluations, **options | {"optimiser": "own:Blind", "out": "out"} | keys)

    run.table = lambda kind, out="out": read(f"{out}/{kind}/{name}.csv")
    return run


def test_every_evaluation_is_listed_counted_and_can_start_another_search(solve, caplog):
    script(_2="raise", _7="nan")
    caplog.set_level("INFO", "paretune.runs.true_evaluations")
    solved = solve()
    assert caplog.messages[0] == "True evaluations: up to 12, of which none is stored yet."
    table = solve.table("evaluations")
    assert designs(table) == calls() and table.evaluation.tolist() == list(range(1, 13))
    assert table.reason.dropna().to_dict() == {1: "ValueError: no mesh, at all", 6: "It gave stress=nan."}
    good = table.drop([1, 6])
    assert (good.volume == good.radius**2).all() and (good.stress == good.radius - 4).all()
    assert good.status.tolist() == ["infeasible" if radius > 4 else "ok" for radius in good.radius]
    assert set(table.status) == {"ok", "infeasible", "failed"}
    assert (summary_of("out")["evaluations_failed"], solved.runs_executed) == (2, 1)

    (file,) = Path("out/evaluations").iterdir()
    more = solve(2, optimiser={"kind": "surrogate_rvea", "initial": str(file)}, out="more")
    (longer,) = more.evaluations.values()
    assert longer.run.tolist() == [0] * 12 + [1] * 2 and designs(longer)[12:] == calls()[-2:]
    pd.testing.assert_frame_equal(solve.table("evaluations", "more")[:12].assign(run=1), table)
    assert summary_of("more")["evaluations_failed"] == 0


def test_a_dry_run_spends_nothing_and_knows_what_is_free(solve):
    def counts(*arguments, **keys):
        estimate = solve(*arguments, dry_run=True, **keys)
        return estimate.runs, estimate.true_evaluations, estimate.true_evaluations_stored

    assert [counts(), counts(runs=3)] == [(1, 12, 0), (3, 36, 0)] and not Path("calls").exists()
    script(_2="raise")
    solve(6)
    assert [counts(), counts(runs=3), counts(6, reuse=True)] == [(1, 12, 6), (3, 36, 6), (1, 6, 6)]
    assert [counts(seed=2), counts(reuse=False)] == [(1, 12, 0)] * 2
    assert "6 are stored and so free. To check the store, 1 will" in solve(dry_run=True).finding
    assert len(calls()) == 6
    solve(out="longer")
    assert len(calls()) == 6 + 1 + 6


def test_other_commands_count_their_true_evaluations(jobs, module):
    module("own", "def bowl(x):\n    open('calls', 'w')\n    return x[0], x[1]")
    bowl = {"problem": "own:bowl", "lower": [0, 0], "upper": 1}
    keys = {"evaluations": 40, "dry_run": True, "workers": 1}
    players = [{"kind": "surrogate_rvea", "surrogate": one, "name": one} for one in ("knn", "idw")]
    assert jobs.rank(players, ["zdt1", bowl], runs=3, **keys).true_evaluations == 2 * 3 * 40
    study = jobs.landscape(bowl, ["knn"], static=True, static_points=100, checkpoints=40, **keys)
    assert study.true_evaluations == 40 + 100
    space = {"batch": [1, 4]}
    tuning = jobs.tune(bowl, optimiser="surrogate_rvea", space=space, tuner="random", budget=400, **keys)
    assert tuning.true_evaluations == tuning.runs * 40 > 0
    assert not Path("calls").exists()


@pytest.fixture
def ctrl_c():
    """A process that was started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(os.name != "posix", reason="It needs POSIX signals.")
@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize(
    ("deeds", "error", "cause", "status"),
    [
        pytest.param({"_7": signal.SIGINT}, KeyboardInterrupt, "Ctrl-C", "KILLED", marks=pytest.mark.reports),
        ({"_7": signal.SIGTERM}, SystemExit, "a signal", "KILLED"),
        ({"left": 4}, JobError, "an error", "FAILED"),
    ],
    ids=["SIGINT", "SIGTERM", "error"],
)
def test_a_stopped_job_leaves_its_results_and_goes_on(solve, common_store, deeds, error, cause, status):
    script(_2="raise", **deeds)
    with pytest.raises(error, match="singular" if error is JobError else None):
        solve(name=cause)
    made, spent = calls()[: 8 if error is JobError else 6], len(calls())
    table, summary = solve.table("evaluations"), summary_of("out")
    assert designs(table) == made
    assert sorted(designs(solve.table("designs"))) == sorted(designs(best_of(table)))
    assert (
        summary["stopped"] and cause in summary["finding"] and f"{len(made)} of its 12" in summary["finding"]
    )
    assert set(read("out/fronts.csv").status) == {"stopped"}
    if error is KeyboardInterrupt:
        assert all(text in Path("out/report.html").read_text() for text in ("(stopped)", "Choosing a design"))
    client = client_of(common_store)
    (run,) = client.search_runs(
        [client.get_experiment_by_name("paretune").experiment_id], f"attributes.run_name = '{cause}'"
    )
    assert run.info.status == status and "designs" in [
        one.path for one in client.list_artifacts(run.info.run_id)
    ]
    with pytest.raises(InputError, match="was stopped"):
        paretune.audit("out", store=common_store)
    with pytest.raises(InputError, match="has not finished"):
        paretune.rank(results="out", store=common_store)

    solved = solve(name=cause)
    assert (solved.runs_executed, solved.runs_reused) == (1, 0)
    assert len(calls()) - spent == 12 - len(made) + 1  # One is repeated as a check.
    assert designs(solve.table("evaluations")) == made + calls()[spent + 1 :]
    assert "stopped" not in summary_of("out") and summary_of("out")["evaluations_failed"] == 1
    assert Path("out/report.html").exists() == (error is KeyboardInterrupt)


def test_a_time_limit_loses_nothing_of_an_earlier_attempt_or_a_finished_job(solve):
    script(left=4)
    with pytest.raises(JobError, match="singular"):
        solve()
    earlier = result_tables("out/evaluations")
    script(_9="hang")  # the check, so that the run never gets as far as before
    with pytest.raises(JobError, match="time_limit"):
        solve(time_limit=1e-6)
    assert "at its time_limit after 8 of" in summary_of("out")["finding"]
    assert result_tables("out/evaluations") == earlier
    script()
    solve()
    finished = result_tables("out")
    with pytest.raises(JobError, match="time_limit"):
        solve(time_limit=1e-6)
    assert result_tables("out") == finished and "stopped" not in summary_of("out")


def test_a_failed_run_keeps_its_designs_and_a_stored_run_its_evaluations(solve):
    script(left=4, _10="raise")
    solved = solve(runs=2)
    table = solve.table("evaluations")
    assert table.groupby("run").size().tolist() == [8, 12] and designs(table) == calls()
    assert solved.indicators.status.tolist() == ["failed", "ok"] and "run 1 on" in solved.finding
    assert sorted(designs(solve.table("designs").query("run == 1"))) == sorted(designs(best_of(table[:8])))
    again = solve(runs=2, reuse="unchecked")
    assert (again.runs_reused, len(calls()), summary_of("out")["evaluations_failed"]) == (1, 24, 1)
    pd.testing.assert_frame_equal(
        solve.table("evaluations")[12:].reset_index(drop=True), table[8:].reset_index(drop=True)
    )


def test_a_simulator_is_given_up_only_if_it_never_works_and_an_outage_is_not_stored(solve):
    script(**{f"_{call}": "raise" for call in range(1, 78) if call != 33})
    with pytest.raises(JobError, match="no mesh"):
        solve(48)
    assert solve.table("evaluations").status.tolist() == ["failed"] * 32
    solve(48)
    assert (
        designs(solve.table("evaluations")) == calls()[32:] and summary_of("out")["evaluations_failed"] == 44
    )


def test_values_that_are_not_finite_count_as_failures_with_any_optimiser(solve):
    script(_3="nan", _4="nan", _9="raise")
    solved = solve(optimiser={"kind": "nsga2", "population": 4}, runs=1)
    assert summary_of("out")["evaluations_failed"] == 3 and not solved.evaluations
    assert "2 gave values that are not finite" in read("out/failures.csv").error[0]


@pytest.mark.skipif(os.name != "posix", reason="It needs a shell.")
def test_a_batch_of_a_program_runs_at_once_and_a_timeout_is_a_reason(jobs):
    """Each evaluation waits until all three have begun."""
    Path("meet.sh").write_text(
        "echo $1 >> begun\nuntil [ $(wc -l < begun) -ge 3 ]; do sleep 0.05; done\n"
        "[ $1 = $(tail -1 begun) ] && exec sleep 60\necho $1 1"
    )
    problem = {"program": "sh meet.sh {x}", "lower": [0], "upper": [1], "timeout": 4}
    optimiser = {"kind": "surrogate_rvea", "start": 3, "batch": 3}
    (table,) = jobs.solve(problem, 3, optimiser=optimiser, workers=3).evaluations.values()
    assert sorted(table.reason) == ["", "", "It was ended at its time limit of 4 s."]


@pytest.mark.parametrize("names", [("cost", "mass", "stress"), ("Status", "reason", "violation")])
def test_a_table_reads_back_whatever_its_names_and_types(names):
    variables = {
        "evaluation": {"type": "real", "range": [1e-9, 1], "log": True},
        "ribs": {"type": "integer", "range": [-3, 3], "size": 2},
        "metal": ["iron", "st, eel", "007"],
        "coated": {"type": "binary"},
    }
    problem, rng = paretune.Problem("p", variables, names[:2], [2], names[2:]), np.random.default_rng(0)
    X = problem.variables.snapped(rng.uniform(problem.lower, problem.upper, (30, 5)))
    F, G = rng.normal(size=(30, 2)), rng.normal(size=(30, 1))
    F[::10] = G[::10] = np.nan
    given = paretune.Evaluation.of(X, F, G, ['a "quote"; a, comma', "", "#3 broke"])
    write_table(evaluations_table(problem, given, {"evaluation": range(30)}, cells=True), Path("table.csv"))
    for ours, back in zip(given, read_evaluations(Path("table.csv"), problem, None, None), strict=True):
        np.testing.assert_array_equal(ours, back)
