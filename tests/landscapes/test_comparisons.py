import numpy as np
import pytest
from scipy.stats import mannwhitneyu, spearmanr, wilcoxon

from paretune.landscapes.comparisons import compare, count_differences
from paretune.landscapes.study import Study
from tests.landscapes.made_up import made_up_tables

pytestmark = pytest.mark.filterwarnings("error", "default::pytest.PytestWarning")
KEYS = ["surrogate", "evaluations", "feature"]


def test_only_the_planted_differences_are_found():
    tests = compare(Study.of(*made_up_tables()), alpha=0.05)
    assert tests.query("verdict == 'different'")[KEYS].values.tolist() == [
        ["", 256, "dist_x_avg"],
        ["", 512, "dist_x_avg"],
        ["knn", 256, "plo_n"],
        ["knn", 512, "plo_n"],
    ]
    counts = count_differences(tests).set_index("surrogate")
    assert counts["always_different"].to_dict() == {"": 1, "knn": 1, "idwr": 0, "kriging": 0}
    assert counts.loc["knn", ["tested", "never_different", "checkpoints"]].tolist() == [7, 6, 2]
    assert tests.set_index(KEYS).at[("knn", 256, "plo_n"), "median_difference"] < -0.4


def test_statistics_are_of_medians_paired_by_problem():
    features, performance = made_up_tables(20, runs=3)
    tests = compare(Study.of(features.sample(frac=1, random_state=0), performance), 0.05).set_index(KEYS)

    def medians(query):
        return features.query(query).groupby(["problem", "surrogate"], dropna=False)["nd_n"].median()

    true, seen = (
        medians(f"surrogate == 'knn' and evaluations == 256 and landscape == '{kind}'")
        for kind in ("true", "surrogate")
    )
    row = tests.loc["knn", 256, "nd_n"]
    assert row["p_value"] == pytest.approx(wilcoxon(true, seen).pvalue)
    assert row["correlation"] == pytest.approx(spearmanr(true, seen).statistic)
    pooled = medians("surrogate != 'kriging' and evaluations == 256 and landscape == 'true'")
    expected = mannwhitneyu(medians("landscape == 'static'"), pooled).pvalue
    assert tests.at[("", 256, "nd_n"), "p_value"] == pytest.approx(expected)
    for key, family in {("knn", 512, "plo_n"): 5 * 7, ("", 256, "dist_x_avg"): 2 * 7}.items():
        assert tests.at[key, "p_adjusted"] / tests.at[key, "p_value"] == pytest.approx(family)


def test_what_cannot_be_tested_gets_a_reason_and_no_number():
    small = compare(Study.of(*made_up_tables(4)), 0.05)
    assert set(small["verdict"]) == {"too few problems"}
    assert small[["p_value", "correlation", "median_difference"]].isna().all(axis=None)
    features, performance = made_up_tables(20)
    features.loc[2, "f_cor"] = np.nan
    tests = compare(Study.of(features, performance), 0.05)
    assert tests[tests["p_value"].isna()][[*KEYS, "verdict"]].values.tolist() == [
        ["knn", 256, "f_cor", "missing values"]
    ]
