"""Named variables of every type, from the function that gets them to the designs that come back."""

import dataclasses
import itertools
import sys
from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

import paretune
from paretune import AskTell, InputError, Optimiser, make_problem
from paretune.optimisers.pymoo import ALGORITHMS
from tests.problems import designs
from tests.problems.designs import KNAPSACK, PUMP, ROUTE

PROBLEMS = {"pump": PUMP, "knapsack": KNAPSACK, "route": ROUTE}


def own_values(name, row):
    """What the function gives for a row of a table, by name."""
    problem = PROBLEMS[name]
    arguments = {}
    for variable, keys in problem["variables"].items():
        cell = row[variable].split() if isinstance(row[variable], str) and "size" in keys else row[variable]
        arguments[variable] = (
            np.array(cell, int) if "size" in keys else bool(cell) if keys["type"] == "binary" else cell
        )
    values = getattr(designs, name)(**arguments)
    names = problem["objectives"] + problem.get("constraints", [])
    return values if isinstance(values, dict) else dict(zip(names, values, strict=True))


def exact_front(name):
    if name == "route":
        values = np.array(
            [designs.route(np.array([0, *rest])) for rest in itertools.permutations(range(1, 7))]
        )
    else:
        values = np.array([designs.knapsack(np.array(bits)) for bits in itertools.product((0, 1), repeat=12)])
        values = values[values[:, 2] <= 0, :2] * [-1, 1]
    return np.unique(moocore.filter_dominated(values.round(9)), axis=0)


@pytest.mark.parametrize("optimiser", ["moead", "nsga2"])
def test_designs_hold_the_functions_own_values(jobs, optimiser):
    solved = jobs.solve(
        list(PROBLEMS.values()), 300, 2, optimiser={"kind": optimiser, "population": 20}, out="out"
    )
    for name, problem in PROBLEMS.items():
        written = pd.read_csv(f"out/designs/{name}.csv", float_precision="round_trip")
        assert list(written) == [
            "run",
            *problem["variables"],
            *problem["objectives"],
            *problem.get("constraints", []),
        ]
        assert len(written) == (solved.fronts.problem == name).sum() and set(written.run) == {1, 2}
        for row in written.to_dict("records") + solved.designs[name].to_dict("records"):
            assert own_values(name, row).items() <= row.items()
            assert all(row[constraint] <= 0 for constraint in problem.get("constraints", []))


def test_they_are_tuned_on(jobs):
    tuned = jobs.tune(
        list(PROBLEMS.values()), 200, 3, tuner={"population": 4, "generations": 1, "repetitions": 1}
    )
    assert len(tuned.history) == 8 and set(pd.read_csv(tuned.out / "indicators.csv").status) == {"ok"}


@pytest.mark.parametrize("name", ["knapsack", "route"])
@pytest.mark.parametrize("optimiser", [{"kind": "moead", "normalise": True}, {"kind": "nsga2"}])
def test_nearly_the_whole_exact_front_is_found(name, optimiser):
    found = Optimiser.create(optimiser | {"population": 40}).run(make_problem(PROBLEMS[name]), 2000, 1)
    exact = exact_front(name)
    assert paretune.measure(found.objectives, exact)["igd_plus"] < 0.01


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "surrogate_rvea"])
@pytest.mark.parametrize("name", PROBLEMS)
def test_an_optimiser_gives_valid_designs_or_refuses_before_any_work(algorithm, name):
    problem = make_problem(PROBLEMS[name])
    optimiser = Optimiser.create(
        {"kind": algorithm, "start": 42}
        if algorithm == "surrogate_rvea"
        else {"kind": "pymoo", "algorithm": algorithm, "population": 12}
    )
    if (algorithm, name) in {
        ("surrogate_rvea", "route"),
        ("gde3", "route"),
        ("pymoo_moead", "pump"),
        ("pymoo_moead", "knapsack"),
    }:
        with pytest.raises(InputError, match=name):
            optimiser.check(problem, 48)
        return
    front = optimiser.run(problem, 48, 1)
    again = problem.evaluate_batch(front.solutions)
    assert (
        len(again.X)
        and np.array_equal(again.X, front.solutions)
        and np.array_equal(again.F, front.objectives)
    )


