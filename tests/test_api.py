"""The Python API as editors, type checkers and plug-ins meet it."""

import doctest
import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

import paretune
from paretune.installation.package import COMMANDS, PACKAGE

ROOT = Path(__file__).resolve().parents[1]
WITH_EXAMPLES = [
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
    for file in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in file.read_text(encoding="utf-8")
]
PARTS = """
import numpy as np
import paretune


class Draws(paretune.Search):
    def __init__(self, problem, power, seed):
        self.problem, self.power, self.rng = problem, power, np.random.default_rng(seed)

    def ask(self, left):
        return self.rng.random((min(left, 10), len(self.problem.lower))) ** self.power

    def tell(self, evaluation):
        pass


class Skewed(paretune.Optimiser):
    default_space = {"power": [1.0, 30.0]}
    power: float = 1.0

    def new_search(self, problem, evaluations, seed):
        return Draws(problem, self.power, seed)


class OneRound(paretune.Tuner):
    most: int = 100

    def search(self, search):
        candidates = search.enter_random(min(self.most, search.affordable()))
        yield search.once_everywhere(candidates)
        search.lead(candidates[search.tournament("all", candidates).argmax()])


class Size(paretune.Indicator):
    maximise: bool = True

    def measure(self, front, reference, far):
        return len(front)


class Mean(paretune.Model):
    def fit(self, points, values):
        self.mean = values.mean(axis=0)

    def predict(self, points):
        return np.tile(self.mean, (len(points), 1))


class Constant(paretune.Surrogate):
    def model(self, seed):
        return Mean()
"""


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_in_docstrings_hold(name, jobs, common_store):
    Path("mlruns").symlink_to(common_store)
    module, runner = importlib.import_module(name), doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(module, extraglobs={"__name__": "__main__"}):
        runner.run(example)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize("name", [command.replace("-", "_") for command in COMMANDS])
def test_a_command_describes_each_argument(name):
    function = getattr(paretune, name)
    for argument in inspect.signature(function).parameters.values():
        assert argument.annotation is not argument.empty
        assert re.search(rf"^    {argument.name}: \S", function.__doc__, re.MULTILINE)


def test_mypy_finds_wrong_names_keys_and_types_and_nothing_else():
    script = """
import numpy as np
import paretune

tuned: paretune.Tuned = paretune.tune("zdt1", 500, optimiser=paretune.Moead(population=20), tuner="race")
paretune.rank(["default", tuned.optimiser], [paretune.make_problem("zdt1"), {"problem": "dtlz2"}]).pairs
paretune.solve(lambda x: (x[0], -x[0]), problem_options={"lower": [0], "upper": [1]}).designs["a"]
value: float = paretune.measure(np.eye(2), [[0, 1], [1, 0]])["hypervolume"]
paretune.tunne("zdt1")  # wrong
paretune.tune("zdt1", budgett=10)  # wrong
paretune.tune("zdt1", evaluations="many")  # wrong
paretune.Moead(populaton=20)  # wrong
paretune.Moead(scalarising="chebyshev")  # wrong
paretune.audit()  # wrong
tuned.winner  # wrong
"""
    Path("script.py").write_text(script)
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file",
        ROOT / "pyproject.toml",
        "--cache-dir",
        ROOT / ".mypy_cache",
    ]
    said = subprocess.run([*command, "script.py"], capture_output=True, text=True).stdout
    wrong = {number for number, line in enumerate(script.splitlines(), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"script.py:(\d+): error", said))) == wrong, said


def test_own_parts_work_as_objects_and_by_name_and_an_edit_changes_their_key(jobs, module):
    module("parts", PARTS)
    sys.path.insert(0, str(Path.cwd()))
    parts, small = (
        importlib.import_module("parts"),
        {"problems": "zdt1", "evaluations": 50, "runs": 5, "budget": 40},
    )
    given = jobs.tune(
        **small, optimiser=parts.Skewed(), tuner=parts.OneRound(most=9), indicators=["igd+", parts.Size()]
    )
    named = {"optimiser": "parts:Skewed", "tuner": {"kind": "parts:OneRound", "most": 9}}
    again = jobs.tune(**small, **named, indicators=["igd+", "parts:Size"], reuse=True)
    pd.testing.assert_frame_equal(given.history, again.history)
    assert len(given.history) == 9 and given.best["power"] > 1 and again.runs_reused > 9
    assert jobs.audit(given.out, trust=True).verdict == "passed"

    study = {
        "problems": "zdt1",
        "evaluations": 34,
        "static": False,
        "optimiser": {"surrogate_evaluations": 64},
    }
    assert set(jobs.landscape(**study, surrogates=[parts.Constant()]).performance.surrogate) == {"Constant"}

    module("parts", PARTS.replace("** self.power", "** self.power / 2"))
    assert jobs.tune(**small, **named, reuse=True).runs_reused == 0


