from pathlib import Path

import pandas as pd
import pytest

import paretune
from paretune.landscapes.comparisons import compare
from paretune.landscapes.maps import COLUMNS
from paretune.landscapes.study import Study
from paretune.report.analyse import analyse_report
from tests.browser import check_page
from tests.landscapes.made_up import made_up_tables, write_study

SOME = ["dist_x_avg", "plo_n", "f_cor"]


@pytest.mark.reports
def test_a_study_is_tested_mapped_and_reported():
    features, performance = made_up_tables(20, {"knn": (256, 512), "_R&D<$>": (256,)})
    features.loc[2, "f_cor"] = None
    result = paretune.analyse(write_study("study", features, performance), SOME, epochs=100, out="out")
    assert result.finding == (
        "On 20 problems, 1 of 3 features differ between static and temporal samples at both checkpoints. "
        "1 of 2 (knn) features differ between true and surrogate landscapes at both checkpoints. "
        "0 of 3 (_R&D<$>) features differ between true and surrogate landscapes at the only checkpoint."
    )
    assert len(pd.read_csv("out/tests.csv")) == 3 * (2 + 3)
    assert pd.read_csv("out/embedding.csv").groupby("map")["x"].count().tolist() == [20 * 4, 20 * 6]
    assert len(list(Path("out/figures").glob("*.png"))) == 7
    text = check_page("out/report.html")
    assert result.finding in text and "Dropped for missing values: f_cor." in text


@pytest.mark.parametrize(
    ("problems", "landscapes", "explanation"),
    [
        (2, ["true", "surrogate", "static"], "With 2 problems, no outcome could be significant"),
        (20, ["surrogate"], "This needs static samples and true landscapes"),
        (20, ["static"], "This needs both the true and the surrogate landscape"),
    ],
)
@pytest.mark.filterwarnings("error", "default::pytest.PytestWarning")
def test_a_study_that_allows_no_test_is_explained(problems, landscapes, explanation):
    features, performance = made_up_tables(problems)
    study = Study.of(features[features["landscape"].isin(landscapes)], performance)
    report = analyse_report(study, compare(study, 0.05), pd.DataFrame(columns=COLUMNS), 0.05)
    assert "too small, or lacks the samples" in report.finding
    assert any(explanation in section.text for section in report.sections)


def test_a_file_is_not_a_study():
    folder = write_study("study", *made_up_tables(2))
    with pytest.raises(paretune.InputError, match="Name the folder that holds"):
        paretune.analyse(folder / "features.csv")
    (folder / "performance.csv").unlink()
    with pytest.raises(paretune.InputError, match=r"performance\.csv does not exist"):
        paretune.analyse(folder)