def test_a_vectorised_function_and_a_program_give_what_a_plain_function_does():
    def plain(count, shape):
        return count * 2.0, count + (shape == "round")

    def columns(count, shape):
        return {"f2": count + (shape == "round"), "f1": count * 2.0}

    Path("model.py").write_text("import sys; n, s = sys.argv[1:]; print(int(n) * 2, int(n) + (s == 'round'))")
    variables = {"count": [1, 9], "shape": ["flat top", "round"]}
    program = {"program": f"'{sys.executable}' model.py {{count}} {{shape}}"}
    for given in (plain, {"problem": columns, "vectorised": True}, program):
        values = make_problem(given, variables=variables).evaluate([[3.4, 0], [12, 1]])[0]
        assert values.tolist() == [[6, 3], [18, 10]]


def test_a_pymoo_problem_with_mixed_variables_gets_them_by_name():
    from pymoo.core.problem import ElementwiseProblem
    from pymoo.core.variable import Binary, Choice, Integer, Real

    class Mixed(ElementwiseProblem):
        def __init__(self):
            named = {
                "b": Binary(),
                "c": Choice(options=["x", "yy"]),
                "i": Integer(bounds=(0, 5)),
                "r": Real(bounds=(0, 1)),
            }
            super().__init__(vars=named, n_obj=2)

        def _evaluate(self, x, out, *_, **__):
            out["F"] = [x["i"] + x["r"], len(x["c"]) + 10 * x["b"]]

    problem = make_problem(Mixed)
    assert problem.variables.names == list("bcir")
    assert problem.evaluate([[1, 1, 2.2, 0.5]])[0].tolist() == [[2.5, 12]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"variables": {"stages": [1, 8]}}, "speed"),
        ({"variables": {"a": {"type": "real", "range": [0, 1], "log": True}}}, "above 0"),
        ({"variables": {"a": {"type": "permutation"}}}, "size"),
        ({"maximise": ["heat"]}, "by their names"),
        ({"objectives": ["cost", "speed"], "maximise": []}, "two columns named 'speed'"),
        ({"lower": 0}, "takes no 'lower'"),
    ],
)
def test_a_wrong_description_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        make_problem(PUMP | change)


def told(search, count):
    asked = search.ask(count)
    return asked.join(pd.DataFrame([designs.pump(**row) for row in asked.to_dict("records")]))


SHAPE = {key: value for key, value in PUMP.items() if key != "problem"} | {
    "start": 8,
    "surrogate_evaluations": 64,
}


def test_ask_and_tell_go_by_names_and_through_a_file_of_evaluations():
    search = AskTell("pump.json", **SHAPE)
    for _ in range(3):
        search.tell(told(search, 8).iloc[::-1, ::-1])
    table = AskTell("pump.json", **SHAPE).evaluations()
    assert len(table) == 24 and search.pending().empty and (table.noise > 0).any()
    assert all(own_values("pump", row).items() <= row.items() for row in table.to_dict("records"))
    feasible = table[table.noise <= 0]
    best = feasible[moocore.is_nondominated(feasible[["cost", "head"]].to_numpy(), maximise=[False, True])]
    assert sorted(search.front().index) == sorted(best.index)

    table.drop(columns="violation").to_csv("made.csv", sep=";", decimal=",", index=False)
    pd.testing.assert_frame_equal(AskTell("again.json", **SHAPE, initial="made.csv").evaluations(), table)
    with pytest.raises(InputError, match="started with variables"):
        AskTell("pump.json", variables=PUMP["variables"] | {"stages": [1, 9]})
    with pytest.raises(InputError, match="alloy cannot be 'tin'"):
        search.tell(table.assign(alloy="tin"))
    with pytest.raises(InputError, match="or noise"):
        search.tell(table.drop(columns=["noise", "violation"]))


