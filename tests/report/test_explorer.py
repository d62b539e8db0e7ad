import re
from pathlib import Path

import moocore
import numpy as np
import pandas as pd
import pytest

import paretune
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.indicators.knee import knee_of
from paretune.report.explorer import MOST_COLUMNS, MOST_VALUES, BestDesigns, Explorer, explorer_data
from paretune.report.page import Report, write_report
from paretune.report.solve import with_explorer
from tests.browser import opened
from tests.jobs.support import summary_of

ODD = "</script><a href='x'>&amp;%{x}"
VARIABLES = {
    "speed": {"type": "real", "range": [1, 100], "log": True},
    "alloy": ["iron", ODD],
    "lined": {"type": "binary"},
    "route": {"type": "permutation", "size": 3},
}


PLANT = """
def pump(speed, alloy, lined, route):
    if 20 < speed < 30:
        with open("failed.txt", "a") as file:
            print(speed, file=file)
        raise ValueError("resonance")
    better = alloy != "iron"
    return speed + 20 * better + lined + route[0], speed**0.5 * (1 + better), speed - 90
"""


def shown(page):
    """The design on display: its line in the file, and its values by name."""
    rows = page.eval_on_selector_all(
        "#design tr", "rows => rows.map(r => [...r.cells].map(c => c.innerText))"
    )
    return int(re.search(r"line (\d+)", page.inner_text("#design p"))[1]), dict(rows)


def pixel(page, plot, x, y):
    page.locator(plot).scroll_into_view_if_needed()
    place = """(plot, [x, y]) => {
        const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
        return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
    }"""
    return page.eval_on_selector(plot, place, [x, y])


def drag(page, plot, start, end):
    page.mouse.move(*pixel(page, plot, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, plot, *end), steps=3)
    page.mouse.up()
    page.wait_for_function("[...document.querySelectorAll('#filters input')].some(input => input.value)")


def passing(page, wanted):
    page.wait_for_selector(f"#count:text-matches('^{int(np.sum(wanted))} of ')", timeout=5000)


@pytest.mark.reports
def test_a_design_is_chosen_in_the_browser(common_store, module):
    module("plant", PLANT)
    options = {
        "variables": VARIABLES,
        "objectives": ["cost", "head"],
        "maximise": "head",
        "constraints": ["noise"],
    }
    solved = paretune.solve(
        "plant:pump",
        200,
        2,
        options,
        optimiser={"kind": "nsga2", "population": 20},
        store=common_store,
        workers=1,
    )
    table = pd.read_csv(solved.out / "designs/pump.csv").rename(index=lambda row: row + 2)
    best = table[moocore.is_nondominated(table[["cost", "head"]], maximise=[False, True])].sort_values("cost")
    scaled = (best[["cost", "head"]] - best[["cost", "head"]].min()) / np.ptp(best[["cost", "head"]], axis=0)
    knee, failed = (scaled.cost - scaled["head"]).idxmin(), len(Path("failed.txt").read_text().split())
    assert f"line {knee} of designs/pump.csv" in solved.finding
    summary = summary_of(solved.out)
    assert (summary["runs_failed"], summary["evaluations_failed"]) == (0, failed)

    with opened(solved.out / "report.html") as page:
        assert f"{failed} evaluations failed" in page.inner_text(".finding")
        assert "nsga2 with population=20\n" in page.inner_text("#setup")
        assert shown(page)[0] == knee
        passing(page, len(best))

        last = best.iloc[-1]
        page.mouse.move(*pixel(page, "#scatter", last.cost, last["head"]))
        page.wait_for_selector(f"#design :text('line {last.name} ')")
        values = shown(page)[1]
        numbers = [float(values[name]) for name in ("cost (min)", "head (max)", "noise", "speed")]
        assert numbers == pytest.approx([last.cost, last["head"], -last.noise, last.speed], rel=1e-5)
        assert [values[name] for name in ("alloy", "lined", "route")] == [
            ODD,
            str(bool(last.lined)),
            last.route,
        ]
        page.mouse.down()
        page.mouse.up()
        page.hover("h1")
        assert shown(page)[0] == last.name

        page.get_by_label("head at least").fill("6")
        passing(page, best["head"] >= 6)
        page.select_option("#add", label="alloy")
        page.get_by_label(ODD).uncheck()
        passing(page, (best["head"] >= 6) & (best.alloy == "iron"))
        page.select_option("#across", label="alloy")
        assert page.locator("#scatter .xtick").all_text_contents() == ["iron", "</scrip…amp;%{x}"]
        assert page.locator("#explorer a, #explorer canvas, .modebar-btn").count() == 0
        page.select_option("#across", label="cost")

        page.click("#reset")
        drag(page, "#parallel", (1, -0.04), (1, 0.5))
        least = float(page.get_by_label("head at least").input_value())
        assert least == pytest.approx((best["head"].min() + best["head"].max()) / 2, rel=0.02)
        passing(page, best["head"] >= least)
        page.mouse.move(*pixel(page, "#parallel", 0, 1))
        page.wait_for_selector(f"#design :text('line {last.name} ')")
        page.click("#reset")
        drag(page, "#scatter", (15, 2), (80, 17))
        ends = [float(box.input_value()) for box in page.locator("#filters input").all()]
        assert ends == pytest.approx([15, 80, 2, 17], rel=0.05)
        passing(page, best.cost.between(*ends[:2]) & best["head"].between(*ends[2:]))
        page.check("#zoom")
        assert page.eval_on_selector("#scatter", "plot => plot._fullLayout.xaxis.range[1]") < last.cost
        page.get_by_label("cost at most").fill("-1")
        assert "No design passes" in page.inner_text("#design")


def made_up(name, designs, objectives, variables):
    rng = np.random.default_rng(0)
    problem = Problem(name, {"x": {"type": "real", "range": [0, 1], "size": variables}}, objectives)
    front = Front.of(rng.dirichlet([1] * problem.objectives, designs), rng.random((designs, variables)))
    return BestDesigns(
        problem, front, knee_of(front.objectives), np.ones(designs, int), "a.csv", np.r_[:designs]
    )


def test_awkward_fronts_can_be_explored_on_a_phone():
    problems = [made_up(ODD, 1, [ODD, "b"], 1), made_up("many", 50, 30, 300)]
    write_report(with_explorer(Report("Title", "Finding.", []), problems), Path())
    with opened("report.html", width=390) as page:
        assert page.locator("#problem option").all_inner_texts() == [ODD, "many"]
        assert page.text_content("#scatter .xtitle") == f"{ODD} (min)"
        page.click("#next")
        assert "Design 1, the knee" in page.inner_text("#design")
        page.select_option("#problem", label="many")
        page.click("#previous")
        row, values = shown(page)
        assert row == problems[1].knee.row - 1 and len(values) == 330
        assert float(values["x[299]"]) == pytest.approx(problems[1].front.solutions[row, -1], rel=1e-5)
        page.get_by_text("Scroll sideways for more axes").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_huge_front_is_thinned_but_keeps_its_knee_and_ends():
    best = made_up("huge", 1000, 3, MOST_COLUMNS + 1)
    (data,) = explorer_data(Explorer([best]))
    assert sum(len(column["values"]) for column in data["columns"]) <= MOST_VALUES
    assert data["numbers"][data["knee"]] == best.knee.row + 1
    assert [min(column["values"]) for column in data["columns"][:3]] == best.front.objectives.min(0).tolist()
    assert "of the 1000 designs" in data["note"] and f"first {MOST_COLUMNS} variables" in data["note"]
