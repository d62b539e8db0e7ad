from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretune.report.landscape import landscape_report
from paretune.report.page import write_report
from tests.browser import check_page
from tests.landscapes.made_up import made_up_tables

pytestmark = pytest.mark.filterwarnings("error", "default::pytest.PytestWarning")


def test_the_best_surrogate_leads_the_page():
    features, performance = made_up_tables(
        5, {"idwr": (256, 512), "_R&D<$>": (256, 512), "kriging": (256,)}, runs=2
    )
    write_report(landscape_report(features, performance, "gain"), Path())
    median = performance.query("surrogate == '_R&D<$>' and evaluations == 512")["hypervolume"].median()
    finding = (
        f"After 512 evaluations on 5 problems, _R&D<$> has the highest median hypervolume, {median:.4g}."
    )
    assert finding in check_page("report.html")
    assert Path("figures/courses.pdf").exists()


def test_no_hypervolume_is_explained():
    features, performance = made_up_tables(1, {"idwr": (250,)})
    assert "idwr, at a median distance of 4." in landscape_report(features, performance, "gain").finding
    report = landscape_report(features[:0], performance.assign(hypervolume=np.nan, distance=np.nan), "gain")
    write_report(report, Path())
    assert "needs an ideal and a nadir" in report.finding


def test_a_surrogate_keeps_its_colour_where_it_is_in_charge():
    features, performance = made_up_tables(1, {"adaptive": (250,), "knn": (250,), "rbf": (250,)})
    run = performance[performance.surrogate == "adaptive"].iloc[0][["problem", "surrogate", "run"]].to_dict()
    switches = pd.DataFrame(run | {"objective": "f1", "evaluations": [0, 99], "in_charge": ["rbf", "idw"]})
    first, *_, last = landscape_report(features, performance, "gain", switches).sections
    progress, timeline = (
        {
            text.get_text(): line.get_color()
            for text, line in zip(legend.texts, legend.get_lines(), strict=True)
        }
        for legend in (first.items[1].figure.legends[0], last.items[0].figure.legends[0])
    )
    assert timeline["rbf"] == progress["rbf"] and timeline["idw"] not in progress.values()