def test_cancelled_points_are_neither_pending_nor_asked_again():
    search = AskTell("pump.json", **SHAPE)
    asked = search.ask(3)
    search.cancel(asked[:2])
    pd.testing.assert_frame_equal(search.pending(), asked[2:].reset_index(drop=True))
    with pytest.raises(InputError, match="not pending"):
        search.cancel(asked)
    search.cancel()
    assert search.pending().empty and not set(search.ask(3).speed) & set(asked.speed)


def test_what_a_table_says_of_failures_and_feasibility_is_heeded():
    Path("made.csv").write_text("x1,f1,f2,status\n.1,0,0,failed\n.2,1,1,Infeasible\n.3,2,2,ok\n")
    assert AskTell("a.json", [0], [1], initial="made.csv").front().f1.tolist() == [2]
    table = pd.DataFrame({"x1": [0.1, 0.2], "f1": [0, 1], "f2": [0, 1], "g1": [5, -1]})
    with pytest.raises(InputError, match="'g1' may say which points are feasible"):
        AskTell("b.json", [0], [1], initial=table)
    assert AskTell("c.json", [0], [1], constraints=1, initial=table).front().f1.tolist() == [1]


def test_costly_evaluations_are_exported_by_name_and_can_be_started_from():
    search = {"kind": "surrogate_rvea", "surrogate": "knn", "start": 8, "surrogate_evaluations": 64}
    first = paretune.solve(PUMP, 12, 1, optimiser=search, workers=1)
    paretune.store(export="exported")
    (file,) = Path("exported").iterdir()
    rows = pd.read_csv(file, float_precision="round_trip").to_dict("records")
    assert len(rows) == 12 and all(own_values("pump", row).items() <= row.items() for row in rows)
    later = Optimiser.create(search | {"initial": file}).run(make_problem(PUMP), 1, 1)
    assert later.objectives[:, 0].min() <= first.fronts.f1.min()


def test_names_and_indices_decide_and_not_positions():
    @dataclasses.dataclass
    class Values:
        f2: float
        f1: float

    def as_table(x):
        return pd.DataFrame({"f2": -x, "f1": x}).sort_values("f2")

    for given in (lambda x: Values(-x, x), {"problem": as_table, "vectorised": True}):
        assert make_problem(given, variables={"x": [0, 9]}).evaluate([[1], [2]])[0].tolist() == [
            [1, -1],
            [2, -2],
        ]
    search = AskTell("a.json", variables={"x": [0, 99]})
    asked = search.ask(2)
    search.tell(asked, [pd.Series({"f2": -x, "f1": x}) for x in asked.x])
    assert search.evaluations().f1.tolist() == asked.x.tolist()

    reference = pd.DataFrame({"cost": [0, 1], "gain": [0, 100]})
    front = reference + np.array([0.05, -3])
    values = paretune.measure(front[["gain", "cost"]], reference, maximise=["gain"])
    assert values == paretune.measure(front.to_numpy(), reference.to_numpy(), maximise=[2])
    with pytest.raises(InputError, match="has the columns"):
        paretune.measure(front.add_prefix("my_"), reference)


def test_a_level_that_a_table_has_changed_is_found_or_refused():
    search = AskTell("a.json", variables={"id": ["007", "01", "1"], "on": ["true", "false"]})
    search.tell(pd.DataFrame({"id": [7, "1"], "on": False, "f1": 0, "f2": 0}))
    assert search.evaluations()[["id", "on"]].to_numpy().tolist() == [["007", "false"], ["1", "false"]]
    with pytest.raises(InputError, match="just one of"):
        search.tell(pd.DataFrame({"id": [1], "on": True, "f1": 0, "f2": 0}))


def test_a_pending_point_is_answered_on_its_own_scale():
    search = AskTell("a.json", variables={"rate": {"type": "real", "range": [1e-8, 1], "log": True}})
    least = search.ask(8).rate.min()
    search.tell({"rate": 1.5 * least, "f1": 0, "f2": 0})
    assert len(search.pending()) == 8
    search.tell({"rate": 1.001 * least, "f1": 0, "f2": 0})
    assert len(search.pending()) == 7
