import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.gd import GD
from pymoo.indicators.igd import IGD
from scipy import stats

import paretune
from paretune.indicators.indicator import create_indicator
from paretune.jobs.lineup import entrant
from paretune.optimisers.choice import create_optimiser
from paretune.rating.paper_table import Measured, comparisons_table
from paretune.rating.samples import Samples
from paretune.report.box_plots import box_charts
from paretune.report.median_tables import beside_chosen
from paretune.report.references import WORKS, Cited, cite
from tests.jobs.support import SMALL_PLAN

NAMES = [r"\input{x} & 5%", "=1+1", "Črepinšek ą 算 α", "[a] -- b_$", "a long name " * 6, "7"]
PROBLEMS = ["#1", *(f"p{number}" for number in range(2, 43))]


@pytest.fixture(scope="module")
def outside(common_store, tmp_path_factory):
    """Six players on 42 problems. On the first, one has no runs and another has mostly failed."""
    rng = np.random.default_rng(0)
    runs = pd.MultiIndex.from_product([PROBLEMS, NAMES, range(6)], names=["problem", "player", "run"])
    runs = runs.to_frame(index=False).query("not (problem == '#1' and player == '7')")
    gap = runs.player.map(NAMES.index) / 50 + rng.random(len(runs)) / 20
    results = pd.concat(runs.assign(f1=share + gap, f2=1 - share + gap, status="ok") for share in (0, 0.5, 1))
    failed = (results.problem == "#1") & (results.player == "=1+1") & (results.run < 4)
    results.loc[failed.to_numpy(), ["f1", "f2", "status"]] = np.nan, np.nan, "failed"
    keys = {"indicators": ["hypervolume", "igd"], "against": "=1+1", "out": tmp_path_factory.mktemp("paper")}
    return paretune.rank(results=results.drop_duplicates(), store=common_store, **keys)


def test_the_tables_follow_from_the_runs_values(outside):
    runs = outside.indicators.fillna({"igd": np.inf})
    medians = runs.groupby(["problem", "player"]).igd.median().unstack()
    ranks = outside.ranks.query("indicator == 'igd'").set_index("player")
    assert ranks.mean_rank.to_dict() == pytest.approx(medians.dropna().rank(axis=1).mean().to_dict())
    assert ranks.statistic.iloc[0] == pytest.approx(
        stats.friedmanchisquare(*medians.dropna().T.to_numpy())[0]
    )
    assert set(ranks.problems) == {41}

    own = outside.comparisons.query("indicator == 'igd'")
    assert own[own.best].set_index("problem").player.to_dict() == medians.idxmin(axis=1).to_dict()
    printed = pd.read_csv(outside.out / "tables/medians_igd.csv", index_col=0, dtype=str).fillna("")
    assert printed.columns[0] == "'=1+1" and printed.shape == (42 + 3, 6)
    assert printed.loc["#1", ["'=1+1", "7"]].tolist() == ["none", ""]
    for player in set(NAMES) & set(printed):
        signs = printed[player][:-3].str[-1:].tolist()
        assert printed[player][-3:].tolist() == [str(signs.count(sign)) for sign in "+-="]
        assert float(printed[player]["p9"].split()[0]) == pytest.approx(medians[player]["p9"], rel=1e-3)
    best, worst = printed[NAMES[0]][-3:].astype(int), printed["7"][-3:].astype(int)
    assert best["worse (-)"] == worst["better (+)"] == 0 and worst["worse (-)"] == 41


def test_the_methods_of_outside_results_say_only_what_is_known(outside):
    methods = (outside.out / "methods.md").read_text(encoding="utf-8")
    for fact in ("p2 to p42", "6 runs per algorithm", "4 failed", "missing for 1 pair", "the 41 problems"):
        assert fact in methods
    assert not re.search("seed|evaluations|population|variables|NSGA|ZDT|Ishibuchi", methods)
    cited = re.findall(r"\\cite{(.*?)}", (outside.out / "methods.tex").read_text(encoding="utf-8"))
    assert set(",".join(cited).split(",")) == set(
        re.findall(r"@\w+{(\w+),", (outside.out / "references.bib").read_text())
    )


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="needs LaTeX")
def test_the_paper_compiles_and_fits_its_pages(outside):
    shutil.copytree(outside.out, ".", dirs_exist_ok=True)
    everything = Cited(f"All{cite(*WORKS)}.")
    Path("references.bib").write_text(everything.bibtex())
    with Path("methods.tex").open("a", encoding="utf-8") as methods:
        methods.write(everything.latex() + r"\input{tables/table}")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper"]
    for command in (latex, ["bibtex", "paper"], latex):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        assert not done.returncode and not re.search("Overfull|too large|Warning--", done.stdout), done.stdout
    log = Path("paper.log").read_text(errors="replace").replace("\n", "")
    assert all(name in log for name in ("medians_igd.tex", "ranks_igd.pdf", "boxes_2.pdf"))


