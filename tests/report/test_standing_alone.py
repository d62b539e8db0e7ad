from pathlib import Path

import pandas as pd
import pytest

from paretune.installation.package import choices
from paretune.jobs.analyse import AnalyseConfig
from paretune.jobs.config import checked, compose
from paretune.jobs.rank import RankConfig
from paretune.jobs.tuning_setup import TuneConfig
from paretune.jobs.what_was_run import what_was_run
from paretune.landscapes.feature_names import FEATURES
from paretune.optimisers.optimiser import Optimiser
from paretune.report.glossary import terms_in
from paretune.report.page import ROWS_SHOWN, Chart, Report, Section, Table, write_report
from paretune.report.style import new_figure
from paretune.workspace.plain import plain
from tests.browser import opened


def setup_of(cls, resolved=(), **keys):
    config = checked(cls, compose(cls, keys))
    return what_was_run(config, plain({"command": "job"} | vars(config) | dict(resolved)), [], [])


def test_the_setup_has_what_matters_and_no_more():
    optimiser = Optimiser.create({"kind": "nsga2", "crossover": 0.5})
    setup = setup_of(
        TuneConfig, {"optimiser": optimiser}, budget=70, seed=9, problem_options={"dimension": 4}
    )
    assert setup["Optimiser"] == "nsga2 with crossover=0.5, population=100"
    assert [setup[label] for label in ("Tuner", "Tuning budget, in runs", "Seed")] == ["jde", "70", "9"]
    assert setup["Other changes"] == "problem_options={dimension=4}"
    assert "ships with paretune" in setup_of(AnalyseConfig)["Study"]
    assert setup_of(AnalyseConfig, landscape="mine")["Study"] == "mine"
    assert not {"Seed", "Evaluations per run"} & setup_of(RankConfig, results="theirs.csv").keys()


def test_the_setup_holds_no_secret():
    player = {"optimiser": "command", "command": "./solver --password hunter2", "api_key": "sesame42"}
    text = str(setup_of(RankConfig, players=[player]))
    assert "./solver" in text and "hunter2" not in text and "sesame42" not in text


def test_every_built_in_name_is_explained():
    names = {*FEATURES, *choices("surrogate"), *choices("indicator")} - {"function", "regressor"}
    assert names <= terms_in("\n".join(["The features of a surrogate", *names])).keys()


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Costs are low, and the points are evenly spread over it", set()),
        ("rating\nlow\nhigh", {"rating", "low, high"}),
        ("features\ntrue_dist_x_avg_neig r2_median", {"feature", "dist_x_avg_neig"}),
    ],
)
def test_only_the_terms_in_use_are_explained(text, terms):
    assert terms_in(text).keys() == terms


def test_the_paper_is_the_one_that_the_page_is_about():
    assert "Tuning" in terms_in("the paper's ratings")["the paper"]
    assert "Landscape" in terms_in("the paper's features")["the paper"]


def test_a_page_reads_on_a_phone_and_in_mlflows_frame():
    wide = pd.DataFrame(
        [[f"problem {row}", *[f"{row}.1234 (0.5678)"] * 10] for row in range(ROWS_SHOWN + 5)]
    ).rename(columns="player {}".format)
    pairs = pd.DataFrame({name: ["a long name " * 4] for name in ("player", "opponent")}).assign(
        verdict="worse"
    )
    figure, axes = new_figure(height=1)
    axes.set_yticks([0], ["hypervolume"])
    items = [
        Table("wide", "Wide.", wide, bold=wide == "problem 1", footer=1, latex="mine"),
        Table("pairs", "Pairs.", pairs),
        Chart("chart", "A chart.", figure),
    ]
    write_report(Report("Title", "Finding.", [Section("All", "", items)]), Path(), {"Seed": "1"})
    assert Path("tables/wide.tex").read_text() == "mine"

    def in_view(cell):
        return 0 <= (box := cell.bounding_box())["x"] <= 390 - box["width"]

    with opened("report.html", width=390) as page:
        assert page.locator("b").all_inner_texts() == ["problem 1"]
        assert page.inner_text("tfoot td") == f"problem {ROWS_SHOWN + 4}"
        assert page.locator("#terms dt").all_inner_texts() == ["hypervolume"]
        page.wait_for_selector(".is-cut")
        cues = "".join(page.locator(".cue:visible").all_inner_texts())
        assert [cues.count(words) for words in ("more columns", "more rows", "enlarge")] == [1, 1, 1]
        page.eval_on_selector(".table", "table => table.scrollLeft = 5000")
        assert in_view(page.locator("b")) and in_view(page.get_by_text("worse"))
        image = page.locator("img")
        assert in_view(image)
        image.click()
        assert image.bounding_box()["width"] / figure.get_figwidth() * 8 / 72 > 12  # pixels of 8 pt text

        as_mlflow_does = """html => {
            const src = URL.createObjectURL(new Blob([html], {type: "text/html"}));
            const frame = Object.assign(document.createElement("iframe"), {src, sandbox: "allow-scripts"});
            document.body.replaceChildren(frame);
        }"""
        page.evaluate(as_mlflow_does, Path("report.html").read_text(encoding="utf-8"))
        frame = page.frame_locator("iframe")
        frame.get_by_role("link", name="Terms").click()
        assert frame.locator("#terms").evaluate("terms => terms.getBoundingClientRect().top < innerHeight")
