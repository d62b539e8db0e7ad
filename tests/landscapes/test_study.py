import re

import pandas as pd
import pytest

from paretune.core.errors import InputError
from paretune.landscapes.feature_names import FEATURES
from paretune.landscapes.study import FILES, SHIPPED, Study, read_study, shipped_study
from tests.landscapes.made_up import made_up_tables, write_study

pytestmark = pytest.mark.filterwarnings("error", "default::pytest.PytestWarning")


def read(features, performance, choice="all", edit=lambda text: text):
    files = [write_study("study", features, performance) / name for name in FILES]
    files[0].write_text(edit(files[0].read_text(encoding="utf-8")), encoding="utf-8")
    return read_study(*files, choice)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: text.replace(",true,", ",TRUE,"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",0,static", ",,static"),
    ],
    ids=["as written", "spreadsheet truth", "decimal commas", "static without evaluations"],
)
def test_files_give_the_medians_of_the_tables(edit):
    features, performance = made_up_tables(3, {"=knn": (256, 512), "NA": (256,)}, runs=3)
    found, expected = read(features, performance, edit=edit), Study.of(features, performance)
    pd.testing.assert_frame_equal(found.samples, expected.samples)
    pd.testing.assert_frame_equal(found.performance, expected.performance.drop(columns="distance"))
    assert (
        found.sample("static").at["bbob-biobj-2", "nd_n"]
        == sorted(features.query("problem == 'bbob-biobj-2' and landscape == 'static'")["nd_n"])[1]
    )


def test_choosing_features():
    features, performance = made_up_tables(2)
    features["own"] = 1.0
    assert "own" in read(features, performance).features
    assert len(read(features, performance, "paper").features) == 7
    assert read(features, performance, ["Own", "nd_n", "own"]).features == ["own", "nd_n"]
    with pytest.raises(InputError, match="Did you mean 'nd_n'"):
        read(features, performance, "nd")
    with pytest.raises(InputError, match="set features=all"):
        read(features.iloc[:, [0, 1, 2, 3, 4, -1]], performance, "paper")


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("landscape", "real", "line 4: landscape is 'real'. Use one of: true, surrogate, static."),
        ("surrogate", None, "line 4: surrogate is ''"),
        ("evaluations", 2.5, "line 4: evaluations is '2.5'. It must be a whole number"),
        ("nd_n", "many", "line 4: nd_n is 'many'"),
        ("nd_n", "inf", "line 4: nd_n is 'inf'"),
    ],
)
def test_bad_cells_are_named(column, value, message):
    features, performance = made_up_tables(2)
    features = features.astype(object)
    features.loc[2, column] = value
    with pytest.raises(InputError, match=re.escape(f"features.csv, {message}")):
        read(features, performance)


def test_a_missing_column_is_named():
    features, performance = made_up_tables(2)
    with pytest.raises(InputError, match=r"performance.csv needs a header with .*hypervolume"):
        read(features, performance.drop(columns="hypervolume"))


def test_the_shipped_study_is_whole_and_small():
    study = shipped_study("all")
    assert study.features == list(FEATURES)
    assert set(study.checkpoints()) == {"idw", "idwr", "knn", "lr_knn", "no_structure", "kriging"}
    assert set(study.samples.groupby(["surrogate", "evaluations", "landscape"]).size()) == {55}
    assert study.performance["hypervolume"].between(0, 1).all()
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 2e6