@pytest.mark.reports
def test_a_sweeps_players_keep_its_name_and_the_methods_state_the_set_up(common_store):
    for number, settings in enumerate(["nsga2, population: 12, de_scale: 0.9", "pymoo, algorithm: spea2"]):
        Path(f"sweep/{number}").mkdir(parents=True)
        Path(f"sweep/{number}/best.yaml").write_text(f"optimiser: {{kind: {settings}}}")
    keys = {"problems": "dtlz2", "evaluations": 120, "runs": 2, "seed": 5, "store": common_store}
    with pytest.raises(paretune.InputError, match="sweep/0"):
        paretune.rank(["sweep/0", "sweep/1"], against="sweep/2", **keys)
    assert not Path("outputs").exists()
    ranked = paretune.rank(["sweep/0", "sweep/1/best.yaml"], indicators="gd", workers=1, **keys)
    assert ranked.finding.startswith("sweep/") and set(ranked.ranks.indicator) == {"hypervolume", "gd"}
    methods = (ranked.out / "methods.md").read_text(encoding="utf-8")
    for fact in (
        "sweep/0 is paretune's NSGA-II [1] with population = 12; sweep/1 is pymoo's SPEA2 [2].",
        "dtlz2 (3 objectives, 10 variables)",
        "2 runs on each problem, with a budget of 120 evaluations",
        "the seed 5",
        "the known Pareto front",
        "a game, which GD decided",
    ):
        assert fact in methods
    assert "Friedman" not in methods and "Holm" not in methods


class Fixed(NSGA2):
    def __init__(self):
        super().__init__(pop_size=14)


class Stubborn(NSGA2):
    def __init__(self, **keywords):
        super().__init__(**keywords | {"pop_size": 14})


@pytest.mark.parametrize(
    ("settings", "population", "changes"),
    [
        ({"kind": Fixed}, 14, {"population": 14}),
        ({"kind": Stubborn, "population": 50}, 14, {"population": 14}),
        ({"kind": NSGA2, "pop_size": 14, "crossover_index": 15}, 14, {"pop_size": 14}),
        ({"kind": "moead", "order_mutation": "insertion", "penalty": 1, "archive_size": 9}, 100, {}),
        ({"kind": "rvea", "alpha": 3, "lenient_until": 0.5, "de_rate": 0.1}, 100, {"alpha": 3}),
        ({"kind": "moea", "real_crossover": "de", "crossover_index": 2}, 100, {"real_crossover": "de"}),
        (
            {"kind": "moea", "survival": "decomposition", "tournament_size": 5},
            100,
            {"survival": "decomposition"},
        ),
    ],
)
def test_a_label_has_the_settings_that_act_and_are_no_defaults(settings, population, changes):
    entered = entrant(create_optimiser(settings, None), [paretune.make_problem("zdt1")])
    assert (entered.population, entered.changes) == (population, changes)


def test_a_tunings_table_tells_training_from_test_problems(jobs):
    keys = {"evaluations": 100, "runs": 2, "tuner": {"kind": "jde", **SMALL_PLAN}, "workers": 1}
    table = pd.read_csv(jobs.tune("zdt1", test_problems="zdt2", **keys).out / "table.csv")
    assert set(zip(table.problem, table["set"], strict=True)) == {("zdt1", "training"), ("zdt2", "test")}


def test_igd_and_gd_equal_pymoos():
    front, reference = np.random.default_rng(0).random((2, 30, 3))
    for name, theirs in (("igd", IGD), ("gd", GD)):
        assert create_indicator(name).measure(front, reference, None) == pytest.approx(
            theirs(reference)(front)
        )


@pytest.mark.parametrize(
    "values",
    [[0, 0], [1e-9, 1e3], [-1e100, 1e100], [0.87654321, 0.87654322], [1, 1 + 1e-15], [np.nan, np.nan]],
)
def test_any_values_are_drawn_inside_a_box_plot(values):
    samples = Samples({"a": np.array(values * 3, float), "b": np.array([*values[:1] * 6, values[1], np.nan])})
    measured = Measured(create_indicator("igd"), dict.fromkeys("pqrst", samples), {}, {})
    (chart,) = box_charts(measured, ["a", "b", "absent"])
    boxes = [text.get_window_extent() for text in chart.figure.texts]
    assert all(0 <= box.x0 < box.x1 <= chart.figure.bbox.x1 for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


@pytest.mark.parametrize(("runs", "marked"), [(3, False), (4, True)])
def test_a_table_shows_the_differences_that_it_marks_or_says_that_it_can_mark_none(runs, marked):
    values = {"a": 1330.9738 + np.arange(runs) / 1e6, "b": 1330.969 + np.arange(runs) / 1e6}
    measured = Measured(create_indicator("hypervolume"), {"p": Samples(values, True, True, False)}, {}, {})
    table = beside_chosen(measured, comparisons_table([measured], "a"), "a", ["a", "b"])
    assert table.frame().a[0].startswith("1.330974e+3" if marked else "1.331e+3")
    assert ("too few runs" in table.caption) != marked
