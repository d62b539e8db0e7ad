from pathlib import Path

import numpy as np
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