def test_a_package_from_outside_adds_an_optimiser_and_a_tuner(common_store, monkeypatch):
    Path("plug_in").mkdir()
    Path("plug_in/extra_parts.py").write_text(PARTS)
    Path("plug_in/pyproject.toml").write_text(
        '[project]\nname = "extra-parts"\nversion = "1"\n'
        '[project.entry-points."paretune.optimisers"]\nskewed = "extra_parts:Skewed"\n'
        '[project.entry-points."paretune.tuners"]\none_round = "extra_parts:OneRound"\n'
    )
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd="plug_in", check=True)
    site = Path("site-packages").resolve()
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--target",
        site,
        *Path("plug_in/dist").iterdir(),
    ]
    subprocess.run(install, check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    keys = (
        "optimiser=skewed tuner=one_round tuner.most=6 problems=zdt1 evaluations=50 runs=5 budget=40 out=out"
    )
    subprocess.run(
        [sys.executable, "-m", "paretune", "tune", *keys.split(), f"store={common_store}"], check=True
    )
    assert len(pd.read_csv("out/history.csv")) == 6 and "kind: skewed" in Path("out/best.yaml").read_text()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"optimiser": type("Idle", (paretune.Optimiser,), {"__annotations__": {"a": int}, "a": 0})},
            "must define new_search",
        ),
        ({"tuner": "collections:Counter"}, "subclass of paretune.Tuner"),
        ({"budgett": 3}, "Did you mean 'budget'"),
    ],
)
def test_a_wrong_part_or_key_is_refused_before_any_work(keys, message):
    with pytest.raises(paretune.InputError, match=message):
        paretune.tune("zdt1", space={"a": [0, 1]}, **keys)
    assert not list(Path().iterdir())


def test_arrays_give_what_moocore_and_rank_give(jobs):
    rng = np.random.default_rng(0)
    fronts = {
        player: {name: [rng.random((8, 2)) + np.array([gap, -gap]) for _ in range(6)] for name in "pq"}
        for player, gap in {"a": 0, "b": 0.1, "c": 0.4}.items()
    }
    corners, front = [[0, 1], [1, 0]], fronts["a"]["p"][0]
    values = paretune.measure(front * 7 + 3, np.multiply(corners, 7) + 3)
    assert values["hypervolume"] == pytest.approx(moocore.hypervolume(front, [1.1, 1.1]))
    assert values["igd_plus"] == pytest.approx(moocore.igd_plus(front, corners))
    standings = paretune.tournament(fronts, maximise=[2])
    assert not list(Path().iterdir())

    rows = [
        (name, player, run, *point)
        for player, own in fronts.items()
        for name, runs in own.items()
        for run, points in enumerate(runs)
        for point in points
    ]
    table = pd.DataFrame(rows, columns=["problem", "player", "run", "f1", "f2"])
    ranked = jobs.rank(results=table, problem_options={"maximise": [2]})
    pd.testing.assert_frame_equal(standings.pairs, ranked.pairs)
    assert standings.between("a", "c").verdict == "better"
    with pytest.raises(paretune.InputError, match="needs rows of 2"):
        paretune.tournament({"a": [front], "b": [np.ones((2, 3))]})


def test_an_indicator_cannot_spoil_the_front_for_the_others():
    class Careless(paretune.Indicator):
        def measure(self, front, reference, far):
            front -= 1
            return 0

    assert paretune.measure([[0, 2], [2, 0]], np.eye(2), indicators=[Careless, "igd+"])["igd_plus"] == 1


def test_usual_mistakes_in_own_parts_are_explained(jobs):
    class Silent(paretune.Tuner):
        def search(self, search):
            yield search.once_everywhere(search.enter_random(1))

    class Bare(paretune.Problem):
        def values(self, X):
            return X

    with pytest.raises(paretune.JobError, match=r"must call search\.lead"):
        jobs.tune("zdt1", 100, 2, tuner=Silent)
    with pytest.raises(paretune.JobError, match=r"must give Evaluation\.of"):
        jobs.solve(Bare("bare", {"a": [0, 1], "b": [0, 1]}), 100, 1)


def test_an_indicator_that_fails_only_in_the_table_for_papers_is_named(jobs):
    def broken(front, reference):
        return 1 / 0

    with pytest.raises(paretune.JobError, match="The indicator broken failed"):
        jobs.solve("zdt1", 100, 1, table={"indicator": broken})
