from pathlib import Path

import pandas as pd
import pytest

import paretune
from tests.browser import check_page

DATA = Path(__file__).parents[1] / "landscapes" / "data"


@pytest.mark.reports
def test_a_users_table_gives_one_row_of_features():
    sample = pd.read_csv(DATA / "f20.csv").rename(columns={"f1": "cost $", "f2": "mass"})
    sample.to_csv("mine.csv", index=False)
    result = paretune.features("mine.csv", scale=False, objectives=["cost $", "mass"], out="out")
    expected = pd.read_csv(DATA / "expected_features.csv", index_col="feature")["f20"].to_dict()
    assert pd.read_csv("out/features.csv").to_dict("records") == [pytest.approx(expected, rel=1e-9)]
    assert result.finding.startswith("Of 200 points, 4 are non-dominated and 32 are Pareto local optima")
    assert result.finding in check_page("out/report.html")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x1,f1,f2,f3\n1,2,3,4\n2,3,4,5\n", "bad.csv: Features need exactly two objectives"),
        ("x1,x2,f1,f2\n1,2,3,4\n2,3,4,5\n", "bad.csv: .* at least 3 points"),
        ("x1,f1,f2\n1,2,3\n2,,4\n", "bad.csv, line 3: f1"),
    ],
)
def test_a_bad_sample_leaves_nothing_behind(text, message):
    Path("bad.csv").write_text(text)
    with pytest.raises(paretune.InputError, match=message):
        paretune.features("bad.csv", out="out")
    assert not Path("out").exists()
